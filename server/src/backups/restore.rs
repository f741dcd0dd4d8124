//! Restores a backup in one transaction, so that a running server sees all of it or none.

use std::time::Duration;

use deadpool_postgres::Transaction;
use hangar_api::backups::{BackupKind, Restored};
use hangar_api::refusal::RefusalCode;
use serde_json::json;
use tokio_postgres::error::SqlState;

use super::dump::{SETTINGS, dump};
use super::file::CheckedBackup;
use super::limits::{FIRST_WITH_THE_TWIN, Limits};
use super::load::load;
use super::schema;
use super::shelf::Shelf;
use crate::Database;
use crate::audit::{self, chain};
use crate::database::migrate::newest_version;
use crate::database::sql::{Lock, Sql};
use crate::forgetting::{self, Books};
use crate::http::error::{ApiError, ApiResult};

const TRIES: u32 = 150;
const BETWEEN_TRIES: Duration = Duration::from_millis(100);

impl Database {
    /// What it replaces is put on the shelf first. Later withdrawals and purges are done again.
    pub async fn restore(
        &self,
        backup: CheckedBackup,
        shelf: &Shelf,
        actor: &str,
    ) -> ApiResult<Restored> {
        let (contents, file) = (backup.contents().clone(), shelf.begin()?);
        let mut connection = self.connection().await?;
        let db = connection.transaction().await?;
        take_over(&db).await?;

        let (file, before) = dump(&db, file).await?;
        let is_same_catalog = before.catalog == contents.catalog;
        let deletions =
            if is_same_catalog { forgetting::applied_entries(&db).await? } else { Vec::new() };
        let limits = Limits::set_since(&db, &contents).await?;
        load(&db, backup, newest_version()).await?;
        if is_same_catalog {
            limits.keep(&db, newest_version()).await?;
        }
        end_work_under_way(&db, newest_version()).await?;

        let state = shelf.state.as_deref();
        let Books { replayed, projects, .. } = Books::open_restored(&db, state, deletions).await?;
        let details = json!({ "taken_at": contents.taken_at, "schema": contents.schema, "replayed": replayed });
        let row = chain::append(&db, actor, "restored", "catalog", &details).await?;
        let cause: Option<String> =
            db.value("SELECT quarantine_cause FROM deletion_journal", &[]).await?;
        let mut replaced = shelf.keep(file, &before.catalog, BackupKind::Replaced).await?;
        replaced.foreign = before.catalog != schema::catalog_id(&db).await?;
        audit::anchor_restore(state, &db, &row).await?;
        if is_same_catalog {
            limits.keep_twin_forbidden(&db, newest_version(), actor).await?;
        }
        db.commit().await?;

        forgetting::refresh_listings(&mut connection, projects).await.ok();
        Ok(Restored {
            backup: contents,
            replaced,
            replayed,
            quarantine: cause.map(|it| it.parse()).transpose()?,
        })
    }
}

/// A job that was waiting when the backup was taken may have been done since.
pub(super) async fn end_work_under_way(db: &impl Sql, schema: i32) -> ApiResult<()> {
    for (since, statement) in [
        (
            2,
            "UPDATE jobs SET state = 'cancelled', finished_at = now(), lease_expires_at = NULL WHERE finished_at IS NULL",
        ),
        (2, "SELECT nextval('catalog_revision'), nextval('machines_revision')"),
        (FIRST_WITH_THE_TWIN, "DELETE FROM taste_files"),
    ] {
        if since <= schema {
            db.run(statement, &[]).await?;
        }
    }
    Ok(())
}

/// It lets go of all locks if one is slow to come, so that no request is ended for a deadlock.
pub(super) async fn take_over(db: &Transaction<'_>) -> ApiResult<()> {
    db.batch_execute(SETTINGS).await?;
    db.lock(Lock::Migration).await?;
    let tables = format!(
        "LOCK TABLE {}, {}",
        schema::listed(db, "r").await?,
        schema::listed(db, "v").await?
    );
    db.batch_execute("SET LOCAL lock_timeout = '300ms'; SAVEPOINT unlocked").await?;
    for _ in 0..TRIES {
        let locking = async {
            for lock in [Lock::Memory, Lock::Audit, Lock::Ledger] {
                db.lock(lock).await?;
            }
            db.batch_execute(&tables).await
        };
        match locking.await {
            Ok(()) => {
                return Ok(db
                    .batch_execute("RELEASE unlocked; SET LOCAL lock_timeout = 0")
                    .await?);
            }
            Err(error)
                if [
                    Some(&SqlState::LOCK_NOT_AVAILABLE),
                    Some(&SqlState::T_R_DEADLOCK_DETECTED),
                ]
                .contains(&error.code()) =>
            {
                db.batch_execute("ROLLBACK TO unlocked").await?;
            }
            Err(error) => return Err(error.into()),
        }
        tokio::time::sleep(BETWEEN_TRIES).await;
    }
    let hint =
        "Wait for other backups to end, or stop the server, and try again. Nothing was changed";
    Err(ApiError::new(RefusalCode::Conflict, "The database stayed busy for a minute", hint))
}
