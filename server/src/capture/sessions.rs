//! The owner's view of the sessions that were read, and of their facts.

use std::collections::HashMap;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::facts::{CapturedSession, Fact, FactQuery, FactTally, MAX_PATHS, SessionQuery};
use hangar_api::refusal::RefusalCode;
use tokio_postgres::Row;

use crate::Server;
use crate::access::Reader;
use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Path, Query};
use crate::http::paging::{Order, Paging};

/// List agents' sessions, the last active first
#[utoipa::path(get, path = "/api/memory/sessions", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(SessionQuery), responses((status = OK, body = Page<CapturedSession>)))]
pub async fn list_sessions(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<SessionQuery>,
) -> ApiResult<Json<Page<CapturedSession>>> {
    let rank = Some("-extract(epoch FROM last_at)::bigint");
    let order = Order { rank, ..Order::by("sessions", "-serial") };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let mut conditions = Family::conditions(family.as_ref(), "captured_sessions");
    conditions.add("EXISTS (SELECT FROM facts WHERE facts.session = captured_sessions.serial)");
    let total = db.count("captured_sessions", &conditions).await?;
    let page = paging.select(
        &format!("captured_sessions.*, machines.name AS machine, {PROJECT_COLUMNS}"),
        &format!(
            "captured_sessions JOIN machines ON machines.id = machine_id {}",
            authorship::join_project("captured_sessions")
        ),
        &mut conditions,
    );
    let select = format!(
        "SELECT page.*, (
             SELECT jsonb_object_agg(kind, count) FROM (
                 SELECT concat_ws(' ', happening->>'kind', happening->>'outcome') AS kind, count(*)
                 FROM facts WHERE session = page.serial GROUP BY 1) AS counted
         ) AS counts, array(
             SELECT DISTINCT jsonb_array_elements_text(happening->'paths') COLLATE \"C\" FROM facts
             WHERE session = page.serial AND happening->>'kind' = 'edit' ORDER BY 1 LIMIT {MAX_PATHS}
         ) AS edited FROM ({page}) AS page ORDER BY cursor_rank, cursor_id"
    );
    paging.page(&db.rows(&select, &conditions.params()).await?, total, session).map(Json)
}

fn session(row: &Row) -> ApiResult<CapturedSession> {
    let counts: HashMap<String, u32> = row.optional_json("counts")?.unwrap_or_default();
    let count = |kind| counts.get(kind).copied().unwrap_or(0);
    Ok(CapturedSession {
        id: row.try_get("id")?,
        agent: row.word("agent")?,
        version: row.try_get("version")?,
        machine: row.try_get("machine")?,
        project: authorship::project_name(row)?,
        first_at: row.try_get("first_at")?,
        last_at: row.try_get("last_at")?,
        tally: FactTally {
            reads: count("read"),
            edits: count("edit"),
            commands: count("command"),
            tests_passed: count("test_result pass"),
            tests_failed: count("test_result fail"),
            failures: count("failure"),
            commits: count("commit"),
            gaps: count("gap"),
        },
        edited: row.try_get("edited")?,
    })
}

/// List a session's facts, oldest first
#[utoipa::path(get, path = "/api/memory/sessions/{id}/facts", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path), FactQuery), responses((status = OK, body = Page<Fact>)))]
pub async fn list_facts(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
    Query(query): Query<FactQuery>,
) -> ApiResult<Json<Page<Fact>>> {
    let rank = Some("(extract(epoch FROM coalesce(at, stored_at)) * 1000)::bigint");
    let order = Order { rank, ..Order::by("facts", "serial") };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let found = db.row("SELECT serial FROM captured_sessions WHERE id = $1", &[&id]).await?;
    let found = found.ok_or_else(|| {
        let error = format!("No session has the id `{id}`");
        ApiError::new(RefusalCode::NotFound, error, "`hangar memory sessions` lists them")
    })?;
    let mut conditions = Conditions::default();
    conditions.add_if("session = ?", Some(found.try_get::<_, i64>(0)?));
    let total = db.count("facts", &conditions).await?;
    let select = paging.select("*", "facts", &mut conditions);
    let fact = |row: &Row| {
        Ok(Fact {
            record: row.try_get("record")?,
            index: u16::try_from(row.try_get::<_, i32>("index")?).map_err(ApiError::internal)?,
            at: row.try_get("at")?,
            what: row.json("happening")?,
        })
    };
    paging.page(&db.rows(&select, &conditions.params()).await?, total, fact).map(Json)
}
