//! Gradle's version catalogs.

use crate::dependencies::HashMap;
use crate::dependencies::tree::Node;
use crate::dependencies::workspace::Need;

pub const ENDING: &str = ".versions.toml";

#[derive(Default)]
pub struct Catalog {
    pub libraries: Vec<Need>,
    /// Positions in `libraries`, by what scripts write: `libs.okio`, `libs.bundles.testing`.
    pub accessors: HashMap<String, Vec<usize>>,
}

impl Catalog {
    pub fn new(file_name: &str, tree: &Node<'_>) -> Self {
        let prefix = file_name.trim_end_matches(ENDING);
        let accessor = |alias: &str| format!("{prefix}.{}", alias.replace(['-', '_'], "."));
        let versions: HashMap<&str, &Node<'_>> = tree["versions"].entries().collect();
        let mut catalog = Self::default();
        let mut pending: Vec<(String, &Node<'_>)> =
            tree["libraries"].entries().map(|(alias, it)| (alias.to_owned(), it)).collect();
        while let Some((alias, entry)) = pending.pop() {
            if let Some(library) = library(entry, &versions) {
                catalog.accessors.insert(accessor(&alias), vec![catalog.libraries.len()]);
                catalog.libraries.push(Need { dev: None, ..library });
            } else if !entry["version"].exists() {
                // To TOML, an alias with dots is a table in a table.
                pending.extend(entry.entries().map(|(part, it)| (format!("{alias}.{part}"), it)));
            }
        }
        for (bundle, aliases) in tree["bundles"].entries() {
            let libraries = aliases
                .texts()
                .filter_map(|alias| catalog.accessors.get(&accessor(alias))?.first().copied());
            let libraries = libraries.collect();
            catalog.accessors.insert(accessor(&format!("bundles.{bundle}")), libraries);
        }
        catalog
    }
}

fn library(entry: &Node<'_>, versions: &HashMap<&str, &Node<'_>>) -> Option<Need> {
    if let Some(coordinates) = entry.text() {
        return super::script::need(coordinates, false);
    }
    let parts = || Some(format!("{}:{}", entry["group"].text()?, entry["name"].text()?));
    let name = entry["module"].text().map(str::to_owned).or_else(parts)?;
    let version = &entry["version"];
    let version =
        version["ref"].text().and_then(|name| versions.get(name)).map_or(version, |it| it);
    let rich = || ["prefer", "strictly", "require"].iter().find_map(|key| version[*key].text());
    Some(super::need(&name, version.text().or_else(rich), false))
}
