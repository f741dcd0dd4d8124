//! Which checks are due on a machine.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::patrol::{Beat, DueUnit, PatrolPlan, PatrolRequest};

use crate::access::OwnMachine;
use crate::changes::Changed;
use crate::checks::IS_PATROLLED;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Body;
use crate::{Server, forgetting};

/// More than one pass can make. The rest are first in the next.
const MOST_UNITS: usize = 2000;

/// Ask which checks are due
///
/// None are during a quarantine.
#[utoipa::path(post, path = "/api/worker/patrol", tag = "worker", security(("token" = ["machine"])),
    request_body = PatrolRequest, responses((status = OK, body = PatrolPlan)))]
pub async fn plan_patrol(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(request): Body<PatrolRequest>,
) -> ApiResult<(Extension<Changed>, Json<PatrolPlan>)> {
    let mut db = server.database.connection().await?;
    let mut plan = PatrolPlan::default();
    if forgetting::standing(&server, &mut db).await?.is_quarantined {
        return Ok((Extension(Changed::Nothing), Json(plan)));
    }
    // What holds for all projects is in every checkout, and so is looked at less often.
    let select = format!(
        "WITH wanted AS MATERIALIZED (
             SELECT units.id, revision, everywhere, coalesce(merged_into, projects.id) AS home
             FROM units LEFT JOIN projects ON projects.id = project_id
             WHERE {IS_PATROLLED} AND units.id IN (SELECT unit_id FROM checks UNION SELECT note_id FROM awaited_grounds)
         ), here AS MATERIALIZED (
             SELECT id, path, project_id, scan_hash, id = live_checkout_id AS is_live
             FROM checkouts JOIN listings USING (project_id)
             WHERE machine_id = $1 AND missing_since IS NULL AND displacement = 0 AND EXISTS (TABLE wanted))
         SELECT here.id AS checkout, path, wanted.id, wanted.revision, due.checks, due.environment, approved_on,
                array_remove(paths || base, NULL) AS candidates
         FROM wanted JOIN here ON everywhere OR home = project_id
         LEFT JOIN awaited_grounds ON note_id = wanted.id AND is_live,
         LATERAL (
             SELECT jsonb_agg(jsonb_build_object('id', checks.id, 'revision', revision, 'expect', expect,
                                                 'wants_history', is_live) ORDER BY number) AS checks,
                    min(environment) AS environment,
                    min(CASE WHEN latest.scan_hash = here.scan_hash AND unit_revision = wanted.revision THEN seen_at
                             ELSE '-infinity' END) AS seen_at
             FROM checks LEFT JOIN latest_observations AS latest ON check_id = checks.id AND checkout_id = here.id
             LEFT JOIN observations ON serial = observation WHERE checks.unit_id = wanted.id) AS due
         WHERE note_id IS NOT NULL OR (due.checks IS NOT NULL AND path = ANY ($2))
            OR seen_at < now() - CASE WHEN everywhere THEN interval '5 minutes' ELSE interval '45 seconds' END
         ORDER BY note_id IS NULL, path <> ALL ($2), seen_at, here.id, wanted.id LIMIT {MOST_UNITS}"
    );
    for row in db.rows(&select, &[&machine.id, &request.changed]).await? {
        let unit = DueUnit {
            id: row.try_get("id")?,
            revision: row.count("revision")?,
            // A check that was spoilt in SQL costs only its unit.
            checks: row.optional_json("checks").ok().flatten().unwrap_or_default(),
            environment: row.try_get("environment")?,
            candidates: row.try_get::<_, Option<_>>("candidates")?.unwrap_or_default(),
            approved_on: row.try_get("approved_on")?,
        };
        let checkout = row.try_get("checkout")?;
        match plan.checkouts.iter_mut().find(|beat| beat.checkout == checkout) {
            Some(beat) => beat.units.push(unit),
            None => plan.checkouts.push(Beat {
                checkout,
                path: row.try_get("path")?,
                units: vec![unit],
            }),
        }
    }
    Ok((Extension(Changed::Nothing), Json(plan)))
}
