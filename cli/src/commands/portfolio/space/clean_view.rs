//! What `clean` will delete, and what it did.

use std::collections::BTreeSet;

use hangar_api::disk::{Ground, Regenerable};
use hangar_catalog::paths;

use super::caution;
use super::clean::Report;
use super::disk_view::sum;
use super::measure::Project;
use crate::commands::scan::folder_of;
use crate::terminal::{Tone, printable};
use crate::views::words::{ago, bytes, count, listed};

const MOST_PRECIOUS_SHOWN: usize = 5;
const CAUTION: &str = "A folder marked * counts only because it is named like build output and git \
    ignores it.\nWhatever was put there by hand goes too, for good: a shipped release or its \
    symbols, keys, data.";

pub fn preview(report: &Report) -> String {
    let projects = &report.measured.projects;
    let summary = match (projects.is_empty(), report.dry_run) {
        (true, _) => "There is nothing to delete".to_owned(),
        (false, true) => format!("Would delete {}. Nothing was changed", amount(projects)),
        (false, false) => format!("To delete: {}", amount(projects)),
    };
    let mut summary = Tone::Strong.paint(&summary);
    if report.too_recent > 0 {
        let left_out = count(report.too_recent, "project");
        summary += &format!("\nLeft out as recent, or of unknown age: {left_out}");
    }
    format!("{}\n\n{summary}", folders(projects)).trim_start().to_owned()
}

/// `3 folders in 2 projects (1.20 GB)`.
pub fn amount(projects: &[Project]) -> String {
    let folders: usize = projects.iter().map(|it| it.disk.regenerable.len()).sum();
    let size = bytes(sum(projects.iter().map(|it| it.disk.regenerable_bytes())));
    format!("{} in {} ({size})", count(folders, "folder"), count(projects.len(), "project"))
}

/// Every regenerable folder under its project. Not a table, which would cut a long path short.
pub fn folders(projects: &[Project]) -> String {
    let blocks = projects.iter().filter(|it| !it.disk.regenerable.is_empty()).map(|project| {
        let age = project.disk.touched_at.map(|at| format!("  worked on {}", ago(at)));
        let age = Tone::Quiet.paint(&age.unwrap_or_default());
        let rows = project.disk.regenerable.iter().map(|folder| row(project, folder));
        format!("{}{age}{}", Tone::Strong.paint(&project.name()), String::from_iter(rows))
    });
    let mut all = projects.iter().flat_map(|it| &it.disk.regenerable);
    let caution = all.any(|it| it.ground != Ground::Name).then(|| CAUTION.to_owned());
    blocks.chain(caution).collect::<Vec<_>>().join("\n\n")
}

fn row(project: &Project, folder: &Regenerable) -> String {
    let is_output = folder.ground != Ground::Name;
    let name = format!("{}{}", project.inner(&folder.path), if is_output { " *" } else { "" });
    let restore = match (&folder.restore, &folder.evidence) {
        (Some(restore), Some(file)) => {
            format!("{} {}", Tone::Command.paint(restore), Tone::Quiet.paint(&format!("({file})")))
        }
        _ => Tone::Quiet.paint("no file names its tool"),
    };
    let row = format!("\n  {:>10}  {:<28}  {restore}", bytes(folder.bytes), printable(&name));
    let is_here = project.remote.is_none();
    row + &(is_output && is_here).then(|| warning(folder)).flatten().unwrap_or_default()
}

fn warning(folder: &Regenerable) -> Option<String> {
    let precious = caution::precious_in(&folder_of(&folder.path));
    precious.first()?;
    let shown = precious.iter().take(MOST_PRECIOUS_SHOWN).map(|it| it.display().to_string());
    let more = precious.len().saturating_sub(MOST_PRECIOUS_SHOWN);
    let names: Vec<_> = shown.chain((more > 0).then(|| format!("{more} more"))).collect();
    let warning = format!("holds {}, which a build may not make again", listed(&names));
    Some(format!("\n{:14}{}", "", Tone::Warning.paint(&warning)))
}

pub fn outcome(report: &Report) -> String {
    let cleaned =
        || report.measured.projects.iter().filter_map(|it| Some((it, it.cleaned.as_ref()?)));
    let removed: usize = cleaned().map(|(_, cleaned)| cleaned.removed.len()).sum();
    let freed = format!("Freed {} from {}", bytes(report.freed_bytes), count(removed, "folder"));
    let mut text = format!("\n{}", Tone::Good.paint(&freed));
    // In one folder, packages are installed before anything is built.
    let steps = cleaned().flat_map(|(project, cleaned)| {
        cleaned.removed.iter().filter_map(|folder| {
            let restore = folder.restore.as_ref()?;
            Some((project.place(paths::parent(&folder.path)?), restore.contains("build"), restore))
        })
    });
    let steps = BTreeSet::from_iter(steps);
    if !steps.is_empty() {
        text += "\n\nTo restore:";
    }
    for (place, _, restore) in steps {
        text += &format!("\n  In {}: {}", printable(&place), Tone::Command.paint(restore));
    }
    for (project, cleaned) in cleaned() {
        for kept in &cleaned.kept {
            let heading = Tone::Bad.paint(&format!("Kept {}:", project.place(&kept.path)));
            text += &format!("\n{heading} {}", printable(&kept.cause));
        }
    }
    text
}
