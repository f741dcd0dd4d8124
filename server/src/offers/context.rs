//! A context: one recipient in one session of an agent, in one project.

use hangar_api::contract::UnitRef;
use hangar_api::hooks::{HookEvent, HookRequest};
use tokio_postgres::Row;

use crate::access::AgentCaller;
use crate::authorship::{self, Family};
use crate::database::sql::{Columns, Param, Sql};
use crate::http::error::ApiResult;

#[derive(Clone)]
pub struct Context {
    pub id: String,
    /// It rises whenever the agent may have lost what it was given.
    pub generation: Option<u32>,
}

/// Locks the hook's context until the transaction ends, so that two edits take turns.
pub async fn enter(
    db: &impl Sql,
    machine_id: i64,
    project_id: i64,
    hook: &HookRequest,
) -> ApiResult<Option<Context>> {
    let Some(session) = &hook.session else { return Ok(None) };
    // Or two starts in different projects would each wait for the other's row.
    db.run("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", &[session]).await?;
    // An agent that has changed folder loses what it had of the other projects too.
    let enter = "
        WITH others AS (
            UPDATE contexts SET generation = generation + 1
            WHERE $7 > 0 AND (machine_id, agent, session, recipient) = ($2, $3, $4, $5) AND project_id <> $6)
        INSERT INTO contexts (id, machine_id, agent, session, recipient, project_id) VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (machine_id, agent, session, recipient, project_id)
        DO UPDATE SET generation = contexts.generation + $7, invoked_at = now()
        RETURNING id, generation";
    let params: &[&dyn Param] = &[
        &authorship::new_id('x')?,
        &machine_id,
        &hook.agent.to_string(),
        session,
        &hook.subagent.as_deref().unwrap_or_default(),
        &project_id,
        &i64::from(hook.event != HookEvent::Edit),
    ];
    let context = |row: Row| {
        Ok(Context { id: row.try_get("id")?, generation: Some(row.count("generation")?) })
    };
    db.row(enter, params).await?.map(context).transpose()
}

/// The one that an agent names over MCP. A wrong name costs it the link, and not its rules.
pub async fn named(
    db: &impl Sql,
    agent: &AgentCaller,
    family: &Family,
    id: Option<&str>,
    generation: Option<usize>,
) -> ApiResult<Option<Context>> {
    let Some(id) = id else { return Ok(None) };
    let select = "
        SELECT generation FROM contexts JOIN machines ON machines.id = machine_id
        WHERE contexts.id = $1 AND project_id = ANY ($2) AND coalesce(name = $3, true)";
    let Some(row) = db.row(select, &[&id, &family.ids, &agent.machine]).await? else {
        return Ok(None);
    };
    let reached = 1..=row.count("generation")?;
    let generation = generation.and_then(|it| it.try_into().ok()).filter(|it| reached.contains(it));
    Ok(Some(Context { id: id.to_owned(), generation }))
}

/// What the edit hook has given in this generation.
pub async fn offered(db: &impl Sql, context: &Context) -> ApiResult<Vec<UnitRef>> {
    let select = "
        SELECT DISTINCT kind, unit_id, revision FROM offers JOIN offer_units ON offer = serial
        WHERE context_id = $1 AND context_generation = $2 AND road = 'edit' AND attempt <> 'failed'";
    let rows = db.rows(select, &[&context.id, &context.generation.map(i64::from)]).await?;
    rows.iter().map(super::list::unit_ref).collect()
}
