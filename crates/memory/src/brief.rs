//! What `hangar_context` answers: a project's rules, and the background to them.

use std::cmp::Reverse;

use hangar_api::advisories::Advisory;
use hangar_api::git::Commit;
use hangar_api::journal::JournalEntry;
use hangar_api::packages::PackageTally;
use hangar_api::runs::{RunVerdict, WaitingUpdate};
use hangar_api::scan::Checkout;
use hangar_api::tasks::ProjectTask;
use jiff::{SignedDuration, Timestamp};

use crate::limit::MESSAGE_BYTES;
use crate::untrusted::{Origin, WARNING, block, block_up_to, inline};
use crate::visible::visible_line;
use crate::work::{self, time};

pub const MOST_CHARS: usize = 24_000;
pub const MOST_VULNERABILITIES: usize = 12;
pub const MOST_OUTDATED: usize = 20;
pub const MOST_UPDATES: usize = 8;
pub const MOST_TASKS: usize = 15;
pub const MOST_ENTRIES: usize = 10;
/// Enough to name every section as left out.
const FOOTNOTE_CHARS: usize = 180;
const MOST_COMMITS: usize = 10;
const MOST_TECHNOLOGIES: usize = 40;
const MAIN_LANGUAGE_SHARE: f64 = 0.1;
const DESCRIPTION_CHARS: usize = 800;
const TASK_BODY_CHARS: usize = 400;
const SHORTEST_WINDOW: SignedDuration = SignedDuration::from_hours(24);
const LONGEST_WINDOW: SignedDuration = SignedDuration::from_hours(30 * 24);

/// The first few of `total`.
#[derive(Debug)]
pub struct Few<T> {
    pub items: Vec<T>,
    pub total: usize,
}

#[derive(Debug)]
pub struct Vulnerability {
    pub package: String,
    pub version: String,
    pub advisory: Advisory,
}

#[derive(Debug)]
pub struct Outdated {
    pub package: String,
    pub version: String,
    pub latest: String,
}

/// The checkout that the agent is in, or else the live one.
#[derive(Debug)]
pub struct Here<'a> {
    pub facts: &'a Checkout,
    pub machine: &'a str,
    pub scanned_at: Timestamp,
    /// Whether a change would have been noticed since.
    pub is_watched: bool,
}

#[derive(Debug)]
pub struct Brief<'a> {
    pub slug: &'a str,
    pub project: &'a Checkout,
    pub here: Here<'a>,
    pub packages: PackageTally,
    /// The text of a contract.
    pub rules: String,
    /// When this agent last wrote in the project's journal.
    pub last_entry_at: Option<Timestamp>,
    pub updates: Few<WaitingUpdate>,
    pub vulnerabilities: Few<Vulnerability>,
    pub outdated: Few<Outdated>,
    pub tasks: Few<ProjectTask>,
    /// Other agents'.
    pub entries: Few<JournalEntry>,
}

