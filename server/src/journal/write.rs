//! Adds an entry to its agent's open session.

use deadpool_postgres::Object;
use hangar_api::journal::EntryKind;
use hangar_memory::search;

use crate::authorship::{self, Family};
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::{studies, tasks};

pub const MAX_SUMMARY_CHARS: usize = 500;
pub const MAX_DETAILS_CHARS: usize = 8000;
pub const MAX_FILES: usize = 200;
pub const MAX_FILE_CHARS: usize = 500;

/// As the agent wrote it, but for `files`, which are fit to store.
pub struct NewEntry<'a> {
    pub kind: EntryKind,
    pub summary: &'a str,
    pub details: Option<&'a str>,
    pub files: Vec<String>,
    pub closes_session: bool,
}

/// Returns the entry's id.
pub async fn append(
    db: &mut Object,
    family: &Family,
    agent_id: i64,
    entry: NewEntry<'_>,
) -> ApiResult<String> {
    let NewEntry { kind, files, closes_session, .. } = entry;
    let summary = authorship::line("summary", entry.summary, MAX_SUMMARY_CHARS)?;
    let details = authorship::prose("details", entry.details, MAX_DETAILS_CHARS)?;
    let words =
        search::vector([&summary].into_iter().chain(&details).chain(&files).map(|it| &**it));
    let id = authorship::new_id('j')?;

    let transaction = db.transaction().await?;
    let close_idle = "
        UPDATE journal_sessions SET closed_at = last_entry_at
        WHERE project_id = $1 AND agent_id = $2 AND closed_at IS NULL AND last_entry_at < now() - interval '4 hours'
        RETURNING id";
    if let Some(idle) = transaction.row(close_idle, &[&family.id, &agent_id]).await? {
        studies::distil(&transaction, family, idle.try_get(0)?).await?;
    }
    let join = "
        INSERT INTO journal_sessions AS sessions (project_id, agent_id, entries) VALUES ($1, $2, 1)
        ON CONFLICT (project_id, agent_id) WHERE closed_at IS NULL
        DO UPDATE SET entries = sessions.entries + 1, last_entry_at = now() RETURNING id";
    let session: i64 = transaction.value(join, &[&family.id, &agent_id]).await?;
    let insert = "
        INSERT INTO journal (id, session_id, project_id, agent_id, kind, summary, details, files, words)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9::tsvector)";
    let kind = kind.to_string();
    transaction
        .run(
            insert,
            &[&id, &session, &family.id, &agent_id, &kind, &summary, &details, &files, &words],
        )
        .await?;
    if closes_session {
        transaction
            .run("UPDATE journal_sessions SET closed_at = now() WHERE id = $1", &[&session])
            .await?;
        studies::distil(&transaction, family, session).await?;
    }
    tasks::renew_claims(&transaction, family, agent_id).await?;
    transaction.commit().await?;
    Ok(id)
}
