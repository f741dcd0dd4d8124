//! What the managed block says: only what is stable, and the same on every machine.

use std::collections::BTreeSet;
use std::path::Path;

use hangar_api::runbook::{Purpose, RunCommand, Runtime};
use hangar_api::scan::{Checkout, Problem, ProblemCode};
use hangar_api::stack::{Evidence, EvidenceKind, Technology, TechnologyKind};
use hangar_catalog::text::one_line;
use hangar_scanner::{outline, signs};

use crate::Error;

const HEADING: &str = "## Project facts\n\n\
    Hangar writes this section from the project's files, and replaces any edit made to it.";
const POINTER: &str = "If the `hangar` MCP server is connected, call `hangar_context` before you \
    start: it has the project's notes, open tasks and recent work.";

const GROUPS: &[(&str, &[TechnologyKind])] = &[
    ("Languages", &[TechnologyKind::Language]),
    ("Frameworks", &[TechnologyKind::Framework]),
    ("Databases", &[TechnologyKind::Database]),
    ("Services", &[TechnologyKind::Model, TechnologyKind::Platform]),
    ("Tools", &[TechnologyKind::Runtime, TechnologyKind::Tool, TechnologyKind::PackageManager]),
];

/// The text between the markers. Fails rather than leave out what a broken manifest would say.
pub fn of(folder: &Path, facts: Option<&Checkout>) -> Result<String, Error> {
    let facts = facts.filter(|facts| facts.files.is_some());
    let facts = facts.ok_or_else(|| Error::UnknownFacts { file: ".".to_owned() })?;
    if let Some(problem) = facts.problems.iter().find(|problem| hides_facts(problem)) {
        return Err(Error::UnknownFacts { file: problem.file.clone() });
    }
    let mut lines = Vec::new();
    for (title, kinds) in GROUPS {
        let members = facts.technologies.iter().filter(|it| kinds.contains(&it.kind));
        let shared = members.filter(|it| it.evidence.iter().any(|it| is_shared(folder, it)));
        lines.extend(list(title, shared.map(technology)));
    }
    let runtimes = facts.runbook.runtimes.iter().filter_map(|it| runtime(folder, it));
    lines.extend(list("Runtimes", runtimes));
    let mut commands: Vec<_> = facts.runbook.commands.iter().collect();
    // A stable sort, since the steps of one purpose have an order.
    commands.sort_by_key(|command| (&command.folder, command.purpose));
    lines.extend(commands.into_iter().map(command));

    let parts = [HEADING, &lines.join("\n"), POINTER];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    Ok(format!("\n\n{}\n\n", parts.join("\n\n")))
}

fn hides_facts(problem: &Problem) -> bool {
    let (folder, name) = problem.file.rsplit_once('/').unwrap_or(("", &problem.file));
    match problem.code {
        ProblemCode::Other => problem.file == ".",
        ProblemCode::MalformedFile | ProblemCode::UnreadableFile => {
            // Bun's binary lockfile is never read, on any machine.
            !folder.contains('/') && signs::is_dependency_file(name) && name != "bun.lockb"
        }
        _ => false,
    }
}

/// Whether a clone of the project has this evidence too.
fn is_shared(folder: &Path, evidence: &Evidence) -> bool {
    let file = match evidence.kind {
        EvidenceKind::File | EvidenceKind::Folder => Some(&evidence.value),
        _ => evidence.file.as_ref(),
    };
    file.is_none_or(|file| !outline::is_ignored(folder, file))
}

fn list(title: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let sorted: BTreeSet<_> = names.map(|name| (name.to_lowercase(), name)).collect();
    let names: Vec<_> = sorted.into_iter().map(|(_, name)| name).collect();
    (!names.is_empty()).then(|| format!("- {title}: {}", names.join(", ")))
}

/// With its major version alone, so that an everyday update changes nothing.
fn technology(technology: &Technology) -> String {
    let major = technology.version.as_deref().and_then(crate::rules::major);
    match major.filter(|major| *major > 0) {
        Some(major) => format!("{} {major}", plain(&technology.name)),
        None => plain(&technology.name),
    }
}

fn runtime(folder: &Path, runtime: &Runtime) -> Option<String> {
    let mut version = runtime.version.clone();
    if outline::is_ignored(folder, &runtime.source) {
        // One machine's own `.python-version` stood in front of what the project asks for.
        let project =
            outline::read_toml(&folder.join(&runtime.source).with_file_name("pyproject.toml"));
        let pointers = ["/project/requires-python", "/tool/poetry/dependencies/python"];
        let project = project.filter(|_| runtime.name == "Python")?;
        version = pointers.iter().find_map(|it| project.pointer(it)?.as_str())?.trim().to_owned();
    }
    let bounds = [(">=", "≥"), ("<=", "≤"), (">", "above "), ("<", "below ")];
    let version = bounds.iter().fold(version, |version, (sign, word)| version.replace(sign, word));
    Some(format!("{} `{}`", plain(&runtime.name), plain(&version)))
}

fn command(command: &RunCommand) -> String {
    let purpose = match command.purpose {
        Purpose::Install => "Install",
        Purpose::Start => "Start",
        Purpose::Test => "Test",
        Purpose::Build => "Build",
    };
    match command.folder.as_str() {
        "" => format!("- {purpose}: `{}`", plain(&command.command)),
        folder => format!("- {purpose}, in `{}`: `{}`", plain(folder), plain(&command.command)),
    }
}

/// No value can end its line, its code span or the block.
pub fn plain(value: &str) -> String {
    one_line(&value.replace(['`', '<', '>'], ""))
}
