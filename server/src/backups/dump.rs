//! Writes a backup, of one instant, while the server goes on.

use std::io::Write;
use std::path::Path;
use std::pin::pin;

use deadpool_postgres::Transaction;
use futures_util::TryStreamExt;
use hangar_api::VERSION;
use hangar_api::backups::{BackupContents, BackupKind, KeptBackup};
use hangar_backup::{BackupWriter, END_OF_TABLE, Manifest};
use jiff::Timestamp;
use tokio_postgres::IsolationLevel;

use super::schema;
use super::shelf::Shelf;
use crate::Database;
use crate::database::migrate;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::state_folder::{self, apart, unwritable};

const CHUNK_BYTES: usize = 1 << 20;
/// Whatever a hosted database has set, dates are written one way and long work is not cut off.
pub const SETTINGS: &str = "
    SET LOCAL DateStyle = 'ISO'; SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0;
    SET LOCAL idle_in_transaction_session_timeout = 0";

impl Database {
    pub async fn back_up_into<W: Write + Send + 'static>(
        &self,
        out: W,
    ) -> ApiResult<(W, BackupContents)> {
        let mut connection = self.connection().await?;
        let db = connection
            .build_transaction()
            .isolation_level(IsolationLevel::RepeatableRead)
            .read_only(true);
        let db = db.start().await?;
        // Before the instant is fixed, so that a restore under way is waited for.
        db.batch_execute(&format!("{SETTINGS}; LOCK TABLE installation IN ACCESS SHARE MODE"))
            .await?;
        dump(&db, out).await
    }

    /// The file is whole or absent, and only its owner can read it.
    pub async fn back_up_to(&self, path: &Path) -> ApiResult<BackupContents> {
        let (file, contents) =
            self.back_up_into(state_folder::begin(path).map_err(unwritable)?).await?;
        let path = path.to_owned();
        apart(move || state_folder::finish(file, &path)).await?.map_err(unwritable)?;
        Ok(contents)
    }

    pub(crate) async fn keep_backup(
        &self,
        shelf: &Shelf,
        kind: BackupKind,
    ) -> ApiResult<KeptBackup> {
        let (file, contents) = self.back_up_into(shelf.begin()?).await?;
        shelf.keep(file, &contents.catalog, kind).await
    }
}

/// `db` sees one instant, by its isolation or by its locks.
pub async fn dump<W: Write + Send + 'static>(
    db: &Transaction<'_>,
    out: W,
) -> ApiResult<(W, BackupContents)> {
    let projects: i64 = db.value("SELECT count(*) FROM listings", &[]).await?;
    let manifest = Manifest {
        contents: BackupContents {
            taken_at: db.value::<Timestamp>("SELECT now()", &[]).await?,
            release: VERSION.to_owned(),
            schema: migrate::schema_version(db).await?,
            catalog: schema::catalog_id(db).await?,
            projects: projects.try_into().unwrap_or(u32::MAX),
        },
        tables: schema::tables(db).await?,
        sequences: schema::sequences(db).await?,
    };
    let mut writer = BackupWriter::start(out, &manifest).map_err(unwritable)?;
    let mut chunk = Vec::new();
    for table in &manifest.tables {
        let mut rows =
            pin!(db.copy_out(&format!("COPY {} TO STDOUT", schema::with_columns(table))).await?);
        while let Some(row) = rows.try_next().await? {
            chunk.extend_from_slice(&row);
            if chunk.len() >= CHUNK_BYTES {
                let full = std::mem::take(&mut chunk);
                writer = apart(move || writer.write(&full).map(|()| writer))
                    .await?
                    .map_err(unwritable)?;
            }
        }
        chunk.extend_from_slice(END_OF_TABLE);
    }
    let out = apart(move || writer.write(&chunk).and_then(|()| writer.finish()))
        .await?
        .map_err(unwritable)?;
    Ok((out, manifest.contents))
}
