//! A package that one of the project's manifests names.

use std::collections::BTreeSet;

use hangar_api::checks::{CheckFinding, CheckReason};
use hangar_api::dependencies::{Dependency, Ecosystem};
use hangar_api::scan::ProblemCode;

use super::Answer;
use super::inspector::Inspector;
use crate::dependencies::{self, Role, UserIndexes};
use crate::files::{File, ProjectFiles};
use crate::git::Repository;
use crate::problems::Problems;
use crate::{cloud, path_text, walk};

const MOST_FILES: usize = 500;

pub struct Wanted<'a> {
    pub ecosystem: Ecosystem,
    pub name: &'a str,
    pub version: &'a Option<String>,
}

impl Wanted<'_> {
    pub fn check(&self, inspector: &Inspector<'_>, git: Option<&Repository>) -> Answer {
        let (files, mut doubt) = self.files(inspector, git);
        let files = ProjectFiles::new(inspector.folder, files);
        let read = dependencies::read(&files, &UserIndexes::default());
        let is_manifest = |path: &str| dependencies::role(self.ecosystem, path) != Some(Role::Lock);
        let mut problems = files.into_problems().into_all();
        if problems.any(|it| it.code != ProblemCode::StaleLockfile && is_manifest(&it.file)) {
            doubt = doubt.or(Some(CheckReason::Malformed));
        }
        let is_named = |it: &&Dependency| it.direct && self.is_spelt(&it.name);
        let named: Vec<&Dependency> = read.packages.iter().filter(is_named).collect();
        let Some(first) = named.first() else {
            let has_manifest = read.manifests.iter().any(|it| is_manifest(&it.file));
            let absent = if has_manifest {
                CheckReason::DependencyMissing
            } else {
                CheckReason::FileMissing
            };
            return match doubt.unwrap_or(absent) {
                CheckReason::DependencyMissing => Ok(absent.into()),
                unknown => Err(unknown),
            };
        };
        let told = |reason: CheckReason, package: &Dependency| {
            Ok(CheckFinding { found: package.version.clone(), ..reason.into() })
        };
        match named.iter().find(|package| self.has_version(package)) {
            Some(package) => told(CheckReason::AsExpected, package),
            None if named.iter().any(|it| it.version.is_none()) => Err(CheckReason::VersionUnknown),
            None => doubt.map_or_else(|| told(CheckReason::OtherVersion, first), Err),
        }
    }

    /// Its ecosystem's files that may be read, and why a manifest among them may not.
    fn files(
        &self,
        inspector: &Inspector<'_>,
        git: Option<&Repository>,
    ) -> (Vec<File>, Option<CheckReason>) {
        let (mut files, mut doubt) = (Vec::new(), None);
        for path in paths(inspector, git) {
            let role = dependencies::role(self.ecosystem, &path);
            let is_needed = role.is_some_and(|it| it != Role::Lock || self.version.is_some());
            if !is_needed {
                continue;
            }
            if files.len() == MOST_FILES {
                return (files, Some(CheckReason::TooLarge));
            }
            match inspector.bytes(&path) {
                Ok(bytes) if bytes.trim_ascii().is_empty() && !path.ends_with(".txt") => {
                    doubt = doubt.or(Some(CheckReason::Malformed));
                }
                Ok(bytes) => {
                    let size = bytes.len() as u64;
                    files.push(File { path, size, is_own: true, ..File::default() });
                }
                Err(reason) if role != Some(Role::Lock) => doubt = doubt.or(Some(reason)),
                Err(_) => {}
            }
        }
        (files, doubt)
    }

    fn is_spelt(&self, name: &str) -> bool {
        let folded = |name: &str| match self.ecosystem {
            Ecosystem::Pypi | Ecosystem::Cargo => name.to_lowercase().replace(['_', '.'], "-"),
            _ => name.to_lowercase(),
        };
        folded(name) == folded(self.name)
    }

    fn has_version(&self, package: &Dependency) -> bool {
        let Some(wanted) = self.version else { return true };
        let starts_so = |version: &str| {
            let rest = version.trim_start_matches('v').strip_prefix(wanted.trim_start_matches('v'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        package.constraint.as_ref() == Some(wanted)
            || package.version.as_deref().is_some_and(starts_so)
    }
}

/// From the index and the project's top, which spares a walk.
fn paths(inspector: &Inspector<'_>, git: Option<&Repository>) -> BTreeSet<String> {
    let Some((git, tracked)) = git.and_then(|git| Some((git, git.tracked().ok()?))) else {
        let listing = walk::plain(inspector.folder, &[], &mut Problems::default());
        return listing.files.into_iter().filter(|it| it.is_own).map(|it| it.path).collect();
    };
    let prefix = git.inner_prefix();
    let tracked = tracked.iter().filter_map(|file| file.version.path.strip_prefix(&*prefix));
    let top = cloud::read_dir(inspector.folder).into_iter().flatten().flatten();
    let top = top.filter_map(|entry| entry.file_name().into_string().ok());
    tracked.map(path_text::of_bytes).chain(top).collect()
}
