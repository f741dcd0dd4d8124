//! What Hangar has put outside its home, and the taking out of each.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use hangar_agents::hooks::{AgentHooks, CommitHook};
use hangar_agents::settings::{Places, Target};
use hangar_api::programs::AgentProgram;
use hangar_local::Home;
use hangar_local::service::Service;
use hangar_scanner::Options;
use strum::VariantArray;

use crate::commands::connect::client::revoke;
use crate::commands::connect::keyless_client;
use crate::commands::connect::survey::{Installed, Survey};
use crate::commands::scan;
use crate::commands::up::present;
use crate::context::Context;
use crate::failure::{Exit, Failure};
use crate::terminal::notify;

pub enum Trace {
    Service(Service),
    Hooks(AgentHooks, PathBuf),
    /// With no entry if the file cannot be parsed.
    Mcp(Target, Option<Installed>),
    CommitHook(CommitHook),
    /// The owner's own `pre-commit`, which would stop every commit once the program is gone.
    SecretsHook(PathBuf),
    Block {
        folder: PathBuf,
        file: String,
    },
}

/// In the order of their removal: the service's worker would keep blocks up to date.
pub fn find(home: &Home, context: &Context) -> Result<Vec<Trace>, Failure> {
    let mut traces = Vec::from_iter(Service::installed(home).map(Trace::Service));
    let places = Places::from_environment()?;
    for &agent in AgentProgram::VARIANTS {
        let hooks = AgentHooks::new(&places, agent);
        traces.extend(hooks.present_in().map(Path::to_owned).map(|file| Trace::Hooks(hooks, file)));
    }
    let Survey { installed, faults } = Survey::take(context);
    traces.extend(installed.into_iter().map(|it| Trace::Mcp(it.target.clone(), Some(it))));
    traces.extend(faults.into_iter().map(|(target, _)| Trace::Mcp(target, None)));

    // Worktrees and the members of a repository share one hook.
    let mut hook_files = BTreeSet::new();
    for folder in project_folders(home)? {
        if let Some(hook) =
            CommitHook::of(&folder).ok().filter(|it| hook_files.insert(it.real_file()))
        {
            let before = hook.sibling("pre-commit");
            let calls_hangar =
                fs::read_to_string(&before).is_ok_and(|it| it.contains("hangar secrets"));
            traces.extend(hook.is_present().then_some(Trace::CommitHook(hook)));
            traces.extend(calls_hangar.then_some(Trace::SecretsHook(before)));
        }
        let files = hangar_instructions::files_with_blocks(&folder).into_iter();
        traces.extend(files.map(|file| Trace::Block { folder: folder.clone(), file }));
    }
    Ok(traces)
}

fn project_folders(home: &Home) -> Result<BTreeSet<PathBuf>, Failure> {
    let roots = present(&home.config()?.map(|config| config.roots).unwrap_or_default());
    let scanned = scan::scan(&roots, Options { read_git: false, ..Options::default() }, None);
    let found = scanned.projects.into_iter().map(|project| scan::folder_of(&project.path));
    Ok(found.chain(home.agent_folders()?).filter_map(|it| dunce::canonicalize(it).ok()).collect())
}

impl Trace {
    /// Its word in JSON, and its name for a person.
    pub fn kind(&self) -> (&'static str, &'static str) {
        match self {
            Self::Service(_) => ("service", "Service"),
            Self::Hooks(..) => ("hooks", "Agent's hooks"),
            Self::Mcp(..) => ("mcp_entry", "MCP entry"),
            Self::CommitHook(_) | Self::SecretsHook(_) => ("commit_hook", "Commit hook"),
            Self::Block { .. } => ("managed_block", "Managed block"),
        }
    }

    pub fn file(&self) -> PathBuf {
        match self {
            Self::Service(service) => service.file().into(),
            Self::Hooks(_, file) | Self::SecretsHook(file) => file.clone(),
            Self::Mcp(target, _) => target.file.clone(),
            Self::CommitHook(hook) => hook.real_file(),
            Self::Block { folder, file } => folder.join(file),
        }
    }

    pub async fn remove(&self, home: &Home, context: &Context) -> Result<(), Failure> {
        match self {
            Self::Service(service) => service.uninstall(&home.lock(&notify)?)?,
            Self::Hooks(hooks, _) => hooks.remove()?,
            Self::Mcp(target, entry) => {
                target.remove()?;
                if let Some(entry) = entry.as_ref().filter(|it| it.holds_key()) {
                    revoke_key(entry, context).await?;
                }
            }
            Self::CommitHook(hook) => hook.remove()?,
            Self::SecretsHook(_) => {
                let hint =
                    "Take out its `hangar secrets`, or commits fail once the program is gone";
                return Err(Failure::new(Exit::Failed, "This hook is your own", hint));
            }
            Self::Block { folder, file } => hangar_instructions::remove_blocks(folder, file)
                .map_err(|error| Failure::new(Exit::Failed, &error, error.hint()))?,
        }
        Ok(())
    }
}

async fn revoke_key(entry: &Installed, context: &Context) -> Result<(), Failure> {
    if let Some(client) = keyless_client(context).ok().and_then(|client| entry.client(&client))
        && client.health().await.is_err()
    {
        return Err(Failure::new(
            Exit::Failed,
            "The entry is gone, but its key is still in force, since the server does not answer",
            "When that next runs, revoke it with `hangar agent-keys revoke`",
        ));
    }
    revoke(entry, context).await;
    Ok(())
}
