//! Continuing a conversation in another agent, or on another machine.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::{IntoParams, ToSchema};

use crate::jobs::Job;
use crate::programs::AgentProgram;

pub const DEFAULT_KEPT_TURNS: u32 = 12;
pub const MAX_KEPT_TURNS: u32 = 500;
pub const MAX_SEARCH_CHARS: usize = 200;
/// The most conversations that a machine lists for the server.
pub const MAX_LISTED: u32 = 200;

/// Where a conversation goes.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum HandoffTarget {
    #[serde(alias = "claude")]
    #[strum(to_string = "claude-code", serialize = "claude")]
    ClaudeCode,
    Codex,
    Gemini,
    Opencode,
    Cursor,
    Copilot,
    Aider,
    Amp,
    Goose,
    /// One file, for safekeeping or for another machine.
    Bundle,
}

impl HandoffTarget {
    /// The agent whose store takes a copy. The others get a document, or a bundle.
    pub fn program(self) -> Option<AgentProgram> {
        match self {
            Self::ClaudeCode => Some(AgentProgram::ClaudeCode),
            Self::Codex => Some(AgentProgram::Codex),
            Self::Gemini => Some(AgentProgram::Gemini),
            Self::Opencode => Some(AgentProgram::Opencode),
            _ => None,
        }
    }

    pub fn takes_only_a_document(self) -> bool {
        self.program().is_none() && self != Self::Bundle
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => AgentProgram::ClaudeCode.name(),
            Self::Codex => AgentProgram::Codex.name(),
            Self::Gemini => AgentProgram::Gemini.name(),
            Self::Opencode => AgentProgram::Opencode.name(),
            Self::Cursor => "Cursor",
            Self::Copilot => "Copilot",
            Self::Aider => "Aider",
            Self::Amp => "Amp",
            Self::Goose => "Goose",
            Self::Bundle => "a bundle",
        }
    }
}

words! {
    /// How much travels.
    pub enum HandoffTier {
        /// Every turn, with its tool calls and their results.
        Full,
        /// The digest and the last turns.
        Compact,
        /// A Markdown document to paste.
        Brief,
    }

    /// Who writes the summary in a digest.
    #[derive(Default)]
    pub enum DigestKind {
        /// It holds only a summary that the agent wrote itself.
        #[default]
        Mechanical,
        Model,
    }

    /// What a handoff makes.
    pub enum HandoffForm {
        /// A new conversation in the target's store.
        Copy,
        Document,
        Bundle,
        /// Nothing: the agent resumes its own conversation, under another account.
        SameAgent,
    }

    pub enum HandoffWarning {
        /// It is large enough that `compact` would serve better.
        Large,
        /// Its last record was still being written, and was left out.
        StillWriting,
        /// It was forked from another conversation, whose turns its record does not hold.
        Forked,
        /// The checkout is not at the commit that the bundle was made on.
        OtherCommit,
        /// The bundle was made beside uncommitted changes, which it does not hold.
        UncommittedWork,
    }
}

/// One conversation in an agent's store.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ConversationSummary {
    /// The agent's own.
    pub id: String,
    pub agent: AgentProgram,
    /// Its given title, or else its first prompt, with keys masked.
    pub title: String,
    pub folder: String,
    pub updated_at: Timestamp,
    pub bytes: u64,
    pub ended_on_limit: bool,
    /// Whether a handoff made it.
    pub is_copy: bool,
    /// In a search, the words around what was found.
    #[serde(default)]
    pub excerpt: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ConversationList {
    /// Newest first.
    pub items: Vec<ConversationSummary>,
    /// Whether older ones were left off.
    pub has_more: bool,
    pub problems: Vec<StoreProblem>,
}

/// Conversations that could not be listed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StoreProblem {
    pub agent: AgentProgram,
    /// Whether their format is newer than this release knows. If not, they could not be opened.
    pub is_too_new: bool,
    pub count: u32,
    /// The first one's cause, in English.
    pub error: String,
}

/// What travels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Carried {
    /// A turn is a prompt, or all that the agent did in answer.
    pub turns: u32,
    pub tool_calls: u32,
    /// Those that an agent wrote when it compacted the conversation.
    pub summaries: u32,
    /// An estimate: one for every four characters.
    pub tokens: u64,
}

/// What stays behind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct LeftBehind {
    pub reasoning: u32,
    /// And other attached files.
    pub images: u32,
    /// The call that started each one travels, with its report.
    pub subagent_runs: u32,
    /// Outputs that the agent kept in files of their own. Their previews travel.
    pub offloaded_outputs: u32,
    /// Masked where they stood.
    pub secrets: u32,
    /// Messages that were edited away or rewound.
    pub abandoned_messages: u32,
    /// Damaged, or of a kind that this release does not know.
    pub unknown_records: u32,
    /// Those that the tier has no room for.
    pub earlier_turns: u32,
    pub tool_calls: u32,
    /// Texts that the tier cuts short.
    pub shortened: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HandoffSource {
    pub agent: AgentProgram,
    pub id: String,
    pub title: String,
}

