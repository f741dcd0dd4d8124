use clap::Subcommand;
use hangar_api::spend::{CallFamily, CapSource, MAX_CAP, Rate, Spend, SpendChange};
use hangar_local::TokenFile;

use crate::commands::one_of;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::table::{self, Column};
use crate::terminal::{Tone, printable};
use crate::views::words::{count, number, sparkline};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Set how many calls a day a family may make
    Cap {
        #[arg(value_parser = one_of::<CallFamily>())]
        family: CallFamily,
        /// 0 switches it off
        #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_CAP)), required_unless_present = "reset")]
        calls: Option<u32>,
        /// Go back to the factory's
        #[arg(long, conflicts_with = "calls")]
        reset: bool,
    },
    /// Stop every call, on every machine
    Pause,
    /// Allow calls again
    Resume,
    /// Say what a million of a model's tokens cost, in your currency
    Rate {
        model: String,
        #[arg(required_unless_present = "reset")]
        input: Option<f64>,
        #[arg(required_unless_present = "reset")]
        output: Option<f64>,
        /// Remove its rate
        #[arg(long, conflicts_with = "input")]
        reset: bool,
    },
    /// Say where a day begins, such as Europe/Madrid
    TimeZone { name: String },
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let mut change = SpendChange::default();
    match args.action {
        None => return context.report(&client.spend().await?, text),
        Some(Action::Cap { family, calls, .. }) => {
            change.caps = [(family.to_string(), calls)].into()
        }
        Some(Action::Pause) => change.paused = Some(true),
        Some(Action::Resume) => change.paused = Some(false),
        Some(Action::Rate { model, input, output, .. }) => {
            change.rates =
                [(model, input.zip(output).map(|(input, output)| Rate { input, output }))].into();
        }
        Some(Action::TimeZone { name }) => change.time_zone = Some(name),
    }
    context.report(&client.change_spend(&change).await?, text)
}

fn text(spend: &Spend) -> String {
    let calls = Vec::from_iter(spend.days.iter().map(|day| day.calls));
    let history = format!(
        "{} in 30 days  {}\nA day begins at midnight in {}.",
        count(calls.iter().sum::<u32>(), "call"),
        sparkline(&calls),
        printable(&spend.time_zone)
    );
    let pause = spend
        .paused
        .then(|| Tone::Warning.paint("Calls are paused. `hangar spend resume` allows them again."));
    let models = (!spend.models.is_empty()).then(|| models(spend));
    let parts = [pause, Some(caps(spend)), Some(history), models, Some(machines(spend))];
    Vec::from_iter(parts.into_iter().flatten()).join("\n\n")
}

fn caps(spend: &Spend) -> String {
    let columns = [
        Column::new("Family"),
        Column::new("Today").numeric(),
        Column::new("Cap").numeric(),
        Column::new("Set by"),
    ];
    table::render(
        columns,
        spend.families.iter().map(|it| {
            let set_by = match it.set_by {
                CapSource::Pause => "the pause".to_owned(),
                CapSource::Environment => it.family.variable(),
                CapSource::Owner => "you".to_owned(),
                CapSource::Factory => "default".to_owned(),
            };
            [
                (Tone::Strong, it.family.to_string()),
                (if it.used >= it.cap { Tone::Warning } else { Tone::Plain }, number(it.used)),
                (Tone::Plain, if it.cap == 0 { "off".to_owned() } else { number(it.cap) }),
                (Tone::Quiet, set_by),
            ]
        }),
    )
}

fn models(spend: &Spend) -> String {
    let figures = ["Calls", "Unmetered", "Tokens in", "Tokens out", "Cost"]
        .map(|it| Column::new(it).numeric());
    let [calls, unmetered, input, output, cost] = figures;
    let columns = [Column::new("Model").between(12, 40), calls, unmetered, input, output, cost];
    table::render(
        columns,
        spend.models.iter().map(|it| {
            let cells = [
                Some(it.model.clone()),
                Some(number(it.calls)),
                Some(number(it.unmetered)),
                it.input_tokens.map(number),
                it.output_tokens.map(number),
                it.cost.map(|cost| format!("{cost:.4}")),
            ];
            cells.map(|cell| {
                cell.map_or((Tone::Quiet, "–".to_owned()), |text| (Tone::Plain, text))
            })
        }),
    )
}

fn machines(spend: &Spend) -> String {
    let lines = spend.machines.iter().map(|it| {
        let away = if it.online { "" } else { ", and is offline" };
        printable(&format!(
            "{} has {} ({}){away}.",
            it.name, it.connected.model, it.connected.provider
        ))
    });
    match spend.machines.is_empty() {
        true => "No machine has a model. Run `hangar ai connect PROVIDER` on one.".to_owned(),
        false => Vec::from_iter(lines).join("\n"),
    }
}
