//! Git remote addresses, without their credentials.

use crate::paths;

/// A remote as it is shown and stored: no user, password or query, and SSH as https.
pub fn clean(address: &str) -> String {
    let address = address.trim();
    // `helper::address` hands the rest to a program, so it can be any command line.
    if let Some((helper, rest)) = address.split_once("::")
        && helper.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        let is_plain_address = !rest.contains(char::is_whitespace) && !rest.contains("::");
        return if is_plain_address {
            format!("{helper}::{}", clean(rest))
        } else {
            format!("{helper}::")
        };
    }
    let (scheme, rest) = match address.split_once("://") {
        Some(("file", path)) => return path.to_owned(),
        Some((scheme, rest)) => (scheme.to_ascii_lowercase(), without_credentials(rest).to_owned()),
        None if is_scp_form(address) => {
            ("ssh".to_owned(), without_credentials(address).replacen(':', "/", 1))
        }
        None => return address.to_owned(),
    };
    let rest = rest.split(['?', '#']).next().unwrap_or_default();
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let path = path.trim_matches('/');
    let path = path.strip_suffix(".git").unwrap_or(path);
    let host = host.to_ascii_lowercase();
    match scheme.as_str() {
        // The port is the SSH or git daemon's, not the web server's.
        "ssh" | "git" | "git+ssh" | "ssh+git" => format!("https://{}/{path}", without_port(&host)),
        _ => format!("{scheme}://{host}/{path}"),
    }
}

/// What two addresses of one repository have in common.
pub fn key(remote: &str) -> String {
    let remote = clean(remote);
    let Some((_, rest)) = remote.split_once("://") else {
        return remote
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .trim_end_matches('/')
            .to_owned();
    };
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = without_port(host);
    let host = ["www.", "ssh."].iter().find_map(|prefix| host.strip_prefix(prefix)).unwrap_or(host);
    format!("{host}/{}", path.to_lowercase())
}

/// `host:path`, which git tells from a local path by a colon before any slash.
fn is_scp_form(address: &str) -> bool {
    !paths::is_absolute(address)
        && address.split_once(':').is_some_and(|(host, _)| !host.contains('/'))
}

/// People paste passwords that hold a raw `/` or `@`, so everything up to the last `@` goes,
/// unless that one starts a folder's name, as in `/@scope`.
fn without_credentials(rest: &str) -> &str {
    let authority = rest.split('/').next().unwrap_or(rest);
    let has_password = without_port(authority).contains(':') && !authority.contains('@');
    let searched =
        if authority.contains(':') { rest } else { rest.split(['?', '#']).next().unwrap_or(rest) };
    let mut signs = searched.rmatch_indices('@').map(|(at, _)| at);
    signs.find(|at| has_password || !rest[..*at].ends_with('/')).map_or(rest, |at| &rest[at + 1..])
}

fn without_port(host: &str) -> &str {
    match host.rsplit_once(':') {
        Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => host,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_lose_credentials_and_read_as_https() {
        for (address, shown) in [
            ("git@GitHub.com:Dev/Kestrel.git", "https://github.com/Dev/Kestrel"),
            ("ssh://git@example.com:2222/dev/kestrel.git/", "https://example.com/dev/kestrel"),
            ("https://dev:hunter2@example.com/dev/kestrel.git", "https://example.com/dev/kestrel"),
            ("https://dev:hun/ter@2@example.com/dev/kestrel", "https://example.com/dev/kestrel"),
            (
                "https://hunter2@example.com:8443/kestrel?token=hunter2",
                "https://example.com:8443/kestrel",
            ),
            ("https://dev:123/hunter2@example.com/kestrel", "https://example.com/kestrel"),
            ("https://me@example.org:hun/ter2@example.com/kestrel", "https://example.com/kestrel"),
            ("https://dev:hu@nt/er#2@example.com/kestrel", "https://example.com/kestrel"),
            (
                "https://hun/ter2@example.com/kestrel?from=me@example.org",
                "https://example.com/kestrel",
            ),
            ("git@example.com:dev/@scope.git", "https://example.com/dev/@scope"),
            ("http://nas:3000/dev/@scope.git", "http://nas:3000/dev/@scope"),
            ("nas:/srv/git/kestrel.git", "https://nas/srv/git/kestrel"),
            ("hg::https://dev:hunter2@example.com/kestrel", "hg::https://example.com/kestrel"),
            ("ext::sshpass -p hunter2 ssh nas", "ext::"),
            ("file:///srv/git/kestrel.git", "/srv/git/kestrel.git"),
            (r"D:\backup\kestrel.git", r"D:\backup\kestrel.git"),
        ] {
            assert_eq!(clean(address), shown);
            assert_eq!(clean(shown), shown, "cleaning twice changes nothing");
        }
    }

    #[test]
    fn every_way_to_reach_a_repository_has_one_key() {
        for address in [
            "git@github.com:Dev/Kestrel.git",
            "https://www.github.com/dev/kestrel/",
            "ssh://git@ssh.github.com:443/dev/kestrel.git",
        ] {
            assert_eq!(key(address), "github.com/dev/kestrel");
        }
    }
}
