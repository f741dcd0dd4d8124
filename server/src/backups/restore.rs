//! Restores a backup in one transaction, so that a running server sees all of it or none.

use std::time::Duration;

use deadpool_postgres::Transaction;
use hangar_api::backups::{BackupContents, BackupKind, Restored};
use hangar_api::refusal::RefusalCode;
use serde_json::{Value, json};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::Json;

use super::dump::{SETTINGS, dump};
use super::file::CheckedBackup;
use super::load::load;
use super::schema;
use super::shelf::Shelf;
use crate::Database;
use crate::audit::{self, chain};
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
        db.batch_execute(SETTINGS).await?;
        take_over(&db).await?;

        let (file, before) = dump(&db, file).await?;
        let is_same_catalog = before.catalog == contents.catalog;
        let deletions =
            if is_same_catalog { forgetting::applied_entries(&db).await? } else { Vec::new() };
        let limits = limits_set_since(&db, &contents).await?;
        let had_permission = crate::criteria::has_permission(&db).await?;
        load(&db, backup).await?;
        if is_same_catalog {
            keep_limits(&db, &limits).await?;
        }
        let idle = "
            UPDATE jobs SET state = 'cancelled', finished_at = now(), lease_expires_at = NULL WHERE finished_at IS NULL;
            DELETE FROM taste_files;
            SELECT nextval('catalog_revision'), nextval('machines_revision')";
        db.batch_execute(idle).await?;

        let state = shelf.state.as_deref();
        let Books { replayed, projects, .. } = Books::open_restored(&db, state, deletions).await?;
        let details = json!({ "taken_at": contents.taken_at, "schema": contents.schema, "replayed": replayed });
        let row = chain::append(&db, actor, "restored", "catalog", &details).await?;
        let cause: Option<String> =
            db.value("SELECT quarantine_cause FROM deletion_journal", &[]).await?;
        let mut replaced = shelf.keep(file, &before.catalog, BackupKind::Replaced).await?;
        replaced.foreign = before.catalog != schema::catalog_id(&db).await?;
        audit::anchor_restore(state, &db, &row).await?;
        if is_same_catalog && !had_permission && crate::criteria::has_permission(&db).await? {
            crate::criteria::set_permission(&db, actor, false).await?;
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

/// It lets go of all locks if one is slow to come, so that no request is ended for a deadlock.
async fn take_over(db: &Transaction<'_>) -> ApiResult<()> {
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

/// The tokens that are revoked and the consent that stands. A restore must not give either back.
async fn limits_set_since(db: &impl Sql, backup: &BackupContents) -> ApiResult<Json<Value>> {
    let select = "
        SELECT jsonb_build_object(
            'tokens', array(SELECT jsonb_build_object('id', id, 'created_at', created_at, 'revoked_at', revoked_at)
                            FROM tokens WHERE revoked_at IS NOT NULL),
            'digests', array(SELECT jsonb_build_object('id', id, 'created_at', created_at, 'is_on', is_on)
                             FROM taste_digests JOIN projects ON id = project_id),
            'sources', array(SELECT sources FROM sources),
            'grants', array(SELECT to_jsonb(grant_settings) || jsonb_build_object('created_at', projects.created_at)
                            FROM grant_settings LEFT JOIN projects ON projects.id = project_id WHERE at > $1))";
    Ok(db.value(select, &[&backup.taken_at]).await?)
}

async fn keep_limits(db: &impl Sql, limits: &Json<Value>) -> ApiResult<()> {
    let statement = "
        WITH revoked AS (
            UPDATE tokens SET revoked_at = later.revoked_at
            FROM jsonb_to_recordset($1->'tokens') AS later (id bigint, created_at timestamptz, revoked_at timestamptz)
            WHERE (tokens.id, tokens.created_at) = (later.id, later.created_at) AND tokens.revoked_at IS NULL),
        digested AS (
            INSERT INTO taste_digests SELECT id, is_on
            FROM jsonb_to_recordset($1->'digests') AS later (id bigint, created_at timestamptz, is_on boolean) JOIN projects USING (id, created_at)
            ON CONFLICT (project_id) DO UPDATE SET is_on = excluded.is_on),
        allowed AS (SELECT * FROM jsonb_to_recordset($1->'sources') AS later (agent text, allowed_at timestamptz)),
        closed AS (DELETE FROM sources WHERE agent NOT IN (SELECT agent FROM allowed)),
        opened AS (INSERT INTO sources TABLE allowed ON CONFLICT (agent) DO UPDATE SET allowed_at = excluded.allowed_at)
        INSERT INTO grant_settings (agent, purpose, project_id, notice, at)
        SELECT agent, purpose, project_id, notice, at FROM jsonb_to_recordset($1->'grants')
            AS later (serial bigint, agent text, purpose text, project_id bigint, notice smallint, at timestamptz, created_at timestamptz)
        WHERE project_id IS NULL OR (project_id, created_at) IN (SELECT id, created_at FROM projects) ORDER BY serial";
    Ok(db.run(statement, &[limits]).await.map(drop)?)
}
