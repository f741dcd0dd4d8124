//! Connecting every agent that is found, for `hangar setup`. A failure here is only a warning.

use std::collections::BTreeMap;

use hangar_agents::settings::{Entry, Places, Target};
use hangar_agents::{Connection, ENTRY, Program};
use hangar_api::access::Secret;
use hangar_api::agent_keys::{AgentKey, NewAgentKey};
use hangar_api::hooks::{HookAction, HookState, HookStatus};
use hangar_local::{Home, TokenFile};
use hangar_worker::MachineHooks;
use serde::Serialize;

use super::install::{self, PLACEHOLDER};
use super::protect::{self, Protection};
use super::survey::{git_warning, install_command};
use crate::commands::hooks::{state_words, tell_server};
use crate::context::{self, Context};
use crate::failure::{Exit, Failure};
use crate::terminal::{Tone, notify, printable, prompt, warn};
use crate::views::words::{listed, shown};

/// The agents that the owner has agreed to connect.
#[derive(Default)]
pub struct Everyone {
    agents: Vec<(Target, Tools)>,
}

/// How an agent stands with MCP.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Tools {
    /// It has an entry, which is left as it is.
    Kept,
    Added,
    Missing,
    /// Its settings cannot be changed, or name another server `hangar`.
    Blocked,
}

#[derive(Serialize)]
pub struct Connected {
    client: Program,
    mcp: Tools,
    /// Null for a program that has none.
    hooks: Option<HookStatus>,
}

impl Everyone {
    /// Asks once, unless nothing is left to do.
    pub fn ask(home: &Home, context: &Context) -> Result<Self, Failure> {
        let Ok(places) = Places::from_environment() else { return Ok(Self::default()) };
        let found = Program::ALL.into_iter().filter(|&program| places.has(program));
        let targets = Vec::from_iter(found.map(|program| places.for_user(program)));
        let hooks = MachineHooks::new(home).map(|it| it.statuses()).unwrap_or_default();
        let is_open = |target: &&Target| {
            let lacks = |it: &HookStatus| {
                target.program == it.agent.into()
                    && matches!(it.state, HookState::NotInstalled | HookState::Broken)
            };
            !matches!(target.entry(), Ok(Some(Entry::Own(_)))) || hooks.iter().any(lacks)
        };
        let names =
            Vec::from_iter(targets.iter().filter(is_open).map(|it| it.program.name().into()));
        let is_agreed = if names.is_empty() || context.yes {
            true
        } else if prompt::is_possible() {
            let question = format!(
                "Connect {} to the memory of all projects? This adds a key and hooks to their settings",
                listed(&names)
            );
            prompt::confirm(&question, true)?
        } else {
            notify(&format!("Not connecting {} without --yes", listed(&names)));
            false
        };
        let agreed = targets.into_iter().filter(|_| is_agreed);
        let agents = agreed.map(|target| {
            let tools = rehearse(&target, context).map_err(warn_of).unwrap_or(Tools::Blocked);
            (target, tools)
        });
        Ok(Self { agents: agents.collect() })
    }

    /// The names of those that need a key.
    pub fn keyless(&self) -> Vec<String> {
        let missing = self.agents.iter().filter(|(_, tools)| *tools == Tools::Missing);
        missing.map(|(target, _)| target.program.name().to_owned()).collect()
    }

    /// `keys` are those that came with the login.
    pub async fn connect(
        self,
        machine: &str,
        keys: &BTreeMap<String, Secret>,
        home: &Home,
        context: &Context,
    ) -> Vec<Connected> {
        if self.agents.is_empty() {
            return Vec::new();
        }
        let hooks = install_hooks(home, context).await.map_err(warn_of).unwrap_or_default();
        let mut connected = Vec::new();
        for (target, mut mcp) in self.agents {
            let client = target.program;
            if mcp == Tools::Missing {
                let key = match keys.get(client.name()) {
                    Some(key) => Ok(key.clone()),
                    None => new_key(&target, machine, home).await,
                };
                let written = key.and_then(|key| write(&target, key, home, context));
                mcp = written.map_err(warn_of).map_or(Tools::Missing, |()| Tools::Added);
            }
            let hooks = hooks.iter().find(|it| client == it.agent.into()).cloned();
            connected.push(Connected { client, mcp, hooks });
        }
        connected
    }
}

