//! Which version an update proposal goes to.

use std::cmp::Ordering;

use hangar_api::dependencies::{Dependency, DependencySource, Ecosystem};
use hangar_api::packages::CheckedDependency;
use hangar_api::runs::{QUARANTINE_DAYS, RunVerdict, Upgrade};
use jiff::{SignedDuration, Timestamp};

use crate::packages::{LONGEST_NAME, LONGEST_VERSION};
use crate::versions;

pub const LATEST: &str = "latest";

/// Why there is nothing to run.
#[derive(Debug, PartialEq)]
pub struct Skip {
    pub verdict: RunVerdict,
    pub detail: Option<String>,
}

impl Skip {
    pub fn because(verdict: RunVerdict, detail: impl Into<String>) -> Self {
        Self { verdict, detail: Some(detail.into()) }
    }
}

impl From<RunVerdict> for Skip {
    fn from(verdict: RunVerdict) -> Self {
        Self { verdict, detail: None }
    }
}

pub fn is_supported(ecosystem: Ecosystem) -> bool {
    use Ecosystem::{Cargo, Go, Npm, Pub, Pypi};
    matches!(ecosystem, Npm | Pub | Pypi | Go | Cargo)
}

/// Whether it can be a program's argument, and be neither an option, a path nor a pattern.
pub fn is_plain_name(name: &str) -> bool {
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~".contains(c))
    };
    name.len() <= LONGEST_NAME
        && !name.contains("..")
        && name.strip_prefix('@').unwrap_or(name).split('/').all(is_plain)
}

pub fn is_plain_version(version: &str) -> bool {
    version.len() <= LONGEST_VERSION
        && version.strip_prefix('v').unwrap_or(version).starts_with(|c: char| c.is_ascii_digit())
        && version.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
        && !version.contains("..")
}

pub fn is_named(dependency: &Dependency, typed: &str) -> bool {
    is_same_name(dependency.ecosystem, &dependency.name, typed)
}

pub fn is_same_name(ecosystem: Ecosystem, one: &str, other: &str) -> bool {
    let folded = |name: &str| name.to_ascii_lowercase().replace(['_', '.'], "-");
    one == other || (ecosystem == Ecosystem::Pypi && folded(one) == folded(other))
}

pub fn is_fresh(published: Option<Timestamp>, now: Timestamp) -> bool {
    published
        .is_some_and(|at| now.duration_since(at) < SignedDuration::from_hours(24 * QUARANTINE_DAYS))
}

/// A hijacked release is mostly withdrawn within days. A fix is wanted at once all the same.
pub fn is_held_back(upgrade: &Upgrade, is_forced: bool) -> bool {
    upgrade.is_fresh && upgrade.advisories.is_empty() && !is_forced
}

/// `uses` is each version of one package in one project. `wanted` is a version, or [`LATEST`].
pub fn choose(uses: &[CheckedDependency], wanted: Option<&str>) -> Result<Upgrade, Skip> {
    let worst = |it: &CheckedDependency| it.advisories.iter().map(|it| it.severity).max();
    // A version that is named is meant for a use that is behind it, in its own major if there is one.
    let fits = |CheckedDependency { dependency: it, .. }: &CheckedDependency| {
        let (from, to) = it.version.as_deref().zip(wanted.filter(|to| *to != LATEST))?;
        let [ours, theirs] = [from, to].map(|it| it.trim_start_matches('v').split('.').next());
        Some((!reaches(it.ecosystem, from, to), ours == theirs))
    };
    // Of versions that are alike in this, the oldest, which has the furthest to go.
    let used = uses.iter().max_by(|a, b| {
        let [ours, theirs] = [a, b].map(|it| it.dependency.version.as_deref().unwrap_or_default());
        let by_need =
            (fits(a), worst(a), a.dependency.direct).cmp(&(fits(b), worst(b), b.dependency.direct));
        by_need.then_with(|| versions::order(a.dependency.ecosystem, theirs, ours))
    });
    let used = used.ok_or(RunVerdict::NotUsed)?;
    let Dependency { ecosystem, name, version: from, source, .. } = used.dependency.clone();
    let unsupported = |why: &str| Err(Skip::because(RunVerdict::Unsupported, why));
    if uses.iter().any(|other| other.dependency.ecosystem != ecosystem) {
        return unsupported("Two ecosystems have a package of that name. Say which one is meant");
    } else if !is_supported(ecosystem) {
        return unsupported("Only npm, pub, Cargo, Go and Python packages can be upgraded");
    } else if source != DependencySource::Registry || !is_plain_name(&name) {
        return unsupported("It does not come from a registry");
    }
    let (fix, latest) = (fix(used), used.package.latest.as_deref());
    let to = match wanted {
        None => fix.or(latest),
        Some(LATEST) => latest,
        Some(version) => Some(version),
    };
    let bare =
        to.filter(|to| is_plain_version(to)).ok_or(RunVerdict::NoTarget)?.trim_start_matches('v');
    let to = if ecosystem == Ecosystem::Go { format!("v{bare}") } else { bare.to_owned() };
    if from.as_ref().is_some_and(|from| reaches(ecosystem, from, &to)) {
        return Err(RunVerdict::UpToDate.into());
    }
    let is_cleared =
        |fixed: &Option<String>| fixed.as_ref().is_some_and(|it| reaches(ecosystem, &to, it));
    let cleared = used.advisories.iter().filter(|advisory| is_cleared(&advisory.fixed));
    let advisories = cleared.map(|advisory| advisory.id.clone()).collect();
    Ok(Upgrade { ecosystem, name, from, to, advisories, is_fresh: false })
}

