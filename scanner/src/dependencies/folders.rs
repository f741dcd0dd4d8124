//! Which folders' manifests count, and the folders that a workspace takes in.

use gix::glob::wildmatch::Mode;

#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "fixture", "fixtures", "testdata", "testfixtures", "testresources", "testassets", "vendor",
    "vendored", "vendors", "thirdparty", "3rdparty",
];

/// Whether manifests here are samples for tests, templates, or other people's.
pub fn is_foreign(folder: &str) -> bool {
    folder.contains("src/test/resources")
        || folder.contains("{{")
        || folder.split('/').any(|name| {
            let letters = name.replace(['-', '_', '.'], "").to_ascii_lowercase();
            let is_listed = FOREIGN.contains(&letters.as_str()) || name == ".yarn";
            is_listed || name.ends_with("-fixtures") || name.ends_with("_fixtures")
        })
}

/// Sorts what is nearest to the top first.
pub fn nearness(path: &str) -> (usize, &str) {
    (path.bytes().filter(|&byte| byte == b'/').count(), path)
}

/// Where a path that a file in `folder` gives leads. None if that is outside the project.
pub fn follow(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut steps = Vec::new();
    for step in folder.split('/').chain(path.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop()?,
            _ => steps.push(step),
        }
    }
    Some(steps.join("/"))
}

/// `folder` as seen from `root`, which is at or above it.
pub fn below<'a>(root: &str, folder: &'a str) -> &'a str {
    folder.strip_prefix(root).unwrap_or(folder).trim_start_matches('/')
}

/// Whether one of the globs takes the folder in, and none that starts with `!` leaves it out.
pub fn is_listed<'a>(folder: &str, globs: impl IntoIterator<Item = &'a str>) -> bool {
    let matches = |glob: &str| {
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        gix::glob::wildmatch(glob.into(), folder.into(), Mode::NO_MATCH_SLASH_LITERAL)
    };
    let mut is_listed = false;
    for glob in globs {
        match glob.strip_prefix('!') {
            Some(glob) if matches(glob) => return false,
            Some(_) => {}
            None => is_listed |= matches(glob),
        }
    }
    is_listed
}
