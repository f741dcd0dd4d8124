//! Changes an app, has one make a video, and sends a piece of one.

use base64::prelude::{BASE64_STANDARD, Engine};
use hangar_api::apps::{AppAction, VIDEO_APP};
use hangar_api::jobs::{JobClass, JobResult};
use hangar_api::videos::VideoOrder;
use hangar_apps::{Error, Helpers, Shelf};

use super::{Job, Setback, failure};

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        failure(error.code(), &error, error.hint()).into()
    }
}

pub async fn change(job: Job<'_>, app: &str, action: &AppAction) -> Result<JobResult, Setback> {
    Ok(JobResult::App { app: Shelf::of(&job.worker.home, app)?.act(action).await? })
}

pub async fn film(job: Job<'_>, order: &VideoOrder) -> Result<JobResult, Setback> {
    let folder = job.required_folder()?;
    let helpers = Helpers {
        ledger: job.worker.link.client(),
        may_call_model: job.policy.classes.contains(&JobClass::Model),
        on_progress: &|progress| job.progress.set(Some(progress)),
    };
    Ok(JobResult::Video {
        production: Shelf::of(&job.worker.home, VIDEO_APP)?
            .produce(order, &folder, &helpers)
            .await?,
    })
}

pub fn fetch(
    job: &Job<'_>,
    production: &str,
    file: &str,
    (offset, length): (u64, u32),
) -> Result<JobResult, Setback> {
    let bytes = Shelf::of(&job.worker.home, VIDEO_APP)?.read(production, file, offset, length)?;
    Ok(JobResult::Chunk { base64: Some(BASE64_STANDARD.encode(bytes)) })
}
