//! composer.json and composer.lock.

use hangar_api::dependencies::{DependencySource, Ecosystem};

use super::lock::{self, Lock, LockFormat, Locked, Lockfile};
use super::tree::{Node, Syntax};
use super::workspace::{self, Member, Need, PrivateNames, Workspace};
use super::{Reader, address, ranges};
use crate::files::{File, ProjectFiles};
use crate::problems::Cause;

pub const READER: Reader = Reader {
    ecosystem: Ecosystem::Composer,
    is_manifest: |_, name| name == "composer.json",
    locks: &[LockFormat { name: "composer.lock", manager: "composer", read: read_lock }],
    workspaces: |files, manifests| manifests.iter().map(|file| workspace(files, file)).collect(),
};

fn workspace(files: &ProjectFiles, file: &File) -> Workspace {
    let read = |tree: &Node<'_>| (member(file, tree), has_private_repository(tree));
    let (member, is_private) = workspace::read_tree(files, file, Syntax::Json, read)
        .unwrap_or_else(|| (Member::unreadable(file), false));
    let lockfile = Lockfile::find(files, file.folder(), READER.locks);
    Workspace {
        private: PrivateNames::all_if(is_private),
        ..Workspace::new("composer", vec![member], lockfile)
    }
}

fn member(file: &File, tree: &Node<'_>) -> Member {
    let mut member = Member::new(file);
    for (table, dev) in [("require", false), ("require-dev", true)] {
        // Without a vendor it is part of the platform, as `php` and `ext-json` are.
        for (name, range) in tree[table].entries().filter(|(name, _)| name.contains('/')) {
            let pin =
                range.text().and_then(|range| ranges::exact(range.trim_start_matches('='), 3));
            member.needs.push(Need::new(&name.to_lowercase(), range.text(), dev).pinned(pin));
        }
    }
    member
}

pub fn has_private_repository(tree: &Node<'_>) -> bool {
    let listed = &tree["repositories"];
    listed.items().iter().chain(listed.entries().map(|(_, entry)| entry)).any(|entry| {
        entry["type"].text() != Some("path")
            && entry["url"].text().is_some_and(|it| !address::is_public(it))
    })
}

fn read_lock(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Json)?;
    let mut packages = Vec::new();
    for (list, dev) in [("packages", false), ("packages-dev", true)] {
        for entry in tree[list].items() {
            // Only an index asks to be told of downloads.
            let index = entry["notification-url"].text();
            let source = match (entry["dist"]["type"].text(), entry["source"]["type"].text()) {
                (Some("path"), _) => DependencySource::Path,
                _ if index.is_some() => DependencySource::Registry,
                (_, Some(_)) => DependencySource::Git,
                (Some(_), None) => DependencySource::Url,
                (None, None) => DependencySource::Registry,
            };
            let name = lock::required(entry, "name")?.to_lowercase();
            packages.push(Locked {
                dev: Some(dev),
                is_private: index.map(|index| !address::is_public(index)),
                ..Locked::new(&name, entry["version"].text(), source)
            });
        }
    }
    Ok(Lock::flat(packages))
}
