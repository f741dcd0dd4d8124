//! Has this machine's model read turns or journal entries. An answer is on disk before it is sent.

use hangar_api::jobs::{JobFailureCode, JobResult};
use hangar_api::spend::HeldJob;
use hangar_api::studies::{Findings, StudyBrief, StudyPurpose};
use hangar_models::Model;
use hangar_models::study::Material;

use super::{Job, Setback, failure, guard};
use crate::capture::permit::Permit;
use crate::capture::turns;
use crate::{apart, journal};

pub async fn run(job: Job<'_>, purpose: StudyPurpose) -> Result<JobResult, Setback> {
    let brief = job.assignment.study.clone().filter(|_| purpose != StudyPurpose::Other);
    let (brief, home) = (brief.ok_or_else(guard::unknown_kind)?, &job.worker.home);
    let findings = match home.kept_answer(&brief.key) {
        Some(paid_for) => paid_for,
        None if brief.may_pay => {
            let key = brief.key.clone();
            let findings = ask(&job, purpose, brief).await?;
            if let Err(error) = home.keep_answer(&key, &findings) {
                journal::warn(format_args!("{error}. If the worker stops now, an answer is lost"));
            }
            findings
        }
        None => {
            let error = "The worker stopped during a call that may have been paid for";
            let hint = format!("`hangar jobs retry {}` pays for another", job.assignment.id);
            return Err(failure(JobFailureCode::WorkerLost, error, hint).into());
        }
    };
    Ok(JobResult::Study { findings: Some(findings), outcome: <_>::default() })
}

async fn ask(
    job: &Job<'_>,
    purpose: StudyPurpose,
    mut brief: StudyBrief,
) -> Result<Findings, Setback> {
    let (model, wanted) = (Model::of(&job.worker.home)?, std::mem::take(&mut brief.turns));
    let mut turns = Vec::new();
    if !wanted.is_empty() {
        let permit = Permit::fetch(job.worker).await.map_err(hangar_models::Error::from)?;
        let unread = |error: &dyn std::fmt::Display| {
            failure(
                JobFailureCode::NoConversation,
                error,
                "Check the agent's history there, and retry the job",
            )
        };
        let recalled = apart(move || turns::recall(&permit, purpose.grant(), &wanted)).await;
        turns = recalled.map_err(|error| unread(&error))?;
        if turns.is_empty() {
            return Err(
                unread(&"The turns are gone, have changed, or may no longer be read").into()
            );
        }
    }
    let material = Material::new(purpose, brief, turns);
    let charge =
        material.charge(HeldJob { id: job.assignment.id, attempt: job.assignment.attempt });
    material.study(&model, &job.worker.link.client(), charge).await.map_err(|error| match error {
        // A local model is often off for hours, which must not use up the job's attempts.
        hangar_models::Error::Unreachable(_) => {
            failure(JobFailureCode::NoModel, &error, error.hint()).into()
        }
        error => error.into(),
    })
}
