//! Agents' keys: tokens that name an agent, and perhaps the only projects that it may see.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hangar_api::access::Secret;
use hangar_api::agent_keys::{
    Agent, AgentKey, AgentKeyList, CreatedAgentKey, KeyScope, KeyScopes, NewAgentKey,
};
use hangar_api::refusal::RefusalCode;
use hangar_catalog::text::shorten;
use hangar_memory::work::agent_name;
use tokio_postgres::Row;

use super::tokens::IN_FORCE;
use super::visitor::Visitor;
use super::{Operator, secret};
use crate::Server;
use crate::catalog::slugs;
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path, checked_name};

/// With room for a number that sets it apart.
const LABEL_CHARS: usize = 90;
const MOST_PROJECTS: usize = 100;

const SELECT: &str = "
    SELECT tokens.id, label, name, machine, scopes, tokens.created_at, last_used_at,
           array(SELECT slug FROM projects WHERE id IN (
               SELECT coalesce(merged_into, id) FROM projects WHERE id = ANY (project_ids)) ORDER BY slug) AS projects
    FROM tokens JOIN agents ON agents.id = agent_id";

fn key(row: &Row) -> ApiResult<AgentKey> {
    Ok(AgentKey {
        id: row.try_get("id")?,
        label: row.try_get("label")?,
        agent: Agent { name: row.try_get("name")?, machine: row.try_get("machine")? },
        projects: row.try_get("projects")?,
        scopes: scopes(row)?,
        created_at: row.try_get("created_at")?,
        last_used_at: row.try_get("last_used_at")?,
    })
}

pub(super) fn scopes(row: &Row) -> ApiResult<Vec<KeyScope>> {
    Ok(row
        .try_get::<_, Vec<&str>>("scopes")?
        .into_iter()
        .filter_map(|it| it.parse().ok())
        .collect())
}

/// Set what an agent's key may do beyond the usual
#[utoipa::path(put, path = "/api/agent-keys/{id}/scopes", tag = "access", security(("token" = ["operator"])),
    params(("id" = i64, Path)), request_body = KeyScopes, responses((status = OK, body = AgentKey)))]
pub async fn set_agent_key_scopes(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Body(KeyScopes { scopes }): Body<KeyScopes>,
) -> ApiResult<Json<AgentKey>> {
    let (db, words) = (
        server.database.connection().await?,
        Vec::from_iter(scopes.iter().map(KeyScope::to_string)),
    );
    let update = format!(
        "UPDATE tokens SET scopes = array(SELECT DISTINCT unnest($2) ORDER BY 1)
         WHERE id = $1 AND agent_id IS NOT NULL AND {IN_FORCE}"
    );
    db.run(&update, &[&id, &words]).await?;
    let row = db.row(&format!("{SELECT} WHERE tokens.id = $1 AND {IN_FORCE}"), &[&id]).await?;
    let unknown = || {
        let error = format!("No agent's key in force has the id {id}");
        ApiError::new(RefusalCode::NotFound, error, "`hangar agent-keys` lists them")
    };
    key(&row.ok_or_else(unknown)?).map(Json)
}

/// List agents' keys in force
#[utoipa::path(get, path = "/api/agent-keys", tag = "access", security(("token" = ["operator"])),
    responses((status = OK, body = AgentKeyList)))]
pub async fn list_agent_keys(
    _: Operator,
    visitor: Visitor,
    State(server): State<Server>,
) -> ApiResult<Json<AgentKeyList>> {
    let db = server.database.connection().await?;
    let select = format!("{SELECT} WHERE {IN_FORCE} ORDER BY lower(name), machine, tokens.id");
    let items = db.rows(&select, &[]).await?.iter().map(key).collect::<ApiResult<_>>()?;
    let site = server.link_base(visitor.own_url(true).as_deref()).resolve(&db).await?;
    Ok(Json(AgentKeyList { items, mcp_url: format!("{site}/mcp") }))
}

/// Make an agent's key
#[utoipa::path(post, path = "/api/agent-keys", tag = "access", security(("token" = ["operator"])),
    request_body = NewAgentKey, responses((status = CREATED, body = CreatedAgentKey)))]
