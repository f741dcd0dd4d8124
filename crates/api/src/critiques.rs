//! A model's judgement of a screenshot, against the owner's criteria.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::notes::ProjectName;
use crate::provenance::TargetRule;

pub const MAX_SCREENSHOT_BYTES: usize = 3_500_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Critique {
    pub id: String,
    pub project: ProjectName,
    /// Its file's.
    pub name: String,
    /// Null until it has been judged.
    pub findings: Option<Vec<Flaw>>,
    pub model: Option<String>,
    /// The job that judges it.
    pub job: Option<i64>,
    pub at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Flaw {
    pub text: String,
    pub criterion: TargetRule,
    /// The id of the task that it was turned into.
    pub task: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ScreenshotQuery {
    /// A slug.
    pub project: String,
    pub name: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct CritiqueQuery {
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FlawChoice {
    /// Counted from 0. Without it, all that are no task yet.
    pub finding: Option<u32>,
}

/// On its way to a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Picture {
    pub media_type: String,
    pub base64: String,
}