fn warn_of(failure: Failure) {
    warn(&failure.message, &failure.hint);
}

/// Before a key is made, so that none is made in vain.
fn rehearse(target: &Target, context: &Context) -> Result<Tools, Failure> {
    match target.entry()? {
        Some(Entry::Own(_)) => Ok(Tools::Kept),
        Some(Entry::Foreign) => {
            let message = format!("{} has another server named `{ENTRY}`", shown(&target.file));
            let hint = format!("To replace it, run `{}`", install_command(target));
            Err(Failure::new(Exit::Refused, message, hint))
        }
        None => {
            let (route, key) = (install::route(None, context)?, PLACEHOLDER.to_owned().into());
            target.rehearse(&Connection { route, key })?;
            Ok(Tools::Missing)
        }
    }
}

async fn install_hooks(home: &Home, context: &Context) -> Result<Vec<HookStatus>, Failure> {
    let machine = MachineHooks::new(home)?;
    let faults = machine.change(HookAction::Install, None).unwrap_or_else(|fault| vec![fault]);
    faults.into_iter().map(Failure::from).for_each(warn_of);
    let statuses = machine.statuses();
    tell_server(&statuses, home, context).await;
    Ok(statuses)
}

/// With the operator's token, and only if no key that is in use elsewhere would end by it.
async fn new_key(target: &Target, machine: &str, home: &Home) -> Result<Secret, Failure> {
    let (name, id) = (target.program.name(), target.program.id());
    let keyless = || {
        let hint = format!(
            "Run `hangar setup` with a new code, or get a key on the Agents screen and run `hangar connect {id}`"
        );
        Failure::new(Exit::Refused, format!("{name} has no key for Hangar's tools"), hint)
    };
    home.read_token(TokenFile::Operator)?.ok_or_else(keyless)?;
    let client = context::home_client(home, TokenFile::Operator)?;
    let would_end = |key: &AgentKey| {
        key.agent.name.eq_ignore_ascii_case(name)
            && key.agent.machine.as_deref() == Some(machine)
            && key.projects.is_empty()
    };
    if client.agent_keys().await?.items.iter().any(would_end) {
        return Err(keyless());
    }
    let wanted =
        NewAgentKey { name: name.into(), machine: Some(machine.into()), projects: Vec::new() };
    Ok(client.create_agent_key(&wanted).await?.token)
}

fn write(target: &Target, key: Secret, home: &Home, context: &Context) -> Result<(), Failure> {
    let _lock = home.lock_agents()?;
    target.install(&Connection { route: install::route(None, context)?, key })?;
    if let Some((risk, step)) = target.in_git().as_ref().map(git_warning) {
        warn(&risk, &step);
    }
    if matches!(protect::state(target.program, context), Protection::Missing) {
        let risk = format!("{} could read the operator's token", target.program.name());
        warn(&risk, &format!("Run `hangar connect --protect {}`", target.program.id()));
    }
    Ok(())
}

impl Connected {
    pub fn text(&self) -> String {
        let tools = match self.mcp {
            Tools::Kept | Tools::Added => Tone::Good.paint("connected"),
            Tools::Missing | Tools::Blocked => Tone::Warning.paint("not connected"),
        };
        let hooks = self.hooks.as_ref().map(|status| {
            let (tone, state) = state_words(status.state);
            let problem = status.problem.as_deref().map(|it| format!(". {}", printable(it)));
            format!(", hooks {}{}", tone.paint(state), problem.unwrap_or_default())
        });
        format!("{}: tools {tools}{}.", self.client.name(), hooks.unwrap_or_default())
    }
}
