//! The lockfiles of uv, Poetry, PDM and Pipenv, and the standard pylock.toml.

use hangar_api::dependencies::DependencySource::{self, Registry};
use hangar_catalog::packages::pypi_name;

use super::pyproject::place;
use super::requirement::split_name;
use crate::dependencies::lock::{self, Lock, Locked};
use crate::dependencies::tree::{Node, Syntax};
use crate::dependencies::workspace::is_for_development;
use crate::dependencies::{HashMap, address};
use crate::problems::Cause;

pub fn uv(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Toml)?;
    lock::check_version(&tree["version"], 1)?;
    let entries = tree["package"].items();
    if entries.is_empty() && tree["manifest"]["members"].exists() {
        return Err(lock::cut_short("it lists no packages"));
    }
    let locked = |entry: &Node<'_>| {
        let source = &entry["source"];
        if !source.exists() {
            return Err(lock::cut_short("an entry has no source"));
        }
        package(entry, place(source).map_or(Registry, |it| it.0), source["registry"].text())
    };
    let needs = entries.iter().map(|entry| {
        let groups =
            entry["optional-dependencies"].entries().chain(entry["dev-dependencies"].entries());
        let lists = groups.map(|(_, list)| list).chain([&entry["dependencies"]]);
        lists
            .flat_map(Node::items)
            .filter_map(|need| Some((need["name"].text()?, need["version"].text())))
    });
    Ok(Lock::linked(entries.iter().map(locked).collect::<Result<_, _>>()?, needs))
}

pub fn poetry(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Toml)?;
    lock::check_version(&tree["metadata"]["lock-version"], 2)?;
    if !tree["metadata"].exists() {
        return Err(lock::cut_short("the closing `metadata` table is missing"));
    }
    let entries = tree["package"].items();
    let locked = |entry: &Node<'_>| {
        let source = match entry["source"]["type"].text() {
            Some("git") => DependencySource::Git,
            Some("directory" | "file") => DependencySource::Path,
            Some("url") => DependencySource::Url,
            _ => Registry,
        };
        let mut package = package(entry, source, entry["source"]["url"].text())?;
        // A package of the public index has no source.
        package.is_private.get_or_insert(false);
        let mut groups = entry["groups"].texts().chain(entry["category"].text()).peekable();
        package.dev = groups.peek().is_some().then(|| groups.all(|group| group != "main"));
        Ok(package)
    };
    let needs = entries.iter().map(|entry| {
        entry["dependencies"].entries().map(|(name, _)| (pypi_name(name), None::<&str>))
    });
    let packages = entries.iter().map(locked).collect::<Result<_, Cause>>()?;
    // What only another Python version needs is named, and left out.
    Ok(Lock { missing: Vec::new(), ..Lock::linked(packages, needs) })
}

pub fn pdm(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Toml)?;
    lock::check_version(&tree["metadata"]["lock_version"], 4)?;
    if !tree["metadata"].exists() {
        return Err(lock::cut_short("the `metadata` table is missing"));
    }
    let entries = tree["package"].items();
    let locked = |entry: &Node<'_>| package(entry, place(entry).map_or(Registry, |it| it.0), None);
    let needs = entries.iter().map(|entry| {
        entry["dependencies"].texts().map(|need| (pypi_name(split_name(need).0), None::<&str>))
    });
    let mut lock = Lock::linked(entries.iter().map(locked).collect::<Result<_, _>>()?, needs);
    // Entries are sorted. One that a marker or an exclusion left out says nothing of the file's end.
    let last = lock.packages.iter().map(|package| &package.name).max();
    let unconditional = entries
        .iter()
        .flat_map(|entry| entry["dependencies"].texts())
        .filter(|need| !need.contains(';'));
    let names = unconditional.map(|need| pypi_name(split_name(need).0));
    lock.missing = names
        .filter(|name| Some(name) > last && !matches!(name.as_str(), "setuptools" | "wheel"))
        .collect();
    Ok(lock)
}

pub fn pylock(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Toml)?;
    lock::check_version(&tree["lock-version"], 1)?;
    let locked = |entry: &Node<'_>| {
        let archive = entry["wheels"].items().first().unwrap_or(&entry["sdist"]);
        let index = entry["index"].text().or(archive["url"].text());
        package(entry, place(entry).map_or(Registry, |it| it.0), index)
    };
    tree["packages"].items().iter().map(locked).collect::<Result<_, _>>().map(Lock::flat)
}

pub fn pipfile(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Json)?;
    lock::check_version(&tree["_meta"]["pipfile-spec"], 6)?;
    let indexes = tree["_meta"]["sources"].items().iter();
    let indexes: HashMap<&str, &str> =
        indexes.filter_map(|it| it["name"].text().zip(it["url"].text())).collect();
    let mut packages = Vec::new();
    for (group, entries) in tree.entries().filter(|(group, _)| *group != "_meta") {
        for (name, entry) in entries.entries() {
            let version = entry["version"].text().map(|it| it.trim_start_matches('='));
            let index = entry["index"].text().and_then(|name| indexes.get(name));
            packages.push(Locked {
                dev: Some(is_for_development(group)),
                is_private: index.map(|index| !address::is_public(index)),
                ..Locked::new(&pypi_name(name), version, place(entry).map_or(Registry, |it| it.0))
            });
        }
    }
    Ok(Lock::flat(packages))
}

fn package(
    entry: &Node<'_>,
    source: DependencySource,
    index: Option<&str>,
) -> Result<Locked, Cause> {
    let version = if source == Registry {
        Some(lock::required(entry, "version")?)
    } else {
        entry["version"].text()
    };
    Ok(Locked {
        is_private: index.map(|index| !address::is_public(index)),
        ..Locked::new(&pypi_name(lock::required(entry, "name")?), version, source)
    })
}
