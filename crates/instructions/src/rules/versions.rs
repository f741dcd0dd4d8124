//! A dependency that is cited at another major version than the project has.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use hangar_api::dependencies::{Dependency, DependencySource, Ecosystem};
use hangar_api::instructions::FindingKind;
use hangar_api::stack::{EvidenceKind, Technology, TechnologyKind};
use hangar_catalog::technologies;
use regex::Regex;

use super::hedges::Sentence;
use super::{Page, Suspect};
use crate::markdown::{Kind, Piece};
use crate::project::Project;

const MOST_NAME_BYTES: usize = 80;
/// What follows a number that is an amount.
#[rustfmt::skip]
const UNITS: &[&str] = &[
    "ms", "s", "seconds", "minutes", "hours", "days", "times", "px", "kb", "mb", "gb", "spaces",
    "files", "tests", "steps", "workers", "lines", "columns",
];

struct Package {
    versions: BTreeSet<String>,
    /// Whether it is a product's name, after which even a bare number is a version.
    is_product: bool,
}

/// By name in lower case.
pub struct Versions(HashMap<String, Package>);

pub fn major(version: &str) -> Option<u64> {
    version.trim_start_matches('v').split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// As locked, or else as the manifest asks if that settles the major.
fn version_of(dependency: &Dependency) -> Option<String> {
    let asked = || {
        let version = dependency.constraint.as_ref()?.trim_start_matches(['^', '~', '=', ' ']);
        version.chars().all(|c| c.is_ascii_digit() || c == '.').then(|| version.to_owned())
    };
    let version = dependency.version.clone().or_else(asked)?;
    major(&version).map(|_| version.trim_start_matches('v').to_owned())
}

/// Whether the package is the technology itself, and not a client or a plugin for it.
fn is_itself(technology: &Technology, package: &Dependency) -> bool {
    let bare = |name: &str| {
        name.to_lowercase().replace([' ', '.', '-'], "").trim_end_matches("js").to_owned()
    };
    let is_evidence = (technology.evidence.iter())
        .any(|it| it.kind == EvidenceKind::Dependency && it.value == package.name);
    is_evidence
        && (bare(&package.name) == bare(&technology.name)
            || (technology.version.is_some() && technology.version == package.version))
}

/// Whether its name is no everyday word, as `next` and `debug` are.
fn is_a_product(package: &Dependency) -> bool {
    // React is such a name even where Next.js stands for it in the stack.
    technologies::all().any(|rule| rule.name.eq_ignore_ascii_case(&package.name))
        || (package.ecosystem == Ecosystem::Npm && package.name.contains(['-', '/']))
}

impl Versions {
    pub fn of(project: &Project) -> Self {
        let mut known: HashMap<String, Package> = HashMap::new();
        let Some(facts) = &project.facts else { return Self(known) };
        let is_asked_for = |it: &&Dependency| it.direct && it.source == DependencySource::Registry;
        let mut unsettled = Vec::new();
        for dependency in facts.dependencies.iter().filter(is_asked_for) {
            let products = facts.technologies.iter().filter(|it| is_itself(it, dependency));
            let products = products.map(|it| (it.name.to_lowercase(), true));
            for (name, is_product) in products.chain([(dependency.name.to_lowercase(), false)]) {
                let Some(version) = version_of(dependency) else {
                    unsettled.push(name);
                    continue;
                };
                let is_product = is_product || is_a_product(dependency);
                let package =
                    known.entry(name).or_insert(Package { versions: BTreeSet::new(), is_product });
                package.versions.insert(version);
                package.is_product |= is_product;
            }
        }
        // "Redis 7" is the server, whatever version the client of that name has.
        let is_service = |it: &&Technology| {
            matches!(
                it.kind,
                TechnologyKind::Database | TechnologyKind::Platform | TechnologyKind::Model
            ) && it.version.is_none()
        };
        unsettled
            .extend(facts.technologies.iter().filter(is_service).map(|it| it.name.to_lowercase()));
        known.retain(|name, _| !unsettled.contains(name));
        Self(known)
    }

    pub fn check(&self, page: &mut Page<'_>, piece: &Piece) {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[*`_]{0,3}(?:@|[ \u{a0}]\(?)[*`_]{0,3}([v^~]?)([0-9]{1,9}(?:\.(?:[0-9]{1,9}|x)){0,3})").expect("a valid pattern")
        });
        if piece.kind != Kind::Prose {
            return;
        }
        let (text, start) = (&page.text[piece.range.clone()], piece.range.start);
        for found in NUMBER.captures_iter(text) {
            let (Some(whole), Some(number)) = (found.get(0), found.get(2)) else { continue };
            let is_marked = !found[1].is_empty() || whole.as_str().contains(['@', '`', '.']);
            let Some((name_start, package)) = self.named_at_end(&text[..whole.start()]) else {
                continue;
            };
            if !(is_marked || package.is_product) || !ends_a_version(&text[number.end()..]) {
                continue;
            }
            let range = start + name_start..start + number.end();
            page.claim(|page| {
                let cited = major(number.as_str())?;
                let majors: BTreeSet<_> =
                    package.versions.iter().filter_map(|it| major(it)).collect();
                let sentence = Sentence::around(page.text, piece, &range);
                // A status code, a port or a year.
                let is_far = cited >= 100 && majors.last() < Some(&90);
                if majors.contains(&cited)
                    || is_far
                    || sentence.is_hedged()
                    || sentence.compares_versions()
                {
                    return None;
                }
                let real = package.versions.last().filter(|_| majors.len() == 1);
                let name = &text[name_start..number.start()];
                Some(Suspect {
                    kind: FindingKind::WrongVersion,
                    range,
                    fix: real.map(|real| format!("{name}{}", as_precise_as(number.as_str(), real))),
                    hint: format!(
                        "The project has {}",
                        Vec::from_iter(package.versions.clone()).join(" and ")
                    ),
                    alibis: Vec::new(),
                })
            });
        }
    }

    /// The longest known name that `text` ends with, and where it starts.
    fn named_at_end(&self, text: &str) -> Option<(usize, &Package)> {
        let from = text.ceil_char_boundary(text.len().saturating_sub(MOST_NAME_BYTES));
        let is_in_a_name = |c: char| c.is_alphanumeric() || "-/@._".contains(c);
        let starts = text[from..].char_indices().map(|(at, _)| from + at);
        starts
            .filter(|at| !text[..*at].ends_with(is_in_a_name))
            .find_map(|at| Some((at, self.0.get(&text[at..].to_lowercase())?)))
    }
}

/// Not `18+`, `2xl`, `17/18`, `17 or 18` or `30 seconds`.
fn ends_a_version(after: &str) -> bool {
    let mut words =
        after.split_whitespace().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
    let (next, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_a_choice = ["or", "and", "to", "o", "y", ""].contains(&next)
        && after.starts_with(' ')
        && major(second).is_some();
    let runs_on = after.starts_with(|c: char| c.is_alphanumeric() || "+%/-–".contains(c));
    let is_an_amount = after.starts_with(' ') && UNITS.contains(&next.to_lowercase().as_str());
    !(runs_on || is_an_amount || is_a_choice)
}

/// `real` with as many parts as `cited`: `18.x` becomes `19.x`, and `18` becomes `19`.
fn as_precise_as(cited: &str, real: &str) -> String {
    let numbers = real.split(['.', '-', '+']).take_while(|part| part.parse::<u64>().is_ok());
    let least = if real.starts_with("0.") { ".0" } else { "" };
    let cited = if cited.contains('.') { cited.to_owned() } else { format!("{cited}{least}") };
    let parts = cited.split('.').zip(numbers).map(|(old, new)| if old == "x" { old } else { new });
    parts.collect::<Vec<_>>().join(".")
}
