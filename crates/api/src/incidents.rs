//! Incidents: checks that failed, and the owner's verdicts on them.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::checks::{CheckPurpose, Expectation, Observation};
use crate::contract::UnitRef;
use crate::notes::ProjectName;

words! {
    pub enum IncidentVerdict {
        Confirmed,
        FalsePositive,
    }

    pub enum DeliveredBefore {
        /// The session that last edited the file had this revision of the rule, whole, before it did.
        Yes,
        /// There is no such proof, which is no proof of the opposite.
        #[serde(other)]
        Unknown,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Incident {
    pub id: String,
    /// As it was then.
    pub unit: UnitRef,
    /// The unit's words or, of a decision, its first part.
    pub text: String,
    /// Where it happened.
    pub project: ProjectName,
    /// The check's id, and what it was then.
    pub check: String,
    pub purpose: CheckPurpose,
    pub expect: Expectation,
    pub observation: Observation,
    /// Whether the same check has since passed in that checkout, and still does.
    pub passes_now: bool,
    pub delivered_before: DeliveredBefore,
    /// The id of the delivery that proves it.
    pub delivery: Option<String>,
    /// Null while it waits for the owner.
    pub verdict: Option<IncidentVerdict>,
    pub judged_by: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct IncidentQuery {
    /// A slug.
    pub project: Option<String>,
    /// The id of a note, decision or commitment.
    pub unit: Option<String>,
    /// With true, those that have a verdict, in place of those that wait for one.
    pub judged: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Judgement {
    pub verdict: IncidentVerdict,
}
