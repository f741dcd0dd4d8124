//! Each file in `cases` is a small project: `=== path` starts a file, and `=== expected` the answer.

mod damage;
mod limits;
mod rules;
mod saving;
mod user;

use std::fs;
use std::path::Path;

use hangar_api::dependencies::{Dependency, DependencySource, Manifest};
use hangar_api::scan::Checkout;
use hangar_scanner::Options;

use crate::sandbox::Sandbox;

#[derive(Debug, Clone)]
struct Case {
    name: String,
    files: Vec<(String, String)>,
    expected: String,
}

impl Case {
    fn all() -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scanner/dependencies/cases");
        let read = |path: &Path| {
            Self::parse(
                path.file_stem().unwrap().to_str().unwrap(),
                &fs::read_to_string(path).unwrap(),
            )
        };
        let mut cases: Vec<Self> =
            fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect();
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        assert!(!cases.is_empty());
        cases
    }

    fn named(name: &str) -> Self {
        Self::all().into_iter().find(|case| case.name == name).unwrap()
    }

    fn parse(name: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let sections = text.split("=== ").skip(1).map(|section| section.split_once('\n').unwrap());
        let mut files: Vec<_> =
            sections.map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        let expected = files.pop_if(|(path, _)| path == "expected").map(|(_, text)| text);
        Self { name: name.to_owned(), files, expected: expected.unwrap_or_default() }
    }

    fn scan(&self) -> Checkout {
        self.scan_saved(|_, text| text.into())
    }

    /// Scans the project as `save`, given each file's path and text, writes it.
    fn scan_saved(&self, save: impl Fn(&str, &str) -> Vec<u8>) -> Checkout {
        let sandbox = Sandbox::new();
        let project = sandbox.code.folder("app");
        // Enough of a repository to make the folder one project, whatever is in it.
        project.write(".git/HEAD", "ref: refs/heads/main\n").folder(".git/objects");
        project.folder(".git/refs");
        for (path, text) in &self.files {
            project.write(path, save(path, text));
        }
        project.scan_with(&Options { read_git: false, ..project.options() }).projects.remove(0)
    }

    /// Scans the project with one file's text changed.
    fn scan_edited(&self, file: &str, edit: impl Fn(&str) -> String) -> Checkout {
        self.scan_saved(|path, text| if path == file { edit(text).into() } else { text.into() })
    }
}

fn scan(files: &str) -> Checkout {
    Case::parse("", files).scan()
}

/// A line for each manifest, package and problem.
fn answer(project: &Checkout) -> String {
    let manifests =
        project.manifests.iter().map(|Manifest { file, manager, lockfile, lock, .. }| {
            format!("> {file} {manager} {} {lock:?}\n", lockfile.as_deref().unwrap_or("-"))
        });
    let problems = project.problems.iter().map(|it| format!("! {}: {}\n", it.file, it.message));
    manifests.chain(project.dependencies.iter().map(|it| line(it) + "\n")).chain(problems).collect()
}

fn line(package: &Dependency) -> String {
    let words = [
        Some(package.name.as_str()),
        package.version.as_deref().or(Some("-")),
        package.direct.then_some("direct"),
        package.dev.map(|dev| if dev { "dev" } else { "runtime" }),
        (package.source != DependencySource::Registry).then(|| package.source.into()),
        package.private.then_some("private"),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Checks every case, and shows all that differ.
#[track_caller]
fn check_all(scan: impl Fn(&Case) -> Checkout) {
    let difference = |case: &Case| {
        let found = answer(&scan(case));
        (found != case.expected)
            .then(|| format!("{}: expected\n{}but found\n{found}\n", case.name, case.expected))
    };
    let differences: String = Case::all().iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn each_case_gives_its_answer() {
    check_all(Case::scan);
}
