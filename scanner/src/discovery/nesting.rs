//! Tells a monorepo without git from a folder of projects that has a stray manifest in it.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::Found;
use super::markers::Contents;
use crate::files::{self, encoding, formats};

const MOST_BUILD_FILE_BYTES: u64 = 1 << 20;

const SOURCE_FOLDERS: &[&str] =
    &["src", "lib", "app", "cmd", "pkg", "internal", "sources", "include", "pages"];
#[rustfmt::skip]
/// What people call the parts of one project.
const PART_FOLDERS: &[&str] = &[
    "packages", "apps", "services", "libs", "crates", "modules", "plugins", "themes", "components",
    "frontend", "backend", "client", "server", "web", "api", "ui", "admin", "mobile", "desktop",
    "cli", "core", "shared", "common", "worker", "workers", "functions", "supabase", "src-tauri",
    "android", "ios", "macos", "linux", "windows", "docs", "doc", "website", "site", "www",
    "public", "static", "assets", "templates", "example", "examples", "demo", "samples",
    "playground", "test", "tests", "e2e", "fixtures", "testdata", "bench", "benches", "benchmarks",
    "fuzz", "tools", "scripts", "docker", "deploy", "infra", "deps", "external", "third_party",
];

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Project,
    Stray,
}

/// A folder that has a marker and no repository.
pub struct Parent<'a> {
    pub folder: &'a Path,
    pub contents: &'a Contents,
    /// Whether a folder such as `src` holds code that belongs to no project below.
    pub has_source_folder: bool,
}

impl Parent<'_> {
    /// Decides what the folder is, and takes its own parts out of the projects `below` it.
    pub fn settle(&self, below: &mut Vec<Found>) -> Verdict {
        if below.is_empty() {
            return Verdict::Project;
        }
        let named = self.named_folders();
        let is_member = |found: &Found| {
            !found.is_repository && (named.contains("*") || named.contains(&self.first_step(found)))
        };
        let is_part = |found: &Found| is_member(found) || self.looks_like_part(found);
        let Contents { has_manifest, has_source, has_readme, .. } = *self.contents;
        let is_established = below.iter().any(is_member)
            || (has_manifest && (self.has_source_folder || (has_source && has_readme)));

        let parts = below.iter().filter(|found| is_part(found)).count();
        let strangers = below.len() - parts;
        let holds_repository = below.iter().any(|found| found.is_repository);
        let is_whole = if is_established {
            strangers <= parts.max(1)
        } else {
            strangers == 0 && !holds_repository
        };
        if is_whole {
            below.retain(|found| found.is_repository);
        } else if is_established {
            below.retain(|found| found.is_repository || !is_part(found));
        } else if !(has_manifest && has_source) {
            return Verdict::Stray;
        }
        Verdict::Project
    }

    fn first_step(&self, found: &Found) -> String {
        let inner = found.folder.strip_prefix(self.folder).unwrap_or(&found.folder);
        inner.iter().next().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    fn looks_like_part(&self, found: &Found) -> bool {
        let step = self.first_step(found);
        let own_name = self.folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let shares_name = (step.strip_prefix(&own_name))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '_', '.']));
        let is_own_page =
            found.lacks_manifest && self.contents.has_manifest && self.contents.has_source;
        shares_name
            || (is_own_page && self.contents.has_readme)
            || PART_FOLDERS.contains(&step.as_str())
            || SOURCE_FOLDERS.contains(&step.as_str())
    }

    /// The first step of every path that the folder's build files mention, in lower case.
    fn named_folders(&self) -> HashSet<String> {
        let mut named = HashSet::new();
        for file in &self.contents.build_files {
            let Ok(Some(bytes)) = files::read_regular(file, MOST_BUILD_FILE_BYTES) else {
                continue;
            };
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let text = member_text(&name, &encoding::decode(bytes)).to_lowercase();
            let is_path_letter = |c: char| c.is_alphanumeric() || "-_./\\*".contains(c);
            let first_steps = text
                .split(|c| !is_path_letter(c))
                .filter_map(|path| path.split(['/', '\\']).find(|step| !matches!(*step, "" | ".")));
            // Elsewhere an asterisk is a comment's border or a shell's wildcard.
            let has_globs = ["Cargo.toml", "pnpm-workspace.yaml", "package.json"].contains(&&*name);
            named.extend(first_steps.filter(|step| has_globs || *step != "*").map(Into::into));
        }
        named
    }
}

pub fn is_source_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    SOURCE_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// The part of a build file that can name members: a dependency may share a folder's name.
fn member_text(name: &str, text: &str) -> String {
    let (document, places): (Option<Value>, &[&str]) = match name {
        "package.json" | "deno.json" | "deno.jsonc" | "composer.json" => {
            (formats::parse_json(text).ok(), &["/workspaces", "/workspace", "/repositories"])
        }
        "Cargo.toml" | "pyproject.toml" => (
            formats::parse_toml(text).ok(),
            &["/workspace/members", "/workspace/exclude", "/tool/uv/workspace/members"],
        ),
        "pubspec.yaml" => (formats::parse_yaml(text).ok(), &["/workspace"]),
        "pnpm-workspace.yaml" => (formats::parse_yaml(text).ok(), &["/packages"]),
        _ if name.contains("compose.y") => return local_paths(text, &["build:", "context:"]),
        "go.mod" => return local_paths(text, &["=>"]),
        "go.work" => return local_paths(text, &["./"]),
        "Dockerfile" => return local_paths(text, &["COPY "]),
        "pom.xml" => return local_paths(text, &["<module>"]),
        "CMakeLists.txt" => return local_paths(text, &["add_subdirectory("]),
        _ if name.starts_with("settings.gradle") || name.contains(".sln") => {
            return text.split(['"', '\'']).skip(1).step_by(2).collect::<Vec<_>>().join(" ");
        }
        _ => (None, &[]),
    };
    if document.is_none() && !places.is_empty() {
        // A merge conflict in a workspace's manifest must not split the project into its members.
        return text
            .split(['"', '\''])
            .filter(|word| word.ends_with("/*"))
            .collect::<Vec<_>>()
            .join(" ");
    }
    let document = document.unwrap_or_default();
    let members = places.iter().filter_map(|place| document.pointer(place)).map(Value::to_string);
    let signs = ["cd ", "--prefix", "--cwd", "file:", "link:", "path =", "path:"];
    members.chain([local_paths(text, &signs)]).collect::<Vec<_>>().join(" ")
}

/// The word after each of `signs`.
fn local_paths(text: &str, signs: &[&str]) -> String {
    let after_signs = signs.iter().flat_map(|sign| text.split(sign).skip(1));
    let words = after_signs.filter_map(|rest| rest.split_whitespace().next());
    words.collect::<Vec<_>>().join(" ")
}