/// Whether `version` is `least` or later.
pub fn reaches(ecosystem: Ecosystem, version: &str, least: &str) -> bool {
    versions::compare(ecosystem, version, least).is_some_and(Ordering::is_ge)
}

/// For the worst advisory that has one. The version that clears the most is taken if it does.
fn fix(used: &CheckedDependency) -> Option<&str> {
    let worst =
        used.advisories.iter().filter(|it| it.fixed.is_some()).max_by_key(|it| it.severity)?;
    used.standing.upgrade.as_deref().filter(|_| worst.cleared_by_upgrade).or(worst.fixed.as_deref())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn used(version: &str, advisories: Value) -> CheckedDependency {
        let fields = json!({
            "ecosystem": "npm", "name": "left-pad", "version": version, "direct": true, "source": "registry",
            "latest": "3.0.0", "upgrade": "1.4.0", "advisories": advisories,
        });
        serde_json::from_value(fields).unwrap()
    }

    fn advisory(severity: &str, fixed: &str, is_cleared: bool) -> Value {
        json!({ "id": severity, "aliases": [], "summary": "", "severity": severity, "fixed": fixed, "cleared_by_upgrade": is_cleared, "url": "" })
    }

    #[test]
    fn the_target_is_the_worst_advisorys_fix_or_else_the_latest() {
        let to = |advisories, wanted| {
            let chosen = choose(&[used("3.0.0", json!([])), used("1.0.0", advisories)], wanted);
            chosen.map(|it| (it.to, it.advisories.len())).map_err(|skip| skip.verdict)
        };
        let both = |worst, is_cleared| {
            json!([advisory("low", "1.4.0", true), advisory("high", worst, is_cleared)])
        };
        assert_eq!(to(json!([]), None), Ok(("3.0.0".into(), 0)));
        assert_eq!(to(both("1.2.0", true), None), Ok(("1.4.0".into(), 2)));
        assert_eq!(to(both("2.0.1", false), None), Ok(("2.0.1".into(), 2)));
        assert_eq!(to(both("1.2.0", true), Some("latest")), Ok(("3.0.0".into(), 2)));
        assert_eq!(to(both("1.2.0", true), Some("v1.3.0")), Ok(("1.3.0".into(), 1)));
        assert_eq!(to(json!([]), Some("0.9.0")), Err(RunVerdict::UpToDate));
        assert_eq!(to(json!([]), Some("--force")), Err(RunVerdict::NoTarget));
    }

    #[test]
    fn nothing_plain_is_an_option_a_path_or_a_shells() {
        assert!(
            ["@types/node", "golang.org/x/net", "ruamel.yaml", "_priv"]
                .into_iter()
                .all(is_plain_name)
        );
        assert!(["1.2.3-rc.1+b", "v0.0.0-2024-abc"].into_iter().all(is_plain_version));
        for text in [
            "",
            "-x",
            "--registry=a",
            "../a",
            "/a",
            ".a",
            "a b",
            "1;b",
            "1$(b)",
            "1&b",
            "1%b%",
            "1\nb",
            "1*",
            "a@1",
        ] {
            assert!(!is_plain_name(text) && !is_plain_version(text), "{text}");
        }
    }

    #[test]
    fn an_unknown_date_is_not_fresh() {
        let now = Timestamp::now();
        let ages = [Some(71), Some(72), None]
            .map(|hours| hours.map(|it| now - SignedDuration::from_hours(it)));
        assert_eq!(ages.map(|published| is_fresh(published, now)), [true, false, false]);
    }
}
