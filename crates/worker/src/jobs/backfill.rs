//! Reads history from before a grant, once the owner has confirmed a preview of just that.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hangar_api::capture::{
    BackfillPlan, BackfillRange, Backfilled, CaptureBatch, Covered, Periods,
};
use hangar_api::consent::Grant;
use hangar_api::jobs::{JobFailureCode, JobProgress, JobResult};
use hangar_history::{Cursor, Error, Limit, RecordId, Stop, Stores, Transcript};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use tokio::time::sleep;

use super::{Job, Setback, failure};
use crate::apart;
use crate::capture::permit::{Permit, Placed};
use crate::capture::{Allowance, batches, turns};

const BUDGET_GLANCE: Duration = Duration::from_secs(1);

/// `[from, until)` by the server's clock.
#[derive(Clone, Copy)]
struct Days {
    from: Timestamp,
    until: Timestamp,
}

struct Session {
    transcript: Transcript,
    placed: Placed,
    cursor: Cursor,
    /// The time of the last record that was read.
    latest: Option<Timestamp>,
    has_gap: bool,
    compacted_at: Option<Timestamp>,
}

pub async fn run(
    job: Job<'_>,
    range: &BackfillRange,
    confirmed: Option<&str>,
) -> Result<JobResult, Setback> {
    job.progress.set(Some(JobProgress::new(0, None)));
    let (permit, asked, days) = (permit(&job, range).await?, range.clone(), Days::of(range));
    let sessions = apart(move || choose(&permit, &asked, days)).await.map_err(unreadable)?;
    let plan = preview(range, &sessions);
    match confirmed {
        None => Ok(JobResult::BackfillPreview { plan }),
        Some(id) if id == plan.id => {
            Ok(JobResult::Backfill { read: read(&job, range, sessions, plan.sessions).await? })
        }
        Some(_) => Err(setback(
            "The sessions of those days, or what is allowed, have changed since the preview",
            "Ask for a new preview",
        )),
    }
}

impl Days {
    fn of(range: &BackfillRange) -> Self {
        let start = |day: Date| Offset::UTC.to_timestamp(day.into());
        Self {
            from: start(range.from).unwrap_or(Timestamp::MIN),
            until: range.until.tomorrow().and_then(start).unwrap_or(Timestamp::MAX),
        }
    }
}

async fn permit(job: &Job<'_>, range: &BackfillRange) -> Result<Arc<Permit>, Setback> {
    let permit = Permit::fetch(job.worker).await.map_err(refused)?;
    match permit.source(range.agent) {
        Some(_) => Ok(permit.into()),
        None => Err(not_allowed(range)),
    }
}

/// The sessions that went on in those days, and began before one of their grants.
fn choose(permit: &Permit, range: &BackfillRange, days: Days) -> Result<VecDeque<Session>, Error> {
    let listed = Stores::from_environment().map(|stores| stores.transcripts(range.agent));
    let mut listed = listed.transpose()?.unwrap_or_default();
    listed.retain(|transcript| permit.told(transcript.mark.modified) >= days.from);
    listed.sort_by_key(|transcript| transcript.key.to_string());
    let session = |transcript: Transcript| {
        let placed = permit.place(range.agent, transcript.head().ok()??)?;
        let head = &placed.head;
        let is_wanted = range.project.as_ref().is_none_or(|slug| *slug == placed.checkout.project)
            && !permit.began_after(head, days.until)
            && !permit.began_after(head, placed.periods.beginnings().max()?);
        let cursor = Cursor::default();
        is_wanted.then_some(Session {
            transcript,
            placed,
            cursor,
            latest: None,
            has_gap: false,
            compacted_at: None,
        })
    };
    Ok(listed.into_iter().filter_map(session).collect())
}

/// Sizes are no part of its id, so a session that is still going on does not void it.
fn preview(range: &BackfillRange, sessions: &VecDeque<Session>) -> BackfillPlan {
    let BackfillRange { agent, from, until, .. } = range;
    let id = sessions.iter().fold(RecordId::of(format!("{agent} {from} {until}")), |id, it| {
        let Placed { checkout, periods, .. } = &it.placed;
        id.and(format!("{} {} {periods:?}", it.transcript.key, checkout.id))
    });
    let own = sessions.iter().filter(|it| !it.placed.head.is_subagent);
    let calls = own.flat_map(|it| Grant::OF_TURNS.map(|grant| it.placed.periods.of_turns(grant)));
    BackfillPlan {
        id: id.to_string(),
        sessions: count(sessions.iter().filter(|it| !it.placed.head.is_subagent).count()),
        bytes: sessions.iter().map(|session| session.placed.head.bytes).sum(),
        model_calls: count(calls.flatten().count()),
    }
}

