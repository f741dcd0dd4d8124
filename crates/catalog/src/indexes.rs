//! Which package indexes are public, and which names the environment sends to others.

use std::collections::BTreeSet;
use std::ffi::OsString;

use hangar_api::dependencies::Ecosystem;
use strum::VariantArray;

/// Hosts, each with an optional path, that only mirror a public index.
pub const MIRRORS_VARIABLE: &str = "HANGAR_PUBLIC_MIRRORS";
/// Globs for private names, each with an optional ecosystem, as in `npm:@team/*`.
pub const PRIVATE_VARIABLE: &str = "HANGAR_PRIVATE_PACKAGES";
/// In the same form, what a worker is given in place of its owner's index variables.
pub const DERIVED_VARIABLE: &str = "HANGAR_FROM_PRIVATE_INDEXES";

/// Globs for the names that may come from a private index.
pub type PrivateGlobs = BTreeSet<(Ecosystem, String)>;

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
    "download.pytorch.org", "piwheels.org", "mirrors.aliyun.com", "maven.aliyun.com", "rsproxy.cn",
    "tuna.tsinghua.edu.cn", "mirrors.ustc.edu.cn", "mirrors.cloud.tencent.com",
];

/// Whether the address is of an index that anyone can read.
pub fn is_well_known(address: &str) -> bool {
    let (host, _) = host_and_path(address);
    let host = host.split(':').next().unwrap_or(host);
    let is_under = |known: &&str| {
        host.strip_suffix(known).is_some_and(|it| it.is_empty() || it.ends_with('.'))
    };
    let mut labels = host.rsplit('.');
    PUBLIC_HOSTS.iter().any(is_under)
        || (labels.next().is_some_and(|it| PUBLIC_ENDINGS.contains(&it))
            && labels.next().is_some_and(|it| PUBLIC_LABELS.contains(&it)))
}

/// Whether the index is well known, or is among `mirrors`, the value of [`MIRRORS_VARIABLE`].
pub fn is_public(address: &str, mirrors: &str) -> bool {
    let (host, path) = host_and_path(address);
    let is_mirror = |(mirror, folder): (&str, &str)| {
        let is_host = [Some(host), host.split(':').next()].contains(&Some(mirror));
        let rest = path.strip_prefix(folder);
        is_host && rest.is_some_and(|it| folder.is_empty() || it.is_empty() || it.starts_with('/'))
    };
    is_well_known(address) || list(mirrors).map(host_and_path).any(is_mirror)
}

fn host_and_path(address: &str) -> (&str, &str) {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    (authority.rsplit('@').next().unwrap_or(authority), path.trim_end_matches('/'))
}

fn list(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty())
}

/// An environment, less the variables that are not Unicode.
pub fn as_text(variables: impl Iterator<Item = (OsString, OsString)>) -> Vec<(String, String)> {
    variables.filter_map(|(name, it)| name.into_string().ok().zip(it.into_string().ok())).collect()
}

/// What package managers' variables make private. No address is kept: it may hold a password.
pub fn private_by_variables(variables: &[(String, String)]) -> PrivateGlobs {
    let mirrors = variables.iter().find(|(name, _)| name == MIRRORS_VARIABLE);
    let mirrors = mirrors.map_or("", |(_, value)| value);
    let mut globs = PrivateGlobs::new();
    for (name, value) in variables {
        let all_of = |ecosystem| {
            let is_private = value.split_whitespace().any(|it| !is_public(it, mirrors));
            is_private.then(|| (ecosystem, "*".to_owned()))
        };
        match name.to_ascii_uppercase().as_str() {
            "NPM_CONFIG_REGISTRY"
            | "PNPM_CONFIG_REGISTRY"
            | "BUN_CONFIG_REGISTRY"
            | "YARN_REGISTRY"
            | "YARN_NPM_REGISTRY_SERVER" => globs.extend(all_of(Ecosystem::Npm)),
            "PIP_INDEX_URL"
            | "PIP_EXTRA_INDEX_URL"
            | "PIP_FIND_LINKS"
            | "UV_INDEX"
            | "UV_DEFAULT_INDEX"
            | "UV_INDEX_URL"
            | "UV_EXTRA_INDEX_URL"
            | "UV_FIND_LINKS"
            | "PDM_PYPI_URL"
            | "PIPENV_PYPI_MIRROR" => globs.extend(all_of(Ecosystem::Pypi)),
            "PUB_HOSTED_URL" => globs.extend(all_of(Ecosystem::Pub)),
            "GOPRIVATE" | "GONOPROXY" | "GONOSUMDB" => globs.extend(list(value).flat_map(go_globs)),
            DERIVED_VARIABLE => globs.extend(from_variable(value)),
            name => {
                let scope = name.strip_prefix("NPM_CONFIG_@");
                let scope = scope.and_then(|it| it.strip_suffix(":REGISTRY"));
                let scope = scope.filter(|_| !value.is_empty() && !is_well_known(value));
                globs.extend(scope.map(|it| (Ecosystem::Npm, format!("@{}/*", it.to_lowercase()))));
            }
        }
    }
    globs
}

