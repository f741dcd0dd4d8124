//! The tools. Their descriptions are in every agent's context, so each word has a cost.

mod context;
mod handoff;
mod recall;
mod tasks;
mod videos;
mod write;

use deadpool_postgres::Object;
use hangar_api::agent_keys::KeyScope;
use hangar_api::contract::{Contract, MAX_FILES, MAX_TASK_CHARS, Road};
use hangar_api::notes::MAX_NOTE_CHARS;
use hangar_api::questions::MAX_QUESTION_CHARS;
use hangar_api::refusal::RefusalCode;
use hangar_api::tasks::{MAX_BODY_CHARS, MAX_TITLE_CHARS};
use hangar_api::videos::MAX_BRIEF_CHARS;
use hangar_catalog::paths;
use rmcp::model::ToolAnnotations;
use serde_json::{Map, Value};
use strum::VariantArray;

use super::arguments::{self, Arguments, Field, Shape};
use super::project::{self, Located};
use crate::Server;
use crate::access::AgentCaller;
use crate::changes::{self, Changed};
use crate::database::plans;
use crate::forgetting::{self, Standing};
use crate::http::error::{ApiError, ApiResult};
use crate::journal::{self, MAX_DETAILS_CHARS, MAX_QUERY_CHARS, MAX_SUMMARY_CHARS};
use crate::offers::{self, Addressee, Occasion, Setting, Wanted};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "snake_case", prefix = "hangar_")]
pub enum Tool {
    Context,
    Log,
    Remember,
    Recall,
    Ask,
    Tasks,
    CreateTask,
    ClaimTask,
    CompleteTask,
    Conversations,
    Handoff,
    Apps,
    Video,
    VideoJobs,
    VideoCancel,
}

const OPERATIONS: &[&str] = &["read", "edit", "test", "build", "deploy", "review", "other"];
const TASK_ID: Field = Field::required("taskId", Shape::Name, "");
const CURSOR: Field = Field::optional("cursor", Shape::Name, "");

const CONTEXT: &[Field] = &[
    Field::optional("files", Shape::Paths(MAX_FILES), "Relative paths you will work on"),
    Field::optional("task", Shape::Text(MAX_TASK_CHARS), "What you will do"),
    Field::optional("operation", Shape::Word(OPERATIONS), ""),
    Field::optional("contextId", Shape::Name, ""),
    Field::optional("contextGeneration", Shape::Count, ""),
    Field::optional("continuation", Shape::Name, ""),
];
const LOG: &[Field] = &[
    Field::required("summary", Shape::Text(MAX_SUMMARY_CHARS), ""),
    Field::optional("kind", Shape::Word(&["change", "decision", "note", "blocker"]), ""),
    Field::optional("details", Shape::Text(MAX_DETAILS_CHARS), ""),
    Field::optional("filesTouched", Shape::Paths(journal::MAX_FILES), ""),
    Field::optional("closeSession", Shape::Flag, "With your last entry"),
];
const REMEMBER: &[Field] = &[
    Field::required("note", Shape::Text(MAX_NOTE_CHARS), ""),
    Field::optional("where", Shape::Name, "Only for this relative path or dir/**"),
    Field::optional("everywhere", Shape::Flag, "For all projects"),
];
const RECALL: &[Field] = &[
    Field::optional(
        "query",
        Shape::Text(MAX_QUERY_CHARS),
        "Whole words or \"phrases\"; all must occur",
    ),
    CURSOR,
    Field::optional("entryId", Shape::Name, ""),
    Field::optional("offset", Shape::Count, ""),
    Field::optional(
        "memoryKind",
        Shape::Word(&["note", "criterion", "decision", "commitment", "case"]),
        "",
    ),
    Field::optional("memoryId", Shape::Name, ""),
    Field::optional("revision", Shape::Count, ""),
];
const ASK: &[Field] = &[Field::required("question", Shape::Text(MAX_QUESTION_CHARS), "")];
const TASKS: &[Field] = &[Field::optional("closed", Shape::Flag, "Closed ones instead"), CURSOR];
const CREATE_TASK: &[Field] = &[
    Field::required("title", Shape::Text(MAX_TITLE_CHARS), ""),
    Field::optional("description", Shape::Text(MAX_BODY_CHARS), ""),
];
const COMPLETE_TASK: &[Field] =
    &[TASK_ID, Field::optional("result", Shape::Text(MAX_BODY_CHARS), "What was done")];
