//! Totals over the whole catalog.

use super::technologies;
use axum::Json;
use axum::extract::State;
use hangar_api::projects::{
    AgentTotal, CategoryTotal, LanguageTotal, Overview, StateTotal, TechnologyTotal,
};
use jiff::Timestamp;

use super::list::state_sql;
use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::ApiResult;

/// Read the catalog's totals
#[utoipa::path(get, path = "/api/overview", tag = "catalog", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = Overview)))]
pub async fn get_overview(_: Reader, State(server): State<Server>) -> ApiResult<Json<Overview>> {
    let db = server.database.connection().await?;
    let mut overview = Overview::default();

    let mut dates = Conditions::default();
    let by_state = format!(
        "SELECT {} AS state, count(*) AS projects,
                count(*) FILTER (WHERE origin = 'foreign') AS foreign,
                count(*) FILTER (WHERE needs_attention) AS attention,
                count(*) FILTER (WHERE favourite) AS favourites,
                coalesce(sum(commits), 0)::bigint AS commits,
                coalesce(sum(agent_commits), 0)::bigint AS agent_commits
         FROM listings WHERE NOT is_copy AND NOT hidden GROUP BY 1",
        state_sql(&mut dates, Timestamp::now())
    );
    for row in db.rows(&by_state, &dates.params()).await? {
        let projects = row.count("projects")?;
        overview.states.push(StateTotal { state: row.word("state")?, projects });
        overview.projects += projects;
        overview.foreign += row.count("foreign")?;
        overview.favourites += row.count("favourites")?;
        overview.attention += row.count("attention")?;
        overview.commits += row.try_get::<_, i64>("commits")?.unsigned_abs();
        overview.agent_commits += row.try_get::<_, i64>("agent_commits")?.unsigned_abs();
    }
    overview.states.sort_by_key(|total| total.state as u8);

    let by_agent = "
        SELECT agent, sum(signed)::bigint AS commits, count(*) AS projects
        FROM listings, unnest(agents, commits_by_agent) AS each (agent, signed)
        WHERE NOT is_copy AND NOT hidden GROUP BY agent ORDER BY 2 DESC, agent";
    for row in db.rows(by_agent, &[]).await? {
        let commits = row.try_get::<_, i64>("commits")?.unsigned_abs();
        overview.agents.push(AgentTotal {
            id: row.try_get("agent")?,
            commits,
            projects: row.count("projects")?,
        });
    }

    for (name, projects) in projects_by(&db, "languages").await? {
        overview.languages.push(LanguageTotal { name, projects });
    }
    for (id, projects) in projects_by(&db, "technologies").await? {
        overview
            .technologies
            .push(TechnologyTotal { technology: technologies::named(id), projects });
    }
    for (category, projects) in projects_by(&db, "categories").await? {
        overview.categories.push(CategoryTotal { category: category.parse()?, projects });
    }
    overview.categories.sort_by_key(|total| total.category);

    let with_copies = "
        SELECT (SELECT count(*) FROM listings WHERE backup = 'unbacked') AS unbacked,
               (SELECT count(*) FROM listings WHERE hidden) AS hidden,
               (SELECT count(*) FROM projects WHERE excluded_at IS NOT NULL) AS excluded,
               count(*) AS copies, coalesce(sum(redundant_bytes), 0)::bigint AS bytes
        FROM copies";
    for row in db.rows(with_copies, &[]).await? {
        (overview.unbacked, overview.copies) = (row.count("unbacked")?, row.count("copies")?);
        (overview.hidden, overview.excluded) = (row.count("hidden")?, row.count("excluded")?);
        overview.redundant_bytes = row.try_get::<_, i64>("bytes")?.unsigned_abs();
    }
    Ok(Json(overview))
}

/// How many projects hold each value of an array column, most first.
async fn projects_by(db: &impl Sql, column: &str) -> ApiResult<Vec<(String, u32)>> {
    let query = format!(
        "SELECT value, count(*) AS projects FROM listings, unnest({column}) AS value
         WHERE NOT is_copy AND NOT hidden GROUP BY value ORDER BY 2 DESC, value"
    );
    db.rows(&query, &[])
        .await?
        .iter()
        .map(|row| Ok((row.try_get("value")?, row.count("projects")?)))
        .collect()
}
