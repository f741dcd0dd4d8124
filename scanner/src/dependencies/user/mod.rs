//! The private indexes that the user has set up for all their projects.
//!
//! These files hold credentials. Only globs of package names are kept, and no problem quotes them.

mod formats;
mod places;

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use hangar_api::dependencies::{Dependency, DependencySource, Ecosystem};
use hangar_api::scan::ProblemCode;
use hangar_catalog::indexes::{self, PrivateGlobs};

use self::formats::Format;
use self::places::Places;
use super::address;
use super::workspace::PrivateNames;
use crate::files::{self, ProjectFiles, encoding};
use crate::git::User;

const MOST_BYTES: u64 = 4 << 20;

/// Its hash is part of the cache's key.
#[derive(Debug, Clone, Default, Hash)]
pub struct UserIndexes {
    globs: PrivateGlobs,
    /// What the user has told Hangar itself, which outweighs any lockfile.
    declared: PrivateGlobs,
    /// The names of the files that are there and could not be read.
    unreadable: BTreeSet<(Ecosystem, String)>,
    mirrors: String,
}

impl UserIndexes {
    /// The environment counts only if `home` is that of the process's own user.
    pub fn read(home: Option<&Path>) -> Self {
        let is_current = User::new(home).is_current;
        let variables = indexes::as_text(env::vars_os().filter(|_| is_current));
        Self::read_with(home, &variables)
    }

    fn read_with(home: Option<&Path>, variables: &[(String, String)]) -> Self {
        let declared = variables.iter().filter(|(name, _)| name == indexes::PRIVATE_VARIABLE);
        let mut user = Self {
            declared: declared.flat_map(|(_, value)| indexes::from_variable(value)).collect(),
            globs: indexes::private_by_variables(variables),
            unreadable: BTreeSet::new(),
            mirrors: address::MIRRORS.clone(),
        };
        user.add(Places::new(home, variables).files());
        user
    }

    /// With the settings that a project inherits from the folders that it is in.
    pub fn for_project(&self, project: &Path) -> Self {
        let mut user = self.clone();
        user.add(places::above(project));
        user
    }

    fn add(&mut self, settings: Vec<(Ecosystem, PathBuf, Format)>) {
        for (ecosystem, path, format) in settings {
            let globs = match files::read_regular(&path, MOST_BYTES + 1) {
                Ok(None) => continue,
                Ok(Some(bytes)) if bytes.len() as u64 <= MOST_BYTES => {
                    let text = encoding::decode(bytes);
                    if text.trim().is_empty() { Some(Vec::new()) } else { format(&text) }
                }
                Ok(Some(_)) | Err(_) => None,
            };
            let globs = globs.unwrap_or_else(|| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                self.unreadable.insert((ecosystem, name.into_owned()));
                vec!["*".to_owned()]
            });
            self.globs.extend(globs.into_iter().map(|glob| (ecosystem, glob)));
        }
    }

    /// Also tells the project of the ecosystem's settings that could not be read.
    pub(super) fn private_names(&self, files: &ProjectFiles, ecosystem: Ecosystem) -> PrivateNames {
        for (_, name) in self.unreadable.iter().filter(|it| it.0 == ecosystem) {
            let message = format!(
                "Your own {name} cannot be read, so {ecosystem} packages count as private \
                 until it is repaired"
            );
            files.report(ProblemCode::MalformedFile, ".", &message);
        }
        names_in(&self.globs, ecosystem)
    }

    pub(super) fn mark_declared(&self, packages: &mut [Dependency]) {
        for packages in packages.chunk_by_mut(|a, b| a.ecosystem == b.ecosystem) {
            let declared = names_in(&self.declared, packages[0].ecosystem);
            for package in packages.iter_mut().filter(|it| it.source == DependencySource::Registry)
            {
                package.private |= declared.contains(&package.name);
            }
        }
    }
}

fn names_in(globs: &PrivateGlobs, ecosystem: Ecosystem) -> PrivateNames {
    let globs = globs.iter().filter(|it| it.0 == ecosystem);
    PrivateNames(globs.map(|(_, glob)| glob.clone()).collect())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_variable_moves_a_file() {
        let rc = "@team:registry=https://ours.lan";
        let uv = "index-url = 'https://ours.lan'";
        for (variable, value, file, text, expected) in [
            ("NPM_CONFIG_USERCONFIG", "rc", "rc", rc, "npm:@team/*"),
            ("npm_config_userconfig", "rc", "rc", rc, "npm:@team/*"),
            ("XDG_CONFIG_HOME", "", "uv/uv.toml", uv, "pypi:*"),
            ("APPDATA", "", "uv/uv.toml", uv, "pypi:*"),
            ("UV_CONFIG_FILE", "uv", "uv", uv, "pypi:*"),
            ("GOENV", "go", "go", "GOPRIVATE=ours.lan", "go:ours.lan,go:ours.lan/*"),
            ("CARGO_HOME", "", "config.toml", "[cut", "cargo:*"),
        ] {
            let scratch = tempfile::tempdir().unwrap();
            let file = scratch.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
            let value = scratch.path().join(value).to_str().unwrap().to_owned();
            let user = UserIndexes::read_with(None, &[(variable.to_owned(), value)]);
            assert_eq!(indexes::to_variable(&user.globs), expected, "{variable}");
        }
    }
}
