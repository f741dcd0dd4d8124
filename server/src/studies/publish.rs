//! Puts a staged answer before the owner, as far as there is room.

use deadpool_postgres::Transaction;
use hangar_api::decisions::Parts;
use hangar_api::jobs::{JobFailureCode, JobState};
use hangar_api::notes::MAX_NOTE_CHARS;
use hangar_api::programs::AgentProgram;
use hangar_api::provenance::{FindingMethod, Provenance, Quote, TargetRule};
use hangar_api::refusal::RefusalCode;
use hangar_api::studies::{
    Candidate, Citation, Findings, MAX_QUOTES, MAX_TURN_CHARS, StudyPurpose,
};

use super::stored::{Delay, Study};
use crate::database::sql::Sql;
use crate::forgetting::Standing;
use crate::http::error::{ApiError, ApiResult};
use crate::proposals::{self, Held};
use crate::twin::{critic, questions};
use crate::{criteria, decisions, notes, quota};

const WAIT_MINUTES: i64 = 5;
const MOST_WAITING_CRITERIA: i64 = 30;

/// What keeps a study from being paid for, and from being published.
pub async fn obstacle(db: &impl Sql, study: &Study) -> ApiResult<Option<Delay>> {
    let refusal = |error: &str, hint: &str| ApiError::new(RefusalCode::Conflict, error, hint);
    let (code, refusal) = if let Err(quarantine) = Standing::as_stored(db).await?.require_clear() {
        (JobFailureCode::MemoryPaused, quarantine)
    } else if !quota::has_room_for_an_answer(db, study.project_id()).await? {
        (
            JobFailureCode::MemoryPaused,
            refusal("Memory has no room left", "Raise the limit with `hangar memory quota`"),
        )
    } else if study.purpose == StudyPurpose::Synthesise
        && criteria::waiting(db).await? >= MOST_WAITING_CRITERIA
    {
        (
            JobFailureCode::QueueFull,
            refusal("As many criteria wait as may", "Sign or veto some, with `hangar twin`"),
        )
    } else if study.purpose.proposes() && notes::queue_room(db, study.family.as_ref()).await? == 0 {
        let hint = "Approve or reject some, in the Inbox or with `hangar approvals`";
        (JobFailureCode::QueueFull, refusal("As many proposals wait in its project as may", hint))
    } else {
        return Ok(None);
    };
    Ok(Some(Delay::of(code, refusal, WAIT_MINUTES)))
}

/// Ends the job, or puts it off with the rest of its answer.
pub async fn publish(db: &Transaction<'_>, mut study: Study) -> ApiResult<()> {
    let mut findings = study.staged.take().unwrap_or_default();
    let delay = match study.purpose {
        StudyPurpose::Ask | StudyPurpose::Rehearse | StudyPurpose::Critique => {
            let grounds = questions::grounds(db, study.family.as_ref(), study.purpose).await?;
            let id = study.sources.first().map_or("", String::as_str);
            let kept = match study.purpose {
                StudyPurpose::Critique => {
                    critic::keep_findings(db, id, &grounds, &findings).await?
                }
                _ => questions::keep_draft(db, id, &grounds, &findings).await?.into(),
            };
            study.outcome.proposed = kept.try_into().unwrap_or(u32::MAX);
            None
        }
        _ => one_by_one(db, &mut study, &mut findings).await?,
    };
    if study.purpose == StudyPurpose::Synthesise {
        criteria::settle(db).await?;
    }
    study.staged = delay.as_ref().map(|_| findings);
    study.save(db).await?;
    match delay {
        Some(delay) => study.put_off(db, &delay, false).await,
        None => study.end(db, JobState::Succeeded, None).await,
    }
}

