use std::cmp::Reverse;

use hangar_api::dependencies::{DependencySource, Ecosystem};
use hangar_api::packages::{CheckedDependency, Gap};
use jiff::Timestamp;
use serde::Serialize;

use super::subject::{Question, ServiceFailure, SubjectArg};
use super::words;
use crate::commands::one_of;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views::checkout::join;
use crate::views::words::{ago, count, number};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: SubjectArg,
    /// Also those that no manifest names
    #[arg(long)]
    transitive: bool,
    /// Leave out those known to be for development only
    #[arg(long)]
    no_dev: bool,
    /// Only this ecosystem's
    #[arg(long, value_parser = one_of::<Ecosystem>())]
    ecosystem: Option<Ecosystem>,
}

#[derive(Default, Serialize)]
struct Report {
    /// Furthest behind first.
    items: Vec<Item>,
    /// Packages whose version was compared with the latest.
    compared: u32,
    /// Those that are private, have no exact version, or that their registry lacks or did not answer for.
    not_compared: u32,
    oldest_checked_at: Option<Timestamp>,
    failures: Vec<ServiceFailure>,
    #[serde(skip)]
    has_several_projects: bool,
}

#[derive(Serialize)]
struct Item {
    /// Its project's folder.
    project: String,
    #[serde(skip)]
    project_name: String,
    #[serde(flatten)]
    checked: CheckedDependency,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let question = Question::Latest { transitive: args.transitive };
    let answers = args.subject.ask(question, context).await?;
    let mut report = Report {
        failures: answers.failures,
        has_several_projects: answers.projects.len() > 1,
        ..Report::default()
    };
    let mut open = 0;
    for project in answers.projects {
        for checked in project.dependencies.into_iter().filter(|it| args.covers(it)) {
            let (standing, package) = (&checked.standing, &checked.package);
            open += u32::from(question.is_open(&checked));
            if standing.gap.is_some() {
                report.compared += 1;
                report.oldest_checked_at =
                    report.oldest_checked_at.into_iter().chain(package.latest_checked_at).min();
            } else {
                report.not_compared += 1;
            }
            if standing.gap > Some(Gap::Current) || standing.yanked || package.deprecated.is_some()
            {
                let (path, project_name) = (project.path.clone(), project.project.name.clone());
                report.items.push(Item { project: path, project_name, checked });
            }
        }
    }
    report.items.sort_by_cached_key(|Item { project, checked, .. }| {
        (project.clone(), Reverse(checked.standing.gap), checked.dependency.name.to_lowercase())
    });
    context.report(&report, text)?;
    words::unanswered(open, &report.failures)
}

impl Args {
    fn covers(&self, CheckedDependency { dependency, .. }: &CheckedDependency) -> bool {
        dependency.source == DependencySource::Registry
            && (self.transitive || dependency.direct)
            && !(self.no_dev && dependency.dev == Some(true))
            && self.ecosystem.is_none_or(|ecosystem| ecosystem == dependency.ecosystem)
    }
}

fn text(report: &Report) -> String {
    let behind =
        report.items.iter().filter(|it| it.checked.standing.gap > Some(Gap::Current)).count();
    let mut summary = match (report.compared, behind) {
        (0, _) if report.not_compared == 0 => {
            return "No package from a registry to compare.".to_owned();
        }
        (0, _) => "Nothing could be compared.".to_owned(),
        (compared, 0) => format!("{} compared, and none is behind.", count(compared, "package")),
        (compared, _) => {
            format!("Behind: {} of {}.", number(behind as u64), count(compared, "package"))
        }
    };
    if let Some(at) = report.oldest_checked_at {
        summary += &format!(" Checked {}.", ago(at));
    }
    if report.not_compared > 0 {
        let note = format!(
            "Not compared: {} (private, without an exact version, or with no answer from the registry).",
            count(report.not_compared, "package")
        );
        summary += &format!("\n{}", Tone::Warning.paint(&note));
    }
    if report.items.is_empty() {
        return summary;
    }
    let tables = report.items.chunk_by(|a, b| a.project == b.project).map(|items| {
        let heading =
            report.has_several_projects.then(|| Tone::Strong.paint(&items[0].project_name) + "\n");
        format!("{}{}\n\n", heading.unwrap_or_default(), table(items))
    });
    tables.chain([summary]).collect()
}

fn table(items: &[Item]) -> String {
    let row = |Item { checked, .. }: &Item| {
        let CheckedDependency { dependency, package, standing, .. } = checked;
        let deprecated = package.deprecated.as_deref().map(|notice| match notice {
            "" => "deprecated".to_owned(),
            notice => format!("deprecated: {notice}"),
        });
        let marks = [
            (standing.yanked, "yanked"),
            (!dependency.direct, "transitive"),
            (dependency.dev == Some(true), "dev"),
        ];
        let marks =
            marks.into_iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| mark.to_owned());
        let behind = standing.gap.filter(|gap| *gap > Gap::Current);
        [
            (Tone::Strong, dependency.name.clone()),
            (Tone::Plain, dependency.version.clone().unwrap_or_default()),
            words::latest(package, standing.gap),
            (words::gap_tone(behind), behind.map(|gap| gap.to_string()).unwrap_or_default()),
            (Tone::Plain, dependency.constraint.clone().unwrap_or_default()),
            (Tone::Plain, dependency.ecosystem.to_string()),
            (Tone::Quiet, join(marks.chain(deprecated))),
        ]
    };
    let columns = [
        Column::new("Package").between(24, 70),
        Column::new("Version").between(10, 40),
        Column::new("Latest").between(10, 40),
        Column::new("Behind"),
        Column::new("Asked for").between(10, 30).optional(1),
        Column::new("Ecosystem").optional(2),
        Column::new("Notes").between(16, 80).optional(3),
    ];
    table::render(columns, items.iter().map(row))
}
