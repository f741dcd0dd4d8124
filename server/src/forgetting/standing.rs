//! The question that comes before every delivery: are all deletions known, and applied?

use std::time::Duration;

use deadpool_postgres::Object;
use hangar_api::forgetting::JournalFault;
use hangar_api::refusal::RefusalCode;
use hangar_api::worker::MemoryMarks;
use jiff::Timestamp;
use tokio_postgres::Row;

use super::catch_up::Books;
use super::erase::refresh_listings;
use super::journal::{Journal, JournalFile};
use crate::changes::{self, Changed};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::{Server, audit, quota};

const PAUSE: Duration = Duration::from_secs(60);
const SELECT: &str = "
    SELECT id, digest, generation, quarantine_cause, restored_at FROM deletion_journal, audit_chain";

#[derive(Debug, Clone, Copy)]
pub struct Standing {
    pub is_quarantined: bool,
    /// How many deletions have been applied.
    pub generation: i64,
    restored_at: Option<Timestamp>,
}

impl Standing {
    fn read(row: &Row) -> ApiResult<Self> {
        Ok(Self {
            is_quarantined: row.try_get::<_, Option<&str>>("quarantine_cause")?.is_some(),
            generation: row.try_get("generation")?,
            restored_at: row.try_get("restored_at")?,
        })
    }

    pub async fn as_stored(db: &impl Sql) -> ApiResult<Self> {
        Self::read(&only_row(db).await?)
    }

    pub fn require_clear(self) -> ApiResult<()> {
        match self.is_quarantined {
            false => Ok(()),
            true => Err(ApiError::new(
                RefusalCode::Unavailable,
                "Memory is in quarantine, because what was purged from it is in doubt",
                "The owner ends that in Hangar's web app, or with `hangar memory reconcile`",
            )),
        }
    }

    fn restore_mark(self) -> String {
        self.restored_at.map_or(0, Timestamp::as_microsecond).to_string()
    }

    pub fn copies_mark(self) -> String {
        format!("{}.{}.{}", self.generation, u8::from(self.is_quarantined), self.restore_mark())
    }
}

async fn only_row(db: &impl Sql) -> ApiResult<Row> {
    db.row(SELECT, &[]).await?.ok_or_else(|| ApiError::internal("`deletion_journal` has no row"))
}

/// None if the journal has changed since the database last caught up with it.
pub async fn standing_if_current(server: &Server, db: &impl Sql) -> ApiResult<Option<Standing>> {
    let row = only_row(db).await?;
    let digest = match &server.memory.shelf.state {
        Some(state) => server.journal_digest.digest(&JournalFile::new(state, row.try_get("id")?)),
        None => Journal::faulty(JournalFault::Missing).digest(),
    };
    (row.try_get::<_, Option<String>>("digest")? == Some(digest))
        .then(|| Standing::read(&row))
        .transpose()
}

pub async fn standing(server: &Server, connection: &mut Object) -> ApiResult<Standing> {
    if let Some(standing) = standing_if_current(server, connection).await? {
        return Ok(standing);
    }
    let db = connection.transaction().await?;
    let Books { replayed, projects, fault, .. } =
        Books::open(&db, server.memory.shelf.state.as_deref()).await?;
    let standing = Standing::as_stored(&db).await?;
    db.commit().await?;
    if let Some(fault) = fault {
        tracing::warn!(
            "the deletion journal is {fault}, so memory is in quarantine; run `hangar memory reconcile`"
        );
    }
    if replayed > 0 {
        tracing::info!("applied {replayed} deletions from the journal");
        audit::anchor_last(server, connection).await;
        refresh_listings(connection, projects).await?;
    }
    if replayed > 0 || fault.is_some() {
        changes::announce(server, connection, Changed::Everything).await?;
    }
    Ok(standing)
}

pub async fn marks(db: &impl Sql) -> ApiResult<MemoryMarks> {
    let units = "SELECT coalesce(sum(generation), 0)::text FROM memory_generations";
    let (standing, checks) =
        tokio::try_join!(Standing::as_stored(db), async { Ok(db.value(units, &[]).await?) })?;
    Ok(MemoryMarks { checks, copies: standing.copies_mark(), restore: standing.restore_mark() })
}

/// Notices a lost journal or a full quota while no one asks. Runs until the server stops.
pub async fn keep_up(server: Server) {
    while server.waiters.sleep(PAUSE).await {
        // The cause is logged, and the next round makes up for this one.
        if let Ok(mut db) = server.database.connection().await {
            standing(&server, &mut db).await.ok();
            quota::measure_if_old(&mut db).await.ok();
        }
    }
}
