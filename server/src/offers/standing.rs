//! What is known to work for each agent program on each machine.

use std::collections::BTreeMap;
use std::fmt::Debug;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use hangar_api::capture::SourcesReport;
use hangar_api::deliveries::{AgentStanding, MemoryStatus, ReceiptCounts, StatusQuery};
use hangar_api::hooks::HooksReport;
use hangar_api::programs::AgentProgram;
use serde::Serialize;
use tokio_postgres::Row;
use tokio_postgres::types::Json as Jsonb;

use crate::Server;
use crate::access::{OwnMachine, Reader};
use crate::authorship::Family;
use crate::changes::Changed;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::http::input::{Body, Query};

const MOST_VERSIONS: usize = 5;

/// Count the receipts, and say what is verified for each agent
#[utoipa::path(get, path = "/api/memory/status", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(StatusQuery), responses((status = OK, body = MemoryStatus)))]
pub async fn get_memory_status(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<StatusQuery>,
) -> ApiResult<Json<MemoryStatus>> {
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let offers = Family::conditions(family.as_ref(), "offers");
    let counts = ["full", "partial", "not_observed", "unknown"]
        .map(|it| format!("count(*) FILTER (WHERE reception = '{it}') AS \"{it}\""));
    let counts = format!("SELECT {} FROM offers WHERE {}", counts.join(", "), offers.sql());
    let counts = db.one(&counts, &offers.params()).await?;
    let facts = "facts JOIN captured_sessions ON captured_sessions.serial = facts.session";
    let facts = db.count(facts, &Family::conditions(family.as_ref(), "captured_sessions")).await?;
    Ok(Json(MemoryStatus {
        receipts: ReceiptCounts {
            full: counts.count("full")?,
            partial: counts.count("partial")?,
            not_observed: counts.count("not_observed")?,
            unknown: counts.count("unknown")?,
        },
        facts: u32::try_from(facts).unwrap_or(u32::MAX),
        agents: agents(&db).await?,
    }))
}

pub async fn agents(db: &impl Sql) -> ApiResult<Vec<AgentStanding>> {
    let agents = format!(
        "SELECT name, machine_agents.*, (
             SELECT jsonb_agg(jsonb_build_object('version', nullif(version, ''), 'invoked_at', invoked_at, 'verified_at', verified_at))
             FROM (SELECT * FROM agent_versions WHERE (machine_id, agent) = (machine_agents.machine_id, machine_agents.agent)
                   ORDER BY invoked_at DESC NULLS LAST, version DESC LIMIT {MOST_VERSIONS}) AS latest) AS versions
         FROM machine_agents JOIN machines ON id = machine_id
         WHERE retired_at IS NULL AND (invoked_at IS NOT NULL OR (hooks->'found')::bool OR (history->'files')::bigint > 0)
         ORDER BY name, agent"
    );
    db.rows(&agents, &[]).await?.iter().map(standing).collect()
}

fn standing(row: &Row) -> ApiResult<AgentStanding> {
    Ok(AgentStanding {
        machine: row.try_get("name")?,
        agent: row.word("agent")?,
        hooks: row.optional_json("hooks")?,
        invoked_at: row.try_get("invoked_at")?,
        versions: row.optional_json("versions")?.unwrap_or_default(),
        history: row.optional_json("history")?,
    })
}

type Reported = ApiResult<(StatusCode, Extension<Changed>)>;

/// Report how a machine's hooks stand
#[utoipa::path(put, path = "/api/worker/hooks", tag = "worker", security(("token" = ["machine"])),
    request_body = HooksReport, responses((status = NO_CONTENT)))]
pub async fn report_hooks(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(report): Body<HooksReport>,
) -> Reported {
    keep(&server, &machine, "hooks", report.items.into_iter().map(|it| (it.agent, it)).collect())
        .await
}

/// Report the sizes of a machine's agent histories
#[utoipa::path(put, path = "/api/worker/sources", tag = "worker", security(("token" = ["machine"])),
    request_body = SourcesReport, responses((status = NO_CONTENT)))]
pub async fn report_sources(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(report): Body<SourcesReport>,
) -> Reported {
    keep(&server, &machine, "history", report.items.iter().map(|it| (it.agent, it.size)).collect())
        .await
}

async fn keep(
    server: &Server,
    machine: &OwnMachine,
    column: &str,
    items: BTreeMap<AgentProgram, impl Serialize + Debug + Send + Sync>,
) -> Reported {
    let keep = format!(
        "INSERT INTO machine_agents (machine_id, agent, {column}) SELECT $1, * FROM jsonb_each($2)
         ON CONFLICT (machine_id, agent) DO UPDATE SET {column} = excluded.{column}
         WHERE machine_agents.{column} IS DISTINCT FROM excluded.{column}"
    );
    let db = server.database.connection().await?;
    let is_news = db.run(&keep, &[&machine.id, &Jsonb(&items)]).await? > 0;
    let changed = if is_news { Changed::Machines } else { Changed::Nothing };
    Ok((StatusCode::NO_CONTENT, Extension(changed)))
}
