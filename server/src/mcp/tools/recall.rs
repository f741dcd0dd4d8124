//! `hangar_recall`: a search, an entry, a unit of memory or a task's case.

use hangar_api::commitments::CommitmentState;
use hangar_api::refusal::RefusalCode;
use hangar_memory::limit::MESSAGE_BYTES;
use hangar_memory::search::Search;
use hangar_memory::unit::Unit;
use hangar_memory::untrusted::WARNING;
use hangar_memory::work;

use super::Call;
use crate::authorship::Family;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::mcp::arguments::refused;
use crate::mcp::project::Located;
use crate::offers::Wanted;
use crate::{commitments, criteria, decisions, journal, notes, tasks};

const PAGE_SIZE: usize = 12;
/// Kept free for the warning and the line with the cursor.
const FRAME_BYTES: usize = 512;

pub async fn recall(call: &mut Call<'_>) -> ApiResult<String> {
    let located = call.project().await?;
    let given = &call.given;
    match ["query", "entryId", "memoryId"].map(|name| given.text(name).map(str::to_owned)) {
        [Some(query), None, None] => {
            page(call, &located, &journal::parse_search("query", &query)?).await
        }
        [None, Some(id), None] => {
            let entry = journal::find(&call.db, &located.family, &id).await?;
            let entry = entry.ok_or_else(ApiError::not_in_project)?;
            let segment = work::entry_segment(&entry, given.count("offset").unwrap_or(0));
            let past_end =
                |length| refused("offset", &format!("the entry has {length} characters"));
            Ok(format!("{WARNING}\n{}", segment.map_err(past_end)?))
        }
        [None, None, Some(id)] if id.starts_with("t-") => case(call, &located, &id).await,
        [None, None, Some(id)] => {
            let revision = given.count("revision").map(|it| it.try_into().unwrap_or(u32::MAX));
            // Some models send a zero for each number that they do not mean.
            let revision = revision.filter(|revision| *revision > 0);
            Ok(call.offer(&located, Wanted::One { id: &id, revision }).await?.presentation.text)
        }
        _ => Err(refused("query", "give exactly one of `query`, `entryId` and `memoryId`")),
    }
}

async fn case(call: &mut Call<'_>, located: &Located, id: &str) -> ApiResult<String> {
    let found = tasks::find(&call.db, id, Some(&vec![located.family.id])).await;
    let task = found.map_err(|error| match error.0.code {
        RefusalCode::NotFound => ApiError::not_in_project(),
        _ => error,
    })?;
    let case = commitments::case(&call.db, task.task).await?;
    let open = case.checked.iter().filter(|it| it.state == CommitmentState::Open).map(|it| &*it.id);
    let ids: Vec<&str> = open.chain(case.decided.iter().map(|it| &*it.id)).collect();
    let rules = match ids.is_empty() {
        true => None,
        false => Some(call.offer(located, Wanted::Case(&ids)).await?.presentation.text),
    };
    Ok(hangar_memory::case::text(&case, rules.as_deref(), MESSAGE_BYTES))
}

/// The ids of the notes that match, then of the criteria, the commitments and the decisions. Each kind has its newest first.
async fn matching_units(db: &impl Sql, family: &Family, search: &Search) -> ApiResult<Vec<String>> {
    let (taste, notes, commitments, decisions) = tokio::try_join!(
        criteria::served(db, Some(family)),
        notes::in_force(db, Some(family)),
        commitments::open(db, family),
        decisions::active(db, family, Some(search.query()), Vec::new()),
    )?;
    let notes = notes.iter().rev().filter_map(Unit::of_note);
    let notes = notes.chain(taste.iter().rev().filter_map(Unit::of_criterion));
    let short = notes.chain(commitments.iter().rev().filter_map(Unit::of_commitment));
    let short = short.filter(|unit| search.matches(&unit.words().collect::<Vec<_>>().join(" ")));
    let units = short.chain(decisions.iter().filter_map(Unit::of_decision));
    Ok(units.map(|unit| unit.reference.id).collect())
}

/// Units come before entries, or a long journal would bury them. A cursor is the last id shown.
async fn page(call: &mut Call<'_>, located: &Located, search: &Search) -> ApiResult<String> {
    let (db, family) = (&call.db, &located.family);
    let matching = matching_units(db, family, search).await?;
    let mut units: Vec<&str> = matching.iter().map(String::as_str).collect();
    let mut conditions = Family::conditions(Some(family), "journal");
    if let Some(cursor) = call.given.text("cursor") {
        match units.iter().position(|id| *id == cursor) {
            Some(last) => drop(units.drain(..=last)),
            None => {
                units.clear();
                conditions
                    .add_if("serial < ?", Some(journal::serial(db, Some(family), cursor).await?));
            }
        }
    }
    let mut entries = journal::newest(db, conditions, Some(search), PAGE_SIZE + 1).await?;
    let found = units.len() + entries.len();
    units.truncate(PAGE_SIZE);

    let mut parts = Vec::new();
    if !units.is_empty() {
        let contract = call.offer(located, Wanted::Found(&units)).await?;
        // The next page starts with the first that did not fit.
        let left_out = |id: &&str| contract.manifest.iter().any(|unit| unit.id == *id);
        if let Some(first) = units.iter().position(left_out) {
            units.truncate(first.max(1));
            entries.clear();
        }
        parts.push(contract.presentation.text);
    }
    let mut room = MESSAGE_BYTES.saturating_sub(FRAME_BYTES + parts.concat().len());
    let told = entries.iter().take(PAGE_SIZE - units.len()).map(|it| work::entry(it, Some(search)));
    let told = told.map_while(|text| {
        room = room.checked_sub(text.len() + 1)?;
        Some(text)
    });
    let told: Vec<String> = told.collect();
    let last = entries[..told.len()].last().map(|entry| &*entry.id).or(units.last().copied());
    let Some(last) = last else {
        return Ok(
            "Nothing matches. Words are matched whole, and all must occur: try fewer.".into()
        );
    };
    let has_more = found > units.len() + told.len();
    parts.extend((!told.is_empty()).then(|| WARNING.to_owned()));
    parts.extend(told);
    parts.extend(has_more.then(|| format!("More match: call again with cursor \"{last}\".")));
    Ok(parts.join("\n"))
}
