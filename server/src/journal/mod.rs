//! The journal: what agents say they did. An entry is never edited.

mod read;
mod write;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::journal::{JournalEntry, JournalQuery};
use hangar_memory::search::Search;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::read::{find, newest, serial, visit};
pub use self::write::{
    MAX_DETAILS_CHARS, MAX_FILE_CHARS, MAX_FILES, MAX_SUMMARY_CHARS, NewEntry, append,
};
use crate::Server;
use crate::access::Reader;
use crate::authorship::{self, Family};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Query;
use crate::http::paging::{cut_page, page_size};

pub const MAX_QUERY_CHARS: usize = 500;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_journal))
}

pub fn parse_search(field: &str, typed: &str) -> ApiResult<Search> {
    match typed.chars().count() {
        length if length > MAX_QUERY_CHARS => {
            Err(authorship::too_long(field, length, MAX_QUERY_CHARS))
        }
        _ => Search::parse(typed).ok_or_else(|| {
            ApiError::invalid(field, "it holds no word").with_hint("Give words or quoted phrases")
        }),
    }
}

/// List or search the journal, newest first
#[utoipa::path(get, path = "/api/journal", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(JournalQuery), responses((status = OK, body = Page<JournalEntry>)))]
async fn list_journal(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<JournalQuery>,
) -> ApiResult<Json<Page<JournalEntry>>> {
    let size = page_size(query.limit)?;
    let typed = query.q.filter(|typed| !typed.trim().is_empty());
    let search = typed.map(|typed| parse_search("q", &typed)).transpose()?;
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let filters = || {
        let mut conditions = Family::conditions(family.as_ref(), "journal");
        conditions.add_if("kind = ?", query.kind.map(|kind| kind.to_string()));
        let by_agent = "agent_id IN (SELECT id FROM agents WHERE lower(name) = lower(?))";
        conditions.add_if(by_agent, query.agent.clone());
        conditions
    };
    let (mut counted, mut conditions) = (filters(), filters());
    counted.add_if("words @@ ?::tsquery", search.as_ref().map(Search::query));
    let total = db.count("journal", &counted).await?;
    if let Some(cursor) = &query.cursor {
        conditions.add_if("serial < ?", Some(serial(&db, family.as_ref(), cursor).await?));
    }
    let entries = newest(&db, conditions, search.as_ref(), size + 1).await?;
    Ok(Json(cut_page(entries, size, total, |entry| entry.id.clone())))
}
