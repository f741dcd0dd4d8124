//! Absolute paths as text. They may come from another kind of system, so `std::path` won't do.

/// Whether `path` starts at a Unix root, a Windows drive or a network share.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || is_windows(path)
}

fn is_windows(path: &str) -> bool {
    matches!(path.as_bytes(), [b'\\', b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..])
}

/// On Unix a backslash is an ordinary character of a name.
fn separators(path: &str) -> &'static [char] {
    if is_windows(path) { &['/', '\\'] } else { &['/'] }
}

pub fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(separators(path)).filter(|segment| !segment.is_empty())
}

/// The last segment of `path`.
pub fn folder_name(path: &str) -> &str {
    segments(path).next_back().unwrap_or(path)
}

/// `path` without its last segment; none for a folder at the top.
pub fn parent(path: &str) -> Option<&str> {
    let (parent, _) = path.trim_end_matches(separators(path)).rsplit_once(separators(path))?;
    (!parent.is_empty()).then_some(parent)
}

/// The segments that lead from `folder` down to `path`, if `path` is `folder` or lies below it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<Vec<&'a str>> {
    let mut rest = segments(path);
    segments(folder).all(|segment| rest.next() == Some(segment)).then(|| rest.collect())
}

/// The folder and each one above it, as checkouts' paths are written.
pub fn folders_above(path: &str) -> Vec<String> {
    let (separator, start) = match path.strip_prefix(r"\\?\").unwrap_or(path) {
        path if path.starts_with('/') => ("/", "/"),
        path if path.starts_with('\\') => ("\\", r"\\"),
        _ => ("\\", ""),
    };
    let mut segments = Vec::new();
    for segment in self::segments(path).filter(|segment| start == "/" || *segment != "?") {
        match segment {
            "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    (1..=segments.len())
        .map(|depth| format!("{start}{}", segments[..depth].join(separator)))
        .collect()
}

/// `segments` below `folder`, with the separator of its system.
pub fn join(folder: &str, segments: &[&str]) -> String {
    let separator = if is_windows(folder) { '\\' } else { '/' };
    segments.iter().fold(folder.to_owned(), |path, segment| {
        format!("{}{separator}{segment}", path.trim_end_matches(separator))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_compare_by_segment() {
        assert_eq!(below("/code/", "/code/a/b"), Some(vec!["a", "b"]));
        assert_eq!(below("/code", "/code"), Some(vec![]));
        assert_eq!(below("/code", "/code-old/a"), None);
        assert_eq!(below(r"C:\code", r"C:\code\a"), Some(vec!["a"]));
    }

    #[test]
    fn a_backslash_separates_only_on_windows() {
        assert_eq!(folder_name(r"/code/caf\xe9"), r"caf\xe9");
        assert_eq!(folder_name(r"\\nas\code\app"), "app");
        assert_eq!(parent(r"C:\code\app"), Some(r"C:\code"));
        assert_eq!(parent("/code"), None);
    }

    #[test]
    fn a_path_is_written_as_a_scan_would_write_it() {
        assert_eq!(folders_above("/a//b/../c/./"), ["/a", "/a/c"]);
        assert_eq!(folders_above("c:/a\\b"), ["c:", r"c:\a", r"c:\a\b"]);
        assert_eq!(folders_above(r"\\?\C:\a"), ["C:", r"C:\a"]);
        assert_eq!(folders_above(r"\\nas\a"), [r"\\nas", r"\\nas\a"]);
    }
}
