//! Credits an unsigned commit to the agent whose history shows that it made it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hangar_api::git::{AgentCommits, Commit, GitFacts};
use hangar_api::programs::AgentProgram;
use jiff::Timestamp;

use crate::database::sql::{Columns, Param, Sql};
use crate::http::error::ApiResult;

/// The SQL for what [`apply`] takes, in a query over `checkouts AS own`.
pub const COLUMN: &str = "(
    SELECT jsonb_object_agg(commit_id, agent) FROM credited_commits
    JOIN captured_sessions ON serial = credited_commits.session WHERE checkout_id = own.id)";

/// Holds the claims against each checkout's recent commits, and says whether a credit changed.
///
/// The caller has locked the project.
pub async fn settle(db: &impl Sql, project_id: i64) -> ApiResult<bool> {
    let sessions = "
        SELECT serial FROM captured_sessions
        WHERE project_id = ANY ($1 || array(SELECT id FROM projects WHERE merged_into = $1))";
    let checkouts = format!(
        "SELECT id, facts->'git'->'recent_commits' AS recent FROM checkouts
         WHERE project_id = $1 AND EXISTS (SELECT FROM commit_claims WHERE session IN ({sessions}))"
    );
    // A credit goes with a commit that was amended or rebased away. Older ones cannot be seen, and stay.
    let settle = format!(
        "WITH gone AS (
             DELETE FROM credited_commits WHERE checkout_id = $2 AND committed_at > $5 AND commit_id <> ALL ($3) RETURNING 1
         ), found AS (
             INSERT INTO credited_commits SELECT $2, id, session, at FROM unnest($3, $4) AS unsigned (id, at)
             JOIN commit_claims ON left(commit_id, 7) = left(id, 7) AND starts_with(id, commit_id)
             WHERE session IN ({sessions}) ORDER BY session ON CONFLICT DO NOTHING RETURNING 1)
         SELECT EXISTS (TABLE gone) OR EXISTS (TABLE found)"
    );
    let mut has_changed = false;
    for row in db.rows(&checkouts, &[&project_id]).await? {
        let recent: Vec<Commit> = row.optional_json("recent")?.unwrap_or_default();
        let time = |commit: &Commit| commit.at.max(Timestamp::UNIX_EPOCH);
        let unsigned = || recent.iter().filter(|commit| commit.agents.is_empty());
        let params: &[&dyn Param] = &[
            &project_id,
            &row.try_get::<_, i64>("id")?,
            &unsigned().map(|commit| &*commit.id).collect::<Vec<_>>(),
            &unsigned().map(time).collect::<Vec<_>>(),
            &recent.iter().map(time).min(),
        ];
        has_changed |= db.value::<bool>(&settle, params).await?;
    }
    Ok(has_changed)
}

/// `credits` has each credited commit's agent, by the commit's id.
pub fn apply(git: &mut GitFacts, credits: &BTreeMap<String, AgentProgram>) {
    for commit in &mut git.recent_commits {
        if let Some(agent) = credits.get(&commit.id) {
            (commit.agents, commit.credited) = (vec![agent.signer().to_owned()], true);
        }
    }
    // A history that could not be counted stays uncounted.
    let Some(total) = &mut git.agent_commits else { return };
    for agent in credits.values() {
        *total = total.saturating_add(1);
        match git.agents.iter_mut().find(|known| known.id == agent.signer()) {
            Some(known) => known.commits = known.commits.saturating_add(1),
            None => git.agents.push(AgentCommits { id: agent.signer().to_owned(), commits: 1 }),
        }
    }
    git.agents.sort_by_key(|agent| Reverse(agent.commits));
}
