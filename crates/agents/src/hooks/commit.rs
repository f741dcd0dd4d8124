//! A repository's `post-commit` hook.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use hangar_api::hooks::{CommitHookStatus, HookState};
use hangar_catalog::shell::Shell;

use super::{Error, Finding, MARKER, Runner, Trouble, Verb, conclude};
use crate::settings::disk;
use crate::settings::error::Fault;
use crate::settings::file::{Draft, at, save_all};

const HEADING: &str =
    "#!/bin/sh\n# Written by `hangar hooks --install --git`, which replaces this file.\n";

#[derive(Debug, Clone)]
pub struct CommitHook {
    file: PathBuf,
}

enum Script {
    Missing,
    /// Hangar's line is all that it has.
    Own(String),
    /// Another's, perhaps with Hangar's line added by hand.
    Foreign(Option<String>),
}

impl CommitHook {
    /// That of the repository around `folder`, wherever git would look for it.
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let top = rev_parse(folder, &["--show-toplevel"])?;
        let hooks = top.join(rev_parse(&top, &["--git-path", "hooks"])?);
        Ok(Self {
            file: disk::resolve(&hooks).components().collect::<PathBuf>().join("post-commit"),
        })
    }

    /// Another of the repository's hooks.
    pub fn sibling(&self, name: &str) -> PathBuf {
        self.file.with_file_name(name)
    }

    /// Where its bytes are, or would be.
    pub fn real_file(&self) -> PathBuf {
        disk::resolve(&self.file)
    }

    /// `runner` should have been proven.
    pub fn install(&self, runner: &Runner) -> Result<(), Error> {
        let line = line(runner)?;
        match self.read()? {
            Script::Foreign(Some(theirs)) if theirs == line => return Ok(()),
            Script::Foreign(_) => return Err(self.foreign(&line)),
            Script::Missing | Script::Own(_) => {}
        }
        save_all(|| Ok(vec![Draft::whole(&self.file, format!("{HEADING}{line}\n"))?]))?;
        Ok(make_executable(&self.file).map_err(Fault::Unwritable).map_err(at(&self.file))?)
    }

    /// Whether Hangar's line is in it, for this home or another.
    pub fn is_present(&self) -> bool {
        matches!(self.read(), Ok(Script::Own(_) | Script::Foreign(Some(_))))
    }

    pub fn remove(&self) -> Result<(), Error> {
        match self.read() {
            Ok(Script::Own(_)) => Ok(fs::remove_file(&self.file)
                .map_err(Fault::Unwritable)
                .map_err(at(&self.file))?),
            Ok(Script::Foreign(Some(_))) => {
                let step = format!("Take out the line that is marked `{MARKER}`");
                Err(Error::Foreign { file: self.file.clone(), step })
            }
            Ok(Script::Missing | Script::Foreign(None)) | Err(Error::NoHooksFolder(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    pub fn status(&self, runner: &Runner) -> CommitHookStatus {
        let (state, problem) = conclude(self.examine(runner));
        CommitHookStatus { state, file: self.file.to_string_lossy().into_owned(), problem }
    }

    fn examine(&self, runner: &Runner) -> Finding {
        let found = match self.read() {
            Ok(Script::Missing) => return Ok(false),
            Ok(Script::Own(line) | Script::Foreign(Some(line))) => line,
            Ok(Script::Foreign(None)) => return Err(self.foreign(&line(runner)?).into()),
            Err(error @ Error::NoHooksFolder(_)) => {
                return Err(Trouble::new(HookState::Disabled, error.with_hint()));
            }
            Err(error) => return Err(error.into()),
        };
        let theirs = runner.as_in(&found, Shell::Posix);
        let cause = match theirs.absence() {
            Some(absence) => absence,
            None if line(&theirs)? != found => "It is for another Hangar home".into(),
            None if !is_executable(&self.file) => "It is not executable".into(),
            None => return Ok(true),
        };
        Err(Trouble::broken(&cause, "--git"))
    }

    fn read(&self) -> Result<Script, Error> {
        if let Some(folder) = self.file.parent().filter(|it| it.exists() && !it.is_dir()) {
            return Err(Error::NoHooksFolder(folder.into()));
        }
        let text = match disk::read(&self.file) {
            Ok(None) if !self.file.is_symlink() => return Ok(Script::Missing),
            Ok(None) | Err(Fault::NotUtf8) => return Ok(Script::Foreign(None)),
            other => other.map_err(at(&self.file))?.unwrap_or_default(),
        };
        let marker = format!("# {MARKER} {}", Verb::PostCommit);
        Ok(match text.lines().map(str::trim).find(|line| line.ends_with(&marker)) {
            Some(line) if text == format!("{HEADING}{line}\n") => Script::Own(line.into()),
            line => Script::Foreign(line.map(str::to_owned)),
        })
    }

    fn foreign(&self, line: &str) -> Error {
        Error::Foreign { file: self.file.clone(), step: format!("Add this line to it: {line}") }
    }
}

/// In the background and silent, so that a commit neither waits for it nor hears of it.
fn line(runner: &Runner) -> Result<String, Error> {
    // Git brings its own `sh` to Windows.
    let call = runner.call(Shell::Posix, Verb::PostCommit, None)?;
    Ok(format!("{call} </dev/null >/dev/null 2>&1 & # {MARKER} {}", Verb::PostCommit))
}

fn rev_parse(folder: &Path, question: &[&str]) -> Result<PathBuf, Error> {
    let failed = |cause: &str| Error::NoRepository { folder: folder.into(), cause: cause.into() };
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).arg("rev-parse").args(question).stdin(Stdio::null());
    let output = git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").output();
    let output = output.map_err(|error| failed(&error.to_string()))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(failed(said.lines().next().unwrap_or_default().trim_start_matches("fatal: ")));
    }
    let path = String::from_utf8(output.stdout).map_err(|_| failed("its path is not UTF-8"))?;
    Ok(path.trim_end_matches(['\r', '\n']).into())
}

#[cfg(unix)]
fn make_executable(file: &Path) -> std::io::Result<()> {
    fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o100 != 0)
}

/// There, git goes by a script's first line.
#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}
