//! The log of recent commits, which ingest fills and the brief reads.

use deadpool_postgres::Transaction;
use hangar_api::git::{Commit, GitFacts};
use hangar_catalog::news::{self, KEPT_FOR};
use jiff::Timestamp;
use tokio_postgres::Row;

use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// A SHA-256 in hex.
const MAX_ID_BYTES: usize = 64;
/// Only a document made by hand lists more.
const MOST_RECENT_COMMITS: usize = 200;

/// A checkout as its scan before this one left it.
pub struct Before {
    pub git: Option<GitFacts>,
    pub added_at: Timestamp,
}

/// Adds the commits that a checkout has gained.
pub async fn record(
    transaction: &Transaction<'_>,
    checkout_id: i64,
    before: Option<&Before>,
    after: &GitFacts,
) -> ApiResult<()> {
    let now = Timestamp::now();
    let is_recent = |commit: &Commit| commit.at > now - KEPT_FOR && commit.id.len() <= MAX_ID_BYTES;
    let earlier = before.and_then(|before| before.git.as_ref()).filter(|git| git.commits.is_some());
    if after.recent_commits.len() > MOST_RECENT_COMMITS
        || !after.recent_commits.iter().any(is_recent)
        || earlier.is_some_and(|earlier| earlier.recent_commits == after.recent_commits)
    {
        return Ok(());
    }
    let of_project = "
        SELECT DISTINCT ON (committed_at, commit_id) commit_log.* FROM commit_log JOIN checkouts ON id = checkout_id
        WHERE project_id = (SELECT project_id FROM checkouts WHERE id = $1)
        ORDER BY committed_at DESC, commit_id LIMIT 1000";
    let logged = transaction.rows(of_project, &[&checkout_id]).await?;
    let logged = logged.iter().map(commit).collect::<ApiResult<Vec<_>>>()?;

    // What the log knows of this commit, or else of the one that it rewrites, holds for it too.
    let insert = "
        INSERT INTO commit_log (checkout_id, commit_id, original_id, seen_at, is_news, follows_gap,
                                committed_at, height, subject, author, email, agents)
        SELECT $1, $2, coalesce(original_id, $2), coalesce(seen_at, $4, clock_timestamp()),
               coalesce(is_news, $3 IS NULL), coalesce(follows_gap, $5), $6, $7, $8, $9, $10, $11
        FROM (SELECT) AS arrival LEFT JOIN (
            SELECT * FROM commit_log WHERE commit_id IN ($2, $3) ORDER BY commit_id <> $2, seen_at LIMIT 1
        ) AS known ON true
        ON CONFLICT DO NOTHING";
    // A machine that pulled the rewrite may have reported it first, as a commit of its own.
    let unite = "
        UPDATE commit_log SET (original_id, seen_at) = (known.original_id, known.seen_at)
        FROM (SELECT original_id, seen_at FROM commit_log WHERE commit_id = $3 ORDER BY seen_at LIMIT 1) AS known
        WHERE commit_id = $2 AND commit_log.original_id = $2 AND checkout_id IN (
            SELECT id FROM checkouts WHERE project_id = (SELECT project_id FROM checkouts WHERE id = $1))";
    for arrival in news::arrivals(earlier, after, &logged) {
        let Commit { id, subject, author, email, at, agents, .. } = arrival.commit;
        if !is_recent(arrival.commit) {
            continue;
        }
        if let Some(original) = arrival.rewrites.filter(|original| original.subject == *subject) {
            transaction.run(unite, &[&checkout_id, id, &original.id]).await?;
        }
        // History that the checkout had when it joined is news only as of its own date.
        let is_history = before.zip(earlier).is_none_or(|(before, earlier)| {
            earlier.branch != after.branch && *at < before.added_at
        });
        let at = now.min(*at);
        transaction
            .run(
                insert,
                &[
                    &checkout_id,
                    id,
                    &arrival.rewrites.map(|original| &original.id),
                    &is_history.then_some(at),
                    &arrival.follows_gap,
                    &at,
                    &arrival.height,
                    subject,
                    author,
                    email,
                    agents,
                ],
            )
            .await?;
    }
    Ok(())
}

pub async fn prune(db: &impl Sql) -> ApiResult<()> {
    // Two scans that prune at once must not wait for each other.
    let expired = "
        DELETE FROM commit_log WHERE (checkout_id, commit_id) IN (
            SELECT checkout_id, commit_id FROM commit_log WHERE seen_at < $1 FOR UPDATE SKIP LOCKED)";
    db.run(expired, &[&(Timestamp::now() - KEPT_FOR)]).await?;
    Ok(())
}

pub(super) fn commit(row: &Row) -> ApiResult<Commit> {
    Ok(Commit {
        credited: false,
        id: row.try_get("commit_id")?,
        subject: row.try_get("subject")?,
        author: row.try_get("author")?,
        email: row.try_get("email")?,
        at: row.try_get("committed_at")?,
        agents: row.try_get("agents")?,
    })
}
