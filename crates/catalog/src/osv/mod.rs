//! What OSV's records mean for one version of a package.

mod ranges;
mod rating;
mod record;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use hangar_api::advisories::{Advisory, AdvisorySeverity};
use hangar_api::dependencies::Ecosystem;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use self::ranges::{Coverage, Fix};
use self::rating::Rating;
pub use self::record::{RECORD_FORMAT, Record};
use crate::versions::{Key, Version};

const MALWARE: &str = "MAL-";
/// Whose id leads, best first. Any other comes after these.
const DATABASES: &[&str] = &["GHSA-", "RUSTSEC-", "GO-", "PYSEC-", MALWARE, "CVE-"];
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assessment {
    /// Worst first.
    pub advisories: Vec<Advisory>,
    /// The lowest fixed version that leaves the fewest of them; none if none clears any.
    pub upgrade: Option<String>,
}

/// What OSV calls it. None for Cargo, whose packages go by their purl.
pub fn ecosystem_name(ecosystem: Ecosystem) -> Option<&'static str> {
    Some(match ecosystem {
        Ecosystem::Npm => "npm",
        Ecosystem::Pub => "Pub",
        Ecosystem::Pypi => "PyPI",
        Ecosystem::Go => "Go",
        Ecosystem::Cargo => return None,
        Ecosystem::Rubygems => "RubyGems",
        Ecosystem::Composer => "Packagist",
        Ecosystem::Maven => "Maven",
        Ecosystem::Nuget => "NuGet",
    })
}

/// `records` are those that OSV lists for the version. Each counts even if its ranges seem not to
/// hold the version, but then nothing is said to fix it.
pub fn assess(ecosystem: Ecosystem, name: &str, version: &str, records: &[&Record]) -> Assessment {
    let used = Version::parse(ecosystem, version).map(|version| version.key);
    let vulnerabilities: Vec<_> =
        merge(records).into_iter().map(|it| Vulnerability::new(ecosystem, name, it)).collect();
    let upgrade = used.as_ref().and_then(|used| upgrade(used, &vulnerabilities));
    let mut advisories: Vec<_> =
        vulnerabilities.iter().map(|it| it.advisory(used.as_ref(), upgrade)).collect();
    advisories.sort_by(worst_first);
    Assessment { advisories, upgrade: upgrade.map(|fix| fix.text.clone()) }
}

pub(crate) fn worst_first(a: &Advisory, b: &Advisory) -> Ordering {
    let score = |advisory: &Advisory| advisory.score.unwrap_or(-1.0);
    b.severity.cmp(&a.severity).then(score(b).total_cmp(&score(a))).then_with(|| a.id.cmp(&b.id))
}

fn upgrade<'a>(used: &Key, vulnerabilities: &'a [Vulnerability]) -> Option<&'a Fix> {
    let fixes = vulnerabilities.iter().flat_map(|it| it.coverage.fixes());
    let candidates: BTreeSet<_> = fixes.filter(|fix| fix.key > *used).collect();
    let ranked = candidates.into_iter().map(|fix| {
        let left = vulnerabilities.iter().filter(|it| !it.is_cleared(used, fix)).count();
        (left, fix.is_prerelease, fix)
    });
    ranked.min().filter(|(left, ..)| *left < vulnerabilities.len()).map(|(.., fix)| fix)
}

/// Records that are one vulnerability, and all their ids.
#[derive(Default)]
struct Merged<'a> {
    ids: BTreeSet<&'a str>,
    records: Vec<&'a Record>,
}

fn merge<'a>(records: &[&'a Record]) -> Vec<Merged<'a>> {
    let mut groups: Vec<Merged> = Vec::new();
    for &record in records.iter().filter(|record| record.withdrawn.is_empty()) {
        let ids: BTreeSet<_> = record.aliases.iter().chain([&record.id]).map(|id| &**id).collect();
        let mut merged = Merged::default();
        for group in groups.extract_if(.., |group| !group.ids.is_disjoint(&ids)) {
            merged.ids.extend(group.ids);
            merged.records.extend(group.records);
        }
        merged.ids.extend(ids);
        merged.records.push(record);
        groups.push(merged);
    }
    groups
}

fn preference(id: &str) -> (usize, &str) {
    (DATABASES.iter().position(|prefix| id.starts_with(prefix)).unwrap_or(DATABASES.len()), id)
}

struct Vulnerability<'a> {
    /// Like the records and their ratings, in order of preference.
    ids: Vec<&'a str>,
    records: Vec<&'a Record>,
    ratings: Vec<Rating>,
    coverage: Coverage,
}

impl<'a> Vulnerability<'a> {
    fn new(ecosystem: Ecosystem, name: &str, merged: Merged<'a>) -> Self {
        let Merged { ids, mut records } = merged;
        let mut ids = Vec::from_iter(ids);
        ids.sort_by_key(|&id| preference(id));
        records.sort_by_key(|&record| preference(&record.id));
        let (mut ratings, mut affected) = (Vec::new(), Vec::new());
        for record in &records {
            let own: Vec<_> =
                record.affected.iter().filter(|it| it.package.is(ecosystem, name)).collect();
            ratings.push(Rating::new(record, &own));
            affected.extend(own);
        }
        Self { ids, records, ratings, coverage: Coverage::new(ecosystem, &affected) }
    }

    /// Ranges that miss the version in use say nothing trustworthy of another.
    fn is_cleared(&self, used: &Key, upgrade: &Fix) -> bool {
        self.coverage.holds(used) && !self.coverage.holds(&upgrade.key)
    }

    fn advisory(&self, used: Option<&Key>, upgrade: Option<&Fix>) -> Advisory {
        let (severity, score) = rating::combine(&self.ratings);
        let is_malware = self.ids.iter().any(|id| id.starts_with(MALWARE));
        let mut ids = self.ids.iter().map(|&id| id.to_owned());
        let id = ids.next().unwrap_or_default();
        let summary = self.records.iter().map(|it| &it.summary).find(|it| !it.is_empty());
        Advisory {
            url: format!("https://osv.dev/vulnerability/{}", utf8_percent_encode(&id, ESCAPED)),
            id,
            aliases: ids.collect(),
            summary: summary.cloned().unwrap_or_default(),
            severity: if is_malware { AdvisorySeverity::Critical } else { severity },
            score,
            fixed: used.and_then(|used| self.coverage.fix_for(used)).map(|fix| fix.text.clone()),
            cleared_by_upgrade: used
                .zip(upgrade)
                .is_some_and(|(used, to)| self.is_cleared(used, to)),
            // Go's database writes the year 1 for "unknown".
            published_at: (self.records.iter().filter_map(|it| it.published.parse().ok()))
                .filter(|at| *at > jiff::Timestamp::UNIX_EPOCH)
                .min(),
        }
    }
}
