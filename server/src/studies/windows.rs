//! Divides what is unread into windows of one call each, and queues them.

use deadpool_postgres::{Object, Transaction};
use hangar_api::jobs::Task;
use hangar_api::studies::StudyPurpose;

use crate::authorship::{self, Family};
use crate::changes::{self, Changed};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::ApiResult;
use crate::jobs::create::{Order, insert};
use crate::machines::worker::IS_ONLINE;
use crate::{Server, notes};

/// Facts take the rest of 24,000.
const WINDOW_CHARS: u32 = 20_000;
const WINDOW_TURNS: usize = 60;
const EPISODE_RECORDS: usize = 12;
/// A shorter turn tells of no choice and its reason.
const LEAST_EPISODE_CHARS: u32 = 40;
const FEWEST_ENTRIES: usize = 2;
const MOST_ENTRIES: usize = 100;

/// Turns, with their sessions as `own` and the projects that they are in today as `home`.
const TURNS: &str = "
    turns JOIN captured_sessions AS own ON own.serial = turns.session
    JOIN machines ON machines.id = own.machine_id AND retired_at IS NULL
    JOIN projects AS written ON written.id = own.project_id
    JOIN projects AS home ON home.id = coalesce(written.merged_into, written.id) AND home.excluded_at IS NULL";

#[derive(Debug, Default)]
pub struct Window {
    /// None for journal entries, which any machine can read.
    pub machine_id: Option<i64>,
    project_id: i64,
    turns: Vec<i64>,
    sources: Vec<String>,
    chars: u32,
}

impl Window {
    pub fn records(&self) -> usize {
        if self.turns.is_empty() { self.sources.len() } else { self.turns.len() }
    }

    /// Returns its job's id.
    pub async fn queue(
        self,
        db: &Transaction<'_>,
        purpose: StudyPurpose,
        machine_id: i64,
        is_background: bool,
    ) -> ApiResult<i64> {
        let project =
            db.value("SELECT slug FROM projects WHERE id = $1", &[&self.project_id]).await?;
        let task = &Task::Study { purpose, project };
        let order =
            Order { task, machine_id, checkout: None, checkouts: None, is_automatic: false };
        let (id, key, word) =
            (insert(db, &order).await?, authorship::new_id('w')?, purpose.to_string());
        let study = "
            WITH taken AS (UPDATE turns SET is_mined = is_mined OR $3 = 'episodes', is_taken = is_taken OR $3 <> 'episodes'
                           WHERE serial = ANY ($6)),
                 mined AS (UPDATE journal SET is_mined = true WHERE id = ANY ($7) AND $3 = 'episodes')
            INSERT INTO studies (job_id, key, purpose, project_id, is_background, turns, sources)
            VALUES ($1, $2, $3, $4, $5, $6, $7)";
        db.run(
            study,
            &[&id, &key, &word, &self.project_id, &is_background, &self.turns, &self.sources],
        )
        .await?;
        Ok(id)
    }
}

/// One that has a model, and is online if any is.
pub async fn any_reader(db: &impl Sql) -> ApiResult<Option<i64>> {
    let select = format!(
        "SELECT (SELECT id FROM machines JOIN workers ON machine_id = id
                 WHERE retired_at IS NULL AND model IS NOT NULL AND 'model' = ANY (classes) AND 'study' = ANY (kinds)
                 ORDER BY {IS_ONLINE} DESC, seen_at DESC LIMIT 1)"
    );
    Ok(db.value(&select, &[]).await?)
}

/// In the transaction that closes a session of the journal. Without a model, it does nothing.
pub async fn distil(db: &Transaction<'_>, family: &Family, session: i64) -> ApiResult<()> {
    let newest = format!(
        "SELECT array(SELECT id FROM journal WHERE project_id = $1 AND session_id = $2 ORDER BY serial DESC LIMIT {MOST_ENTRIES})"
    );
    let sources: Vec<String> = db.value(&newest, &[&family.id, &session]).await?;
    if let Some(machine_id) = any_reader(db).await?.filter(|_| sources.len() >= FEWEST_ENTRIES) {
        let window = Window { project_id: family.id, sources, ..Window::default() };
        window.queue(db, StudyPurpose::Distil, machine_id, false).await?;
    }
    Ok(())
}

