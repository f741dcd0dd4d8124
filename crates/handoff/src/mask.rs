//! Hides keys wherever a conversation holds them.

use hangar_history::{Step, Tool};
use hangar_secrets::{file_rule, redact, spans};
use rayon::prelude::*;
use serde_json::{Map, Value};

use crate::deeds;

/// Returns how many were hidden.
pub fn mask(steps: &mut [Step]) -> u32 {
    let hidden = steps.par_iter_mut().map(|step| match step {
        Step::Prompt { text } | Step::Reply { text } | Step::Summary { text } => in_text(text),
        Step::Tool(tool) => in_tool(tool),
    });
    hidden.sum()
}

pub fn in_text(text: &mut String) -> u32 {
    let hidden = spans(text).len();
    if hidden > 0 {
        *text = redact(text).into_owned();
    }
    hidden as u32
}

fn in_tool(tool: &mut Tool) -> u32 {
    let command = deeds::commands(tool).join(" ");
    let words = command.split(|c: char| c.is_whitespace() || "'\"<>;|&()".contains(c));
    let is_secret = |path: &str| file_rule(&path.replace('\\', "/")).is_some();
    let hide = match deeds::named_file(tool).into_iter().chain(words).any(is_secret) {
        true => |text: &mut String| settings(text) + in_text(text),
        false => in_text,
    };
    in_text(&mut tool.name)
        + in_fields(&mut tool.input, hide)
        + tool.output.as_mut().map_or(0, hide)
}

fn in_fields(fields: &mut Map<String, Value>, hide: fn(&mut String) -> u32) -> u32 {
    let mut hidden = 0;
    for (mut name, mut value) in std::mem::take(fields) {
        hidden += in_text(&mut name) + in_value(&mut value, hide);
        fields.insert(name, value);
    }
    hidden
}

fn in_value(value: &mut Value, hide: fn(&mut String) -> u32) -> u32 {
    match value {
        Value::String(text) => hide(text),
        Value::Array(items) => items.iter_mut().map(|item| in_value(item, hide)).sum(),
        Value::Object(fields) => in_fields(fields, hide),
        _ => 0,
    }
}

/// In a file such as `.env`, any value may be a secret, whatever its shape.
fn settings(text: &mut String) -> u32 {
    static SETTING: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        let pattern = r"(?m)((?:^|\\n|[\s:|→])\+?[A-Z][A-Z0-9_]*=)(?:[^\r\n\\…]|\\[^n\r\n])+";
        regex::Regex::new(pattern).expect("the pattern is a constant")
    });
    let hidden = SETTING.find_iter(text).count();
    if hidden > 0 {
        *text = SETTING.replace_all(text, "${1}…").into_owned();
    }
    hidden as u32
}
