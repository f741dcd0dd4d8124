use clap::Subcommand;
use hangar_api::checks::{
    Check, CheckChange, CheckFinding, CheckList, CheckPurpose, CheckResult, CheckTrial,
    Expectation, LatestObservation, NewCheck, Observation,
};
use hangar_api::jobs::JobResult;
use hangar_client::Client;
use hangar_local::TokenFile;
use hangar_memory::check;
use serde_json::json;

use super::expectation::Flags;
use super::{Target, view};
use crate::commands::fleet::follow;
use crate::commands::one_of;
use crate::commands::project::slug_or_here;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{Tone, printable};
use crate::views::words::ago;

#[derive(Subcommand)]
pub enum Action {
    /// List the checks of a note, a decision or a commitment, with what they last saw
    List {
        /// The id of the note, decision or commitment
        unit: String,
    },
    /// Add a check to one
    Add {
        /// The id of the note, decision or commitment
        unit: String,
        /// A failure sets a note aside (grounds), leaves the unit out (applicability), opens an
        /// incident (violation), or keeps a commitment open (completion)
        #[arg(value_parser = one_of::<CheckPurpose>())]
        purpose: CheckPurpose,
        #[command(flatten)]
        flags: Flags,
    },
    /// Change a check's purpose, or what it expects
    Change {
        #[command(flatten)]
        target: Target,
        /// Another purpose
        #[arg(long, value_parser = one_of::<CheckPurpose>(), required_unless_present = "expectation")]
        purpose: Option<CheckPurpose>,
        #[command(flatten)]
        flags: Flags,
    },
    /// Remove a check; its incidents stay
    Remove {
        /// As `hangar checks list` shows it
        id: String,
    },
    /// Make a check now, in the project's live checkout; exit 1 unless it passes
    Try {
        /// The project [default: that of this folder]
        #[arg(long)]
        project: Option<String>,
        #[command(flatten)]
        flags: Flags,
    },
}

pub async fn run(action: Action, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match action {
        Action::List { unit } => context.report(&client.checks(&unit).await?, list),
        Action::Add { unit, purpose, flags } => {
            let expect =
                with_hash(flags.required()?, async || project_of(&unit, &client).await, &client)
                    .await?;
            let added = client.add_check(&unit, &NewCheck { purpose, expect }).await?;
            context.report(&added, |check| format!("{}\nAdded.", shown(check)))
        }
        Action::Change { target, purpose, flags } => {
            let expect = match flags.given() {
                Some(expect) => Some(
                    with_hash(expect, async || slug_or_here(None, &client).await, &client).await?,
                ),
                None => None,
            };
            let change = CheckChange { revision: target.seen().revision, purpose, expect };
            context.report(&client.change_check(&target.id, &change).await?, |check| {
                format!("{}\nChanged.", shown(check))
            })
        }
        Action::Remove { id } => {
            client.remove_check(&id).await?;
            context.report(&json!({ "removed": id }), |_| "Removed.".to_owned())
        }
        Action::Try { project, flags } => {
            let (expect, project) = (flags.required()?, slug_or_here(project, &client).await?);
            let expect = with_hash(expect, async || Ok(project.clone()), &client).await?;
            let finding = trial(project, expect.clone(), &client).await?;
            context.report(&finding, |finding| {
                let hash =
                    finding.found.iter().filter(|_| matches!(expect, Expectation::FileHash { .. }));
                let hash: String =
                    hash.map(|hash| format!("\nSHA-256: {}", printable(hash))).collect();
                format!(
                    "Expected: {}\n{}{hash}",
                    printable(&check::clause(&expect)),
                    outcome(finding)
                )
            })?;
            Ok(if finding.result == CheckResult::Pass { Exit::Success } else { Exit::Failed })
        }
    }
}

async fn trial(
    project: String,
    expect: Expectation,
    client: &Client,
) -> Result<CheckFinding, Failure> {
    let job = client.try_check(&CheckTrial { project, expect }).await?;
    match follow::result_of(client, job).await? {
        JobResult::TryCheck { finding, .. } => Ok(finding),
        _ => Err(follow::no_answer()),
    }
}

/// A hash that was left out is the one that the file has now.
pub async fn with_hash(
    expect: Expectation,
    project: impl AsyncFnOnce() -> Result<String, Failure>,
    client: &Client,
) -> Result<Expectation, Failure> {
    let Expectation::FileHash { path, sha256 } = &expect else { return Ok(expect) };
    if !sha256.is_empty() {
        return Ok(expect);
    }
    let finding = trial(project().await?, expect.clone(), client).await?;
    let unread = || {
        Failure::new(
            Exit::Failed,
            format!("The hash of `{path}` is {}", check::outcome(&finding)),
            "Give it with --is",
        )
    };
    Ok(Expectation::FileHash {
        path: path.clone(),
        sha256: finding.found.clone().ok_or_else(unread)?,
    })
}

async fn project_of(unit: &str, client: &Client) -> Result<String, Failure> {
    let project = match unit.split('-').next() {
        Some("c") => Some(client.commitment(unit).await?.project),
        Some("d") => client.decision(unit).await?.decision.project,
        _ => client.note(unit).await?.note.project,
    };
    slug_or_here(project.map(|project| project.slug), client).await
}

pub fn outcome(finding: &CheckFinding) -> String {
    let tone = match finding.result {
        CheckResult::Pass => Tone::Good,
        CheckResult::Fail => Tone::Bad,
        CheckResult::Unknown => Tone::Warning,
    };
    tone.paint(&check::outcome(finding))
}

/// Where it was seen, and in what state.
pub fn place(Observation { machine, folder, branch, head, .. }: &Observation) -> String {
    let state = [branch.clone(), head.as_ref().map(|head| format!("{head:.7}"))];
    let state = state.into_iter().flatten().collect::<Vec<_>>().join(" at ");
    format!("{machine}:{folder}{}", if state.is_empty() { state } else { format!(" ({state})") })
}

pub fn shown(check: &Check) -> String {
    let marks = [
        Some(format!("number {}", check.number)),
        Some(check.purpose.to_string()),
        check.automatic.then(|| "from its approval".to_owned()),
        check.muted.then(|| "counts again once it passes".to_owned()),
    ];
    let seen = |latest: &LatestObservation| {
        let marks =
            [(!latest.fresh, ", stale"), (!latest.decisive, ", not the live default branch")];
        let marks: String =
            marks.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words).collect();
        let when = format!("in {}, {}{marks}", place(&latest.observation), ago(latest.seen_at));
        format!("\n  {} {}", outcome(&latest.observation.finding), Tone::Quiet.paint(&when))
    };
    let seen = match check.latest.is_empty() {
        true => format!("\n  {}", Tone::Quiet.paint("not checked yet")),
        false => check.latest.iter().map(seen).collect(),
    };
    let marks = view::facts(marks);
    format!(
        "{}  {marks}\n  Expects: {}{seen}",
        Tone::Strong.paint(&check.id),
        printable(&check::clause(&check.expect))
    )
}

fn list(CheckList { items, awaited }: &CheckList) -> String {
    let mut parts: Vec<String> = items.iter().map(shown).collect();
    parts.extend((!awaited.is_empty()).then(|| {
        printable(&format!(
            "Its machine has yet to say which of these exist: {}",
            awaited.join(", ")
        ))
    }));
    if parts.is_empty() {
        "It has no check. `hangar checks add` makes one.".to_owned()
    } else {
        parts.join("\n\n")
    }
}
