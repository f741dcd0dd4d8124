use hangar_models::evaluation::{self, Score};
use serde::Serialize;

use super::own_model;
use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone, printable};
use crate::views::words::count;

#[derive(clap::Args)]
pub struct Args {
    /// Only the first so many; 1 shows whether the model answers at all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
}

#[derive(Serialize)]
struct Report {
    model: String,
    #[serde(flatten)]
    score: Score,
}

pub async fn run(Args { limit }: Args, context: &Context) -> Outcome {
    let (model, ledger) = own_model(context)?;
    let (mut all, mut score) = (evaluation::conversations(), Score::default());
    all.truncate(limit.map_or(usize::MAX, |limit| limit as usize));
    terminal::note(&format!(
        "It takes {} of the family `rehearse`, and one more for each answer that is cut off.",
        count(all.len(), "call")
    ));
    let mut stopped = None;
    let progress = Progress::start("Asking");
    for (done, conversation) in all.iter().enumerate() {
        progress.count("Asking", done, all.len());
        progress.detail(conversation.name);
        let following = u32::try_from(all.len() - done - 1).unwrap_or(u32::MAX);
        match score.add(&model, &ledger, conversation, following).await {
            Ok(()) => {}
            Err(error) if done == 0 => return Err(error.into()),
            // What was paid for is still shown.
            Err(error) => {
                stopped = Some(error);
                break;
            }
        }
    }
    drop(progress);
    context.report(&Report { model: model.label(), score }, |Report { model, score }| {
        let Score { conversations, rules, rules_found, remarks, remarks_taken, dropped, unusable } =
            score;
        terminal::fields(
            Tone::Strong.paint(&format!(
                "{}, on {}",
                printable(model),
                count(*conversations, "model-labelled conversation")
            )),
            [
                ("Rules found", Some(format!("{rules_found} of {rules}"))),
                ("Remarks taken for rules", Some(format!("{remarks_taken} of {remarks}"))),
                ("Candidates dropped", Some(dropped.to_string())),
                ("Answers of no use", Some(unusable.to_string())),
            ],
        )
    })?;
    stopped.map_or(Ok(Exit::Success), |error| Err(error.into()))
}
