//! Putting a question to the catalog's machines, and naming those that gave no answer.

use std::path::PathBuf;

use hangar_api::inquiries::{Answer, Inquiry, NewInquiry};
use hangar_api::jobs::{Job, JobResult, JobState, Task};
use hangar_api::search::{ProjectHits, SearchQuery};
use hangar_client::Client;
use hangar_local::TokenFile;
use serde::Serialize;

use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::Failure;
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone, printable};
use crate::views::words::count;

/// A folder to look in or, without one, a part of the catalog.
#[derive(clap::Args)]
pub struct Place {
    /// Look in this folder, with no server [default: the whole catalog]
    #[arg(value_name = "PATH")]
    pub path: Option<PathBuf>,
    /// Only this project of the catalog: a slug, a name or part of either
    #[arg(long, conflicts_with = "path", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    project: Option<String>,
    /// Only this machine of the catalog
    #[arg(long, value_name = "NAME", conflicts_with = "path")]
    machine: Option<String>,
}

/// The part of the catalog that a [`Place`] without a path means.
pub struct Part {
    pub client: Client,
    /// A slug.
    pub project: Option<String>,
    pub machine: Option<String>,
}

/// A machine whose answer is missing, or lacks some checkouts.
#[derive(Serialize)]
pub struct Unanswered {
    pub machine: String,
    pub error: String,
    pub hint: String,
}

impl Place {
    pub async fn part(&self, context: &Context) -> Result<Part, Failure> {
        let client = context.client(TokenFile::Operator).map_err(|failure| Failure {
            hint: format!(
                "Name a folder, such as `.`, to look there with no server. {}",
                failure.hint
            ),
            ..failure
        })?;
        let project = optional_slug(self.project.clone(), &client).await?;
        Ok(Part { client, project, machine: self.machine.clone() })
    }
}

impl Part {
    /// Has the machines do `task`, shows their progress, and returns once those online are done.
    pub async fn ask(&self, task: Task) -> Result<Vec<Unanswered>, Failure> {
        self.inquire(task, None, |_| Ok(())).await
    }

    /// The same for a search, whose hits go to `take` as they come.
    pub async fn search(
        &self,
        query: SearchQuery,
        take: impl FnMut(Answer<ProjectHits>) -> Result<(), Failure>,
    ) -> Result<Vec<Unanswered>, Failure> {
        self.inquire(Task::Search, Some(query), take).await
    }

    async fn inquire(
        &self,
        task: Task,
        search: Option<SearchQuery>,
        mut take: impl FnMut(Answer<ProjectHits>) -> Result<(), Failure>,
    ) -> Result<Vec<Unanswered>, Failure> {
        let wanted = NewInquiry {
            task,
            search,
            project: self.project.clone(),
            machine: self.machine.clone(),
        };
        let id = self.client.inquire(&wanted).await?.id;
        let mut progress = Progress::start("Asking the machines");
        loop {
            let mut inquiry = self.client.read_inquiry(id).await?;
            if !inquiry.hits.is_empty() {
                drop(progress);
                inquiry.hits.drain(..).try_for_each(&mut take)?;
                progress = Progress::start("Asking the machines");
            }
            if inquiry.settled {
                return Ok(unanswered(inquiry));
            }
            let running = || inquiry.jobs.iter().filter_map(|job| job.progress);
            let total: u32 = running().filter_map(|so_far| so_far.total).sum();
            if total > 0 {
                progress.count(
                    "Reading",
                    running().map(|so_far| so_far.done as usize).sum(),
                    total as usize,
                );
            }
        }
    }
}

fn unanswered(inquiry: Inquiry) -> Vec<Unanswered> {
    let unasked = inquiry.unasked.into_iter().map(|unasked| Unanswered {
        machine: unasked.machine,
        error: unasked.refusal.error,
        hint: unasked.refusal.hint,
    });
    unasked.chain(inquiry.jobs.into_iter().filter_map(shortfall)).collect()
}

fn shortfall(job: Job) -> Option<Unanswered> {
    let (error, hint) = match (job.state, job.result, job.failure) {
        (
            JobState::Succeeded,
            Some(JobResult::Examined { unreached, unreached_total: total @ 1.., .. }),
            _,
        ) => (
            format!(
                "It could not read {}, such as `{}`",
                count(total, "checkout"),
                unreached.first()?
            ),
            "Plug in its drive, or run `hangar machine add-root FOLDER` there".to_owned(),
        ),
        (JobState::Succeeded, ..) => return None,
        (JobState::Failed, _, Some(failure)) => (failure.error, failure.hint),
        (JobState::Queued | JobState::Running, ..) => (
            "It is offline".to_owned(),
            "Anything shown for it is from its last answer. It answers when it is back".to_owned(),
        ),
        (state, ..) => (format!("Its job was {state}"), "Ask again".to_owned()),
    };
    Some(Unanswered { machine: job.machine, error, hint })
}

/// Says on stderr which machines the answer lacks.
pub fn warn(unanswered: &[Unanswered]) {
    for Unanswered { machine, error, hint } in unanswered {
        let heading = Tone::Warning.paint(&format!("No full answer from {machine}:"));
        terminal::note(&format!("{heading} {}. {}", printable(error), Tone::Quiet.paint(hint)));
    }
}
