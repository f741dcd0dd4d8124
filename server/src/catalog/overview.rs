//! Totals over the whole catalog.

use axum::Json;
use axum::extract::State;
use hangar_api::projects::{AgentTotal, LanguageTotal, Overview, StateTotal};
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
                count(*) FILTER (WHERE backup = 'unbacked') AS unbacked,
                count(*) FILTER (WHERE needs_attention) AS attention,
                coalesce(sum(commits), 0)::bigint AS commits,
                coalesce(sum(agent_commits), 0)::bigint AS agent_commits
         FROM listings GROUP BY 1",
        state_sql(&mut dates, Timestamp::now())
    );
    for row in db.rows(&by_state, &dates.params()).await? {
        let projects = row.count("projects")?;
        overview
            .states
            .push(StateTotal { state: row.try_get::<_, &str>("state")?.parse()?, projects });
        overview.projects += projects;
        overview.unbacked += row.count("unbacked")?;
        overview.attention += row.count("attention")?;
        overview.commits += row.try_get::<_, i64>("commits")?.unsigned_abs();
        overview.agent_commits += row.try_get::<_, i64>("agent_commits")?.unsigned_abs();
    }
    overview.states.sort_by_key(|total| total.state as u8);

    let by_agent = "
        SELECT agent, sum(signed)::bigint AS commits, count(*) AS projects
        FROM listings, unnest(agents, commits_by_agent) AS each (agent, signed)
        GROUP BY agent ORDER BY 2 DESC, agent";
    for row in db.rows(by_agent, &[]).await? {
        let commits = row.try_get::<_, i64>("commits")?.unsigned_abs();
        overview.agents.push(AgentTotal {
            id: row.try_get("agent")?,
            commits,
            projects: row.count("projects")?,
        });
    }

    let by_language = "
        SELECT language, count(*) AS projects FROM listings, unnest(languages) AS language
        GROUP BY language ORDER BY 2 DESC, language";
    for row in db.rows(by_language, &[]).await? {
        overview.languages.push(LanguageTotal {
            name: row.try_get("language")?,
            projects: row.count("projects")?,
        });
    }
    Ok(Json(overview))
}