pub async fn create_agent_key(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewAgentKey>,
) -> ApiResult<(StatusCode, Json<CreatedAgentKey>)> {
    let machine = wanted.machine.as_deref().map(|name| checked_name("machine", name));
    let agent = Agent {
        name: checked_name("name", &wanted.name)?.to_owned(),
        machine: machine.transpose()?.map(str::to_owned),
    };
    if wanted.projects.len() > MOST_PROJECTS {
        return Err(ApiError::invalid("projects", format!("it takes at most {MOST_PROJECTS}")));
    }
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    transaction.lock(Lock::AgentKeys).await?;
    let mut project_ids = Vec::new();
    for slug in &wanted.projects {
        project_ids.push(slugs::find(&transaction, slug).await?.project_id);
    }
    project_ids.sort_unstable();
    project_ids.dedup();
    let project_ids = (!project_ids.is_empty()).then_some(project_ids);
    let agent_id = find_or_add_agent(&transaction, &agent).await?;

    let revoke = "UPDATE tokens SET revoked_at = now()
                  WHERE agent_id = $1 AND revoked_at IS NULL AND coalesce($2, '{}') = array(
                      SELECT DISTINCT coalesce(merged_into, id) FROM projects WHERE id = ANY (project_ids) ORDER BY 1)
                  RETURNING scopes";
    let earlier = transaction.rows(revoke, &[&agent_id, &project_ids]).await?;
    let (rotated, scopes) = (!earlier.is_empty(), earlier.first().map(scopes).transpose()?);
    let label = match wanted.projects.join(", ") {
        projects if projects.is_empty() => agent_name(&agent),
        projects => format!("{} for {projects}", agent_name(&agent)),
    };
    let (token, key) =
        insert(&transaction, &label, agent_id, project_ids, &scopes.unwrap_or_default()).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Json(CreatedAgentKey { token, key, rotated })))
}

/// A key for all projects, for an agent of a machine that is joining.
pub(super) async fn issue(db: &impl Sql, name: &str, machine: &str) -> ApiResult<Secret> {
    let agent = Agent { name: checked_name("agents", name)?.into(), machine: Some(machine.into()) };
    db.lock(Lock::AgentKeys).await?;
    Ok(insert(db, &agent_name(&agent), find_or_add_agent(db, &agent).await?, None, &[]).await?.0)
}

async fn insert(
    db: &impl Sql,
    label: &str,
    agent_id: i64,
    project_ids: Option<Vec<i64>>,
    scopes: &[KeyScope],
) -> ApiResult<(Secret, AgentKey)> {
    let token = secret::new_token()?;
    let with_first_free_label = "
        INSERT INTO tokens (label, role, secret_hash, agent_id, project_ids, scopes)
        SELECT wanted, 'agent', $2, $3, $4, $5
        FROM generate_series(1, (SELECT count(*) + 1 FROM tokens)) AS number,
             concat($1, ' ' || nullif(number, 1)) AS wanted
        WHERE NOT EXISTS (SELECT FROM tokens WHERE label = wanted AND revoked_at IS NULL)
        ORDER BY number LIMIT 1";
    let (label, hash) = (shorten(label, LABEL_CHARS), secret::token_hash(token.expose()));
    let scopes = Vec::from_iter(scopes.iter().map(KeyScope::to_string));
    db.run(with_first_free_label, &[&label, &hash, &agent_id, &project_ids, &scopes]).await?;
    let row = db.row(&format!("{SELECT} WHERE secret_hash = $1"), &[&hash]).await?;
    let key = key(&row.ok_or_else(|| ApiError::internal("a new key is gone"))?)?;
    Ok((token, key))
}

pub async fn find_or_add_agent(db: &impl Sql, agent: &Agent) -> ApiResult<i64> {
    let insert = "
        INSERT INTO agents (name, machine) VALUES ($1, $2)
        ON CONFLICT (lower(name), coalesce(machine, '')) DO UPDATE SET name = agents.name RETURNING id";
    Ok(db.value(insert, &[&agent.name, &agent.machine]).await?)
}

pub async fn revoke_agent_keys(db: &impl Sql, machine: &str) -> ApiResult<()> {
    let revoke = "UPDATE tokens SET revoked_at = now()
                  WHERE agent_id IN (SELECT id FROM agents WHERE machine = $1) AND revoked_at IS NULL";
    db.run(revoke, &[&machine]).await?;
    Ok(())
}
