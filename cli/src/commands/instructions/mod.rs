//! `md check`, `md fix`, `md init`, `md review` and `md sync`.

mod review;
mod target;
mod view;

use clap::Subcommand;
use hangar_api::instructions::{InstructionAction, Plan, ProjectInstructions};
use hangar_api::scan::ProblemCode;
use serde::Serialize;

use self::target::{Target, TargetArg};
use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::summary::SummaryArg;
use crate::terminal::{self, Tone, printable};

#[derive(Subcommand)]
pub enum Command {
    /// List the paths, scripts, versions and variables that the files get wrong; exits 1 on a finding
    Check {
        #[command(flatten)]
        target: TargetArg,
        #[command(flatten)]
        summary: SummaryArg,
    },
    /// Have a model point out what is contradictory, vague or outdated; it takes one call
    Review(review::Args),
    /// Correct the findings that have one clear correction
    Fix(EditArgs),
    /// Add the managed block, and AGENTS.md and CLAUDE.md if they are missing
    Init(EditArgs),
    /// Bring the managed block up to date
    Sync(EditArgs),
}

#[derive(clap::Args)]
pub struct EditArgs {
    #[command(flatten)]
    target: TargetArg,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Checked {
    #[serde(flatten)]
    found: ProjectInstructions,
    /// Null for a folder.
    machine: Option<String>,
}

#[derive(Serialize)]
struct Edited {
    #[serde(flatten)]
    plan: Plan,
    path: String,
    machine: Option<String>,
    dry_run: bool,
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Check { target, summary } => {
                check(target.find(context).await?, &summary, context).await
            }
            Self::Review(args) => review::run(args, context).await,
            Self::Fix(args) => edit(InstructionAction::Fix, args, context).await,
            Self::Init(args) => edit(InstructionAction::Init, args, context).await,
            Self::Sync(args) => edit(InstructionAction::Sync, args, context).await,
        }
    }
}

async fn check(target: Target, summary: &SummaryArg, context: &Context) -> Outcome {
    let checked = Checked { found: target.check().await?, machine: target.machine() };
    context.report(&checked, |it| view::checked(&it.found, it.machine.as_deref()))?;
    summary.append(|| view::summary(&checked.found))?;
    let ProjectInstructions { files, findings, problems, .. } = &checked.found;
    for problem in problems {
        let heading = Tone::Warning.paint(&format!("{}:", problem.file));
        terminal::note(&format!("{heading} {}", printable(&problem.message)));
    }
    // A file that was not read must not pass for a sound one.
    let is_unread = problems.iter().any(|problem| {
        problem.code == ProblemCode::UnreadableFile
            && files.iter().any(|it| it.file == problem.file)
    });
    Ok(if findings.is_empty() && !is_unread { Exit::Success } else { Exit::Failed })
}

async fn edit(action: InstructionAction, args: EditArgs, context: &Context) -> Outcome {
    let target = args.target.find(context).await?;
    let found = target.check().await?;
    let plan = match found.plan(action).cloned() {
        Some(Plan { obstacle: Some(obstacle), .. }) => {
            return Err(target::failed(obstacle.error, obstacle.hint));
        }
        Some(plan) if args.dry_run => plan,
        Some(plan) => target.apply(&plan).await?,
        None => Plan { action, id: String::new(), changes: Vec::new(), obstacle: None },
    };
    let (path, machine) = (found.path.clone(), target.machine());
    let edited = Edited { plan, path, machine, dry_run: args.dry_run };
    context.report(&edited, |it| view::edited(&it.plan, &found, it.dry_run))
}