impl Brief<'_> {
    pub fn text(&self, now: Timestamp) -> String {
        // The name stands outside any block, so a manifest must not make a sentence of it.
        let name = inline(&self.project.name);
        let name = if name.split(' ').count() <= 3 { &name } else { "Project" };
        let name = format!("# {name} (project: {})", inline(self.slug));
        let head = [&*name, WARNING, &*self.standing(), "", &*self.rules].join("\n");
        let tasks = listed(&self.tasks, "hangar_tasks", |it| work::task(it, TASK_BODY_CHARS));
        let entries = listed(&self.entries, "hangar_recall", |entry| work::entry(entry, None));
        // In the order in which they are shown, each with its claim to room. The highest is served first.
        let sections = [
            (3, "Description", self.description()),
            (5, "Recent commits", self.commits(now)),
            (4, "Update proposals", self.updates()),
            (2, "Stack", self.stack()),
            (4, "Vulnerabilities", self.vulnerabilities()),
            (1, "Outdated dependencies", self.outdated()),
            (7, "Tasks", tasks),
            (6, "Other agents' journal", entries),
        ];
        let mut sections = Vec::from_iter(sections.into_iter().enumerate());
        sections.sort_by_key(|(_, (claim, ..))| Reverse(*claim));
        let left = |(chars, bytes): (usize, usize), text: &str| {
            Some((chars.checked_sub(text.chars().count())?, bytes.checked_sub(text.len())?))
        };
        let whole = (MOST_CHARS - FOOTNOTE_CHARS, MESSAGE_BYTES - FOOTNOTE_CHARS);
        let mut room = left(whole, &head).unwrap_or_default();
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        for (place, (_, title, body)) in sections {
            let Some(body) = body else { continue };
            let section = format!("\n\n## {title}\n{body}");
            match left(room, &section) {
                Some(left) => {
                    room = left;
                    kept.push((place, section));
                }
                None => dropped.push(title),
            }
        }
        kept.sort();
        let mut text = head;
        text.extend(kept.into_iter().map(|(_, section)| section));
        if !dropped.is_empty() {
            text += &format!("\n\nLeft out for length: {}.", dropped.join(", "));
        }
        text
    }

    fn standing(&self) -> String {
        let health = &self.project.health;
        let health = match health.score.zip(health.grade) {
            Some((score, grade)) => format!("{score}/100 ({grade})"),
            None => "not measured".to_owned(),
        };
        let Here { facts, machine, scanned_at, .. } = self.here;
        let mut parts = vec![format!("{} on {}", inline(&facts.path), inline(machine))];
        if let Some(git) = &facts.git {
            parts.extend(git.branch.iter().map(|branch| format!("branch {}", inline(branch))));
            let counts = [
                (git.unpushed, "unpushed commits"),
                (git.uncommitted, "uncommitted files"),
                (git.untracked, "untracked files"),
            ];
            let some = counts.into_iter().filter_map(|(count, what)| Some((count?, what)));
            parts
                .extend(some.filter(|it| it.0 > 0).map(|(count, what)| format!("{what}: {count}")));
        }
        format!("Health: {health}\nCheckout: {}; scanned {}", parts.join("; "), time(scanned_at))
    }

    fn description(&self) -> Option<String> {
        let file = self.project.description_file.as_deref().unwrap_or_default();
        let is_readme = file.to_lowercase().contains("readme");
        let origin = if is_readme { Origin::Readme } else { Origin::Manifest };
        Some(block_up_to(DESCRIPTION_CHARS, origin, None, self.project.description.as_deref()?))
    }

    fn commits(&self, now: Timestamp) -> Option<String> {
        let git = self.here.facts.git.as_ref()?;
        let (since, why) = match self.last_entry_at {
            None => (now - LONGEST_WINDOW, "30 days, as you have no entry here yet"),
            Some(at) if at < now - LONGEST_WINDOW => (now - LONGEST_WINDOW, "30 days"),
            Some(at) if at < now - SHORTEST_WINDOW => (at, "your last entry"),
            Some(_) => (now - SHORTEST_WINDOW, "24 hours"),
        };
        let new: Vec<&Commit> = git.recent_commits.iter().filter(|it| it.at >= since).collect();
        let mut lines = vec![format!("Since {} ({why}):", time(since))];
        let line = |commit: &&Commit| {
            let id: String = commit.id.chars().take(8).collect();
            let (author, subject) = (inline(&commit.author), visible_line(&commit.subject));
            format!("{id} {} {author}: {subject}", time(commit.at))
        };
        lines.push(match new.len() {
            0 if git.commits.is_none() => "the history could not be read.".to_owned(),
            0 => "none in the last scan.".to_owned(),
            _ => rows(Origin::Commits, new.iter().take(MOST_COMMITS).map(line)),
        });
        if new.len() > MOST_COMMITS {
            let is_floor = new.len() == git.recent_commits.len()
                && git.commits.is_none_or(|all| all as usize > new.len());
            let floor = if is_floor { "At least " } else { "" };
            lines.push(format!("{floor}{} more: see git log.", new.len() - MOST_COMMITS));
        }
        if self.here.scanned_at < since && !self.here.is_watched {
            lines.push("Warning: the last scan is older than this window. See git log.".to_owned());
        }
        Some(lines.join("\n"))
    }

    fn updates(&self) -> Option<String> {
        let Few { items, total } = &self.updates;
        let line = |WaitingUpdate { upgrade, verdict, branch, machine, .. }: &WaitingUpdate| {
            let tried =
                if *verdict == RunVerdict::Verified { "tests pass" } else { "not verified" };
            let package = inline(&format!("{} {}", upgrade.name, upgrade.to));
            format!("{package} ({tried}): branch {} on {}", inline(branch), inline(machine))
        };
        let (lines, more) =
            (rows(Origin::Manifest, items.iter().map(line)), more(*total, items.len(), None));
        (!items.is_empty())
            .then(|| format!("These wait for the owner to merge. Do not redo them.\n{lines}{more}"))
    }

    fn stack(&self) -> Option<String> {
        let technologies = self.project.technologies.iter().map(|it| match &it.version {
            Some(version) => inline(&format!("{} {version}", it.name)),
            None => inline(&it.name),
        });
        let mut names: Vec<String> = technologies.collect();
        for language in
            self.project.languages.iter().filter(|it| it.share >= MAIN_LANGUAGE_SHARE).rev()
        {
            if self.project.technologies.iter().all(|it| it.name != language.name) {
                names.insert(0, inline(&language.name));
            }
        }
        let more = more(names.len(), MOST_TECHNOLOGIES, None);
        names.truncate(MOST_TECHNOLOGIES);
        (!names.is_empty()).then(|| block(Origin::Manifest, None, &names.join(", ")) + &more)
    }

    fn vulnerabilities(&self) -> Option<String> {
        let Few { items, total } = &self.vulnerabilities;
        let line = |Vulnerability { package, version, advisory }: &Vulnerability| {
            let fixed = advisory.fixed.as_deref().map(|it| format!("fixed in {}", inline(it)));
            format!(
                "{}: {} ({}, {}) {}",
                inline(&format!("{package} {version}")),
                inline(&advisory.id),
                advisory.severity,
                fixed.as_deref().unwrap_or("no fix known"),
                inline(&advisory.summary)
            )
        };
        let PackageTally { versions, checked, .. } = self.packages;
        let unchecked = versions.saturating_sub(checked);
        let mut lines = Vec::new();
        if !items.is_empty() {
            let more = more(*total, items.len(), None);
            lines.push(rows(Origin::Advisories, items.iter().map(line)) + &more);
        } else if checked > 0 {
            lines.push(format!("None is open in the {checked} package versions checked."));
        }
        lines
            .extend((unchecked > 0).then(|| format!("Package versions not checked: {unchecked}.")));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn outdated(&self) -> Option<String> {
        let Few { items, total } = &self.outdated;
        let line =
            |it: &Outdated| inline(&format!("{} {} → {}", it.package, it.version, it.latest));
        (!items.is_empty()).then(|| {
            rows(Origin::Manifest, items.iter().map(line)) + &more(*total, items.len(), None)
        })
    }
}

fn rows(origin: Origin, lines: impl Iterator<Item = String>) -> String {
    block(origin, None, &lines.collect::<Vec<_>>().join("\n"))
}

fn listed<T>(few: &Few<T>, tool: &str, text: impl Fn(&T) -> String) -> Option<String> {
    let texts: Vec<String> = few.items.iter().map(text).collect();
    (!texts.is_empty()).then(|| texts.join("\n") + &more(few.total, texts.len(), Some(tool)))
}

fn more(total: usize, shown: usize, tool: Option<&str>) -> String {
    match (total.saturating_sub(shown), tool) {
        (0, _) => String::new(),
        (more, Some(tool)) => format!("\n{more} more: see {tool}."),
        (more, None) => format!("\n{more} more not shown."),
    }
}

#[cfg(test)]
mod tests;
