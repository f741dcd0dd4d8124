use std::time::{Duration, Instant};

use hangar_api::descriptions::{DescriptionRequest, ModelDescription, WritingLanguage};
use hangar_api::jobs::{Job, JobResult};
use hangar_api::refusal::RefusalCode;
use hangar_client::{Client, Error};
use hangar_local::TokenFile;
use serde::Serialize;
use serde_json::json;

use crate::commands::fleet::follow;
use crate::commands::one_of;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::terminal::{Tone, printable};
use crate::views;
use crate::views::words::ago;

/// How long this machine's worker may take to report a model that was just connected.
const REPORT_PATIENCE: Duration = Duration::from_secs(8);
const GLANCE: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArg,
    /// Call the model even if nothing that it would read has changed
    #[arg(long)]
    force: bool,
    /// The language to write in
    #[arg(long, value_parser = one_of::<WritingLanguage>(), default_value = "en")]
    language: WritingLanguage,
    /// The machine whose model writes it [default: one that is online, and has the project]
    #[arg(long)]
    machine: Option<String>,
    /// Remove what models wrote of it, and call none
    #[arg(long, conflicts_with_all = ["force", "language", "machine"])]
    remove: bool,
}

#[derive(Serialize)]
struct Described {
    #[serde(flatten)]
    description: ModelDescription,
    /// Whether it is an earlier one, and no call was made.
    cached: bool,
}

pub async fn run(
    Args { project, force, language, machine, remove }: Args,
    context: &Context,
) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let slug = project.slug(&client).await?;
    if remove {
        client.remove_descriptions(&slug).await?;
        return context.report(&json!({ "slug": slug }), |_| {
            format!("{slug} has no description by a model.")
        });
    }
    let job =
        queue(&client, &slug, &DescriptionRequest { language, force, machine }, context).await?;
    let job = follow::follow(&client, job).await?;
    if !job.state.is_finished() {
        return context.report(&job, views::jobs::summary);
    }
    let cached = follow::result_of(&client, job).await? == JobResult::Describe { written: None };
    let mut written = client.project(&slug).await?.model_descriptions.into_iter();
    let description = written.find(|it| it.language == language).ok_or_else(follow::no_answer)?;
    context.report(&Described { description, cached }, |Described { description: it, cached }| {
        let more = if *cached { " Nothing has changed since; --force asks again." } else { "" };
        let label =
            format!("Written by a model, {}, {}.{more}", printable(&it.model), ago(it.written_at));
        format!("{}\n{}", printable(&it.text), Tone::Quiet.paint(&label))
    })
}

async fn queue(
    client: &Client,
    slug: &str,
    wanted: &DescriptionRequest,
    context: &Context,
) -> Result<Job, Failure> {
    let has_own = context.home().is_ok_and(|home| home.policy().is_ok_and(|it| it.model.is_some()));
    let deadline = Instant::now() + REPORT_PATIENCE;
    loop {
        match client.describe(slug, wanted).await {
            Err(Error::Refused(it))
                if it.code == RefusalCode::NoModel && has_own && Instant::now() < deadline =>
            {
                tokio::time::sleep(GLANCE).await;
            }
            reply => return Ok(reply?),
        }
    }
}
