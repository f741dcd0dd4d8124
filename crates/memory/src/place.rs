//! Paths inside a project, and the `where` of a sleeping note.

use hangar_api::notes::MAX_WHERE_CHARS;
use hangar_catalog::paths;

use crate::visible::visible;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum PathFault {
    #[error("it names no file or folder")]
    Empty,
    #[error("it is absolute; write it from the project's top, as in `src/main.rs`")]
    Absolute,
    #[error("it holds `..`; write it from the project's top, as in `src/main.rs`")]
    Parent,
    #[error("it holds a wildcard; write the path itself")]
    Wildcard,
    #[error("its only wildcard may be a final `/**`, as in `src/api/**`")]
    Pattern,
    #[error("it holds a backslash; separate folders with `/`")]
    Backslash,
    #[error("it holds a control or invisible character; leave that out")]
    Control,
    #[error("it is longer than {MAX_WHERE_CHARS} characters; name a folder above, as in `src/**`")]
    TooLong,
}

/// A literal path from the project's top, without `.` or empty segments.
pub fn relative_path(typed: &str) -> Result<String, PathFault> {
    let segments: Vec<&str> = typed.split('/').filter(|it| !matches!(*it, "" | ".")).collect();
    let faults = [
        (typed.contains(char::is_control) || visible(typed) != typed, PathFault::Control),
        (paths::is_absolute(typed) || typed.starts_with("~/"), PathFault::Absolute),
        (typed.contains('\\'), PathFault::Backslash),
        (segments.contains(&".."), PathFault::Parent),
        // Brackets are left alone: frameworks name routes `[id]`.
        (typed.contains(['*', '?']), PathFault::Wildcard),
        (segments.is_empty(), PathFault::Empty),
    ];
    match faults.into_iter().find(|(is_found, _)| *is_found) {
        Some((_, fault)) => Err(fault),
        None => Ok(segments.join("/")),
    }
}

/// A `where` as it is stored: an exact path, or `dir/**`, which `dir/` also means.
pub fn parse(typed: &str) -> Result<String, PathFault> {
    let typed = typed.trim_matches(' ');
    let folder = typed.strip_suffix("/**").or_else(|| typed.strip_suffix('/'));
    let path = relative_path(folder.unwrap_or(typed))
        .map_err(|fault| if fault == PathFault::Wildcard { PathFault::Pattern } else { fault })?;
    let place = if folder.is_some() { format!("{path}/**") } else { path };
    if place.chars().count() > MAX_WHERE_CHARS { Err(PathFault::TooLong) } else { Ok(place) }
}

/// Whether a stored `where` holds `file`, by whole segments.
pub fn covers(place: &str, file: &str) -> bool {
    match place.strip_suffix("/**") {
        Some(folder) => {
            file.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        }
        None => place == file,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_a_path_or_a_folder() {
        assert_eq!(parse("./src//api/").as_deref(), Ok("src/api/**"));
        assert_eq!(parse("app/[id]/page.tsx").as_deref(), Ok("app/[id]/page.tsx"));
        let faults = [
            ("/etc/**", PathFault::Absolute),
            ("C:/code", PathFault::Absolute),
            ("a/../b", PathFault::Parent),
            ("src/*.rs", PathFault::Pattern),
            ("**", PathFault::Pattern),
            ("./**", PathFault::Empty),
            (r"src\a", PathFault::Backslash),
            ("a\nb", PathFault::Control),
            (&"a".repeat(121), PathFault::TooLong),
        ];
        for (typed, fault) in faults {
            assert_eq!(parse(typed), Err(fault), "{typed}");
        }
    }

    #[test]
    fn a_place_is_matched_by_whole_segments() {
        assert!(covers("src/api/**", "src/api/v1/a.rs") && covers("src/api/**", "src/api"));
        assert!(!covers("src/api/**", "src/api-old/a.rs") && !covers("src/api", "src/api/a.rs"));
    }
}
