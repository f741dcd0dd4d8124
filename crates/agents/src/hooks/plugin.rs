//! OpenCode's hooks, which are a JavaScript file that Hangar writes whole.

use std::fs;
use std::path::Path;

use super::{Error, Finding, MARKER, Runner, Trouble};
use crate::settings::disk;
use crate::settings::error::Fault;
use crate::settings::file::{Draft, at, save_all};

const BODY: &str = include_str!("plugin.js");
/// Raised when an earlier file no longer works.
const FORMAT: u32 = 1;
const COMMAND: &str = "const COMMAND = ";

fn heading() -> String {
    format!("// # {MARKER} plugin ")
}

/// The program, and then what follows the verb.
fn command(runner: &Runner) -> Result<Vec<&str>, Error> {
    let (program, rest) = runner.words()?;
    Ok([program, "--agent", "opencode"].into_iter().chain(rest).collect())
}

/// The file's text, if there is one and it is Hangar's.
fn read(file: &Path) -> Result<Option<String>, Error> {
    match disk::read(file).map_err(at(file))? {
        Some(text) if !text.starts_with(&heading()) => {
            let step = "Rename it, and run this again".into();
            Err(Error::Foreign { file: file.into(), step })
        }
        text => Ok(text),
    }
}

pub(super) fn install(file: &Path, runner: &Runner) -> Result<(), Error> {
    read(file)?;
    let text = format!(
        "{}{FORMAT}\n// Written by `hangar hooks --install`, which replaces this file.\n\
         {COMMAND}{}\n\n{BODY}",
        heading(),
        serde_json::json!(command(runner)?)
    );
    Ok(save_all(|| Ok(vec![Draft::whole(file, text.clone())?]))?)
}

pub(super) fn remove(file: &Path) -> Result<(), Error> {
    if read(file)?.is_some() {
        fs::remove_file(file).map_err(Fault::Unwritable).map_err(at(file))?;
    }
    Ok(())
}

pub(super) fn examine(file: &Path, runner: &Runner) -> Finding {
    let Some(text) = read(file)? else { return Ok(false) };
    let broken = |cause: &str| Trouble::broken(cause, "--agent opencode");
    let words = text.lines().find_map(|line| line.strip_prefix(COMMAND));
    let words: Vec<String> = words.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
    let is_current = text.lines().next() == Some(&format!("{}{FORMAT}", heading()));
    let Some(program) = words.first().filter(|_| is_current) else {
        return Err(broken("The plugin is of another release, or has been edited"));
    };
    let theirs = Runner { program: program.into(), home: runner.home.clone() };
    match theirs.absence() {
        Some(absence) => Err(broken(&absence)),
        None if command(&theirs)? != words => Err(broken("The plugin is for another Hangar home")),
        None => Ok(true),
    }
}
