//! yarn.lock. Yarn 1 and later Yarns differ in syntax, and little in content.

use hangar_api::dependencies::DependencySource;

use super::{has_public_address, is_private, resolved_source, source, split_name};
use crate::dependencies::HashMap;
use crate::dependencies::lock::{self, Choice, Lock, Locked};
use crate::dependencies::tree::{Node, Syntax};
use crate::problems::Cause;

pub fn read(text: &str) -> Result<Lock, Cause> {
    // Yarn tells people to mark a project's top with an empty lockfile.
    if text.trim_start().is_empty() {
        return Ok(Lock::default());
    }
    let mut content =
        text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with(['#', '-']));
    let is_classic = content.next().is_none_or(|line| !line.starts_with("__metadata:"));
    let tree = lock::parse(text, if is_classic { Syntax::Yarn } else { Syntax::Yaml })?;
    if is_classic {
        let mut header = text.lines().take_while(|line| line.starts_with('#'));
        let version = header.find_map(|line| line.strip_prefix("# yarn lockfile v"));
        lock::check_version(&Node::Text(version.unwrap_or_default().into()), 1)?;
    } else {
        lock::check_version(&tree["__metadata"]["version"], 10)?;
    }
    let entries = || tree.entries().filter(|(key, _)| *key != "__metadata");

    let mut lock = Lock { has_graph: true, ..Lock::default() };
    let mut by_range: HashMap<(&str, &str), u32> = HashMap::default();
    let mut by_name: HashMap<&str, u32> = HashMap::default();
    for ((key, entry), at) in entries().zip(0..) {
        for (name, range) in key.split(", ").filter_map(split_name) {
            by_range.insert((name, without_protocol(range)), at);
            by_name.insert(name, at);
        }
        lock.packages.push(if is_classic { classic(key, entry)? } else { modern(entry)? });
    }
    if !is_classic && !lock.packages.iter().any(|it| it.source == DependencySource::Workspace) {
        return Err(lock::cut_short("the project's own entry is missing"));
    }
    for ((_, entry), package) in entries().zip(&mut lock.packages) {
        for (name, range) in
            entry["dependencies"].entries().chain(entry["optionalDependencies"].entries())
        {
            let range = without_protocol(range.text().unwrap_or_default());
            // Where `resolutions` overrides a range, later Yarns list only the new one.
            match by_range.get(&(name, range)).or_else(|| by_name.get(name)) {
                Some(&at) => package.needs.push(at),
                None => lock.missing.push(name.to_owned()),
            }
        }
    }
    drop(by_name);
    link_patches(&mut lock.packages, entries().map(|(_, entry)| entry));
    let choice = |((name, range), at)| (Choice::Range(format!("{name}@{range}")), at as usize);
    lock.choices = by_range.into_iter().map(choice).collect();
    Ok(lock)
}

/// Yarn installs the patched copy of a package in its place, though nothing refers to that copy.
fn link_patches<'a>(packages: &mut [Locked], entries: impl Iterator<Item = &'a Node<'a>>) {
    let is_patch =
        |entry: &Node<'_>| entry["resolution"].text().is_some_and(|it| it.contains("@patch:"));
    let identity = |package: &Locked| (package.name.clone(), package.version.clone());
    let positions = entries.zip(0..).filter(|(entry, _)| is_patch(entry)).map(|(_, at)| at);
    let patches: HashMap<_, u32> =
        positions.map(|at| (identity(&packages[at as usize]), at)).collect();
    for package in packages.iter_mut().filter(|_| !patches.is_empty()) {
        package.needs.extend(patches.get(&identity(package)));
    }
}

/// Later Yarns write `npm:` before a plain range in some places. An alias keeps it.
fn without_protocol(range: &str) -> &str {
    range.strip_prefix("npm:").filter(|rest| !rest.contains('@')).unwrap_or(range)
}

fn classic(key: &str, entry: &Node<'_>) -> Result<Locked, Cause> {
    let first = key.split(", ").next().unwrap_or(key);
    let (name, range) = split_name(first).unwrap_or((first, ""));
    let target = range.strip_prefix("npm:").filter(|it| it.starts_with(super::is_name_start));
    let name = target.map_or(name, |target| split_name(target).map_or(target, |(name, _)| name));
    let resolved = entry["resolved"].text();
    let source = match source(range) {
        Some(DependencySource::Url) => resolved_source(resolved),
        asked => asked.unwrap_or(DependencySource::Registry),
    };
    Ok(Locked {
        is_private: is_private(resolved),
        has_public_address: has_public_address(resolved),
        ..Locked::new(name, Some(lock::required(entry, "version")?), source)
    })
}

fn modern(entry: &Node<'_>) -> Result<Locked, Cause> {
    let resolution = lock::required(entry, "resolution")?;
    let (name, reference) = split_name(resolution).unwrap_or((resolution, ""));
    // The archive's address is recorded only when a registry keeps it in an odd place.
    let is_private = reference.contains("__archiveUrl=").then_some(true);
    let source = source(reference).unwrap_or(DependencySource::Registry);
    Ok(Locked { is_private, ..Locked::new(name, entry["version"].text(), source) })
}