/// Each project's oldest first.
pub async fn unread(
    db: &impl Sql,
    purpose: StudyPurpose,
    (project_id, machine_id): (Option<i64>, Option<i64>),
) -> ApiResult<Vec<Window>> {
    let (is_unread, most) = match purpose {
        StudyPurpose::Episodes => {
            (format!("NOT is_mined AND chars >= {LEAST_EPISODE_CHARS}"), EPISODE_RECORDS)
        }
        _ => ("NOT is_taken".to_owned(), WINDOW_TURNS),
    };
    let select = format!(
        "SELECT * FROM (
             SELECT own.machine_id, home.id AS project_id, turns.serial AS turn, own.id AS source, chars, at
             FROM {TURNS} WHERE purpose = 'extract' AND {is_unread}
             UNION ALL
             SELECT NULL, home.id, NULL, journal.id, 0, at FROM journal {}
             WHERE $3 AND NOT is_mined AND kind <> 'change' AND home.excluded_at IS NULL) AS records
         WHERE coalesce(project_id = $1, true) AND coalesce(machine_id = $2, true)
         ORDER BY project_id, machine_id NULLS FIRST, at, turn",
        authorship::join_project("journal")
    );
    let mut windows = Vec::<Window>::new();
    for row in
        db.rows(&select, &[&project_id, &machine_id, &(purpose == StudyPurpose::Episodes)]).await?
    {
        let (machine_id, project_id) = (row.try_get("machine_id")?, row.try_get("project_id")?);
        let (chars, source) = (row.count("chars")?, row.try_get("source")?);
        let has_room = |it: &mut Window| {
            (it.machine_id, it.project_id) == (machine_id, project_id)
                && it.records() < most
                && it.chars + chars <= WINDOW_CHARS
        };
        let mut window = windows.pop_if(has_room).unwrap_or(Window {
            machine_id,
            project_id,
            ..Window::default()
        });
        window.turns.extend(row.try_get::<_, Option<i64>>("turn")?);
        if !window.sources.contains(&source) {
            window.sources.push(source);
        }
        window.chars += chars;
        windows.push(window);
    }
    Ok(windows)
}

/// A project has one open at a time, so that its turns gather while that waits.
pub async fn open_due_windows(
    server: &Server,
    connection: &mut Object,
    machine_id: i64,
) -> ApiResult<()> {
    let due = format!(
        "SELECT array(
             SELECT home.id FROM {TURNS} WHERE own.machine_id = $1 AND purpose = 'extract' AND NOT is_taken
               AND NOT EXISTS (SELECT FROM jobs JOIN studies ON job_id = jobs.id WHERE machine_id = $1 AND finished_at IS NULL
                               AND studies.purpose = 'extract' AND project_id = home.id)
             GROUP BY home.id
             HAVING max(own.last_at) < now() - interval '30 minutes' OR sum(chars) >= 96 * 1024
                 OR min(seen_at) < now() - interval '4 hours')"
    );
    if connection.value::<Vec<i64>>(&due, &[&machine_id]).await?.is_empty() {
        return Ok(());
    }
    let (db, mut changed) = (connection.transaction().await?, Changed::Nothing);
    db.lock(Lock::Memory).await?;
    for project_id in db.value::<Vec<i64>>(&due, &[&machine_id]).await? {
        if notes::queue_room(&db, Some(&Family::of(&db, project_id).await?)).await? == 0 {
            continue;
        }
        let windows =
            unread(&db, StudyPurpose::Extract, (Some(project_id), Some(machine_id))).await?;
        if let Some(oldest) = windows.into_iter().next() {
            oldest.queue(&db, StudyPurpose::Extract, machine_id, true).await?;
            changed = Changed::Machines;
        }
    }
    db.commit().await?;
    changes::announce(server, connection, changed).await
}
