use hangar_api::runs::RunReport;

use crate::summary::Summary;
use crate::views::runs;

pub fn of(report: &RunReport) -> Summary {
    let label = report.verdict.map_or("stopped", |verdict| runs::verdict(verdict).1);
    let subject = report.upgrade.as_ref().map_or("Hangar".to_owned(), |it| runs::subject(Some(it)));
    let sentences = [
        report.verdict.map(|verdict| runs::explanation(verdict, report.detail.as_deref())),
        report.branch.as_ref().map(|branch| format!("Branch: {branch}.")),
        runs::isolation(report).map(|level| format!("Isolation: {level}.")),
    ];
    let steps = report.steps.iter().map(|step| [runs::step(step), runs::ending(step).1]);
    Summary::new(&format!("{subject}: {label}"))
        .paragraphs(sentences.into_iter().flatten().chain(runs::cautions(report)))
        .table(["Step", "Result"], steps)
        .verbatim(report.excerpt.as_deref().unwrap_or_default())
}
