//! `advisories dismiss`, `snooze`, `undismiss` and `dismissed`.

use clap::Subcommand;
use hangar_api::advisories::{
    AdvisoryDismissal, AdvisoryDismissalList, AdvisoryQuery, NewAdvisoryDismissal,
};
use hangar_client::Client;
use hangar_local::TokenFile;

use super::folder::is_named;
use crate::commands::project;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views::words::ago;

#[derive(clap::Args)]
pub struct Target {
    /// The advisory's id, or an alias such as its CVE
    id: String,
    /// Only for this project, and not for all
    #[arg(long)]
    project: Option<String>,
}

#[derive(Subcommand)]
pub enum Action {
    /// Stop reporting an advisory for good
    Dismiss {
        #[command(flatten)]
        target: Target,
        /// Why it needs no attention
        #[arg(long)]
        reason: String,
    },
    /// Stop reporting an advisory for some days
    Snooze {
        #[command(flatten)]
        target: Target,
        /// For how long
        #[arg(long, value_name = "N", default_value_t = 30)]
        days: u32,
        /// Why it can wait
        #[arg(long)]
        reason: Option<String>,
    },
    /// Report a dismissed or snoozed advisory again
    Undismiss(Target),
    /// List the dismissed and snoozed advisories, with their reasons
    Dismissed,
}

impl Action {
    pub async fn run(self, context: &Context) -> Outcome {
        let client = context.client(TokenFile::Operator)?;
        let (target, reason, days) = match self {
            Self::Dismiss { target, reason } => (target, Some(reason), None),
            Self::Snooze { target, days, reason } => (target, reason, Some(days)),
            Self::Undismiss(target) => return undismiss(target, &client, context).await,
            Self::Dismissed => return context.report(&client.advisory_dismissals().await?, table),
        };
        let project = project::optional_slug(target.project, &client).await?;
        let wanted = NewAdvisoryDismissal { advisory: target.id, project, reason, days };
        context.report(&client.dismiss_advisory(&wanted).await?, |made| {
            Tone::Plain.paint(&format!(
                "{} is {} in {}.",
                made.advisory,
                standing(made),
                place(made)
            ))
        })
    }
}

async fn undismiss(target: Target, client: &Client, context: &Context) -> Outcome {
    let project = project::optional_slug(target.project, client).await?;
    let query = AdvisoryQuery {
        q: Some(target.id.clone()),
        project: project.clone(),
        dismissed: Some(true),
        ..<_>::default()
    };
    let packages = client.advisories(&query).await?.items;
    let named: Vec<_> =
        packages.iter().flat_map(|it| &it.versions).flat_map(|it| &it.advisories).collect();
    let mut dismissals = client.advisory_dismissals().await?.items;
    dismissals.retain(|dismissal| {
        dismissal.advisory.eq_ignore_ascii_case(&target.id)
            || named.iter().any(|it| is_named(it, &target.id) && is_named(it, &dismissal.advisory))
    });
    let is_for_all = dismissals.iter().any(|dismissal| dismissal.project.is_none());
    dismissals.retain(|dismissal| project.is_none() || dismissal.project == project);
    if dismissals.is_empty() {
        let (message, hint) = if is_for_all {
            ("is dismissed for all projects, and not for one", "Leave out --project")
        } else {
            ("is not dismissed or snoozed", "`hangar advisories dismissed` lists those that are")
        };
        return Err(Failure::new(Exit::Refused, format!("`{}` {message}", target.id), hint));
    }
    for dismissal in &dismissals {
        client.restore_advisory(dismissal.id).await?;
    }
    context.report(&AdvisoryDismissalList { items: dismissals }, |ended| {
        let line = |it: &AdvisoryDismissal| {
            Tone::Plain.paint(&format!(
                "{} is no longer {} in {}.",
                it.advisory,
                if it.until.is_some() { "snoozed" } else { "dismissed" },
                place(it)
            )) + "\n"
        };
        ended.items.iter().map(line).collect()
    })
}

fn standing(dismissal: &AdvisoryDismissal) -> String {
    dismissal.until.map_or_else(
        || "dismissed".to_owned(),
        |until| format!("snoozed until {}", until.strftime("%F")),
    )
}

fn place(dismissal: &AdvisoryDismissal) -> String {
    dismissal.project.clone().unwrap_or_else(|| "all projects".to_owned())
}

fn table(dismissals: &AdvisoryDismissalList) -> String {
    if dismissals.items.is_empty() {
        return "No advisory is dismissed or snoozed.".to_owned();
    }
    let row = |it: &AdvisoryDismissal| {
        [
            (Tone::Strong, it.advisory.clone()),
            (Tone::Plain, place(it)),
            (Tone::Plain, standing(it)),
            (Tone::Quiet, ago(it.dismissed_at)),
            (Tone::Plain, it.reason.clone().unwrap_or_default()),
        ]
    };
    let columns = [
        Column::new("Advisory"),
        Column::new("In").between(12, 40),
        Column::new("State"),
        Column::new("Since").optional(1),
        Column::new("Reason").between(16, 400),
    ];
    table::render(columns, dismissals.items.iter().map(row))
}
