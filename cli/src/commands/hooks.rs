//! `hangar hooks`: installing and removing them, and how they stand.

use std::path::PathBuf;
use std::time::Duration;

use hangar_agents::Program;
use hangar_agents::hooks::{self, CommitHook};
use hangar_api::hooks::{CommitHookStatus, HookAction, HookState, HookStatus, HooksReport};
use hangar_api::programs::AgentProgram;
use hangar_client::Client;
use hangar_local::{Home, TokenFile};
use hangar_worker::MachineHooks;
use serde::Serialize;
use strum::VariantArray;

use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::table::{self, Column};
use crate::terminal::{Tone, notify, printable, warn};
use crate::views::words::{count, local_path};

const REPORT_PATIENCE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("action").args(["install", "remove", "status"]))]
pub struct Args {
    /// Add them to the settings of each agent that is found
    #[arg(long)]
    install: bool,
    /// Take them out, and leave all other hooks
    #[arg(long)]
    remove: bool,
    /// Show how they stand (the default)
    #[arg(long)]
    status: bool,
    /// Only this one: claude-code, codex, gemini or opencode
    #[arg(long, value_parser = agent)]
    agent: Option<AgentProgram>,
    /// A repository's post-commit hook, and not the agents' [default: this folder]
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = ".")]
    git: Option<PathBuf>,
    /// How long a project's memory is served from a copy while the server is away; 0 keeps none
    #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u8).range(..=90))]
    keep_days: Option<u8>,
}

#[derive(Serialize)]
struct Report {
    items: Vec<HookStatus>,
    /// Null without `--git`.
    git: Option<CommitHookStatus>,
    keep_days: u8,
}

pub fn agent(name: &str) -> Result<AgentProgram, String> {
    Program::named(name).and_then(Program::agent).ok_or_else(|| {
        let names = Vec::from_iter(AgentProgram::VARIANTS.iter().map(ToString::to_string));
        format!("Hangar has hooks for {}", names.join(", "))
    })
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let home = context.home()?;
    let action =
        (args.install.then_some(HookAction::Install)).or(args.remove.then_some(HookAction::Remove));
    let machine = MachineHooks::new(&home)?;
    if let Some(days) = args.keep_days {
        home.change_config(&notify, |config| config.copy_days = Some(days))?;
        home.tidy_hook_files();
    }
    let mut report = Report { items: Vec::new(), git: None, keep_days: home.copy_days() };
    let mut faults = Vec::new();
    if let Some(folder) = &args.git {
        let hook = CommitHook::of(folder)?;
        if let Some(action) = action {
            machine.change_commit_hook(action, &hook)?;
        }
        report.git = Some(machine.commit_status(&hook));
    }
    if args.git.is_none() || args.agent.is_some() {
        if let Some(action) = action {
            faults = machine.change(action, args.agent)?;
        }
        report.items = machine.statuses();
        tell_server(&report.items, &home, context).await;
        report.items.retain(|it| args.agent.is_none_or(|agent| agent == it.agent));
    }
    if args.install && home.server_url()?.is_none() {
        let step = context::no_server().hint;
        warn("The hooks do nothing until this machine has a server", &step);
    }
    context.report(&report, text)?;
    let mut faults = faults.into_iter();
    let first = faults.next();
    faults.for_each(|fault| warn(&fault.to_string(), &fault.hint()));
    first.map_or(Ok(Exit::Success), |it| Err(Failure { exit: Exit::Failed, ..it.into() }))
}

/// The home's own, unless another server is named. An agent's shell may hold any HANGAR_TOKEN.
pub fn machine_client(home: &Home, context: &Context) -> Result<Client, Failure> {
    let has_token = home.read_token(TokenFile::Machine)?.is_some();
    match &context.server {
        None if has_token => context::home_client(home, TokenFile::Machine),
        _ => context.client(TokenFile::Machine),
    }
}

/// If this fails, the worker tells it later.
pub async fn tell_server(items: &[HookStatus], home: &Home, context: &Context) {
    if let Ok(client) = machine_client(home, context) {
        let report = HooksReport { items: items.to_vec() };
        tokio::time::timeout(REPORT_PATIENCE, client.report_hooks(&report)).await.ok();
    }
}

pub fn state_words(state: HookState) -> (Tone, &'static str) {
    match state {
        HookState::Installed => (Tone::Good, "installed"),
        HookState::NotInstalled => (Tone::Plain, "not installed"),
        HookState::AwaitingTrust => (Tone::Warning, "awaiting your trust"),
        HookState::Disabled => (Tone::Warning, "switched off"),
        HookState::Broken => (Tone::Bad, "broken"),
        HookState::Blocked => (Tone::Bad, "blocked"),
        HookState::Other => (Tone::Quiet, "unknown"),
    }
}

fn text(Report { items, git, .. }: &Report) -> String {
    let row = |name: &str, (tone, state): (Tone, &str), misses: u32, file: &str| {
        let misses = if misses == 0 { String::new() } else { count(misses, "time") };
        let name = (Tone::Strong, name.to_owned());
        [name, (tone, state.to_owned()), (Tone::Warning, misses), (Tone::Plain, local_path(file))]
    };
    let agents = items.iter().map(|it| {
        let is_absent = !it.found && it.state == HookState::NotInstalled;
        let state = if is_absent { (Tone::Quiet, "not found") } else { state_words(it.state) };
        row(it.agent.name(), state, it.misses, &it.file)
    });
    let commit = git.iter().map(|it| row("git", state_words(it.state), 0, &it.file));
    let columns = ["For", "Hooks", "Missed", "File"].map(Column::new);
    let problems = (items.iter().map(|it| (it.agent.name(), &it.problem)))
        .chain(git.iter().map(|it| ("git", &it.problem)))
        .filter_map(|(name, problem)| Some(format!("\n{name}: {}.", printable(problem.as_ref()?))));
    let is_none_found = items.len() > 1 && items.iter().all(|it| !it.found);
    let advice = "\nNo agent has run in this account. `--agent AGENT` installs its hooks even so.";
    let notes = String::from_iter(problems.chain(is_none_found.then(|| advice.to_owned())));
    format!("{}\n{notes}", table::render(columns, agents.chain(commit)))
}

impl From<hooks::Error> for Failure {
    fn from(error: hooks::Error) -> Self {
        Self::new(Exit::Refused, &error, error.hint())
    }
}
