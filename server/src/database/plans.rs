//! Keeps the plans of the busiest queries, which take longer to plan than to run.
//!
//! That takes prepared statements, which a pooler in transaction mode would lose. So only a
//! connection that leads straight to PostgreSQL keeps any, and it is known by its cache, which is
//! never empty.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use deadpool_postgres::{ClientWrapper, Hook, HookError, Metrics, StatementCache};
use tokio::io;
use tokio_postgres::types::Type;
use tokio_postgres::{Client, Error, NoTls, Statement};

/// A plan that was made for a small table is slow once that has grown.
const LIFETIME: Duration = Duration::from_secs(10);
const ALWAYS_CACHED: &str = "SELECT";

tokio::task_local! {
    static IS_KEEPING: ();
}

/// For work whose queries find a few rows by a key, so that one plan suits every value.
pub async fn keeping<T>(work: impl Future<Output = T>) -> T {
    IS_KEEPING.scope((), work).await
}

/// None where no plan is to be kept.
pub(super) async fn statement(
    client: &Client,
    cache: &StatementCache,
    query: &str,
    types: &[Type],
) -> Result<Option<Statement>, Error> {
    if IS_KEEPING.try_get().is_err() || cache.size() == 0 {
        return Ok(None);
    }
    cache.prepare_typed(client, query, types).await.map(Some)
}

pub(super) fn on_connecting() -> Hook {
    Hook::async_fn(|client, _| {
        Box::pin(async move {
            let is_direct = is_direct(client).await.map_err(HookError::Backend)?;
            if is_direct { start_afresh(client).await } else { Ok(()) }
        })
    })
}

pub(super) fn on_reuse() -> Hook {
    Hook::async_fn(|client, metrics: &Metrics| {
        // Connections that were made together must not all plan anew at once.
        let offset = BuildHasherDefault::<DefaultHasher>::new().hash_one(metrics.created) as u32;
        let period = |age: Duration| (age.as_millis() + u128::from(offset)) / LIFETIME.as_millis();
        let last_use = metrics.recycled.unwrap_or(metrics.created) - metrics.created;
        let is_due = client.statement_cache.size() > 1 && period(metrics.age()) != period(last_use);
        Box::pin(async move { if is_due { start_afresh(client).await } else { Ok(()) } })
    })
}

async fn start_afresh(client: &ClientWrapper) -> Result<(), HookError> {
    client.statement_cache.clear();
    client.prepare_cached(ALWAYS_CACHED).await.map(drop).map_err(HookError::Backend)
}

/// A pooler greets its client with a made-up process id, since the real one keeps changing.
async fn is_direct(client: &Client) -> Result<bool, Error> {
    let real: i32 = client.query_typed_one("SELECT pg_backend_pid()", &[]).await?.try_get(0)?;
    Ok(greeted_by(client).await == Some(real))
}

/// The driver tells that id only in a request to cancel, which is here written to memory.
/// It declines where TLS is required, and such a connection then keeps no plans.
async fn greeted_by(client: &Client) -> Option<i32> {
    let mut written = Vec::new();
    let stream = io::join(io::empty(), &mut written);
    client.cancel_token().cancel_query_raw(stream, NoTls).await.ok()?;
    // It follows the request's length and code.
    Some(i32::from_be_bytes(*written.get(8..)?.first_chunk()?))
}
