//! The addresses of indexes and archives.

use std::env;
use std::sync::LazyLock;

use hangar_api::dependencies::DependencySource;
use hangar_catalog::{indexes, remote};

/// The mirrors that the user has declared to hold nothing private.
pub static MIRRORS: LazyLock<String> =
    LazyLock::new(|| env::var(indexes::MIRRORS_VARIABLE).unwrap_or_default());

/// Whether the address is of an index that serves only public packages.
pub fn is_public(address: &str) -> bool {
    indexes::is_public(address, &MIRRORS)
}

/// What kind of place an address or a path names. None for anything else, such as a range.
pub fn source(place: &str) -> Option<DependencySource> {
    let starts = |signs: &[&str]| signs.iter().any(|sign| place.starts_with(sign));
    let is_repository = || place.split('#').next().is_some_and(|it| it.ends_with(".git"));
    if starts(&["git+", "git:", "git@", "ssh:", "github:", "gitlab:", "bitbucket:", "gist:"]) {
        Some(DependencySource::Git)
    } else if starts(&["file:", "link:", "portal:", ".", "/", "~/"]) {
        Some(DependencySource::Path)
    } else if !place.contains("://") {
        None
    } else if is_repository() || place.contains("://codeload.") || place.contains("#commit=") {
        Some(DependencySource::Git)
    } else {
        Some(DependencySource::Url)
    }
}

/// The text with no user, password, query or known kind of key in any address in it. An archive's
/// address also loses its folders, where some hosts put a token.
pub fn without_credentials(text: &str, source: DependencySource) -> String {
    let clean = |word: &str| {
        let Some((scheme, rest)) = word.split_once("://") else {
            // As in `user:password@host:path`. An alias, `npm:name@range`, has no later colon.
            return match word.rsplit_once('@') {
                Some((user, place)) if user.contains(':') && place.contains(':') => place,
                _ => word,
            }
            .to_owned();
        };
        let (rest, fragment) = split_fragment(rest);
        let (rest, revision) = split_revision(rest);
        let ending = if rest.ends_with(".git") { ".git" } else { "" };
        let cleaned = remote::clean(&format!("https://{rest}"));
        let place = cleaned.strip_prefix("https://").unwrap_or_default();
        if matches!(source, DependencySource::Git | DependencySource::Path) {
            return format!("{scheme}://{place}{ending}{revision}{fragment}");
        }
        let (host, path) = place.split_once('/').unwrap_or((place, ""));
        let (folders, name) = path.rsplit_once('/').map_or(("", path), |(_, name)| ("…/", name));
        format!("{scheme}://{host}/{folders}{name}{ending}{revision}")
    };
    if !text.contains([':', '/']) {
        return text.to_owned();
    }
    hangar_secrets::redact(&text.split(' ').map(clean).collect::<Vec<_>>().join(" ")).into_owned()
}

/// Splits before a `#` that is not part of a password.
fn split_fragment(rest: &str) -> (&str, &str) {
    let is_fragment = |&at: &usize| rest[..at].ends_with(".git") || !rest[at..].contains('@');
    rest.split_at(rest.rfind('#').filter(is_fragment).unwrap_or(rest.len()))
}

/// Splits before the `@` of a branch, tag or commit. One that may end a password is not taken.
fn split_revision(rest: &str) -> (&str, &str) {
    let is_revision = |&at: &usize| {
        let (before, after) = rest.split_at(at);
        let Some((authority, _)) = before.split_once('/') else { return false };
        let host = authority.rsplit('@').next().unwrap_or(authority);
        let follows_host = host.contains('.') && !host.contains(':');
        let may_be_host =
            after.split_once('/').is_some_and(|(first, _)| first.contains(['.', ':']));
        let is_in_name = follows_host && !may_be_host && !before.ends_with('/');
        !rest.contains('?') && (before.ends_with(".git") || is_in_name)
    };
    rest.split_at(rest.rfind('@').filter(is_revision).unwrap_or(rest.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go_and_the_rest_stays() {
        for (written, shown) in [
            ("git+https://me:pw@example.com/a.git@v1", "git+https://example.com/a.git@v1"),
            (
                "git+https://me:pw@example.com/a@fix/b#egg=a",
                "git+https://example.com/a@fix/b#egg=a",
            ),
            ("git+https://me:123/pw@example.com/a.git", "git+https://example.com/a.git"),
            ("git+https://me:p@ss/pw@example.com/a.git@v1", "git+https://example.com/a.git@v1"),
            ("git+https://me:p#w@example.com/a.git#v1", "git+https://example.com/a.git#v1"),
            ("https://me:p/w@example.com/a.tgz", "https://example.com/a.tgz"),
            ("https://example.com/token/me/a.tgz", "https://example.com/…/a.tgz"),
            ("https://example.com/token/@me/a.tgz", "https://example.com/…/a.tgz"),
            ("https://token@example.com:8443/a?key=pw#b", "https://example.com:8443/a"),
            ("me:pw@example.com:team/a.git", "example.com:team/a.git"),
            ("git+ssh://git@example.com/a.git", "git+ssh://example.com/a.git"),
            ("npm:@team/a@^1", "npm:@team/a@^1"),
        ] {
            let source = source(written).unwrap_or(DependencySource::Registry);
            assert_eq!(without_credentials(written, source), shown);
        }
    }

    #[test]
    fn a_key_in_a_path_is_masked() {
        let body = "R8kq2ZmX4vTn7LwB9cYd3HsJ6fGa1PeU5oNi";
        for written in [
            "git+https://example.com/KEY/a.git#v1",
            "git+https://example.com/team/KEY.git",
            "git@example.com:KEY/a.git",
            "https://example.com/a/KEY",
            "https://example.com/a/KEY.tgz",
            "team/a#KEY",
        ] {
            let written = written.replace("KEY", &format!("ghp_{body}"));
            let source = source(&written).unwrap_or(DependencySource::Git);
            let shown = without_credentials(&written, source);
            assert!(shown.contains("ghp_") && !shown.contains(&body[10..]), "{shown}");
        }
    }
}
