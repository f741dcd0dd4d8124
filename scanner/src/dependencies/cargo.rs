//! Cargo.toml and Cargo.lock.

use std::collections::BTreeMap;

use hangar_api::dependencies::{DependencySource, Ecosystem};

use super::lock::{self, Lock, LockFormat, Locked, Lockfile};
use super::tree::{Node, Syntax};
use super::workspace::{self, Member, Need, PrivateNames, Workspace};
use super::{HashMap, Reader, address, folders, ranges};
use crate::files::{File, ProjectFiles};
use crate::problems::Cause;
use crate::relative;

pub const READER: Reader = Reader {
    ecosystem: Ecosystem::Cargo,
    is_manifest: |_, name| name == "Cargo.toml",
    locks: &[LockFormat { name: "Cargo.lock", manager: "cargo", read: read_lock }],
    workspaces,
};

const TABLES: [(&str, bool); 5] = [
    ("dependencies", false),
    ("build-dependencies", false),
    ("build_dependencies", false),
    ("dev-dependencies", true),
    ("dev_dependencies", true),
];

fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    let texts = workspace::read_texts(files, manifests);
    let trees = workspace::parse_by_folder(files, &texts, Syntax::Toml);
    let mut groups: BTreeMap<&str, (Inherited<'_>, Vec<Member>)> = BTreeMap::new();
    for file in manifests {
        let folder = file.folder();
        let takes_in = |above: &&str| {
            let Some(table) = trees.get(above).map(|tree| &tree["workspace"]) else { return false };
            let inner = folders::below(above, folder);
            let is_excluded = || {
                relative::upwards(inner).any(|it| folders::is_listed(it, table["exclude"].texts()))
            };
            // A folder that a member depends on is one too, so only its own lock sets it apart.
            let stands_apart = || files.get(&relative::join(folder, "Cargo.lock")).is_some();
            table.exists()
                && (inner.is_empty()
                    || folders::is_listed(inner, table["members"].texts())
                    || !(is_excluded() || stands_apart()))
        };
        let root = relative::upwards(folder).find(takes_in).unwrap_or(folder);
        let (inherited, members) = groups.entry(root).or_insert_with(|| {
            let tables = trees.get(root).map(|tree| &tree["workspace"]["dependencies"]);
            (tables.into_iter().flat_map(Node::entries).collect(), Vec::new())
        });
        members.push(
            trees
                .get(folder)
                .map_or_else(|| Member::unreadable(file), |tree| member(file, tree, inherited)),
        );
    }
    let workspace = |(root, (_, members))| Workspace {
        private: PrivateNames::all_if(replaces_the_registry(files, root)),
        ..Workspace::new("cargo", members, Lockfile::find(files, root, READER.locks))
    };
    groups.into_iter().map(workspace).collect()
}

/// The entries of `[workspace.dependencies]`.
type Inherited<'a> = HashMap<&'a str, &'a Node<'a>>;

fn member(file: &File, tree: &Node<'_>, inherited: &Inherited<'_>) -> Member {
    let mut member = Member::new(file);
    member.name = tree["package"]["name"].text().map(str::to_owned);
    for holder in std::iter::once(tree).chain(tree["target"].entries().map(|(_, target)| target)) {
        for (table, dev) in TABLES {
            member.needs.extend(holder[table].entries().map(|(key, entry)| {
                let shared = inherited.get(key).filter(|_| entry["workspace"].is_true());
                need(key, shared.map_or(entry, |it| it), dev)
            }));
        }
    }
    member
}

fn need(key: &str, entry: &Node<'_>, dev: bool) -> Need {
    let range = entry.text().or(entry["version"].text());
    let (source, place) = match (entry["path"].text(), entry["git"].text()) {
        (Some(path), _) => (DependencySource::Path, Some(path)),
        (_, Some(repository)) => (DependencySource::Git, Some(repository)),
        _ => (DependencySource::Registry, None),
    };
    let pin = range.and_then(|range| ranges::exact(range.strip_prefix('=')?, 3));
    let need = Need::new(entry["package"].text().unwrap_or(key), range.or(place), dev);
    let is_private = entry["registry"].text().is_some_and(|name| name != "crates-io");
    Need { is_private, ..need.from(source).pinned(pin) }
}

/// Whether the project's configuration puts another index in the public one's place, or cannot be read.
fn replaces_the_registry(files: &ProjectFiles, root: &str) -> bool {
    let names = [".cargo/config.toml", ".cargo/config"];
    let paths =
        relative::upwards(root).flat_map(|folder| names.map(|name| relative::join(folder, name)));
    paths.filter_map(|path| files.probe(&path)).any(|file| {
        workspace::read_tree(files, &file, Syntax::Toml, has_private_source).unwrap_or(true)
    })
}

pub fn has_private_source(configuration: &Node<'_>) -> bool {
    let replacement = |name: &&str| configuration["source"][*name]["replace-with"].text();
    // One replacement may name another, even in a circle.
    let name = std::iter::successors(Some("crates-io"), replacement).take(8).skip(1).last();
    let index = name.and_then(|name| {
        let source = configuration["source"][name]["registry"].text();
        source.or(configuration["registries"][name]["index"].text())
    });
    index.is_some_and(|index| !address::is_public(index))
}

fn read_lock(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Toml)?;
    lock::check_version(&tree["version"], 4)?;
    let entries = tree["package"].items();
    let packages = entries.iter().map(locked).collect::<Result<_, _>>()?;
    let needs = entries.iter().map(|entry| {
        entry["dependencies"].texts().map(|need| {
            let mut words = need.split(' ');
            (words.next().unwrap_or(need), words.next())
        })
    });
    Ok(Lock::linked(packages, needs))
}

fn locked(entry: &Node<'_>) -> Result<Locked, Cause> {
    let (source, is_private) = match entry["source"].text() {
        None => (DependencySource::Path, false),
        Some(place) if place.starts_with("git+") => (DependencySource::Git, false),
        Some(index) => {
            let is_public = index.contains("/rust-lang/") || address::is_public(index);
            (DependencySource::Registry, !is_public)
        }
    };
    let version = lock::required(entry, "version")?;
    // The lock names the public index even where the configuration replaces it.
    let is_private = is_private.then_some(true);
    Ok(Locked { is_private, ..Locked::new(lock::required(entry, "name")?, Some(version), source) })
}
