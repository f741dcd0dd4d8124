//! The advisories that the catalog's projects have, and the owner's word on them.

mod dismissals;
mod list;
mod totals;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;
use crate::catalog::slugs;
use crate::database::sql::{Conditions, Sql};
use crate::http::error::ApiResult;
use crate::packages::IS_SHOWN;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list::list_advisories))
        .routes(routes!(totals::get_totals))
        .routes(routes!(dismissals::list_advisory_dismissals, dismissals::dismiss_advisory))
        .routes(routes!(dismissals::restore_advisory))
}

/// The listings that a query covers: one project's, even if hidden, or all that are shown.
async fn covering(db: &impl Sql, slug: Option<&str>) -> ApiResult<Conditions> {
    let mut conditions = Conditions::default();
    match slug {
        Some(slug) => conditions
            .add_if("live_checkout_id = ?", Some(slugs::find(db, slug).await?.live_checkout_id)),
        None => conditions.add(IS_SHOWN),
    }
    Ok(conditions)
}