/// What a handoff did or, in a dry run, would do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Handoff {
    /// The conversation to resume. Null for a document, a bundle and a dry run.
    pub id: Option<String>,
    /// The command that resumes it, in `folder`.
    pub resume: Option<String>,
    pub folder: String,
    /// `resume`, after entering `folder`, for that machine's shell.
    pub resume_anywhere: Option<String>,
    /// For the same agent, what to run or type first in order to change accounts.
    pub sign_in: Vec<String>,
    /// Opens the copy in the agent's desktop app.
    pub link: Option<String>,
    /// The Markdown to paste, unless it went to `file`.
    pub document: Option<String>,
    /// Where the bundle or the document was written.
    pub file: Option<String>,
    pub source: HandoffSource,
    pub target: HandoffTarget,
    pub tier: HandoffTier,
    pub form: HandoffForm,
    pub dry_run: bool,
    pub carried: Carried,
    pub left_behind: LeftBehind,
    pub warnings: Vec<HandoffWarning>,
    /// What a model's digest takes. An answer that is cut off takes one more.
    #[serde(default)]
    pub model_calls: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HandoffOrder {
    /// A conversation's id, or its start or end. Without one, the newest.
    #[serde(default)]
    pub id: Option<String>,
    pub target: HandoffTarget,
    /// By default `full`, or `brief` for a target that takes only a document.
    #[serde(default)]
    pub tier: Option<HandoffTier>,
    /// For `compact`: 12 by default, 500 at most.
    #[serde(default)]
    pub keep_turns: Option<u32>,
    #[serde(default)]
    pub dry_run: bool,
    /// With `model`, the tier is `compact` by default.
    #[serde(default)]
    pub digest: DigestKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum HandoffWish {
    List {
        /// Only conversations in which this was said, in any letter case.
        #[serde(default)]
        search: Option<String>,
        /// 50 by default, 200 at most.
        #[serde(default)]
        limit: Option<u32>,
    },
    Handoff(HandoffOrder),
}

/// Something to ask of a machine's conversations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewHandoffRequest {
    /// A machine's name.
    pub machine: String,
    /// Only conversations in the checkouts of the project with this slug.
    #[serde(default)]
    pub project: Option<String>,
    pub wish: HandoffWish,
}

/// How a request stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HandoffRequest {
    pub job: Job,
    /// Given once, to the first read within a minute of the job's success.
    pub answer: Option<HandoffAnswer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum HandoffAnswer {
    List(ConversationList),
    Handoff(Box<Handoff>),
}

/// A request as it reaches a worker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HandoffQuestion {
    pub wish: HandoffWish,
    /// Only conversations in or below these. The worker also keeps to its own roots.
    #[serde(default)]
    pub folders: Option<Vec<String>>,
    /// Set if an agent asks, which may not continue a conversation in the agent it is from.
    #[serde(default)]
    pub by_agent: bool,
}

/// What is kept of a handoff: counts, and none of its words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HandoffRecord {
    pub source_agent: AgentProgram,
    pub source_id: String,
    pub target: HandoffTarget,
    pub tier: HandoffTier,
    /// The copy's id, if one was made.
    pub copy_id: Option<String>,
    pub carried: Carried,
    pub left_behind: LeftBehind,
}

impl Handoff {
    /// None if nothing was made.
    pub fn record(&self) -> Option<HandoffRecord> {
        (!self.dry_run && self.form != HandoffForm::SameAgent).then(|| HandoffRecord {
            source_agent: self.source.agent,
            source_id: self.source.id.clone(),
            target: self.target,
            tier: self.tier,
            copy_id: self.id.clone(),
            carried: self.carried,
            left_behind: self.left_behind,
        })
    }
}

/// A handoff that was made in a machine's terminal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewHandoffReceipt {
    /// The conversation's, which says whose project it is. It is not kept.
    pub folder: String,
    #[serde(flatten)]
    pub record: HandoffRecord,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HandoffReceipt {
    pub id: i64,
    pub at: Timestamp,
    pub machine: String,
    /// The slug of the project that its folder belongs to, if any.
    pub project: Option<String>,
    /// The agent that asked for it. Null for the owner.
    pub requested_by: Option<String>,
    #[serde(flatten)]
    pub record: HandoffRecord,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct HandoffReceiptQuery {
    /// Only this machine's.
    pub machine: Option<String>,
    /// Only those of the project with this slug.
    pub project: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
