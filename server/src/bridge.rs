//! The five steps from an empty catalog to working memory, each as things really stand.

use axum::Json;
use axum::extract::State;
use hangar_api::bridge::{Bridge, BridgeStep, StepStanding, StepState};
use hangar_api::consent::FACTS_NOTICE;
use hangar_api::deliveries::AgentStanding;
use hangar_api::hooks::HookState;
use hangar_api::programs::AgentProgram;
use strum::VariantArray;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::access::Reader;
use crate::capture::Consents;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::{Server, offers, spend};

const COUNTS: &str = "
    SELECT (SELECT count(*) FROM listings) AS projects, keys.*, (SELECT count(*) FROM journal) AS entries,
           count(*) FILTER (WHERE NOT waits) AS rules, count(*) FILTER (WHERE waits) AS waiting
    FROM (SELECT count(*) AS keys, count(last_used_at) AS used FROM tokens WHERE role = 'agent' AND revoked_at IS NULL) AS keys
    LEFT JOIN (SELECT state <> 'approved' AS waits FROM notes WHERE state IN ('approved', 'proposed', 'challenged')
               UNION ALL SELECT authority = 'inference' FROM decisions WHERE state = 'active') AS rules ON true
    GROUP BY keys.keys, used";

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(get_bridge))
}

/// Read which steps to working memory are done
#[utoipa::path(get, path = "/api/bridge", tag = "memory", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = Bridge)))]
async fn get_bridge(_: Reader, State(server): State<Server>) -> ApiResult<Json<Bridge>> {
    let db = server.database.connection().await?;
    let counts = db.one(COUNTS, &[]).await?;
    let (consents, mut agents) = (Consents::load(&db).await?, offers::agents(&db).await?);
    let is_there = |agent| agents.iter().any(|it| it.agent == agent);
    let is_read = |agent| consents.everywhere(agent).notice >= FACTS_NOTICE;
    let all = AgentProgram::VARIANTS.iter().copied();
    let unread = all.clone().filter(|it| is_there(*it) && !is_read(*it)).collect();
    let is_any_read = all.clone().any(|it| is_there(it) && is_read(it));
    // A history may have outlasted its program.
    agents.retain(|it| it.hooks.as_ref().is_some_and(|hooks| hooks.found));
    let mut bridge = Bridge {
        steps: Vec::new(),
        projects: counts.count("projects")?,
        models: spend::report::machines(&db).await?,
        keys: counts.count("keys")?,
        used_keys: counts.count("used")?,
        agents,
        unread,
        journal_entries: counts.count("entries")?,
        rules: counts.count("rules")?,
        waiting: counts.count("waiting")?,
    };
    let has_hooks =
        |it: &AgentStanding| it.hooks.as_ref().is_some_and(|it| it.state == HookState::Installed);
    let mut undone = StepState::Next;
    for &step in BridgeStep::VARIANTS {
        let is_done = match step {
            BridgeStep::Project => bridge.projects > 0,
            BridgeStep::Model => !bridge.models.is_empty(),
            BridgeStep::Agent => bridge.used_keys > 0,
            BridgeStep::Hooks => !bridge.agents.is_empty() && bridge.agents.iter().all(has_hooks),
            BridgeStep::Sessions => is_any_read,
        };
        let state = if is_done {
            StepState::Done
        } else {
            std::mem::replace(&mut undone, StepState::Waiting)
        };
        bridge.steps.push(StepStanding { step, state });
    }
    Ok(Json(bridge))
}
