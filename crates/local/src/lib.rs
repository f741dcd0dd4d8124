//! This machine's Hangar home, its private PostgreSQL, its background processes and its service.
//!
//! Nothing here speaks SQL, deletes data or loosens the permissions of a folder that it did not
//! create. A process is signalled only once its command line shows that it belongs to this home.

mod answers;
mod config;
mod connected;
mod cursors;
mod dismissals;
mod environment;
mod error;
pub mod files;
mod home;
pub mod hooks;
pub mod keeper;
mod log;
mod membership;
mod model;
pub mod nudges;
mod policy;
pub mod postgres;
mod process;
pub mod server;
pub mod service;
pub mod suggest;
pub mod taste;
pub mod worker;

pub use config::{Config, DatabaseKind, Joined, TlsFiles};
pub use connected::AgentsLock;
pub use environment::{CA_VARIABLE, LOG_FORMAT_VARIABLE};
pub use error::Error;
pub use home::{Home, HomeLock, TokenFile};
pub use membership::Admission;
pub use model::ModelChoice;
pub use policy::Policy;

/// Receives what the user should know as it happens: a slow step, or a repair.
pub type Notify<'a> = &'a (dyn Fn(&str) + Sync);

/// The host's name without its domain.
pub fn machine_name() -> String {
    let host = gethostname::gethostname();
    let host = host.to_string_lossy();
    host.split('.').find(|label| !label.is_empty()).unwrap_or("localhost").to_owned()
}

/// Whether `folder`, with links resolved, is too high to be one project.
pub fn is_home_or_above(folder: &std::path::Path) -> bool {
    let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
}

fn random_hex<const BYTES: usize>() -> std::io::Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(hex::encode(bytes))
}
