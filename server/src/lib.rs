//! Hangar's HTTP API, and the SPA that it serves.
//!
//! The server keeps all its state in PostgreSQL and never opens a project's folder, so any number
//! of them can run anywhere. Each feature's module holds its routes, its SQL and its rules.

mod access;
mod adoption;
mod advisories;
mod apps;
mod audit;
mod authorship;
mod backups;
mod bridge;
mod brief;
mod capture;
mod catalog;
mod changes;
mod checks;
mod commitments;
mod copies;
mod corrections;
mod criteria;
mod curation;
mod database;
mod decisions;
mod dependencies;
mod descriptions;
mod enrichment;
mod export;
mod forgetting;
mod handoff;
mod http;
mod incidents;
mod ingest;
mod inquiries;
mod jobs;
mod journal;
mod machines;
mod mcp;
mod metrics;
mod notes;
mod notifications;
mod offers;
mod owner;
mod pacing;
mod packages;
mod patrol;
mod proposals;
mod quota;
mod reason;
mod retention;
mod runs;
mod secrets;
mod spend;
mod state_folder;
mod studies;
mod tasks;
mod twin;

use std::io;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

pub use access::{EnsuredToken, LinkBase, SIGNIN_LINK_LIFETIME, lan_url};
pub use backups::{CheckedBackup, DEFAULT_KEPT, Shelf};
pub use database::{Database, DatabaseError};
pub use hangar_backup::is_backup;
use hangar_registry::Settings;
pub use http::certificate::{Certificate, CertificateError};
pub use http::error::ApiError;
pub use ipnet::IpNet;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::changes::Waiters;
use crate::forgetting::DigestCache;
use crate::http::listener::{Peer, Port};
use crate::metrics::Traffic;

/// How long requests under way may take to finish once the server is told to stop.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(8);

/// How agents may reach their memory, and where its files outside the database are.
#[derive(Debug)]
pub struct MemorySettings {
    pub shelf: Shelf,
    /// More names by which `/mcp` may be reached, in lower case and without a port.
    pub allowed_hosts: Vec<String>,
    /// For each key.
    pub calls_per_minute: NonZeroU32,
}

/// What every request can reach.
#[derive(Clone)]
pub struct Server {
    pub database: Database,
    /// The address that people reach the server by, if the owner set one.
    pub public_url: Option<String>,
    /// Those whose `X-Forwarded-For` is believed, beside loopback.
    trusted_proxies: Arc<[IpNet]>,
    /// Where packages are looked up, and which never are.
    lookups: Arc<Settings>,
    memory: Arc<MemorySettings>,
    journal_digest: DigestCache,
    waiters: Waiters,
    traffic: Traffic,
}

impl Server {
    pub fn new(
        database: Database,
        public_url: Option<String>,
        trusted_proxies: Vec<IpNet>,
        lookups: Settings,
        memory: MemorySettings,
    ) -> Self {
        Self {
            database,
            public_url,
            trusted_proxies: trusted_proxies.into(),
            lookups: Arc::new(lookups),
            memory: Arc::new(memory),
            journal_digest: DigestCache::default(),
            waiters: Waiters::default(),
            traffic: Traffic::default(),
        }
    }

    /// Applies the deletions that a crash or a restore has lost. It comes before any request.
    pub async fn catch_up(&self) -> Result<(), ApiError> {
        forgetting::standing(self, &mut self.database.connection().await?).await.map(drop)
    }

    /// Serves until `shutdown` completes, then lets the requests under way finish.
    pub async fn serve(
        self,
        listener: TcpListener,
        certificate: Option<Certificate>,
        shutdown: impl Future<Output = ()> + Send + 'static,
    ) -> io::Result<()> {
        let (stopping, stop_began) = oneshot::channel();
        let waiters = self.waiters.clone();
        let enriching = tokio::spawn(enrichment::keep_up(self.clone()));
        tokio::spawn(packages::uses::keep_counted(self.clone()));
        tokio::spawn(owner::keep_settled(self.clone()));
        tokio::spawn(retention::keep_up(self.clone()));
        tokio::spawn(forgetting::keep_up(self.clone()));
        tokio::spawn(backups::keep_up(self.clone()));
        let notifying = tokio::spawn(notifications::keep_up(self.clone()));
        // On a thread that serves, whose allocator can then reuse what building it takes.
        let router = tokio::spawn(async { http::router(self) }).await??;
        let service = router.into_make_service_with_connect_info::<Peer>();
        let serving = axum::serve(Port::new(listener, certificate)?, service)
            .with_graceful_shutdown(async move {
                shutdown.await;
                tracing::info!("stopping");
                waiters.release();
                stopping.send(()).ok();
            });
        let serving = async {
            serving.await?;
            // It gives its lease back, so that the next server need not wait for that to end.
            enriching.await.map_err(io::Error::other)?;
            notifying.await.map_err(io::Error::other)
        };
        let grace_ended = async {
            stop_began.await.ok();
            tokio::time::sleep(SHUTDOWN_GRACE).await;
        };
        tokio::select! {
            served = serving => served,
            () = grace_ended => {
                tracing::warn!("cut off the requests that had not finished");
                Ok(())
            }
        }
    }
}
