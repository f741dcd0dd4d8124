//! The tasks of just, Make, Task and mise that have customary names.

use hangar_api::runbook::Purpose::{self, Build, Install, Start, Test};
use hangar_api::runbook::RunCommand;

use super::place::Place;
use crate::files::File;

const NAMES: &[(Purpose, &[&str])] = &[
    (Install, &["setup", "bootstrap", "deps", "install"]),
    (Start, &["dev", "run", "start", "serve"]),
    (Test, &["test", "tests"]),
    (Build, &["build"]),
];
/// What shows that a task called `install` fetches dependencies. Most copy a program into the
/// system instead.
#[rustfmt::skip]
const FETCHES: &[&str] = &[
    "npm install", "npm ci", "yarn install", "bun install", "uv sync", "poetry install",
    "pdm install", "pip install -r", "pip install -e", "bundle install", "composer install",
    "go mod download", "pub get",
];

#[derive(Debug)]
struct Task {
    name: String,
    body: String,
}

pub fn commands(place: &Place<'_>) -> Vec<RunCommand> {
    let Some((runner, file, tasks)) = read(place) else { return Vec::new() };
    let is_there = |name: &str| {
        let fetches = |task: &Task| FETCHES.iter().any(|words| task.body.contains(words));
        tasks.iter().any(|task| task.name == name && (name != "install" || fetches(task)))
    };
    // In C, `all` is the build. Elsewhere it is as often the linter and the tests.
    let is_c = place.technologies.iter().any(|it| ["c", "cpp"].contains(&it.id.as_str()));
    let command = |(purpose, names): &(Purpose, &[&str])| {
        let all = (*purpose == Build && is_c).then_some(&"all");
        let name = names.iter().chain(all).find(|name| is_there(name))?;
        Some(place.command(*purpose, format!("{runner} {name}"), file))
    };
    NAMES.iter().filter_map(command).collect()
}

fn read<'a>(place: &Place<'a>) -> Option<(&'static str, &'a File, Vec<Task>)> {
    if let Some(file) = place.first_of(&["justfile", "Justfile", ".justfile"]) {
        return Some(("just", file, rules(&place.text(file), just_names)));
    }
    if let Some(file) = place.first_of(&["GNUmakefile", "makefile", "Makefile"]) {
        return Some(("make", file, rules(&without_definitions(&place.text(file)), make_names)));
    }
    let taskfile = place.first_of(&["Taskfile.yml", "Taskfile.yaml"]).map(|it| ("task", it));
    let (runner, file) = taskfile.or(place.file("mise.toml").map(|it| ("mise run", it)))?;
    let document = place.document(file);
    let public = document["tasks"].as_object()?.iter().filter(|(_, task)| task["internal"] != true);
    let tasks = public.map(|(name, task)| Task { name: name.clone(), body: task.to_string() });
    Some((runner, file, tasks.collect()))
}

/// Reads `head: …` lines, each with the indented lines below it.
fn rules(text: &str, names: fn(&str) -> Vec<&str>) -> Vec<Task> {
    let is_wanted = |name: &&str| *name == "all" || NAMES.iter().any(|it| it.1.contains(name));
    let mut tasks = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let mut body = String::new();
        while let Some(step) = lines.next_if(|line| line.starts_with([' ', '\t'])) {
            body.push_str(step);
        }
        let Some((head, rest)) = line.split_once(':') else { continue };
        if !rest.trim_start_matches(':').starts_with('=') && !head.trim_start().starts_with('#') {
            let mut wanted: Vec<&str> = names(head).into_iter().filter(is_wanted).collect();
            wanted.sort_unstable();
            wanted.dedup();
            tasks.extend(
                wanted.iter().map(|it| Task { name: (*it).to_owned(), body: body.clone() }),
            );
        }
    }
    tasks
}

/// A Makefile less its `define … endef` blocks, which are variables' values.
fn without_definitions(makefile: &str) -> String {
    let mut depth = 0_usize;
    let is_outside = |line: &&str| {
        let mut words =
            line.split_whitespace().skip_while(|it| ["export", "override"].contains(it));
        let was_outside = depth == 0;
        match words.next().filter(|_| !line.starts_with('\t')) {
            Some("define")
                if words.next().is_some_and(|it| !it.starts_with([':', '=', '?', '+'])) =>
            {
                depth += 1;
            }
            Some("endef") => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0
    };
    makefile.split_inclusive('\n').filter(is_outside).collect()
}

fn make_names(head: &str) -> Vec<&str> {
    if head.contains(['=', '(']) { Vec::new() } else { head.split_whitespace().collect() }
}

/// A recipe's name, unless it cannot be run without arguments.
fn just_names(head: &str) -> Vec<&str> {
    let mut words = head.trim_start_matches('@').split_whitespace();
    let name = words.next();
    let is_optional = |parameter: &str| parameter.starts_with('*') || parameter.contains('=');
    name.filter(|_| words.next().is_none_or(is_optional)).into_iter().collect()
}
