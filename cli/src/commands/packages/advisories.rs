use hangar_api::Page;
use hangar_api::advisories::{
    AdvisoryQuery, AdvisorySeverity, AdvisorySort, AdvisoryTotals, AdvisoryTotalsQuery,
    VulnerablePackage,
};
use hangar_api::dependencies::Ecosystem;
use hangar_client::read_pages;
use hangar_local::TokenFile;
use serde::Serialize;

use super::findings;
use crate::commands::one_of;
use crate::commands::project;
use crate::context::Context;
use crate::failure::Outcome;
use crate::views::words::count;

#[derive(clap::Args)]
pub struct Args {
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// Only those of packages whose name holds this, or with this id or alias
    #[arg(long, short, value_name = "TEXT")]
    query: Option<String>,
    /// Only this severity or worse
    #[arg(long, value_parser = one_of::<AdvisorySeverity>())]
    severity: Option<AdvisorySeverity>,
    /// Only this ecosystem's
    #[arg(long, value_parser = one_of::<Ecosystem>())]
    ecosystem: Option<Ecosystem>,
    /// Only in packages that a manifest names
    #[arg(long)]
    direct: bool,
    /// Leave out the packages known to be for development only
    #[arg(long)]
    no_dev: bool,
    /// Only in projects with a commit in the last 60 days
    #[arg(long)]
    active: bool,
    /// Leave out the projects that are someone else's
    #[arg(long)]
    mine: bool,
    /// `clears` puts the upgrade that clears the most first
    #[arg(long, value_parser = one_of::<AdvisorySort>())]
    sort: Option<AdvisorySort>,
    /// The most packages to list [default: 10, or all with --json]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// List them all
    #[arg(long, conflicts_with = "limit")]
    all: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    listed: Page<VulnerablePackage>,
    /// Of the catalog or the project, whatever the other filters.
    totals: AdvisoryTotals,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let project = project::optional_slug(args.project, &client).await?;
    let query = AdvisoryQuery {
        project: project.clone(),
        q: args.query,
        ecosystem: args.ecosystem,
        severity: args.severity,
        direct: args.direct.then_some(true),
        dev: args.no_dev.then_some(false),
        active: args.active.then_some(true),
        mine: args.mine.then_some(true),
        sort: args.sort,
        ..AdvisoryQuery::default()
    };
    let most = args.limit.or((!args.all && !context.json).then_some(10));
    let listed = read_pages(most, async |limit, cursor| {
        client.advisories(&AdvisoryQuery { limit: Some(limit), cursor, ..query.clone() }).await
    });
    let listed = listed.await?;
    let best = AdvisoryQuery { sort: Some(AdvisorySort::Clears), limit: Some(1), ..query };
    let best = client.advisories(&best).await?.items.pop().filter(|_| listed.total > 1);
    let names_projects = project.is_none();
    let report =
        Report { listed, totals: client.advisory_totals(&AdvisoryTotalsQuery { project }).await? };
    context.report(&report, |Report { listed, totals }| {
        let mut text = findings::list(&listed.items, names_projects);
        match listed.total.saturating_sub(listed.items.len() as u32) {
            0 if listed.items.is_empty() && !totals.severities.is_empty() => {
                text += "None passes these filters.\n"
            }
            0 => {}
            rest => text += &format!("--all lists {}.\n", count(rest, "more package")),
        }
        text += &findings::summary(totals);
        text.extend(best.as_ref().and_then(findings::best_upgrade));
        text
    })
}
