//! Advisories as projects meet them, ranked and grouped by package.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use hangar_api::advisories::{
    Advisory, ProjectRef, VulnerablePackage, VulnerableUse, VulnerableVersion,
};
use hangar_api::dependencies::Ecosystem;
use hangar_api::projects::ProjectState;
use jiff::Timestamp;

use crate::osv::worst_first;
use crate::versions::Version;

/// One advisory, of one version of a package, in one project.
#[derive(Debug, Clone, PartialEq)]
pub struct Exposure {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub latest: Option<String>,
    pub version: String,
    pub upgrade: Option<String>,
    pub checked_at: Timestamp,
    pub project: ProjectRef,
    pub direct: bool,
    pub dev: Option<bool>,
    pub advisory: Advisory,
}

/// Higher is more urgent: by severity, then direct, then needed at run time, then in active work.
pub fn urgency(exposure: &Exposure) -> u8 {
    exposure.advisory.severity as u8 * 8
        + u8::from(exposure.direct) * 4
        + u8::from(exposure.dev != Some(true)) * 2
        + u8::from(exposure.project.state == ProjectState::Active)
}

/// The most urgent package first, then by name.
pub fn group(exposures: Vec<Exposure>) -> Vec<VulnerablePackage> {
    let packages = by_urgency(exposures, |it| (it.name.clone(), it.ecosystem));
    packages.filter_map(package).collect()
}

/// Splits by `key`. The groups, and the members of each, come most urgent first.
fn by_urgency<K: Ord>(
    mut exposures: Vec<Exposure>,
    key: impl Fn(&Exposure) -> K,
) -> impl Iterator<Item = Vec<Exposure>> {
    exposures.sort_by(|a, b| {
        urgency(b).cmp(&urgency(a)).then_with(|| worst_first(&a.advisory, &b.advisory))
    });
    let mut groups: BTreeMap<K, Vec<Exposure>> = BTreeMap::new();
    for exposure in exposures {
        groups.entry(key(&exposure)).or_default().push(exposure);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.first().map(urgency)));
    groups.into_iter()
}

/// A folder that was read without a catalog has no slug.
fn project_key(project: &ProjectRef) -> (String, String) {
    (project.name.clone(), project.slug.clone())
}

fn package(exposures: Vec<Exposure>) -> Option<VulnerablePackage> {
    let Exposure { ecosystem, name, latest, advisory, .. } = exposures.first()?.clone();
    let oldest_first = |it: &Exposure| {
        (Version::parse(ecosystem, &it.version).map(|it| it.key), it.version.clone())
    };
    let versions: Vec<_> = by_urgency(exposures, oldest_first).filter_map(version).collect();

    let (mut advisories, mut projects) = (BTreeSet::new(), BTreeSet::new());
    let (mut findings, mut clears) = (0, 0);
    for version in &versions {
        advisories.extend(version.advisories.iter().map(|it| &it.id));
        let cleared = version.advisories.iter().filter(|it| it.cleared_by_upgrade);
        let cleared: BTreeSet<_> = cleared.map(|it| &it.id).collect();
        for used in &version.uses {
            projects.insert(project_key(&used.project));
            findings += used.advisories.len();
            clears += used.advisories.iter().filter(|id| cleared.contains(id)).count();
        }
    }
    let count = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
    Some(VulnerablePackage {
        ecosystem,
        name,
        latest,
        severity: advisory.severity,
        advisories: count(advisories.len()),
        projects: count(projects.len()),
        findings: count(findings),
        clears: count(clears),
        versions,
    })
}

fn version(exposures: Vec<Exposure>) -> Option<VulnerableVersion> {
    let Exposure { version, upgrade, checked_at, .. } = exposures.first()?.clone();
    let advisories = distinct(&exposures).into_iter().cloned().collect();
    let uses = by_urgency(exposures, |it| project_key(&it.project)).filter_map(|exposures| {
        let Exposure { project, direct, dev, .. } = exposures.first()?;
        let advisories = distinct(&exposures).iter().map(|it| it.id.clone()).collect();
        Some(VulnerableUse { project: project.clone(), direct: *direct, dev: *dev, advisories })
    });
    Some(VulnerableVersion { version, upgrade, checked_at, advisories, uses: uses.collect() })
}

/// Each advisory once, worst first.
fn distinct(exposures: &[Exposure]) -> Vec<&Advisory> {
    let mut seen = BTreeSet::new();
    let advisories = exposures.iter().map(|it| &it.advisory);
    let mut advisories: Vec<_> = advisories.filter(|it| seen.insert(&it.id)).collect();
    advisories.sort_by(|a, b| worst_first(a, b));
    advisories
}

#[cfg(test)]
mod tests {
    use hangar_api::advisories::AdvisorySeverity::{self, High, Low, Medium};

    use super::*;

    fn exposure(name: &str, version: &str, project: &str, severity: AdvisorySeverity) -> Exposure {
        Exposure {
            ecosystem: Ecosystem::Npm,
            name: name.into(),
            latest: None,
            version: version.into(),
            upgrade: None,
            checked_at: Timestamp::UNIX_EPOCH,
            project: ProjectRef {
                slug: String::new(),
                name: project.into(),
                state: ProjectState::Dormant,
            },
            direct: false,
            dev: Some(true),
            advisory: Advisory {
                id: severity.to_string(),
                aliases: Vec::new(),
                summary: String::new(),
                severity,
                score: None,
                fixed: None,
                cleared_by_upgrade: severity == High,
                published_at: None,
                url: String::new(),
            },
        }
    }

    #[test]
    fn severity_outweighs_everything_else() {
        let mut close = Exposure { direct: true, dev: None, ..exposure("a", "1", "p", Medium) };
        close.project.state = ProjectState::Active;
        assert_eq!([urgency(&close), urgency(&exposure("a", "1", "p", High))], [23, 24]);
    }

    #[test]
    fn packages_versions_and_uses_come_most_urgent_first() {
        let mut exposures = vec![
            exposure("buoy", "1.0.0", "kestrel", Low),
            exposure("anchor", "1.0.0", "kestrel", Low),
            exposure("tide", "1.0.0", "kestrel", Low),
            exposure("tide", "2.0.0", "kestrel", Low),
            exposure("tide", "2.0.0", "kestrel", High),
            exposure("tide", "2.0.0", "kestrel", High),
            Exposure { direct: true, ..exposure("tide", "2.0.0", "osprey", High) },
        ];
        let packages = group(exposures.clone());
        assert_eq!(Vec::from_iter(packages.iter().map(|it| &it.name)), ["tide", "anchor", "buoy"]);
        let tide = &packages[0];
        assert_eq!(tide.severity, High);
        assert_eq!([tide.advisories, tide.projects, tide.findings, tide.clears], [2, 2, 4, 2]);
        assert_eq!(tide.versions[0].version, "2.0.0");
        let [osprey, kestrel] = &tide.versions[0].uses[..] else { panic!("{tide:?}") };
        assert_eq!((&*osprey.project.name, osprey.direct), ("osprey", true));
        assert_eq!(kestrel.advisories, ["high", "low"]);
        exposures.reverse();
        assert_eq!(group(exposures), packages);
    }
}
