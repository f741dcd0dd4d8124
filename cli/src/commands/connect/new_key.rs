//! `hangar agent-key`.

use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use hangar_agents::{Connection, KEY_VARIABLE, Program};
use hangar_api::agent_keys::{AgentKey, CreatedAgentKey, NewAgentKey};
use hangar_client::Client;
use hangar_local::TokenFile;
use serde::Serialize;

use super::install::{self, Install};
use super::keys::reach;
use super::survey::{Installed, Survey, install_command};
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, printable, warn};
use crate::views::words::shown;

#[derive(clap::Args)]
#[command(mut_arg("http", |it| it.requires("install")), mut_arg("protect", |it| it.requires("install")))]
pub struct Args {
    /// The agent's name. With --install: claude-code, codex, gemini, opencode, cursor or claude-desktop
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    name: String,
    /// Put the key in that agent's settings on this machine, and do not show it
    #[arg(long)]
    install: bool,
    /// Limit the key to this project, and install it in the project's folder [default: this folder]
    #[arg(long, num_args = 0..=1, default_missing_value = ".", value_parser = NonEmptyStringValueParser::new())]
    project: Option<String>,
    /// Limit the key to these projects, wherever it is installed
    #[arg(long, value_name = "PROJECT", value_delimiter = ',', value_parser = NonEmptyStringValueParser::new())]
    only: Vec<String>,
    /// The machine that the agent runs on [default: this one]
    #[arg(long, value_name = "NAME", conflicts_with = "install")]
    machine: Option<String>,
    #[command(flatten)]
    options: install::Options,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    created: CreatedAgentKey,
    /// Where this machine reaches MCP.
    url: String,
    /// Null without `--install`.
    installed: Option<install::Report>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let program = args.install.then(|| super::program(&args.name)).transpose()?;
    let client = context.client(TokenFile::Operator)?;
    let machine = match args.machine {
        Some(machine) => machine,
        None => context.machine_in_catalog().await.unwrap_or_else(hangar_local::machine_name),
    };
    let mut projects = Vec::new();
    for typed in args.project.iter().chain(&args.only) {
        projects.push(ProjectArg::from(typed.clone()).slug(&client).await?);
    }
    let mut install = None;
    if let Some(program) = program {
        let folder = match args.project.zip(projects.first()) {
            Some((typed, slug)) => Some(folder(typed, slug, &machine, &client).await?),
            None => None,
        };
        let target = install::target(program, folder.as_deref())?;
        install = Some(Install::rehearse(target, client.server(), &args.options, context)?);
    }
    projects.sort();
    projects.dedup();

    let name = Program::named(&args.name).map_or(args.name, |it| it.name().to_owned());
    let holders = holders(&name, &machine, install.as_ref(), &client, context).await?;
    let wanted = NewAgentKey { name, machine: Some(machine), projects };
    let created = client.create_agent_key(&wanted).await?;
    if let Some(install) = &install {
        install.write(&created.token, context).map_err(|it| stranded(it, install, &created))?;
    }
    settle(&holders, install.as_ref(), &created, &client).await;

    let is_for_project = install.as_ref().is_some_and(|it| it.target.folder.is_some());
    let installed = install.map(|install| install.finish(context));
    let report = Report { created, url: client.server().mcp_url(), installed };
    context.report(&report, |Report { created, url, installed }| match installed {
        Some(installed) => installed.text(Some(described(created)), is_for_project),
        None => introduce(created, url),
    })
}

async fn folder(
    typed: String,
    slug: &str,
    machine: &str,
    client: &Client,
) -> Result<PathBuf, Failure> {
    let typed = ProjectArg::from(typed);
    let candidates = if typed.is_path() {
        vec![typed.as_sent()]
    } else {
        let checkouts = client.project(slug).await?.checkouts.into_iter();
        checkouts.filter(|it| it.machine == machine).map(|it| it.path).collect()
    };
    let found = candidates.into_iter().find(|path| Path::new(path).is_dir());
    found.map(PathBuf::from).ok_or_else(|| {
        let message = format!("`{slug}` has no such folder on this machine");
        Failure::new(Exit::Refused, message, "Give --project the path of its folder")
    })
}

