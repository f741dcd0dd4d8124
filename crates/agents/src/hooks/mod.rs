//! Putting Hangar's hooks into the agents' settings and into git, and telling how they stand.

mod codex;
mod commit;
mod entries;
mod error;
mod plugin;
mod protocol;
mod runner;
#[cfg(test)]
mod tests;
mod verb;

use std::path::{Path, PathBuf};

pub use commit::CommitHook;
pub use error::Error;
use hangar_api::hooks::{HookState, HookStatus};
use hangar_api::programs::AgentProgram;
pub use protocol::{Message, Moment, PROBE_ANSWER, answer};
pub use runner::{DEADLINE_VARIABLE, Runner};
pub use verb::Verb;

use crate::settings::{Places, disk};

/// What tells Hangar's hooks from all others.
const MARKER: &str = "hangar-hooks";

/// Why hooks do not work.
struct Trouble {
    state: HookState,
    /// The cause, and then the next step.
    problem: String,
}

impl Trouble {
    fn new(state: HookState, problem: impl Into<String>) -> Self {
        Self { state, problem: problem.into() }
    }

    /// `flags` are those with which `hangar hooks --install` mends it.
    fn broken(cause: &str, flags: &str) -> Self {
        Self::new(HookState::Broken, format!("{cause}. Run `hangar hooks --install {flags}`"))
    }
}

impl<E: Into<Error>> From<E> for Trouble {
    fn from(error: E) -> Self {
        Self::new(HookState::Blocked, error.into().with_hint())
    }
}

/// Whether the hooks are there, unless something is wrong with them.
type Finding = Result<bool, Trouble>;

fn conclude(finding: Finding) -> (HookState, Option<String>) {
    match finding {
        Ok(true) => (HookState::Installed, None),
        Ok(false) => (HookState::NotInstalled, None),
        Err(Trouble { state, problem }) => (state, Some(problem)),
    }
}

/// One agent's hooks, in the settings that hold in every folder.
#[derive(Debug, Clone)]
pub struct AgentHooks {
    agent: AgentProgram,
    file: PathBuf,
    places: Places,
}

impl AgentHooks {
    pub fn new(places: &Places, agent: AgentProgram) -> Self {
        Self { agent, file: places.hooks_file(agent), places: places.clone() }
    }

    /// `runner` should have been proven. What is right already is not written again.
    pub fn install(&self, runner: &Runner) -> Result<(), Error> {
        match self.agent {
            AgentProgram::Opencode => plugin::install(&self.file, runner),
            _ => entries::install(self, runner),
        }
    }

    /// The settings file, if it names a hook of Hangar's, whether or not that works.
    pub fn present_in(&self) -> Option<&Path> {
        let text = disk::read(&self.file).ok().flatten()?;
        text.contains(MARKER).then_some(&*self.file)
    }

    pub fn remove(&self) -> Result<(), Error> {
        match self.agent {
            AgentProgram::Opencode => plugin::remove(&self.file),
            _ => entries::remove(self),
        }
    }

    /// They may start another copy of Hangar than `runner` does, but not for another home.
    pub fn status(&self, runner: &Runner) -> HookStatus {
        let (state, problem) = conclude(match self.agent {
            AgentProgram::Opencode => plugin::examine(&self.file, runner),
            _ => entries::examine(self, runner),
        });
        HookStatus {
            agent: self.agent,
            found: self.places.has(self.agent.into()),
            state,
            file: self.file.to_string_lossy().into_owned(),
            problem,
            misses: 0,
            last_miss_at: None,
        }
    }
}
