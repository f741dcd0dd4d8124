use hangar_api::Page;
use hangar_api::dependencies::Ecosystem;
use hangar_api::packages::{
    CatalogPackage, PackageQuery, PackageSort, PackageUse, PackageUseQuery, VersionInUse,
};
use hangar_client::read_pages;
use hangar_local::TokenFile;
use serde::Serialize;

use super::words;
use crate::commands::one_of;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views::checkout::join;
use crate::views::words::{count, number};

#[derive(clap::Args)]
pub struct Args {
    /// Part of a package's name; with the whole name, its projects are listed too
    name: Option<String>,
    /// Only this ecosystem's
    #[arg(long, value_parser = one_of::<Ecosystem>())]
    ecosystem: Option<Ecosystem>,
    /// Only those that some manifest names
    #[arg(long)]
    direct: bool,
    /// Only those of which a version in use is behind
    #[arg(long)]
    outdated: bool,
    /// Only those of which a version in use has an advisory
    #[arg(long)]
    vulnerable: bool,
    /// The order [default: projects]
    #[arg(long, value_parser = one_of::<PackageSort>())]
    sort: Option<PackageSort>,
    /// The most to list [default: 50, or all with --json]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// List them all
    #[arg(long, conflicts_with = "limit")]
    all: bool,
}

#[derive(Serialize)]
struct Item {
    #[serde(flatten)]
    package: CatalogPackage,
    /// Only for a package that was named whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uses: Vec<PackageUse>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let most = args.limit.or((!args.all && !context.json).then_some(50));
    let listed = read_pages(most, async |limit, cursor| {
        let query = PackageQuery {
            q: args.name.clone(),
            ecosystem: args.ecosystem,
            direct: args.direct.then_some(true),
            outdated: args.outdated.then_some(true),
            vulnerable: args.vulnerable.then_some(true),
            sort: args.sort,
            limit: Some(limit),
            cursor,
        };
        client.packages(&query).await
    });
    let Page { items: packages, total, next } = listed.await?;
    let mut items = Vec::new();
    for package in packages {
        let mut uses = Vec::new();
        if args.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&package.name)) {
            let pages = read_pages(None, async |limit, cursor| {
                client
                    .package_uses(package.id, &PackageUseQuery { limit: Some(limit), cursor })
                    .await
            });
            uses = pages.await?.items;
        }
        items.push(Item { package, uses });
    }
    context.report(&Page { items, total, next }, text)
}

fn text(listed: &Page<Item>) -> String {
    if listed.items.is_empty() {
        return "No package to list.".to_owned();
    }
    let row = |Item { package, .. }: &Item| {
        let furthest = package.versions.iter().filter_map(|it| it.standing.gap).max();
        let worst = package.versions.iter().filter_map(|it| it.severity).max();
        let is_checked =
            package.versions.iter().all(|it| it.standing.advisories_checked_at.is_some());
        [
            (Tone::Strong, package.name.clone()),
            (Tone::Plain, package.ecosystem.to_string()),
            (Tone::Plain, number(package.projects)),
            words::latest(&package.package, furthest),
            match worst {
                Some(worst) => (words::severity_tone(worst), worst.to_string()),
                None if is_checked => (Tone::Good, "none".to_owned()),
                None => (Tone::Quiet, words::NOT_CHECKED.to_owned()),
            },
            (Tone::Plain, package.versions.iter().map(version).collect::<Vec<_>>().join(", ")),
        ]
    };
    let columns = [
        Column::new("Package").between(24, 70),
        Column::new("Ecosystem").optional(1),
        Column::new("Projects").numeric(),
        Column::new("Latest").between(11, 40),
        Column::new("Advisories").optional(2),
        Column::new("In use").between(20, 80),
    ];
    let mut text = table::render(columns, listed.items.iter().map(row));
    text += &format!("\n\n{}", count(listed.total, "package"));
    if listed.next.is_some() {
        text += &format!(", of which {} are shown; --all lists the rest", listed.items.len());
    }
    for Item { package, uses } in listed.items.iter().filter(|it| !it.uses.is_empty()) {
        let heading =
            Tone::Strong.paint(&format!("Who uses {} ({})", package.name, package.ecosystem));
        text += &format!("\n\n{heading}\n{}", users(uses));
    }
    text
}

fn version(used: &VersionInUse) -> String {
    let version = used.version.as_deref().unwrap_or("a range");
    if used.projects > 1 { format!("{version} ×{}", used.projects) } else { version.to_owned() }
}

fn users(uses: &[PackageUse]) -> String {
    let row = |it: &PackageUse| {
        let notes = [(!it.direct).then_some("transitive"), (it.dev == Some(true)).then_some("dev")];
        [
            (Tone::Strong, it.project.slug.clone()),
            (words::gap_tone(it.gap), it.version.clone().unwrap_or_default()),
            (Tone::Plain, it.constraint.clone().unwrap_or_default()),
            (Tone::Quiet, it.project.state.to_string().replace('_', " ")),
            (Tone::Quiet, join(notes.into_iter().flatten().map(str::to_owned))),
        ]
    };
    table::render(
        ["Project", "Version", "Asked for", "State", "Notes"].map(Column::new),
        uses.iter().map(row),
    )
}
