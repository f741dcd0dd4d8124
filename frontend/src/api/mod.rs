//! The server's routes, and the hooks that load them. No other module makes a request.

mod agent_keys;
pub mod apps;
mod cache;
mod capture;
mod changes;
mod checks;
mod client;
mod curation;
mod decode;
mod delivery;
mod error;
mod handoff;
mod inquiries;
mod machines;
mod memory;
mod notifications;
mod packages;
mod paged;
mod remote;
mod runs;
mod spend;
mod storage;
mod studies;
pub mod twin;

use std::rc::Rc;

use hangar_api::Page;
use hangar_api::access::{
    CreatedToken, NewSigninLink, NewToken, Session, Signin, SigninLink, TokenList,
};
use hangar_api::corrections::{CorrectionPatch, Corrections};
use hangar_api::dependencies::DependencyQuery;
use hangar_api::families::{CatalogFamily, FamilyQuery};
use hangar_api::origin::{OwnerIdentities, OwnerStatement};
use hangar_api::packages::CheckedDependency;
use hangar_api::projects::{Overview, Project, ProjectCard, ProjectNames, ProjectQuery};
use hangar_api::risk::{CheckoutAtRisk, RiskQuery};
use hangar_api::stack::TechnologyList;

pub use self::agent_keys::{agent_keys, create_agent_key, set_agent_key_scopes};
pub use self::capture::{captured_sessions, change_consent, consent, session_facts};
use self::changes::Topic;
pub use self::changes::use_changes;
pub use self::checks::{
    add_check, cancel_commitment, case, change_check, commitment, commitments, fulfil_commitment,
    incidents, judge, remove_check, try_check, use_checks, write_commitment,
};
pub use self::client::{Get, on_session_end};
pub use self::curation::{exclude, exclusions, mark, merge, readmit, split, use_brief};
pub use self::delivery::{
    decision, decisions, dismiss_decision, memory_deliveries, memory_delivery, memory_status,
    restore_decision, revise_decision, use_preview, write_decision,
};
pub use self::error::ApiError;
pub use self::handoff::{Relayed, Silence, hand_off, handoffs, use_conversations, use_dry_run};
pub use self::inquiries::{
    Asked, Inquirer, asset_totals, assets, disk, disk_totals, dismiss, dismissals, instructions,
    secret_totals, secrets, undismiss, use_inquirer,
};
pub use self::machines::{
    cancel_job, create_job, create_machine_code, job, jobs, machines, retire_machine, watch,
};
pub use self::memory::{
    add_task, approve, audit_log, change_note, change_task, discard_note, journal, note, note_room,
    notes, proposal_totals, proposals, reject, tasks, undo_decision, verify_audit_log, write_note,
};
pub use self::notifications::{
    Snoozable, channels, deliveries, end_snooze, remove_channel, save_channel, snooze, snoozes,
    test_channel,
};
pub use self::packages::{
    advisories, advisory_dismissals, advisory_totals, dismiss_advisory, is_looking_up,
    package_uses, packages, request_pass, restore_advisory, sbom_address, use_enrichment,
};
pub use self::paged::{Listed, Paged, use_paged};
pub use self::remote::{Action, Remote, refresh, use_action, use_once, use_remote};
pub use self::runs::{create_runs, discard_run, runs, use_run, waiting_runs};
pub use self::spend::{change_spend, describe, remove_descriptions, spend};
pub use self::storage::{
    backup_address, backup_contents, backups, change_quota, delete, delete_backup, deletions,
    export_address, import, preview_deletion, quarantine, quota, reconcile, restore_backup,
    take_backup, upload_backup,
};
pub use self::studies::{bridge, retry_job, study};
use crate::navigation::with_query;

fn segment(name: &str) -> String {
    js_sys::encode_uri_component(name).into()
}

pub fn session() -> Get<Session> {
    Get::new("/api/session")
}

pub fn overview() -> Get<Overview> {
    Get::new("/api/overview")
}

pub fn projects(query: &ProjectQuery) -> Get<Page<ProjectCard>> {
    Get::new(with_query("/api/projects", query))
}

pub fn project_names() -> Get<ProjectNames> {
    Get::new("/api/project-names")
}

pub fn project(slug: &str) -> Get<Project> {
    Get::new(format!("/api/projects/{}", segment(slug)))
}

/// Keeps a project that was reached by an old slug, so that its own address shows it at once.
pub fn remember(found: &Rc<Project>) {
    cache::put(&project(&found.slug).address, found.clone());
}

pub fn dependencies(slug: &str, query: &DependencyQuery) -> Get<Page<CheckedDependency>> {
    Get::new(with_query(&format!("{}/dependencies", project(slug).address), query))
}

pub fn copies(query: &FamilyQuery) -> Get<Page<CatalogFamily>> {
    Get::new(with_query("/api/copies", query))
}

pub fn technologies() -> Get<TechnologyList> {
    Get::new("/api/technologies")
}

pub fn owner() -> Get<OwnerIdentities> {
    Get::new("/api/owner")
}

pub fn risks(query: &RiskQuery) -> Get<Page<CheckoutAtRisk>> {
    Get::new(with_query("/api/risks", query))
}

pub fn tokens() -> Get<TokenList> {
    Get::new("/api/tokens")
}

pub async fn sign_in(code: String) -> Result<Session, ApiError> {
    client::post("/api/signin", &Signin { code: code.into() }).await
}

pub async fn sign_out() -> Result<(), ApiError> {
    client::command(client::Method::POST, "/api/signout").await?;
    client::end_session();
    Ok(())
}

pub async fn create_token(token: NewToken) -> Result<CreatedToken, ApiError> {
    client::post("/api/tokens", &token).await
}

pub async fn revoke_token(id: i64) -> Result<(), ApiError> {
    client::command(client::Method::DELETE, &format!("/api/tokens/{id}")).await
}

pub async fn create_signin_link(link: NewSigninLink) -> Result<SigninLink, ApiError> {
    client::post("/api/signin-links", &link).await
}

pub async fn correct(slug: &str, patch: &CorrectionPatch) -> Result<(), ApiError> {
    let page = project(slug).address;
    let address = format!("{page}/corrections");
    client::submit::<Corrections>(client::Method::PATCH, &address, patch).await?;
    cache::clear();
    // Loaded before the form lets go of what was typed, so that the old words never show.
    if let Ok(corrected) = project(slug).send().await {
        cache::put(&page, Rc::new(corrected));
    }
    Ok(())
}

pub async fn state_owner(statement: OwnerStatement) -> Result<OwnerIdentities, ApiError> {
    client::post("/api/owner", &statement).await.inspect(|_| cache::clear())
}
