//! What `hangar up` remembers from one run to the next.

use std::io;
use std::path::PathBuf;

use hangar_api::DEFAULT_PORT;
use serde::{Deserialize, Serialize};

use crate::Notify;

/// The home's `config.json`. It holds no secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub port: u16,
    pub database: DatabaseKind,
    /// The folders that a bare `hangar up` scans.
    pub roots: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DatabaseKind {
    /// The PostgreSQL that Hangar runs inside the home.
    Private,
    /// The one that `DATABASE_URL` names.
    External,
}

impl Default for Config {
    fn default() -> Self {
        Self { port: DEFAULT_PORT, database: DatabaseKind::Private, roots: Vec::new() }
    }
}

impl Config {
    pub fn url(&self) -> String {
        crate::server::url(self.port)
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
