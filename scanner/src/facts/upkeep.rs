//! What the files show of CI, tests, a README and a licence.

use std::cmp::Reverse;

use hangar_api::health::Upkeep;

use super::readme::Readme;
use super::{languages, provenance};
use crate::files::{File, ProjectFiles, encoding};

const ENOUGH_TEST_FILES: usize = 3;
/// How many Rust files are searched for inline tests, largest first.
const MOST_OPENED: usize = 48;
const MOST_OPENED_BYTES: u64 = 512 << 10;

const WORKFLOW_FOLDERS: &[&str] =
    &[".github/workflows", ".forgejo/workflows", ".gitea/workflows", ".woodpecker", ".buildkite"];
/// Words in the names of workflows that are likelier to run tests than to label issues.
const CHECKING_WORKFLOWS: &[&str] = &["ci", "cicd", "test", "tests", "build", "main"];
#[rustfmt::skip]
const CI_FILES: &[&str] = &[
    ".gitlab-ci.yml", ".circleci/config.yml", "azure-pipelines.yml", "azure-pipelines.yaml",
    ".azure-pipelines.yml", "Jenkinsfile", ".travis.yml", "bitbucket-pipelines.yml", "appveyor.yml",
    ".appveyor.yml", ".drone.yml", ".woodpecker.yml", ".cirrus.yml", "codemagic.yaml",
];
const TEST_FOLDERS: &[&str] = &["test", "tests", "Tests", "__tests__", "androidTest", "e2e"];
const TEST_ENDINGS: &[&str] = &["_test", ".test", "_spec", ".spec", ".cy", "Test", "Tests"];
/// What lies among tests and holds none.
#[rustfmt::skip]
const SUPPORT: &[&str] = &[
    "__init__", "conftest", "setup", "helper", "helpers", "test_helper", "bootstrap", "fixtures",
    "testdata", "support", "mocks",
];

pub fn read(files: &ProjectFiles, readme: Option<&Readme>) -> Upkeep {
    Upkeep {
        ci_file: ci_file(files).map(|file| file.path.clone()),
        test_files: count_tests(files) as u32,
        readme_chars: match readme {
            Some(readme) => Some(readme.chars),
            None => Readme::find(files).is_none().then_some(0),
        },
        licence_file: provenance::licence_files(files).first().map(|file| file.path.clone()),
    }
}

fn ci_file(files: &ProjectFiles) -> Option<&File> {
    let workflows = WORKFLOW_FOLDERS.iter().flat_map(|folder| files.below(folder));
    let workflows = workflows.filter(|it| it.path.ends_with(".yml") || it.path.ends_with(".yaml"));
    let workflow = workflows.min_by_key(|file| {
        let name = file.name().to_ascii_lowercase();
        (!name.split(['-', '_', '.']).any(|word| CHECKING_WORKFLOWS.contains(&word)), name.len())
    });
    workflow.or_else(|| CI_FILES.iter().find_map(|path| files.get(path)))
}

fn count_tests(files: &ProjectFiles) -> usize {
    let named = files.own().filter(|file| is_test(file)).take(ENOUGH_TEST_FILES).count();
    if named == ENOUGH_TEST_FILES {
        return named;
    }
    let mut rust: Vec<&File> =
        files.own().filter(|file| file.path.ends_with(".rs") && !is_test(file)).collect();
    rust.sort_by_key(|file| Reverse(file.size));
    let has_inline_tests = |file: &&File| {
        let code = encoding::decode(files.read_start(file, MOST_OPENED_BYTES).unwrap_or_default());
        code.contains("#[test]") || code.contains("::test]")
    };
    let inline = rust.into_iter().take(MOST_OPENED).filter(has_inline_tests);
    named + inline.take(ENOUGH_TEST_FILES - named).count()
}

fn is_test(file: &File) -> bool {
    let Some((stem, _)) = file.name().rsplit_once('.') else { return false };
    let folders = || file.folder().split('/');
    let is_named_so = stem.starts_with("test_")
        || stem == "tests"
        || TEST_ENDINGS.iter().any(|ending| stem.ends_with(ending))
        || folders().any(|folder| TEST_FOLDERS.contains(&folder));
    is_named_so
        && file.size > 0
        && languages::is_source(file.name())
        && !folders().chain([stem]).any(|name| SUPPORT.contains(&name))
}
