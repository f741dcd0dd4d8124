//! Questions that agents ask in shadow, and those that the owner rehearses. No agent gets an answer.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::agent_keys::Agent;
use crate::notes::ProjectName;
use crate::provenance::TargetRule;

pub const MAX_QUESTION_CHARS: usize = 300;

words! {
    pub enum QuestionState {
        Waiting,
        Drafted,
        /// Nothing that the owner holds answers it.
        #[serde(other)]
        Abstained,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Question {
    pub id: String,
    pub text: String,
    pub project: Option<ProjectName>,
    /// Null in the Lab.
    pub asked_by: Option<Agent>,
    pub state: QuestionState,
    /// Written by a model. Null too once what it cites is purged.
    pub draft: Option<String>,
    pub model: Option<String>,
    pub citations: Vec<TargetRule>,
    /// The owner's grade.
    pub agreed: Option<bool>,
    /// The job that drafts it.
    pub job: Option<i64>,
    pub at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rehearsal {
    pub question: String,
    /// A slug. Without it, only what holds for all projects is used.
    #[serde(default)]
    pub project: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Grade {
    pub agreed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct QuestionQuery {
    /// With true, the Lab's in place of the agents'.
    pub rehearsed: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
