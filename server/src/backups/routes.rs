//! The routes for backups. A backup holds every credential's hash, so all are the operator's.

use std::io::{self, Read, Write};

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderName, StatusCode, header};
use futures_util::{StreamExt, stream};
use hangar_api::backups::{BackupContents, BackupKind, BackupList, KeptBackup, Restored};

use super::file::{CheckedBackup, refused};
use super::schema;
use crate::Server;
use crate::access::{Approver, Operator};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;
use crate::state_folder::{apart, unwritable};

const CHUNK_BYTES: u64 = 1 << 20;

pub async fn count_own(server: &Server, db: &impl Sql) -> ApiResult<u32> {
    let own = server
        .memory
        .shelf
        .list(&schema::catalog_id(db).await?)
        .into_iter()
        .filter(|it| !it.foreign);
    Ok(own.count().try_into().unwrap_or(u32::MAX))
}

/// List the backups that the server keeps
#[utoipa::path(get, path = "/api/backups", tag = "server", security(("token" = ["operator"])),
    responses((status = OK, body = BackupList)))]
pub async fn list_backups(
    _: Operator,
    State(server): State<Server>,
) -> ApiResult<Json<BackupList>> {
    let (shelf, catalog) =
        (&server.memory.shelf, schema::catalog_id(&server.database.connection().await?).await?);
    let folder = shelf.folder().map(|folder| folder.display().to_string());
    Ok(Json(BackupList { items: shelf.list(&catalog), folder, kept: shelf.kept }))
}

/// Take a backup now
#[utoipa::path(post, path = "/api/backups", tag = "server", security(("token" = ["operator"])),
    responses((status = CREATED, body = KeptBackup)))]
pub async fn take_backup(
    _: Operator,
    State(server): State<Server>,
) -> ApiResult<(StatusCode, Json<KeptBackup>)> {
    Ok((
        StatusCode::CREATED,
        Json(server.database.keep_backup(&server.memory.shelf, BackupKind::Manual).await?),
    ))
}

/// Give the server a backup to keep
///
/// One that is cut short or altered is refused.
#[utoipa::path(post, path = "/api/backups/uploads", tag = "server", security(("token" = ["operator"])),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = CREATED, body = KeptBackup)))]
pub async fn upload_backup(
    _: Operator,
    State(server): State<Server>,
    body: Body,
) -> ApiResult<(StatusCode, Json<KeptBackup>)> {
    let shelf = &server.memory.shelf;
    let (mut file, mut chunks) = (shelf.begin()?, body.into_data_stream());
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|error| refused(format!("did not arrive whole: {error}")))?;
        file = apart(move || file.write_all(&chunk).map(|()| file)).await?.map_err(unwritable)?;
    }
    let catalog = check(file.path().to_owned()).await?.contents().catalog.clone();
    let mut kept = shelf.keep(file, &catalog, BackupKind::Uploaded).await?;
    kept.foreign = catalog != schema::catalog_id(&server.database.connection().await?).await?;
    Ok((StatusCode::CREATED, Json(kept)))
}

async fn check(path: std::path::PathBuf) -> ApiResult<CheckedBackup> {
    apart(move || CheckedBackup::open(&path)).await?
}

/// Download a backup
#[utoipa::path(get, path = "/api/backups/{name}", tag = "server", security(("token" = ["operator"])),
    params(("name" = String, Path)), responses((status = OK, body = String, content_type = "application/octet-stream")))]
pub async fn download_backup(
    _: Operator,
    State(server): State<Server>,
    Path(name): Path<String>,
) -> ApiResult<([(HeaderName, String); 2], Body)> {
    let file = fs_err::File::open(server.memory.shelf.find(&name)?).map_err(ApiError::internal)?;
    let next = |mut file: fs_err::File| {
        let mut chunk = Vec::new();
        (&mut file).take(CHUNK_BYTES).read_to_end(&mut chunk)?;
        io::Result::Ok((!chunk.is_empty()).then_some((chunk, file)))
    };
    let chunks = stream::try_unfold(file, move |file| async move {
        tokio::task::spawn_blocking(move || next(file)).await?
    });
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    Ok((headers, Body::from_stream(chunks)))
}

/// Delete a backup
#[utoipa::path(delete, path = "/api/backups/{name}", tag = "server", security(("token" = ["operator"])),
    params(("name" = String, Path)), responses((status = NO_CONTENT)))]
pub async fn delete_backup(
    _: Operator,
    State(server): State<Server>,
    Path(name): Path<String>,
) -> ApiResult<StatusCode> {
    fs_err::remove_file(server.memory.shelf.find(&name)?).map_err(unwritable)?;
    Ok(StatusCode::NO_CONTENT)
}

/// Check a backup, and read what it says of itself
#[utoipa::path(get, path = "/api/backups/{name}/contents", tag = "server", security(("token" = ["operator"])),
    params(("name" = String, Path)), responses((status = OK, body = BackupContents)))]
pub async fn check_backup(
    _: Operator,
    State(server): State<Server>,
    Path(name): Path<String>,
) -> ApiResult<Json<BackupContents>> {
    Ok(Json(check(server.memory.shelf.find(&name)?).await?.contents().clone()))
}

/// Restore a backup
///
/// What it replaces is kept as another. Tokens that were made after the backup no longer work.
#[utoipa::path(post, path = "/api/backups/{name}/restore", tag = "server", security(("token" = ["operator"])),
    params(("name" = String, Path)), responses((status = OK, body = Restored)))]
pub async fn restore_backup(
    Approver(actor): Approver,
    State(server): State<Server>,
    Path(name): Path<String>,
) -> ApiResult<Json<Restored>> {
    let backup = check(server.memory.shelf.find(&name)?).await?;
    // In a task of its own, so that a proxy that gives up does not undo it.
    let restoring =
        tokio::spawn(
            async move { server.database.restore(backup, &server.memory.shelf, &actor).await },
        );
    restoring.await.map_err(ApiError::internal)?.map(Json)
}
