//! TOML settings.

use serde_json::Value as Json;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

use super::change::{Action, Change};
use super::error::Fault;
use crate::value::Value;

pub fn read(text: &str) -> Result<Json, Fault> {
    ::toml::from_str(text).map_err(|error| {
        // Not the parser's own report, which quotes the line, and that may hold a key.
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.map(|it| format!(" on line {}", it.matches('\n').count() + 1));
        let cause = format!("{}{}", error.message().trim(), line.unwrap_or_default());
        Fault::Invalid { format: "TOML", cause }
    })
}

pub fn edit(text: &str, changes: &[Change]) -> Result<String, Fault> {
    changes.iter().try_fold(text.to_owned(), |text, change| {
        let mut document: DocumentMut = text.parse().map_err(|_| Fault::Entangled)?;
        let before = document.to_string();
        apply(&mut document, change).ok_or(Fault::Entangled)?;
        splice(&text, &before, &document.to_string()).ok_or(Fault::Entangled)
    })
}

fn apply(document: &mut DocumentMut, Change { tables, name, action }: &Change) -> Option<()> {
    let is_new = tables.iter().try_fold(document.as_item(), |it, table| it.get(table)).is_none();
    let preamble = preamble(document);
    let mut item = document.as_item_mut();
    for table in tables {
        let missing =
            if item.is_value() { toml_edit::value(InlineTable::new()) } else { last_table() };
        item = item.as_table_like_mut()?.entry(table).or_insert(missing);
    }
    act(item.as_table_like_mut()?, name, action)?;
    if is_new && let Item::Table(table) = item {
        table.decor_mut().set_prefix(preamble);
        document.set_trailing("");
    }
    Some(())
}

/// One that is printed at the end, and without a header while it holds only tables.
fn last_table() -> Item {
    let mut table = Table::new();
    table.set_implicit(true);
    table.set_position(Some(isize::MAX));
    Item::Table(table)
}

/// What goes above a new table: the closing comments, which are the last table's, and a blank line.
fn preamble(document: &DocumentMut) -> String {
    let (text, closing) = (document.to_string(), document.trailing().as_str().unwrap_or_default());
    let line_ends = text.len() - text.trim_end_matches('\n').len();
    let lacking = if text.trim().is_empty() { 0 } else { 2_usize.saturating_sub(line_ends) };
    format!("{closing}{}", "\n".repeat(lacking))
}

fn act(table: &mut dyn TableLike, name: &str, action: &Action) -> Option<()> {
    match (action, table.get_mut(name)) {
        (Action::Set(value), Some(Item::Value(present))) => {
            let decor = present.decor().clone();
            *present = input(value);
            *present.decor_mut() = decor;
        }
        (Action::Set(value), _) => drop(table.insert(name, Item::Value(input(value)))),
        (Action::Remove, _) => drop(table.remove(name)),
        // No program keeps such a list in TOML.
        (Action::Include(_) | Action::Exclude(_) | Action::Append(_) | Action::At(..), _) => {
            return None;
        }
    }
    Some(())
}

fn input(value: &Value) -> toml_edit::Value {
    match value {
        Value::Flag(flag) => (*flag).into(),
        Value::Number(number) => i64::from(*number).into(),
        Value::List(items) => items.iter().map(input).collect(),
        Value::Text(text) => text.into(),
        Value::Table(fields) => fields.iter().map(|(name, it)| (name, input(it))).collect(),
    }
}

/// Carries the lines that differ between two printings over to the `original`.
///
/// Printing alone would change line ends and gather dotted keys. `None` if it has moved the very
/// lines that differ.
fn splice(original: &str, before: &str, after: &str) -> Option<String> {
    let [before, after] = [before, after].map(|text| Vec::from_iter(text.lines()));
    let start = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
    let tails = before[start..].iter().rev().zip(after[start..].iter().rev());
    let kept = tails.take_while(|(old, new)| old == new).count();
    let (old, new) = (&before[start..before.len() - kept], &after[start..after.len() - kept]);

    let lines = Vec::from_iter(original.split_inclusive('\n'));
    let replaced = lines.get(start..start + old.len())?;
    // A table's name is printed one way, however each of its headers has it.
    let bare = |line: &&str| line.replace(['"', '\'', ' ', '\t', '\r', '\n'], "");
    if !replaced.iter().map(bare).eq(old.iter().map(bare)) {
        return None;
    }
    // The comments above what is removed may be about something else.
    let is_comment = |line: &&str| line.trim_start().starts_with('#');
    let above = old.iter().take_while(|line| is_comment(line) || line.trim().is_empty()).count();
    let spared = old[..above].iter().rposition(is_comment).filter(|_| new.is_empty());

    let line_end = if lines.first().is_some_and(|it| it.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let mut text = lines[..start + spared.map_or(0, |last| last + 1)].concat();
    if !text.is_empty() && !text.ends_with('\n') && !new.is_empty() {
        text.push_str(line_end);
    }
    text.extend(new.iter().flat_map(|line| [line, line_end]));
    Some(text + &lines[start + old.len()..].concat())
}
