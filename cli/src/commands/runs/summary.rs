use hangar_api::runs::RunReport;

use super::words;
use crate::summary::Summary;

pub fn of(report: &RunReport) -> Summary {
    let label = report.verdict.map_or("stopped", |verdict| words::verdict(verdict).1);
    let subject =
        report.upgrade.as_ref().map_or("Hangar".to_owned(), |it| words::subject(Some(it)));
    let sentences = [
        report.verdict.map(|verdict| words::explanation(verdict, report.detail.as_deref())),
        report.branch.as_ref().map(|branch| format!("Branch: {branch}.")),
        words::isolation(report).map(|level| format!("Isolation: {level}.")),
    ];
    let steps = report.steps.iter().map(|step| [words::step(step), words::ending(step).1]);
    Summary::new(&format!("{subject}: {label}"))
        .paragraphs(sentences.into_iter().flatten().chain(words::cautions(report)))
        .table(["Step", "Result"], steps)
        .verbatim(report.excerpt.as_deref().unwrap_or_default())
}
