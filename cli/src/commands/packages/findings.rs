//! Advisories as text: each package, its versions, and the upgrade that clears them.

use std::collections::BTreeMap;

use hangar_api::advisories::{
    Advisory, AdvisorySeverity, AdvisoryTotals, VulnerablePackage, VulnerableUse, VulnerableVersion,
};
use hangar_api::projects::ProjectState;

use super::words::severity_tone;
use crate::terminal::Tone;
use crate::views::words::{ago, count, number};

const MOST_PROJECTS: usize = 8;

/// `names_projects` is false when they are all of one project.
pub fn list(packages: &[VulnerablePackage], names_projects: bool) -> String {
    let versions =
        packages.iter().flat_map(|package| package.versions.iter().map(move |it| (package, it)));
    versions.map(|(package, version)| block(package, version, names_projects)).collect()
}

fn block(package: &VulnerablePackage, version: &VulnerableVersion, names_projects: bool) -> String {
    let title = Tone::Strong.paint(&format!("{} {}", package.name, version.version));
    let mut lines = vec![format!("{title}  {}", Tone::Quiet.paint(package.ecosystem.into()))];
    lines.extend(version.advisories.iter().map(line));
    let mut uses: Vec<_> =
        version.uses.iter().take(MOST_PROJECTS).map(|it| used(it, names_projects)).collect();
    if version.uses.len() > MOST_PROJECTS {
        uses.push(format!("{} more", version.uses.len() - MOST_PROJECTS));
    }
    lines.push(Tone::Quiet.paint(&format!(
        "Used {} {}",
        if names_projects { "by" } else { "as" },
        uses.join(", ")
    )));
    let cleared = version.advisories.iter().filter(|it| it.cleared_by_upgrade).count();
    lines.push(match &version.upgrade {
        Some(upgrade) if cleared == version.advisories.len() => {
            Tone::Good.paint(&format!("Upgrade to {upgrade}"))
        }
        Some(upgrade) if cleared > 0 => Tone::Good.paint(&format!(
            "Upgrade to {upgrade}, which clears {cleared} of {}",
            version.advisories.len()
        )),
        _ => Tone::Warning.paint("No fixed version is known"),
    });
    lines.join("\n  ") + "\n\n"
}

fn line(advisory: &Advisory) -> String {
    let score = advisory.score.map(|score| format!("{score:.1}")).unwrap_or_default();
    format!(
        "{} {}  {}",
        severity_tone(advisory.severity).paint(&format!("{:8} {score:>4}", advisory.severity)),
        Tone::Command.paint(&advisory.id),
        Tone::Plain.paint(&advisory.summary)
    )
}

fn used(VulnerableUse { project, direct, dev, .. }: &VulnerableUse, names_project: bool) -> String {
    let reach = if *direct { "direct" } else { "transitive" };
    let dev = if *dev == Some(true) { " dev" } else { "" };
    if !names_project {
        return format!("a {reach}{dev} dependency");
    }
    let name = if project.slug.is_empty() { &project.name } else { &project.slug };
    let state = match project.state {
        ProjectState::Paused | ProjectState::Dormant => format!(", {}", project.state),
        _ => String::new(),
    };
    format!("{name} ({reach}{dev}{state})")
}

/// The different advisories among `packages`, each at its worst.
pub fn severities(packages: &[VulnerablePackage]) -> BTreeMap<&str, AdvisorySeverity> {
    let mut worst = BTreeMap::new();
    for advisory in packages.iter().flat_map(|it| &it.versions).flat_map(|it| &it.advisories) {
        let severity = worst.entry(advisory.id.as_str()).or_insert(advisory.severity);
        *severity = advisory.severity.max(*severity);
    }
    worst
}

/// What was found, and then all that was not looked at.
pub fn summary(totals: &AdvisoryTotals) -> String {
    let found: u32 = totals.severities.iter().map(|total| total.advisories).sum();
    let parts = totals
        .severities
        .iter()
        .map(|it| severity_tone(it.severity).paint(&format!("{} {}", it.advisories, it.severity)));
    let checked = count(totals.checked, "package version");
    let mut text = match found {
        0 if totals.checked == 0 && totals.versions + totals.unpinned + totals.private == 0 => {
            return "No package from a registry to check.".to_owned();
        }
        0 if totals.checked == 0 => Tone::Warning.paint("Nothing was checked."),
        0 if totals.dismissed > 0 => format!("No open advisory in {checked}."),
        0 => format!("No advisory in {checked}."),
        _ => format!(
            "{} in {checked}: {}.",
            count(found, "advisory"),
            parts.collect::<Vec<_>>().join(", ")
        ),
    };
    if totals.dismissed > 0 {
        text += &format!(" {} dismissed or snoozed.", number(totals.dismissed));
    }
    if let Some(at) = totals.oldest_checked_at {
        text += &format!(" Checked {}.", ago(at));
    }
    let unchecked = [
        (totals.versions.saturating_sub(totals.checked), "with no answer from OSV"),
        (totals.unpinned, "without an exact version"),
        (totals.private, "private"),
    ];
    let unchecked = unchecked.iter().filter(|(packages, _)| *packages > 0);
    let unchecked: Vec<_> =
        unchecked.map(|(packages, why)| format!("{} {why}", number(*packages))).collect();
    if !unchecked.is_empty() {
        text += &format!(
            "\n{}",
            Tone::Warning.paint(&format!("Not checked: {}.", unchecked.join(", ")))
        );
    }
    if totals.private > totals.checked {
        text += "\nIf the private ones come from a mirror of a public registry, name it in HANGAR_PUBLIC_MIRRORS.";
    }
    text
}

/// Nothing when there is no choice to make.
pub fn best_upgrade(best: &VulnerablePackage) -> Option<String> {
    let best = (best.clears > 1).then_some(best)?;
    let text =
        format!("Upgrading {} clears the most: {}.", best.name, count(best.clears, "finding"));
    Some(format!("\n{}", Tone::Strong.paint(&text)))
}