/// Takes candidates out of `findings` until none is left, or something is in the way.
async fn one_by_one(
    db: &Transaction<'_>,
    study: &mut Study,
    findings: &mut Findings,
) -> ApiResult<Option<Delay>> {
    let mut held = Held::load(db, study.family.as_ref()).await?;
    while let Some(candidate) = findings.candidates.first() {
        let quoted = Vec::from_iter(candidate.quotes.iter().map(|it| &*it.text));
        let is_repeat = study.purpose.proposes()
            && held.repeats(&candidate.text, candidate.target.as_deref(), &quoted);
        if let Some(delay) = obstacle(db, study).await?.filter(|_| !is_repeat) {
            return Ok(Some(delay));
        }
        let is_new = async {
            match study.purpose {
                _ if is_repeat => Ok(false),
                StudyPurpose::Observe => {
                    criteria::keep_observation(
                        db,
                        candidate,
                        &quotes(db, study, &candidate.quotes).await?,
                    )
                    .await
                }
                StudyPurpose::Synthesise => {
                    criteria::keep_inference(db, candidate, &study.sources).await
                }
                _ => {
                    held.add(
                        propose(db, study, candidate, &findings.model).await?,
                        &candidate.text,
                    );
                    Ok(true)
                }
            }
        };
        let counter = match is_new.await {
            Ok(true) => &mut study.outcome.proposed,
            Ok(false) => &mut study.outcome.repeats,
            Err(ApiError(refusal)) if refusal.code == RefusalCode::InvalidInput => {
                &mut study.outcome.dropped
            }
            Err(error) => return Err(error),
        };
        *counter = counter.saturating_add(1);
        findings.candidates.remove(0);
    }
    Ok(None)
}

/// One that is refused as invalid has written nothing.
async fn propose(
    db: &Transaction<'_>,
    study: &Study,
    candidate: &Candidate,
    model: &str,
) -> ApiResult<String> {
    let quotes = quotes(db, study, &candidate.quotes).await?;
    let Candidate {
        text,
        relation,
        target,
        place,
        conditions,
        exceptions,
        rationale,
        alternatives,
        ..
    } = candidate.clone();
    let is_plain =
        conditions.is_none() && exceptions.is_none() && text.chars().count() <= MAX_NOTE_CHARS;
    let (method, is_note) = match study.purpose {
        StudyPurpose::Distil => (FindingMethod::Distiller, true),
        StudyPurpose::Episodes => (FindingMethod::Episodes, false),
        _ => (FindingMethod::Extraction, is_plain),
    };
    let project_id =
        study.project_id().ok_or_else(|| ApiError::invalid("project", "it has none"))?;
    let id = if is_note {
        notes::propose_found(db, (Some(project_id), false), &text, place.as_deref()).await?
    } else {
        let parts = Parts {
            decision: Some(text),
            conditions,
            exceptions,
            rationale,
            alternatives,
            ..Parts::default()
        };
        decisions::propose(db, project_id, parts).await?
    };
    let target = target.map(|id| TargetRule { id, text: String::new() });
    let model = Some(model.to_owned());
    proposals::record(db, &id, &Provenance { method, model, relation, target, quotes }).await?;
    Ok(id)
}

/// Each must name something that the study read. Only the machine can tell if a turn's is exact.
async fn quotes(db: &impl Sql, study: &Study, citations: &[Citation]) -> ApiResult<Vec<Quote>> {
    let select = r"
        SELECT own.id, agent, at FROM turns JOIN captured_sessions AS own ON own.serial = turns.session
        WHERE turns.serial = ANY ($1) AND turns.serial::text = $3
        UNION ALL
        SELECT journal.id, name, at FROM journal JOIN agents ON agents.id = agent_id WHERE journal.id = ANY ($2) AND journal.id = $3";
    let unfit = || ApiError::invalid("quotes", "it takes one to three, of what the study read");
    let mut quotes = Vec::new();
    for Citation { record, text } in citations {
        let row =
            db.row(select, &[&study.turns, &study.sources, record]).await?.ok_or_else(unfit)?;
        let agent: String = row.try_get(1)?;
        let place = agent.parse().map_or(agent, |it: AgentProgram| it.name().to_owned());
        let text = text.chars().take(MAX_TURN_CHARS).collect();
        quotes.push(Quote { text, source: row.try_get(0)?, place, at: row.try_get(2)? });
    }
    if (1..=MAX_QUOTES).contains(&quotes.len()) { Ok(quotes) } else { Err(unfit()) }
}
