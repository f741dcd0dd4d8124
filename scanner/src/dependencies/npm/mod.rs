//! package.json, and the workspaces that it or pnpm-workspace.yaml defines.

mod bun;
mod package_lock;
mod pnpm;
pub mod settings;
mod yarn;

use std::collections::BTreeMap;

use hangar_api::dependencies::{DependencySource, Ecosystem};

use self::settings::Settings;
use super::lock::{LockFormat, Lockfile};
use super::tree::{Node, Syntax};
use super::workspace::{self, Member, Need, Workspace};
use super::{Reader, address, folders, ranges};
use crate::dependencies::{HashMap, HashSet};
use crate::files::{File, ProjectFiles};
use crate::relative;

pub const READER: Reader = Reader {
    ecosystem: Ecosystem::Npm,
    is_manifest: |_, name| name == "package.json",
    locks: &[
        LockFormat { name: "pnpm-lock.yaml", manager: "pnpm", read: pnpm::read },
        LockFormat { name: "npm-shrinkwrap.json", manager: "npm", read: package_lock::read },
        LockFormat { name: "package-lock.json", manager: "npm", read: package_lock::read },
        LockFormat { name: "yarn.lock", manager: "yarn", read: yarn::read },
        LockFormat { name: "bun.lock", manager: "bun", read: bun::read },
        LockFormat { name: "bun.lockb", manager: "bun", read: bun::refuse_binary },
    ],
    workspaces,
};

fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    let texts = workspace::read_texts(files, manifests);
    let trees = workspace::parse_by_folder(files, &texts, Syntax::Json);
    let mut settings: HashMap<&str, Settings> = HashMap::default();
    for folder in manifests.iter().flat_map(|file| relative::upwards(file.folder())) {
        settings.entry(folder).or_insert_with(|| Settings::read(files, folder, trees.get(folder)));
    }
    let has_lockfile = |folder| {
        READER.locks.iter().any(|it| files.get(&relative::join(folder, it.name)).is_some())
    };

    let mut groups: BTreeMap<&str, Vec<Member>> = BTreeMap::new();
    for file in manifests {
        let folder = file.folder();
        let takes_in = |above: &&str| {
            let globs = settings[above].members.iter().map(String::as_str);
            folders::is_listed(folders::below(above, folder), globs)
        };
        let top = relative::upwards(folder).skip(1).filter(takes_in).last().unwrap_or(folder);
        // pnpm can be told to keep a lockfile in each member.
        let root =
            if top != folder && !has_lockfile(top) && has_lockfile(folder) { folder } else { top };
        let member = match trees.get(folder) {
            Some(tree) => member(file, tree, &settings[top]),
            None => Member::unreadable(file),
        };
        groups.entry(root).or_default().push(member);
    }

    let workspace = |(root, members)| {
        let asked = settings[root].manager;
        let own_formats = READER.locks.iter().filter(|format| Some(format.manager) == asked);
        let lockfile = Lockfile::find(files, root, own_formats)
            .or_else(|| Lockfile::find(files, root, READER.locks));
        let above = || relative::upwards(root).map(|folder| &settings[folder]);
        let manager = (asked.or(lockfile.as_ref().map(|lockfile| lockfile.format.manager)))
            .or_else(|| above().find_map(|it| it.manager.or(it.likely_manager)));
        let mut workspace = Workspace::new(manager.unwrap_or("npm"), members, lockfile);
        workspace.private.0 = settings::private_names(files, root, above());
        workspace
    };
    groups.into_iter().map(workspace).collect()
}

fn member(file: &File, tree: &Node<'_>, settings: &Settings) -> Member {
    let optional =
        tree["peerDependenciesMeta"].entries().filter(|(_, it)| it["optional"].is_true());
    let optional: HashSet<&str> = optional.map(|(key, _)| key).collect();
    let peers: HashSet<&str> = tree["peerDependencies"].entries().map(|(key, _)| key).collect();
    let mut member = Member::new(file);
    member.name = tree["name"].text().map(str::to_owned);
    let mut seen = HashSet::default();
    for table in ["optionalDependencies", "dependencies", "devDependencies", "peerDependencies"] {
        // People write comments as keys.
        for (key, range) in tree[table].entries().filter(|(key, _)| !key.starts_with(['/', '#'])) {
            let Some(range) = range.text().filter(|_| seen.insert(key)) else { continue };
            // The copy that development installs stands for a peer that every user needs.
            let is_required_peer = peers.contains(key) && !optional.contains(key);
            let dev = table == "devDependencies" && !is_required_peer;
            let need = need(key, settings.catalog_range(key, range).unwrap_or(range), dev);
            let is_conditional = matches!(table, "optionalDependencies" | "peerDependencies");
            member.needs.push(Need { is_conditional, ..need });
        }
    }
    member
}

fn need(key: &str, written: &str, dev: bool) -> Need {
    let target = written.strip_prefix("npm:").or_else(|| written.strip_prefix("workspace:"));
    let (name, range) = match target.map(|target| (target, split_name(target))) {
        Some((_, Some(parts))) => parts,
        Some((name, None)) if written.starts_with("npm:") && name.starts_with(is_name_start) => {
            (name, "")
        }
        Some((range, None)) => (key, range),
        None => (key, written),
    };
    let source = source(written).unwrap_or(DependencySource::Registry);
    let pin = ranges::exact(range.trim_start_matches(['=', 'v']), 3);
    Need {
        alias: (name != key).then(|| key.to_owned()),
        ..Need::new(name, Some(written), dev).from(source).pinned(pin)
    }
}

fn is_name_start(letter: char) -> bool {
    letter == '@' || letter.is_ascii_alphabetic()
}

/// Splits `name@rest`, where the name may have a scope.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let at = text.bytes().skip(1).position(|byte| byte == b'@')? + 1;
    Some((&text[..at], &text[at + 1..]))
}

/// Where a range or a locked reference leads, if not to the registry.
fn source(reference: &str) -> Option<DependencySource> {
    match reference.split_once(':') {
        None if !reference.contains('/') && !reference.starts_with('.') => None,
        Some(("npm" | "patch" | "catalog" | "jsr", _)) => None,
        Some(("workspace", _)) => Some(DependencySource::Workspace),
        Some(("runtime", _)) => Some(DependencySource::Sdk),
        // What is left with a slash in it is `owner/repository`.
        _ => {
            address::source(reference).or(reference.contains('/').then_some(DependencySource::Git))
        }
    }
}

/// Says only that an archive's address is private: a public one may stand for any configured index.
fn is_private(archive: Option<&str>) -> Option<bool> {
    archive.is_some_and(|it| it.contains("://") && !address::is_public(it)).then_some(true)
}

/// A declared mirror may serve a private scope too, so it does not count.
fn has_public_address(archive: Option<&str>) -> bool {
    archive.is_some_and(hangar_catalog::indexes::is_well_known)
}

/// Whether the address is where a registry keeps a package's archive.
fn is_in_registry(archive: &str) -> bool {
    archive.contains("/-/") || archive.contains("/download/@")
}

/// Where a package comes from, by the address that a lockfile resolved it to.
fn resolved_source(resolved: Option<&str>) -> DependencySource {
    let elsewhere = resolved.filter(|it| !is_in_registry(it) || !it.starts_with("http"));
    elsewhere.and_then(address::source).unwrap_or(DependencySource::Registry)
}
