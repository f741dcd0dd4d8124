//! What the owner said of their taste, with the exact words.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::criteria::{MAX_REFERENT_CHARS, Observation, ObservationKind, ObservationQuery};
use hangar_api::provenance::Quote;
use hangar_api::studies::Candidate;
use hangar_memory::taste::topic_of;
use hangar_memory::visible::visible;
use jiff::Timestamp;
use tokio_postgres::Row;

use crate::Server;
use crate::access::Reader;
use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::capture::Consents;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};

fn columns() -> String {
    format!(
        "seen.*, (SELECT agent FROM captured_sessions WHERE captured_sessions.id = source), {PROJECT_COLUMNS}"
    )
}

fn from() -> String {
    format!("taste_observations AS seen {}", authorship::join_project("seen"))
}

fn read(row: &Row) -> ApiResult<Observation> {
    Ok(Observation {
        id: row.try_get("id")?,
        kind: row.word("kind")?,
        referent: row.try_get("referent")?,
        topic: row.try_get("topic")?,
        quotes: row.try_get("quotes")?,
        agent: row.word("agent")?,
        session: row.try_get("source")?,
        project: authorship::project_name(row)?,
        at: row.try_get("at")?,
    })
}

/// List the Twin's observations, newest first
#[utoipa::path(get, path = "/api/twin/observations", tag = "twin", security(("token" = ["operator", "viewer"])),
    params(ObservationQuery), responses((status = OK, body = Page<Observation>)))]
pub async fn list_observations(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<ObservationQuery>,
) -> ApiResult<Json<Page<Observation>>> {
    let order = Order::by("observations", "-seen.serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let (db, mut conditions) =
        (server.database.connection().await?, Family::conditions(None, "seen"));
    conditions.add("NOT is_withdrawn");
    conditions.add_if("topic = ?", query.topic);
    let total = db.count("taste_observations AS seen", &conditions).await?;
    let select = paging.select(&columns(), &from(), &mut conditions);
    paging.page(&db.rows(&select, &conditions.params()).await?, total, read).map(Json)
}

/// Those of `ids` that still count, newest first.
pub async fn cited(db: &impl Sql, ids: &Vec<String>) -> ApiResult<Vec<Observation>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let select = format!(
        "SELECT {} FROM {} WHERE seen.id = ANY ($1) AND NOT is_withdrawn ORDER BY at DESC",
        columns(),
        from()
    );
    db.rows(&select, &[ids]).await?.iter().map(read).collect()
}

/// One that may go to a model.
pub struct Usable {
    pub observation: Observation,
    pub is_new: bool,
    pub stored_at: Timestamp,
}

/// Those of each topic that has a new one, where the grant still holds. By topic, and newest first.
pub async fn usable_observations(db: &impl Sql) -> ApiResult<Vec<Usable>> {
    let select = format!(
        "SELECT {} FROM {} WHERE NOT is_withdrawn AND home.excluded_at IS NULL
           AND topic IN (SELECT topic FROM taste_observations WHERE NOT is_synthesised AND NOT is_withdrawn)
         ORDER BY topic, is_synthesised, at DESC",
        columns(),
        from()
    );
    let (rows, mut usable) = (db.rows(&select, &[]).await?, Vec::new());
    let consents = if rows.is_empty() { Consents::default() } else { Consents::load(db).await? };
    for row in rows {
        let observation = read(&row)?;
        if consents.allowed(observation.agent, row.try_get("home_id")?).periods.twin.is_some() {
            let is_new = !row.try_get::<_, bool>("is_synthesised")?;
            usable.push(Usable { observation, is_new, stored_at: row.try_get("stored_at")? });
        }
    }
    Ok(usable)
}

/// One for each session that it quotes. Returns whether any is new.
pub async fn keep_observation(
    db: &impl Sql,
    candidate: &Candidate,
    quotes: &[Quote],
) -> ApiResult<bool> {
    let referent = authorship::line("referent", &candidate.text, MAX_REFERENT_CHARS)?;
    let topic = candidate.topic.as_deref().and_then(topic_of).unwrap_or_else(|| "other".to_owned());
    let (kind, mut is_new): (ObservationKind, _) = (candidate.kind, false);
    let insert = "
        INSERT INTO taste_observations (id, source, project_id, kind, referent, topic, quotes, at)
        SELECT $1, id, project_id, $3, $4, $5, $6, $7 FROM captured_sessions
        WHERE id = $2 AND NOT EXISTS (SELECT FROM taste_observations WHERE source = $2 AND topic = $5 AND quotes = $6)";
    for first in quotes {
        let own = quotes.iter().filter(|it| it.source == first.source);
        let texts =
            Vec::from_iter(own.map(|it| hangar_secrets::redact(&visible(&it.text)).into_owned()));
        let (id, at) = (
            authorship::new_id('b')?,
            first.at.ok_or_else(|| ApiError::invalid("quotes", "it has no time"))?,
        );
        is_new |= db
            .run(insert, &[&id, &first.source, &kind.to_string(), &referent, &topic, &texts, &at])
            .await?
            > 0;
    }
    Ok(is_new)
}
