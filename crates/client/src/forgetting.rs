//! Deletions, the quarantine, the quota, and memory as a file.

use hangar_api::Page;
use hangar_api::export::{ExportQuery, ImportQuery, ImportReport, MemoryExport};
use hangar_api::forgetting::{
    Deletion, DeletionPreview, DeletionQuery, DeletionRequest, JournalStatus, Reconciliation,
};
use hangar_api::quota::{Quota, QuotaChange};
use reqwest::Method;

use crate::backups::PATIENCE;
use crate::{Client, Error};

impl Client {
    pub async fn preview_deletion(
        &self,
        wanted: &DeletionRequest,
    ) -> Result<DeletionPreview, Error> {
        self.json(self.request(Method::POST, &["deletions", "preview"]).json(wanted)).await
    }

    pub async fn delete(&self, wanted: &DeletionRequest) -> Result<Deletion, Error> {
        self.json(self.request(Method::POST, &["deletions"]).json(wanted).timeout(PATIENCE)).await
    }

    pub async fn deletions(&self, query: &DeletionQuery) -> Result<Page<Deletion>, Error> {
        self.json(self.request(Method::GET, &["deletions"]).query(query)).await
    }

    pub async fn journal_status(&self) -> Result<JournalStatus, Error> {
        self.json(self.request(Method::GET, &["memory", "quarantine"])).await
    }

    pub async fn reconcile(&self, wanted: Reconciliation) -> Result<JournalStatus, Error> {
        self.json(self.request(Method::POST, &["memory", "reconcile"]).json(&wanted)).await
    }

    pub async fn quota(&self) -> Result<Quota, Error> {
        self.json(self.request(Method::GET, &["memory", "quota"])).await
    }

    pub async fn change_quota(&self, change: QuotaChange) -> Result<Quota, Error> {
        self.json(self.request(Method::PATCH, &["memory", "quota"]).json(&change)).await
    }

    pub async fn export_memory(&self, query: &ExportQuery) -> Result<MemoryExport, Error> {
        let request = self.request(Method::GET, &["memory", "export"]).query(query);
        self.json(request.timeout(PATIENCE)).await
    }

    /// `file` is sent as it is, so that the server names what is wrong with it.
    pub async fn import_memory(
        &self,
        query: &ImportQuery,
        file: Vec<u8>,
    ) -> Result<ImportReport, Error> {
        let request = self.request(Method::POST, &["memory", "import"]).query(query);
        self.json(request.body(file).timeout(PATIENCE)).await
    }
}
