//! Tells a worker what it may read.

use axum::Json;
use axum::extract::State;
use hangar_api::capture::{
    BackfillRange, CapturePlan, CheckoutPeriods, Periods, PlannedCheckout, SourcePlan,
};
use hangar_api::consent::Grant;
use jiff::Timestamp;

use super::consents::{Consents, consent_required};
use crate::access::OwnMachine;
use crate::catalog::slugs;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::{Server, forgetting, quota};

/// Read what a machine may capture
#[utoipa::path(get, path = "/api/worker/capture", tag = "worker", security(("token" = ["machine"])),
    responses((status = OK, body = CapturePlan)))]
pub async fn get_capture_plan(
    machine: OwnMachine,
    State(server): State<Server>,
) -> ApiResult<Json<CapturePlan>> {
    let mut db = server.database.connection().await?;
    let is_quarantined = forgetting::standing(&server, &mut db).await?.is_quarantined;
    let consents = Consents::load(&db).await?;
    let source = |&agent| SourcePlan {
        agent,
        everywhere: consents.everywhere(agent).periods,
        exceptions: Vec::new(),
    };
    let mut sources: Vec<SourcePlan> = consents.sources.keys().map(source).collect();
    // Missing ones too: a session may have ended just before its worktree was removed.
    let select = format!(
        "SELECT checkouts.id, path, project_id, slug, excluded_at IS NOT NULL AS is_excluded, {} AS is_full
         FROM checkouts JOIN projects ON projects.id = project_id
         WHERE $2 AND machine_id = $1 AND displacement = 0 ORDER BY checkouts.id",
        quota::is_full("project_id")
    );
    let (mut checkouts, mut paused) = (Vec::new(), Vec::new());
    for row in db.rows(&select, &[&machine.id, &!sources.is_empty()]).await? {
        let (checkout, project_id) = (row.try_get("id")?, row.try_get("project_id")?);
        for source in &mut sources {
            let periods = match row.try_get("is_excluded")? {
                true => Periods::default(),
                false => consents.allowed(source.agent, project_id).periods,
            };
            let is_exception = periods != source.everywhere;
            source.exceptions.extend(is_exception.then_some(CheckoutPeriods { checkout, periods }));
        }
        paused.extend((is_quarantined || row.try_get("is_full")?).then_some(checkout));
        let (path, project) = (row.try_get("path")?, row.try_get("slug")?);
        checkouts.push(PlannedCheckout { id: checkout, path, project });
    }
    Ok(Json(CapturePlan { now: Timestamp::now(), checkouts, sources, paused }))
}

/// Refuses at once a backfill that could read nothing.
pub async fn check_backfill(db: &impl Sql, range: &BackfillRange) -> ApiResult<()> {
    if range.until < range.from {
        return Err(ApiError::invalid("task.range.until", "it is before the first day")
            .with_hint("Swap the two days"));
    }
    let (consents, agent) = (Consents::load(db).await?, range.agent);
    let is_allowed = match &range.project {
        Some(slug) => consents.allowed(agent, slugs::follow(db, slug).await?).notice > 0,
        None => {
            consents.everywhere(agent).notice > 0
                || !consents.granted_projects(agent, Grant::Capture).is_empty()
        }
    };
    if is_allowed { Ok(()) } else { Err(consent_required(agent)) }
}
