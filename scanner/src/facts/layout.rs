//! Which of a project's files speak for it, and which belong to an example, a test or its docs.

use crate::files::{File, ProjectFiles};
use crate::relative;

/// How many folders deep a part of a project may lie, as `apps/web` does.
pub const PART_DEPTH: usize = 2;
/// How deep a part's own files are sought, as in `apps/phone/android/app`.
const NEAR_DEPTH: usize = 4;

#[rustfmt::skip]
const ASIDE_FOLDERS: &[&str] = &[
    "example", "examples", "sample", "samples", "demo", "demos", "doc", "docs", "docs_src",
    "documentation", "bench", "benches", "benchmark", "benchmarks", "fixture", "fixtures",
    "__fixtures__", "testdata", "template", "templates", "playground", "playgrounds", "fuzz",
    "third_party", "third-party", "vendored", "xtask",
];
const TEST_FOLDERS: &[&str] = &["test", "tests", "__tests__", "spec", "e2e", "conformance"];
/// The last word of a name such as `http_client_example`.
const ASIDE_ENDINGS: &[&str] = &["example", "examples", "fixtures", "benchmarks"];
/// Below these, folders spell a package's name, such as `com/example`.
const PACKAGE_ROOTS: &[&str] = &["com", "org"];
/// Beside a manifest, a site is about the project. Without one, it may be the project.
const SITE_FOLDERS: &[&str] = &["website", "site"];
#[rustfmt::skip]
const TOP_MANIFESTS: &[&str] = &[
    "package.json", "Cargo.toml", "go.mod", "pyproject.toml", "pubspec.yaml", "pom.xml",
    "build.gradle", "build.gradle.kts", "Package.swift", "mix.exs", "CMakeLists.txt",
];
/// Files that tell of a service, and that git is usually told to ignore.
const USUALLY_IGNORED: &[&str] = &[
    ".vercel/project.json",
    "android/app/google-services.json",
    "app/google-services.json",
    "ios/Runner/GoogleService-Info.plist",
];

/// What a folder is to its project. A folder inside another has the later of their roles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Product,
    Tests,
    Aside,
}

#[derive(Debug)]
pub struct Layout<'a> {
    pub files: &'a ProjectFiles,
    /// Those of the usually ignored files that are there.
    pub probed: Vec<File>,
    has_top_manifest: bool,
    /// The product's files near the top, shallowest first, each with its name.
    near: Vec<(&'a str, &'a File)>,
}

impl<'a> Layout<'a> {
    pub fn new(files: &'a ProjectFiles) -> Self {
        let has_top_manifest = TOP_MANIFESTS.iter().any(|name| files.get(name).is_some());
        let probed = USUALLY_IGNORED.iter().filter_map(|path| files.probe(path)).collect();
        let mut layout = Self { files, probed, has_top_manifest, near: Vec::new() };
        let mut last = ("", true);
        for file in files.own() {
            let folder = file.folder();
            if folder != last.0 {
                last = (folder, relative::depth(folder) <= NEAR_DEPTH && layout.is_product(folder));
            }
            if last.1 {
                layout.near.push((file.name(), file));
            }
        }
        layout.near.sort_by_cached_key(|(_, file)| relative::depth(file.folder()));
        layout
    }

    pub fn role(&self, folder: &str) -> Role {
        let role_of = |name: &str| {
            let last_word = name.rsplit(['-', '_', '.']).next().unwrap_or(name);
            if name.starts_with('.')
                || is_among(name, ASIDE_FOLDERS)
                || is_among(last_word, ASIDE_ENDINGS)
                || (self.has_top_manifest && is_among(name, SITE_FOLDERS))
            {
                Role::Aside
            } else if is_among(name, TEST_FOLDERS)
                || is_among(last_word, &["test", "tests"])
                || name.ends_with("Tests")
            {
                Role::Tests
            } else {
                Role::Product
            }
        };
        let names = folder.split('/').take_while(|name| !PACKAGE_ROOTS.contains(name));
        names.map(role_of).max().unwrap_or(Role::Product)
    }

    pub fn is_product(&self, folder: &str) -> bool {
        self.role(folder) == Role::Product
    }

    /// The product's files whose name fits, up to four folders deep, shallowest first.
    pub fn near(&self, fits: impl Fn(&str) -> bool) -> impl Iterator<Item = &'a File> {
        self.near.iter().filter(move |(name, _)| fits(name)).map(|(_, file)| *file)
    }

    /// The product's files with one of these names, at the top or in a part.
    pub fn named(&self, names: &[&str]) -> impl Iterator<Item = &'a File> {
        let files = self.near(|name| names.contains(&name));
        files.take_while(|file| relative::depth(file.folder()) <= PART_DEPTH)
    }
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|it| it.eq_ignore_ascii_case(name))
}
