//! Tasks and journal entries as an agent reads them.

use hangar_api::agent_keys::Agent;
use hangar_api::journal::JournalEntry;
use hangar_api::tasks::{ProjectTask, TaskState};
use jiff::Timestamp;

use crate::search::Search;
use crate::untrusted::{Origin, block, block_up_to, cut, inline};

const EXCERPT_CHARS: usize = 300;
const SEGMENT_CHARS: usize = 4000;

pub fn time(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

pub fn agent_name(agent: &Agent) -> String {
    match &agent.machine {
        Some(machine) => format!("{} on {machine}", agent.name),
        None => agent.name.clone(),
    }
}

/// With up to `body_chars` of its description, and as many of its result.
pub fn task(task: &ProjectTask, body_chars: usize) -> String {
    let holder = task.holder.as_ref().map(|holder| inline(&agent_name(holder)));
    let standing = match (task.state, &holder) {
        (TaskState::InProgress, Some(holder)) => format!("in progress, held by {holder}"),
        (TaskState::Done, Some(holder)) => format!("done by {holder}"),
        (state, _) => state.to_string(),
    };
    let author = task.created_by.as_ref().map_or_else(|| "owner".to_owned(), agent_name);
    let mut body = task.title.clone();
    body.extend(task.description.iter().map(|text| format!("\n{}", cut(text, body_chars))));
    body.extend(task.result.iter().map(|text| format!("\nResult: {}", cut(text, body_chars))));
    // Each part is cut already, and a claimed task is read whole.
    let body = block_up_to(usize::MAX, Origin::Tasks, Some(&author), &body);
    format!("Task {} ({standing})\n{body}", task.id)
}

fn framed(entry: &JournalEntry, remark: &str, text: &str) -> String {
    let text = block(Origin::Journal, Some(&agent_name(&entry.agent)), text);
    format!("Entry {} ({}, {}{remark})\n{text}", entry.id, entry.kind, time(entry.at))
}

/// All but its summary.
fn rest(entry: &JournalEntry) -> String {
    let files = (!entry.files.is_empty()).then(|| format!("Files: {}", entry.files.join(", ")));
    entry.details.clone().into_iter().chain(files).collect::<Vec<_>>().join("\n")
}

/// Its summary, and what surrounds a match of `search` in the rest.
pub fn entry(entry: &JournalEntry, search: Option<&Search>) -> String {
    let rest = rest(entry);
    let remark = if rest.is_empty() { "" } else { "; hangar_recall with entryId has more" };
    let mut text = entry.summary.clone();
    let excerpt = search.and_then(|search| search.excerpt(&rest, EXCERPT_CHARS));
    text.extend(excerpt.map(|excerpt| format!("\n{excerpt}")));
    framed(entry, remark, &text)
}

/// The whole of it from the character at `offset`; or else how many characters there are.
pub fn entry_segment(entry: &JournalEntry, offset: usize) -> Result<String, usize> {
    let whole = format!("{}\n{}", entry.summary, rest(entry));
    let length = whole.trim_end().chars().count();
    if offset >= length {
        return Err(length);
    }
    let segment: String = whole.chars().skip(offset).take(SEGMENT_CHARS).collect();
    let mut text = framed(entry, "", &segment);
    let end = offset + SEGMENT_CHARS;
    if end < length {
        text += &format!("\n{} more characters: call again with offset {end}.", length - end);
    }
    Ok(text)
}
