use hangar_api::descriptions::WritingLanguage;
use hangar_api::jobs::{JobResult, Task};
use hangar_api::reviews::{Remark, Review};

use super::target::{self, Target, TargetArg};
use crate::commands::fleet::follow::no_answer;
use crate::commands::{models, one_of};
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::progress::Progress;
use crate::terminal::{Tone, printable};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: TargetArg,
    /// The language to advise in
    #[arg(long, value_parser = one_of::<WritingLanguage>(), default_value = "en")]
    language: WritingLanguage,
}

pub async fn run(Args { target, language }: Args, context: &Context) -> Outcome {
    let review = match target.find(context).await? {
        Target::Folder { folder, options } => {
            let ((model, ledger), _progress) =
                (models::own_model(context)?, Progress::start("Reviewing"));
            let prose = hangar_instructions::prose_of(&folder, &options);
            let material = (&*prose.files, prose.facts.as_deref());
            hangar_models::review::write(&model, &ledger, material, language).await?
        }
        Target::Checkout { client, id, .. } => {
            match target::run(&client, id, Task::Review { language }).await? {
                JobResult::Review { review } => review,
                _ => return Err(no_answer()),
            }
        }
    };
    context.report(&review, text)
}

fn text(Review { model, files, is_cut, remarks, dropped }: &Review) -> String {
    let remark = |Remark { kind, file, line, quote, advice }: &Remark| {
        let (place, kind) =
            (Tone::Strong.paint(&format!("{file}:{line}")), Tone::Warning.paint(&kind.to_string()));
        format!("{place}  {kind}\n  “{}”\n  {}\n\n", printable(quote), printable(advice))
    };
    let closing = [
        Some(format!(
            "Written by a model, {model}, which read {}. It may be wrong.",
            files.join(" and ")
        )),
        is_cut.then(|| "Only their first 24,000 characters were sent.".to_owned()),
        (*dropped > 0).then(|| format!("Remarks left out for want of an exact quote: {dropped}.")),
    ];
    let remarks = if remarks.is_empty() {
        "No remark.\n".into()
    } else {
        String::from_iter(remarks.iter().map(remark))
    };
    remarks + &Tone::Quiet.paint(&Vec::from_iter(closing.into_iter().flatten()).join(" "))
}
