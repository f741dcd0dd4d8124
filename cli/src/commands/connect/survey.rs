//! Hangar's entries in the settings of this machine's agents.

use std::path::Path;

use hangar_agents::settings::{self, Entry, InGit, Places, Target};
use hangar_agents::{Connection, Program, Route, SERVER_VARIABLE};
use hangar_api::access::{Role, Session};
use hangar_api::scan::Os;
use hangar_catalog::shell::Shell;
use hangar_client::{Client, ServerUrl};
use hangar_local::Home;

use crate::context::Context;
use crate::views::words::shown;

pub const HOME_VARIABLE: &str = "HANGAR_HOME";

#[derive(Clone)]
pub struct Installed {
    pub target: Target,
    pub connection: Connection,
}

#[derive(Default)]
pub struct Survey {
    pub installed: Vec<Installed>,
    /// The files that name Hangar and cannot be read.
    pub faults: Vec<(Target, settings::Error)>,
}

impl Survey {
    /// Looks in the user's settings, and in the projects that this home has installed into.
    pub fn take(context: &Context) -> Self {
        let places = Places::from_environment();
        let folders = context.home().ok().and_then(|home| home.agent_folders().ok());
        let mut survey = Self::default();
        for program in Program::ALL {
            let own = places.iter().map(|places| places.for_user(program));
            let projects =
                folders.iter().flatten().filter_map(|it| Places::for_project(program, it).ok());
            for target in own.chain(projects) {
                match Installed::at(&target) {
                    Ok(found) => survey.installed.extend(found),
                    Err(error) if target.mentions_hangar() => survey.faults.push((target, error)),
                    Err(_) => {}
                }
            }
        }
        survey
    }
}

impl Installed {
    pub fn at(target: &Target) -> Result<Option<Self>, settings::Error> {
        Ok(match target.entry()? {
            Some(Entry::Own(connection)) => Some(Self { target: target.clone(), connection }),
            _ => None,
        })
    }

    /// The server that the entry leads to.
    pub fn server(&self) -> Option<ServerUrl> {
        let address = match &self.connection.route {
            Route::Http { url } => url.trim_end_matches('/').strip_suffix("/mcp")?.to_owned(),
            Route::Bridge { variables, .. } => {
                let value = |name| variables.iter().find(|it| it.0 == name).map(|it| it.1.clone());
                let home = Home::locate(value(HOME_VARIABLE).map(Into::into)).ok();
                value(SERVER_VARIABLE).or_else(|| home?.server_url().ok()?)?
            }
        };
        ServerUrl::parse(&address).ok()
    }

    /// Whether the key is in the file itself, and not in a variable that the agent fills in.
    pub fn holds_key(&self) -> bool {
        let key = self.connection.key.expose();
        !key.is_empty() && !key.contains(['$', '{'])
    }

    /// `client` with this entry's key, if that is its server: a key is shown to no other.
    pub fn client(&self, client: &Client) -> Option<Client> {
        let is_theirs = self.server().is_some_and(|it| it.is_same_server(client.server()));
        (is_theirs && self.holds_key()).then(|| client.with_token(self.connection.key.clone()))
    }

    /// Whose the key is, if it is an agent's and in force.
    pub async fn session(&self, client: &Client) -> Option<Session> {
        self.client(client)?.session().await.ok().filter(|session| session.role == Role::Agent)
    }
}

fn argument(path: &Path) -> String {
    Shell::from(Os::current()).argument(&path.to_string_lossy())
}

/// The command that gives these settings a new key.
pub fn install_command(target: &Target) -> String {
    let project = target.folder.as_ref().map(|folder| format!(" --project {}", argument(folder)));
    format!("hangar agent-key {} --install{}", target.program.id(), project.unwrap_or_default())
}

/// What git would do with the key, and how to stop it.
pub fn git_warning(InGit { repository, path, is_tracked }: &InGit) -> (String, String) {
    let file = shown(&repository.join(path));
    let pattern = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let ignore = format!("`/{pattern}` to {}", shown(&repository.join(".gitignore")));
    match is_tracked {
        Some(true) => (
            format!("git tracks {file}, so the next commit could publish the key"),
            format!(
                "Run `git -C {} rm --cached {}` and add {ignore}. If the key was committed, replace it",
                argument(repository),
                argument(path)
            ),
        ),
        Some(false) => (
            format!("git does not ignore {file}, so a commit could publish the key"),
            format!("Add {ignore}"),
        ),
        None => (
            format!("{file} holds the key, and git could not be asked whether it would track it"),
            format!("Add {ignore}, if nothing ignores it yet"),
        ),
    }
}
