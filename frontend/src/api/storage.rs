//! Deletions, the quarantine, the quota, memory as a file, and backups.

use hangar_api::Page;
use hangar_api::backups::{BackupContents, BackupList, KeptBackup, Restored};
use hangar_api::export::{ExportQuery, ImportQuery, ImportReport};
use hangar_api::forgetting::{
    Deletion, DeletionPreview, DeletionRequest, JournalStatus, Reconciliation,
};
use hangar_api::quota::{Quota, QuotaChange};
use web_sys::File;

use super::client::{self, Method};
use super::{ApiError, Get, Topic, cache, segment};
use crate::navigation::with_query;

/// For whatever carries or rewrites a whole catalog.
const PATIENCE_MS: u32 = 3_600_000;

pub async fn preview_deletion(request: DeletionRequest) -> Result<DeletionPreview, ApiError> {
    client::post("/api/deletions/preview", &request).await
}

/// Earlier replies hold what was deleted, and going back would show them.
pub async fn delete(request: DeletionRequest) -> Result<Deletion, ApiError> {
    client::post_within(PATIENCE_MS, "/api/deletions", &request).await.inspect(|_| cache::clear())
}

pub fn deletions() -> Get<Page<Deletion>> {
    Get::new("/api/deletions")
}

pub fn quarantine() -> Get<JournalStatus> {
    Get::new("/api/memory/quarantine").about(Topic::Machines)
}

pub async fn reconcile(accept_unknown: bool) -> Result<JournalStatus, ApiError> {
    let reconciliation = Reconciliation { accept_unknown };
    let reply = client::post_within(PATIENCE_MS, "/api/memory/reconcile", &reconciliation).await;
    reply.inspect(|_| cache::clear())
}

pub fn quota() -> Get<Quota> {
    Get::new("/api/memory/quota")
}

pub async fn change_quota(change: QuotaChange) -> Result<Quota, ApiError> {
    client::submit(Method::PATCH, &quota().address, &change).await
}

pub fn export_address(project: Option<String>) -> String {
    with_query("/api/memory/export", &ExportQuery { project })
}

pub async fn import(query: ImportQuery, file: File) -> Result<ImportReport, ApiError> {
    let address = with_query("/api/memory/import", &query);
    client::upload(PATIENCE_MS, &address, "application/json", file).await
}

pub fn backups() -> Get<BackupList> {
    Get::new("/api/backups")
}

pub fn backup_address(name: &str) -> String {
    format!("/api/backups/{}", segment(name))
}

pub async fn take_backup() -> Result<KeptBackup, ApiError> {
    client::ask_within(PATIENCE_MS, Method::POST, "/api/backups").await
}

pub async fn upload_backup(file: File) -> Result<KeptBackup, ApiError> {
    client::upload(PATIENCE_MS, "/api/backups/uploads", "application/octet-stream", file).await
}

pub async fn backup_contents(name: String) -> Result<BackupContents, ApiError> {
    let address = format!("{}/contents", backup_address(&name));
    client::ask_within(PATIENCE_MS, Method::GET, &address).await
}

pub async fn restore_backup(name: String) -> Result<Restored, ApiError> {
    let address = format!("{}/restore", backup_address(&name));
    client::ask_within(PATIENCE_MS, Method::POST, &address).await.inspect(|_| cache::clear())
}

pub async fn delete_backup(name: String) -> Result<(), ApiError> {
    client::command(Method::DELETE, &backup_address(&name)).await
}