/// The settings here that hold a key of this same agent, with that key.
async fn holders(
    name: &str,
    machine: &str,
    install: Option<&Install>,
    client: &Client,
    context: &Context,
) -> Result<Vec<(Installed, AgentKey)>, Failure> {
    let mut entries = Survey::take(context).installed;
    if let Some(Install { target, .. }) = install
        && entries.iter().all(|it| it.target != *target)
    {
        entries.extend(Installed::at(target)?);
    }
    let keys = client.agent_keys().await?.items;
    let is_theirs = |key: &&AgentKey| {
        key.agent.name.to_lowercase() == name.to_lowercase()
            && key.agent.machine.as_deref() == Some(machine)
    };
    let mut holders = Vec::new();
    for entry in entries {
        let id = entry.session(client).await.map(|session| session.token_id);
        let key = keys.iter().filter(is_theirs).find(|key| Some(key.id) == id);
        holders.extend(key.map(|key| (entry, key.clone())));
    }
    Ok(holders)
}

/// Leaves no settings with a key that has just ended, and no key in force that no settings hold.
async fn settle(
    holders: &[(Installed, AgentKey)],
    install: Option<&Install>,
    created: &CreatedAgentKey,
    client: &Client,
) {
    let is_overwritten = |it: &Installed| install.is_some_and(|new| new.target == it.target);
    for (holder, AgentKey { id, projects, .. }) in holders {
        let (file, is_in_force) =
            (shown(&holder.target.file), holder.session(client).await.is_some());
        if is_overwritten(holder) {
            let is_only_copy = holders.iter().filter(|(_, other)| other.id == *id).count() == 1;
            if is_in_force && is_only_copy {
                match client.revoke_token(*id).await {
                    Ok(()) => {
                        terminal::note(&printable(&format!("Revoked key {id}, which {file} held")))
                    }
                    Err(error) => {
                        let step = format!("Run `hangar agent-keys revoke {id}`");
                        warn(
                            &format!("The key that {file} held is still in force: {error}"),
                            &step,
                        );
                    }
                }
            }
            if !projects.is_empty() && created.key.projects.is_empty() {
                let step =
                    format!("To keep the limit, install again with --only {}", projects.join(","));
                warn("The earlier key was limited, and this one sees all projects", &step);
            }
        } else if created.rotated && !is_in_force {
            let renewed = Connection { key: created.token.clone(), ..holder.connection.clone() };
            if install.is_some() && holder.target.install(&renewed).is_ok() {
                terminal::note(&printable(&format!(
                    "{file} held the same key, and has the new one"
                )));
            } else {
                let step = format!("Run `{}`", install_command(&holder.target));
                warn(&format!("{file} holds the key that this one replaces"), &step);
            }
        }
    }
}

/// The file has changed since its rehearsal, and the old key has already ended.
fn stranded(failure: Failure, install: &Install, created: &CreatedAgentKey) -> Failure {
    let ended = if created.rotated { ", and the earlier one has ended" } else { "" };
    let message = format!("{}. The new key may not be installed{ended}", failure.message);
    let hint = format!("{}. Then run `{}`", failure.hint, install_command(&install.target));
    Failure::new(Exit::Failed, message, hint)
}

fn described(created: &CreatedAgentKey) -> String {
    let replaced = if created.rotated { "; it replaces the earlier one" } else { "" };
    format!("Number {}, for {}{replaced}", created.key.id, reach(&created.key))
}

/// Tells of the key on stderr, and returns it alone.
fn introduce(created: &CreatedAgentKey, url: &str) -> String {
    terminal::note(&printable(&format!("{}: {}.", created.key.label, described(created))));
    terminal::note(&format!(
        "It is the bearer token for {url}, or {KEY_VARIABLE} for `hangar mcp`, and is shown only this once:"
    ));
    created.token.expose().to_owned()
}
