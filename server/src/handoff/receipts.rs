//! What is kept of a handoff.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use hangar_api::Page;
use hangar_api::handoff::{HandoffReceipt, HandoffReceiptQuery, HandoffRecord, NewHandoffReceipt};
use hangar_catalog::paths;
use hangar_catalog::text::{one_line, shorten};
use tokio_postgres::Row;
use tokio_postgres::types::Json as Jsonb;

use crate::access::{Operator, OwnMachine};
use crate::catalog::slugs;
use crate::changes::Changed;
use crate::database::sql::{Columns, Conditions, Param, Sql};
use crate::http::error::ApiResult;
use crate::http::input::{Body, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, machines};

/// For each machine.
const MOST_KEPT: usize = 1000;
const LONGEST_ID: usize = 128;

const COLUMNS: &str = "handoffs.id, at, machines.name AS machine, home.slug, requested_by, record";
const FROM: &str = "
    handoffs JOIN machines ON machines.id = machine_id LEFT JOIN projects ON projects.id = project_id
    LEFT JOIN projects AS home ON home.id = coalesce(projects.merged_into, projects.id)";

/// Keep the receipt of a handoff that this machine made
#[utoipa::path(post, path = "/api/handoffs", tag = "handoff", security(("token" = ["machine"])),
    request_body = NewHandoffReceipt, responses((status = NO_CONTENT)))]
pub async fn create_handoff_receipt(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(NewHandoffReceipt { folder, record }): Body<NewHandoffReceipt>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    store(&server.database.connection().await?, machine.id, None, &folder, record).await?;
    Ok((StatusCode::NO_CONTENT, Extension(Changed::Machines)))
}

/// List the receipts of handoffs, newest first
#[utoipa::path(get, path = "/api/handoffs", tag = "handoff", security(("token" = ["operator"])),
    params(HandoffReceiptQuery), responses((status = OK, body = Page<HandoffReceipt>)))]
pub async fn list_handoffs(
    _: Operator,
    State(server): State<Server>,
    Query(query): Query<HandoffReceiptQuery>,
) -> ApiResult<Json<Page<HandoffReceipt>>> {
    let (db, mut conditions) = (server.database.connection().await?, Conditions::default());
    if let Some(name) = &query.machine {
        conditions.add_if("machine_id = ?", Some(machines::find(&db, name).await?));
    }
    if let Some(slug) = &query.project {
        conditions.add_if("home.id = ?", Some(slugs::follow(&db, slug).await?));
    }
    page(&db, conditions, query.limit, query.cursor.as_deref()).await.map(Json)
}

pub async fn latest(db: &impl Sql, project_id: i64, most: u32) -> ApiResult<Vec<HandoffReceipt>> {
    let mut conditions = Conditions::default();
    conditions.add_if("home.id = ?", Some(project_id));
    Ok(page(db, conditions, Some(most), None).await?.items)
}

async fn page(
    db: &impl Sql,
    mut conditions: Conditions,
    limit: Option<u32>,
    cursor: Option<&str>,
) -> ApiResult<Page<HandoffReceipt>> {
    let order = Order::by("handoffs", "-handoffs.id");
    let paging = Paging::new(order, limit, cursor)?;
    let total = db.count(FROM, &conditions).await?;
    let select = paging.select(COLUMNS, FROM, &mut conditions);
    paging.page(&db.rows(&select, &conditions.params()).await?, total, receipt)
}

fn receipt(row: &Row) -> ApiResult<HandoffReceipt> {
    Ok(HandoffReceipt {
        id: row.try_get("id")?,
        at: row.try_get("at")?,
        machine: row.try_get("machine")?,
        project: row.try_get("slug")?,
        requested_by: row.try_get("requested_by")?,
        record: row.json("record")?,
    })
}

pub(super) async fn store(
    db: &impl Sql,
    machine_id: i64,
    requested_by: Option<String>,
    folder: &str,
    record: HandoffRecord,
) -> ApiResult<()> {
    let tidy = |id: &str| shorten(&one_line(id), LONGEST_ID);
    let (source_id, copy_id) = (tidy(&record.source_id), record.copy_id.as_deref().map(tidy));
    let record = Jsonb(HandoffRecord { source_id, copy_id, ..record });
    let insert = format!(
        "WITH old AS (DELETE FROM handoffs WHERE id IN
                         (SELECT id FROM handoffs WHERE machine_id = $1 ORDER BY id DESC OFFSET {MOST_KEPT} - 1))
         INSERT INTO handoffs (machine_id, requested_by, record, project_id)
         VALUES ($1, $2, $3, (SELECT project_id FROM checkouts WHERE machine_id = $1 AND path = ANY ($4)
                              ORDER BY displacement, length(path) DESC LIMIT 1))"
    );
    let above = paths::folders_above(&folder.replace('\0', ""));
    let params: &[&dyn Param] = &[&machine_id, &requested_by, &record, &above];
    db.run(&insert, params).await.map(drop).map_err(Into::into)
}
