//! A key in a JSON, TOML or YAML file.

use hangar_api::checks::CheckReason;
use serde_json::Value;

use super::{Answer, unless};
use crate::files::formats::{conflict, parse_json, parse_toml, parse_yaml};
use crate::relative;

/// By its extension or, without a telling one, in whichever format it has keys.
pub fn parse(path: &str, text: &str) -> Result<Value, CheckReason> {
    let name = relative::name(path).to_lowercase();
    let formats = [parse_json::<Value>, parse_toml, parse_yaml];
    let parsed = match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("json" | "jsonc" | "json5") => formats[0](text).ok(),
        Some("toml") => formats[1](text).ok(),
        Some("yaml" | "yml") => formats[2](text).ok(),
        _ => formats.iter().find_map(|parse| parse(text).ok().filter(Value::is_object)),
    };
    // A file that is being saved is empty for a moment.
    let is_sound = !text.trim().is_empty() && conflict(text).is_none();
    let has_keys = |value: &Value| value.is_object() || value.is_array();
    parsed.filter(|value| is_sound && has_keys(value)).ok_or(CheckReason::Malformed)
}

pub fn check(path: &str, text: &str, keys: &[String], wanted: Option<&str>) -> Answer {
    let document = parse(path, text)?;
    let found = keys.iter().try_fold(&document, |value, key| match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        _ => value.get(key),
    });
    let found = found.ok_or(CheckReason::KeyMissing)?;
    Ok(unless(wanted.is_none_or(|wanted| reads_as(found, wanted)), CheckReason::OtherValue))
}

fn reads_as(value: &Value, wanted: &str) -> bool {
    match value {
        Value::String(text) => text == wanted,
        Value::Number(number) if number.is_f64() => number.as_f64() == wanted.parse().ok(),
        Value::Number(number) => number.to_string() == wanted,
        Value::Bool(flag) => wanted.parse() == Ok(*flag),
        Value::Null => wanted == "null",
        // TOML's dates and times arrive as a table of one field.
        Value::Object(fields) => {
            fields.get("$__toml_private_datetime").is_some_and(|it| it == wanted)
        }
        Value::Array(_) => false,
    }
}
