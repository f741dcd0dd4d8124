//! Locked versions that their manifest no longer allows. In doubt, nothing is said.

use hangar_api::dependencies::{DependencySource, Ecosystem};
use hangar_api::scan::ProblemCode;

use super::lock::{Lock, Locked, Lockfile};
use super::workspace::{Member, Need};
use super::{HashSet, ranges};
use crate::files::ProjectFiles;
use crate::relative;

/// The files that can force a version on a package.
const OVERRIDERS: &[&str] = &["package.json", "pnpm-workspace.yaml", "pyproject.toml", "uv.toml"];
/// Programs that can rewrite any range.
const HOOKS: &[&str] = &[".pnpmfile.cjs", ".pnpmfile.mjs"];

pub struct Misfit<'a> {
    manifest: &'a str,
    name: &'a str,
}

/// Whether the need's range surely leaves the package's version out.
pub fn excludes(ecosystem: Ecosystem, need: &Need, package: &Locked) -> bool {
    let (Some(range), Some(version)) = (&need.constraint, &package.version) else { return false };
    let is_numbers_and =
        |text: &str, signs: &str| text.chars().all(|it| it.is_ascii_digit() || signs.contains(it));
    [need.source, package.source] == [DependencySource::Registry; 2]
        && need.name == package.name
        && is_numbers_and(version, ".")
        && is_numbers_and(range, ".<>=~^*x|, ")
        && ranges::allows(ecosystem, range, version) == Some(false)
}

/// The packages of which the lock has no version that the member allows.
pub fn misfits<'a>(
    ecosystem: Ecosystem,
    member: &'a Member,
    choices: &[(&'a Need, Vec<usize>)],
    lock: &Lock,
) -> Vec<Misfit<'a>> {
    let is_checked = matches!(ecosystem, Ecosystem::Npm | Ecosystem::Pypi | Ecosystem::Cargo);
    if !is_checked || member.file.ends_with("setup.py") || member.file.ends_with("setup.cfg") {
        return Vec::new();
    }
    let (unmet, met): (Vec<_>, Vec<_>) = choices.iter().partition(|(need, chosen)| {
        !need.is_conditional
            && !chosen.is_empty()
            && chosen.iter().all(|&at| excludes(ecosystem, need, &lock.packages[at]))
    });
    let mut settled: HashSet<&str> = met.iter().map(|(need, _)| need.name.as_str()).collect();
    let names = unmet.iter().map(|(need, _)| need.name.as_str());
    let names = names.filter(|name| settled.insert(name));
    names.map(|name| Misfit { manifest: &member.file, name }).collect()
}

/// Records a problem for each misfit that no override may explain.
pub fn report(files: &ProjectFiles, lockfile: &Lockfile, misfits: &[Misfit<'_>]) {
    // These may lock only some of a project's groups.
    if misfits.is_empty() || matches!(lockfile.format.name, "pdm.lock" | "pylock.toml") {
        return;
    }
    let find = |name: &&'static str| {
        let name = *name;
        relative::upwards(lockfile.file.folder())
            .filter_map(move |folder| files.get(&relative::join(folder, name)))
    };
    if HOOKS.iter().flat_map(find).next().is_some() {
        return;
    }
    let fold = |text: &str| text.to_lowercase().replace(['_', '.'], "-");
    // Each tool has its own syntax, so any mention after such a heading counts.
    let mut overrides = String::new();
    for text in OVERRIDERS.iter().flat_map(find).filter_map(|file| files.read_text(file)) {
        let start = ["override", "resolutions"].iter().filter_map(|it| text.find(it)).min();
        overrides += &fold(&text[start.unwrap_or(text.len())..]);
    }
    let words: HashSet<&str> =
        overrides.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    for Misfit { manifest, name } in misfits {
        if !words.contains(fold(name.rsplit('/').next().unwrap_or(name)).as_str()) {
            let message = format!(
                "The lockfile is out of date for {name}: {manifest} asks for another version. Lock again"
            );
            files.report(ProblemCode::StaleLockfile, &lockfile.file.path, &message);
        }
    }
}
