//! `hangar connect`: an agent's settings on this machine. None of it takes the operator's token.

use std::path::{Path, PathBuf};

use hangar_agents::settings::{self, Target};
use hangar_agents::{Connection, KEY_VARIABLE, Program};
use hangar_api::access::{Role, Secret};
use hangar_api::refusal::RefusalCode;
use hangar_client::Error::Refused;
use serde::Serialize;

use super::install::{self, Install, PLACEHOLDER};
use super::keyless_client;
use super::protect::{self, Protection};
use super::survey::{Installed, Survey};
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable, prompt, warn};
use crate::views::words::shown;

#[derive(clap::Args)]
#[command(mut_arg("http", |it| it.requires("client")))]
#[command(mut_arg("protect", |it| {
    it.requires("client").help("Only add the agent's own deny rules for the operator's token")
        .conflicts_with_all(["print", "remove", "http", "project"])
}))]
#[command(
    after_help = "Given only a CLIENT, it installs a key that was made elsewhere, such as on the \
    Agents screen. It takes that key from HANGAR_KEY, or else asks for it or reads a line."
)]
pub struct Args {
    /// claude-code, codex, gemini, opencode, cursor or claude-desktop
    client: Option<String>,
    /// Only print the entry, to add by hand
    #[arg(long, requires = "client")]
    print: bool,
    /// Take the entry out, and revoke its key
    #[arg(long, requires = "client", conflicts_with_all = ["print", "http"])]
    remove: bool,
    /// Call one tool with the installed key, as the agent would: TOOL [NAME=TEXT]…
    #[arg(long, value_name = "TOOL", num_args = 1.., requires = "client")]
    #[arg(conflicts_with_all = ["print", "remove", "http", "protect"])]
    call: Vec<String>,
    /// The settings of a project's folder, and not the user's [default: this folder]
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = ".", requires = "client")]
    project: Option<PathBuf>,
    #[command(flatten)]
    options: install::Options,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let Some(name) = &args.client else { return list(context) };
    let program = super::program(name)?;
    if args.options.protect {
        return protect::run(program, context);
    }
    let folder = args.project.as_deref().map(existing_folder).transpose()?;
    let target = install::target(program, folder.as_deref())?;
    if args.print {
        print(target, args.options.http, context)
    } else if args.remove {
        remove(&target, context).await
    } else if !args.call.is_empty() {
        super::trial::run(&target, &args.call, context).await
    } else {
        add(target, &args.options, context).await
    }
}

fn existing_folder(typed: &Path) -> Result<PathBuf, Failure> {
    dunce::canonicalize(typed).ok().filter(|folder| folder.is_dir()).ok_or_else(|| {
        let message = format!("`{}` is not a folder", typed.display());
        Failure::new(Exit::Refused, message, "Give --project the path of a project's folder")
    })
}

#[derive(Serialize)]
struct Printed {
    client: Program,
    file: PathBuf,
    /// The entry as a whole file, with a placeholder for the key.
    settings: String,
}

fn print(Target { program, file, .. }: Target, is_http: bool, context: &Context) -> Outcome {
    if is_http && !program.speaks_http() {
        return Err(settings::Error::NoHttp(program).into());
    }
    let client = is_http.then(|| keyless_client(context)).transpose()?;
    let route = install::route(client.as_ref().map(|client| client.server()), context)?;
    let settings = Connection { route, key: PLACEHOLDER.to_owned().into() }.snippet(program);
    context.report(&Printed { client: program, file, settings }, |printed| {
        terminal::note(&printable(&format!(
            "Merge this into {}, with the key from `hangar agent-key {}`:",
            shown(&printed.file),
            program.id()
        )));
        printed.settings.clone()
    })
}

async fn add(target: Target, options: &install::Options, context: &Context) -> Outcome {
    let client = keyless_client(context)?;
    let key = given_key(target.program)?;
    let refused = |message: String| {
        let hint = "Make one on the Agents screen, or with `hangar agent-key NAME`";
        Failure::new(Exit::Refused, message, hint)
    };
    let session = match client.with_token(key.clone()).session().await {
        Err(Refused(refusal)) if refusal.code == RefusalCode::Unauthenticated => {
            return Err(refused("The server does not know that key, or has revoked it".into()));
        }
        other => other?,
    };
    if session.role != Role::Agent {
        let role = session.role;
        return Err(refused(format!(
            "That token's role is {role}, and only an agent's key is installed"
        )));
    }
    let is_for_project = target.folder.is_some();
    let install = Install::rehearse(target, client.server(), options, context)?;
    install.write(&key, context)?;
    let key = format!("Number {}, {}", session.token_id, session.label);
    context.report(&install.finish(context), |report| report.text(Some(key), is_for_project))
}

