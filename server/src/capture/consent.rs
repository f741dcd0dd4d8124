//! The owner allows and revokes.

use axum::Json;
use axum::extract::State;
use hangar_api::consent::{
    ConsentAction, ConsentChange, ConsentList, FACTS_NOTICE, Grant, ProjectConsent,
    RECEIPTS_NOTICE, SourceConsent, TurnConsent,
};
use hangar_api::programs::AgentProgram;
use hangar_memory::consent::Setting;
use jiff::Timestamp;
use serde_json::json;
use strum::VariantArray;

use super::consents::{self, Consents};
use crate::access::{Approver, Reader};
use crate::audit::{self, chain};
use crate::authorship::{self, PROJECT_COLUMNS};
use crate::catalog::slugs;
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::offers::generation;
use crate::{Server, studies};

/// Read what may be read of each agent's history
#[utoipa::path(get, path = "/api/memory/consent", tag = "memory", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = ConsentList)))]
pub async fn get_consent(_: Reader, State(server): State<Server>) -> ApiResult<Json<ConsentList>> {
    list(&server.database.connection().await?).await.map(Json)
}

async fn list(db: &impl Sql) -> ApiResult<ConsentList> {
    let consents = Consents::load(db).await?;
    let homes = format!(
        "SELECT {PROJECT_COLUMNS} FROM projects AS home JOIN listings ON project_id = id WHERE id = ANY ($1) ORDER BY name_key"
    );
    let homes = db.rows(&homes, &[&Vec::from_iter(consents.homes())]).await?;
    let source = |&agent: &AgentProgram| {
        let mut projects = Vec::new();
        for row in &homes {
            let allowed = consents.allowed(agent, row.try_get("home_id")?);
            let project = authorship::project_name(row)?;
            projects.extend(
                allowed.is_own.then_some(ProjectConsent { project, capture: allowed.notice }),
            );
        }
        let mut turns = Vec::new();
        for grant in Grant::OF_TURNS {
            let all = consents.setting(agent, grant, None).notice > 0;
            let mut consent = TurnConsent { grant, all, on: Vec::new(), off: Vec::new() };
            for row in &homes {
                let setting = consents.setting(agent, grant, row.try_get("home_id")?);
                let list = if setting.notice > 0 { &mut consent.on } else { &mut consent.off };
                list.extend(setting.is_own.then_some(row.try_get::<_, String>("home_slug")?));
            }
            turns.push(consent);
        }
        let allowed_at = consents.sources.get(&agent).copied();
        Ok(SourceConsent {
            agent,
            allowed_at,
            capture: consents.everywhere(agent).notice,
            projects,
            turns,
        })
    };
    Ok(ConsentList { items: AgentProgram::VARIANTS.iter().map(source).collect::<ApiResult<_>>()? })
}

/// Allow or revoke the reading of an agent's history
///
/// What was captured stays. What a worker has read and not yet sent is refused from now on, and
/// the studies of turns that may no longer be read are cancelled, even those that were paid for.
#[utoipa::path(post, path = "/api/memory/consent", tag = "memory", security(("token" = ["operator"])),
    request_body = ConsentChange, responses((status = OK, body = ConsentList)))]
pub async fn change_consent(
    Approver(actor): Approver,
    State(server): State<Server>,
    Body(change): Body<ConsentChange>,
) -> ApiResult<Json<ConsentList>> {
    let notice = checked_notice(&change)?;
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let project_id = match &change.project {
        Some(slug) => Some(slugs::follow(&db, slug).await?),
        None => None,
    };
    let (agent, now) = (change.agent.to_string(), Timestamp::now());
    let consents = Consents::load(&db).await?;
    if change.action == ConsentAction::Allow
        && Grant::OF_TURNS.contains(&change.grant)
        && consents.setting(change.agent, Grant::Capture, project_id).notice == 0
    {
        return Err(consents::consent_required(change.agent));
    }
    for grant in consents::grants() {
        for (project, notice) in settings(&consents, &change, grant, project_id, notice) {
            consents::add(&db, change.agent, grant, Setting { project, notice, at: now }).await?;
        }
    }
    match (change.action, change.grant) {
        (ConsentAction::Allow, _) => {
            db.run("INSERT INTO sources VALUES ($1, $2) ON CONFLICT DO NOTHING", &[&agent, &now])
                .await?
        }
        (_, Grant::Source) => db.run("DELETE FROM sources WHERE agent = $1", &[&agent]).await?,
        _ => 0,
    };
    generation::advance(&db, project_id).await?;
    studies::void_lapsed(&db).await?;
    if change.action != ConsentAction::Allow && change.grant != Grant::Extract {
        studies::void_syntheses(&db, true).await?;
    }
    let details = json!({ "grant": change.grant, "notice": notice, "project": project_id });
    let operation = format!("consent.{}", change.action);
    let row = chain::append(&db, &actor, &operation, &agent, &details).await?;
    db.commit().await?;
    audit::anchor(&server, &mut connection, &row).await;
    list(&connection).await.map(Json)
}

/// The notice that the change sets: 0 for off, and none for no setting.
fn checked_notice(change: &ConsentChange) -> ApiResult<Option<u8>> {
    use ConsentAction::{Allow, Inherit, Revoke};
    let has_project = change.project.is_some();
    match (change.grant, change.action, change.notice) {
        (Grant::Source, ..) if has_project => {
            Err(ApiError::invalid("project", "a source is allowed for all projects or for none")
                .with_hint("Allow or revoke `capture` for the project"))
        }
        (grant, ..) if grant != Grant::Source && has_project == change.all => {
            Err(ApiError::invalid("project", "give either this or `all`"))
        }
        (_, Inherit, _) if !has_project => {
            Err(ApiError::invalid("project", "only a project can follow the setting for all"))
        }
        (Grant::Source, ..) | (_, Inherit, _) => Ok(None),
        (_, Revoke, _) => Ok(Some(0)),
        (grant, Allow, None | Some(1)) if grant != Grant::Capture => Ok(Some(1)),
        (Grant::Capture, Allow, Some(notice @ RECEIPTS_NOTICE..=FACTS_NOTICE)) => Ok(Some(notice)),
        (_, Allow, _) => {
            Err(ApiError::invalid("notice", "give the one that was read: 1, or 2 for `capture`"))
        }
    }
}

/// The rows that a change adds for one grant: a project, or none for all, and its notice.
fn settings(
    consents: &Consents,
    change: &ConsentChange,
    grant: Grant,
    project_id: Option<i64>,
    notice: Option<u8>,
) -> Vec<(Option<i64>, Option<u8>)> {
    let is_revoked = change.action == ConsentAction::Revoke;
    // Or allowing capture again, whose notice says that it is free, would start paid work.
    let ends_with_capture = is_revoked
        && change.grant == Grant::Capture
        && consents.setting(change.agent, grant, project_id).notice > 0;
    match project_id {
        // Every grant ends with its source. A project's own "off" stays.
        _ if change.grant == Grant::Source && is_revoked => {
            let own = consents.granted_projects(change.agent, grant).into_iter();
            own.map(|id| (Some(id), None)).chain([(None, Some(0))]).collect()
        }
        _ if change.grant != grant && !ends_with_capture => Vec::new(),
        None => vec![(None, notice)],
        // Also for the projects merged into it, since the strictest of their settings holds.
        Some(home) => {
            let merged = consents.members(home).into_iter().filter(|id| *id != home);
            merged.chain([home]).map(|id| (Some(id), notice)).collect()
        }
    }
}
