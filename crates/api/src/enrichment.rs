//! The passes in which the server asks registries and OSV about the catalog's packages.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::dependencies::Ecosystem;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewPass {
    /// Asks again about everything, even what is fresh or was not found.
    pub force: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Enrichment {
    /// The number of the last pass that was asked for.
    pub requested: i64,
    /// A pass is over once this has reached its number.
    pub finished: i64,
    /// Null unless look-ups are under way.
    pub progress: Option<PassProgress>,
    /// When a pass over the whole catalog last ended.
    pub finished_at: Option<Timestamp>,
    pub next_pass_at: Timestamp,
    /// The registries of the ecosystems in use, then OSV.
    pub sources: Vec<SourceStatus>,
    /// The server's `HANGAR_PRIVATE_PACKAGES`, for a client that makes look-ups of its own.
    #[serde(default)]
    pub private_packages: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct PassProgress {
    pub done: u32,
    /// Packages to look up, and versions to check for advisories.
    pub total: u32,
}

/// How one outside service has served the catalog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SourceStatus {
    /// The ecosystem whose registry it is; null for OSV.
    pub ecosystem: Option<Ecosystem>,
    /// Where it is asked, without credentials; null if `HANGAR_OFFLINE` forbids asking it.
    pub address: Option<String>,
    /// The public packages in use or, for OSV, their exact versions.
    pub wanted: u32,
    /// Those that it has answered for, "no such package" included.
    pub answered: u32,
    /// Those for which the last attempt failed. Each keeps its earlier answer.
    pub failed: u32,
    /// The oldest of the answers.
    pub oldest_checked_at: Option<Timestamp>,
    /// The newest of the failures.
    pub failure: Option<LookupFailure>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LookupFailure {
    pub kind: LookupFailureKind,
    /// The cause, in English.
    pub message: String,
}

words! {
    pub enum LookupFailureKind {
        /// `HANGAR_OFFLINE` forbids asking.
        Offline,
        /// The name, the connection, the proxy or TLS failed.
        Unreachable,
        TimedOut,
        RateLimited,
        ServerError,
        /// Any other status that is not an answer, such as 401 or 403.
        Refused,
        TooLarge,
        /// The reply is not in the service's format.
        BadReply,
    }
}
