//! Choosing the folders that this machine watches.

use std::env;
use std::path::{Path, PathBuf};

use hangar_local::suggest::{self, Suggestion};
use hangar_local::{Config, Home};
use serde::Serialize;

use crate::commands::scan;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{Tone, notify, printable, prompt};
use crate::views::words::{count, shown};

#[derive(Serialize)]
struct Report {
    items: Vec<Candidate>,
}

#[derive(Serialize)]
struct Candidate {
    #[serde(flatten)]
    folder: Suggestion,
    /// Whether it is a root already, or inside one.
    watched: bool,
}

pub fn suggest(context: &Context) -> Outcome {
    let roots = context.home()?.policy()?.roots;
    let candidate = |folder: Suggestion| Candidate {
        watched: roots.iter().any(|root| folder.path.starts_with(root)),
        folder,
    };
    let report = Report { items: suggestions().into_iter().map(candidate).collect() };
    context.report(&report, |report| {
        let lines = report.items.iter().map(|Candidate { folder, watched }| {
            let mark = if *watched { Tone::Quiet.paint("  watched") } else { String::new() };
            format!("{}{mark}\n", printable(&described(folder)))
        });
        let none = if report.items.is_empty() { "No usual folder holds a project.\n" } else { "" };
        let add = Tone::Command.paint("hangar machine add-root FOLDER");
        format!("{}{none}Watch a folder with {add}", lines.collect::<String>())
    })
}

pub fn suggestions() -> Vec<Suggestion> {
    let _progress = Progress::start("Looking for code folders");
    env::home_dir().map(|home| suggest::roots(&home)).unwrap_or_default()
}

pub fn described(folder: &Suggestion) -> String {
    let bound = if folder.partial { "at least" } else { "about" };
    format!("{} ({bound} {})", shown(&folder.path), count(folder.projects, "project"))
}

/// Offers each suggestion, and then takes any other folder.
pub fn ask() -> Result<Vec<PathBuf>, Failure> {
    let mut chosen = Vec::new();
    for folder in suggestions() {
        if prompt::confirm(&format!("Watch {}?", described(&folder)), true)? {
            chosen.push(folder.path);
        }
    }
    loop {
        let which = if chosen.is_empty() { "A folder" } else { "Another folder" };
        let typed = prompt::line(&format!("{which} to watch (Enter for none)"))?;
        if typed.is_empty() {
            return Ok(chosen);
        }
        let path = typed_path(&typed);
        match scan::check_folders(std::slice::from_ref(&path)) {
            Ok(()) => chosen.push(path),
            Err(failure) => notify(&failure.message),
        }
    }
}

/// No shell has read it, so its `~` and the quotes of a dragged folder are still there.
fn typed_path(typed: &str) -> PathBuf {
    let path = Path::new(typed.trim_matches(['"', '\'']));
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

pub fn remove(paths: &[PathBuf], home: &Home) -> Result<(), Failure> {
    let roots = home.policy()?.roots;
    let find = |path: &PathBuf| {
        // The folder may be gone, or have become a link since it was added.
        let forms = [std::path::absolute(path).ok(), dunce::canonicalize(path).ok()];
        forms.into_iter().flatten().find(|form| roots.contains(form)).ok_or_else(|| {
            let message = format!("`{}` is not one of this machine's roots", path.display());
            Failure::new(Exit::Refused, message, "`hangar machine` lists them")
        })
    };
    let unwanted = paths.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let remove = |config: &mut Config| config.roots.retain(|root| !unwanted.contains(root));
    home.change_config(&notify, remove)?;
    Ok(())
}
