//! The repositories to time on, and what git says of them, by which a scan is checked.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::runner::Runner;

pub struct Corpus {
    pub folder: PathBuf,
    pub repositories: Vec<Repository>,
}

pub struct Repository {
    pub path: PathBuf,
    pub commits: u64,
}

impl Corpus {
    /// The repositories directly in `folder` that have commits.
    pub fn read(folder: &Path, runner: &Runner) -> Result<Self> {
        ensure!(runner.version("git").is_some(), "git is not installed");
        let unreadable = || format!("`{}` could not be listed", folder.display());
        let folder = dunce::canonicalize(folder).with_context(unreadable)?;
        let mut paths = Vec::new();
        for entry in fs::read_dir(&folder).with_context(unreadable)? {
            let path = entry?.path();
            if !path.is_symlink() && path.join(".git").exists() {
                paths.push(path);
            }
        }
        paths.sort();
        let count = |path: &PathBuf| runner.git(path, "rev-list --count --ignore-missing HEAD --");
        let counts = runner.time(paths.iter().map(count))?.outputs;
        let mut repositories = Vec::new();
        for (path, count) in paths.into_iter().zip(counts) {
            repositories.push(Repository { path, commits: count.trim().parse()? });
        }
        repositories.retain(|repository| repository.commits > 0);
        ensure!(
            !repositories.is_empty(),
            "No repository with commits is directly in `{}`. Clone some there",
            folder.display()
        );
        Ok(Self { folder, repositories })
    }

    pub fn commits(&self) -> u64 {
        self.repositories.iter().map(|repository| repository.commits).sum()
    }
}

/// The projects of a scan, once they are seen to hold each repository with git's count of commits.
pub fn check_scan(document: &str, repositories: &[Repository]) -> Result<Vec<Value>> {
    let mut document: Value = serde_json::from_str(document).context("The scan is not JSON")?;
    let projects: Vec<Value> = serde_json::from_value(document["projects"].take())?;
    let facts: HashMap<_, _> =
        projects.iter().filter_map(|it| Some((Path::new(it["path"].as_str()?), it))).collect();
    for Repository { path, commits } in repositories {
        let is_read = facts.get(path.as_path()).is_some_and(|project| {
            project["git"]["commits"] == *commits && project["git"]["untracked"].is_u64()
        });
        ensure!(is_read, "The scan did not read `{}` with its {commits} commits", path.display());
    }
    Ok(projects)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_or_incomplete_scan_is_refused() {
        let repositories = [Repository { path: "/code/kestrel".into(), commits: 3 }];
        let accepts = |git: &str| {
            let scan = format!(r#"{{"projects": [{{"path": "/code/kestrel", "git": {git}}}]}}"#);
            check_scan(&scan, &repositories).is_ok()
        };
        assert!(accepts(r#"{"commits": 3, "untracked": 0}"#));
        assert!(!accepts(r#"{"commits": 2, "untracked": 0}"#));
        assert!(!accepts(r#"{"commits": 3, "untracked": null}"#));
        assert!(!accepts("null"));
        assert!(check_scan(r#"{"projects": []}"#, &repositories).is_err());
    }
}
