//! What this machine remembers from one run to the next.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use hangar_api::DEFAULT_PORT;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::{ModelChoice, Notify};

/// The home's `config.json`. It holds no secret.
///
/// The defaults are what a file means by leaving a field out. Only `up` wrote the first files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    /// Whether `up` has run here. If not, `port` and `database` mean nothing yet.
    pub has_catalog: bool,
    pub port: u16,
    pub database: DatabaseKind,
    /// Whether `up` serves every network, and not only this machine.
    pub network: bool,
    pub tls: Option<TlsFiles>,
    /// The server that this machine reports to, in place of its own.
    pub joined: Option<Joined>,
    /// The folders that are scanned and watched.
    pub roots: Vec<PathBuf>,
    /// The job classes that the owner has allowed or denied. The rest follow their defaults.
    pub classes: BTreeMap<String, bool>,
    pub editor: Option<String>,
    /// Where a `rescue` job writes.
    pub rescue_folder: Option<PathBuf>,
    /// For how many days the start hook serves its copy, if the owner has said.
    pub copy_days: Option<u8>,
    pub model: Option<ModelChoice>,
    /// What a newer release wrote, so that saving does not lose it.
    #[serde(flatten, deserialize_with = "without_format")]
    pub unknown: Map<String, Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DatabaseKind {
    /// The PostgreSQL that Hangar runs inside the home.
    Private,
    /// The one that `DATABASE_URL` names.
    External,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TlsFiles {
    pub cert: PathBuf,
    pub key: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Joined {
    pub server: String,
    /// The name that the server gave this machine.
    pub machine: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            has_catalog: true,
            port: DEFAULT_PORT,
            database: DatabaseKind::Private,
            network: false,
            tls: None,
            joined: None,
            roots: Vec::new(),
            classes: BTreeMap::new(),
            editor: None,
            rescue_folder: None,
            copy_days: None,
            model: None,
            unknown: Map::new(),
        }
    }
}

impl Config {
    /// That of a home which was never set up.
    pub fn blank() -> Self {
        Self { has_catalog: false, ..Self::default() }
    }

    /// Whether this machine reports to the server that `up` runs here.
    pub fn is_own_server(&self) -> bool {
        self.has_catalog && self.joined.is_none()
    }

    /// The address of the server that `up` runs here.
    pub fn url(&self) -> String {
        crate::server::url(self.port)
    }

    /// The address of the server that this machine reports to.
    pub fn server_url(&self) -> Option<String> {
        let joined = self.joined.as_ref().map(|joined| joined.server.clone());
        joined.or_else(|| self.has_catalog.then(|| self.url()))
    }

    pub fn add_roots(&mut self, paths: &[PathBuf], notify: Notify) -> io::Result<()> {
        for path in paths {
            let root = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            if root.to_str().is_none() {
                notify(&format!("`{}` is not remembered: its name is not UTF-8", root.display()));
            } else if !self.roots.contains(&root) {
                self.roots.push(root);
            }
        }
        Ok(())
    }
}

fn without_format<'de, D: Deserializer<'de>>(fields: D) -> Result<Map<String, Value>, D::Error> {
    let mut fields = Map::deserialize(fields)?;
    fields.remove("format");
    Ok(fields)
}
