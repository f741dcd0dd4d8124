//! The variables that a worker in the background takes from its owner's shell.

use std::collections::BTreeMap;
use std::env;

use hangar_catalog::indexes::{self, DERIVED_VARIABLE, MIRRORS_VARIABLE, PRIVATE_VARIABLE};

pub const CA_VARIABLE: &str = "HANGAR_CA_CERT";

pub const LOG_FORMAT_VARIABLE: &str = "HANGAR_LOG_FORMAT";
/// Tells a worker that a service started it.
const SERVICE_VARIABLE: &str = "HANGAR_SERVICE";

/// What decides which programs it finds, how it reaches its server, how git is set up, which
/// packages are private, where agents keep their files, and how runs are isolated.
#[rustfmt::skip]
pub const KEPT: &[&str] = &[
    "PATH", "SHELL", "LANG", "LC_ALL", "VISUAL", "EDITOR", "TERMINAL", "DISPLAY", "WAYLAND_DISPLAY",
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
    "http_proxy", "https_proxy", "all_proxy", "no_proxy",
    "SSL_CERT_FILE", "SSL_CERT_DIR", CA_VARIABLE,
    "HANGAR_WATCH", "HANGAR_WATCH_LIMIT", "HANGAR_OFFLINE", LOG_FORMAT_VARIABLE,
    "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM",
    MIRRORS_VARIABLE, PRIVATE_VARIABLE, DERIVED_VARIABLE, "NPM_CONFIG_USERCONFIG",
    "PIP_CONFIG_FILE", "UV_CONFIG_FILE", "GOENV", "CARGO_HOME", "GRADLE_USER_HOME", "COMPOSER_HOME",
    "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_DATA_HOME", "OPENCODE_DB",
    "DOCKER_HOST", "DOCKER_CONTEXT", "RUSTUP_HOME", "PYENV_ROOT", "NODE_EXTRA_CA_CERTS", "HANGAR_RUN_TIMEOUT",
    "HANGAR_IMAGE_NODE", "HANGAR_IMAGE_BUN", "HANGAR_IMAGE_RUST", "HANGAR_IMAGE_GO",
    "HANGAR_IMAGE_PYTHON", "HANGAR_IMAGE_UV", "HANGAR_IMAGE_DART", "HANGAR_IMAGE_FLUTTER",
    "HANGAR_MODEL_TIMEOUT",
    "CHROME",
];

/// Those that name one file, which a worker in another folder must still find.
#[rustfmt::skip]
const FILES: [&str; 7] = [
    "SSL_CERT_FILE", CA_VARIABLE, "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "NPM_CONFIG_USERCONFIG",
    "PIP_CONFIG_FILE", "UV_CONFIG_FILE",
];

/// Credentials, and what would send the worker to another server than its home's.
pub const WITHHELD: [&str; 5] =
    ["DATABASE_URL", "HANGAR_SERVER", "HANGAR_TOKEN", "HANGAR_KEY", SERVICE_VARIABLE];

/// A variable as a worker is given it.
pub fn value(name: &str) -> Option<String> {
    if name == DERIVED_VARIABLE {
        return private_packages().or_else(|| env::var(name).ok());
    }
    let value = env::var(name).ok()?;
    let absolute = FILES.contains(&name).then(|| std::path::absolute(&value).ok()).flatten();
    Some(absolute.and_then(|path| path.into_os_string().into_string().ok()).unwrap_or(value))
}

/// An index's address may hold a password, so a worker is told only which names it makes private.
fn private_packages() -> Option<String> {
    let globs = indexes::private_by_variables(&indexes::as_text(env::vars_os()));
    (!globs.is_empty()).then(|| indexes::to_variable(&globs))
}

/// Those that a worker cannot simply inherit.
pub fn rewritten() -> impl Iterator<Item = (&'static str, String)> {
    FILES.into_iter().chain([DERIVED_VARIABLE]).filter_map(|name| Some((name, value(name)?)))
}

pub fn for_service() -> BTreeMap<String, String> {
    let kept = KEPT.iter().filter_map(|&name| Some((name, value(name)?)));
    // A service outlasts the session, so its worker asks the manager for the display.
    let lasting = kept.filter(|(name, _)| !name.ends_with("DISPLAY"));
    let all = lasting.chain([(SERVICE_VARIABLE, "1".into())]);
    all.map(|(name, value)| (name.to_owned(), value)).collect()
}

pub fn is_service() -> bool {
    env::var_os(SERVICE_VARIABLE).is_some()
}
