//! Answers a hook.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::contract::{Contract, ContractItem, ContractStatus, Road, UnitSpan};
use hangar_api::hooks::{Expiring, HookEvent, HookOffer, HookReply, HookRequest, Recognition};
use hangar_api::predicates::Operation;
use hangar_catalog::paths;

use super::draw::{Occasion, Wanted};
use super::locate::locate;
use super::make::{Addressee, Made, make};
use super::setting::Setting;
use crate::access::OwnMachine;
use crate::capture::is_agents_id;
use crate::changes::Changed;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::{Server, forgetting};

const MAX_PATH_BYTES: usize = 4096;

/// Ask for the memory that a hook gives its agent
///
/// The offer is stored before it is sent.
#[utoipa::path(post, path = "/api/hooks/offers", tag = "memory", security(("token" = ["machine"])),
    request_body = HookRequest, responses((status = OK, body = HookReply)))]
pub async fn make_hook_offer(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(hook): Body<HookRequest>,
) -> ApiResult<(Extension<Changed>, Json<HookReply>)> {
    let hook = checked(hook)?;
    let mut db = server.database.connection().await?;
    let ((), place, standing) = tokio::try_join!(
        note_invocation(&db, &machine, &hook),
        locate(&db, machine.id, &hook),
        forgetting::standing_if_current(&server, &db),
    )?;
    let standing = match standing {
        Some(standing) => standing,
        None => forgetting::standing(&server, &mut db).await?,
    };
    let mut reply = HookReply {
        recognition: place.as_ref().map_or(Recognition::Unknown, |place| place.recognition),
        folder: place.as_ref().map(|place| place.folder.clone()),
        offer: None,
        copies_mark: Some(standing.copies_mark()),
    };
    if let Some(place) = place.filter(|place| place.recognition != Recognition::Excluded) {
        let files = hook.files.iter().filter_map(|file| paths::below(&place.folder, file));
        let files: Vec<String> =
            files.filter(|it| !it.contains(&"..")).map(|it| it.join("/")).collect();
        let occasion = Occasion {
            family: &place.family,
            slug: &place.slug,
            road: if hook.event == HookEvent::Edit { Road::Edit } else { Road::Start },
            program: Some(hook.agent),
            audience: hook.agent.into(),
            setting: Setting {
                checkout: (place.recognition == Recognition::Checkout).then_some(place.checkout_id),
                machine: Some(&machine.name),
                operation: (hook.event == HookEvent::Edit).then_some(Operation::Edit),
            },
            standing,
        };
        let wanted = Wanted::Work { files: &files, task: "", continuation: None };
        let made =
            make(&server, &mut db, occasion, Addressee::Hook(&machine, &hook), wanted).await?;
        if let Some(Made { contract, outgoing }) = made {
            reply.offer = Some(offer(contract));
            outgoing.sent();
        }
    }
    Ok((Extension(Changed::Nothing), Json(reply)))
}

/// An id of an odd shape costs the agent its receipt, and not its rules.
fn checked(mut hook: HookRequest) -> ApiResult<HookRequest> {
    let repository = hook.repository.iter();
    let folders = repository.flat_map(|it| [Some(&it.top), it.main.as_ref()]).flatten();
    let is_unfit = |path: &String| !paths::is_absolute(path) || path.len() > MAX_PATH_BYTES;
    if folders.chain([&hook.folder]).any(is_unfit) {
        return Err(ApiError::invalid(
            "folder",
            "folders are absolute, and of at most 4,096 bytes",
        ));
    }
    if !hook.session.iter().chain(&hook.subagent).all(|id| is_agents_id(id)) {
        (hook.session, hook.subagent) = (None, None);
    }
    Ok(hook)
}

/// Now and then is enough: a write for every call would make hooks queue on this row.
async fn note_invocation(db: &impl Sql, machine: &OwnMachine, hook: &HookRequest) -> ApiResult<()> {
    let note = "
        INSERT INTO machine_agents (machine_id, agent, invoked_at) SELECT $1, $2, now() WHERE NOT EXISTS (
            SELECT FROM machine_agents WHERE (machine_id, agent) = ($1, $2) AND invoked_at > now() - interval '1 minute')
        ON CONFLICT (machine_id, agent) DO UPDATE SET invoked_at = now()";
    Ok(db.run(note, &[&machine.id, &hook.agent.to_string()]).await.map(drop)?)
}

fn offer(Contract { contract_id, status, items, presentation, .. }: Contract) -> HookOffer {
    let expiring = |(item, span): (&ContractItem, &UnitSpan)| {
        Some(Expiring { start: span.start, end: span.end, last_day: item.valid_until? })
    };
    HookOffer {
        id: contract_id,
        may_keep: presentation.profile == Road::Start && status != ContractStatus::Unavailable,
        expiring: items.iter().zip(&presentation.spans).filter_map(expiring).collect(),
        text: presentation.text,
    }
}
