//! Divides what is unread into windows of one call each, and queues them.

use std::collections::BTreeSet;

use deadpool_postgres::Transaction;
use hangar_api::criteria::ObservationKind;
use hangar_api::jobs::Task;
use hangar_api::refusal::RefusalCode;
use hangar_api::studies::StudyPurpose;
use jiff::{SignedDuration, Timestamp};

use crate::authorship::{self, Family};
use crate::criteria::{self, Usable};
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::jobs::create::{Order, insert};
use crate::machines::worker::{CAN_CALL_MODEL, IS_ONLINE};

/// Facts take the rest of 24,000.
const WINDOW_CHARS: u32 = 20_000;
pub const WINDOW_TURNS: usize = 60;
const EPISODE_RECORDS: usize = 12;
/// A shorter turn tells of no choice and its reason.
const LEAST_EPISODE_CHARS: u32 = 40;
const FEWEST_ENTRIES: usize = 2;
const MOST_ENTRIES: usize = 100;
const FEWEST_NEW: usize = 3;
const MOST_OBSERVATIONS: usize = 80;

/// Turns, with their sessions as `own` and the projects that they are in today as `home`.
pub const TURNS: &str = "
    turns JOIN captured_sessions AS own ON own.serial = turns.session
    JOIN machines ON machines.id = own.machine_id AND retired_at IS NULL
    JOIN projects AS written ON written.id = own.project_id
    JOIN projects AS home ON home.id = coalesce(written.merged_into, written.id) AND home.excluded_at IS NULL";

#[derive(Debug, Default)]
pub struct Window {
    /// None for journal entries, which any machine can read.
    pub machine_id: Option<i64>,
    project_id: Option<i64>,
    turns: Vec<i64>,
    sources: Vec<String>,
    chars: u32,
}

impl Window {
    /// Of what the server has: entries, observations, a question or a screenshot.
    pub fn of(project_id: Option<i64>, sources: Vec<String>) -> Self {
        Self { project_id, sources, ..Self::default() }
    }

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
        let project = db
            .value("SELECT (SELECT slug FROM projects WHERE id = $1)", &[&self.project_id])
            .await?;
        let task = &Task::Study { purpose, project };
        let order = Order::new(task, machine_id, None);
        let (id, key, word) =
            (insert(db, &order).await?, authorship::new_id('w')?, purpose.to_string());
        let study = "
            WITH taken AS (UPDATE turns SET is_mined = is_mined OR $3 = 'episodes', is_taken = is_taken OR $3 <> 'episodes'
                           WHERE serial = ANY ($6)),
                 mined AS (UPDATE journal SET is_mined = true WHERE id = ANY ($7) AND $3 = 'episodes'),
                 summed AS (UPDATE taste_observations SET is_synthesised = true WHERE id = ANY ($7))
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

/// One that has a model, and is online if any is. An agent program takes no picture.
pub async fn any_reader(db: &impl Sql, purpose: StudyPurpose) -> ApiResult<Option<i64>> {
    let select = format!(
        "SELECT (SELECT id FROM machines JOIN workers ON machine_id = id
                 WHERE retired_at IS NULL AND {CAN_CALL_MODEL} AND 'study' = ANY (kinds)
                   AND NOT ($1 AND model->>'provider' IN ('claude-code', 'codex', 'gemini-cli', 'opencode'))
                 ORDER BY {IS_ONLINE} DESC, seen_at DESC LIMIT 1)"
    );
    Ok(db.value(&select, &[&(purpose == StudyPurpose::Critique)]).await?)
}

pub async fn require_reader(db: &impl Sql, purpose: StudyPurpose) -> ApiResult<i64> {
    let error = match purpose {
        StudyPurpose::Critique => {
            "No machine has a model that takes pictures, which an agent program does not"
        }
        _ => "No model is connected on any machine",
    };
    let hint = "Run `hangar ai connect PROVIDER` on a machine whose worker runs";
    any_reader(db, purpose).await?.ok_or_else(|| ApiError::new(RefusalCode::NoModel, error, hint))
}

/// In the transaction that closes a session of the journal. Without a model, it does nothing.
pub async fn distil(db: &Transaction<'_>, family: &Family, session: i64) -> ApiResult<()> {
    let newest = format!(
        "SELECT array(SELECT id FROM journal WHERE project_id = $1 AND session_id = $2 ORDER BY serial DESC LIMIT {MOST_ENTRIES})"
    );
    let sources: Vec<String> = db.value(&newest, &[&family.id, &session]).await?;
    if let Some(machine_id) =
        any_reader(db, StudyPurpose::Distil).await?.filter(|_| sources.len() >= FEWEST_ENTRIES)
    {
        let window = Window::of(Some(family.id), sources);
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
        StudyPurpose::Synthesise => {
            return Ok(topics(db).await?.into_iter().map(|it| it.0).collect());
        }
        StudyPurpose::Episodes => {
            (format!("NOT is_mined AND chars >= {LEAST_EPISODE_CHARS}"), EPISODE_RECORDS)
        }
        _ => ("NOT is_taken".to_owned(), WINDOW_TURNS),
    };
    let select = format!(
        "SELECT * FROM (
             SELECT own.machine_id, home.id AS project_id, turns.serial AS turn, own.id AS source, chars, at
             FROM {TURNS} WHERE purpose = '{}' AND {is_unread}
             UNION ALL
             SELECT NULL, home.id, NULL, journal.id, 0, at FROM journal {}
             WHERE $3 AND NOT is_mined AND kind <> 'change' AND home.excluded_at IS NULL) AS records
         WHERE coalesce(project_id = $1, true) AND coalesce(machine_id = $2, true)
         ORDER BY project_id, machine_id NULLS FIRST, at, turn",
        purpose.grant(),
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

/// One for each topic that has a new observation, with whether it is due unasked.
pub async fn topics(db: &impl Sql) -> ApiResult<Vec<(Window, bool)>> {
    let (usable, now) = (criteria::usable_observations(db).await?, Timestamp::now());
    let window = |topic: &[Usable]| {
        let new = || topic.iter().filter(|it| it.is_new);
        let is_due = BTreeSet::from_iter(new().map(|it| &it.observation.session)).len()
            >= FEWEST_NEW
            || new().any(|it| {
                matches!(it.observation.kind, ObservationKind::Correction | ObservationKind::Choice)
                    || now.duration_since(it.stored_at) >= SignedDuration::from_hours(24)
            });
        let sources = topic.iter().take(MOST_OBSERVATIONS).map(|it| it.observation.id.clone());
        new().next().map(|_| (Window::of(None, sources.collect()), is_due))
    };
    Ok(usable
        .chunk_by(|a, b| a.observation.topic == b.observation.topic)
        .filter_map(window)
        .collect())
}
