//! Has Hangar find memory: in the owner's turns, in the journal, or in instruction files.

use clap::Subcommand;
use hangar_api::jobs::{Job, JobResult, NewJob, Task};
use hangar_api::studies::{StudyPlan, StudyPurpose, StudyRequest};
use hangar_client::Client;

use super::delivery::this_machine;
use crate::commands::fleet::follow;
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, Tone};
use crate::views;
use crate::views::words::{count, number};

#[derive(Subcommand)]
pub enum Action {
    /// Propose the rules that AGENTS.md, CLAUDE.md and the agents' memory files hold; needs no model
    Adopt(AdoptArgs),
    /// Have the model look for rules in your unread turns now, without waiting for a quiet moment
    Extract(StudyArgs),
    /// Have the model look for decisions in the journal and your turns, 12 records a call
    Episodes(StudyArgs),
}

#[derive(clap::Args)]
pub struct AdoptArgs {
    /// Only this project [default: your own projects on the machine]
    #[arg(long)]
    project: Option<String>,
    /// The machine that has the files [default: this one, or the project's]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Leave the agents' own memory files unread
    #[arg(long)]
    no_agent_files: bool,
}

#[derive(clap::Args)]
pub struct StudyArgs {
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// Make at most this many calls [default: as many as today's cap leaves]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    calls: Option<u32>,
    /// Only count the calls
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(action: Action, client: &Client, context: &Context) -> Outcome {
    match action {
        Action::Adopt(args) => adopt(args, client, context).await,
        Action::Extract(args) => study(StudyPurpose::Extract, args, client, context).await,
        Action::Episodes(args) => study(StudyPurpose::Episodes, args, client, context).await,
    }
}

async fn adopt(args: AdoptArgs, client: &Client, context: &Context) -> Outcome {
    let (machine, checkout) = match optional_slug(args.project, client).await? {
        None => {
            (if let Some(name) = args.machine { name } else { this_machine(context).await? }, None)
        }
        Some(slug) => {
            let mut present = client
                .project(&slug)
                .await?
                .checkouts
                .into_iter()
                .filter(|it| it.missing_since.is_none());
            let checkout =
                present.find(|it| args.machine.as_ref().is_none_or(|name| *name == it.machine));
            let hint = format!("`hangar show {slug}` lists its checkouts");
            let checkout = checkout
                .ok_or_else(|| Failure::new(Exit::Refused, "It has no such checkout", hint))?;
            (checkout.machine, Some(checkout.id))
        }
    };
    let own = "\n        The memory files of Claude Code, Codex, Gemini CLI and OpenCode in your home folder.";
    terminal::note(&format!(
        "{}\n\
         Read    Once: AGENTS.md, CLAUDE.md, CLAUDE.local.md, GEMINI.md and .claude/rules.{}\n\
         Sent    To your server: the sentences that read like rules, with keys masked.\n\
         Kept    Those that are proposed. No agent gets one until you approve it.\n\
         Cost    None. No model is called, and no file is changed.\n",
        Tone::Strong.paint(&format!("The rules that are written down on {machine}")),
        if args.no_agent_files { "" } else { own },
    ));
    context.require("Read them?")?;
    let task = Task::Adopt { agent_files: !args.no_agent_files };
    let job = client.create_job(&NewJob { task, machine: Some(machine), checkout }).await?;
    let job = follow::follow(client, job).await?;
    context.report(&job, |job| summary(std::slice::from_ref(job)))?;
    Ok(follow::exit([&job]))
}

pub async fn study(
    purpose: StudyPurpose,
    args: StudyArgs,
    client: &Client,
    context: &Context,
) -> Outcome {
    let project = optional_slug(args.project, client).await?;
    let wanted = StudyRequest { purpose, project, most_calls: args.calls, dry_run: true };
    let plan = client.study(&wanted).await?;
    if args.dry_run || plan.calls == 0 {
        return context.report(&plan, |plan| estimate(purpose, plan));
    }
    if plan.calls_now > 0 {
        terminal::note(&estimate(purpose, &plan));
        context.require("Call the model?")?;
    }
    // No more than was agreed to, whatever has come in since.
    let agreed = StudyRequest { most_calls: Some(plan.calls_now), dry_run: false, ..wanted };
    let mut plan = client.study(&agreed).await?;
    for job in &mut plan.jobs {
        *job = follow::follow(client, job.clone()).await?;
    }
    context.report(&plan, |plan| {
        if plan.jobs.is_empty() { estimate(purpose, plan) } else { summary(&plan.jobs) }
    })?;
    Ok(follow::exit(&plan.jobs))
}

fn estimate(purpose: StudyPurpose, plan: &StudyPlan) -> String {
    if plan.calls == 0 && purpose == StudyPurpose::Synthesise {
        return "No observation is new. `hangar twin` names the next step.".to_owned();
    } else if plan.calls == 0 {
        let allow = format!("hangar memory allow AGENT {} --all", purpose.grant());
        return format!(
            "Nothing is unread. Your turns are found within a minute, once `{allow}` has allowed it."
        );
    }
    format!(
        "Unread: {}, which take {}. Today's cap on `{}` leaves {}. To be made now: {}.",
        count(plan.records, "record"),
        count(plan.calls, "call"),
        purpose.family(),
        number(plan.calls_left),
        number(plan.calls_now),
    )
}

fn summary(jobs: &[Job]) -> String {
    let has_proposed = jobs.iter().any(|job| match &job.result {
        Some(JobResult::Study { outcome, .. }) => outcome.proposed > 0,
        Some(JobResult::Adopt { adopted, .. }) => adopted.proposed > 0,
        _ => false,
    });
    let (words, command) = match jobs.first().map(|job| &job.task) {
        Some(Task::Study { purpose: StudyPurpose::Observe, .. }) => {
            ("Sum them up with", "hangar twin synthesise")
        }
        Some(Task::Study { purpose: StudyPurpose::Synthesise, .. }) => {
            ("Review them with", "hangar twin list")
        }
        _ => ("Review them with", "hangar approvals"),
    };
    let next = has_proposed.then(|| format!("{words} {}", Tone::Command.paint(command)));
    Vec::from_iter(jobs.iter().map(views::jobs::summary).chain(next)).join("\n")
}
