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
}
