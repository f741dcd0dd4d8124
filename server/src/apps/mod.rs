//! The machines' optional apps, and the videos that the first one makes.

mod files;
pub mod videos;

use axum::Json;
use axum::extract::State;
use hangar_api::apps::{AppList, MachineApps};
use tokio_postgres::Row;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::machines::worker::IS_ONLINE;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_apps))
        .routes(routes!(videos::request_video))
        .routes(routes!(videos::delete_video))
        .routes(routes!(files::get_file))
}

/// List each machine's apps
///
/// A job of the kind `app` changes one.
#[utoipa::path(get, path = "/api/apps", tag = "apps", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = AppList)))]
async fn list_apps(_: Reader, State(server): State<Server>) -> ApiResult<Json<AppList>> {
    Ok(Json(AppList { items: by_machine(&server.database.connection().await?).await? }))
}

pub async fn by_machine(db: &impl Sql) -> ApiResult<Vec<MachineApps>> {
    let select = format!(
        "SELECT name, {IS_ONLINE} AS is_online, apps FROM machines JOIN workers ON machine_id = id WHERE retired_at IS NULL ORDER BY name"
    );
    let read = |row: &Row| {
        Ok(MachineApps {
            machine: row.try_get("name")?,
            online: row.try_get("is_online")?,
            apps: row.json("apps")?,
        })
    };
    db.rows(&select, &[]).await?.iter().map(read).collect()
}
