//! Tasks and journal entries, out of a catalog and into one.

use hangar_api::agent_keys::Agent;
use hangar_api::export::{ExportedEntry, ExportedTask};
use hangar_api::tasks::{MAX_BODY_CHARS, MAX_TITLE_CHARS, TaskState};
use hangar_memory::search;
use jiff::Timestamp;

use crate::access::find_or_add_agent;
use crate::authorship::{self, Family};
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::checked_name;
use crate::journal::{self, MAX_DETAILS_CHARS, MAX_FILE_CHARS, MAX_FILES, MAX_SUMMARY_CHARS};

const ALL: usize = i32::MAX as usize;

pub async fn tasks(db: &impl Sql, family: &Family) -> ApiResult<Vec<ExportedTask>> {
    let mut tasks = crate::tasks::first(db, Some(family), true, None, ALL).await?.items;
    tasks.extend(crate::tasks::first(db, Some(family), false, None, ALL).await?.items);
    tasks.sort_by_key(|task| task.created_at);
    let exported = tasks.into_iter().map(|task| ExportedTask {
        id: task.id,
        state: task.state,
        title: task.title,
        description: task.description,
        result: task.result,
        created_by: task.created_by,
        created_at: task.created_at,
    });
    Ok(exported.collect())
}

pub async fn entries(db: &impl Sql, family: &Family) -> ApiResult<Vec<ExportedEntry>> {
    let entries =
        journal::newest(db, Family::conditions(Some(family), "journal"), None, ALL).await?;
    let exported = entries.into_iter().rev().map(|entry| ExportedEntry {
        id: entry.id,
        agent: entry.agent,
        kind: entry.kind,
        summary: entry.summary,
        details: entry.details,
        files: entry.files,
        at: entry.at,
    });
    Ok(exported.collect())
}

/// It gets no key.
async fn agent_id(db: &impl Sql, Agent { name, machine }: &Agent) -> ApiResult<i64> {
    let name = checked_name("agent.name", name)?;
    let machine = machine.as_deref().map(|it| checked_name("agent.machine", it)).transpose()?;
    let agent = Agent { name: name.to_owned(), machine: machine.map(str::to_owned) };
    find_or_add_agent(db, &agent).await
}

fn past(field: &str, at: Timestamp) -> ApiResult<Timestamp> {
    match at < Timestamp::UNIX_EPOCH {
        true => Err(ApiError::invalid(field, "it is before 1970")),
        false => Ok(at.min(Timestamp::now())),
    }
}

/// No one holds it here.
pub async fn import_task(
    db: &impl Sql,
    family: &Family,
    id: &str,
    task: &ExportedTask,
) -> ApiResult<()> {
    let creator = match &task.created_by {
        Some(agent) => Some(agent_id(db, agent).await?),
        None => None,
    };
    let state = if task.state == TaskState::InProgress { TaskState::Open } else { task.state };
    let insert = "
        INSERT INTO tasks (id, project_id, state, title, description, result, creator_id, created_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    let params: &[&dyn Param] = &[
        &id,
        &family.id,
        &state.to_string(),
        &authorship::line("title", &task.title, MAX_TITLE_CHARS)?,
        &authorship::prose("description", task.description.as_deref(), MAX_BODY_CHARS)?,
        &authorship::prose("result", task.result.as_deref(), MAX_BODY_CHARS)?,
        &creator,
        &past("created_at", task.created_at)?,
    ];
    Ok(db.run(insert, params).await.map(drop)?)
}

/// It joins its agent's last closed session if that ended within four hours before it.
pub async fn import_entry(
    db: &impl Sql,
    family: &Family,
    id: &str,
    entry: &ExportedEntry,
) -> ApiResult<()> {
    let summary = authorship::line("summary", &entry.summary, MAX_SUMMARY_CHARS)?;
    let details = authorship::prose("details", entry.details.as_deref(), MAX_DETAILS_CHARS)?;
    let files = entry
        .files
        .iter()
        .take(MAX_FILES)
        .map(|file| authorship::line("files", file, MAX_FILE_CHARS));
    let files = files.collect::<ApiResult<Vec<_>>>()?;
    let words =
        search::vector([&summary].into_iter().chain(&details).chain(&files).map(|it| &**it));
    let insert = "
        WITH joined AS (
            UPDATE journal_sessions SET entries = entries + 1, last_entry_at = $4, closed_at = $4
            WHERE id = (SELECT max(id) FROM journal_sessions WHERE project_id = $2 AND agent_id = $3)
              AND closed_at BETWEEN $4 - interval '4 hours' AND $4 RETURNING id),
        opened AS (
            INSERT INTO journal_sessions (project_id, agent_id, entries, started_at, last_entry_at, closed_at)
            SELECT $2, $3, 1, $4, $4, $4 WHERE NOT EXISTS (TABLE joined) RETURNING id)
        INSERT INTO journal (id, session_id, project_id, agent_id, at, kind, summary, details, files, words)
        SELECT $1, session.id, $2, $3, $4, $5, $6, $7, $8, $9::tsvector FROM (TABLE joined UNION ALL TABLE opened) AS session";
    let (agent, at, kind) =
        (agent_id(db, &entry.agent).await?, past("at", entry.at)?, entry.kind.to_string());
    let params: &[&dyn Param] =
        &[&id, &family.id, &agent, &at, &kind, &summary, &details, &files, &words];
    Ok(db.run(insert, params).await.map(drop)?)
}
