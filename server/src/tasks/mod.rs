//! A project's tasks: the owner's routes, and what they share with the agents' tools.

mod claims;
mod stored;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hangar_api::Page;
use hangar_api::refusal::RefusalCode;
use hangar_api::tasks::{
    MAX_BODY_CHARS, MAX_TITLE_CHARS, NewTask, ProjectTask, TaskChange, TaskQuery, TaskState,
};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::claims::{claim, complete, renew_claims};
pub use self::stored::{add, add_within, find, first};
use crate::Server;
use crate::access::{Operator, Reader};
use crate::authorship::{self, Family};
use crate::catalog::slugs;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path, Query};
use crate::http::paging::{cut_page, page_size};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_tasks, add_task))
        .routes(routes!(get_task, change_task))
}

/// List tasks
#[utoipa::path(get, path = "/api/tasks", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(TaskQuery), responses((status = OK, body = Page<ProjectTask>)))]
async fn list_tasks(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<TaskQuery>,
) -> ApiResult<Json<Page<ProjectTask>>> {
    let size = page_size(query.limit)?;
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let (is_closed, cursor) = (query.closed == Some(true), query.cursor.as_deref());
    let found = first(&db, family.as_ref(), is_closed, cursor, size + 1).await?;
    let total = i64::try_from(found.total).unwrap_or(i64::MAX);
    Ok(Json(cut_page(found.items, size, total, |task| task.id.clone())))
}

/// Add a task
#[utoipa::path(post, path = "/api/tasks", tag = "memory", security(("token" = ["operator"])),
    request_body = NewTask, responses((status = CREATED, body = ProjectTask)))]
async fn add_task(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewTask>,
) -> ApiResult<(StatusCode, Json<ProjectTask>)> {
    let mut db = server.database.connection().await?;
    let family = Family::of(&db, slugs::find(&db, &wanted.project).await?.project_id).await?;
    let id = add(&mut db, &family, None, &wanted.title, wanted.description.as_deref()).await?;
    Ok((StatusCode::CREATED, Json(stored::find(&db, &id, None).await?.task)))
}

/// Read a task
#[utoipa::path(get, path = "/api/tasks/{id}", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = ProjectTask)))]
async fn get_task(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<ProjectTask>> {
    Ok(Json(stored::find(&server.database.connection().await?, &id, None).await?.task))
}

/// Change, close, discard or reopen a task
#[utoipa::path(patch, path = "/api/tasks/{id}", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = TaskChange, responses((status = OK, body = ProjectTask)))]
async fn change_task(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<String>,
    Body(change): Body<TaskChange>,
) -> ApiResult<Json<ProjectTask>> {
    if change.state == Some(TaskState::InProgress) {
        return Err(ApiError::invalid("state", "only an agent's claim puts a task in progress"));
    }
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    let task = stored::find_and_lock(&transaction, &id, None).await?.task;
    if change.revision.is_some_and(|seen| seen != task.revision) {
        return Err(ApiError::new(
            RefusalCode::StaleRevision,
            format!("The task `{id}` has changed: it is at revision {}", task.revision),
            "Look at it again. Nothing was changed",
        ));
    }
    let title = match change.title {
        Some(title) => authorship::line("title", &title, MAX_TITLE_CHARS)?,
        None => task.title,
    };
    let body = |field, typed: Option<String>, stored| match typed {
        Some(typed) => authorship::prose(field, Some(&typed), MAX_BODY_CHARS),
        None => Ok(stored),
    };
    let description = body("description", change.description, task.description)?;
    let result = body("result", change.result, task.result)?;
    let state = change.state.filter(|state| *state != task.state).map(|state| state.to_string());
    let update = "
        UPDATE tasks SET title = $2, description = $3, result = $4, state = coalesce($5, state),
            holder_id = CASE WHEN $5 IS NULL THEN holder_id END, revision = revision + 1, changed_at = now()
        WHERE id = $1";
    transaction.run(update, &[&id, &title, &description, &result, &state]).await?;
    let task = stored::find(&transaction, &id, None).await?.task;
    transaction.commit().await?;
    Ok(Json(task))
}
