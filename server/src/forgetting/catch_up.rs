//! Brings the database in step with the deletion journal, or puts memory in quarantine.

use std::collections::HashSet;
use std::path::Path;

use deadpool_postgres::Transaction;
use hangar_api::forgetting::{Deletion, JournalFault};

use super::erase::erase;
use super::journal::{Entry, Journal, JournalFile};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::ApiResult;
use crate::state_folder::{self, apart};

/// PostgreSQL numbers a database and its tables anew when they are loaded from a dump.
const ORIGIN: &str = "
    (SELECT oid || '/' || 'deletion_journal'::regclass::oid FROM pg_database WHERE datname = current_database())";
const REPLAYER: &str = "the deletion journal";

/// The journal and the database together, while no one else can change either.
pub struct Books<'a> {
    db: &'a Transaction<'a>,
    file: Option<JournalFile>,
    journal: Journal,
    /// What is wrong with the journal now.
    pub fault: Option<JournalFault>,
    pub replayed: u32,
    /// Those that lost a credit for a commit. Their listings are to be refreshed after the commit.
    pub projects: Vec<i64>,
}

/// The deletions that a database has applied, oldest first.
pub async fn applied_entries(db: &impl Sql) -> ApiResult<Vec<Entry>> {
    let rows = db.rows("SELECT * FROM deletions ORDER BY serial", &[]).await?;
    let entry = |row: &tokio_postgres::Row| {
        Ok(Entry {
            id: row.try_get("id")?,
            action: row.word("action")?,
            target: row.json("target")?,
            items: row.try_get("item_ids")?,
            at: row.try_get("at")?,
        })
    };
    rows.iter().map(entry).collect()
}

impl<'a> Books<'a> {
    /// Applies every deletion that the database lacks.
    pub async fn open(db: &'a Transaction<'a>, state: Option<&Path>) -> ApiResult<Self> {
        Self::open_with(db, state, None).await
    }

    /// The same in a database that was just restored. `earlier` is what the replaced one had applied.
    pub async fn open_restored(
        db: &'a Transaction<'a>,
        state: Option<&Path>,
        earlier: Vec<Entry>,
    ) -> ApiResult<Self> {
        db.run("UPDATE deletion_journal SET origin = 'a backup', restored_at = now()", &[]).await?;
        Self::open_with(db, state, Some(earlier)).await
    }

    async fn open_with(
        db: &'a Transaction<'a>,
        state: Option<&Path>,
        earlier: Option<Vec<Entry>>,
    ) -> ApiResult<Self> {
        db.lock(Lock::Memory).await?;
        let catalog: String = db.value("SELECT id FROM audit_chain", &[]).await?;
        // A database that was never copied knows of every deletion. With none, no file is needed.
        let is_needed = format!(
            "SELECT generation > 0 OR coalesce(origin <> {ORIGIN}, false) FROM deletion_journal"
        );
        let is_needed: bool = db.value(&is_needed, &[]).await?;
        let file = state.map(|state| JournalFile::new(state, &catalog));
        let mut books = Self {
            db,
            file,
            journal: Journal::default(),
            fault: None,
            replayed: 0,
            projects: Vec::new(),
        };
        books.read().await?;
        if !is_needed && books.journal.fault == Some(JournalFault::Missing) {
            if let Err(error) = books.write_anew(Vec::new()).await {
                tracing::warn!("nothing can be withdrawn or purged. {error}; check HANGAR_STATE");
            }
            books.read().await?;
        }

        // Only after a crash is half a line known never to have counted.
        let is_cut = earlier.is_some() && books.journal.torn_at.is_some();
        let mut applied: HashSet<String> = db
            .value::<Vec<String>>("SELECT array(SELECT id FROM deletions)", &[])
            .await?
            .into_iter()
            .collect();
        for entry in books.journal.entries.clone().into_iter().chain(earlier.into_iter().flatten())
        {
            if applied.insert(entry.id.clone()) {
                books.projects.extend(erase(db, &entry, REPLAYER, true).await?.1);
                books.replayed += 1;
            }
        }
        let journalled: HashSet<&String> =
            books.journal.entries.iter().map(|entry| &entry.id).collect();
        let fault = (books.journal.fault)
            .or(is_cut.then_some(JournalFault::Corrupt))
            .or((applied.len() > journalled.len()).then_some(JournalFault::Lagging));
        let is_absence = |fault| matches!(fault, JournalFault::Missing | JournalFault::Unreadable);
        books.fault = fault.filter(|fault| is_needed || !is_absence(*fault));
        books.note().await?;
        Ok(books)
    }

    async fn read(&mut self) -> ApiResult<()> {
        self.journal = match self.file.clone() {
            Some(file) => apart(move || file.read()).await?,
            None => Journal::faulty(JournalFault::Missing),
        };
        Ok(())
    }

    async fn write_anew(&self, entries: Vec<Entry>) -> ApiResult<()> {
        let file = self.file.clone().ok_or_else(state_folder::unset)?;
        apart(move || file.write_anew(&entries)).await?.map_err(state_folder::unwritable)
    }

    /// A quarantine keeps its first cause, and only the owner ends it.
    async fn note(&self) -> ApiResult<()> {
        let update = format!(
            "UPDATE deletion_journal SET origin = CASE WHEN $1 THEN {ORIGIN} ELSE origin END, digest = $2,
                    quarantine_cause = coalesce(quarantine_cause, $3),
                    quarantined_at = coalesce(quarantined_at, CASE WHEN $3 IS NOT NULL THEN now() END)"
        );
        let is_sound = self.fault.or(self.journal.fault).is_none();
        let fault = self.fault.map(|fault| fault.to_string());
        self.db.run(&update, &[&is_sound, &self.journal.digest(), &fault]).await?;
        Ok(())
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path)
    }

    /// From the moment that the journal has it, it will be done, whatever becomes of this transaction.
    pub(super) async fn delete(&mut self, entry: Entry, actor: &str) -> ApiResult<Deletion> {
        let file = self.file.clone().ok_or_else(state_folder::unset)?;
        if self.journal.fault.is_some() {
            // It could not be made before. Trying again gives the cause.
            self.write_anew(Vec::new()).await?;
            self.read().await?;
        }
        let (journal, line) = (std::mem::take(&mut self.journal), entry.clone());
        apart(move || file.append(&journal, &line)).await?.map_err(state_folder::unwritable)?;
        self.read().await?;
        let (deletion, projects) = erase(self.db, &entry, actor, false).await?;
        self.projects.extend(projects);
        self.note().await?;
        Ok(deletion)
    }

    /// Ends the quarantine. A faulty journal is replaced by one of all that is still known.
    pub(super) async fn reconcile(&mut self) -> ApiResult<()> {
        if self.fault.take().is_some() {
            self.write_anew(applied_entries(self.db).await?).await?;
            self.read().await?;
        }
        self.db
            .run("UPDATE deletion_journal SET quarantine_cause = NULL, quarantined_at = NULL", &[])
            .await?;
        self.note().await
    }
}
