//! The types that travel between the scanner, the server, the CLI and the SPA.
//!
//! This crate does no I/O and builds for wasm. Its JSON is a public contract: a field may be
//! added, with a default, but is never renamed or removed. Readers ignore fields they do not know.

/// Enums that travel, and are stored, as one word.
macro_rules! words {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        $item
    )*};
}

pub mod access;
pub mod adoption;
pub mod advisories;
pub mod agent_keys;
pub mod agents;
pub mod apps;
pub mod assets;
pub mod audit;
pub mod backups;
pub mod bridge;
pub mod brief;
pub mod capture;
pub mod changes;
pub mod checks;
pub mod commitments;
pub mod consent;
pub mod contract;
pub mod corrections;
pub mod criteria;
pub mod critiques;
pub mod curation;
pub mod decisions;
pub mod deliveries;
pub mod dependencies;
pub mod descriptions;
pub mod disk;
pub mod enrichment;
pub mod export;
pub mod facts;
pub mod families;
pub mod forgetting;
pub mod git;
pub mod handoff;
pub mod health;
pub mod hooks;
pub mod incidents;
pub mod ingest;
pub mod inquiries;
pub mod instructions;
pub mod jobs;
pub mod journal;
pub mod machines;
pub mod notes;
pub mod notifications;
pub mod origin;
pub mod packages;
pub mod patrol;
pub mod predicates;
pub mod programs;
pub mod projects;
pub mod provenance;
pub mod questions;
pub mod quota;
pub mod refusal;
pub mod rescue;
pub mod reviews;
pub mod risk;
pub mod runbook;
pub mod runs;
pub mod scan;
pub mod search;
pub mod secrets;
pub mod skipped;
pub mod spend;
pub mod stack;
pub mod studies;
pub mod tasks;
pub mod taste;
pub mod twin;
pub mod videos;
pub mod watch;
pub mod worker;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The release that this crate belongs to.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub const DEFAULT_PORT: u16 = 4173;

/// The most items that one page of a list holds.
pub const MAX_PAGE_SIZE: u32 = 500;

/// One page of a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// How many items match, on all pages together.
    pub total: u32,
    /// The `cursor` of the next page; null on the last.
    pub next: Option<String>,
}

/// The reply of a server that can reach its database.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ServerHealth {
    /// Always `hangar`, which tells this server from another program on its port.
    pub service: String,
    pub version: String,
}

impl ServerHealth {
    pub const SERVICE: &str = "hangar";
}
