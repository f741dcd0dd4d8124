//! A question put to every machine at once, and the answers that the catalog keeps.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::assets::ProjectAssets;
use crate::disk::ProjectDisk;
use crate::instructions::ProjectInstructions;
use crate::jobs::{Job, Task};
use crate::refusal::Refusal;
use crate::search::{ProjectHits, SearchQuery};
use crate::secrets::ProjectSecrets;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewInquiry {
    /// `search`, `secrets`, `disk`, `assets` or `instructions`.
    pub task: Task,
    /// What a `search` looks for. It is relayed to the workers, and not kept with their jobs.
    #[serde(default)]
    pub search: Option<SearchQuery>,
    /// Only the checkouts of the project with this slug.
    #[serde(default)]
    pub project: Option<String>,
    /// Only this machine.
    #[serde(default)]
    pub machine: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Inquiry {
    pub id: i64,
    /// One for each machine that was asked.
    pub jobs: Vec<Job>,
    /// Machines that have checkouts, and could not be asked.
    pub unasked: Vec<Unasked>,
    /// Whether no machine that is online is still at work. Jobs may remain queued for the others.
    pub settled: bool,
    /// Hits that have come since the last read; only in the reply to a read. Each is given once.
    #[serde(default)]
    pub hits: Vec<Answer<ProjectHits>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Unasked {
    pub machine: String,
    pub refusal: Refusal,
}

/// A checkout, with what names its project.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CheckoutRef {
    pub id: i64,
    pub machine: String,
    pub path: String,
    pub slug: String,
    pub name: String,
    /// The address of the project's icon.
    pub icon: Option<String>,
}

/// What a machine said of one checkout, and when.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Answer<T> {
    pub checkout: CheckoutRef,
    pub at: Timestamp,
    pub found: T,
}

/// What a worker found in one checkout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Found {
    Search(ProjectHits),
    Secrets(ProjectSecrets),
    Disk(ProjectDisk),
    Assets(ProjectAssets),
    Instructions(ProjectInstructions),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct AnswerQuery {
    /// Only checkouts of the project with this slug.
    pub project: Option<String>,
    pub machine: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct TotalsQuery {
    /// Only checkouts of the project with this slug.
    pub project: Option<String>,
    pub machine: Option<String>,
}