const TARGETS: &[&str] =
    &["claude-code", "codex", "gemini", "opencode", "cursor", "copilot", "aider", "amp", "goose"];
const HANDOFF: &[Field] = &[
    Field::required("target", Shape::Word(TARGETS), ""),
    Field::optional("id", Shape::Name, "Default: the newest"),
    Field::optional("tier", Shape::Word(&["full", "compact", "brief"]), ""),
    Field::optional("keepTurns", Shape::Count, ""),
    Field::optional("dryRun", Shape::Flag, ""),
];

const GOALS: &[&str] = &["promo", "trailer", "spotlight", "tutorial", "sitetour", "facts", "all"];
const VIDEO: &[Field] = &[
    Field::optional("goal", Shape::Word(GOALS), ""),
    Field::optional("format", Shape::Word(&["v", "h", "s"]), "9:16, 16:9, 1:1"),
    Field::optional("langs", Shape::Paths(2), "en, es"),
    Field::optional("until", Shape::Word(&["plan", "preview", "final"]), ""),
    Field::optional("url", Shape::Name, "Film this loopback page"),
    Field::optional("theme", Shape::Word(&["dark", "light"]), ""),
    Field::optional("creative_brief", Shape::Text(MAX_BRIEF_CHARS), ""),
    Field::optional("force", Shape::Flag, ""),
    Field::optional("new_story", Shape::Flag, ""),
];
const VIDEO_JOBS: &[Field] = &[
    Field::optional("id", Shape::Count, ""),
    Field::optional("wait", Shape::Count, "Seconds, up to 25"),
];
const VIDEO_CANCEL: &[Field] = &[Field::required("id", Shape::Count, "")];

impl Tool {
    fn description(self) -> &'static str {
        match self {
            Self::Context => {
                "Call first in a project: the owner's rules, recent changes, stack, risks and tasks."
            }
            Self::Log => "Record finished work, a decision or a blocker for later agents.",
            Self::Remember => "Propose a lasting rule. It counts only once the owner approves it.",
            Self::Recall => {
                "Search memory and the journal, or read an item by id; a task's id gives its case."
            }
            Self::Ask => {
                "Record a question of taste as you put it to the owner. It gives no answer."
            }
            Self::Tasks => "List a project's unfinished tasks.",
            Self::CreateTask => "Add a task for later.",
            Self::ClaimTask => "Take a task before you work on it.",
            Self::CompleteTask => "Close a task that you hold.",
            Self::Conversations => "List the agents' conversations in a project.",
            Self::Handoff => "Only if the owner asks: copy a conversation into another agent.",
            Self::Apps => "List the optional apps, and whether each is ready.",
            Self::Video => "Only if the owner asks: make a video of a project.",
            Self::VideoJobs => "List a project's videos, or follow one.",
            Self::VideoCancel => "Stop making a video.",
        }
    }

    fn fields(self) -> Vec<&'static Field> {
        let (own, project): (&[Field], &[Field]) = match self {
            Self::Context => (CONTEXT, &project::FIELDS),
            Self::Log => (LOG, &project::FIELDS),
            Self::Remember => (REMEMBER, &project::FIELDS),
            Self::Recall => (RECALL, &project::FIELDS),
            Self::Ask => (ASK, &project::FIELDS),
            Self::Tasks => (TASKS, &project::FIELDS),
            Self::CreateTask => (CREATE_TASK, &project::FIELDS),
            Self::ClaimTask => (&[TASK_ID], &[]),
            Self::CompleteTask => (COMPLETE_TASK, &[]),
            Self::Conversations => (&[], &project::FIELDS),
            Self::Handoff => (HANDOFF, &project::FIELDS),
            Self::Apps => (&[], &[]),
            Self::Video => (VIDEO, &project::FIELDS),
            Self::VideoJobs => (VIDEO_JOBS, &project::FIELDS),
            Self::VideoCancel => (VIDEO_CANCEL, &project::FIELDS),
        };
        project.iter().chain(own).collect()
    }

    fn only_reads(self) -> bool {
        matches!(
            self,
            Self::Context
                | Self::Recall
                | Self::Tasks
                | Self::Conversations
                | Self::Apps
                | Self::VideoJobs
        )
    }

    pub async fn call(
        self,
        server: &Server,
        agent: &AgentCaller,
        given: Map<String, Value>,
    ) -> ApiResult<String> {
        let given = Arguments::check(&self.fields(), given)?;
        let mut db = server.database.connection().await?;
        let standing = plans::keeping(forgetting::standing(server, &mut db)).await?;
        // Entries and tasks may have been purged too. Writing goes on.
        if matches!(self, Self::Recall | Self::Tasks | Self::ClaimTask) {
            standing.require_clear()?;
        }
        let mut call = Call { server, db, agent, given, standing };
        let answer = match self {
            Self::Context => plans::keeping(context::brief(&mut call)).await,
            Self::Log => write::log(&mut call).await,
            Self::Remember => write::remember(&mut call).await,
            Self::Recall => recall::recall(&mut call).await,
            Self::Ask => write::ask(&mut call).await,
            Self::Tasks => tasks::list(&call).await,
            Self::CreateTask => tasks::create(&mut call).await,
            Self::ClaimTask => tasks::claim(&mut call).await,
            Self::CompleteTask => tasks::complete(&mut call).await,
            Self::Conversations => return handoff::conversations(call).await,
            Self::Handoff => return handoff::hand_off(call).await,
            Self::Apps => videos::apps(&call).await,
            Self::Video => videos::make(&mut call).await,
            Self::VideoJobs => return videos::follow(call).await,
            Self::VideoCancel => videos::cancel(&call).await,
        }?;
        if !self.only_reads() {
            // The change itself is stored, so a failure here costs open pages one refresh.
            changes::announce(server, &call.db, Changed::Everything).await.ok();
        }
        Ok(answer)
    }
}

