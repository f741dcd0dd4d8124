//! Brings a database's schema up to this release's, or refuses it untouched.

use std::error::Error as _;

use deadpool_postgres::Transaction;
use hangar_api::backups::BackupKind;
use jiff::Timestamp;

use super::sql::{Lock, Sql};
use super::{Database, DatabaseError, cause_of};
use crate::backups::Shelf;

refinery::embed_migrations!("../migrations");

const HISTORY_TABLE: &str = "refinery_schema_history";

impl From<tokio_postgres::Error> for DatabaseError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Migration(cause_of(&error))
    }
}

pub async fn run(database: &Database, shelf: &Shelf) -> Result<(), DatabaseError> {
    // Servers that start together take turns. refinery opens transactions of its own, and a
    // pooler would lose a session lock, so a second connection holds the lock.
    let mut lock_holder = database.connection().await?;
    let turn = lock_holder.transaction().await?;
    turn.lock(Lock::Migration).await?;

    match schema_version(&turn).await? {
        0 => check_fit_for_a_new_catalog(&turn, database.place()).await?,
        found if found < newest_version() && shelf.is_automatic() => {
            let kept = database.keep_backup(shelf, BackupKind::Upgrade).await;
            let kept = kept.map_err(|error| DatabaseError::Backup(error.to_string()))?;
            tracing::info!("took the backup {} before upgrading the database", kept.name);
        }
        _ => {}
    }
    let mut connection = database.connection().await?;
    // All or none, or a failure would leave a schema that neither release opens.
    migrations::runner().set_grouped(true).run_async(&mut **connection).await.map_err(|error| {
        let reported = error.source().and_then(|source| source.downcast_ref()).map(cause_of);
        DatabaseError::Migration(reported.unwrap_or_else(|| error.to_string()))
    })?;
    Ok(turn.commit().await?)
}

/// Refuses a database without a catalog, or with another release's.
pub async fn check(database: &Database) -> Result<(), DatabaseError> {
    match schema_version(&database.connection().await?).await? {
        0 => Err(DatabaseError::NoCatalog { place: database.place().to_owned() }),
        found if found < newest_version() => Err(DatabaseError::OlderSchema { found }),
        _ => Ok(()),
    }
}

/// Each version with its SQL, in order.
pub fn scripts() -> Vec<(i32, String)> {
    let runner = migrations::runner();
    let script = |it: &refinery::Migration| (it.version(), it.sql().unwrap_or_default().to_owned());
    let mut scripts: Vec<_> = runner.get_migrations().iter().map(script).collect();
    scripts.sort();
    scripts
}

pub fn newest_version() -> i32 {
    scripts().last().map_or(0, |(version, _)| *version)
}

pub async fn last_migrated_at(db: &impl Sql) -> Result<Timestamp, tokio_postgres::Error> {
    db.value(&format!("SELECT max(applied_on::timestamptz) FROM {HISTORY_TABLE}"), &[]).await
}

/// Records that the later migrations have been undone.
pub async fn forget_after(db: &impl Sql, version: i32) -> Result<(), tokio_postgres::Error> {
    db.run(&format!("DELETE FROM {HISTORY_TABLE} WHERE version > $1"), &[&version]).await.map(drop)
}

async fn has_history(db: &impl Sql) -> Result<bool, DatabaseError> {
    Ok(db.value("SELECT to_regclass($1) IS NOT NULL", &[&HISTORY_TABLE]).await?)
}

/// 0 without a catalog, though another program may use refinery too. A newer schema is an error.
pub async fn schema_version(db: &impl Sql) -> Result<i32, DatabaseError> {
    if !has_history(db).await? {
        return Ok(0);
    }
    let query = format!(
        "SELECT coalesce(max(version), 0) FROM {HISTORY_TABLE}
         WHERE EXISTS (SELECT FROM {HISTORY_TABLE} WHERE version = 1 AND name = 'catalog')"
    );
    let found = db.value(&query, &[]).await?;
    let known = newest_version();
    if found > known { Err(DatabaseError::NewerSchema { found, known }) } else { Ok(found) }
}

/// Developers often have `DATABASE_URL` set for the app that they are working on.
async fn check_fit_for_a_new_catalog(
    turn: &Transaction<'_>,
    place: &str,
) -> Result<(), DatabaseError> {
    // An empty history is ours, from a first start that failed.
    let is_history_used = has_history(turn).await?
        && turn.value(&format!("SELECT EXISTS (TABLE {HISTORY_TABLE})"), &[]).await?;
    let foreign_table = "
        SELECT relname::text FROM pg_class
        WHERE relkind IN ('r', 'p') AND (relname <> $1 OR $2)
          AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
          AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
        ORDER BY relname = $1, relname LIMIT 1";
    if let Some(row) = turn.row(foreign_table, &[&HISTORY_TABLE, &is_history_used]).await? {
        return Err(DatabaseError::NotOurs { place: place.to_owned(), table: row.try_get(0)? });
    }
    let encoding: String = turn.value("SELECT current_setting('server_encoding')", &[]).await?;
    match encoding.as_str() {
        "UTF8" | "SQL_ASCII" => Ok(()),
        _ => Err(DatabaseError::NotUnicode { place: place.to_owned(), encoding }),
    }
}
