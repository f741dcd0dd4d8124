//! Checks of what agents can reach, and of the settings that hold their keys.

use std::path::Path;

use hangar_agents::{KEY_VARIABLE, Route};
use hangar_api::access::Role;
use hangar_api::notes::NoteChange;
use hangar_api::refusal::RefusalCode;
use hangar_client::Client;
use hangar_client::Error::{Refused, Unexpected};
use hangar_local::TokenFile;
use serde_json::{Value, json};

use super::{Check, Checked, Report, Verdict, failed, ok, warning};
use crate::commands::connect::keyless_client;
use crate::commands::connect::survey::{Installed, Survey, git_warning, install_command};
use crate::commands::memory;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure};
use crate::views::words::shown;

/// No note has it, so that a broken gate would approve nothing.
const NO_SUCH_NOTE: &str = "doctor";

impl Report {
    pub(super) async fn examine_agents(&mut self, context: &Context) {
        let is_sound = |it: &Check| it.name == "server" && it.finding.result != Verdict::Failed;
        let mut stranger =
            keyless_client(context).ok().filter(|_| self.checks.iter().any(is_sound));
        // That check only warns of a server that is stopped.
        if let Some(client) = &stranger
            && client.health().await.is_err()
        {
            stranger = None;
        }
        let Survey { installed, faults } = Survey::take(context);
        for (target, error) in faults {
            self.add(target.program.id(), failed(&error, error.hint()));
        }
        let mut agent = None;
        for entry in &installed {
            let client = stranger.as_ref().and_then(|stranger| entry.client(stranger));
            self.add(entry.target.program.id(), settings(entry, client.as_ref()).await);
            if let Some(stranger) = &stranger
                && agent.is_none()
                && entry.session(stranger).await.is_some()
            {
                agent = client;
            }
        }
        let Some(stranger) = stranger else { return };
        // Only an operator is told.
        if let Ok(owner) = context.client(TokenFile::Operator)
            && let Ok(totals) = owner.proposal_totals().await
        {
            for (what, next) in memory::warnings(totals.quarantined, totals.quota) {
                self.add("memory", warning(what, next));
            }
        }
        self.add("mcp", refuses(&stranger).await);
        let given = || context::variable(KEY_VARIABLE).map(|key| stranger.with_token(key.into()));
        self.add("approval", cannot_approve(agent.or_else(given).as_ref()).await);
    }
}

fn tools_request() -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" })
}

async fn refuses(stranger: &Client) -> Checked {
    let url = stranger.server().mcp_url();
    match stranger.mcp(&tools_request(), None).await {
        Err(Refused(refusal)) if refusal.code == RefusalCode::Unauthenticated => {
            ok(format!("{url} refuses a caller without a key"))
        }
        Ok(_) => failed(
            format!("{url} answers a caller without a key"),
            "Look for a proxy in front of it that adds one",
        ),
        Err(error @ Unexpected { .. }) => {
            warning(error, "Update the server, and have any proxy pass /mcp on to it")
        }
        Err(error) => Err(error.into()),
    }
}

async fn cannot_approve(agent: Option<&Client>) -> Checked {
    let Some(agent) = agent else {
        return ok("Untried, since no agent here has a key in force");
    };
    match agent.approve(NO_SUCH_NOTE, &NoteChange::default()).await {
        Err(Refused(refusal)) if refusal.code == RefusalCode::WrongRole => {
            ok("An agent's key is refused when it tries to approve a note")
        }
        Err(Refused(refusal)) if refusal.code == RefusalCode::Unauthenticated => {
            failed(format!("{KEY_VARIABLE} is not in force"), "Unset it, or give it a new key")
        }
        Ok(_) | Err(Refused(_)) => failed(
            "An agent's key got past the check for who may approve a note",
            format!("See that {KEY_VARIABLE} is an agent's key, and that no proxy replaces it"),
        ),
        Err(error) => Err(error.into()),
    }
}

/// `client` has the entry's key, if the entry leads to the server under examination.
async fn settings(entry: &Installed, client: Option<&Client>) -> Checked {
    let (target, file) = (&entry.target, shown(&entry.target.file));
    let renew = format!("Run `{}`", install_command(target));
    if entry.holds_key() && target.is_shared() {
        let hint = format!("Run `chmod 600` on `{}`", target.file.display());
        return failed(format!("Other accounts may read the key in {file}"), hint);
    }
    if let Route::Bridge { command, .. } = &entry.connection.route
        && Path::new(command).is_absolute()
        && !Path::new(command).is_file()
    {
        return failed(format!("{file} starts `{command}`, which is gone"), renew);
    }
    let state = match client {
        Some(client) => works(client, &file, renew).await?,
        None if entry.holds_key() => "its server was not asked".into(),
        None => "its key comes from elsewhere".into(),
    };
    match target.in_git().filter(|_| entry.holds_key()).as_ref().map(git_warning) {
        Some((risk, step)) => warning(risk, step),
        None => ok(format!("{file}: {state}")),
    }
}

async fn works(client: &Client, file: &str, renew: String) -> Result<String, Failure> {
    let fault = |detail: String| Failure::new(Exit::Failed, detail, &renew);
    match client.session().await {
        Ok(session) if session.role == Role::Agent => {}
        Ok(session) => {
            let (role, label) = (session.role, session.label);
            return Err(fault(format!(
                "{file} holds the {role} token `{label}`, which you should revoke"
            )));
        }
        Err(Refused(refusal)) if refusal.code == RefusalCode::Unauthenticated => {
            return Err(fault(format!("The key in {file} is not in force")));
        }
        Err(error) => return Err(error.into()),
    }
    let listed = client.mcp(&tools_request(), None).await?.unwrap_or_default();
    let tools = listed["result"]["tools"].as_array().map_or(0, Vec::len);
    Ok(format!("its key is in force, and gets {tools} tools"))
}
