//! JSON settings, with the comments and trailing commas that some programs allow.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use serde_json::{Value as Json, json};

use super::change::{Action, Change, Element};
use super::error::Fault;
use crate::value::Value;

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// JavaScript writes half of a surrogate pair where it has cut a text in an emoji. The parser
/// refuses those, so such a file's are hidden behind this noncharacter while it is open.
const MASK: &str = r"\uFDD0";

fn masked(text: &str) -> Option<String> {
    let masked = text.replace(r"\ud", &format!("{MASK}d")).replace(r"\uD", &format!("{MASK}D"));
    (masked != text && !text.contains(MASK)).then_some(masked)
}

fn invalid(cause: impl ToString) -> Fault {
    Fault::Invalid { format: "JSON", cause: cause.to_string() }
}

pub fn read(text: &str) -> Result<Json, Fault> {
    let parse = |text: &str| jsonc_parser::parse_to_serde_value::<Option<Json>>(text, &OPTIONS);
    let parsed = parse(text).or_else(|error| parse(&masked(text).ok_or(error)?));
    Ok(parsed.map_err(invalid)?.unwrap_or_else(|| json!({})))
}

pub fn edit(text: &str, changes: &[Change]) -> Result<String, Fault> {
    let (root, is_masked) = match CstRootNode::parse(text, &OPTIONS) {
        Ok(root) => (root, false),
        Err(error) => {
            let masked = masked(text).ok_or_else(|| invalid(error))?;
            (CstRootNode::parse(&masked, &OPTIONS).map_err(invalid)?, true)
        }
    };
    changes.iter().for_each(|change| apply(&root, change));
    let edited = root.to_string();
    Ok(if is_masked { edited.replace(MASK, r"\u") } else { edited })
}

/// The change is known to fit, so what is overwritten on the way is at most a null.
fn apply(root: &CstRootNode, Change { tables, name, action }: &Change) {
    let table = tables.iter().fold(root.object_value_or_set(), |it, t| it.object_value_or_set(t));
    match (action, table.get(name)) {
        (Action::Set(value), Some(property)) => property.set_value(input(value)),
        (Action::Set(value), None) => drop(table.append(name, input(value))),
        (Action::Remove, Some(property)) => property.remove(),
        (Action::Remove, None) => {}
        (Action::Include(item), _) => {
            let list = table.array_value_or_set(name);
            if list.elements().is_empty() {
                list.ensure_multiline();
            }
            list.append(item.as_str().into());
        }
        (Action::Exclude(item), _) => {
            for element in table.array_value_or_set(name).elements() {
                let text = element.as_string_lit().and_then(|it| it.decoded_value().ok());
                if text.as_ref() == Some(item) {
                    element.remove();
                }
            }
        }
        (Action::Append(value), _) => {
            let list = table.array_value_or_set(name);
            list.ensure_multiline();
            list.append(input(value));
        }
        (Action::At(index, change), _) => {
            let element = table.array_value_or_set(name).elements().into_iter().nth(*index);
            element.and_then(|element| change_element(element, change));
        }
    }
}

fn change_element(element: CstNode, change: &Element) -> Option<()> {
    match change {
        Element::Replace(value) => drop(element.as_object()?.replace_with(input(value))),
        Element::Remove => element.remove(),
        Element::RemoveFrom(name, index) => {
            element.as_object()?.array_value(name)?.elements().into_iter().nth(*index)?.remove();
        }
    }
    Some(())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Flag(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::List(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Text(text) => text.as_str().into(),
        Value::Table(fields) => CstInputValue::Object(
            fields.iter().map(|(name, value)| (name.clone(), input(value))).collect(),
        ),
    }
}

/// Whether the value under these keys has a comment in it.
pub fn holds_comment(text: &str, keys: &[&str]) -> bool {
    let text = masked(text).unwrap_or_else(|| text.to_owned());
    let Ok(root) = CstRootNode::parse(&text, &OPTIONS) else { return false };
    let below = |node: CstNode, key: &&str| node.as_object()?.get(key)?.value();
    let value = root.value().and_then(|top| keys.iter().try_fold(top, below));
    value.as_ref().is_some_and(has_comment)
}

fn has_comment(node: &CstNode) -> bool {
    node.is_comment() || node.children().iter().any(has_comment)
}
