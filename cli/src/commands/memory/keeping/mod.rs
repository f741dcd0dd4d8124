//! What memory keeps: deletions, the quarantine, the quota, and memory as a file.

mod deletion;
mod quota;
mod reconcile;
mod transfer;

use clap::Subcommand;
use hangar_api::forgetting::DeletionAction;
use hangar_api::quota::QuotaLevel;
use hangar_client::Client;

use super::Paging;
use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Action {
    /// Stop serving and exporting something for good, and keep its text; it previews first
    Withdraw(deletion::Args),
    /// Erase something's text for good, so that no restore brings it back; it previews first
    Purge(deletion::Args),
    /// List the receipts of withdrawals and purges
    Deletions(Paging),
    /// Show why memory is in quarantine, and end that
    Reconcile,
    /// Show how much room memory takes, or change the limits
    Quota(quota::Args),
    /// Write a project's memory as JSON
    Export(transfer::ExportArgs),
    /// Add an export to a project; it previews first, since its notes count as approved
    Import(transfer::ImportArgs),
}

pub async fn run(action: Action, client: &Client, context: &Context) -> Outcome {
    match action {
        Action::Withdraw(args) => {
            deletion::run(DeletionAction::Withdraw, args, client, context).await
        }
        Action::Purge(args) => deletion::run(DeletionAction::Purge, args, client, context).await,
        Action::Deletions(paging) => deletion::list(paging, client, context).await,
        Action::Reconcile => reconcile::run(client, context).await,
        Action::Quota(args) => quota::run(args, client, context).await,
        Action::Export(args) => transfer::export(args, client, context).await,
        Action::Import(args) => transfer::import(args, client, context).await,
    }
}

/// What is amiss, each with its next step.
pub fn warnings(
    is_quarantined: bool,
    quota: Option<QuotaLevel>,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    let room = match quota {
        Some(QuotaLevel::Full) => Some("Memory's quota is full, so capture is paused"),
        Some(QuotaLevel::Warning) => Some("Memory takes over 80% of its quota"),
        Some(QuotaLevel::Fine) | None => None,
    };
    let quarantine =
        ("Memory is in quarantine, so agents get none", "Run `hangar memory reconcile`");
    is_quarantined
        .then_some(quarantine)
        .into_iter()
        .chain(room.map(|what| (what, "Run `hangar memory quota`")))
}
