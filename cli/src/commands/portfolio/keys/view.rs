//! A check's outcome, in words.

use hangar_api::secrets::Severity;
use hangar_api::skipped::SkipReason;
use hangar_catalog::paths::folder_name;
use hangar_scanner::secrets::Mode;

use super::report::{Coverage, Finding, Report};
use crate::commands::portfolio::{coverage, inquiry};
use crate::terminal::{self, Tone, printable};
use crate::views::words::{ago, count, local_path, number};

pub fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Critical => Tone::Bad,
        Severity::High => Tone::Warning,
        Severity::Medium => Tone::Plain,
    }
}

pub fn text(report: &Report) -> String {
    let mut lines = Vec::new();
    for group in
        report.findings.chunk_by(|a, b| (&a.machine, &a.project) == (&b.machine, &b.project))
    {
        let Finding { project, machine, slug, .. } = &group[0];
        let name = Tone::Strong.paint(slug.as_deref().unwrap_or(folder_name(project)));
        let place =
            machine.as_ref().map_or_else(|| local_path(project), |it| format!("{it}:{project}"));
        lines.push(format!("{name}  {}", Tone::Quiet.paint(&place)));
        lines.extend(group.iter().map(finding));
        lines.push(String::new());
    }
    lines.push(verdict(report));
    if report.totals.is_none() {
        lines.push(Tone::Quiet.paint(&what_was_read(report)));
    }
    if !report.findings.is_empty() {
        let advice = match report.mode {
            Mode::Staged => {
                "Take each key out and stage the file again. If one has been shared, rotate it first."
            }
            _ => {
                "Rotate each key first: deleting it, or rewriting history, does not take back a copy."
            }
        };
        let command = Tone::Command.paint("hangar secrets dismiss FINGERPRINT --reason TEXT");
        lines.push(format!("\n{advice}\nFor one that is revoked, or was never secret: {command}"));
    }
    lines.join("\n")
}

fn finding(Finding { key, excerpt, .. }: &Finding) -> String {
    let line = key.line.map(|line| format!(":{line}")).unwrap_or_default();
    let heading = format!(
        "  {}  {}{line}  {}",
        tone(key.severity).paint(&format!("{:8}", key.severity.to_string())),
        printable(&key.file),
        Tone::Strong.paint(&key.title),
    );
    let commit = key.commit.as_ref().map(|id| {
        let when = key.committed_at.map(|at| format!(", {}", ago(at))).unwrap_or_default();
        let pushed = match key.pushed {
            Some(true) => format!(", {}", Tone::Bad.paint("pushed")),
            Some(false) => ", on no remote branch".to_owned(),
            None => String::new(),
        };
        format!("commit {}{when}{pushed}", printable(id.get(..10).unwrap_or(id)))
    });
    let excerpt = excerpt.as_ref().map(|excerpt| printable(&excerpt.replace('\t', " ")));
    let fingerprint = Tone::Quiet.paint(&format!("fingerprint {}", key.fingerprint));
    let details = [excerpt, commit, Some(fingerprint)].into_iter().flatten();
    details.fold(heading, |text, detail| format!("{text}\n{:12}{detail}", ""))
}

fn verdict(report: &Report) -> String {
    let (checked, noun) = match &report.totals {
        Some(totals) => ((totals.checkouts - report.unchecked()) as usize, "checkout"),
        None => (report.projects.len(), "project"),
    };
    let projects = count(checked.saturating_sub(report.without_history()), noun);
    let place = match report.mode {
        Mode::Tracked => projects,
        Mode::Staged => "the staged changes".to_owned(),
        Mode::History => format!("the history of {projects}"),
    };
    let verdict = match (report.findings.len(), report.complete) {
        (0, true) => Tone::Good.paint(&format!("No keys found in {place}.")),
        (0, false) => Tone::Warning.paint("No keys found, but not everything could be checked."),
        (findings, _) => Tone::Bad.paint(&format!("{} in {place}.", count(findings, "finding"))),
    };
    match report.dismissed.len() {
        0 => verdict,
        dismissed => format!("{verdict} {} dismissed.", count(dismissed, "finding")),
    }
}

fn what_was_read(report: &Report) -> String {
    let sum =
        |of: fn(&Coverage) -> u32| report.projects.iter().map(|it| u64::from(of(it))).sum::<u64>();
    let unit = if report.mode == Mode::History { "file version" } else { "file" };
    let skipped = coverage::sum(report.projects.iter().map(|project| &project.skipped));
    let text = format!(
        "Read {}.{}",
        count(sum(|it| it.checked), unit),
        coverage::skipped_sentence(&skipped)
    );
    match sum(|it| it.harmless) {
        0 => text,
        harmless => format!("{text} Placeholders and public keys: {}.", number(harmless)),
    }
}

/// Says on stderr what the answer lacks.
pub fn warn(report: &Report) {
    let say = |text: String| {
        terminal::note(&format!("{} {}", Tone::Warning.paint("!"), printable(&text)))
    };
    inquiry::warn(&report.unanswered);
    let in_projects = report.projects.iter().map(|it| (&it.path, None, &it.problems));
    coverage::warn_of(&report.problems, in_projects);
    let projects =
        |test: fn(&Coverage) -> bool| report.projects.iter().filter(|it| test(it)).count();
    let is_partial =
        |it: &Coverage| it.skipped.iter().any(|it| it.reason == SkipReason::NotFetched);
    let totals = report.totals.clone().unwrap_or_default();
    let stale = if report.mode == Mode::Tracked { totals.stale } else { 0 };
    for (amount, noun, gap) in [
        (
            projects(|it| it.shallow),
            "shallow clone",
            "older commits were not read. `git fetch --unshallow` gets them",
        ),
        (
            projects(is_partial),
            "partial clone",
            "what is not fetched was not read. A full clone has it all",
        ),
        (
            report.without_history(),
            "project",
            "no git, and so no history. Leave out --history to check the files",
        ),
        (report.unchecked() as usize, "checkout", "not checked"),
        (stale as usize, "checkout", "changed since the last check"),
        (
            report.incomplete() as usize,
            "checkout",
            match report.mode {
                Mode::History => {
                    "read only in part. `hangar secrets PATH --history` on its machine says why"
                }
                _ => "read only in part. `hangar secrets PATH` on its machine says why",
            },
        ),
    ] {
        if amount > 0 {
            say(format!("{}: {gap}", count(amount, noun)));
        }
    }
}
