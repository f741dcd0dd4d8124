//! Puts the catalog back as it was before its last upgrade, at the schema of the earlier release.

use std::time::Duration;

use hangar_api::backups::{BackupKind, Restored};
use hangar_api::refusal::RefusalCode;
use serde_json::json;

use super::dump::dump;
use super::file::CheckedBackup;
use super::limits::Limits;
use super::load::load;
use super::restore::{end_work_under_way, take_over};
use super::schema;
use super::shelf::Shelf;
use crate::Database;
use crate::audit::{self, chain};
use crate::database::migrate;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::state_folder::apart;

const LONGEST_UPGRADE: Duration = Duration::from_hours(2);
const FIRST_WITH_AN_AUDIT_LOG: i32 = 7;
/// From this schema on, a server applies the deletion journal as it starts, and knows of restores.
const FIRST_THAT_FORGETS: i32 = 10;

impl Database {
    /// The backup that was taken before this catalog was last migrated.
    pub async fn before_upgrade(&self, shelf: &Shelf) -> ApiResult<CheckedBackup> {
        let db = self.connection().await?;
        let kept = shelf.list(&schema::catalog_id(&db).await?);
        // One from before the audit log does not say whose it is.
        let early = shelf.list(schema::WITHOUT_ID);
        let mut own = kept.into_iter().chain(early).filter(|it| !it.foreign);
        // An older one is of an earlier upgrade, and the last was made with no backup.
        let earliest = migrate::last_migrated_at(&db).await? - LONGEST_UPGRADE;
        let newest = own
            .find(|it| it.kind == BackupKind::Upgrade && it.kept_at > earliest)
            .ok_or_else(|| {
                let hint =
                    "If no upgrade has changed the database, the earlier release opens it as it is";
                ApiError::new(
                    RefusalCode::Conflict,
                    "There is no backup from before the last upgrade",
                    hint,
                )
            })?;
        let file = shelf.find(&newest.name)?;
        let backup = apart(move || CheckedBackup::open(&file)).await??;
        refuse_to_revive_deletions(&db, &backup).await?;
        Ok(backup)
    }

    /// What it replaces is put on the shelf first. No server may be running.
    pub async fn roll_back(
        &self,
        backup: CheckedBackup,
        shelf: &Shelf,
        actor: &str,
    ) -> ApiResult<Restored> {
        let (contents, file) = (backup.contents().clone(), shelf.begin()?);
        let mut connection = self.connection().await?;
        require_no_server(&connection).await?;
        let db = connection.transaction().await?;
        take_over(&db).await?;
        refuse_to_revive_deletions(&db, &backup).await?;

        let (file, before) = dump(&db, file).await?;
        let limits = Limits::set_since(&db, &contents).await?;
        load(&db, backup, contents.schema).await?;
        end_work_under_way(&db, contents.schema).await?;
        limits.keep(&db, contents.schema).await?;
        let replaced = shelf.keep(file, &before.catalog, BackupKind::Replaced).await?;
        let (state, mut own_row) = (shelf.state.as_deref(), None);
        if contents.schema >= FIRST_WITH_AN_AUDIT_LOG {
            let details = json!({ "taken_at": contents.taken_at, "schema": contents.schema });
            let row = chain::append(&db, actor, "restored", "catalog", &details).await?;
            audit::anchor_restore(state, &db, &row).await?;
            own_row = Some(row);
        }
        limits.keep_twin_forbidden(&db, contents.schema, actor).await?;
        db.commit().await?;
        if let Some(row) = own_row.filter(|_| contents.schema < FIRST_THAT_FORGETS) {
            // It is done by now. Without this, the earlier release takes its log for an altered one.
            audit::start_over(state, &connection, &row).await.ok();
        }
        Ok(Restored { backup: contents, replaced, replayed: 0, quarantine: None })
    }
}

async fn refuse_to_revive_deletions(db: &impl Sql, backup: &CheckedBackup) -> ApiResult<()> {
    let has_deleted = db.value("SELECT EXISTS (TABLE deletions)", &[]).await?;
    if has_deleted && backup.contents().schema < FIRST_THAT_FORGETS {
        return Err(ApiError::new(
            RefusalCode::Conflict,
            "The earlier release would serve what you have since withdrawn or purged",
            "Stay on this release. Nothing was changed",
        ));
    }
    Ok(())
}

/// The connections of one that has just stopped take a moment to go.
async fn require_no_server(db: &impl Sql) -> ApiResult<()> {
    let is_alone = "
        SELECT NOT EXISTS (SELECT FROM pg_stat_activity
            WHERE datname = current_database() AND application_name = 'hangar' AND pid <> pg_backend_pid())";
    for _ in 0..30 {
        if db.value(is_alone, &[]).await? {
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Err(ApiError::new(
        RefusalCode::Conflict,
        "A Hangar server is still connected to the database",
        "Stop every server, and any pooler in front of the database. Nothing was changed",
    ))
}
