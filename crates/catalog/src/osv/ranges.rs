//! Which versions of a package a record covers.

use std::collections::BTreeSet;

use hangar_api::dependencies::Ecosystem;

use super::ecosystem_name;
use super::record::{Affected, Package, Range};
use crate::packages::pypi_name;
use crate::versions::{Key, Version};

/// A version that ends a range.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fix {
    pub key: Key,
    pub is_prerelease: bool,
    pub text: String,
}

enum End {
    Open,
    Before(Fix),
    Through(Key),
}

struct Span {
    /// None from the very first version.
    start: Option<Key>,
    end: End,
}

impl Span {
    fn holds(&self, version: &Key) -> bool {
        self.start.as_ref().is_none_or(|start| start <= version)
            && match &self.end {
                End::Open => true,
                End::Before(fix) => *version < fix.key,
                End::Through(last) => version <= last,
            }
    }

    fn fix(&self) -> Option<&Fix> {
        match &self.end {
            End::Before(fix) => Some(fix),
            End::Open | End::Through(_) => None,
        }
    }
}

pub struct Coverage {
    spans: Vec<Span>,
    listed: BTreeSet<Key>,
}

impl Coverage {
    pub fn new(ecosystem: Ecosystem, affected: &[&Affected]) -> Self {
        let ranges = affected.iter().flat_map(|it| &it.ranges);
        let ranges = ranges.filter(|range| matches!(&*range.kind, "SEMVER" | "ECOSYSTEM"));
        let listed = affected.iter().flat_map(|it| &it.versions);
        Self {
            spans: ranges.flat_map(|range| spans(ecosystem, range)).collect(),
            listed: listed.filter_map(|it| Some(Version::parse(ecosystem, it)?.key)).collect(),
        }
    }

    pub fn holds(&self, version: &Key) -> bool {
        self.spans.iter().any(|span| span.holds(version)) || self.listed.contains(version)
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.spans.iter().filter_map(Span::fix)
    }

    /// Where several ranges hold the version, the fix that ends them all.
    pub fn fix_for(&self, version: &Key) -> Option<&Fix> {
        self.spans.iter().filter(|span| span.holds(version)).filter_map(Span::fix).max()
    }
}

/// In the order in which they apply to one version.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Fixed(Fix),
    Introduced,
    LastAffected,
}

fn spans(ecosystem: Ecosystem, range: &Range) -> Vec<Span> {
    let mut steps = Vec::new();
    for event in &range.events {
        if event.introduced == "0" {
            steps.push((None, Step::Introduced));
        } else if let Some(start) = bound(ecosystem, &event.introduced) {
            steps.push((Some(start.key), Step::Introduced));
        }
        if let Some(fix) = bound(ecosystem, &event.fixed) {
            steps.push((Some(fix.key.clone()), Step::Fixed(fix)));
        }
        if let Some(last) = bound(ecosystem, &event.last_affected) {
            steps.push((Some(last.key), Step::LastAffected));
        }
    }
    steps.sort();

    let mut spans: Vec<Span> = Vec::new();
    // A fix that ends nothing cancels a range that starts at the same version.
    let mut idle_fix = None;
    for (at, step) in steps {
        match (step, spans.last_mut().map(|span| &mut span.end)) {
            (Step::Introduced, Some(End::Open)) => {}
            (Step::Introduced, _) if at.is_some() && at == idle_fix => {}
            (Step::Introduced, _) => spans.push(Span { start: at, end: End::Open }),
            (Step::Fixed(fix), Some(end @ (End::Open | End::Through(_)))) => {
                *end = End::Before(fix);
            }
            (Step::Fixed(_), _) => idle_fix = at,
            (Step::LastAffected, Some(end @ (End::Open | End::Through(_)))) => {
                *end = at.map_or(End::Open, End::Through);
            }
            (Step::LastAffected, _) => {}
        }
    }
    spans
}

/// Records write Go's versions without their `v`, and now and then `2.1` for `2.1.0`.
fn bound(ecosystem: Ecosystem, written: &str) -> Option<Fix> {
    let written = written.trim();
    let prefix = if ecosystem == Ecosystem::Go && !written.starts_with('v') { "v" } else { "" };
    if written.is_empty() {
        return None;
    }
    ["", ".0", ".0.0"].into_iter().find_map(|padding| {
        let text = format!("{prefix}{written}{padding}");
        let version = Version::parse(ecosystem, &text)?;
        Some(Fix { key: version.key, is_prerelease: version.is_prerelease, text })
    })
}

impl Package {
    pub fn is(&self, ecosystem: Ecosystem, name: &str) -> bool {
        // A repository's address may follow, after a colon.
        let written = self.ecosystem.split(':').next().unwrap_or_default();
        let is_in_ecosystem = match ecosystem {
            // It is the only ecosystem that OSV names after a host.
            Ecosystem::Cargo if self.purl.is_empty() => written.contains('.'),
            Ecosystem::Cargo => self.purl.starts_with("pkg:cargo/"),
            _ => ecosystem_name(ecosystem) == Some(written),
        };
        is_in_ecosystem && normal_name(ecosystem, &self.name) == normal_name(ecosystem, name)
    }
}

fn normal_name(ecosystem: Ecosystem, name: &str) -> String {
    match ecosystem {
        Ecosystem::Pypi => pypi_name(name).trim_matches('-').to_owned(),
        Ecosystem::Cargo => name.replace('_', "-").to_ascii_lowercase(),
        Ecosystem::Composer | Ecosystem::Nuget => name.to_ascii_lowercase(),
        _ => name.to_owned(),
    }
}
