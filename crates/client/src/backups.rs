//! The server's backups.

use std::time::Duration;

use hangar_api::backups::{BackupContents, BackupList, KeptBackup, Restored};
use reqwest::{Method, Response};

use crate::{Client, Error};

/// For work that grows with the catalog.
pub const PATIENCE: Duration = Duration::from_hours(1);

/// A file on its way from the server.
pub struct Download<'a>(pub(crate) &'a Client, pub(crate) Response);

impl Download<'_> {
    /// None at its end.
    pub async fn next(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>, Error> {
        self.1.chunk().await.map_err(|error| Error::unreachable(&self.0.server, &error))
    }
}

impl Client {
    pub async fn backups(&self) -> Result<BackupList, Error> {
        self.json(self.request(Method::GET, &["backups"])).await
    }

    pub async fn take_backup(&self) -> Result<KeptBackup, Error> {
        self.json(self.request(Method::POST, &["backups"]).timeout(PATIENCE)).await
    }

    pub async fn download_backup(&self, name: &str) -> Result<Download<'_>, Error> {
        let request = self.request(Method::GET, &["backups", name]).timeout(PATIENCE);
        Ok(Download(self, self.send(request).await?))
    }

    pub async fn upload_backup(&self, file: Vec<u8>) -> Result<KeptBackup, Error> {
        let request = self.request(Method::POST, &["backups", "uploads"]);
        self.json(request.body(file).timeout(PATIENCE)).await
    }

    pub async fn check_backup(&self, name: &str) -> Result<BackupContents, Error> {
        self.json(self.request(Method::GET, &["backups", name, "contents"]).timeout(PATIENCE)).await
    }

    pub async fn restore_backup(&self, name: &str) -> Result<Restored, Error> {
        self.json(self.request(Method::POST, &["backups", name, "restore"]).timeout(PATIENCE)).await
    }

    pub async fn delete_backup(&self, name: &str) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["backups", name])).await.map(drop)
    }
}
