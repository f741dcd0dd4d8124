//! Has this machine's model review a checkout's instruction files.

use hangar_api::descriptions::WritingLanguage;
use hangar_api::jobs::JobResult;
use hangar_models::{Error, Model, review};
use hangar_scanner::Options;

use super::{Job, Setback};
use crate::apart;

pub async fn run(job: Job<'_>, language: WritingLanguage) -> Result<JobResult, Setback> {
    let (model, ledger) = (Model::of(&job.worker.home)?, job.worker.link.client());
    let folder = job.folder.ok_or(Error::NothingToReview)?;
    let options = Options { cache: job.worker.cache.clone(), ..Options::default() };
    let prose = apart(move || hangar_instructions::prose_of(&folder, &options)).await;
    let material = (&*prose.files, prose.facts.as_deref());
    Ok(JobResult::Review { review: review::write(&model, &ledger, material, language).await? })
}
