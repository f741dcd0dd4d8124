//! Reads entries.

use hangar_api::journal::JournalEntry;
use hangar_memory::brief::{Few, MOST_ENTRIES};
use hangar_memory::search::Search;
use jiff::Timestamp;
use tokio_postgres::Row;

use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::database::sql::{Columns, Conditions, Param, Sql};
use crate::http::error::{ApiError, ApiResult};

const RECENT_ENTRIES: usize = 5000;

/// The entries whose serials a query gives, newest first.
async fn load(db: &impl Sql, serials: &str, params: &[&dyn Param]) -> ApiResult<Vec<JournalEntry>> {
    let select = format!(
        "SELECT journal.id, session_id, kind, summary, details, files, at, {PROJECT_COLUMNS},
                agents.name AS agent_name, agents.machine AS agent_machine
         FROM journal {} JOIN agents ON agents.id = agent_id
         WHERE serial = ANY (array({serials})) ORDER BY serial DESC",
        authorship::join_project("journal")
    );
    db.rows(&select, params).await?.iter().map(entry).collect()
}

fn entry(row: &Row) -> ApiResult<JournalEntry> {
    let agent = authorship::agent(row, "agent")?;
    Ok(JournalEntry {
        id: row.try_get("id")?,
        project: authorship::project_name(row)?,
        agent: agent.ok_or_else(|| ApiError::internal("an entry has no agent"))?,
        session: row.try_get("session_id")?,
        kind: row.word("kind")?,
        summary: row.try_get("summary")?,
        details: row.try_get("details")?,
        files: row.try_get("files")?,
        at: row.try_get("at")?,
    })
}

/// The newest entries that meet `conditions`, and match `search` if there is one.
pub async fn newest(
    db: &impl Sql,
    mut conditions: Conditions,
    search: Option<&Search>,
    most: usize,
) -> ApiResult<Vec<JournalEntry>> {
    let among = format!("FROM journal WHERE {}", conditions.sql());
    let first = format!("ORDER BY serial DESC LIMIT {most}");
    let Some(search) = search else {
        return load(db, &format!("SELECT serial {among} {first}"), &conditions.params()).await;
    };
    // The planner takes a rare phrase of common words for a common one, and reads the whole journal
    // for it. So recent entries are tried first, and what is too rare there is left to the index.
    let matches = format!("words @@ {}::tsquery", conditions.bind(search.query()));
    let recent =
        format!("SELECT serial, words {among} ORDER BY serial DESC LIMIT {RECENT_ENTRIES}");
    let serials = format!("SELECT serial FROM ({recent}) AS recent WHERE {matches} {first}");
    let found = load(db, &serials, &conditions.params()).await?;
    if found.len() == most {
        return Ok(found);
    }
    let serials = format!(
        "SELECT serial FROM (SELECT serial {among} AND {matches} OFFSET 0) AS matching {first}"
    );
    load(db, &serials, &conditions.params()).await
}

pub async fn find(db: &impl Sql, family: &Family, id: &str) -> ApiResult<Option<JournalEntry>> {
    let serials = "SELECT serial FROM journal WHERE id = $1 AND project_id = ANY ($2)";
    Ok(load(db, serials, &[&id, &family.ids]).await?.pop())
}

/// Where a page ended. A cursor is its last entry's id, so two in one instant are still in order.
pub async fn serial(db: &impl Sql, family: Option<&Family>, cursor: &str) -> ApiResult<i64> {
    let select =
        "SELECT serial FROM journal WHERE id = $1 AND coalesce(project_id = ANY ($2), true)";
    let row = db.row(select, &[&cursor, &family.map(|family| &family.ids)]).await?;
    Ok(row.ok_or_else(ApiError::bad_cursor)?.try_get(0)?)
}

/// What the journal holds for an agent that comes to a project.
pub struct Visit {
    pub own_last_at: Option<Timestamp>,
    pub by_others: Few<JournalEntry>,
}

pub async fn visit(db: &impl Sql, family: &Family, agent_id: i64) -> ApiResult<Visit> {
    let totals = "
        SELECT max(last_entry_at) FILTER (WHERE agent_id = $2) AS own_last_at,
               (sum(entries) FILTER (WHERE agent_id <> $2))::bigint AS by_others
        FROM journal_sessions WHERE project_id = ANY ($1)";
    let totals = db.one(totals, &[&family.ids, &agent_id]).await?;
    // Agent by agent, and with a range where `=` would do, so that only `journal_by_agent` gives the
    // order: any other way would read past all of this agent's own entries.
    let serials = format!(
        "SELECT serial FROM unnest($1) AS project, agents, LATERAL (
             SELECT serial FROM journal WHERE project_id = project AND agent_id BETWEEN agents.id AND agents.id
             ORDER BY agent_id DESC, serial DESC LIMIT {MOST_ENTRIES}) AS theirs
         WHERE agents.id <> $2 ORDER BY serial DESC LIMIT {MOST_ENTRIES}"
    );
    let items = load(db, &serials, &[&family.ids, &agent_id]).await?;
    Ok(Visit {
        own_last_at: totals.try_get("own_last_at")?,
        by_others: Few { items, total: totals.count("by_others")? as usize },
    })
}
