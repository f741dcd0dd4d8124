//! What a tool call did, in whichever agent's words it was made.

use std::sync::LazyLock;

use hangar_history::{PATCH_HEADINGS, Tool};
use regex::Regex;
use serde_json::Value;

const EDITORS: [&str; 6] = ["write", "edit", "multiedit", "notebookedit", "write_file", "replace"];

fn text<'a>(tool: &'a Tool, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| tool.input.get(*name)?.as_str())
}

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

pub fn named_file(tool: &Tool) -> Option<&str> {
    text(tool, &["file_path", "filePath", "notebook_path", "absolute_path", "path"])
}

pub fn changed_files(tool: &Tool) -> Vec<&str> {
    /// In Codex a patch is a string in a script, so its lines may end in an escape.
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        let headings = PATCH_HEADINGS.map(|(heading, _)| regex::escape(heading)).join("|");
        pattern(&format!(r"(?:{headings})(.+?)(?:\\n|\n)"))
    });
    if EDITORS.iter().any(|editor| editor.eq_ignore_ascii_case(&tool.name)) {
        return Vec::from_iter(named_file(tool));
    }
    let patch = text(tool, &["patchText", "input"]).unwrap_or_default();
    HEADING.captures_iter(patch).map(|it| it.extract::<1>().1[0].trim()).collect()
}

pub fn commands(tool: &Tool) -> Vec<String> {
    static IN_SCRIPT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")"#));
    match ["command", "cmd"].iter().find_map(|name| tool.input.get(*name)) {
        Some(Value::String(line)) => vec![line.clone()],
        Some(Value::Array(words)) => {
            vec![Vec::from_iter(words.iter().filter_map(Value::as_str)).join(" ")]
        }
        _ if tool.name == "exec" => {
            let found = IN_SCRIPT.captures_iter(text(tool, &["input"]).unwrap_or_default());
            found.filter_map(|it| serde_json::from_str(it.extract::<1>().1[0]).ok()).collect()
        }
        _ => Vec::new(),
    }
}

/// If it sets the agent's list of things to do: those that are not done.
pub fn open_items(tool: &Tool) -> Option<Vec<&str>> {
    let items = ["todos", "plan"].iter().find_map(|name| tool.input.get(*name)?.as_array())?;
    let open = items.iter().filter(|it| it["status"] != "completed" && it["status"] != "cancelled");
    let words = ["content", "step", "description"];
    Some(open.filter_map(|item| words.iter().find_map(|name| item[*name].as_str())).collect())
}

/// What a line that tells of it adds, if it failed.
pub fn outcome(tool: &Tool) -> &'static str {
    if tool.failed { " (failed)" } else { "" }
}

/// What it was about, in a line.
pub fn subject(tool: &Tool) -> String {
    let files = changed_files(tool);
    match commands(tool) {
        commands if !commands.is_empty() => commands.join("; "),
        _ if !files.is_empty() => files.join(", "),
        _ => {
            named_file(tool).or(text(tool, &["pattern", "query", "url"])).unwrap_or_default().into()
        }
    }
}
