//! `hangar agent-keys`.

use clap::Subcommand;
use hangar_agents::Program;
use hangar_api::agent_keys::{AgentKey, AgentKeyList, KeyScope, KeyScopes};
use hangar_local::TokenFile;

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::table::{self, Column};
use crate::terminal::{Tone, printable};
use crate::views::words::{ago, count};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the keys in force; the default
    List,
    /// End a key at once; the agent's history stays
    Revoke {
        /// Its number, or its agent's name if that has one key
        key: String,
    },
    /// Let a key do more than the usual
    Allow(Scoping),
    /// Take that away again
    Deny(Scoping),
}

#[derive(clap::Args)]
struct Scoping {
    /// Its number, or its agent's name if that has one key
    key: String,
    #[arg(value_parser = crate::commands::one_of::<KeyScope>())]
    scope: KeyScope,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let keys = client.agent_keys().await?;
    let (Scoping { key, scope }, is_allowed) = match args.action {
        None | Some(Action::List) => return context.report(&keys, list),
        Some(Action::Revoke { key }) => {
            let key = pick(&keys.items, key.trim())?;
            client.revoke_token(key.id).await?;
            return context.report(key, |key| format!("Revoked `{}`.", printable(&key.label)));
        }
        Some(Action::Allow(scoping)) => (scoping, true),
        Some(Action::Deny(scoping)) => (scoping, false),
    };
    let key = pick(&keys.items, key.trim())?;
    let others = key.scopes.iter().copied().filter(|other| *other != scope);
    let scopes = KeyScopes { scopes: others.chain(is_allowed.then_some(scope)).collect() };
    let may = if is_allowed { "may now" } else { "may no longer" };
    context.report(&client.set_key_scopes(key.id, &scopes).await?, |key| {
        format!("`{}` {may} use the {scope} tools.", printable(&key.label))
    })
}

fn pick<'a>(keys: &'a [AgentKey], typed: &str) -> Result<&'a AgentKey, Failure> {
    if let Some(key) = keys.iter().find(|key| typed.parse() == Ok(key.id)) {
        return Ok(key);
    }
    let name = Program::named(typed).map_or(typed, |program| program.name()).to_lowercase();
    match Vec::from_iter(keys.iter().filter(|key| key.agent.name.to_lowercase() == name))[..] {
        [only] => Ok(only),
        [] => Err(Failure::new(
            Exit::Refused,
            format!("No key in force goes by `{typed}`"),
            "See `hangar agent-keys`",
        )),
        ref several => {
            let lines = several
                .iter()
                .map(|key| format!("\n  {:<6} {}, for {}", key.id, machine(key), reach(key)));
            let message = format!(
                "`{typed}` has {}:{}",
                count(several.len(), "key"),
                String::from_iter(lines)
            );
            Err(Failure::new(Exit::Refused, message, "Name one by its number"))
        }
    }
}

fn machine(key: &AgentKey) -> &str {
    key.agent.machine.as_deref().unwrap_or("any machine")
}

/// The projects that a key may see.
pub fn reach(key: &AgentKey) -> String {
    if key.projects.is_empty() { "all projects".into() } else { key.projects.join(", ") }
}

fn list(keys: &AgentKeyList) -> String {
    if keys.items.is_empty() {
        return "No agent has a key. `hangar agent-key CLIENT --install` connects one.".into();
    }
    let columns = [
        Column::new("Key").numeric(),
        Column::new("Agent").between(12, 40),
        Column::new("Machine").between(10, 30),
        Column::new("Projects").between(12, 60),
        Column::new("May also").optional(2),
        Column::new("Made").optional(1),
        Column::new("Last used"),
    ];
    let rows = keys.items.iter().map(|key| {
        [
            (Tone::Quiet, key.id.to_string()),
            (Tone::Strong, key.agent.name.clone()),
            (Tone::Plain, machine(key).to_owned()),
            (Tone::Plain, reach(key)),
            (Tone::Plain, Vec::from_iter(key.scopes.iter().map(KeyScope::to_string)).join(", ")),
            (Tone::Quiet, ago(key.created_at)),
            (Tone::Plain, key.last_used_at.map_or_else(|| "never".to_owned(), ago)),
        ]
    });
    table::render(columns, rows)
}
