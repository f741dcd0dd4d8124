//! Each machine as the catalog knows it.

use axum::Json;
use axum::extract::State;
use hangar_api::machines::{Machine, MachineList, ScannedRoot};

use super::worker;
use crate::access::Reader;
use crate::catalog::stored::IS_ADMITTED;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::{Server, jobs};

/// List the machines
#[utoipa::path(get, path = "/api/machines", tag = "machines", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = MachineList)))]
pub async fn list_machines(
    _: Reader,
    State(server): State<Server>,
) -> ApiResult<Json<MachineList>> {
    let db = server.database.connection().await?;
    jobs::end_overdue(&server, &db).await?;
    Ok(Json(MachineList { items: load(&db, None).await? }))
}

/// All the machines, or only the one with this id.
pub async fn load(db: &impl Sql, only: Option<i64>) -> ApiResult<Vec<Machine>> {
    // One that never reported is gone with its last token: its name may have been a slip.
    let machines = format!("
        SELECT id, name, os, last_scan_at, retired_at, present.*, {},
               (SELECT count(*) FROM jobs WHERE machine_id = machines.id AND finished_at IS NULL AND NOT is_automatic) AS unfinished_jobs
        FROM machines LEFT JOIN workers ON machine_id = id,
        LATERAL (SELECT count(*) AS checkouts,
                        count(*) FILTER (WHERE risk_level IS NOT NULL AND facts->>'backup' = 'unbacked') AS unbacked
                 FROM checkouts
                 WHERE machine_id = machines.id AND missing_since IS NULL AND {IS_ADMITTED}) AS present
        WHERE coalesce(id = $1, last_scan_at IS NOT NULL OR seen_at IS NOT NULL
                       OR EXISTS (SELECT FROM tokens WHERE machine_id = machines.id AND revoked_at IS NULL))
        ORDER BY name", worker::columns());
    let roots = db
        .rows("SELECT machine_id, path, scanned_at, problems FROM roots ORDER BY path", &[])
        .await?;
    let mut items = Vec::new();
    for row in db.rows(&machines, &[&only]).await? {
        let mut machine = Machine {
            name: row.try_get("name")?,
            os: row.word("os")?,
            last_scan_at: row.try_get("last_scan_at")?,
            checkouts: row.count("checkouts")?,
            roots: Vec::new(),
            worker: worker::read(&row)?,
            unfinished_jobs: row.count("unfinished_jobs")?,
            unbacked: row.count("unbacked")?,
            retired_at: row.try_get("retired_at")?,
        };
        for root in &roots {
            if root.try_get::<_, i64>("machine_id")? == row.try_get::<_, i64>("id")? {
                let (path, scanned_at) = (root.try_get("path")?, root.try_get("scanned_at")?);
                machine.roots.push(ScannedRoot {
                    path,
                    scanned_at,
                    problems: root.json("problems")?,
                });
            }
        }
        items.push(machine);
    }
    Ok(items)
}