fn given_key(program: Program) -> Result<Secret, Failure> {
    let given =
        context::variable(KEY_VARIABLE).or_else(|| prompt::secret("The agent's key (not shown)"));
    let key = given.as_deref().unwrap_or_default().trim_start_matches('\u{feff}').trim();
    (!key.is_empty()).then(|| key.to_owned().into()).ok_or_else(|| {
        let hint = format!(
            "Set {KEY_VARIABLE}, or make a key with `hangar agent-key {} --install`",
            program.id()
        );
        Failure::new(Exit::Refused, "No key was given", hint)
    })
}

#[derive(Serialize)]
struct Removed {
    client: Program,
    file: PathBuf,
    /// Whether there was an entry.
    removed: bool,
    revoked: bool,
}

async fn remove(target: &Target, context: &Context) -> Outcome {
    let _lock = context.home()?.lock_agents()?;
    let found = Installed::at(target)?;
    let mut revoked = false;
    if let Some(found) = &found {
        target.remove()?;
        let others = Survey::take(context).installed;
        match others.iter().find(|other| other.connection.key == found.connection.key) {
            Some(other) => terminal::note(&printable(&format!(
                "The key stays in force, since {} holds it too",
                shown(&other.target.file)
            ))),
            None => revoked = revoke(found, context).await,
        }
    }
    let (name, file) = (target.program.name(), printable(&shown(&target.file)));
    let report = Removed {
        client: target.program,
        file: target.file.clone(),
        removed: found.is_some(),
        revoked,
    };
    context.report(&report, |report| match (report.removed, revoked) {
        (false, _) => format!("{file} has no entry of Hangar's."),
        (true, true) => format!("Took Hangar out of {file}, and revoked the key of {name}."),
        (true, false) => format!("Took Hangar out of {file}."),
    })
}

pub async fn revoke(found: &Installed, context: &Context) -> bool {
    let mut is_revoked = false;
    if let Some(client) = keyless_client(context).ok().and_then(|client| found.client(&client)) {
        is_revoked = match client.session().await {
            // Any other role's token may be in use elsewhere.
            Ok(session) => session.role == Role::Agent && client.revoke_own_token().await.is_ok(),
            Err(Refused(refusal)) if refusal.code == RefusalCode::Unauthenticated => {
                terminal::note(
                    "The key in it was not in force. `hangar agent-keys` lists those that are",
                );
                return false;
            }
            Err(_) => false,
        };
    }
    if !is_revoked {
        let step = "Revoke it on the Agents screen, or with `hangar agent-keys revoke`";
        warn("Its key could not be revoked from here, and may still be in force", step);
    }
    is_revoked
}

#[derive(Serialize)]
struct Listed {
    client: Program,
    file: PathBuf,
    transport: &'static str,
    server: Option<String>,
    deny_rules: Protection,
}

fn list(context: &Context) -> Outcome {
    let Survey { installed, faults } = Survey::take(context);
    faults.iter().for_each(|(_, error)| warn(&error.to_string(), &error.hint()));
    let listed = Vec::from_iter(installed.into_iter().map(|found| Listed {
        client: found.target.program,
        transport: install::transport(&found.connection.route),
        server: found.server().map(|server| server.as_str().to_owned()),
        deny_rules: protect::state(found.target.program, context),
        file: found.target.file,
    }));
    context.report(&listed, |listed| {
        if listed.is_empty() {
            return "No agent is connected here. `hangar agent-key CLIENT --install` connects one."
                .into();
        }
        table::render(
            ["Agent", "Settings", "Over", "Server", "Deny rules"].map(Column::new),
            listed.iter().map(row),
        )
    })
}

fn row(listed: &Listed) -> [(Tone, String); 5] {
    let (tone, rules) = match listed.deny_rules {
        Protection::Present { .. } => (Tone::Good, "yes"),
        Protection::Missing => (Tone::Warning, "no"),
        Protection::NotApplicable => (Tone::Quiet, "-"),
    };
    [
        (Tone::Strong, listed.client.name().to_owned()),
        (Tone::Plain, shown(&listed.file)),
        (Tone::Plain, listed.transport.to_owned()),
        (Tone::Plain, listed.server.clone().unwrap_or_else(|| "unknown".into())),
        (tone, rules.to_owned()),
    ]
}
