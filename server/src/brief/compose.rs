//! What the catalog learnt since a moment, in the projects that the list shows.

use hangar_api::brief::{Brief, BriefProject, JoinedProject};
use hangar_api::git::AgentCommits;
use jiff::Timestamp;

use super::log;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;

const MOST_PROJECTS: i64 = 20;
const LATEST_COMMITS: i64 = 5;

/// Each project's new commits, once each and in their newest version.
const NEWS: &str = "
    WITH news AS (
        SELECT DISTINCT ON (project_id, original_id) project_id, commit_log.*
        FROM commit_log JOIN checkouts ON id = checkout_id JOIN listings USING (project_id)
        WHERE seen_at > $1 AND is_news AND NOT hidden AND NOT is_copy
        ORDER BY project_id, original_id, committed_at DESC, commit_id = original_id, commit_id
    )";

pub async fn compose(db: &impl Sql, since: Timestamp) -> ApiResult<Brief> {
    let (updates, updates_total) =
        crate::runs::read::waiting(db, None, MOST_PROJECTS as usize).await?;
    let mut brief = Brief {
        updates,
        updates_total,
        since,
        commits: 0,
        incomplete: false,
        agents: Vec::new(),
        projects: Vec::new(),
        projects_total: 0,
        joined: Vec::new(),
        joined_total: 0,
    };
    add_commits(db, &mut brief).await?;
    add_joined(db, &mut brief).await?;
    Ok(brief)
}

/// The SQL for a list of [`AgentCommits`] over the news that meet `condition`.
fn agents_sql(condition: &str) -> String {
    format!(
        "SELECT coalesce(jsonb_agg(signed ORDER BY commits DESC, id), '[]') FROM (
             SELECT id, count(DISTINCT original_id) AS commits FROM news, unnest(agents) AS id
             WHERE {condition} GROUP BY id) AS signed"
    )
}

/// In one query, so that the totals agree with the list while scans arrive.
async fn add_commits(db: &impl Sql, brief: &mut Brief) -> ApiResult<()> {
    let query = format!(
        "{NEWS}, totals AS MATERIALIZED (
             SELECT count(DISTINCT original_id) AS all_commits, count(DISTINCT project_id) AS all_projects,
                    bool_or(follows_gap) AS incomplete, ({}) AS all_agents FROM news
         ), busy AS (
             SELECT project_id, count(*) AS new_commits, max(committed_at) AS latest_at FROM news
             GROUP BY project_id ORDER BY latest_at DESC, project_id LIMIT {MOST_PROJECTS}
         ), signed AS MATERIALIZED (SELECT *, ({}) AS own_agents FROM busy)
         SELECT totals.*, slug, name, card->>'icon' AS icon, new_commits, own_agents, latest.*
         FROM totals, signed JOIN listings USING (project_id), LATERAL (
             SELECT * FROM news WHERE news.project_id = signed.project_id
             ORDER BY committed_at DESC, height DESC LIMIT {LATEST_COMMITS}) AS latest
         ORDER BY latest_at DESC, signed.project_id, committed_at DESC, height DESC",
        agents_sql("true"),
        agents_sql("news.project_id = busy.project_id"),
    );
    let rows = db.rows(&query, &[&brief.since]).await?;
    if let Some(row) = rows.first() {
        brief.commits = row.count("all_commits")?;
        brief.projects_total = row.count("all_projects")?;
        brief.incomplete = row.try_get("incomplete")?;
        brief.agents = row.json::<Vec<AgentCommits>>("all_agents")?;
    }
    for row in rows {
        let (slug, commit): (String, _) = (row.try_get("slug")?, log::commit(&row)?);
        match brief.projects.last_mut().filter(|project| project.slug == slug) {
            Some(project) => project.latest.push(commit),
            None => brief.projects.push(BriefProject {
                slug,
                name: row.try_get("name")?,
                icon: row.try_get("icon")?,
                commits: row.count("new_commits")?,
                agents: row.json("own_agents")?,
                latest: vec![commit],
            }),
        }
    }
    Ok(())
}

async fn add_joined(db: &impl Sql, brief: &mut Brief) -> ApiResult<()> {
    let query = format!(
        "SELECT listings.slug, name, card->>'icon' AS icon, machines[1] AS machine, created_at, total
         FROM (SELECT id, created_at, count(*) OVER () AS total FROM projects JOIN listings ON project_id = id
               WHERE created_at > $1 AND NOT listings.hidden AND NOT is_copy
               ORDER BY created_at DESC, id DESC LIMIT {MOST_PROJECTS}) AS joined
         JOIN listings ON project_id = id ORDER BY created_at DESC, id DESC"
    );
    for row in db.rows(&query, &[&brief.since]).await? {
        brief.joined_total = row.count("total")?;
        brief.joined.push(JoinedProject {
            slug: row.try_get("slug")?,
            name: row.try_get("name")?,
            icon: row.try_get("icon")?,
            machine: row.try_get("machine")?,
            added_at: row.try_get("created_at")?,
        });
    }
    Ok(())
}
