//! Makes one checkout a project of its own.

use axum::Json;
use axum::extract::State;
use deadpool_postgres::Transaction;
use hangar_api::curation::Split;
use hangar_api::projects::Project;
use hangar_api::refusal::RefusalCode;

use super::belongings;
use crate::Server;
use crate::access::Operator;
use crate::capture::Regrouping;
use crate::catalog::{listing, project, slugs};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};

struct Part {
    id: i64,
    name: String,
    path: String,
    /// The project that a merge took it from, if it can go back there.
    former: Option<i64>,
    /// The project that it is a copy of, if another.
    copy_of: Option<i64>,
}

/// Split a checkout off a project
///
/// It takes its repository's other worktrees along, and is never listed as another project's copy
/// again. One that came by a merge returns to its old project and slug. The reply is its project.
#[utoipa::path(post, path = "/api/projects/{slug}/split", tag = "catalog", security(("token" = ["operator"])),
    params(("slug" = String, Path)), request_body = Split, responses((status = OK, body = Project)))]
pub async fn split_project(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
    Body(split): Body<Split>,
) -> ApiResult<Json<Project>> {
    let mut db = server.database.connection().await?;
    let transaction = super::begin(&mut db).await?;
    let old = slugs::find(&transaction, &slug).await?.project_id;
    super::take(&transaction, &vec![old]).await?;
    let (leaving, staying) = divide(&transaction, old, split.checkout).await?;
    let Some(first) = leaving.first() else {
        let hint = format!("`hangar show {slug}` lists its checkouts");
        return Err(
            ApiError::invalid("checkout", "this project has no such checkout").with_hint(hint)
        );
    };
    let common_former = staying
        .first()
        .and_then(|part| part.former)
        .filter(|former| staying.iter().all(|part| part.former == Some(*former)));
    match (first.former, common_former) {
        _ if staying.is_empty() => {
            let original = first.copy_of.ok_or_else(nothing_to_split)?;
            set_apart(&transaction, old, original).await?;
        }
        (Some(former), _) => move_to(&transaction, &leaving, old, former).await?,
        // The same merge, undone from its other side: each half keeps the slug that it had.
        (None, Some(former)) => move_to(&transaction, &staying, old, former).await?,
        (None, None) => {
            let new = slugs::add_project(&transaction, &first.name, &first.path).await?;
            // It is no newcomer to the catalog.
            let date = "UPDATE projects SET created_at = (SELECT created_at FROM checkouts WHERE id = $2) WHERE id = $1";
            transaction.run(date, &[&new, &first.id]).await?;
            move_to(&transaction, &leaving, old, new).await?;
        }
    }
    let home = "SELECT slug FROM projects JOIN checkouts ON project_id = projects.id WHERE checkouts.id = $1";
    let home: String = transaction.value(home, &[&first.id]).await?;
    transaction.commit().await?;
    super::settle(&mut db).await?;
    project::page(&mut db, &home).await.map(Json)
}

fn nothing_to_split() -> ApiError {
    ApiError::new(
        RefusalCode::Conflict,
        "That checkout, with its worktrees, is already a project of its own",
        "Split a project that has several clones, or one that is listed as a copy",
    )
}

/// The checkouts that share a repository with `checkout_id`, its main one first, and the rest.
async fn divide(
    transaction: &Transaction<'_>,
    project_id: i64,
    checkout_id: i64,
) -> ApiResult<(Vec<Part>, Vec<Part>)> {
    let query = "
        WITH own AS (
            SELECT id, name, path, former_project_id, facts#>>'{git,worktree_of}' IS NOT NULL AS is_linked,
                   (machine_id, displacement, coalesce(facts#>>'{git,worktree_of}', path)) AS repository
            FROM checkouts WHERE project_id = $1)
        SELECT id, name, path, coalesce(repository = (SELECT repository FROM own WHERE id = $2), false) AS leaves,
               (SELECT id FROM projects WHERE id = former_project_id AND id <> $1
                   AND excluded_at IS NULL AND coalesce(merged_into = $1, true)) AS former,
               (SELECT project_id FROM copies JOIN checkouts ON checkouts.id = live_checkout_id
                WHERE checkout_id = own.id AND project_id <> $1) AS copy_of
        FROM own ORDER BY is_linked, id";
    let (mut leaving, mut staying) = (Vec::new(), Vec::new());
    for row in transaction.rows(query, &[&project_id, &checkout_id]).await? {
        if row.try_get("leaves")? { &mut leaving } else { &mut staying }.push(Part {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            path: row.try_get("path")?,
            former: row.try_get("former")?,
            copy_of: row.try_get("copy_of")?,
        });
    }
    Ok((leaving, staying))
}

async fn move_to(
    transaction: &Transaction<'_>,
    parts: &[Part],
    old: i64,
    new: i64,
) -> ApiResult<()> {
    let regrouping = Regrouping::begin(transaction, &[old]).await?;
    let is_merged = "SELECT merged_into IS NOT NULL FROM projects WHERE id = $1";
    if transaction.value(is_merged, &[&new]).await? {
        belongings::hand_back(transaction, old, new).await?;
    }
    super::take(transaction, &vec![new]).await?;
    let ids: Vec<i64> = parts.iter().map(|part| part.id).collect();
    let update =
        "UPDATE checkouts SET project_id = $2, former_project_id = NULL WHERE id = ANY($1)";
    transaction.run(update, &[&ids, &new]).await?;
    set_apart(transaction, new, old).await?;
    regrouping.finish(transaction, &[old, new]).await?;
    listing::refresh(transaction, old).await?;
    listing::refresh(transaction, new).await
}

async fn set_apart(transaction: &Transaction<'_>, project_id: i64, from: i64) -> ApiResult<()> {
    let update = "UPDATE projects SET split_from = $2 WHERE id = $1";
    transaction.run(update, &[&project_id, &from]).await?;
    Ok(())
}
