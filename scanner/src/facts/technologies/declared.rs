//! Which manifests ask for a package, and what for.
//!
//! A project's row for a package merges every manifest's word, its examples' included, and names
//! only the nearest. Telling a product's need from a test's takes a second look.

use hangar_api::dependencies::{Dependency, Manifest};
use serde_json::Value;

use crate::facts::layout::Layout;
use crate::facts::source;
use crate::files::{File, ProjectFiles};
use crate::relative;

const MOST_OPENED: usize = 48;
const RUNTIME_TABLES: &[&str] = &["dependencies", "require"];
const DEVELOPMENT_TABLES: &[&str] =
    &["devDependencies", "dev-dependencies", "dev_dependencies", "require-dev"];

#[derive(Debug, Clone, Copy)]
pub struct Declaration<'a> {
    pub manifest: &'a str,
    pub is_for_development: bool,
}

/// The nearest manifest's and, if that is not the product's need, the product's own.
pub fn find<'a>(
    layout: &Layout<'_>,
    manifests: &'a [Manifest],
    dependency: &'a Dependency,
    is_tool: bool,
) -> Vec<Declaration<'a>> {
    let Some(nearest) = dependency.manifest.as_deref() else { return Vec::new() };
    let is_product = |manifest: &str| layout.is_product(relative::parent(manifest));
    let in_tables =
        |manifest| in_tables(layout.files, layout.files.get(manifest)?, &dependency.name);
    let is_dev = dependency.dev == Some(true);
    let is_for_development = is_dev || (!is_tool && in_tables(nearest) == Some(true));
    let first = Declaration { manifest: nearest, is_for_development };
    if is_product(nearest) && is_for_development == is_dev {
        return vec![first];
    }
    let others = manifests.iter().filter(|it| it.ecosystem == dependency.ecosystem);
    let others = others.map(|it| it.file.as_str()).filter(|it| is_product(it)).take(MOST_OPENED);
    let others = others.filter_map(|manifest| {
        let mentioned = || mentions(layout.files, manifest, &dependency.name).then_some(is_dev);
        Some(Declaration { manifest, is_for_development: in_tables(manifest).or_else(mentioned)? })
    });
    others.chain([first]).collect()
}

/// Whether a manifest that is a document has the package only for development. None if not at all.
fn in_tables(files: &ProjectFiles, file: &File, name: &str) -> Option<bool> {
    if !is_document(&file.path) || !files.read_text(file)?.to_lowercase().contains(first_word(name))
    {
        return None;
    }
    let document = files.document(file);
    if file.name() == "pyproject.toml" {
        return in_pyproject(&document, name);
    }
    let has = |table: &&str| document[*table].get(name).is_some();
    let is_needed_peer =
        has(&"peerDependencies") && document["peerDependenciesMeta"][name]["optional"] != true;
    if is_needed_peer || RUNTIME_TABLES.iter().any(has) {
        return Some(false);
    }
    (has(&"peerDependencies") || DEVELOPMENT_TABLES.iter().any(has)).then_some(true)
}

/// An extra counts as development: it is what a library can work with, not what it is built on.
fn in_pyproject(pyproject: &Value, name: &str) -> Option<bool> {
    let is_named = |requirement: &str| {
        let written =
            requirement.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next();
        written.is_some_and(|it| it.replace(['_', '.'], "-").eq_ignore_ascii_case(name))
    };
    let has = |list: &Value| match list {
        Value::Array(items) => items.iter().filter_map(Value::as_str).any(is_named),
        Value::Object(table) => table.keys().any(|key| is_named(key)),
        _ => false,
    };
    let (project, poetry) = (&pyproject["project"], &pyproject["tool"]["poetry"]);
    if has(&project["dependencies"]) || has(&poetry["dependencies"]) {
        return Some(false);
    }
    let groups = [&project["optional-dependencies"], &pyproject["dependency-groups"]];
    groups
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|it| it.values())
        .any(has)
        .then_some(true)
}

fn mentions(files: &ProjectFiles, manifest: &str, name: &str) -> bool {
    let file = files.get(manifest).filter(|_| !is_document(manifest));
    let text = file.and_then(|file| files.read_text(file)).unwrap_or_default().to_lowercase();
    let name = name.to_lowercase();
    let mut rests = source::after(&text, &name);
    rests.any(|rest| !rest.starts_with(['-', '.', '/']) && !rest.contains("// indirect"))
}

fn is_document(manifest: &str) -> bool {
    let name = relative::name(manifest);
    ["package.json", "Cargo.toml", "pubspec.yaml", "composer.json", "pyproject.toml"]
        .contains(&name)
}

/// The part of a name that every spelling of it shares.
fn first_word(name: &str) -> &str {
    name.split('-').next().unwrap_or(name)
}
