//! The owner's routes for commitments.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hangar_api::Page;
use hangar_api::commitments::{Commitment, CommitmentQuery, CommitmentState, NewCommitment};
use hangar_api::notes::Seen;

use super::{stored, write};
use crate::access::{Approver, Reader};
use crate::authorship::{self, Family};
use crate::catalog::slugs;
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;
use crate::http::input::{Body, OptionalBody, Path, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, audit};

/// List commitments, newest first
#[utoipa::path(get, path = "/api/commitments", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(CommitmentQuery), responses((status = OK, body = Page<Commitment>)))]
pub async fn list_commitments(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<CommitmentQuery>,
) -> ApiResult<Json<Page<Commitment>>> {
    let order = Order::by("commitments", "-serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let mut conditions = Family::conditions(family.as_ref(), "commitments");
    conditions.add_if("(state <> 'open') = ?", Some(query.closed == Some(true)));
    let total = db.count("commitments", &conditions).await?;
    let select = paging.select(&stored::columns(), &stored::from(), &mut conditions);
    let mut page =
        paging.page(&db.rows(&select, &conditions.params()).await?, total, stored::read)?;
    stored::fill_checks(&db, &mut page.items).await?;
    Ok(Json(page))
}

/// Read a commitment
#[utoipa::path(get, path = "/api/commitments/{id}", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = Commitment)))]
pub async fn get_commitment(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<Commitment>> {
    stored::find(&server.database.connection().await?, &id).await.map(Json)
}

/// Write a commitment
#[utoipa::path(post, path = "/api/commitments", tag = "memory", security(("token" = ["operator"])),
    request_body = NewCommitment, responses((status = CREATED, body = Commitment)))]
pub async fn write_commitment(
    owner: Approver,
    State(server): State<Server>,
    Body(wanted): Body<NewCommitment>,
) -> ApiResult<(StatusCode, Json<Commitment>)> {
    Ok((StatusCode::CREATED, make(&server, &owner, Step::Write(wanted)).await?))
}

/// Close a commitment as fulfilled
#[utoipa::path(post, path = "/api/commitments/{id}/fulfil", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<Seen>, responses((status = OK, body = Commitment)))]
pub async fn fulfil_commitment(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(seen): OptionalBody<Seen>,
) -> ApiResult<Json<Commitment>> {
    make(&server, &owner, Step::Close(id, seen, CommitmentState::Fulfilled)).await
}

/// Cancel a commitment
#[utoipa::path(post, path = "/api/commitments/{id}/cancel", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<Seen>, responses((status = OK, body = Commitment)))]
pub async fn cancel_commitment(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(seen): OptionalBody<Seen>,
) -> ApiResult<Json<Commitment>> {
    make(&server, &owner, Step::Close(id, seen, CommitmentState::Cancelled)).await
}

enum Step {
    Write(NewCommitment),
    Close(String, Seen, CommitmentState),
}

async fn make(
    server: &Server,
    Approver(actor): &Approver,
    step: Step,
) -> ApiResult<Json<Commitment>> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let row = match step {
        Step::Write(wanted) => {
            let family =
                Family::of(&db, slugs::find(&db, &wanted.project).await?.project_id).await?;
            write::write(&db, actor, &family, &authorship::new_id('c')?, wanted).await
        }
        Step::Close(id, seen, state) => write::close(&db, actor, &id, seen.revision, state).await,
    }?;
    let commitment = stored::find(&db, &row.target).await?;
    db.commit().await?;
    audit::anchor(server, &mut connection, &row).await;
    Ok(Json(commitment))
}
