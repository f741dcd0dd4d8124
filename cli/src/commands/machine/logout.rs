use hangar_api::refusal::RefusalCode;
use hangar_client::{Error, ServerUrl};
use hangar_local::service::Service;
use hangar_local::{Home, TokenFile};
use serde::Serialize;

use super::state;
use crate::context::{self, Context};
use crate::failure::{Failure, Outcome};
use crate::terminal::{notify, printable};

#[derive(Default, Serialize)]
struct Report {
    /// Null if it had joined none.
    url: Option<String>,
    machine: Option<String>,
    removed_service: bool,
    /// Whether the server revoked the tokens.
    revoked: bool,
}

pub async fn run(context: &Context) -> Outcome {
    let home = context.home()?;
    let mut report = Report::default();
    if let Some(joined) = home.config()?.and_then(|config| config.joined) {
        context.require(&format!("Leave {}? Joining it again takes a new code.", joined.server))?;
        let lock = home.lock(&notify)?;
        if let Some(service) = Service::installed(&home) {
            service.uninstall(&lock)?;
            report.removed_service = true;
        }
        state::stop_unmanaged_worker(&home, &lock)?;
        // A server that is gone for good must not keep a machine from leaving.
        report.revoked = revoke(&joined.server, &home).await.is_ok();
        home.leave(&lock)?;
        (report.url, report.machine) = (Some(joined.server), Some(joined.machine));
    }
    context.report(&report, text)
}

async fn revoke(server: &str, home: &Home) -> Result<(), Failure> {
    let client = context::connect(ServerUrl::parse(server)?, None, Some(home))?;
    for file in TokenFile::ALL {
        let Some(token) = home.read_token(file)? else { continue };
        match client.with_token(token).revoke_own_token().await {
            Err(Error::Refused(refusal)) if refusal.code == RefusalCode::Unauthenticated => {}
            revoked => revoked?,
        }
    }
    Ok(())
}

fn text(report: &Report) -> String {
    let (Some(url), Some(machine)) = (&report.url, &report.machine) else {
        return "This machine has joined no server.".into();
    };
    let retire = format!("run `hangar machines retire {}` as its operator", printable(machine));
    let rest = if report.revoked {
        format!("Its catalog keeps this machine's projects. To mark them missing, {retire}.")
    } else {
        format!("The tokens are gone from here, but not revoked. To revoke them, {retire}.")
    };
    format!("Left {}.\n{rest}", printable(url))
}