struct Call<'a> {
    server: &'a Server,
    db: Object,
    agent: &'a AgentCaller,
    given: Arguments,
    standing: Standing,
}

impl Call<'_> {
    async fn project(&self) -> ApiResult<Located> {
        project::locate(&self.db, self.agent, &self.given).await
    }

    /// `what` is what the scope allows, after "may not".
    async fn project_within(&self, scope: KeyScope, what: &str) -> ApiResult<Located> {
        if !self.agent.scopes.contains(&scope) {
            let hint = format!(
                "The owner can allow it: `hangar agent-keys allow {} {scope}`",
                self.agent.token_id
            );
            return Err(ApiError::new(
                RefusalCode::WrongRole,
                format!("This key may not {what}"),
                hint,
            ));
        }
        self.project().await
    }

    /// A contract that is stored, and on its way. Nothing that can fail may follow.
    async fn offer(&mut self, located: &Located, wanted: Wanted<'_>) -> ApiResult<Contract> {
        let Self { server, db, agent, given, standing } = self;
        let Located { family, slug, .. } = located;
        let (id, generation) = (given.text("contextId"), given.count("contextGeneration"));
        let addressee =
            Addressee::Key(agent, offers::named_context(db, agent, family, id, generation).await?);
        let audience = &format!("agent:{}", agent.id);
        let is_inside =
            given.text("path").is_some_and(|path| paths::below(&located.folder, path).is_some());
        let setting = Setting {
            checkout: (is_inside && located.may_be_own).then_some(located.checkout_id),
            machine: agent.machine.as_deref(),
            operation: given.text("operation").and_then(|word| word.parse().ok()),
        };
        let (road, standing) = (Road::Mcp, *standing);
        let occasion = Occasion { family, slug, road, program: None, audience, setting, standing };
        let made = offers::make(server, db, occasion, addressee, wanted).await?;
        let made = made.ok_or_else(|| ApiError::internal("only an edit goes without an offer"))?;
        made.outgoing.sent();
        Ok(made.contract)
    }
}

pub fn find(name: &str) -> Option<Tool> {
    Tool::VARIANTS.iter().copied().find(|tool| tool.to_string() == name)
}

pub fn list() -> Vec<rmcp::model::Tool> {
    let described = |tool: &Tool| {
        let hints = ToolAnnotations::new().read_only(tool.only_reads()).open_world(false);
        let hints = if tool.only_reads() { hints } else { hints.destructive(false) };
        let schema = arguments::schema(&tool.fields());
        rmcp::model::Tool::new(tool.to_string(), tool.description(), schema).with_annotations(hints)
    };
    Tool::VARIANTS.iter().map(described).collect()
}
