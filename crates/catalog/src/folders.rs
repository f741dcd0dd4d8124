//! Which folders a search for projects enters, and so which checkouts it could have found.

use hangar_api::scan::Root;

use crate::paths;

/// How many levels below a root are searched by default: `~/src/host/owner/repo` is common.
pub const DEFAULT_DEPTH: u32 = 6;

const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".jj", ".bzr", "CVS"];
const INSTALLED: &[&str] = &[
    "node_modules",
    "bower_components",
    "vendor",
    "Pods",
    "Carthage",
    "venv",
    ".venv",
    ".m2",
    "site-packages",
];
const OUTPUT: &[&str] =
    &["build", ".build", "dist", "out", "output", "target", "obj", "coverage", "DerivedData"];
const TOOL_STATE: &[&str] = &[
    ".next",
    ".nuxt",
    ".svelte-kit",
    ".astro",
    ".turbo",
    ".cache",
    ".gradle",
    ".dart_tool",
    ".expo",
    ".terraform",
    ".vercel",
    ".netlify",
    ".tox",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".idea",
    ".vs",
    "tmp",
    "temp",
];

/// Whether a folder of this name holds other people's code, installed or copied in.
pub fn is_installed(name: &str) -> bool {
    INSTALLED.contains(&name)
}

/// Whether a folder of this name holds nothing that a person wrote.
pub fn is_never_entered(name: &str) -> bool {
    [VERSION_CONTROL, INSTALLED, OUTPUT, TOOL_STATE].iter().any(|names| names.contains(&name))
}

/// Whether the search passes a folder of this name by, unless it is itself a repository.
pub fn is_passed_by(name: &str) -> bool {
    name.starts_with('.') || is_never_entered(name)
}

/// Whether a search of `root` that found the checkouts in `found` shows that the one at `path`
/// is gone. It shows nothing about places where it did not look.
pub fn is_gone(root: &Root, found: &[&str], path: &str, is_repository: bool) -> bool {
    let Some(below) = paths::below(&root.path, path) else { return false };
    let is_inside = |folder: &str| paths::below(folder, path).is_some();
    if below.len() > root.depth as usize
        || found.contains(&path)
        || root.problems.iter().any(|problem| is_inside(&problem.file))
        // An unplugged drive leaves an empty folder behind.
        || !found.iter().any(|other| paths::below(&root.path, other).is_some())
        // Inside a project, only a repository is reported.
        || (!is_repository && found.iter().any(|other| is_inside(other)))
    {
        return false;
    }
    let mut folder = path;
    for (step, name) in below.iter().rev().enumerate() {
        let is_entered_anyway = if step == 0 { is_repository } else { found.contains(&folder) };
        if is_passed_by(name) && !is_entered_anyway {
            return false;
        }
        folder = paths::parent(folder).unwrap_or(folder);
    }
    true
}

#[cfg(test)]
mod tests {
    use hangar_api::scan::{Problem, ProblemCode};

    use super::*;

    fn root() -> Root {
        let unread = Problem {
            code: ProblemCode::UnreadableFolder,
            file: "/code/locked".into(),
            message: String::new(),
        };
        Root { path: "/code".into(), depth: 2, problems: vec![unread] }
    }

    #[test]
    fn a_checkout_is_gone_only_where_the_search_looked() {
        let found = ["/code/kept", "/code/.dotfiles"];
        for (path, is_repository, gone) in [
            ("/code/deleted", false, true),
            ("/code/client/deleted", true, true),
            ("/code/build", true, true),
            ("/code/kept/nested", true, true),
            ("/code/.dotfiles/plugin", true, true),
            ("/code/kept", true, false),
            ("/code-old/other", true, false),
            ("/code/a/b/too-deep", true, false),
            ("/code/locked/inside", true, false),
            ("/code/.config/nvim", true, false),
            ("/code/tmp", false, false),
            ("/code/kept/member", false, false),
        ] {
            assert_eq!(is_gone(&root(), &found, path, is_repository), gone, "{path}");
        }
    }

    #[test]
    fn an_empty_root_shows_nothing() {
        assert!(!is_gone(&root(), &["/elsewhere/kept"], "/code/unplugged", true));
    }
}
