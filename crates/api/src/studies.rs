//! Studies: jobs in which a model reads what was said or logged, for the owner to judge.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::consent::Grant;
use crate::criteria::ObservationKind;
use crate::critiques::Picture;
use crate::jobs::Job;
use crate::programs::AgentProgram;
use crate::provenance::Relation;
use crate::spend::CallFamily;

/// Of one turn, in code points.
pub const MAX_TURN_CHARS: usize = 2000;
pub const MAX_QUOTES: usize = 3;

words! {
    pub enum StudyPurpose {
        /// Notes, from a closed session of the journal.
        Distil,
        /// Notes and decisions, from the owner's own turns.
        Extract,
        /// Decisions, from either.
        Episodes,
        /// The Twin's observations, each with its topic, from the owner's own turns.
        Observe,
        /// Criteria, from the observations of one topic.
        Synthesise,
        /// A draft of an answer to an agent's question.
        Ask,
        /// The same, in the Lab.
        Rehearse,
        /// What in a screenshot goes against the criteria.
        Critique,
        /// One from a newer release.
        #[serde(other)]
        Other,
    }
}

impl StudyPurpose {
    pub fn family(self) -> CallFamily {
        match self {
            Self::Distil | Self::Extract | Self::Other => CallFamily::Memory,
            Self::Episodes => CallFamily::Episodes,
            Self::Observe | Self::Synthesise => CallFamily::Read,
            Self::Ask => CallFamily::Ask,
            Self::Rehearse => CallFamily::Rehearse,
            Self::Critique => CallFamily::Look,
        }
    }

    /// The one that its turns are read under, if it reads any.
    pub fn grant(self) -> Grant {
        if self == Self::Observe { Grant::Twin } else { Grant::Extract }
    }

    /// Whether what it finds goes to the Inbox.
    pub fn proposes(self) -> bool {
        matches!(self, Self::Distil | Self::Extract | Self::Episodes)
    }

    /// How much of one answer is kept.
    pub fn most_candidates(self) -> usize {
        match self {
            Self::Observe => 20,
            Self::Synthesise | Self::Critique => 8,
            Self::Ask | Self::Rehearse => 1,
            _ => 5,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StudyRequest {
    /// `extract`, `episodes`, `observe` or `synthesise`.
    pub purpose: StudyPurpose,
    /// A slug. Without it, every project.
    #[serde(default)]
    pub project: Option<String>,
    /// Queue at most this many. Today's cap is a limit too.
    #[serde(default)]
    pub most_calls: Option<u32>,
    /// Only count.
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StudyPlan {
    /// The turns, journal entries or observations that are still unread.
    pub records: u32,
    /// What it would take to read them all. An answer that is cut off takes one more.
    pub calls: u32,
    /// How many of those are queued or, in a dry run, would be.
    pub calls_now: u32,
    /// Under today's cap, less the studies that already wait.
    pub calls_left: u32,
    /// None in a dry run.
    pub jobs: Vec<Job>,
}

/// Where one of the owner's turns is. It holds none of its words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TurnMark {
    /// What it was found under.
    pub grant: Grant,
    pub at: Timestamp,
    pub chars: u32,
    #[serde(flatten)]
    pub place: TurnPlace,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TurnPlace {
    /// The SHA-256 of the text that a model would get.
    pub hash: String,
    /// These three mean something only to the machine.
    pub transcript: String,
    pub record: String,
    pub cursor: String,
}

/// All that a machine needs for a study.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct StudyBrief {
    /// Names the answer that the machine keeps until the server has it.
    pub key: String,
    /// False if an earlier attempt may have paid, and has not said what came of it.
    pub may_pay: bool,
    /// The frozen window. A turn that no longer has its hash is left out.
    pub turns: Vec<BriefedTurn>,
    pub records: Vec<Record>,
    /// What happened around the turns, a line each.
    pub facts: Vec<String>,
    /// The only places that a note may be limited to.
    pub files: Vec<String>,
    pub known: Vec<KnownRule>,
    /// Those that are in use.
    pub topics: Vec<String>,
    pub picture: Option<Picture>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BriefedTurn {
    pub id: String,
    pub agent: AgentProgram,
    pub place: TurnPlace,
}

/// A text that may be quoted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Record {
    pub id: String,
    pub text: String,
    /// Null for the owner.
    pub author: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct KnownRule {
    pub id: String,
    pub text: String,
    pub is_rejected: bool,
}

/// What is left of a model's answer once it has been checked against what it was sent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Findings {
    pub model: String,
    pub candidates: Vec<Candidate>,
    /// How many failed that check.
    pub dropped: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Candidate {
    pub text: String,
    pub relation: Relation,
    /// The id of the rule that it revises, or conflicts with.
    pub target: Option<String>,
    #[serde(rename = "where")]
    pub place: Option<String>,
    pub conditions: Option<String>,
    pub exceptions: Option<String>,
    pub rationale: Option<String>,
    pub alternatives: Option<String>,
    pub quotes: Vec<Citation>,
    /// The ids of the observations or the rules that it stands on.
    pub cites: Vec<String>,
    /// These two are an observation's, whose `text` is its referent.
    pub kind: ObservationKind,
    pub topic: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Citation {
    /// A turn's or a record's id.
    pub record: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct StudyOutcome {
    /// Kept, for the owner to see.
    pub proposed: u32,
    /// Already held, waiting or rejected.
    pub repeats: u32,
    /// Without an exact quote, or unfit in another way.
    pub dropped: u32,
}
