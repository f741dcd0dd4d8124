//! The packages that a project's manifests ask for and its lockfiles pin.
//!
//! Each ecosystem turns its manifests into `Workspace`s and its lockfiles into `Lock`s. `resolve`
//! joins the two, and `Inventory` merges the rows of all workspaces.

mod address;
mod cargo;
mod code;
mod composer;
mod dart;
mod folders;
mod go;
mod inventory;
mod lock;
mod maven;
mod npm;
mod nuget;
mod python;
mod ranges;
mod resolve;
mod ruby;
mod stale;
mod tree;
mod user;
mod workspace;
mod xml;

use hangar_api::dependencies::{Dependency, Ecosystem, Manifest};
use hangar_api::scan::ProblemCode;

use self::inventory::Inventory;
use self::lock::{LockFormat, Lockfile};
pub use self::user::UserIndexes;
use self::workspace::{Member, Workspace};
use crate::files::{File, ProjectFiles};
use crate::relative;

type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
type HashSet<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;

const MOST_MANIFESTS: usize = 2000;

const READERS: [&Reader; 9] = [
    &npm::READER,
    &dart::READER,
    &python::READER,
    &go::READER,
    &cargo::READER,
    &ruby::READER,
    &composer::READER,
    &maven::READER,
    &nuget::READER,
];

#[derive(Debug, Default, Clone)]
pub struct Dependencies {
    /// By ecosystem, name and version.
    pub packages: Vec<Dependency>,
    /// Nearest to the top first.
    pub manifests: Vec<Manifest>,
}

/// How one ecosystem is read.
struct Reader {
    ecosystem: Ecosystem,
    /// Is given a file's folder and name.
    is_manifest: fn(&str, &str) -> bool,
    /// Of several in one folder, the first counts.
    locks: &'static [LockFormat],
    /// Is given the manifests, nearest to the top first.
    workspaces: fn(&ProjectFiles, &[&File]) -> Vec<Workspace>,
}

pub fn read(files: &ProjectFiles, user: &UserIndexes) -> Dependencies {
    let found = find(files);
    let mut inventory = Inventory::new(files);
    for reader in READERS {
        let own = found.iter().filter(|(ecosystem, _)| *ecosystem == reader.ecosystem);
        let (manifests, lockfiles): (Vec<&File>, Vec<&File>) = (own.map(|(_, file)| *file))
            .partition(|file| (reader.is_manifest)(file.folder(), file.name()));
        let mut workspaces = (reader.workspaces)(files, &manifests);
        workspaces.extend(lone_lockfiles(files, reader, &lockfiles, &workspaces));
        for mut workspace in workspaces {
            workspace.user_private = user.private_names(files, reader.ecosystem);
            resolve::add(files, reader.ecosystem, workspace, &mut inventory);
        }
    }
    let mut dependencies = inventory.finish();
    user.mark_declared(&mut dependencies.packages);
    dependencies
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A manifest, or a file that says what manifests mean.
    Manifest,
    Lock,
}

/// What the file at `path` is to one ecosystem, if anything.
pub fn role(ecosystem: Ecosystem, path: &str) -> Option<Role> {
    let (folder, name) = relative::split(path);
    let reader = READERS.iter().find(|reader| reader.ecosystem == ecosystem)?;
    let explains = match ecosystem {
        Ecosystem::Npm => name == "pnpm-workspace.yaml",
        Ecosystem::Maven => name.ends_with(".versions.toml") || name == "gradle.properties",
        Ecosystem::Nuget => name.ends_with(".props"),
        _ => false,
    };
    if folders::is_foreign(folder) {
        None
    } else if explains || (reader.is_manifest)(folder, name) {
        Some(Role::Manifest)
    } else {
        reader.locks.iter().any(|lock| lock.name == name).then_some(Role::Lock)
    }
}

/// The manifests and lockfiles that count, nearest to the top first.
fn find(files: &ProjectFiles) -> Vec<(Ecosystem, &File)> {
    let mut found = Vec::new();
    for file in files.own() {
        let (folder, name) = relative::split(&file.path);
        let reader = READERS.iter().find(|reader| {
            (reader.is_manifest)(folder, name) || reader.locks.iter().any(|lock| lock.name == name)
        });
        if let Some(reader) = reader.filter(|_| !folders::is_foreign(folder)) {
            found.push((reader.ecosystem, file));
        }
    }
    found.sort_by_key(|(_, file)| folders::nearness(&file.path));
    if found.len() > MOST_MANIFESTS {
        let message =
            format!("Only {MOST_MANIFESTS} of {} manifests and lockfiles were read", found.len());
        files.report(ProblemCode::OverLimit, ".", &message);
        found.truncate(MOST_MANIFESTS);
    }
    found
}

/// A workspace for each folder whose lockfile belongs to no manifest.
fn lone_lockfiles(
    files: &ProjectFiles,
    reader: &Reader,
    lockfiles: &[&File],
    workspaces: &[Workspace],
) -> Vec<Workspace> {
    let mut settled: HashSet<&str> = HashSet::default();
    for workspace in workspaces {
        let Some(lockfile) = &workspace.lockfile else { continue };
        settled.insert(lockfile.file.folder());
        settled.extend(workspace.members.iter().map(Member::folder));
    }
    let lone = lockfiles.iter().filter(|file| settled.insert(file.folder()));
    lone.filter_map(|file| Lockfile::find(files, file.folder(), reader.locks))
        .map(|lockfile| {
            let members = vec![Member::new(&lockfile.file)];
            Workspace::new(lockfile.format.manager, members, Some(lockfile))
        })
        .collect()
}
