use hangar_api::Page;
use hangar_api::runs::{
    NewRuns, ProposalState, QueuedRuns, Run, RunReport, RunVerdict, StepState, Upgrade,
};

use crate::terminal::progress::Progress;
use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable, verbatim};
use crate::views::words::{ago, count};
use crate::views::{self, runs};

/// The report of a run that there was no reason to begin.
pub fn unrun(
    verdict: RunVerdict,
    detail: Option<String>,
    upgrade: Option<Upgrade>,
    wanted: &NewRuns,
) -> RunReport {
    let mut report =
        RunReport { upgrade, isolation_asked: wanted.isolation.level, ..RunReport::default() };
    report.conclude(verdict, detail, false);
    report
}

/// Prints each step as it ends, and shows the last line of the one that runs.
#[derive(Default)]
pub struct Narrator {
    told: usize,
    progress: Option<Progress>,
}

impl Narrator {
    pub fn tell(&mut self, report: &RunReport) {
        for step in report.steps.iter().skip(self.told) {
            if step.state == StepState::Running {
                let progress = self
                    .progress
                    .get_or_insert_with(|| Progress::start(&printable(&runs::step(step))));
                return progress.detail(step.log.trim_end().lines().last().unwrap_or_default());
            }
            (self.progress, self.told) = (None, self.told + 1);
            let (tone, ending) = runs::ending(step);
            terminal::note(&format!(
                "{}  {}",
                Tone::Quiet.paint(&runs::step(step)),
                tone.paint(&ending)
            ));
        }
    }
}

pub fn logs(report: &RunReport) -> String {
    let steps = report.steps.iter().map(|step| {
        let (tone, ending) = runs::ending(step);
        format!(
            "{}  {}\n{}",
            Tone::Strong.paint(&runs::step(step)),
            tone.paint(&ending),
            verbatim(&step.log)
        )
    });
    Vec::from_iter(steps.map(|it| it.trim_end().to_owned())).join("\n\n")
}

pub fn run(run: &Run) -> String {
    match run.report.outcome {
        Some(_) => report(&run.report, Some(run)),
        None => views::jobs::summary(&run.job),
    }
}

pub fn report(report: &RunReport, kept: Option<&Run>) -> String {
    let Some(verdict) = report.verdict else {
        return "The run was stopped, and nothing of it is left.".to_owned();
    };
    let (tone, label, _) = runs::verdict(verdict);
    let subject = report
        .upgrade
        .as_ref()
        .map(|it| format!("{}: ", Tone::Strong.paint(&runs::subject(Some(it)))));
    let explanation =
        printable(&runs::explanation(verdict, report.detail.as_deref()).replace('\n', " "));
    let clears =
        report.upgrade.as_ref().map(|it| it.advisories.join(", ")).filter(|ids| !ids.is_empty());
    let fields = [
        ("Isolation", runs::isolation(report)),
        ("Clears", clears.filter(|_| report.branch.is_some())),
        ("Branch", report.branch.clone()),
        ("Machine", kept.map(|run| run.job.machine.clone())),
        ("Proposal", kept.and_then(|run| run.proposal).map(|state| state.to_string())),
    ];
    let headline = format!("{}{}. {explanation}", subject.unwrap_or_default(), tone.paint(label));
    let mut lines = vec![terminal::fields(headline, fields)];
    lines.extend(runs::cautions(report).iter().map(|caution| Tone::Warning.paint(caution)));
    lines.extend(
        report
            .excerpt
            .as_deref()
            .filter(|it| !it.is_empty())
            .map(|excerpt| format!("\n{}", verbatim(excerpt))),
    );
    if let Some(merge) = report
        .merge
        .as_ref()
        .filter(|_| kept.is_none_or(|it| it.proposal == Some(ProposalState::Waiting)))
    {
        let read = match kept {
            Some(run) => format!("hangar runs show {} --patch", run.id),
            None => format!("git show {}", report.branch.as_deref().unwrap_or_default()),
        };
        lines.push(format!(
            "\nRead it:   {}\nMerge it:  {}",
            Tone::Command.paint(&read),
            Tone::Command.paint(merge)
        ));
    }
    lines.join("\n")
}

fn project(run: &Run) -> &str {
    run.job.checkout.as_ref().map_or("", |checkout| &checkout.slug)
}

pub fn list(page: &Page<Run>) -> String {
    if page.items.is_empty() {
        return "No run. `hangar run PROJECT PACKAGE` tries an upgrade.".to_owned();
    }
    let columns = [
        Column::new("Run").numeric(),
        Column::new("Project").between(10, 30),
        Column::new("What").between(16, 50),
        Column::new("Verdict").between(10, 40),
        Column::new("Isolation").optional(2),
        Column::new("Proposal"),
        Column::new("When").optional(1),
    ];
    let rows = page.items.iter().map(|run| {
        let verdict =
            run.report.verdict.map(runs::verdict).map(|(tone, label, _)| (tone, label.to_owned()));
        [
            (Tone::Quiet, run.id.to_string()),
            (Tone::Strong, project(run).to_owned()),
            (Tone::Plain, runs::subject(run.report.upgrade.as_ref())),
            verdict.unwrap_or_else(|| views::jobs::standing(&run.job)),
            (Tone::Plain, run.report.isolation.map(|it| it.to_string()).unwrap_or_default()),
            (Tone::Plain, run.proposal.map(|it| it.to_string()).unwrap_or_default()),
            (Tone::Quiet, ago(run.job.created_at)),
        ]
    });
    table::render(columns, rows)
}

pub fn queued(QueuedRuns { items, skipped }: &QueuedRuns) -> String {
    if items.is_empty() && skipped.is_empty() {
        return "No project in the catalog uses that package.".to_owned();
    }
    let runs = items.iter().map(|run| {
        format!("  {}  {}: {}", run.id, project(run), runs::subject(run.report.upgrade.as_ref()))
    });
    let others = skipped.iter().map(|it| {
        format!("  {}: {}", it.project, runs::explanation(it.verdict, it.detail.as_deref()))
    });
    let mut lines =
        vec![format!("Queued {}. `hangar runs` shows how they go.", count(items.len(), "run"))];
    lines.extend(runs.chain((!skipped.is_empty()).then(|| "Skipped:".to_owned())).chain(others));
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}
