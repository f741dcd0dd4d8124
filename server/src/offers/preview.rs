//! Shows the owner what an agent would get.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::contract::{Contract, MAX_TASK_CHARS, Preview, Road};
use hangar_api::predicates::Operation;
use hangar_api::programs::AgentProgram;

use super::draw::{Occasion, Wanted, checked_files};
use super::setting::Setting;
use crate::access::Reader;
use crate::authorship::{self, Family};
use crate::catalog::slugs;
use crate::changes::Changed;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::{Server, forgetting};

/// Preview what an agent would get
///
/// As if it worked in the live checkout. Nothing is recorded.
#[utoipa::path(post, path = "/api/memory/preview", tag = "memory", security(("token" = ["operator", "viewer"])),
    request_body = Preview, responses((status = OK, body = Contract)))]
pub async fn preview_memory(
    _: Reader,
    State(server): State<Server>,
    Body(preview): Body<Preview>,
) -> ApiResult<(Extension<Changed>, Json<Contract>)> {
    let files = checked_files(preview.files.iter().map(String::as_str))?;
    let task = preview.task.as_deref().unwrap_or_default().trim();
    if task.chars().count() > MAX_TASK_CHARS {
        return Err(authorship::too_long("task", task.chars().count(), MAX_TASK_CHARS));
    }
    let road = preview.road.unwrap_or(
        match (task.is_empty() && preview.operation.is_none(), files.is_empty()) {
            (false, _) => Road::Mcp,
            (true, false) => Road::Edit,
            (true, true) => Road::Start,
        },
    );
    // A hook knows no task, and at a start no file.
    let (files, task) = match road {
        Road::Start => (&[][..], ""),
        Road::Edit => (&files[..], ""),
        Road::Mcp => (&files[..], task),
        Road::Other => return Err(ApiError::invalid("road", "it takes start, edit or mcp")),
    };
    let mut db = server.database.connection().await?;
    let family = Family::of(&db, slugs::follow(&db, &preview.project).await?).await?;
    let program = preview.agent.unwrap_or(AgentProgram::ClaudeCode);
    let live = "
        SELECT checkouts.id, machines.name FROM listings JOIN checkouts ON checkouts.id = live_checkout_id
        JOIN machines ON machines.id = machine_id WHERE listings.project_id = $1";
    let live = db.row(live, &[&family.id]).await?;
    let setting = Setting {
        checkout: live.as_ref().map(|row| row.try_get(0)).transpose()?,
        machine: live.as_ref().map(|row| row.try_get(1)).transpose()?,
        operation: match road {
            Road::Edit => Some(Operation::Edit),
            Road::Mcp => preview.operation,
            Road::Start | Road::Other => None,
        },
    };
    let occasion = Occasion {
        setting,
        standing: forgetting::standing(&server, &mut db).await?,
        family: &family,
        slug: &preview.project,
        road,
        program: (road != Road::Mcp).then_some(program),
        audience: program.into(),
    };
    let (terms, wanted) =
        (occasion.terms(&db, None).await?, Wanted::Work { files, task, continuation: None });
    Ok((Extension(Changed::Nothing), Json(occasion.draw(&db, wanted, &[], terms).await?.contract)))
}
