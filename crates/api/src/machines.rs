//! The machines that report to the catalog.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scan::{Os, Problem};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MachineList {
    /// By name.
    pub items: Vec<Machine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Machine {
    pub name: String,
    pub os: Os,
    /// Null until its first scan arrives.
    pub last_scan_at: Option<Timestamp>,
    /// Checkouts that are not missing.
    pub checkouts: u32,
    pub roots: Vec<ScannedRoot>,
}

/// A folder that a machine has searched, as of the last time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ScannedRoot {
    pub path: String,
    pub scanned_at: Timestamp,
    pub problems: Vec<Problem>,
}
