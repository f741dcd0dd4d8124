//! The variables that a step gets.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use super::registries::without_credentials;
use crate::scratch::{HOME, TEMP};

/// An isolated step gets these and no others, each without any password that it holds.
#[rustfmt::skip]
const ALLOWED: &[&str] = &[
    "LANG", "LC_ALL", "TZ",
    "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
    "npm_config_registry", "NPM_CONFIG_REGISTRY", "YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER",
    "COREPACK_NPM_REGISTRY", "BUN_CONFIG_REGISTRY",
    "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL",
    "GOPROXY", "GOPRIVATE", "GONOSUMDB", "GONOPROXY", "GOSUMDB", "GOTOOLCHAIN", "PUB_HOSTED_URL",
];

/// Each names a file of certificates, of which the throwaway home gets a copy.
const CERTIFICATES: [&str; 5] =
    ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "PIP_CERT", "REQUESTS_CA_BUNDLE", "CARGO_HTTP_CAINFO"];

/// Even without isolation: Hangar's credentials, and what would lead a step out of its copy.
const WITHHELD: [&str; 6] = [
    "DATABASE_URL",
    "CARGO_TARGET_DIR",
    "CARGO_BUILD_TARGET_DIR",
    "CONDA_PREFIX",
    "NODE_ENV",
    "UV_FROZEN",
];
const WITHHELD_STARTS: [&str; 5] =
    ["HANGAR_", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "npm_config_local_prefix"];

pub fn allowed(work: &str) -> Vec<(String, String)> {
    let set =
        ALLOWED.iter().filter_map(|&name| Some((name, without_credentials(&env::var(name).ok()?))));
    let copies = certificates().map(|(name, _)| (name, format!("{work}/{HOME}/{name}.pem")));
    let own = [
        ("HOME", format!("{work}/{HOME}")),
        ("TMPDIR", format!("{work}/{TEMP}")),
        ("CARGO_HOME", format!("{work}/{HOME}/.cargo")),
        ("GOPATH", format!("{work}/{HOME}/go")),
        ("GOENV", format!("{work}/{HOME}/.config/go/env")),
        ("GOFLAGS", "-modcacherw".to_owned()),
    ];
    set.chain(copies).chain(own).map(|(name, value)| (name.to_owned(), value)).collect()
}

fn certificates() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    let read = CERTIFICATES
        .into_iter()
        .filter_map(|name| Some((name, fs::read(env::var_os(name)?).ok()?)));
    read.filter(|(_, bytes)| !String::from_utf8_lossy(bytes).contains("PRIVATE KEY"))
}

pub fn copy_certificates(home: &Path) -> io::Result<()> {
    certificates()
        .try_for_each(|(name, bytes)| fs_err::write(home.join(format!("{name}.pem")), bytes))
}

pub fn withhold(command: &mut Command) {
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if WITHHELD.contains(&&*text) || WITHHELD_STARTS.iter().any(|start| text.starts_with(start))
        {
            command.env_remove(&name);
        }
    }
}
