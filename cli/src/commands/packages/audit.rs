use std::collections::BTreeSet;

use hangar_api::advisories::{AdvisorySeverity, AdvisoryTotals, SeverityTotal, VulnerablePackage};
use hangar_api::dependencies::{DependencySource, LockState};
use hangar_api::packages::CheckedDependency;
use hangar_catalog::exposure::{self, Exposure};
use jiff::Timestamp;
use serde::Serialize;
use strum::VariantArray;

use super::subject::{CheckedProject, Question, ServiceFailure, SubjectArg};
use super::{findings, folder, words};
use crate::commands::one_of;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::summary::{Summary, SummaryArg};
use crate::terminal::Tone;
use crate::views::words::{count, listed};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: SubjectArg,
    /// Exit 1 only for this severity or worse. An advisory without a rating stands between low and medium
    #[arg(long, alias = "fail-on", default_value = "low", value_parser = one_of::<AdvisorySeverity>())]
    severity: AdvisorySeverity,
    /// Leave out the packages known to be for development only
    #[arg(long)]
    no_dev: bool,
    /// Pass over the advisory with this id or alias; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    ignore: Vec<String>,
    #[command(flatten)]
    summary: SummaryArg,
}

#[derive(Serialize)]
struct Report {
    /// Most urgent first.
    items: Vec<VulnerablePackage>,
    totals: AdvisoryTotals,
    /// Manifests whose transitive packages are unknown.
    without_lockfile: Vec<String>,
    unreadable_lockfiles: Vec<String>,
    unreadable_manifests: Vec<String>,
    failures: Vec<ServiceFailure>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let mut answers = args.subject.ask(Question::Advisories, context).await?;
    for project in &mut answers.projects {
        project.dependencies.retain(|CheckedDependency { dependency, .. }| {
            dependency.source == DependencySource::Registry
                && !(args.no_dev && dependency.dev == Some(true))
        });
        for dependency in &mut project.dependencies {
            folder::set_aside(dependency, |it| {
                args.ignore.iter().any(|id| folder::is_named(it, id))
            });
        }
    }
    let projects = &answers.projects;
    let files = |of: fn(&CheckedProject) -> Vec<String>| {
        let files = projects.iter().flat_map(|project| {
            let prefix = if projects.len() > 1 {
                format!("{}/", project.project.name)
            } else {
                String::new()
            };
            of(project).into_iter().map(move |file| format!("{prefix}{file}"))
        });
        Vec::from_iter(files.collect::<BTreeSet<_>>())
    };
    let items = exposure::group(projects.iter().flat_map(exposures).collect());
    let report = Report {
        totals: totals(projects, &items),
        items,
        without_lockfile: files(|project| project.files_with(LockState::Absent).collect()),
        unreadable_lockfiles: files(|project| project.files_with(LockState::Unreadable).collect()),
        unreadable_manifests: files(|project| project.unreadable_manifests().collect()),
        failures: answers.failures,
    };
    context.report(&report, |report| text(report, projects.len() > 1))?;
    let verdict = verdict(&report, args.severity);
    args.summary.append(|| summary(&report, verdict.as_ref().err()))?;
    verdict
}

fn summary(report: &Report, failure: Option<&Failure>) -> Summary {
    let rows = report.items.iter().flat_map(|package| {
        let versions = package.versions.iter();
        versions.flat_map(|it| it.advisories.iter().map(move |advisory| (it, advisory))).map(
            |(it, advisory)| {
                let fixed = advisory.fixed.clone().unwrap_or_else(|| "none".to_owned());
                let name = format!("{} {}", package.name, it.version);
                [
                    advisory.severity.to_string(),
                    name,
                    advisory.id.clone(),
                    fixed,
                    advisory.summary.clone(),
                ]
            },
        )
    });
    let state = if failure.is_some() { ", and not complete" } else { "" };
    let checked = format!("{} checked.", count(report.totals.checked, "package version"));
    Summary::new(&format!("Advisories: {}{state}", count(report.items.len(), "vulnerable package")))
        .paragraphs([checked].into_iter().chain(failure.map(|it| format!("{}.", it.message))))
        .table(["Severity", "Package", "Advisory", "Fixed in", "What"], rows)
}

