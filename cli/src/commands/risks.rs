use hangar_api::Page;
use hangar_api::risk::{CheckoutAtRisk, RiskLevel, RiskQuery};
use hangar_client::read_pages;
use hangar_local::TokenFile;

use super::one_of;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::views::checkout::Details;
use crate::views::risks::placeholder_note;
use crate::views::words::{ago, date};

#[derive(clap::Args)]
pub struct Args {
    /// Only checkouts whose worst risk has this level
    #[arg(long, value_parser = one_of::<RiskLevel>())]
    level: Option<RiskLevel>,
    /// Only checkouts on this machine
    #[arg(long)]
    machine: Option<String>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let listed = read_pages(None, async |limit, cursor| {
        client
            .risks(&RiskQuery {
                level: args.level,
                machine: args.machine.clone(),
                limit: Some(limit),
                cursor,
            })
            .await
    });
    context.report(&listed.await?, |listed| {
        text(listed, args.level.is_some() || args.machine.is_some())
    })
}

fn text(listed: &Page<CheckoutAtRisk>, is_filtered: bool) -> String {
    if listed.items.is_empty() {
        return if is_filtered {
            "No checkout matches."
        } else {
            "Nothing in the catalog is at risk."
        }
        .to_owned();
    }
    let mut details = Details::default();
    for checkout in &listed.items {
        let snoozed =
            checkout.snoozed_until.map(|until| format!(", snoozed until {}", date(until)));
        let place = format!(
            "{} on {}, scanned {}{}",
            checkout.path,
            checkout.machine,
            ago(checkout.scanned_at),
            snoozed.unwrap_or_default()
        );
        let heading =
            format!("{}  {}", Tone::Strong.paint(&checkout.name), Tone::Quiet.paint(&place));
        details
            .line(&heading)
            .risks(checkout.backup, &checkout.risks)
            .second_copy(checkout.second_copy.as_ref())
            .line("");
    }
    let report = details.finish();
    format!("{}\n{}", report.trim_end(), placeholder_note(&report))
}
