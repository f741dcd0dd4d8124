//! The addresses of indexes and archives.

use hangar_api::dependencies::DependencySource;
use hangar_catalog::remote;

/// Domains that serve only a public index or its mirror, by the label before the top-level domain.
#[rustfmt::skip]
const PUBLIC_LABELS: &[&str] = &[
    "npmjs", "yarnpkg", "npmmirror", "jsr", "pub", "dartlang", "flutter-io", "pypi", "python",
    "pythonhosted", "crates", "rubygems", "nuget", "maven", "jitpack", "clojars",
];
/// What follows those labels. Under `internal` or `lan`, the same label is a company's own index.
/// No real index is under `example`, which is reserved for samples.
const PUBLIC_ENDINGS: &[&str] = &["org", "com", "io", "dev", "cn", "example"];
/// Public indexes whose owners have private hosts too. Their subdomains count.
#[rustfmt::skip]
const PUBLIC_HOSTS: &[&str] = &[
    "packagist.org", "maven.apache.org", "repository.apache.org", "plugins.gradle.org",
    "repo.gradle.org", "maven.google.com", "dl.google.com", "repo.spring.io", "oss.sonatype.org",
    "central.sonatype.com", "repository.jboss.org", "jcenter.bintray.com",
];

/// Whether the address is of an index that anyone can read.
pub fn is_public(address: &str) -> bool {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split('/').next().unwrap_or(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    let host = host.split(':').next().unwrap_or(host);
    let is_under = |known: &&str| {
        host.strip_suffix(known).is_some_and(|it| it.is_empty() || it.ends_with('.'))
    };
    let mut labels = host.rsplit('.');
    PUBLIC_HOSTS.iter().any(is_under)
        || (labels.next().is_some_and(|it| PUBLIC_ENDINGS.contains(&it))
            && labels.next().is_some_and(|it| PUBLIC_LABELS.contains(&it)))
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

/// The text with no user, password or query in any address in it. An archive's address also loses
/// its folders, where some hosts put a token.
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
    if text.contains(':') {
        text.split(' ').map(clean).collect::<Vec<_>>().join(" ")
    } else {
        text.to_owned()
    }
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
    fn a_public_index_does_not_make_its_namesakes_public() {
        assert!(is_public("https://s01.oss.sonatype.org:443/a"));
        for host in ["nexus.sonatype.com", "a.google.example", "maven.internal", "mypackagist.org"]
        {
            assert!(!is_public(&format!("https://{host}/a")), "{host}");
        }
    }

    #[test]
    fn a_proxy_that_is_named_after_a_public_index_is_not_public() {
        assert!(is_public("https://mirror.npmjs.example/a"));
        assert!(!is_public("https://npmjs.example.com/a"));
    }
}
