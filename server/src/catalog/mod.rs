//! The catalog as it is read: lists, totals, a project's page and what is at risk.

mod holdings;
pub mod icon;
pub mod list;
pub mod listing;
mod matches;
mod names;
mod overview;
pub mod project;
pub mod risks;
mod search;
pub mod slugs;
pub mod stored;
mod technologies;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list::list_projects))
        .routes(routes!(project::get_project))
        .routes(routes!(icon::get_icon))
        .routes(routes!(matches::match_projects))
        .routes(routes!(names::list_project_names))
        .routes(routes!(overview::get_overview))
        .routes(routes!(risks::list_risks))
        .routes(routes!(technologies::list_technologies))
}
