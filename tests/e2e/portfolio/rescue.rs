//! Rescue: save a project, delete it, restore it by the printed steps, and compare.
#![cfg(unix)]

mod command;
mod jobs;
mod repositories;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use hangar_tests::{Machine, Output};
use serde_json::Value;

use crate::documents::column;

const IDENTITY: &str = "git for-each-ref --format='%(refname) %(objectname) %(symref)'
    git symbolic-ref -q HEAD || git rev-parse HEAD
    git stash list --format='%H %gs'
    git ls-files --stage -v
    git status --porcelain";

#[track_caller]
fn sh(machine: &Machine, folder: &Path, script: &str) -> String {
    Output::of(machine.command("sh").args(["-ec", script]).current_dir(folder)).success().stdout
}

/// Everything below `folder`, by relative path.
fn listing(folder: &Path) -> BTreeMap<PathBuf, fs::Metadata> {
    let (mut found, mut waiting) = (BTreeMap::new(), vec![folder.to_owned()]);
    while let Some(path) = waiting.pop() {
        let metadata = path.symlink_metadata().unwrap();
        if metadata.is_dir() {
            waiting.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        }
        found.insert(path.strip_prefix(folder).unwrap().to_owned(), metadata);
    }
    found
}

/// Changes with any write, and with any new time.
fn stamps(folder: &Path) -> BTreeMap<PathBuf, [i64; 4]> {
    let stamp = |it: fs::Metadata| [it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()];
    listing(folder).into_iter().map(|(path, metadata)| (path, stamp(metadata))).collect()
}

/// Each file's bytes and whether it is executable, and each link's target.
fn contents(folder: &Path, except: &[&str]) -> BTreeMap<PathBuf, String> {
    let mut files = listing(folder);
    files.retain(|path, it| !it.is_dir() && !except.iter().any(|name| path.starts_with(name)));
    let describe = |path: &Path, metadata: fs::Metadata| match fs::read_link(path) {
        Ok(target) => format!("-> {target:?}"),
        Err(_) => {
            format!("{:o} {}", metadata.mode() & 0o100, fs::read(path).unwrap().escape_ascii())
        }
    };
    files.into_iter().map(|(path, it)| (path.clone(), describe(&folder.join(path), it))).collect()
}

/// Rescues `project`, and checks that nothing under `code` was touched.
#[track_caller]
fn rescue(machine: &Machine, project: &Path, flags: &[&str]) -> Output {
    let before = stamps(&machine.code);
    let args = ["rescue", project.to_str().unwrap(), "--to", "the owner's stick"];
    let output = machine.hangar(&[&args, flags].concat()).success();
    let mut touched = stamps(&machine.code);
    assert_eq!(touched.len(), before.len());
    touched.retain(|path, stamp| before.get(path) != Some(stamp));
    assert!(touched.is_empty(), "{touched:?}");
    output
}

/// Runs steps in an empty folder, and gives the folder that they made.
#[track_caller]
fn restore(machine: &Machine, script: &str) -> PathBuf {
    let place = tempfile::tempdir_in(&machine.root).unwrap().keep();
    sh(machine, &place, script);
    fs::read_dir(place).unwrap().next().unwrap().unwrap().path()
}

fn steps(saved: &Value) -> String {
    let steps = saved["restore"].as_array().unwrap().iter();
    steps.map(|step| step.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

fn left_out<'a>(saved: &'a Value, reason: &str) -> Vec<&'a str> {
    let (paths, reasons) =
        (column(&saved["left_out"], "path"), column(&saved["left_out"], "reason"));
    paths.into_iter().zip(reasons).filter(|(_, it)| *it == reason).map(|(path, _)| path).collect()
}

/// Rescues a repository, deletes it and restores it. Gives the new folder, and what was printed.
#[track_caller]
fn round_trip(machine: &Machine, project: &Path, ignored: &[&str]) -> (PathBuf, String) {
    let except = [ignored, &[".git"]].concat();
    let printed = rescue(machine, project, &[]).stdout;
    assert!(printed.contains(".bundle ("), "{printed}");
    let before = (sh(machine, project, IDENTITY), contents(project, &except));
    fs::remove_dir_all(project).unwrap();
    let lines: Vec<_> = printed.lines().filter(|line| line.starts_with("    ")).collect();
    let restored = restore(machine, &lines.join("\n"));
    assert_eq!(sh(machine, &restored, IDENTITY), before.0);
    assert_eq!(contents(&restored, &[".git"]), before.1);
    sh(machine, &restored, "git fsck --full");
    (restored, printed)
}
