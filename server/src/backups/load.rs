//! Puts a backup's tables in the place of the catalog's, and migrates them.

use std::collections::BTreeMap;
use std::pin::pin;

use axum::body::Bytes;
use deadpool_postgres::Transaction;
use futures_util::SinkExt;

use super::file::{CheckedBackup, refused};
use super::schema;
use crate::database::sql::Sql;
use crate::database::{cause_of, migrate};
use crate::http::error::{ApiError, ApiResult};
use crate::state_folder::apart;

const CHUNK_BYTES: usize = 1 << 20;

/// Ends at schema `up_to`, from this release's own migrations. The file gives rows, and never SQL.
pub async fn load(
    db: &Transaction<'_>,
    CheckedBackup(mut backup): CheckedBackup,
    up_to: i32,
) -> ApiResult<()> {
    let manifest = backup.manifest.clone();
    let used = schema::sequences(db).await?;
    for (kind, word) in [("v", "VIEW"), ("r", "TABLE"), ("S", "SEQUENCE")] {
        db.batch_execute(&format!("DROP {word} {}", schema::listed(db, kind).await?))
            .await
            .map_err(unfit)?;
    }
    let (earlier, later): (Vec<_>, Vec<_>) = migrate::scripts()
        .into_iter()
        .filter(|(version, _)| *version <= up_to)
        .partition(|(version, _)| *version <= manifest.contents.schema);
    for (_, script) in earlier {
        db.batch_execute(&script).await?;
    }
    if schema::tables(db).await? != manifest.tables {
        return Err(refused(format!(
            "has other tables than those of schema {}",
            manifest.contents.schema
        )));
    }
    // Without them the tables can be filled in any order, and each key is checked in one pass.
    let keys = schema::foreign_keys(db).await?;
    for (drop, _) in &keys {
        db.batch_execute(drop).await?;
    }
    db.batch_execute(&format!("TRUNCATE {}", schema::listed(db, "r").await?)).await?;
    for table in &manifest.tables {
        let mut sink =
            pin!(db.copy_in(&format!("COPY {} FROM STDIN", schema::with_columns(table))).await?);
        let mut is_last = false;
        while !is_last {
            let read;
            (read, backup) = apart(move || (backup.next_rows(CHUNK_BYTES), backup)).await?;
            let rows;
            (rows, is_last) = read.map_err(refused)?;
            sink.send(Bytes::from(rows)).await.map_err(unfit)?;
        }
        sink.finish().await.map_err(unfit)?;
    }
    for (_, add) in &keys {
        db.batch_execute(add).await.map_err(unfit)?;
    }
    advance_sequences(db, &manifest.sequences).await?;
    for (_, script) in later {
        db.batch_execute(&script).await.map_err(unfit)?;
    }
    migrate::forget_after(db, up_to).await?;
    // No id is given twice: a browser's session names its token by one.
    advance_sequences(db, &used).await?;
    Ok(db.batch_execute(&format!("ANALYZE {}", schema::listed(db, "r").await?)).await?)
}

async fn advance_sequences(db: &impl Sql, values: &BTreeMap<String, i64>) -> ApiResult<()> {
    for (name, current) in schema::sequences(db).await? {
        if let Some(value) = values.get(&name).filter(|value| **value > current) {
            db.rows("SELECT setval(quote_ident($1), $2)", &[&name, value]).await.map_err(unfit)?;
        }
    }
    Ok(())
}

/// Classes 22, 23 and 2B: bad data, broken constraints, and another program's dependent objects.
fn unfit(error: tokio_postgres::Error) -> ApiError {
    match error
        .code()
        .is_some_and(|state| ["22", "23", "2B"].iter().any(|it| state.code().starts_with(it)))
    {
        true => refused(format!("does not fit this database: {}", cause_of(&error))),
        false => error.into(),
    }
}
