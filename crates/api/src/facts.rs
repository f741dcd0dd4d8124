//! Typed facts about agents' sessions. No field here can hold what anyone said, typed or read.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::notes::ProjectName;
use crate::programs::AgentProgram;

pub const MAX_PATHS: usize = 30;
pub const MAX_CONTRACTS: usize = 50;

words! {
    /// Not the tool's name, which its author chooses.
    pub enum ToolKind {
        Read,
        Search,
        Write,
        Edit,
        Patch,
        Notebook,
        Shell,
        Mcp,
        #[serde(other)]
        Other,
    }

    pub enum EditChange {
        Create,
        Modify,
        #[serde(other)]
        Unknown,
    }

    pub enum CommandFamily {
        Build,
        Test,
        Lint,
        Typecheck,
        Install,
        Git,
        Run,
        Format,
        #[serde(other)]
        Other,
    }

    pub enum TestOutcome {
        Pass,
        Fail,
        #[serde(other)]
        Unknown,
    }

    pub enum FailureCause {
        ToolError,
        Interrupted,
    }

    pub enum Lifecycle {
        Start,
        Resume,
        Compact,
        End,
        SubagentStart,
        SubagentStop,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Fact {
    /// Its record in the history: 1 to 128 of letters, digits and `_.:-`.
    pub record: String,
    /// Tells the facts of one record apart.
    pub index: u16,
    /// Null if the record has no time.
    pub at: Option<Timestamp>,
    #[serde(flatten)]
    pub what: Happening,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Happening {
    Read {
        tool: ToolKind,
        /// From the project's top; 30 at most.
        paths: Vec<String>,
        /// Whether it also touched something outside the project.
        outside: bool,
    },
    Edit {
        tool: ToolKind,
        paths: Vec<String>,
        outside: bool,
        change: EditChange,
    },
    Command {
        family: CommandFamily,
    },
    TestResult {
        outcome: TestOutcome,
        passed: Option<u32>,
        failed: Option<u32>,
        skipped: Option<u32>,
    },
    Failure {
        tool: ToolKind,
        cause: FailureCause,
    },
    Commit {
        /// 7 to 64 hex digits.
        id: String,
    },
    Lifecycle {
        stage: Lifecycle,
    },
    ReceiptSeen {
        contracts: Vec<String>,
    },
    /// A record that was too long to read.
    Gap {
        bytes: u64,
    },
    /// A kind from a newer release.
    #[serde(other)]
    Other,
}

impl Happening {
    /// Whether the first notice of capture covers it.
    pub fn is_about_receipts(&self) -> bool {
        matches!(self, Self::Lifecycle { .. } | Self::ReceiptSeen { .. } | Self::Gap { .. })
    }
}

/// An agent's session in a project, as far as its history was read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CapturedSession {
    /// Hangar's, not the agent's.
    pub id: String,
    pub agent: AgentProgram,
    pub version: Option<String>,
    pub machine: String,
    pub project: ProjectName,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
    pub tally: FactTally,
    /// The first 30 of the paths that it edited, in order of name.
    pub edited: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FactTally {
    pub reads: u32,
    pub edits: u32,
    pub commands: u32,
    /// Runs of tests, not single tests.
    pub tests_passed: u32,
    pub tests_failed: u32,
    pub failures: u32,
    pub commits: u32,
    pub gaps: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct SessionQuery {
    /// A slug.
    pub project: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct FactQuery {
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
