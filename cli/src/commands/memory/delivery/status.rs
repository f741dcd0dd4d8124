use hangar_api::consent::SourceConsent;
use hangar_api::deliveries::{AgentStanding, MemoryStatus, ReceiptCounts, StatusQuery};
use hangar_api::hooks::HookState;
use hangar_api::notes::ProposalTotals;
use hangar_api::quota::QuotaLevel;
use hangar_client::Client;
use serde::Serialize;

use super::consent;
use crate::commands::memory::keeping;
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::table::{self, Column};
use crate::terminal::{Tone, printable};
use crate::views::words::{ago, bytes, number};

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    status: MemoryStatus,
    consent: Vec<SourceConsent>,
    quarantined: bool,
    quota: Option<QuotaLevel>,
}

pub async fn run(project: Option<String>, client: &Client, context: &Context) -> Outcome {
    let query = StatusQuery { project: optional_slug(project, client).await? };
    let (status, consent, ProposalTotals { quarantined, quota, .. }) =
        tokio::try_join!(client.memory_status(&query), client.consent(), client.proposal_totals())?;
    context.report(&Report { status, consent: consent.items, quarantined, quota }, text)
}

fn text(Report { status, consent, quarantined, quota }: &Report) -> String {
    let ReceiptCounts { full, partial, not_observed, unknown } = status.receipts;
    let [full, partial, not_observed, unknown, facts] =
        [full, partial, not_observed, unknown, status.facts].map(number);
    let mut parts = vec![format!(
        "Deliveries: {full} arrived whole, {partial} in part, {not_observed} not found, {unknown} unchecked.\n\
         Facts kept: {facts}."
    )];
    parts.splice(
        ..0,
        keeping::warnings(*quarantined, *quota)
            .map(|(what, next)| Tone::Warning.paint(&format!("{what}. {next}."))),
    );
    let columns = ["Agent", "Machine", "Hooks", "Last call", "Arrival verified", "History"];
    parts.push(match status.agents.is_empty() {
        true => {
            "No machine has reported an agent. `hangar hooks --install` connects them.".to_owned()
        }
        false => table::render(columns.map(Column::new), status.agents.iter().map(row)),
    });
    parts.extend(status.agents.iter().filter_map(|it| {
        let problem = it.hooks.as_ref()?.problem.as_ref()?;
        Some(printable(&format!("{} on {}: {problem}", it.agent.name(), it.machine)))
    }));
    parts.push(consent.iter().map(consent::standing).collect::<Vec<_>>().join("\n"));
    if consent.iter().all(|source| source.allowed_at.is_none()) {
        let allow = Tone::Command.paint("hangar memory allow AGENT capture --all");
        parts.push(format!("To check that memory arrives: {allow}"));
    }
    parts.join("\n\n")
}

fn row(standing: &AgentStanding) -> [(Tone, String); 6] {
    let (tone, hooks) = match standing.hooks.as_ref().map(|hooks| hooks.state) {
        Some(HookState::Installed) => (Tone::Good, "installed"),
        Some(HookState::NotInstalled) => (Tone::Plain, "not installed"),
        Some(HookState::AwaitingTrust) => (Tone::Warning, "await your trust"),
        Some(HookState::Disabled) => (Tone::Warning, "switched off"),
        Some(HookState::Broken) => (Tone::Bad, "broken"),
        Some(HookState::Blocked) => (Tone::Bad, "blocked"),
        Some(HookState::Other) | None => (Tone::Quiet, "unknown"),
    };
    let verified =
        standing.versions.iter().filter_map(|it| Some((it.verified_at?, &it.version))).max();
    let verified = match verified {
        Some((at, Some(version))) => (Tone::Good, format!("{}, in {version}", ago(at))),
        Some((at, None)) => (Tone::Good, ago(at)),
        None if standing.agent.has_receipt_site() => (Tone::Plain, "not yet".to_owned()),
        None => (Tone::Quiet, "cannot be".to_owned()),
    };
    [
        (Tone::Plain, standing.agent.name().to_owned()),
        (Tone::Plain, standing.machine.clone()),
        (tone, hooks.to_owned()),
        (Tone::Plain, standing.invoked_at.map_or_else(|| "never".to_owned(), ago)),
        verified,
        (Tone::Plain, standing.history.map(|size| bytes(size.bytes)).unwrap_or_default()),
    ]
}
