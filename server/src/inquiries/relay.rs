//! Questions and answers on their way between an operator and the workers. Reading takes them.

use std::fmt::Debug;

use hangar_api::inquiries::Answer;
use hangar_api::search::ProjectHits;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_postgres::types::Json;

use super::part::{self, CHECKOUT_COLUMNS, CHECKOUTS};
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;

/// About how much one reply carries, as stored.
const REPLY_BYTES: usize = 1 << 20;

/// A job has one place: for its question until the worker takes that, and then for its answer.
pub async fn put(
    db: &impl Sql,
    job_ids: &Vec<i64>,
    body: &(impl Serialize + Debug + Sync),
) -> ApiResult<()> {
    db.run("INSERT INTO relay (job_id, body) SELECT unnest($1), $2", &[job_ids, &Json(body)])
        .await?;
    Ok(())
}

pub async fn take<T: DeserializeOwned>(db: &impl Sql, job_id: i64) -> ApiResult<Option<T>> {
    let take = "DELETE FROM relay WHERE job_id = $1 AND checkout_id IS NULL RETURNING body";
    Ok(db.row(take, &[&job_id]).await?.map(|row| row.json("body")).transpose()?)
}

pub async fn put_hits(
    db: &impl Sql,
    job_id: i64,
    checkout_id: i64,
    hits: &ProjectHits,
) -> ApiResult<()> {
    let put = "
        INSERT INTO relay (job_id, checkout_id, body) VALUES ($1, $2, $3)
        ON CONFLICT (job_id, checkout_id) DO UPDATE SET body = $3";
    db.run(put, &[&job_id, &checkout_id, &Json(hits)]).await?;
    Ok(())
}

pub async fn take_hits(db: &impl Sql, job_ids: &Vec<i64>) -> ApiResult<Vec<Answer<ProjectHits>>> {
    let take = format!("
        WITH waiting AS (SELECT id, sum(pg_column_size(body)) OVER (ORDER BY id) - pg_column_size(body) AS bytes_before
                         FROM relay WHERE job_id = ANY($1) AND checkout_id IS NOT NULL),
             taken AS (DELETE FROM relay WHERE id IN (SELECT id FROM waiting WHERE bytes_before < {REPLY_BYTES}) RETURNING *)
        SELECT {CHECKOUT_COLUMNS}, sent_at, body FROM {CHECKOUTS} JOIN taken ON checkout_id = checkouts.id ORDER BY taken.id");
    let rows = db.rows(&take, &[job_ids]).await?;
    rows.iter()
        .map(|row| {
            Ok(Answer {
                checkout: part::checkout(row)?,
                at: row.try_get("sent_at")?,
                found: row.json("body")?,
            })
        })
        .collect()
}

pub async fn holds_hits(db: &impl Sql, job_ids: &Vec<i64>) -> ApiResult<bool> {
    let query =
        "SELECT EXISTS (SELECT FROM relay WHERE job_id = ANY($1) AND checkout_id IS NOT NULL)";
    Ok(db.value(query, &[job_ids]).await?)
}

pub async fn discard(db: &impl Sql, job_ids: &Vec<i64>) -> ApiResult<()> {
    db.run("DELETE FROM relay WHERE job_id = ANY($1)", &[job_ids]).await?;
    Ok(())
}
