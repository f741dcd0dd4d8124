//! Makes two projects one.

use axum::Json;
use axum::extract::State;
use hangar_api::curation::Merge;
use hangar_api::projects::Project;

use super::belongings;
use crate::Server;
use crate::access::Operator;
use crate::capture::Regrouping;
use crate::catalog::{listing, project, slugs};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};

/// Merge another project into this one
///
/// This one's corrections stay, and the other's fill the gaps. The other's slug leads here from
/// now on. Sending it again changes nothing.
#[utoipa::path(post, path = "/api/projects/{slug}/merge", tag = "catalog", security(("token" = ["operator"])),
    params(("slug" = String, Path)), request_body = Merge, responses((status = OK, body = Project)))]
pub async fn merge_projects(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
    Body(merge): Body<Merge>,
) -> ApiResult<Json<Project>> {
    let mut db = server.database.connection().await?;
    let transaction = super::begin(&mut db).await?;
    let into = slugs::find(&transaction, &slug).await?.project_id;
    if merge.from == slug {
        return Err(ApiError::invalid("from", "a project cannot be merged into itself")
            .with_hint("Name two different projects"));
    }
    let from = slugs::find(&transaction, &merge.from).await?.project_id;
    if from != into {
        super::take(&transaction, &vec![from, into]).await?;
        let regrouping = Regrouping::begin(&transaction, &[from, into]).await?;
        belongings::hand_over(&transaction, from, into).await?;
        regrouping.finish(&transaction, &[into]).await?;
        listing::refresh(&transaction, from).await?;
        listing::refresh(&transaction, into).await?;
    }
    transaction.commit().await?;
    super::settle(&mut db).await?;
    project::page(&mut db, &slug).await.map(Json)
}
