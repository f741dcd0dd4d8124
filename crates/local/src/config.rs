//! What `hangar up` remembers from one run to the next.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub const DEFAULT_PORT: u16 = 4173;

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

    pub fn add_roots(&mut self, roots: &[PathBuf]) {
        for root in roots {
            if !self.roots.contains(root) {
                self.roots.push(root.clone());
            }
        }
    }
}
