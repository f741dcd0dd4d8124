//! `hangar_recall`: a search, an entry or a note.

use hangar_api::notes::Note;
use hangar_api::refusal::RefusalCode;
use hangar_memory::search::Search;
use hangar_memory::untrusted::WARNING;
use hangar_memory::{rules, work};

use super::Call;
use crate::authorship::Family;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::mcp::arguments::refused;
use crate::{journal, notes};

const PAGE_SIZE: usize = 12;

pub async fn recall(call: &Call<'_>) -> ApiResult<String> {
    let Call { db, given, .. } = call;
    let family = call.project().await?.family;
    match ["query", "entryId", "memoryId"].map(|name| given.text(name)) {
        [Some(query), None, None] => {
            let search = journal::parse_search("query", query)?;
            page(db, &family, &search, given.text("cursor")).await
        }
        [None, Some(id), None] => {
            let entry = journal::find(db, &family, id).await?.ok_or_else(not_found)?;
            let segment = work::entry_segment(&entry, given.count("offset").unwrap_or(0));
            let past_end =
                |length| refused("offset", &format!("the entry has {length} characters"));
            Ok(format!("{WARNING}\n{}", segment.map_err(past_end)?))
        }
        [None, None, Some(id)] => {
            let notes = notes::in_force(db, Some(&family)).await?;
            Ok(rules::block(&[notes.iter().find(|note| note.id == id).ok_or_else(not_found)?]))
        }
        _ => Err(refused("query", "give exactly one of `query`, `entryId` and `memoryId`")),
    }
}

fn not_found() -> ApiError {
    let hint = "Search with `query`, and take the id from there";
    ApiError::new(RefusalCode::NotFound, "Nothing in this project has that id", hint)
}

/// Notes come before entries, or a long journal would bury them. A cursor is the last id shown.
async fn page(
    db: &impl Sql,
    family: &Family,
    search: &Search,
    cursor: Option<&str>,
) -> ApiResult<String> {
    let in_force = notes::in_force(db, Some(family)).await?;
    let matches = |note: &&Note| {
        search.matches(&format!("{} {}", note.text, note.place.as_deref().unwrap_or_default()))
    };
    let mut notes: Vec<&Note> = in_force.iter().rev().filter(matches).collect();
    let mut conditions = Family::conditions(Some(family), "journal");
    if let Some(cursor) = cursor {
        match notes.iter().position(|note| note.id == cursor) {
            Some(last) => drop(notes.drain(..=last)),
            None => {
                notes.clear();
                conditions
                    .add_if("serial < ?", Some(journal::serial(db, Some(family), cursor).await?));
            }
        }
    }
    let mut entries = journal::newest(db, conditions, Some(search), PAGE_SIZE + 1).await?;
    let has_more = notes.len() + entries.len() > PAGE_SIZE;
    notes.truncate(PAGE_SIZE);
    entries.truncate(PAGE_SIZE - notes.len());

    let last = entries.last().map(|entry| &entry.id).or(notes.last().map(|note| &note.id));
    let Some(last) = last else {
        return Ok(
            "Nothing matches. Words are matched whole, and all must occur: try fewer.".into()
        );
    };
    let mut parts = Vec::new();
    parts.extend((!notes.is_empty()).then(|| rules::block(&notes)));
    parts.extend((!entries.is_empty()).then(|| WARNING.to_owned()));
    parts.extend(entries.iter().map(|entry| work::entry(entry, Some(search))));
    parts.extend(has_more.then(|| format!("More match: call again with cursor \"{last}\".")));
    Ok(parts.join("\n"))
}
