//! Joins what a workspace's manifests ask for with what its lockfile pins.

use hangar_api::dependencies::DependencySource::{Path, Registry, Sdk, Workspace as Sibling};
use hangar_api::dependencies::{Dependency, Ecosystem, LockState, Manifest};

use super::inventory::{self, Inventory};
use super::lock::{ByName, Choice, Lock, Locked};
use super::workspace::{Locking, Member, Need, Workspace};
use super::{HashMap, HashSet, address, folders, ranges, stale};
use crate::files::ProjectFiles;
use crate::relative;

pub fn add(
    files: &ProjectFiles,
    ecosystem: Ecosystem,
    mut workspace: Workspace,
    inventory: &mut Inventory<'_>,
) {
    let mut members = std::mem::take(&mut workspace.members);
    let names: HashSet<String> = members.iter().filter_map(|member| member.name.clone()).collect();
    let lockfile = workspace.lockfile.as_ref();
    let lock = lockfile.and_then(|lockfile| lockfile.read(files, |name| names.contains(name)));
    for member in &members {
        inventory.add_manifest(Manifest {
            ecosystem,
            file: member.file.clone(),
            manager: workspace.manager.to_owned(),
            lockfile: lockfile.map(|lockfile| lockfile.file.path.clone()),
            lock: match (lockfile, &lock) {
                (Some(_), Some(_)) => LockState::Read,
                (Some(_), None) => LockState::Unreadable,
                (None, _) => state_without_lockfile(member, workspace.locking),
            },
        });
    }

    let mut lock = lock.unwrap_or_default();
    if ecosystem == Ecosystem::Nuget {
        let needs = members.iter_mut().flat_map(|member| &mut member.needs);
        let locked = lock.packages.iter_mut().map(|package| &mut package.name);
        locked.chain(needs.map(|need| &mut need.name)).for_each(|name| inventory.respell(name));
    }
    let resolver = Resolver {
        ecosystem,
        workspace: &workspace,
        names: &names,
        lock: &lock,
        by_name: ByName::new(lock.packages.iter().map(|package| package.name.as_str())),
    };
    let mut roots = Vec::new();
    let mut misfits = Vec::new();
    for member in &members {
        let choices = resolver.choose_all(member);
        misfits.extend(stale::misfits(ecosystem, member, &choices, &lock));
        resolver.add_member(member, choices, &mut roots, inventory);
    }
    if let Some(lockfile) = lockfile {
        stale::report(files, lockfile, &misfits);
    }
    if lock.has_graph {
        mark_development(&mut lock.packages, &roots, &names);
    }

    let mut is_root = vec![false; lock.packages.len()];
    roots.iter().for_each(|&(at, _)| is_root[at] = true);
    for (package, is_root) in lock.packages.into_iter().zip(is_root) {
        // A direct package has its row. The lock can only add that more than development needs it.
        let adds_nothing = is_root && (package.dev != Some(false) || is_local(&package));
        if let Some(lockfile) = lockfile.filter(|_| !adds_nothing && !is_member(&package, &names)) {
            inventory.add(locked_row(ecosystem, &workspace, package), &lockfile.file.path);
        }
    }
}

fn state_without_lockfile(member: &Member, locking: Locking) -> LockState {
    let mut fetched =
        member.needs.iter().filter(|need| ![Path, Sibling, Sdk].contains(&need.source));
    match locking {
        Locking::None => LockState::NotNeeded,
        _ if !member.is_complete => LockState::Absent,
        _ if fetched.clone().next().is_none() => LockState::NotNeeded,
        Locking::Pins if fetched.all(|need| need.pin.is_some() || need.source != Registry) => {
            LockState::Read
        }
        _ => LockState::Absent,
    }
}

fn is_local(package: &Locked) -> bool {
    matches!(package.source, Path | Sibling)
}

fn is_member(package: &Locked, names: &HashSet<String>) -> bool {
    package.source == Sibling || (package.source == Path && names.contains(&package.name))
}

fn locked_row(ecosystem: Ecosystem, workspace: &Workspace, package: Locked) -> Dependency {
    let is_configured = || {
        workspace.private.contains(&package.name)
            || (!package.has_public_address && workspace.user_private.contains(&package.name))
    };
    Dependency {
        ecosystem,
        private: package.source == Registry && package.is_private.unwrap_or_else(is_configured),
        name: package.name,
        version: package.version.filter(|_| ![Path, Sibling, Sdk].contains(&package.source)),
        direct: false,
        source: package.source,
        dev: package.dev,
        constraint: None,
        manifest: None,
    }
}

struct Resolver<'a> {
    ecosystem: Ecosystem,
    workspace: &'a Workspace,
    /// Of the members.
    names: &'a HashSet<String>,
    lock: &'a Lock,
    by_name: ByName<'a>,
}

