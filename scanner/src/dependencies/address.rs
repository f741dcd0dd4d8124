//! The addresses of indexes and archives.

use hangar_api::dependencies::DependencySource;

/// Public indexes and their public mirrors, by the label before the top-level domain.
#[rustfmt::skip]
const PUBLIC: &[&str] = &[
    "npmjs", "yarnpkg", "npmmirror", "jsr", "pub", "dartlang", "flutter-io", "pypi", "python",
    "pythonhosted", "crates", "rubygems", "nuget", "maven", "apache", "gradle", "google", "spring",
    "sonatype", "jboss", "jitpack", "bintray", "clojars",
];

/// Whether the address is of an index that anyone can read.
pub fn is_public(address: &str) -> bool {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split('/').next().unwrap_or(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    // Packagist's paid, private twin differs only in its top-level domain.
    host.ends_with("packagist.org")
        || host.rsplit('.').nth(1).is_some_and(|label| PUBLIC.contains(&label))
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

/// The text with no user, password or query in any address in it.
pub fn without_credentials(text: &str) -> String {
    let clean = |word: &str| {
        let Some((scheme, rest)) = word.split_once("://") else {
            // As in `user:password@host:path`. An alias, `npm:name@range`, has no later colon.
            return match word.rsplit_once('@') {
                Some((user, place)) if user.contains(':') && place.contains(':') => place,
                _ => word,
            }
            .to_owned();
        };
        let authority = rest.split('/').next().unwrap_or(rest);
        // A password may hold a slash, and then the first part is no `host:port`.
        let is_host = authority.split_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_ok());
        let user_end = authority.rfind('@').or_else(|| rest.find('@').filter(|_| !is_host));
        let rest = match user_end {
            Some(end) if &rest[..end] != "git" => &rest[end + 1..],
            _ => rest,
        };
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        format!("{scheme}://{place}{}", query.find('#').map_or("", |at| &query[at..]))
    };
    if text.contains(':') {
        text.split(' ').map(clean).collect::<Vec<_>>().join(" ")
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go_and_the_rest_stays() {
        for (written, shown) in [
            ("git+https://me:pw@example.com/a.git@v1", "git+https://example.com/a.git@v1"),
            ("https://me:p/w@example.com/a.tgz", "https://example.com/a.tgz"),
            ("https://token@example.com:8443/a?key=pw#b", "https://example.com:8443/a#b"),
            ("me:pw@example.com:team/a.git", "example.com:team/a.git"),
            ("git+ssh://git@example.com/a.git", "git+ssh://git@example.com/a.git"),
            ("npm:@team/a@^1", "npm:@team/a@^1"),
        ] {
            assert_eq!(without_credentials(written), shown);
        }
    }

    #[test]
    fn a_proxy_that_is_named_after_a_public_index_is_not_public() {
        assert!(is_public("https://mirror.npmjs.example/a"));
        assert!(!is_public("https://npmjs.example.com/a"));
    }
}
