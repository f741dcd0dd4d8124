//! Keeps unbacked work, or a machine's silence, out of every channel for some days.

use axum::Json;
use axum::extract::State;
use hangar_api::notifications::{NewSnooze, Snooze, SnoozeList, SnoozedCheckout};
use hangar_api::refusal::RefusalCode;
use tokio_postgres::Row;

use super::form::checked_days;
use crate::access::{Operator, Reader};
use crate::catalog::slugs;
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::{Server, machines};

type Snoozes = ApiResult<Json<SnoozeList>>;

enum Target {
    Checkout(i64),
    /// Each of the checkouts that it has now.
    Project(String),
    Machine(String),
}

impl Target {
    /// The column of `snoozes` that names it, and the ids.
    async fn find(self, db: &impl Sql) -> ApiResult<(&'static str, Vec<i64>)> {
        let listed = "SELECT id FROM checkouts JOIN listings USING (project_id)";
        let ids: Vec<i64> = match self {
            Self::Machine(name) => {
                return Ok(("machine_id", vec![machines::find(db, &name).await?]));
            }
            Self::Checkout(id) => {
                db.value(&format!("SELECT array({listed} WHERE id = $1)"), &[&id]).await?
            }
            Self::Project(slug) => {
                let present = format!("
                    SELECT array({listed} WHERE project_id = $1 AND (missing_since IS NULL OR id = live_checkout_id) ORDER BY id)");
                db.value(&present, &[&slugs::find(db, &slug).await?.project_id]).await?
            }
        };
        if ids.is_empty() {
            let hint = "`hangar risks --json` gives each one's id";
            return Err(ApiError::new(
                RefusalCode::NotFound,
                "The catalog has no such checkout",
                hint,
            ));
        }
        Ok(("checkout_id", ids))
    }

    async fn snooze(self, server: &Server, snooze: NewSnooze) -> Snoozes {
        let days = i64::from(checked_days("days", snooze.days)?);
        let db = server.database.connection().await?;
        let (column, ids) = self.find(&db).await?;
        let insert = format!("
            INSERT INTO snoozes ({column}, until) SELECT unnest($1), now() + $2 * interval '1 day'
            ON CONFLICT ({column}) DO UPDATE SET until = excluded.until, snoozed_at = now() RETURNING *");
        list(&db, &insert, &[&ids, &days]).await
    }

    /// The row stays, since it is what has the risk told once more.
    async fn unsnooze(self, server: &Server) -> Snoozes {
        let db = server.database.connection().await?;
        let (column, ids) = self.find(&db).await?;
        let end = format!(
            "UPDATE snoozes SET until = now() WHERE {column} = ANY($1) AND until > now() RETURNING *"
        );
        list(&db, &end, &[&ids]).await
    }
}

/// The snoozes that `statement` gives.
async fn list(db: &impl Sql, statement: &str, params: &[&dyn Param]) -> Snoozes {
    let query = format!("
        WITH chosen AS ({statement})
        SELECT machines.name AS machine, checkout_id, slug, listings.name, path, until
        FROM chosen LEFT JOIN (checkouts JOIN listings USING (project_id)) ON checkouts.id = checkout_id
        JOIN machines ON machines.id = coalesce(chosen.machine_id, checkouts.machine_id)
        ORDER BY until, machine, path");
    let items = db.rows(&query, params).await?.iter().map(read).collect::<ApiResult<_>>()?;
    Ok(Json(SnoozeList { items }))
}

fn read(row: &Row) -> ApiResult<Snooze> {
    let checkout = |id| -> ApiResult<_> {
        Ok(SnoozedCheckout {
            id,
            slug: row.try_get("slug")?,
            name: row.try_get("name")?,
            path: row.try_get("path")?,
        })
    };
    Ok(Snooze {
        machine: row.try_get("machine")?,
        checkout: row.try_get::<_, Option<i64>>("checkout_id")?.map(checkout).transpose()?,
        until: row.try_get("until")?,
    })
}

/// List the snoozed checkouts and machines
#[utoipa::path(get, path = "/api/snoozes", tag = "notifications", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = SnoozeList)))]
pub async fn list_snoozes(_: Reader, State(server): State<Server>) -> Snoozes {
    list(&server.database.connection().await?, "SELECT * FROM snoozes WHERE until > now()", &[])
        .await
}

/// Snooze a checkout's unbacked work
#[utoipa::path(put, path = "/api/checkouts/{id}/snooze", tag = "notifications", security(("token" = ["operator"])),
    params(("id" = i64, Path)), request_body = NewSnooze, responses((status = OK, body = SnoozeList)))]
pub async fn snooze_checkout(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Body(snooze): Body<NewSnooze>,
) -> Snoozes {
    Target::Checkout(id).snooze(&server, snooze).await
}

/// End a checkout's snooze
#[utoipa::path(delete, path = "/api/checkouts/{id}/snooze", tag = "notifications", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = OK, body = SnoozeList)))]
pub async fn unsnooze_checkout(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> Snoozes {
    Target::Checkout(id).unsnooze(&server).await
}

/// Snooze the unbacked work in each of a project's checkouts
#[utoipa::path(put, path = "/api/projects/{slug}/snooze", tag = "notifications", security(("token" = ["operator"])),
    params(("slug" = String, Path)), request_body = NewSnooze, responses((status = OK, body = SnoozeList)))]
pub async fn snooze_project(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
    Body(snooze): Body<NewSnooze>,
) -> Snoozes {
    Target::Project(slug).snooze(&server, snooze).await
}

/// End a project's snooze
#[utoipa::path(delete, path = "/api/projects/{slug}/snooze", tag = "notifications", security(("token" = ["operator"])),
    params(("slug" = String, Path)), responses((status = OK, body = SnoozeList)))]
pub async fn unsnooze_project(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
) -> Snoozes {
    Target::Project(slug).unsnooze(&server).await
}

/// Snooze a machine's silence
#[utoipa::path(put, path = "/api/machines/{name}/snooze", tag = "notifications", security(("token" = ["operator"])),
    params(("name" = String, Path)), request_body = NewSnooze, responses((status = OK, body = SnoozeList)))]
pub async fn snooze_machine(
    _: Operator,
    State(server): State<Server>,
    Path(name): Path<String>,
    Body(snooze): Body<NewSnooze>,
) -> Snoozes {
    Target::Machine(name).snooze(&server, snooze).await
}

/// End a machine's snooze
#[utoipa::path(delete, path = "/api/machines/{name}/snooze", tag = "notifications", security(("token" = ["operator"])),
    params(("name" = String, Path)), responses((status = OK, body = SnoozeList)))]
pub async fn unsnooze_machine(
    _: Operator,
    State(server): State<Server>,
    Path(name): Path<String>,
) -> Snoozes {
    Target::Machine(name).unsnooze(&server).await
}
