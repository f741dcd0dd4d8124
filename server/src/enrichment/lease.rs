//! The right to look packages up, which one replica holds at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use deadpool_postgres::{Object, Transaction};
use hangar_api::dependencies::Ecosystem;
use hangar_api::enrichment::{LookupFailure, PassProgress};
use hangar_api::refusal::RefusalCode;
use strum::VariantArray;
use tokio_postgres::types::Json;

use crate::Server;
use crate::changes::{self, Changed};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};

const LIFETIME: &str = "interval '30 seconds'";
const RENEWAL_INTERVAL: Duration = Duration::from_millis(500);
const PASS_INTERVAL: &str = "interval '12 hours'";
/// How soon what failed is asked for again.
const RETRY_INTERVAL: &str = "interval '1 hour'";
/// A little under a day, so that the pass which comes a day later finds it stale.
const FRESH_FOR: &str = "interval '23 hours 30 minutes'";

/// What a run covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The projects whose packages changed.
    Changed,
    Catalog,
    /// The catalog, however fresh its facts are.
    Forced,
}

impl Scope {
    /// The SQL for whether a row of `releases` or `package_versions` is to be asked about.
    pub fn is_due(self) -> String {
        let is_stale = format!("(failure IS NOT NULL OR checked_at <= now() - {FRESH_FOR})");
        match self {
            Self::Changed => format!(
                "(attempted_at IS NULL OR ({is_stale} AND attempted_at <= now() - {RETRY_INTERVAL}))"
            ),
            Self::Catalog => format!("(attempted_at IS NULL OR {is_stale})"),
            Self::Forced => "true".to_owned(),
        }
    }
}

pub struct Lease {
    pub scope: Scope,
    number: i64,
    /// The last pass that was asked for before this began.
    pass: i64,
    done: AtomicU32,
    total: AtomicU32,
    has_failures: AtomicBool,
}

impl Lease {
    /// None if another replica holds it, or there is nothing to do.
    pub async fn take(server: &Server) -> ApiResult<Option<Self>> {
        let take = format!(
            "UPDATE enrichment SET lease = lease + 1, lease_expires_at = now() + {LIFETIME}, progress = NULL,
                 requested = requested + (next_pass_at <= now() AND requested = finished)::int,
                 next_pass_at = CASE WHEN next_pass_at <= now() OR requested > finished
                                     THEN now() + {PASS_INTERVAL} ELSE next_pass_at END
             WHERE coalesce(lease_expires_at <= now(), true)
               AND (requested > finished OR next_pass_at <= now()
                    OR EXISTS (SELECT FROM listings WHERE dependencies_hash <> looked_up_hash))
             RETURNING lease, requested, requested > finished AS is_pass, forced > finished AS is_forced"
        );
        let Some(row) = server.database.connection().await?.row(&take, &[]).await? else {
            return Ok(None);
        };
        Ok(Some(Self {
            scope: match (row.try_get("is_forced")?, row.try_get("is_pass")?) {
                (true, _) => Scope::Forced,
                (false, true) => Scope::Catalog,
                (false, false) => Scope::Changed,
            },
            number: row.try_get("lease")?,
            pass: row.try_get("requested")?,
            done: AtomicU32::new(0),
            total: AtomicU32::new(0),
            has_failures: AtomicBool::new(false),
        }))
    }

    /// Renews it, with the progress so far, and returns only when that fails.
    pub async fn hold(&self, server: &Server) -> ApiError {
        loop {
            tokio::time::sleep(RENEWAL_INTERVAL).await;
            if let Err(lost) = self.renew(server).await {
                return lost;
            }
        }
    }

    pub async fn renew(&self, server: &Server) -> ApiResult<()> {
        let renew = format!(
            "UPDATE enrichment SET lease_expires_at = now() + {LIFETIME}, progress = $2
             WHERE lease = $1 AND lease_expires_at IS NOT NULL"
        );
        let progress = Json(PassProgress {
            done: self.done.load(Ordering::Relaxed),
            total: self.total.load(Ordering::Relaxed),
        });
        let db = server.database.connection().await?;
        held(db.run(&renew, &[&self.number, &progress]).await?)
    }

    /// A transaction that is refused once the lease has passed on. Such writers take turns.
    pub async fn write<'a>(&self, db: &'a mut Object) -> ApiResult<Transaction<'a>> {
        let transaction = db.transaction().await?;
        let fence = "SELECT FROM enrichment WHERE lease = $1 FOR UPDATE";
        held(transaction.run(fence, &[&self.number]).await?)?;
        Ok(transaction)
    }

    pub fn expect(&self, look_ups: usize) {
        self.total.store(u32::try_from(look_ups).unwrap_or(u32::MAX), Ordering::Relaxed);
    }

    pub fn count<T>(&self, answer: &Result<T, LookupFailure>) {
        self.done.fetch_add(1, Ordering::Relaxed);
        self.has_failures.fetch_or(answer.is_err(), Ordering::Relaxed);
    }

    /// Leaves the work to whoever comes next.
    pub async fn give_back(&self, server: &Server) -> ApiResult<()> {
        let end = "UPDATE enrichment SET lease_expires_at = NULL, progress = NULL WHERE lease = $1";
        server.database.connection().await?.run(end, &[&self.number]).await?;
        Ok(())
    }

    pub async fn finish(&self, server: &Server, broke_off: bool) -> ApiResult<()> {
        let finish = format!(
            "UPDATE enrichment SET lease_expires_at = NULL, progress = NULL, finished = $2,
                 finished_at = CASE WHEN finished < $2 THEN now() ELSE finished_at END,
                 next_pass_at = CASE WHEN $3 THEN least(next_pass_at, now() + {RETRY_INTERVAL}) ELSE next_pass_at END
             WHERE lease = $1"
        );
        let is_retried = broke_off || self.has_failures.load(Ordering::Relaxed);
        let db = server.database.connection().await?;
        db.run(&finish, &[&self.number, &self.pass, &is_retried]).await?;
        changes::announce(server, &db, Changed::Everything).await
    }
}

fn held(rows: u64) -> ApiResult<()> {
    if rows == 0 {
        let cause = "Another server has taken over the look-ups";
        return Err(ApiError::new(RefusalCode::LeaseLost, cause, "It will finish them"));
    }
    Ok(())
}

/// A server that can ask a service which the last one could not need not wait for the next pass.
pub async fn notice_addresses(server: &Server) -> ApiResult<()> {
    let lookups = Arc::clone(&server.lookups);
    let find = move || {
        let registries = Ecosystem::VARIANTS.iter().map(|it| lookups.registry_address(*it));
        registries.chain([lookups.osv_address()]).flatten().collect::<Vec<String>>()
    };
    // Finding PyPI's may run pip.
    let addresses = tokio::task::spawn_blocking(find).await.map_err(ApiError::internal)?;
    // A mistyped address answers 404 for every package, so what was not found is asked for again.
    let notice = "
        WITH moved AS (UPDATE enrichment SET addresses = $1, next_pass_at = now() WHERE addresses <> $1 RETURNING 1),
        vanished AS (UPDATE releases SET is_absent = false WHERE is_absent AND latest IS NOT NULL AND EXISTS (TABLE moved))
        DELETE FROM releases WHERE is_absent AND latest IS NULL AND EXISTS (TABLE moved)";
    server.database.connection().await?.run(notice, &[&addresses]).await?;
    Ok(())
}
