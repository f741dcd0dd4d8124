//! A named script in a manifest or a task runner's file.

use hangar_api::checks::CheckReason;
use serde_json::Value;

use super::{Answer, documents, unless};
use crate::files::formats::conflict;
use crate::relative;

/// Where npm, Composer, Pipenv, Deno, Task, mise and Python's tools keep them.
const TABLES: &[&str] = &[
    "/scripts",
    "/tasks",
    "/project/scripts",
    "/tool/poetry/scripts",
    "/tool/pdm/scripts",
    "/tool/poe/tasks",
    "/tool/hatch/envs/default/scripts",
];
/// Where a script that is a table has its command.
const COMMAND_FIELDS: [&str; 5] = ["command", "cmd", "cmds", "run", "shell"];

pub fn check(path: &str, text: &str, name: &str, wanted: Option<&str>) -> Answer {
    let file = relative::name(path).to_lowercase();
    let has_rules = ["makefile", "justfile", ".mk", ".just"].iter().any(|end| file.ends_with(end));
    let found = match has_rules {
        true => rule(text, name, file.contains("just"))?,
        false => {
            let document = documents::parse(path, text)?;
            let script = TABLES.iter().find_map(|table| document.pointer(table)?.get(name));
            match script {
                Some(script) => command(script),
                None if document.get("includes").is_some() => return Err(CheckReason::Unsupported),
                None => return Err(CheckReason::ScriptMissing),
            }
        }
    };
    let is_same = wanted.is_none_or(|wanted| wanted.trim() == found.trim());
    Ok(unless(is_same, CheckReason::OtherDefinition))
}

/// Several steps are one to a line.
fn command(script: &Value) -> String {
    match script {
        Value::String(text) => text.clone(),
        Value::Array(steps) => steps.iter().map(command).collect::<Vec<_>>().join("\n"),
        _ => COMMAND_FIELDS.iter().find_map(|it| script.get(it)).map(command).unwrap_or_default(),
    }
}

/// The steps of a `name: …` rule.
fn rule(text: &str, name: &str, is_just: bool) -> Result<String, CheckReason> {
    if text.trim().is_empty() || conflict(text).is_some() {
        return Err(CheckReason::Malformed);
    }
    let is_step = |line: &&str| line.starts_with([' ', '\t']);
    let (mut lines, mut found, mut may_be_elsewhere) = (text.lines().peekable(), None, false);
    while let Some(line) = lines.next() {
        let steps: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_step)).collect();
        let first = line.split_whitespace().next().unwrap_or_default();
        may_be_elsewhere |= matches!(first, "include" | "-include" | "import" | "import?" | "mod");
        let Some((head, rest)) = line.split_once(':').filter(|_| !first.starts_with('#')) else {
            continue;
        };
        let is_alias = is_just && head.split_whitespace().eq(["alias", name]);
        if rest.trim_start_matches(':').starts_with('=') && !is_alias {
            continue;
        }
        // Make can compute a target's name.
        may_be_elsewhere |= !is_just && (head.contains('$') || head.trim() == "%");
        let mut names = head.trim_start_matches('@').split_whitespace();
        let is_named = match is_just {
            true => is_alias || names.next() == Some(name),
            false => !head.contains('=') && names.any(|target| target == name),
        };
        if is_named {
            found.get_or_insert_with(Vec::new).extend(steps.into_iter().map(str::trim));
        }
    }
    let missing =
        if may_be_elsewhere { CheckReason::Unsupported } else { CheckReason::ScriptMissing };
    found.map(|steps| steps.join("\n")).ok_or(missing)
}
