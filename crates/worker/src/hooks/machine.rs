//! This machine's hooks, for the CLI and the worker alike.

use std::env;
use std::io;
use std::path::PathBuf;

use hangar_agents::ENTRY;
use hangar_agents::hooks::{AgentHooks, CommitHook, Error, Runner};
use hangar_agents::settings::Places;
use hangar_api::hooks::{CommitHookStatus, HookAction, HookStatus};
use hangar_api::programs::AgentProgram;
use hangar_local::Home;
use strum::VariantArray;

#[derive(Debug, Clone)]
pub struct MachineHooks {
    home: Home,
    places: Places,
    runner: Runner,
}

/// The link on PATH if it leads here, since that outlasts an upgrade.
pub fn own_path() -> io::Result<PathBuf> {
    let running = dunce::canonicalize(env::current_exe()?)?;
    let leads_here =
        |it: &PathBuf| it.is_absolute() && dunce::canonicalize(it).is_ok_and(|it| it == running);
    Ok(which::which(ENTRY).ok().filter(leads_here).unwrap_or(running))
}

impl MachineHooks {
    pub fn new(home: &Home) -> Result<Self, Error> {
        let runner = Runner {
            program: own_path().map_err(Error::Lost)?,
            home: (!home.is_default()).then(|| home.path().to_owned()),
        };
        Ok(Self { home: home.clone(), places: Places::from_environment()?, runner })
    }

    /// One for each program, found or not.
    pub fn statuses(&self) -> Vec<HookStatus> {
        let status = |&agent| {
            let times = self.home.misses(agent).times;
            HookStatus {
                misses: times.len().try_into().unwrap_or(u32::MAX),
                last_miss_at: times.last().copied(),
                ..AgentHooks::new(&self.places, agent).status(&self.runner)
            }
        };
        AgentProgram::VARIANTS.iter().map(status).collect()
    }

    /// Without an agent, for each that is found. Returns the faults that spared the other agents.
    pub fn change(
        &self,
        action: HookAction,
        agent: Option<AgentProgram>,
    ) -> Result<Vec<Error>, Error> {
        let is_meant = |it: &&AgentProgram| {
            agent.map_or_else(|| self.places.has((**it).into()), |named| named == **it)
        };
        if action == HookAction::Install {
            self.runner.prove()?;
        }
        // A change notices another's by itself, so this only spares it the retries.
        let _lock = self.home.lock_agents().ok();
        let faults = AgentProgram::VARIANTS.iter().filter(is_meant).filter_map(|&agent| {
            let hooks = AgentHooks::new(&self.places, agent);
            match action {
                HookAction::Install => hooks.install(&self.runner).err(),
                HookAction::Remove => hooks.remove().err(),
            }
        });
        Ok(faults.collect())
    }

    pub fn change_commit_hook(&self, action: HookAction, hook: &CommitHook) -> Result<(), Error> {
        match action {
            HookAction::Install => self.runner.prove().and_then(|()| hook.install(&self.runner)),
            HookAction::Remove => hook.remove(),
        }
    }

    pub fn commit_status(&self, hook: &CommitHook) -> CommitHookStatus {
        hook.status(&self.runner)
    }
}
