use hangar_api::Page;
use hangar_api::dependencies::{DependencyQuery, DependencySource, Ecosystem};
use hangar_api::packages::CheckedDependency;
use hangar_client::read_pages;
use hangar_local::TokenFile;

use super::words;
use crate::commands::one_of;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views::checkout::join;
use crate::views::words::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArg,
    /// Part of a package's name
    name: Option<String>,
    /// Only those that a manifest names
    #[arg(long)]
    direct: bool,
    /// Leave out those known to be for development only
    #[arg(long)]
    no_dev: bool,
    /// Only this ecosystem's
    #[arg(long, value_parser = one_of::<Ecosystem>())]
    ecosystem: Option<Ecosystem>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let slug = args.project.slug(&client).await?;
    let (direct, dev) = (args.direct.then_some(true), args.no_dev.then_some(false));
    let listed = read_pages(None, async |limit, cursor| {
        let query = DependencyQuery {
            q: args.name.clone(),
            ecosystem: args.ecosystem,
            direct,
            dev,
            limit: Some(limit),
            cursor,
            ..DependencyQuery::default()
        };
        client.dependencies(&slug, &query).await
    });
    context.report(&listed.await?, text)
}

fn text(listed: &Page<CheckedDependency>) -> String {
    if listed.items.is_empty() {
        return "No package to list.".to_owned();
    }
    let row = |checked: &CheckedDependency| {
        let dependency = &checked.dependency;
        let notes = [
            (!dependency.direct).then_some("transitive"),
            (dependency.dev == Some(true)).then_some("dev"),
            (dependency.source != DependencySource::Registry).then(|| dependency.source.into()),
            dependency.private.then_some("private"),
            checked.standing.yanked.then_some("yanked"),
            checked.package.deprecated.is_some().then_some("deprecated"),
        ];
        [
            (if dependency.direct { Tone::Strong } else { Tone::Plain }, dependency.name.clone()),
            (Tone::Plain, dependency.version.clone().unwrap_or_default()),
            words::latest(&checked.package, checked.standing.gap),
            words::advisories(checked),
            (Tone::Plain, dependency.constraint.clone().unwrap_or_default()),
            (Tone::Plain, dependency.ecosystem.to_string()),
            (Tone::Quiet, join(notes.into_iter().flatten().map(str::to_owned))),
            (Tone::Quiet, dependency.manifest.clone().unwrap_or_default()),
        ]
    };
    let columns = [
        Column::new("Package").between(24, 70),
        Column::new("Version").between(12, 40),
        Column::new("Latest").between(12, 40).optional(6),
        Column::new("Advisories").optional(5),
        Column::new("Asked for").between(10, 30).optional(3),
        Column::new("Ecosystem").optional(2),
        Column::new("Notes").optional(4),
        Column::new("Manifest").between(16, 50).optional(1),
    ];
    format!(
        "{}\n\n{}",
        table::render(columns, listed.items.iter().map(row)),
        count(listed.total, "package")
    )
}
