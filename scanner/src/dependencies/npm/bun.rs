//! bun.lock, whose keys are paths of package names, as they nest in node_modules.

use hangar_api::dependencies::DependencySource;

use super::{is_private, source, split_name};
use crate::dependencies::HashMap;
use crate::dependencies::lock::{self, Choice, Lock, Locked};
use crate::dependencies::tree::{Node, Syntax};
use crate::problems::Cause;

const MOST_NESTING: usize = 32;

pub fn refuse_binary(_: &str) -> Result<Lock, Cause> {
    Err(Cause(
        "The lockfile is binary. `bun install --save-text-lockfile` writes one that Hangar reads"
            .to_owned(),
    ))
}

pub fn read(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Json)?;
    lock::check_version(&tree["lockfileVersion"], 2)?;
    let paths = tree["packages"].entries().map(|(path, _)| split_path(path));
    let positions: HashMap<(&str, &str), u32> = paths.zip(0..).collect();
    let find = |holder: &str, name: &str| {
        let holders =
            std::iter::successors(Some(holder), |it| (!it.is_empty()).then(|| split_path(it).0));
        holders.take(MOST_NESTING).find_map(|holder| positions.get(&(holder, name)).copied())
    };

    let mut lock = Lock { has_graph: true, ..Lock::default() };
    for (path, entry) in tree["packages"].entries() {
        let mut texts = entry.texts();
        let (name, reference) =
            texts.next().and_then(split_name).unwrap_or((split_path(path).1, ""));
        let mut package = match source(reference) {
            Some(source) => Locked::new(name, None, source),
            None => Locked::new(name, Some(reference), DependencySource::Registry),
        };
        package.is_private = is_private(texts.next());
        package.needs =
            entry.items().iter().flat_map(needed).filter_map(|name| find(path, name)).collect();
        lock.packages.push(package);
    }
    for (folder, member) in tree["workspaces"].entries() {
        let holder = member["name"].text().filter(|_| !folder.is_empty()).unwrap_or_default();
        for key in needed(member) {
            let choice = Choice::Member(folder.to_owned(), key.to_owned());
            lock.choices.extend(find(holder, key).map(|at| (choice, at as usize)));
        }
    }
    Ok(lock)
}

fn needed<'n>(entry: &'n Node<'_>) -> impl Iterator<Item = &'n str> {
    let tables = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
    tables.into_iter().flat_map(|table| entry[table].entries()).map(|(name, _)| name)
}

/// The path of the package that holds this one, and this one's name.
fn split_path(path: &str) -> (&str, &str) {
    let Some((before, last)) = path.rsplit_once('/') else { return ("", path) };
    match before.rsplit_once('/') {
        Some((holder, scope)) if scope.starts_with('@') => (holder, &path[holder.len() + 1..]),
        None if before.starts_with('@') => ("", path),
        _ => (before, last),
    }
}
