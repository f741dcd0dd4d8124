//! A project's tasks, which the owner and agents share.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::agent_keys::Agent;
use crate::notes::ProjectName;

pub const MAX_TITLE_CHARS: usize = 200;
/// For a description, and for a result.
pub const MAX_BODY_CHARS: usize = 8000;

words! {
    pub enum TaskState {
        Open,
        /// An agent holds it. After an idle day it is open again.
        InProgress,
        Done,
        Discarded,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectTask {
    pub id: String,
    pub revision: u32,
    pub project: ProjectName,
    pub state: TaskState,
    pub title: String,
    pub description: Option<String>,
    /// Null for the owner.
    pub created_by: Option<Agent>,
    /// Who is working on it, or completed it. Null if the owner did.
    pub holder: Option<Agent>,
    pub result: Option<String>,
    pub created_at: Timestamp,
    pub changed_at: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTask {
    /// A slug.
    pub project: String,
    pub title: String,
    #[serde(default)]
    pub description: Option<String>,
}

/// An absent field stays.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TaskChange {
    /// The revision that the owner saw. If the task has another, nothing changes.
    pub revision: Option<u32>,
    pub title: Option<String>,
    /// Empty for none.
    pub description: Option<String>,
    /// Any but `in_progress`. `open` also takes it from its holder.
    pub state: Option<TaskState>,
    /// Empty for none.
    pub result: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct TaskQuery {
    /// A slug.
    pub project: Option<String>,
    /// With true, the done and discarded, last closed first. Otherwise the rest, oldest first.
    pub closed: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
