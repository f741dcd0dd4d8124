//! Reads a checkout again, or all the roots.

use hangar_api::jobs::{JobFailureCode, JobProgress, JobResult};
use hangar_api::watch::WatchEventKind;

use super::{Job, Setback, failure};
use crate::agenda::Search;
use crate::pass::{self, Reason, Scope};

pub async fn run(job: Job<'_>) -> Result<JobResult, Setback> {
    let total = job.folder.as_ref().map(|_| 1);
    job.progress.set(Some(JobProgress::new(0, total)));
    let _turn = job.disk.acquire().await;
    let scope = match &job.folder {
        Some(folder) => Scope::Projects([(folder.clone(), WatchEventKind::FilesChanged)].into()),
        None => Scope::Roots(Search::ReadAll),
    };
    let progress = |progress| job.progress.set(Some(progress));
    let outcome = pass::run(job.worker, &scope, Reason::Request, progress).await;
    let outcome = outcome.map_err(|error| {
        let hint = match &error {
            pass::Error::Server(error) => error.hint(),
            pass::Error::Project { .. } => "The worker tries it again by itself".to_owned(),
            pass::Error::Reader(_) => "If this lasts, restart the machine's worker".to_owned(),
        };
        let retry = !matches!(error, pass::Error::Project { .. });
        Setback { failure: failure(JobFailureCode::Other, error, hint), retry }
    })?;
    if job.folder.is_none()
        && let Some(culprit) = job.worker.checkouts.borrow().suspects.culprit()
    {
        let error = format!("`{}` was left out, since reading it fails", culprit.display());
        let hint = "The other checkouts were stored. The worker's log has the cause";
        return Err(failure(JobFailureCode::Other, error, hint).into());
    }
    if let Some(folder) = job.folder.filter(|folder| !outcome.found.contains(folder)) {
        let error = format!("`{}` no longer holds a project", folder.display());
        let hint = "If it has moved, rescan the machine";
        return Err(failure(JobFailureCode::FolderUnavailable, error, hint).into());
    }
    match outcome.refusal {
        Some(refusal) => {
            let hint = "Any other checkouts were stored. Check that the server is of this release";
            Err(failure(JobFailureCode::Other, refusal, hint).into())
        }
        None => Ok(JobResult::Rescan { saved: outcome.saved }),
    }
}
