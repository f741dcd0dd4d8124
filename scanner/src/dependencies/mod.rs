//! The packages that a project's manifests ask for and its lockfiles pin.

use std::collections::BTreeMap;

use hangar_api::dependencies::{Dependency, DependencySource, Ecosystem, LockState, Manifest};
use serde_json::Value;

use crate::files::ProjectFiles;

#[derive(Debug, Default, Clone)]
pub struct Dependencies {
    /// By ecosystem, name and version.
    pub packages: Vec<Dependency>,
    /// Nearest to the top first.
    pub manifests: Vec<Manifest>,
}

pub fn read(files: &ProjectFiles) -> Dependencies {
    let Some(file) = files.get("package.json") else { return Dependencies::default() };
    let document: Value = files.read_json(file).unwrap_or_default();
    let mut packages = BTreeMap::new();
    for (table, dev) in [("devDependencies", true), ("dependencies", false)] {
        for (name, range) in document[table].as_object().into_iter().flatten() {
            let package = Dependency {
                ecosystem: Ecosystem::Npm,
                name: name.clone(),
                version: None,
                direct: true,
                source: DependencySource::Registry,
                dev: Some(dev),
                constraint: range.as_str().filter(|it| !it.contains(':')).map(str::to_owned),
                manifest: Some(file.path.clone()),
                private: false,
            };
            packages.insert(name, package);
        }
    }
    let manifest = Manifest {
        ecosystem: Ecosystem::Npm,
        file: file.path.clone(),
        manager: "npm".to_owned(),
        lockfile: None,
        lock: LockState::Absent,
    };
    Dependencies { packages: packages.into_values().collect(), manifests: vec![manifest] }
}
