//! What is true of the project, from its own files and its history.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use hangar_api::runbook::{Purpose, RunCommand};
use hangar_api::scan::Checkout;
use hangar_api::stack::{Category, TechnologyKind};
use hangar_catalog::text::{fold, one_line, shorten, words};
use hangar_catalog::{remote, technologies};
use hangar_scanner::{Options, outline};

use crate::fault::{Fault, Outcome};
use crate::readme::Readme;

const FORGES: [&str; 5] =
    ["github.com", "gitlab.com", "codeberg.org", "bitbucket.org", "git.sr.ht"];
const TAGLINE_CHARS: usize = 110;
const MOST_TECHNOLOGIES: usize = 8;
/// A scan lists no more, so that many may be more.
const MOST_AUTHORS: usize = 50;

#[derive(Clone, Copy)]
pub enum Figure {
    Commits,
    Authors,
    Files,
}

pub struct Subject {
    pub facts: Checkout,
    pub readme: Readme,
    pub name: String,
}

impl Subject {
    pub fn read(folder: &Path) -> Outcome<Self> {
        let facts = outline::facts(folder, &Options::default())
            .ok_or_else(|| Fault::new("It is a bare repository", "Film a checkout of it"))?;
        // Never through a link, which could lead to any file of the owner's.
        let files = fs::read_dir(folder)?
            .flatten()
            .filter(|it| it.file_type().is_ok_and(|it| it.is_file()));
        let mut readmes = files.filter(|it| it.file_name().eq_ignore_ascii_case("readme.md"));
        let readme = readmes
            .find_map(|it| outline::read_text(&it.path()))
            .map(|it| Readme::read(&it))
            .unwrap_or_default();
        // A template's README has the template's title.
        let own =
            fold(&format!("{} {}", facts.name, facts.manifest_name.as_deref().unwrap_or_default()));
        let title = readme
            .title
            .clone()
            .filter(|it| words(&fold(it)).any(|word| word.len() > 1 && own.contains(word)));
        Ok(Self { name: title.unwrap_or_else(|| facts.name.clone()), facts, readme })
    }

    /// The first sentence of its own description.
    pub fn tagline(&self) -> String {
        first_sentence(self.facts.description.as_deref().unwrap_or_default())
    }

    pub fn technologies(&self) -> Vec<&str> {
        let mut all = Vec::from_iter(
            self.facts.technologies.iter().filter(|it| it.kind != TechnologyKind::Language),
        );
        all.sort_by_key(|it| {
            (it.kind != TechnologyKind::Framework, it.kind == TechnologyKind::Tool)
        });
        all.into_iter().take(MOST_TECHNOLOGIES).map(|it| &*it.name).collect()
    }

    /// Whether it is made for browsers, and is not only a server.
    pub fn has_pages(&self) -> bool {
        let mut rules = self.facts.technologies.iter().filter_map(|it| technologies::find(&it.id));
        !rules.clone().any(|it| it.categories.contains(&Category::Backend))
            || rules.any(|it| it.categories == [Category::Web])
    }

    /// Only those that are counted whole.
    pub fn figures(&self) -> Vec<(Figure, u32)> {
        let git = self.facts.git.as_ref().filter(|it| !it.shallow);
        let people = git.filter(|it| it.authors.len() < MOST_AUTHORS).map(|it| {
            let people =
                it.authors.iter().filter(|it| it.agent.is_none() && !it.name.ends_with("[bot]"));
            BTreeSet::from_iter(people.map(|it| fold(&it.name))).len() as u32
        });
        let files = self.facts.files.as_ref().filter(|it| !it.truncated).map(|it| it.count);
        let all = [
            (Figure::Commits, git.and_then(|it| it.commits)),
            (Figure::Authors, people),
            (Figure::Files, files),
        ];
        all.into_iter()
            .filter_map(|(figure, count)| Some((figure, count.filter(|it| *it > 1)?)))
            .collect()
    }

    /// Commits by week. Empty unless they make a picture.
    pub fn activity(&self) -> &[u32] {
        let weeks =
            self.facts.git.as_ref().filter(|it| !it.shallow).and_then(|it| it.activity.as_ref());
        weeks
            .map(|it| &it.commits[..])
            .filter(|it| it.iter().filter(|week| **week > 0).count() >= 5)
            .unwrap_or_default()
    }

    /// Such as `github.com/owner/name`. A host of the owner's own is not for a video to tell.
    pub fn address(&self) -> Option<String> {
        let remote = remote::key(self.facts.git.as_ref()?.remote.as_ref()?);
        FORGES.contains(&remote.split('/').next()?).then_some(remote)
    }

    /// The README's command that installs this very package.
    pub fn install(&self) -> Option<&String> {
        let name = self.facts.manifest_name.as_ref().unwrap_or(&self.facts.name);
        let is_own = |package: &str| package.trim_end_matches("@latest").eq_ignore_ascii_case(name);
        self.readme.installs.iter().find(|it| it.rsplit(' ').next().is_some_and(is_own))
    }

    /// The first that starts it, after those that install for that. A container would outlive the job.
    pub fn commands(&self) -> Vec<&RunCommand> {
        let all =
            || self.facts.runbook.commands.iter().filter(|it| !it.command.starts_with("docker"));
        let Some(start) = all().find(|it| it.purpose == Purpose::Start) else { return Vec::new() };
        all()
            .filter(|it| {
                it.purpose == Purpose::Install
                    && (it.folder.is_empty() || it.folder == start.folder)
            })
            .chain([start])
            .collect()
    }
}

pub fn first_sentence(text: &str) -> String {
    let text = one_line(&hangar_secrets::redact(text));
    // Not after "Dr" or "U.S".
    let is_end = |at: &usize| {
        text[..*at].rsplit(' ').next().is_some_and(|word| {
            word.chars().count() > 2 && !word.trim_end_matches(".js").contains('.')
        })
    };
    let end = text.match_indices(". ").map(|it| it.0).find(is_end).unwrap_or(text.len());
    shorten(text[..end].trim_end_matches('.'), TAGLINE_CHARS)
}