/// Reads [`PRIVATE_VARIABLE`] or [`DERIVED_VARIABLE`].
pub fn from_variable(value: &str) -> PrivateGlobs {
    list(value).flat_map(declared).collect()
}

pub fn to_variable(globs: &PrivateGlobs) -> String {
    let entries = globs.iter().map(|(ecosystem, glob)| format!("{ecosystem}:{glob}"));
    entries.collect::<Vec<_>>().join(",")
}

/// Go matches a pattern against each leading part of a module's path.
fn go_globs(pattern: &str) -> [(Ecosystem, String); 2] {
    let prefix = pattern.trim_matches(['"', '\'']);
    // People paste addresses here, though Go wants paths.
    let (host, path) = host_and_path(prefix);
    let prefix = if path.is_empty() { host.to_owned() } else { format!("{host}/{path}") };
    [(Ecosystem::Go, format!("{prefix}/*")), (Ecosystem::Go, prefix)]
}

/// A glob that names no ecosystem holds in all.
fn declared(entry: &str) -> impl Iterator<Item = (Ecosystem, String)> {
    let named = entry.split_once(':').and_then(|(ecosystem, glob)| {
        Some((ecosystem.to_ascii_lowercase().parse::<Ecosystem>().ok()?, glob))
    });
    let glob = named.map_or(entry, |(_, glob)| glob);
    let ecosystems = Ecosystem::VARIANTS.iter().copied();
    ecosystems.filter(move |it| named.is_none_or(|(named, _)| named == *it)).map(|it| match it {
        Ecosystem::Pypi => (it, glob.replace(['_', '.'], "-")),
        _ => (it, glob.to_owned()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn private(variables: &[(&str, &str)]) -> String {
        let owned: Vec<_> = variables.iter().map(|&(name, it)| (name.into(), it.into())).collect();
        to_variable(&private_by_variables(&owned))
    }

    #[test]
    fn a_public_index_does_not_make_its_namesakes_public() {
        assert!(is_well_known("https://s01.oss.sonatype.org:443/a"));
        for host in ["nexus.sonatype.com", "a.google.example", "maven.internal", "mypackagist.org"]
        {
            assert!(!is_well_known(&format!("https://{host}/a")), "{host}");
        }
    }

    #[test]
    fn a_proxy_that_is_named_after_a_public_index_is_not_public() {
        assert!(is_well_known("https://mirror.npmjs.example/a"));
        assert!(!is_well_known("https://npmjs.example.com/a"));
    }

    #[test]
    fn a_mirror_is_declared_by_its_host_or_by_a_folder_on_it() {
        let mirrors = "cache.lan, https://nexus.lan:8081/proxy/";
        for (address, expected) in [
            ("http://me:pw@cache.lan:3141/simple", true),
            ("https://nexus.lan:8081/proxy/a/-/a.tgz", true),
            ("https://nexus.lan:8081/proxy-and-ours/", false),
            ("https://nexus.lan/proxy", false),
            ("https://ours.cache.lan/", false),
        ] {
            assert_eq!(is_public(address, mirrors), expected, "{address}");
        }
    }

    #[test]
    fn variables_give_globs_which_another_process_reads_back_alike() {
        let found = private(&[
            ("npm_config_registry", "https://cache.lan"),
            ("npm_config_@team:registry", "https://cache.lan"),
            ("UV_INDEX", "a=https://pypi.example/simple b=https://me:pw@ours.lan/simple"),
            ("PUB_HOSTED_URL", ""),
            ("GOPRIVATE", "*.lan/team/,"),
            (MIRRORS_VARIABLE, "cache.lan"),
            (DERIVED_VARIABLE, "Maven:lan.team:* pypi:team_*"),
        ]);
        let expected =
            "npm:@team/*,pypi:*,pypi:team-*,go:*.lan/team,go:*.lan/team/*,maven:lan.team:*";
        assert_eq!(found, expected);
        assert_eq!(private(&[(DERIVED_VARIABLE, &found)]), expected);
        assert_eq!(from_variable("team:*").len(), 9);
    }
}
