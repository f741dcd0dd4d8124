//! pnpm-lock.yaml, versions 5 to 9. Of two documents, the first only pins pnpm itself.

use hangar_api::dependencies::DependencySource;

use super::{has_public_address, is_private, resolved_source, source, split_name};
use crate::dependencies::lock::{self, Choice, Lock, Locked};
use crate::dependencies::tree::{Node, Syntax};
use crate::dependencies::{HashMap, ranges};
use crate::problems::Cause;

const TABLES: [&str; 3] = ["dependencies", "optionalDependencies", "devDependencies"];

pub fn read(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Yaml)?;
    lock::check_version(&tree["lockfileVersion"], 9)?;
    let Some(&major) = ranges::numbers(tree["lockfileVersion"].text().unwrap_or_default()).first()
    else {
        return Err(lock::cut_short("it has no `lockfileVersion`"));
    };
    if tree["importers"]["."]["packageManagerDependencies"].exists() {
        return Err(lock::cut_short("it pins only pnpm itself"));
    }
    // Since version 9, a package has a snapshot for each set of peers, with what it then needs.
    let instances = &tree[if major >= 9 { "snapshots" } else { "packages" }];
    let described: HashMap<&str, &Node<'_>> = tree["packages"].entries().collect();
    let mut keys =
        Keys { major, positions: HashMap::default(), buffer: String::new(), missing: Vec::new() };
    keys.positions.extend(instances.entries().map(|(key, _)| key).zip(0..));

    let mut lock = Lock { has_graph: true, ..Lock::default() };
    for (key, instance) in instances.entries() {
        let bare = key.split('(').next().unwrap_or(key);
        let description = described.get(bare).filter(|_| major >= 9).map_or(instance, |it| it);
        let mut package = locked(bare, description, major);
        let needs = TABLES[..2].iter().flat_map(|table| instance[*table].entries());
        package.needs =
            needs.filter_map(|(name, reference)| keys.find(name, reference.text()?)).collect();
        lock.packages.push(package);
    }
    let lone = (!tree["importers"].exists()).then_some((".", &tree));
    for (folder, importer) in tree["importers"].entries().chain(lone) {
        for (key, entry) in TABLES.iter().flat_map(|table| importer[*table].entries()) {
            let Some(reference) = entry.text().or(entry["version"].text()) else {
                return Err(lock::cut_short("an entry has no version"));
            };
            let chosen = if reference.starts_with("link:") {
                lock.packages.push(Locked::new(key, None, DependencySource::Path));
                Some(lock.packages.len() - 1)
            } else {
                keys.find(key, reference).map(|at| at as usize)
            };
            let folder = if folder == "." { "" } else { folder };
            lock.choices.extend(chosen.map(|at| (Choice::Member(folder.into(), key.into()), at)));
        }
    }
    Ok(Lock { missing: keys.missing, ..lock })
}

struct Keys<'a> {
    major: u64,
    positions: HashMap<&'a str, u32>,
    buffer: String,
    missing: Vec<String>,
}

impl Keys<'_> {
    /// A reference is the rest of a key after `name`, or for an alias or an address a whole key.
    fn find(&mut self, name: &str, reference: &str) -> Option<u32> {
        let (start, between) = match self.major {
            ..6 => ("/", "/"),
            6..9 => ("/", "@"),
            9.. => ("", "@"),
        };
        self.buffer.clear();
        self.buffer.extend([start, name, between, reference]);
        let found =
            self.positions.get(self.buffer.as_str()).or_else(|| self.positions.get(reference));
        if found.is_none() && !reference.starts_with("link:") {
            self.missing.push(name.to_owned());
        }
        found.copied()
    }
}

fn locked(key: &str, entry: &Node<'_>, major: u64) -> Locked {
    let path = key.strip_prefix('/').unwrap_or(key);
    let (name, reference) = if major < 6 {
        let (name, version) = path.rsplit_once('/').unwrap_or((path, ""));
        (name, version.split('_').next().unwrap_or(version))
    } else {
        split_name(path).unwrap_or((path, ""))
    };
    let resolution = &entry["resolution"];
    let archive = resolution["tarball"].text();
    let source = match resolution["type"].text() {
        Some("git") => DependencySource::Git,
        Some("directory") => DependencySource::Path,
        _ if major >= 9 => source(reference).unwrap_or(DependencySource::Registry),
        _ if key.starts_with('/') => DependencySource::Registry,
        _ => resolved_source(archive),
    };
    let name = entry["name"].text().unwrap_or(name);
    let version = entry["version"]
        .text()
        .or(Some(reference).filter(|_| source == DependencySource::Registry));
    Locked {
        dev: entry["dev"].exists().then(|| entry["dev"].is_true()),
        is_private: is_private(archive),
        has_public_address: has_public_address(archive),
        ..Locked::new(name, version, source)
    }
}
