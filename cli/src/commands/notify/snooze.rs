use clap::ArgGroup;
use clap::builder::NonEmptyStringValueParser;
use hangar_api::notifications::{NewSnooze, SnoozeList};
use hangar_api::projects::ProjectCheckout;
use hangar_catalog::paths;
use hangar_client::{Client, Snoozable};
use hangar_local::TokenFile;

use super::view;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};

const DEFAULT_DAYS: u32 = 7;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("what").multiple(true).args(["project", "machine", "checkout"])))]
pub struct Args {
    /// A slug or a name, for all its checkouts; or a path, for that one
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    project: Option<String>,
    /// With PROJECT, its checkouts on this machine; alone, this machine's silence
    #[arg(long)]
    machine: Option<String>,
    /// The checkout with this id
    #[arg(long, value_name = "ID", conflicts_with_all = ["project", "machine"])]
    checkout: Option<i64>,
    /// For how long, from 1 to 365 [default: 7]
    #[arg(long, requires = "what")]
    days: Option<u32>,
    /// End the snooze now
    #[arg(long, requires = "what", conflicts_with = "days")]
    end: bool,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let chosen = match (args.project, args.machine, args.checkout) {
        (Some(project), machine, _) => checkouts(&client, project.into(), machine).await?,
        (None, Some(machine), _) => vec![Snoozable::Machine(machine)],
        (None, None, Some(id)) => vec![Snoozable::Checkout(id)],
        (None, None, None) => return context.report(&client.snoozes().await?, view::snoozes),
    };
    let snooze = NewSnooze { days: args.days.unwrap_or(DEFAULT_DAYS) };
    let mut changed = SnoozeList { items: Vec::new() };
    for what in &chosen {
        let done = if args.end {
            client.end_snooze(what).await
        } else {
            client.snooze(what, &snooze).await
        };
        changed.items.extend(done?.items);
    }
    context.report(&changed, |changed| view::changed_snoozes(changed, args.end))
}

async fn checkouts(
    client: &Client,
    project: ProjectArg,
    machine: Option<String>,
) -> Result<Vec<Snoozable>, Failure> {
    let (slug, typed) = (project.slug(client).await?, project.as_sent());
    if machine.is_none() && !paths::is_absolute(&typed) {
        return Ok(vec![Snoozable::Project(slug)]);
    }
    let mut checkouts = client.project(&slug).await?.checkouts;
    checkouts
        .retain(|checkout| machine.as_ref().is_none_or(|machine| checkout.machine == *machine));
    if paths::is_absolute(&typed) {
        let depth = |checkout: &ProjectCheckout| {
            paths::below(&checkout.path, &typed).map(|below| below.len())
        };
        let nearest = checkouts.iter().filter_map(depth).min();
        checkouts.retain(|checkout| nearest.is_some() && depth(checkout) == nearest);
    }
    if checkouts.is_empty() {
        let hint = format!("`hangar show {slug}` lists them");
        return Err(Failure::new(Exit::Refused, format!("None of {slug}'s checkouts fits"), hint));
    }
    Ok(checkouts.iter().map(|checkout| Snoozable::Checkout(checkout.id)).collect())
}
