//! Writing a key into an agent's settings, for `agent-key --install` and `connect`.

use std::path::{Path, PathBuf};

use hangar_agents::settings::{Entry, InGit, Places, Target};
use hangar_agents::{Connection, ENTRY, Program, Route, SERVER_VARIABLE};
use hangar_api::access::Secret;
use hangar_client::ServerUrl;
use hangar_local::{AgentsLock, CA_VARIABLE};
use serde::Serialize;

use super::protect::{self, Protection};
use super::survey::{HOME_VARIABLE, git_warning};
use crate::context::{self, Context};
use crate::failure::{Exit, Failure};
use crate::terminal::{self, Tone, warn};
use crate::views::words::shown;

pub const PLACEHOLDER: &str = "hangar_PASTE_YOUR_KEY_HERE";

#[derive(clap::Args)]
pub struct Options {
    /// Have the agent call the server's address itself, and not through `hangar mcp`
    #[arg(long)]
    pub http: bool,
    /// Add the agent's own deny rules for the operator's token [default: ask; with --yes, no]
    #[arg(long)]
    pub protect: bool,
}

/// An install that is known to be possible, and waits only for its key.
pub struct Install {
    pub target: Target,
    route: Route,
    is_protected: bool,
    lock: AgentsLock,
}

#[derive(Serialize)]
pub struct Report {
    client: Program,
    file: PathBuf,
    /// `stdio` or `http`.
    transport: &'static str,
    /// Where the agent was given leave to call the tools, if that is another file.
    permissions_file: Option<PathBuf>,
    /// Null if git would not track the key.
    in_git: Option<InGit>,
    deny_rules: Protection,
}

pub fn target(program: Program, folder: Option<&Path>) -> Result<Target, Failure> {
    Ok(match folder {
        Some(folder) => Places::for_project(program, folder)?,
        None => Places::from_environment()?.for_user(program),
    })
}

/// The bridge, unless an address to call is given.
pub fn route(http: Option<&ServerUrl>, context: &Context) -> Result<Route, Failure> {
    if let Some(server) = http {
        return Ok(Route::Http { url: server.mcp_url() });
    }
    // An agent starts the bridge with few of this shell's variables, and in another folder.
    let home = context.home()?;
    let authority = context::ca_variable().and_then(|file| std::path::absolute(file).ok());
    let variables = [
        (HOME_VARIABLE, (!home.is_default()).then(|| text(home.path())).transpose()?),
        (SERVER_VARIABLE, context.server.clone()),
        (CA_VARIABLE, authority.as_deref().map(text).transpose()?),
    ];
    let variables = variables.into_iter().filter_map(|(name, it)| Some((name.to_owned(), it?)));
    Ok(Route::Bridge { command: text(&own_path()?)?, variables: variables.collect() })
}

fn own_path() -> Result<PathBuf, Failure> {
    hangar_worker::own_path().map_err(|error| {
        Failure::new(Exit::Refused, format!("hangar cannot find itself: {error}"), "Add --http")
    })
}

fn text(path: &Path) -> Result<String, Failure> {
    path.to_str().map(str::to_owned).ok_or_else(|| {
        let message = format!("`{}` is not UTF-8, so no settings file can name it", path.display());
        Failure::new(Exit::Refused, message, "Rename it, or add --http")
    })
}

impl Install {
    pub fn rehearse(
        target: Target,
        server: &ServerUrl,
        options: &Options,
        context: &Context,
    ) -> Result<Self, Failure> {
        let route = route(options.http.then_some(server), context)?;
        let lock = context.home()?.lock_agents()?;
        target
            .rehearse(&Connection { route: route.clone(), key: PLACEHOLDER.to_owned().into() })?;
        if target.entry()? == Some(Entry::Foreign) {
            let file = shown(&target.file);
            context.require(&format!("{file} has another server named `{ENTRY}`. Replace it?"))?;
        }
        if options.protect {
            protect::rules(target.program, context)?.are_missing()?;
        }
        Ok(Self { target, route, is_protected: options.protect, lock })
    }

    pub fn write(&self, key: &Secret, context: &Context) -> Result<(), Failure> {
        self.target.install(&Connection { route: self.route.clone(), key: key.clone() })?;
        if let Some(folder) = &self.target.folder
            && let Err(error) = context.home()?.remember_agent_folder(folder, &self.lock)
        {
            warn(&format!("`hangar doctor` will not find these settings: {error}"), &error.hint());
        }
        Ok(())
    }

    /// Warns of git, and offers the deny rules.
    pub fn finish(self, context: &Context) -> Report {
        let Self { target, route, is_protected, lock } = self;
        drop(lock);
        let in_git = target.in_git();
        if let Some((risk, step)) = in_git.as_ref().map(git_warning) {
            warn(&risk, &step);
        }
        Report {
            client: target.program,
            transport: transport(&route),
            deny_rules: protect::offer(target.program, is_protected, context),
            file: target.file,
            permissions_file: target.permissions,
            in_git,
        }
    }
}

pub fn transport(route: &Route) -> &'static str {
    match route {
        Route::Http { .. } => "http",
        Route::Bridge { .. } => "stdio",
    }
}

impl Report {
    /// `key` says what the key is good for.
    pub fn text(&self, key: Option<String>, is_for_project: bool) -> String {
        let name = self.client.name();
        let headline = format!("{} {name} is connected", Tone::Good.paint("✓"));
        let summary = terminal::fields(
            headline,
            [
                ("Settings", Some(shown(&self.file))),
                ("Allowed", self.permissions_file.as_deref().map(shown)),
                ("Key", key),
                ("Rules", self.deny_rules.text(self.client)),
            ],
        );
        let needs_trust = is_for_project && self.client != Program::OpenCode;
        let trust =
            if needs_trust { " in that folder, and trust the folder if it asks" } else { "" };
        format!("{summary}\n\nRestart {name}{trust}. It then has the tool `hangar_context`.")
    }
}
