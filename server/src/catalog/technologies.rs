//! The technologies that this release knows by name.

use axum::Json;
use hangar_api::stack::{KnownTechnology, TechnologyList};
use hangar_catalog::technologies;

use crate::access::Reader;

/// List the technologies that Hangar can recognise
#[utoipa::path(get, path = "/api/technologies", tag = "catalog", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = TechnologyList)))]
pub async fn list_technologies(_: Reader) -> Json<TechnologyList> {
    let mut items: Vec<_> = technologies::all().map(|rule| named(rule.id.to_owned())).collect();
    items.sort_by_cached_key(|technology| technology.name.to_lowercase());
    Json(TechnologyList { items })
}

/// An id from a newer scanner stands for itself.
pub fn named(id: String) -> KnownTechnology {
    let rule = technologies::find(&id);
    let name = rule.map_or(id.as_str(), |rule| rule.name).to_owned();
    KnownTechnology { id, name, kind: rule.map(|rule| rule.kind).unwrap_or_default() }
}
