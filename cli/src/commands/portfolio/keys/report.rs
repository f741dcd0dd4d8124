//! The outcome of a check, as `--json` prints it.

use hangar_api::scan::{Problem, ProblemCode};
use hangar_api::secrets::{SecretFinding, SecretTotals};
use hangar_api::skipped::Skipped;
use hangar_scanner::secrets::Mode;
use serde::Serialize;

use crate::commands::portfolio::inquiry::Unanswered;
use crate::summary::Summary;
use crate::views::words::count;

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    pub mode: Mode,
    pub findings: Vec<Finding>,
    pub dismissed: Vec<Finding>,
    /// Whether all that was asked for could be read.
    pub complete: bool,
    /// For a folder, what was read of each project.
    pub projects: Vec<Coverage>,
    /// Folders that could not be searched for projects.
    pub problems: Vec<Problem>,
    /// For the catalog.
    pub totals: Option<SecretTotals>,
    pub unanswered: Vec<Unanswered>,
}

#[derive(Serialize)]
pub struct Finding {
    pub project: String,
    #[serde(flatten)]
    pub key: SecretFinding,
    /// Over the catalog.
    pub machine: Option<String>,
    pub slug: Option<String>,
    /// Why it is dismissed.
    pub reason: Option<String>,
    #[serde(skip)]
    pub excerpt: Option<String>,
}

#[derive(Serialize)]
pub struct Coverage {
    pub path: String,
    pub has_git: bool,
    pub checked: u32,
    pub harmless: u32,
    pub skipped: Vec<Skipped>,
    pub shallow: bool,
    pub problems: Vec<Problem>,
}

impl Report {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            findings: Vec::new(),
            dismissed: Vec::new(),
            complete: false,
            projects: Vec::new(),
            problems: Vec::new(),
            totals: None,
            unanswered: Vec::new(),
        }
    }

    pub fn add(&mut self, finding: Finding) {
        match finding.reason {
            Some(_) => self.dismissed.push(finding),
            None => self.findings.push(finding),
        }
    }

    /// Each with the path that it is about.
    pub fn all_problems(&self) -> impl Iterator<Item = (String, &Problem)> {
        let in_projects = self.projects.iter().flat_map(|project| {
            project.problems.iter().map(|problem| match &*problem.file {
                "." => (project.path.clone(), problem),
                file => (format!("{}/{file}", project.path), problem),
            })
        });
        self.problems.iter().map(|problem| (problem.file.clone(), problem)).chain(in_projects)
    }

    /// The catalog's checkouts that have had no check of this kind.
    pub fn unchecked(&self) -> u32 {
        self.totals.as_ref().map_or(0, |totals| {
            let is_history = self.mode == Mode::History;
            totals.checkouts.saturating_sub(if is_history {
                totals.history_checked
            } else {
                totals.checked
            })
        })
    }

    /// The catalog's checkouts that a check of this kind read only in part.
    pub fn incomplete(&self) -> u32 {
        self.totals.as_ref().map_or(0, |totals| totals.incomplete_in(self.mode == Mode::History))
    }

    /// In a check of history, the projects that have none.
    pub fn without_history(&self) -> usize {
        match &self.totals {
            _ if self.mode != Mode::History => 0,
            Some(totals) => totals.without_history as usize,
            None => self.projects.iter().filter(|project| !project.has_git).count(),
        }
    }

    /// It holds no part of any key.
    pub fn summary(&self) -> Summary {
        let rows = self.findings.iter().map(|Finding { key, .. }| {
            let line = key.line.map(|line| format!(":{line}")).unwrap_or_default();
            let commit = key.commit.as_ref().map(|id| format!(", in {id:.12}")).unwrap_or_default();
            [key.severity.to_string(), key.title.clone(), format!("{}{line}{commit}", key.file)]
        });
        let state = if self.complete { "" } else { ", and not everything could be read" };
        Summary::new(&format!("Secrets: {}{state}", count(self.findings.len(), "finding")))
            .paragraphs(
                self.all_problems().map(|(file, problem)| format!("{file}: {}", problem.message)),
            )
            .table(["Severity", "Kind", "Where"], rows)
    }

    pub fn finish(mut self) -> Self {
        // Neither a looping link nor a bad line among the dismissals can hide a key.
        let hides_nothing =
            |code| matches!(code, ProblemCode::SymlinkLoop | ProblemCode::MalformedFile);
        let is_read = self.all_problems().all(|(_, problem)| hides_nothing(problem.code));
        self.complete = is_read
            && self.unanswered.is_empty()
            && self.unchecked() == 0
            && self.incomplete() == 0;
        self
    }
}
