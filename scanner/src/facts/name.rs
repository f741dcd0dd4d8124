//! A project's name: its manifest's, else its README's title, else its folder's.

use hangar_catalog::names::{PLACEHOLDERS, ROLES};
use hangar_catalog::{paths, text};

use super::manifests::Manifest;
use super::readme::Readme;
use crate::files::ProjectFiles;
use crate::path_text;

const MOST_NAME_CHARS: usize = 100;
const MOST_TITLE_CHARS: usize = 32;
const MOST_TITLE_WORDS: usize = 4;

// The lists hold names as `key` writes them.

/// What a workspace's top is called, alone or after the real name.
const WORKSPACE_WORDS: &[&str] = &["root", "monorepo", "workspace", "workspaces", "parent"];
#[rustfmt::skip]
/// Folders that hold unrelated projects, and so say nothing of one.
const SHELVES: &[&str] = &[
    "code", "src", "dev", "projects", "repos", "git", "github", "work", "workspace", "documents",
    "desktop", "downloads", "apps", "packages", "tmp",
];
#[rustfmt::skip]
const STOCK_TITLES: &[&str] = &[
    "readme", "read me", "about", "overview", "introduction", "description", "getting started",
    "installation", "install", "setup", "usage", "todo", "contents", "table of contents", "license",
    "project title", "project name", "react vite", "react typescript vite", "vue 3 vite",
    "vue 3 typescript vite", "svelte vite", "create svelte", "sv", "nuxt minimal starter",
    "your lovable project", "your expo app", "remix", "react router", "turborepo starter",
];

pub fn choose(files: &ProjectFiles, manifests: &[Manifest], readme: Option<&Readme>) -> String {
    let path = path_text::of_path(files.folder());
    let folder = paths::folder_name(&path);
    let declared = manifests.iter().filter_map(|manifest| from_manifest(manifest.name.as_ref()?));
    let title = readme
        .and_then(|readme| from_title(readme.title.as_ref()?))
        .filter(|title| key(title) == key(folder) || !is_child_folder(files, title));
    let name = declared.chain(title).find(|name| !is_among(name, ROLES));
    let name = text::one_line(&name.unwrap_or_else(|| from_folder(&path)));
    if name.is_empty() { format!("{folder:?}") } else { text::shorten(&name, MOST_NAME_CHARS) }
}

/// The main manifest's name, with its scope or vendor.
pub fn as_declared(manifests: &[Manifest]) -> Option<String> {
    let name = text::one_line(manifests.iter().find_map(|manifest| manifest.name.as_ref())?);
    (!name.is_empty()).then(|| text::shorten(&name, MOST_NAME_CHARS))
}

/// Lower-case words with single spaces, so that `My_App` and `my-app` compare equal.
pub fn key(name: &str) -> String {
    text::words(&text::fold(name)).collect::<Vec<_>>().join(" ")
}

fn is_among(name: &str, keys: &[&str]) -> bool {
    keys.contains(&key(name).as_str())
}

fn from_manifest(declared: &str) -> Option<String> {
    let mut parts = declared.trim().rsplit('/');
    let (mut name, scope) = (parts.next()?, parts.next());
    if is_among(name, WORKSPACE_WORDS) || is_among(name, &["source"]) {
        name = scope?.trim_start_matches('@');
    } else if let Some((own, last)) = name.rsplit_once(['-', '_'])
        && is_among(last, WORKSPACE_WORDS)
    {
        name = own;
    }
    let is_template = name.contains(['$', '{', '<', '%']);
    let is_placeholder = is_among(name, PLACEHOLDERS) || is_among(declared, PLACEHOLDERS);
    (!is_template && !is_placeholder && !key(name).is_empty()).then(|| name.to_owned())
}

fn from_title(title: &str) -> Option<String> {
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '.');
    let title = title.strip_prefix("Welcome to ").unwrap_or(title);
    let taglines = [": ", " - ", " – ", " — ", " | ", " · ", " ("];
    let end = taglines.iter().filter_map(|mark| title.find(mark)).min().unwrap_or(title.len());
    let title = title[..end].trim_end_matches(|c: char| !c.is_alphanumeric() && !"+#".contains(c));
    let title = title.rsplit_once('/').filter(|_| !title.contains(' ')).map_or(title, |it| it.1);
    let is_name = (1..=MOST_TITLE_WORDS).contains(&title.split_whitespace().count())
        && title.chars().count() <= MOST_TITLE_CHARS
        && ![STOCK_TITLES, PLACEHOLDERS, WORKSPACE_WORDS].iter().any(|keys| is_among(title, keys));
    is_name.then(|| title.to_owned())
}

fn from_folder(path: &str) -> String {
    let folder = paths::folder_name(path);
    match paths::parent(path).map(paths::folder_name) {
        Some(parent) if is_among(folder, ROLES) && !is_among(parent, SHELVES) => {
            format!("{parent} {folder}")
        }
        _ => folder.to_owned(),
    }
}

/// A README that opens with a child folder's name is a list of what the project holds.
fn is_child_folder(files: &ProjectFiles, title: &str) -> bool {
    let mut children = files.own().filter_map(|file| file.path.split_once('/'));
    children.any(|(child, _)| child.eq_ignore_ascii_case(title))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn manifest_names_lose_scope_and_workspace_words() {
        for (declared, name) in [
            ("@dev/kestrel", Some("kestrel")),
            ("example.com/dev/kestrel", Some("kestrel")),
            ("@kestrel/monorepo", Some("kestrel")),
            ("kestrel-root", Some("kestrel")),
            ("root", None),
            ("my-workspace", None),
            ("vite_react_shadcn_ts", None),
            ("laravel/laravel", None),
            ("${project.name}", None),
            (" ", None),
        ] {
            assert_eq!(from_manifest(declared).as_deref(), name, "{declared}");
        }
    }

    #[test]
    fn titles_lose_ornaments_and_taglines() {
        for (title, name) in [
            ("🦅 Kestrel: tides for surfers", Some("Kestrel")),
            ("Welcome to Kestrel 👋", Some("Kestrel")),
            ("dev/kestrel", Some("kestrel")),
            ("Notes on C++", Some("Notes on C++")),
            ("React + TypeScript + Vite", None),
            ("How I read the tide tables", None),
        ] {
            assert_eq!(from_title(title).as_deref(), name, "{title}");
        }
    }

    #[test]
    fn a_role_takes_its_parent_unless_that_is_a_shelf() {
        assert_eq!(from_folder("/code/kestrel/backend"), "kestrel backend");
        assert_eq!(from_folder("/code/backend"), "backend");
    }
}