impl Resolver<'_> {
    /// Each need, with the locked packages that stand for it.
    fn choose_all<'m>(&self, member: &'m Member) -> Vec<(&'m Need, Vec<usize>)> {
        let packages = &self.lock.packages;
        let own_entry = (member.name.iter().flat_map(|name| self.by_name.get(name)))
            .find(|&at| is_local(&packages[at]));
        let own_links: HashSet<usize> =
            own_entry.iter().flat_map(|&at| &packages[at].needs).map(|&at| at as usize).collect();
        member.needs.iter().map(|need| (need, self.choose(member, need, &own_links))).collect()
    }

    /// Adds a row for each need, and to `roots` each locked package chosen, with the need's `dev`.
    fn add_member(
        &self,
        member: &Member,
        mut choices: Vec<(&Need, Vec<usize>)>,
        roots: &mut Vec<(usize, Option<bool>)>,
        inventory: &mut Inventory<'_>,
    ) {
        let packages = &self.lock.packages;
        // A version shows the first need that chose it, which should be the one that fits it best.
        choices.sort_by_cached_key(|(need, chosen)| {
            let is_excluded = |&at: &usize| stale::excludes(self.ecosystem, need, &packages[at]);
            (chosen.iter().any(is_excluded), chosen.len())
        });
        for (need, chosen) in choices {
            roots.extend(chosen.iter().map(|&at| (at, need.dev)));
            let file = need.named_in.as_ref().unwrap_or(&member.file);
            if chosen.is_empty() {
                inventory.add(self.row(member, need, None), file);
            }
            for at in chosen {
                inventory.add(self.row(member, need, Some(&packages[at])), file);
            }
        }
    }

    fn choose(&self, member: &Member, need: &Need, own_links: &HashSet<usize>) -> Vec<usize> {
        if let Some(at) = self.recorded_choice(member, need) {
            return vec![at];
        }
        if self.is_sibling(member, need) {
            return Vec::new();
        }
        let packages = &self.lock.packages;
        let version = |at: usize| packages[at].version.as_deref().unwrap_or_default();
        let range = need.constraint.as_deref().unwrap_or_default();
        let fits = |at| ranges::allows(self.ecosystem, range, version(at)) != Some(false);
        let mut candidates: Vec<usize> = self.by_name.get(&need.name).collect();
        // These hold several versions side by side, so a namesake may be another package's.
        let is_nested = matches!(self.ecosystem, Ecosystem::Npm | Ecosystem::Cargo);
        let tests: [&dyn Fn(usize) -> bool; 3] =
            [&|at| own_links.contains(&at), &|at| packages[at].source == need.source, &fits];
        for test in tests {
            if candidates.len() > 1 && candidates.iter().any(|&at| test(at)) {
                candidates.retain(|&at| test(at));
            }
        }
        if !is_nested {
            return candidates;
        }
        candidates.retain(|&at| own_links.contains(&at) || fits(at));
        candidates.into_iter().max_by_key(|&at| ranges::numbers(version(at))).into_iter().collect()
    }

    fn recorded_choice(&self, member: &Member, need: &Need) -> Option<usize> {
        let choices: &HashMap<_, _> = Some(&self.lock.choices).filter(|it| !it.is_empty())?;
        let root = self.workspace.lockfile.as_ref()?.file.folder();
        let in_folder =
            |folder: &str| choices.get(&Choice::Member(folder.into(), need.key().into()));
        let range = need.constraint.as_deref().unwrap_or_default();
        let by_range =
            |protocol| choices.get(&Choice::Range(format!("{}@{protocol}{range}", need.key())));
        // What a member has no copy of is hoisted.
        let chosen = relative::upwards(folders::below(root, member.folder())).find_map(in_folder);
        chosen.or_else(|| by_range("")).or_else(|| by_range("npm:")).copied()
    }

    fn is_sibling(&self, member: &Member, need: &Need) -> bool {
        // Cargo alone takes a member's namesake from the registry unless it is given a path.
        let is_by_name = self.ecosystem != Ecosystem::Cargo
            && need.source == Registry
            && need.alias.is_none()
            && member.name.as_ref() != Some(&need.name);
        need.source == Sibling
            || ((need.source == Path || is_by_name) && self.names.contains(&need.name))
    }

    fn row(&self, member: &Member, need: &Need, package: Option<&Locked>) -> Dependency {
        let chosen = match package {
            Some(package) => {
                let source = if is_member(package, self.names) { Sibling } else { package.source };
                let copy = Locked::new(&package.name, package.version.as_deref(), source);
                let Locked { is_private, has_public_address, .. } = *package;
                Locked { is_private, has_public_address, ..copy }
            }
            None if self.is_sibling(member, need) => Locked::new(&need.name, None, Sibling),
            None => Locked::new(&need.name, need.pin.as_deref(), need.source),
        };
        let row = locked_row(self.ecosystem, self.workspace, chosen);
        let constraint = need.constraint.as_deref().filter(|_| need.is_direct);
        Dependency {
            direct: need.is_direct,
            dev: need.dev,
            constraint: constraint
                .map(|it| inventory::shorten(address::without_credentials(it, need.source))),
            manifest: need
                .is_direct
                .then(|| need.named_in.as_ref().unwrap_or(&member.file).clone()),
            private: row.private || (need.is_private && row.source == Registry),
            ..row
        }
    }
}

/// Sets `dev` by what leads to each package, where the lock has no flag for it.
fn mark_development(
    packages: &mut [Locked],
    roots: &[(usize, Option<bool>)],
    names: &HashSet<String>,
) {
    let reach = |mut pending: Vec<usize>| {
        let mut is_reached = vec![false; packages.len()];
        while let Some(at) = pending.pop() {
            // A member's entry mixes all its needs, and its manifest has told them apart.
            let is_told_apart = is_local(&packages[at]) && names.contains(&packages[at].name);
            if !std::mem::replace(&mut is_reached[at], true) && !is_told_apart {
                pending.extend(packages[at].needs.iter().map(|&at| at as usize));
            }
        }
        is_reached
    };
    let from_roots =
        |dev| reach(roots.iter().filter(|it| it.1 == Some(dev)).map(|it| it.0).collect());
    let (runtime, development) = (from_roots(false), from_roots(true));
    let unknown =
        reach((0..packages.len()).filter(|&at| !runtime[at] && !development[at]).collect());
    for (at, package) in packages.iter_mut().enumerate() {
        let reached = if runtime[at] { Some(false) } else { (!unknown[at]).then_some(true) };
        package.dev = package.dev.or(reached);
    }
}