async fn read(
    job: &Job<'_>,
    range: &BackfillRange,
    mut sessions: VecDeque<Session>,
    total: u32,
) -> Result<Backfilled, Setback> {
    let (mut done, budget, days) =
        (Backfilled::default(), &job.worker.history_budget, Days::of(range));
    while !sessions.is_empty() {
        job.progress.set(Some(JobProgress::new(done.sessions, Some(total))));
        let permit = permit(job, range).await?;
        let periods = |checkout| permit.source(range.agent).map(|it| it.periods(checkout));
        if sessions.iter().any(|it| periods(it.placed.checkout.id) != Some(it.placed.periods)) {
            return Err(not_allowed(range));
        }
        let Some(mut allowance) = budget.for_backfill(Instant::now()) else {
            sleep(BUDGET_GLANCE).await;
            continue;
        };
        let batches;
        (batches, sessions, done, allowance) = apart(move || {
            (
                pass(&permit, days, &mut sessions, &mut done, &mut allowance),
                sessions,
                done,
                allowance,
            )
        })
        .await;
        budget.settle(allowance);
        for batch in batches.map_err(unreadable)? {
            let batch = CaptureBatch { backfill: Some(job.assignment.id), ..batch };
            job.worker.link.client().send_capture(&batch).await.map_err(refused)?;
            done.facts = done.facts.saturating_add(count(batch.facts.len()));
        }
    }
    Ok(done)
}

fn pass(
    permit: &Permit,
    days: Days,
    sessions: &mut VecDeque<Session>,
    done: &mut Backfilled,
    allowance: &mut Allowance,
) -> Result<Vec<CaptureBatch>, Error> {
    let mut all = Vec::new();
    while let Some(mut session) = sessions.pop_front() {
        let (transcript, placed) = (&session.transcript, &session.placed);
        let facts = placed.periods.facts.map(|_| days.from);
        let when = (Periods { receipts: Some(days.from), facts, ..Periods::default() }, days.until);
        let read = permit.read((transcript, placed), when, &session.cursor, allowance.limit());
        let (reading, gathered) = match read {
            // Agents delete their old sessions.
            Err(_) if !transcript.file.exists() => continue,
            other => other?,
        };
        let mut marks = Vec::new();
        let grants =
            Grant::OF_TURNS.into_iter().filter(|it| placed.periods.of_turns(*it).is_some());
        let (earlier, same) =
            (session.compacted_at, Limit { bytes: reading.bytes, deadline: None });
        for grant in grants {
            session.compacted_at = earlier;
            let (when, from) =
                ((grant, days.from..days.until), (&session.cursor, &mut session.compacted_at));
            let (again, found) = turns::read(permit, (transcript, &placed.head), when, from, same)?;
            allowance.spend(again.bytes);
            marks.extend(found);
        }
        allowance.spend(reading.bytes);
        done.bytes += reading.bytes;
        session.cursor = reading.cursor;
        session.latest = session.latest.max(gathered.latest);
        session.has_gap |= gathered.has_gap;
        let covered = batches::covered(transcript.agent, placed, days.from, session.latest, None)
            .filter(|_| reading.stop == Stop::End && !session.has_gap)
            .map(|it| Covered { until: it.until.min(days.until), ..it });
        all.extend(batches::split(transcript.agent, placed, (gathered, marks), covered));
        match reading.stop {
            Stop::Limit => sessions.push_front(session),
            _ => done.sessions += u32::from(!placed.head.is_subagent),
        }
        if allowance.is_spent() {
            break;
        }
    }
    Ok(all)
}

fn count(items: usize) -> u32 {
    items.try_into().unwrap_or(u32::MAX)
}

fn setback(error: impl std::fmt::Display, hint: impl std::fmt::Display) -> Setback {
    failure(JobFailureCode::Other, error, hint).into()
}

fn not_allowed(range: &BackfillRange) -> Setback {
    let error = format!("Capture from {} is no longer allowed as it was", range.agent.name());
    setback(error, "See `hangar memory status`, and ask for a new preview")
}

fn refused(error: hangar_client::Error) -> Setback {
    setback(&error, error.hint())
}

fn unreadable(error: Error) -> Setback {
    setback(error, "Check its permissions, and run the backfill again. Nothing is stored twice")
}
