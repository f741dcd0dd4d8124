//! Everything known about a project, for `scan -v` and `show`.

use hangar_api::agents::agent_name;
use hangar_api::curation::SecondCopy;
use hangar_api::git::{Commit, GitFacts};
use hangar_api::risk::{Backup, Risk};
use hangar_api::scan::{FileCount, Language, Problem};
use hangar_catalog::activity::{self, WEEKS_IN_A_YEAR};
use hangar_catalog::text::shorten;
use jiff::Timestamp;

use super::risks;
use super::words::{UNKNOWN, ago, count, number, percent, sparkline};
use crate::terminal::{Tone, printable};

const MOST_LISTED: usize = 5;

/// A block of labelled lines.
#[derive(Default)]
pub struct Details(String);

impl Details {
    pub fn line(&mut self, text: &str) -> &mut Self {
        self.0.push_str(text);
        self.0.push('\n');
        self
    }

    /// Adds `values` under one label, a line each. Without any, the label is left out too.
    pub fn field(&mut self, label: &str, values: impl IntoIterator<Item = String>) -> &mut Self {
        for (index, value) in values.into_iter().filter(|value| !value.is_empty()).enumerate() {
            self.labelled(if index == 0 { label } else { "" }, &printable(&value));
        }
        self
    }

    /// Like [`Self::field`], with a quiet remark beside each value.
    pub fn pairs(
        &mut self,
        label: &str,
        pairs: impl IntoIterator<Item = (String, String)>,
    ) -> &mut Self {
        const WIDEST_ALIGNED: usize = 44;
        let pairs = Vec::from_iter(pairs);
        let widths = pairs.iter().map(|(value, _)| value.chars().count());
        let width = widths.filter(|width| *width <= WIDEST_ALIGNED).max().unwrap_or(0);
        for (index, (value, remark)) in pairs.iter().enumerate() {
            let painted = format!("{:<width$}  {}", printable(value), Tone::Quiet.paint(remark));
            self.labelled(if index == 0 { label } else { "" }, &painted);
        }
        self
    }

    fn labelled(&mut self, label: &str, painted: &str) {
        self.line(&format!("  {}{painted}", Tone::Quiet.paint(&format!("{label:<13}"))));
    }

    pub fn languages(&mut self, languages: &[Language]) -> &mut Self {
        let shares = languages
            .iter()
            .take(MOST_LISTED)
            .map(|language| format!("{} {}", language.name, percent(language.share)));
        self.field("Languages", [join(shares)])
    }

    pub fn files(&mut self, files: Option<FileCount>) -> &mut Self {
        let said = match files {
            Some(FileCount { count, truncated: true }) => format!("more than {}", number(count)),
            Some(FileCount { count, .. }) => number(count),
            None => UNKNOWN.to_owned(),
        };
        self.field("Files", [said])
    }

    pub fn repository(&mut self, git: Option<&GitFacts>, was_skipped: bool) -> &mut Self {
        let Some(git) = git else {
            return self
                .field("Repository", [if was_skipped { "not read" } else { "none" }.to_owned()]);
        };
        let no_remote = if git.remotes == Some(0) { "none" } else { UNKNOWN };
        let unpushed = git.unpushed_branches.iter().take(MOST_LISTED).map(|branch| {
            let name = branch.name.as_deref().unwrap_or("detached HEAD");
            format!(
                "{name}: {}, the oldest {}",
                count(branch.commits, "commit"),
                ago(branch.oldest_at)
            )
        });
        self.field("Branch", branch(git))
            .field("Remote", [git.remote.clone().unwrap_or_else(|| no_remote.to_owned())])
            .field("Worktree of", git.worktree_of.clone())
            .field("Folder", [git.inner_path.clone()])
            .field("Commits", [commits(git)])
            .field("Unpushed", unpushed)
    }

    pub fn history(&mut self, git: Option<&GitFacts>) -> &mut Self {
        let Some(git) = git else { return self };
        let year = git
            .activity
            .as_ref()
            .and_then(|weeks| activity::up_to(weeks, Timestamp::now(), WEEKS_IN_A_YEAR));
        let year = year.filter(|weeks| weeks.commits.iter().any(|commits| *commits > 0));
        let authors = git
            .authors
            .iter()
            .take(MOST_LISTED)
            .map(|author| format!("{} {}", author.name, number(author.commits)));
        let agents = git
            .agents
            .iter()
            .map(|agent| format!("{} {}", agent_name(&agent.id), number(agent.commits)));
        self.field("Last year", year.map(|weeks| sparkline(&weeks.commits)))
            .field("Authors", [join(authors)])
            .field("Agents", [join(agents)])
            .field("Latest", git.recent_commits.iter().take(3).map(commit))
    }

    pub fn risks(&mut self, backup: Backup, risks: &[Risk]) -> &mut Self {
        if backup != Backup::Unbacked {
            let (tone, verdict) = risks::without_risk(backup);
            self.labelled("Backup", &tone.paint(&verdict));
        }
        self.0.push_str(&risks::with_remedies(risks));
        self
    }

    pub fn second_copy(&mut self, second_copy: Option<&SecondCopy>) -> &mut Self {
        if let Some((tone, verdict)) = second_copy.map(risks::second_copy) {
            self.labelled("Second copy", &tone.paint(&verdict));
        }
        self
    }

    pub fn problems(&mut self, problems: &[Problem]) -> &mut Self {
        for problem in problems {
            self.line(&format!(
                "  {} {}: {}",
                Tone::Warning.paint("!"),
                printable(&problem.file),
                printable(&problem.message)
            ));
        }
        self
    }

    pub fn finish(self) -> String {
        self.0
    }
}

pub fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(" · ")
}

pub fn short_id(id: &str) -> String {
    id.chars().take(7).collect()
}

pub fn branch(git: &GitFacts) -> Option<String> {
    let detached = || git.head.as_ref().map(|head| format!("detached at {}", short_id(head)));
    let name = git.branch.clone().or_else(detached)?;
    let Some(upstream) = &git.upstream else { return Some(name) };
    let gap = |commits: Option<u32>, word: &str| {
        commits.filter(|commits| *commits > 0).map(|commits| format!("{commits} {word}"))
    };
    let parts = [
        Some(format!("{name} → {}", upstream.name)),
        gap(upstream.ahead, "ahead"),
        gap(upstream.behind, "behind"),
    ];
    Some(join(parts.into_iter().flatten()))
}

fn commits(git: &GitFacts) -> String {
    let parts = [
        Some(git.commits.map_or_else(|| UNKNOWN.to_owned(), number)),
        git.shallow.then(|| "shallow clone".to_owned()),
        git.root_commit.as_ref().map(|first| format!("first {}", ago(first.at))),
        git.last_commit_at.map(|last| format!("last {}", ago(last))),
    ];
    join(parts.into_iter().flatten())
}

pub fn commit(commit: &Commit) -> String {
    let source = if commit.credited { ", by its history" } else { "" };
    let agents = commit.agents.iter().map(|id| format!("{}{source}", agent_name(id)));
    join(
        [shorten(&commit.subject, 60), commit.author.clone()]
            .into_iter()
            .chain(agents)
            .chain([ago(commit.at)]),
    )
}
