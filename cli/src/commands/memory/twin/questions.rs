use clap::{Subcommand, ValueEnum};
use hangar_api::questions::{Grade, Question, QuestionQuery, QuestionState, Rehearsal};
use hangar_client::Client;
use serde_json::json;

use super::{aside, await_answer, status};
use crate::commands::memory::{Paging, view};
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::views::words::ago;

#[derive(Subcommand)]
pub enum Action {
    /// List what agents asked, with the answers that the Twin drafted; no agent gets those
    Questions {
        /// Those that you rehearsed instead
        #[arg(long)]
        rehearsed: bool,
        #[command(flatten)]
        paging: Paging,
    },
    /// Say whether a draft is what you would have answered
    Grade { id: String, verdict: Verdict },
    /// Remove a question
    Dismiss { id: String },
    /// See how the Twin would answer a question; makes one call
    Rehearse {
        question: String,
        /// Also use this project's criteria and decisions
        #[arg(long)]
        project: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Verdict {
    Agree,
    Disagree,
}

pub async fn run(action: Action, client: &Client, context: &Context) -> Outcome {
    match action {
        Action::Questions { rehearsed, paging } => {
            let query = QuestionQuery {
                rehearsed: Some(rehearsed),
                limit: paging.limit(),
                cursor: paging.cursor,
            };
            let figures = status::figures(client.twin().await?.ask).filter(|_| !rehearsed);
            let figures = figures.map(|it| format!("\n\nSo far: {it}.")).unwrap_or_default();
            context.report(&client.questions(&query).await?, |page| {
                view::page(
                    page,
                    view::blocks(&page.items, shown) + &figures,
                    "Nothing has been asked.",
                )
            })
        }
        Action::Grade { id, verdict } => context
            .report(&client.grade(&id, Grade { agreed: verdict == Verdict::Agree }).await?, shown),
        Action::Dismiss { id } => {
            client.dismiss_question(&id).await?;
            context.report(&json!({ "id": id }), |_| "Removed.".to_owned())
        }
        Action::Rehearse { question, project } => {
            let project = optional_slug(project, client).await?;
            let asked = client.rehearse(&Rehearsal { question, project }).await?;
            await_answer(asked.job, client).await?;
            context.report(&client.question(&asked.id).await?, shown)
        }
    }
}

fn shown(it: &Question) -> String {
    let grade =
        it.agreed.map(|agreed| if agreed { "you agreed" } else { "you disagreed" }.to_owned());
    let project = it.project.as_ref().map(|project| project.slug.clone());
    let facts = view::facts([
        project,
        Some(format!("from {}", view::author(it.asked_by.as_ref()))),
        Some(ago(it.at)),
        grade,
    ]);
    let answer = match (it.state, &it.draft) {
        (_, Some(draft)) => {
            format!("Draft by a model, {}: {draft}", it.model.as_deref().unwrap_or("unnamed"))
        }
        (QuestionState::Waiting, _) => "It waits for a model.".to_owned(),
        (QuestionState::Drafted, _) => "Its draft went with what it cited.".to_owned(),
        (QuestionState::Abstained, _) => "No draft: nothing that you hold answers it.".to_owned(),
    };
    let cited = String::from_iter(
        it.citations.iter().map(|rule| aside(&format!("{}: {}", rule.id, rule.text))),
    );
    format!(
        "{}  {facts}{}{}{cited}",
        Tone::Strong.paint(&it.id),
        view::indented(&it.text),
        view::indented(&answer)
    )
}
