//! Which folders a workspace's root says belong to it.

use std::sync::LazyLock;

use globset::GlobBuilder;
use hangar_api::dependencies::Ecosystem;
use regex::Regex;

use super::Workspace;
use super::node::package_in;

/// Whether the manifest in `root` installs the one in `folder`. Both are from the copy's top.
pub fn declares(workspace: &Workspace, root: &str, folder: &str) -> bool {
    let Some(inner) = folder.strip_prefix(root).and_then(|it| it.strip_suffix('/')) else {
        return false;
    };
    let text = |folder: &str, name: &str| workspace.text(&format!("{folder}{name}"));
    let table = |folder: &str, name: &str| text(folder, name)?.parse::<toml::Value>().ok();
    let is_listed = |table: &toml::Value, key: &str| {
        let patterns = table.get(key).and_then(toml::Value::as_array).into_iter().flatten();
        matches(patterns.filter_map(toml::Value::as_str), inner)
    };
    match workspace.ecosystem {
        Ecosystem::Npm => {
            let listed = &package_in(workspace, root)["workspaces"];
            let listed = listed.as_array().or(listed["packages"].as_array()).into_iter().flatten();
            let settings = text(root, "pnpm-workspace.yaml").unwrap_or_default();
            matches(listed.filter_map(|it| it.as_str()).chain(pnpm_patterns(&settings)), inner)
        }
        // A crate below a workspace is a member, or else Cargo refuses to build it.
        Ecosystem::Cargo => {
            let section = |folder| table(folder, "Cargo.toml")?.get("workspace").cloned();
            section(folder).is_none() && section(root).is_some_and(|it| !is_listed(&it, "exclude"))
        }
        Ecosystem::Pub => {
            text(folder, "pubspec.yaml").is_some_and(|it| it.contains("resolution: workspace"))
                && text(root, "pubspec.yaml").is_some_and(|it| it.contains("\nworkspace:"))
        }
        Ecosystem::Pypi => {
            let section = table(root, "pyproject.toml")
                .and_then(|it| it.get("tool")?.get("uv")?.get("workspace").cloned());
            inner == "requirements"
                || section.is_some_and(|it| is_listed(&it, "members") && !is_listed(&it, "exclude"))
        }
        _ => false,
    }
}

pub fn pnpm_patterns(settings: &str) -> impl Iterator<Item = &str> {
    static LIST: LazyLock<Regex> =
        LazyLock::new(|| crate::pattern(r"(?m)^packages:(.*\n?(?:[ \t#-].*\n?|\r?\n)*)"));
    static ITEM: LazyLock<Regex> =
        LazyLock::new(|| crate::pattern(r#"(?m)(?:^\s*-\s|[\[,])\s*["']?([^\s"',\]]+)"#));
    let list = LIST.captures(settings).and_then(|it| it.get(1)).map_or("", |it| it.as_str());
    ITEM.captures_iter(list).filter_map(|it| Some(it.get(1)?.as_str()))
}

/// The last pattern that fits decides, and one that starts with `!` leaves a folder out.
fn matches<'a>(patterns: impl Iterator<Item = &'a str>, folder: &str) -> bool {
    patterns.fold(false, |is_in, pattern| {
        let glob = pattern.trim_start_matches('!').trim_start_matches("./").trim_end_matches('/');
        let glob = GlobBuilder::new(glob).literal_separator(true).build();
        let fits = glob.is_ok_and(|it| it.compile_matcher().is_match(folder));
        if fits { !pattern.starts_with('!') } else { is_in }
    })
}

#[cfg(test)]
mod tests {
    use super::{matches, pnpm_patterns};

    #[test]
    fn pnpms_list_names_members_and_leaves_some_out() {
        let block = "packages:\n  # ours\n  - 'apps/*'\n\n  - \"!apps/old\"\ncatalog:\n  - other\n";
        for settings in [block, "packages: [apps/*, '!apps/old']"] {
            let is_in = |folder| matches(pnpm_patterns(settings), folder);
            assert_eq!(
                ["apps/web", "apps/old", "apps/web/demo", "other"].map(is_in),
                [true, false, false, false]
            );
        }
    }
}
