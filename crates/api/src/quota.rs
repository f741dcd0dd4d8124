//! How much room memory may take. When it is full, capture pauses and nothing else does.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::notes::ProjectName;

pub const WARNING_PERCENT: u64 = 80;

words! {
    pub enum QuotaLevel {
        Fine,
        /// At 80% or more.
        Warning,
        Full,
    }
}

/// In bytes of text, whatever they take on the database's disk.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MemoryUsage {
    /// Notes, decisions and commitments, at every revision.
    pub snapshots: u64,
    pub offers: u64,
    pub facts: u64,
    pub limit: u64,
    pub level: QuotaLevel,
}

impl MemoryUsage {
    pub fn new(snapshots: u64, offers: u64, facts: u64, limit: u64) -> Self {
        let usage = Self { snapshots, offers, facts, limit, level: QuotaLevel::Fine };
        let level = match u128::from(usage.used()) * 100 / u128::from(limit.max(1)) {
            100.. => QuotaLevel::Full,
            percent if percent >= WARNING_PERCENT.into() => QuotaLevel::Warning,
            _ => QuotaLevel::Fine,
        };
        Self { level, ..usage }
    }

    pub fn used(&self) -> u64 {
        self.snapshots.saturating_add(self.offers).saturating_add(self.facts)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectUsage {
    pub project: ProjectName,
    #[serde(flatten)]
    pub usage: MemoryUsage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Quota {
    pub catalog: MemoryUsage,
    /// The limit of each project.
    pub project_limit: u64,
    /// The 20 that take most.
    pub projects: Vec<ProjectUsage>,
}

/// In bytes, above zero. An absent field stays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct QuotaChange {
    pub catalog_limit: Option<u64>,
    pub project_limit: Option<u64>,
}
