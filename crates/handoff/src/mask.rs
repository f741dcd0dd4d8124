//! Hides keys wherever a conversation holds them.

use hangar_history::{Step, Tool};
use hangar_secrets::{redact, spans};
use rayon::prelude::*;
use serde_json::{Map, Value};

use crate::secret_files;

/// Returns how many were hidden.
pub fn mask(steps: &mut [Step]) -> u32 {
    let hidden = steps.par_iter_mut().map(|step| match step {
        Step::Prompt { text } | Step::Reply { text } | Step::Summary { text } => in_text(text),
        Step::Tool(tool) => in_tool(tool),
    });
    hidden.sum()
}

fn in_text(text: &mut String) -> u32 {
    let hidden = spans(text).len();
    if hidden > 0 {
        *text = redact(text).into_owned();
    }
    hidden as u32
}

fn in_tool(tool: &mut Tool) -> u32 {
    let hide = match secret_files::are_named_by(tool) {
        true => |text: &mut String| secret_files::hide_values(text) + in_text(text),
        false => |text: &mut String| secret_files::hide_hits(text) + in_text(text),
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
