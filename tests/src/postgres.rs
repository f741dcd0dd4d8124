use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};

use hangar_local::postgres::{Cluster, DATABASE};
use tempfile::TempDir;
use tokio_postgres::{Client, NoTls};

use crate::machine::scratch_folder;

/// One cluster serves the tests that run at the same time, and stops with the last of them.
static SHARED: Mutex<Weak<RunningCluster>> = Mutex::new(Weak::new());
static DATABASES_MADE: AtomicU32 = AtomicU32::new(0);

struct RunningCluster {
    cluster: Cluster,
    _folder: TempDir,
}

impl RunningCluster {
    fn start(name: &str) -> Arc<Self> {
        let folder = scratch_folder();
        let cluster = Cluster::at(folder.path().join(name));
        cluster.start(&|_| {}).unwrap_or_else(|error| panic!("{error}\n{}", error.hint()));
        Arc::new(Self { cluster, _folder: folder })
    }

    fn shared() -> Arc<Self> {
        let mut shared = SHARED.lock().unwrap();
        shared.upgrade().unwrap_or_else(|| {
            let started = Self::start("postgres");
            *shared = Arc::downgrade(&started);
            started
        })
    }

    fn url(&self, database: &str) -> String {
        self.cluster.url(database).unwrap().unwrap().expose().to_owned()
    }
}

impl Drop for RunningCluster {
    fn drop(&mut self) {
        self.cluster.stop().ok();
    }
}

/// An empty database that belongs to one test.
pub struct TestDatabase {
    pub url: String,
    /// What a server is given in its place, to reach it through a pooler or over TLS.
    pub detour: Option<String>,
    running: Arc<RunningCluster>,
}

impl TestDatabase {
    pub async fn create() -> Self {
        let running = RunningCluster::shared();
        let name = format!("test_{}", DATABASES_MADE.fetch_add(1, Ordering::Relaxed));
        connect(&running.url(DATABASE))
            .await
            .batch_execute(&format!("CREATE DATABASE {name}"))
            .await
            .unwrap();
        Self { url: running.url(&name), detour: None, running }
    }

    /// In a cluster of its own, for a test that stops PostgreSQL or changes its settings.
    pub fn alone() -> Self {
        Self::first_of(RunningCluster::start("postgres"))
    }

    /// The same, in a folder too long for a socket, so that it listens on loopback.
    pub fn alone_over_tcp() -> Self {
        Self::first_of(RunningCluster::start(&"p".repeat(120)))
    }

    fn first_of(running: Arc<RunningCluster>) -> Self {
        Self { url: running.url(DATABASE), detour: None, running }
    }

    pub fn cluster(&self) -> &Cluster {
        &self.running.cluster
    }

    /// One of the programs that came with this PostgreSQL, such as `pg_dump`.
    pub fn program(&self, name: &str) -> PathBuf {
        let server = format!("postgres{}", std::env::consts::EXE_SUFFIX);
        let found = self.cluster().programs().unwrap().unwrap().folder().join(server);
        // What is on the PATH may be a link, without the other programs beside it.
        dunce::canonicalize(found).unwrap().with_file_name(name)
    }

    /// All that it holds, as `pg_dump` writes it.
    pub fn dump(&self) -> String {
        let mut pg_dump = crate::Machine::default().command(self.program("pg_dump"));
        crate::Output::of(pg_dump.current_dir("/").args(["--dbname", &self.url])).success().stdout
    }

    pub async fn connect(&self) -> Client {
        connect(&self.url).await
    }

    /// The number that `query` gives.
    pub async fn count(&self, query: &str) -> i64 {
        self.connect().await.query_one(query, &[]).await.unwrap().get(0)
    }
}

async fn connect(url: &str) -> Client {
    let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
    tokio::spawn(connection);
    client
}
