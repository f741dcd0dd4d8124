use std::cmp::Reverse;

use hangar_api::assets::ProjectAssets;
use hangar_api::inquiries::{Answer, AnswerQuery};
use hangar_api::jobs::Task;
use hangar_api::scan::Problem;
use hangar_client::read_pages;
use jiff::Timestamp;
use serde::Serialize;

use crate::commands::portfolio::coverage::{self, Origin};
use crate::commands::portfolio::inquiry::{self, Part, Place, Unanswered};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{Tone, printable};
use crate::views::words::{bytes, count, number};

const LISTED_PER_PROJECT: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// List every unused asset, not only a project's largest 20
    #[arg(long)]
    all: bool,
}

#[derive(Serialize)]
struct Report {
    /// Most unused bytes first.
    projects: Vec<Project>,
    problems: Vec<Problem>,
    unanswered: Vec<Unanswered>,
}

#[derive(Serialize)]
struct Project {
    #[serde(flatten)]
    found: ProjectAssets,
    #[serde(flatten)]
    origin: Option<Origin>,
    /// When its machine answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Timestamp>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let report = match &args.place.path {
        Some(folder) => {
            let (mut found, problems) = coverage::in_folder(folder, "Reading", |scope, report| {
                Ok(hangar_scanner::assets::run(scope, report))
            })?;
            found.sort_by_cached_key(|it| (Reverse(it.unused_bytes()), it.path.clone()));
            let projects = found.into_iter().map(|found| Project { found, origin: None, at: None });
            Report { projects: projects.collect(), problems, unanswered: Vec::new() }
        }
        None => in_catalog(args.place.part(context).await?).await?,
    };
    context.report(&report, |report| text(report, args.all))?;
    let met =
        report.projects.iter().map(|it| (&it.found.path, it.origin.as_ref(), &it.found.problems));
    coverage::warn_of(&report.problems, met);
    inquiry::warn(&report.unanswered);
    Ok(Exit::Success)
}

async fn in_catalog(part: Part) -> Result<Report, Failure> {
    let unanswered = part.ask(Task::Assets).await?;
    let answers = read_pages(None, async |limit, cursor| {
        let (project, machine) = (part.project.clone(), part.machine.clone());
        part.client.assets(&AnswerQuery { project, machine, limit: Some(limit), cursor }).await
    });
    let project = |Answer { checkout, at, found }: Answer<ProjectAssets>| Project {
        found: ProjectAssets { path: checkout.path.clone(), ..found },
        origin: Some(checkout.into()),
        at: Some(at),
    };
    let projects = answers.await?.items.into_iter().map(project).collect();
    Ok(Report { projects, problems: Vec::new(), unanswered })
}

fn text(report: &Report, is_uncapped: bool) -> String {
    let most = if is_uncapped { usize::MAX } else { LISTED_PER_PROJECT };
    let has_rows =
        |it: &&Project| !it.found.unused.is_empty() || !it.found.exempt_folders.is_empty();
    let listings = report.projects.iter().filter(has_rows).map(|project| listing(project, most));
    listings.chain([summary(report)]).collect::<Vec<_>>().join("\n\n")
}

fn listing(Project { found, origin, .. }: &Project, most: usize) -> String {
    let amount = match found.unused.len() {
        0 => "none unused".to_owned(),
        unused => {
            let size = bytes(found.unused_bytes());
            format!("{} unused of {}, {size}", number(unused as u64), number(found.checked))
        }
    };
    let mut lines = vec![coverage::heading(&found.path, origin.as_ref(), &amount)];
    for asset in found.unused.iter().take(most) {
        let kind = Tone::Quiet.paint(&format!("{:9}", asset.kind.to_string()));
        lines.push(format!("{:>10}  {kind}  {}", bytes(asset.bytes), printable(&asset.file)));
    }
    if let Some(more @ 1..) = found.unused.len().checked_sub(most) {
        lines.push(
            Tone::Quiet.paint(&format!("…and {} more; --all lists them", number(more as u64))),
        );
    }
    if !found.exempt_folders.is_empty() {
        let folders = found.exempt_folders.join(", ");
        lines.push(
            Tone::Quiet
                .paint(&format!("Loaded by folder or by a pattern, so taken as used: {folders}")),
        );
    }
    lines.join("\n  ")
}

fn summary(report: &Report) -> String {
    let all = || report.projects.iter().map(|project| &project.found);
    let found = match all().map(|it| it.unused.len()).sum() {
        0_usize => "No unused assets found.".to_owned(),
        unused => format!(
            "{} that no source names, {} in all. Look before you delete: a database or another site may name one.",
            count(unused, "asset"),
            bytes(all().map(ProjectAssets::unused_bytes).fold(0, u64::saturating_add))
        ),
    };
    let coverage = format!(
        "Checked {} in {}.{}",
        count(all().map(|it| u64::from(it.checked)).sum::<u64>(), "asset"),
        count(report.projects.len(), "project"),
        coverage::skipped_sentence(&coverage::sum(all().map(|it| &it.skipped)))
    );
    format!("{found}\n{}", Tone::Quiet.paint(&coverage))
}
