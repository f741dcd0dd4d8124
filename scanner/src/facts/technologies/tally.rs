//! Adds up what was seen of each technology.

use std::collections::BTreeMap;

use hangar_api::scan::Language;
use hangar_api::stack::{Evidence, EvidenceKind, Technology, TechnologyKind};
use hangar_catalog::technologies::{Rule, THRESHOLD};

use super::index::Entry;
use crate::relative;

/// What a development dependency weighs: a library may only be testing against it.
const WEAK_WEIGHT: f64 = 0.3;

#[derive(Debug)]
pub struct Sighting<'a> {
    pub kind: EvidenceKind,
    pub value: &'a str,
    pub file: Option<&'a str>,
    pub version: Option<String>,
    pub is_weak: bool,
}

impl<'a> Sighting<'a> {
    pub fn new(kind: EvidenceKind, value: &'a str, file: Option<&'a str>) -> Self {
        Self { kind, value, file, version: None, is_weak: false }
    }
}

#[derive(Debug)]
struct Kept {
    /// Whether it is weak, and how deep it lies. The least is kept.
    rank: (bool, usize),
    evidence: Evidence,
    version: Option<String>,
}

/// By the rule's position, and then the signal's.
#[derive(Debug, Default)]
pub struct Tally(BTreeMap<usize, (&'static Rule, BTreeMap<usize, Kept>)>);

impl Tally {
    pub fn add(&mut self, entry: &Entry, sighting: Sighting<'_>) {
        let Sighting { kind, value, file, version, is_weak } = sighting;
        let rank = (is_weak, relative::depth(file.unwrap_or(value)));
        let (_, signals) = self.0.entry(entry.position.0).or_insert((entry.rule, BTreeMap::new()));
        if signals.get(&entry.position.1).is_none_or(|kept| rank < kept.rank) {
            let weight = if is_weak { WEAK_WEIGHT } else { entry.signal.weight };
            let evidence =
                Evidence { kind, value: value.to_owned(), file: file.map(str::to_owned), weight };
            signals.insert(entry.position.1, Kept { rank, evidence, version });
        }
    }

    /// By kind; languages by their share, and the rest in the order of the rules.
    pub fn into_technologies(self, languages: &[Language]) -> Vec<Technology> {
        let mut hidden: Vec<&str> = Vec::new();
        let mut shown = Vec::new();
        for (rule, signals) in self.0.into_values() {
            let technology = add_up(rule, signals.into_values().collect());
            if technology.confidence >= THRESHOLD {
                hidden.extend(rule.hides);
                shown.push(technology);
            }
        }
        shown.retain(|technology| !hidden.contains(&technology.id.as_str()));
        let place = |name: &str| languages.iter().position(|language| language.name == name);
        shown.sort_by_key(|it| {
            let by_share = place(&it.name).filter(|_| it.kind == TechnologyKind::Language);
            (it.kind, by_share.unwrap_or(usize::MAX))
        });
        shown
    }
}

fn add_up(rule: &Rule, mut kept: Vec<Kept>) -> Technology {
    kept.sort_by_key(|it| it.rank);
    // Several development dependencies say no more than one.
    kept.dedup_by(|a, b| a.rank.0 && b.rank.0);
    let has_version = !matches!(rule.kind, TechnologyKind::Database | TechnologyKind::Platform);
    let version = kept.iter().find_map(|it| it.version.clone()).filter(|_| has_version);
    let mut evidence: Vec<Evidence> = kept.into_iter().map(|it| it.evidence).collect();
    evidence.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let sum: f64 = evidence.iter().map(|it| it.weight).sum();
    Technology {
        id: rule.id.to_owned(),
        name: rule.name.to_owned(),
        kind: rule.kind,
        version,
        confidence: (sum.min(1.0) * 100.0).round() / 100.0,
        evidence,
    }
}
