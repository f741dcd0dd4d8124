use clap::Subcommand;
use hangar_api::checks::{CheckPurpose, NewCheck};
use hangar_api::commitments::{Commitment, CommitmentQuery, CommitmentState, NewCommitment};
use hangar_local::TokenFile;

use super::expectation::Flags;
use super::{Paging, Target, checks, view};
use crate::commands::project::{optional_slug, slug_or_here};
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::views::words::ago;

#[derive(Subcommand)]
pub enum Action {
    /// List the open commitments, newest first
    List(Filter),
    /// Write a commitment; `hangar checks add ID completion` gives it more criteria
    Add(Box<New>),
    /// Show a commitment, with what its checks last saw
    Show {
        /// As the list shows it
        id: String,
    },
    /// Close one as fulfilled, which is final
    #[command(alias = "fulfill")]
    Fulfil(Target),
    /// Close one that will not be kept, which is final
    Cancel(Target),
}

#[derive(clap::Args, Default)]
pub struct Filter {
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// The closed instead
    #[arg(long)]
    closed: bool,
    #[command(flatten)]
    paging: Paging,
}

#[derive(clap::Args)]
pub struct New {
    /// Up to 2,000 characters
    text: String,
    /// The project that it is for [default: that of its task, or else of this folder]
    #[arg(long)]
    project: Option<String>,
    /// The task that it belongs to
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// The commitment that it follows up
    #[arg(long, value_name = "ID")]
    follows: Option<String>,
    /// When it applies
    #[arg(long, value_name = "TEXT")]
    conditions: Option<String>,
    #[command(flatten)]
    criterion: Flags,
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let commitment = match action.unwrap_or(Action::List(Filter::default())) {
        Action::List(Filter { project, closed, paging }) => {
            let (project, limit) = (optional_slug(project, &client).await?, paging.limit());
            let query =
                CommitmentQuery { project, closed: Some(closed), limit, cursor: paging.cursor };
            return context.report(&client.commitments(&query).await?, |page| {
                view::page(
                    page,
                    list(&page.items),
                    "There is no such commitment. `hangar commitments add` writes one.",
                )
            });
        }
        Action::Add(new) => {
            let New { text, project, task, follows, conditions, criterion } = *new;
            let project = match (project, &task, &follows) {
                (None, Some(task), _) => client.task(task).await?.project.slug,
                (None, _, Some(earlier)) => client.commitment(earlier).await?.project.slug,
                (project, ..) => slug_or_here(project, &client).await?,
            };
            let mut checks = Vec::new();
            if let Some(expect) = criterion.given() {
                let expect =
                    checks::with_hash(expect, async || Ok(project.clone()), &client).await?;
                checks.push(NewCheck { purpose: CheckPurpose::Completion, expect });
            }
            client
                .write_commitment(&NewCommitment {
                    project,
                    text,
                    conditions,
                    task,
                    follows,
                    checks,
                })
                .await?
        }
        Action::Show { id } => client.commitment(&id).await?,
        Action::Fulfil(target) => client.fulfil_commitment(&target.id, target.seen()).await?,
        Action::Cancel(target) => client.cancel_commitment(&target.id, target.seen()).await?,
    };
    context.report(&commitment, shown)
}

pub fn list(commitments: &[Commitment]) -> String {
    view::blocks(commitments, shown)
}

fn shown(commitment: &Commitment) -> String {
    let facts = [
        Some(commitment.project.slug.clone()),
        commitment.task.as_ref().map(|id| format!("task {id}")),
        commitment.follows.as_ref().map(|id| format!("follows {id}")),
        Some(ago(commitment.changed_at)),
    ];
    let state = match commitment.state {
        _ if commitment.unverified => Tone::Bad.paint("not served: the audit log does not hold it"),
        CommitmentState::Fulfilled if commitment.by_criteria => {
            Tone::Good.paint("fulfilled by its criteria")
        }
        CommitmentState::Fulfilled => Tone::Good.paint("fulfilled"),
        state => Tone::Warning.paint(&state.to_string()),
    };
    let conditions =
        commitment.conditions.iter().map(|text| view::indented(&format!("Applies when: {text}")));
    let checks = commitment
        .checks
        .iter()
        .map(|it| format!("\n  {}", checks::shown(it).replace('\n', "\n  ")));
    format!(
        "{}  {}  {state}{}{}",
        Tone::Strong.paint(&commitment.id),
        view::facts(facts),
        view::indented(&commitment.text),
        conditions.chain(checks).collect::<String>()
    )
}