/// A check that could not be made does not pass.
fn verdict(report: &Report, least: AdvisorySeverity) -> Outcome {
    let totals = &report.totals;
    let unanswered = words::unanswered(totals.versions - totals.checked, &report.failures);
    if report.items.iter().any(|package| package.severity >= least) {
        return unanswered.map(|_| Exit::Failed).map_err(|it| Failure { exit: Exit::Failed, ..it });
    }
    unanswered?;
    for unreadable in [&report.unreadable_lockfiles, &report.unreadable_manifests] {
        if !unreadable.is_empty() {
            let message = format!("{} could not be read", listed(unreadable));
            return Err(Failure::new(Exit::Failed, message, "`hangar scan -v` gives the cause"));
        }
    }
    if totals.checked == 0 && totals.unpinned > 0 {
        let hint = "Make a lockfile with the project's package manager";
        return Err(Failure::new(Exit::Failed, "No package has an exact version to check", hint));
    }
    if totals.checked == 0 && totals.private > 0 {
        let hint =
            "If they come from a mirror of a public registry, name it in HANGAR_PUBLIC_MIRRORS";
        return Err(Failure::new(
            Exit::Failed,
            "Every package may be private, so none was checked",
            hint,
        ));
    }
    Ok(Exit::Success)
}

fn exposures(project: &CheckedProject) -> impl Iterator<Item = Exposure> {
    project.dependencies.iter().flat_map(move |checked| {
        let CheckedDependency { dependency, package, standing, advisories, .. } = checked;
        advisories.iter().map(move |advisory| Exposure {
            ecosystem: dependency.ecosystem,
            name: dependency.name.clone(),
            latest: package.latest.clone(),
            version: dependency.version.clone().unwrap_or_default(),
            upgrade: standing.upgrade.clone(),
            checked_at: standing.advisories_checked_at.unwrap_or(Timestamp::UNIX_EPOCH),
            project: project.project.clone(),
            direct: dependency.direct,
            dev: dependency.dev,
            advisory: advisory.clone(),
        })
    })
}

fn totals(projects: &[CheckedProject], items: &[VulnerablePackage]) -> AdvisoryTotals {
    let all = || projects.iter().flat_map(|project| &project.dependencies);
    let different = |counts: &dyn Fn(&CheckedDependency) -> bool| {
        let counted = all().filter(|it| counts(it)).map(|it| &it.dependency);
        counted.map(|it| (it.ecosystem, &it.name, &it.version)).collect::<BTreeSet<_>>().len()
            as u32
    };
    let found = findings::severities(items);
    let total = |&severity: &AdvisorySeverity| SeverityTotal {
        severity,
        advisories: found.values().filter(|it| **it == severity).count() as u32,
    };
    let versions = different(&|it| Question::Advisories.covers(it));
    AdvisoryTotals {
        versions,
        checked: versions - different(&|it| Question::Advisories.is_open(it)),
        oldest_checked_at: all().filter_map(|it| it.standing.advisories_checked_at).min(),
        unpinned: different(&|it| !it.dependency.private && !Question::Advisories.covers(it)),
        private: different(&|it| it.dependency.private),
        severities: AdvisorySeverity::VARIANTS
            .iter()
            .rev()
            .map(total)
            .filter(|it| it.advisories > 0)
            .collect(),
        projects: projects.iter().filter(|project| exposures(project).next().is_some()).count()
            as u32,
        dismissed: all().map(|it| it.dismissed_advisories).sum(),
    }
}

fn text(report: &Report, names_projects: bool) -> String {
    let mut text =
        findings::list(&report.items, names_projects) + &findings::summary(&report.totals);
    if !report.without_lockfile.is_empty() {
        let note = format!(
            "No lockfile lists the transitive packages of {}.",
            listed(&report.without_lockfile)
        );
        text += &format!("\n{}", Tone::Warning.paint(&note));
    }
    let best = report.items.iter().rev().max_by_key(|package| package.clears);
    text.extend(best.filter(|_| report.items.len() > 1).and_then(findings::best_upgrade));
    text
}
