//! An agent claims a task, holds it, and completes it.

use deadpool_postgres::Object;
use hangar_api::refusal::RefusalCode;
use hangar_api::tasks::{MAX_BODY_CHARS, ProjectTask, TaskState};
use hangar_memory::untrusted::inline;
use hangar_memory::work::agent_name;

use super::stored::{self, HAS_LAPSED, StoredTask};
use crate::access::AgentCaller;
use crate::authorship::{self, Family};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};

/// Its holder cannot claim it again: several sessions of one agent share a key.
pub async fn claim(db: &mut Object, agent: &AgentCaller, id: &str) -> ApiResult<ProjectTask> {
    let transaction = db.transaction().await?;
    let found = stored::find_and_lock(&transaction, id, agent.projects.as_ref()).await?;
    if found.task.state != TaskState::Open {
        must_hold(&found, agent)?;
        return Err(ApiError::new(
            RefusalCode::Conflict,
            "The task is already held by this agent, in this session or another",
            "Go on with it if you took it yourself; otherwise take another",
        ));
    }
    let claim = "
        UPDATE tasks SET state = 'in_progress', holder_id = $2, held_at = now(), claimed_at = now(),
                         revision = revision + 1, changed_at = now()
        WHERE id = $1";
    transaction.run(claim, &[&id, &agent.id]).await?;
    let claimed = stored::find(&transaction, id, None).await?.task;
    transaction.commit().await?;
    Ok(claimed)
}

pub async fn complete(
    db: &mut Object,
    agent: &AgentCaller,
    id: &str,
    result: Option<&str>,
) -> ApiResult<()> {
    let result = authorship::prose("result", result, MAX_BODY_CHARS)?;
    let transaction = db.transaction().await?;
    must_hold(&stored::find_and_lock(&transaction, id, agent.projects.as_ref()).await?, agent)?;
    let close = "UPDATE tasks SET state = 'done', result = $2, revision = revision + 1, changed_at = now() WHERE id = $1";
    transaction.run(close, &[&id, &result]).await?;
    Ok(transaction.commit().await?)
}

fn must_hold(StoredTask { task, holder_id }: &StoredTask, agent: &AgentCaller) -> ApiResult<()> {
    const OTHERS: &str = "hangar_tasks lists the others";
    let (error, hint) = match (task.state, &task.holder) {
        (TaskState::InProgress, _) if *holder_id == Some(agent.id) => return Ok(()),
        (TaskState::InProgress, Some(holder)) => {
            (format!("The task is held by {}", inline(&agent_name(holder))), OTHERS)
        }
        (TaskState::Open | TaskState::InProgress, _) => (
            "You do not hold the task; a claim lapses after an idle day".to_owned(),
            "Call hangar_claim_task first",
        ),
        (state, _) => (format!("The task is already {state}"), OTHERS),
    };
    Err(ApiError::new(RefusalCode::Conflict, error, hint))
}

/// An agent that writes in a project's journal is still at work on its tasks there.
pub async fn renew_claims(db: &impl Sql, family: &Family, agent_id: i64) -> ApiResult<()> {
    let renew = format!(
        "UPDATE tasks SET held_at = now()
         WHERE project_id = ANY ($1) AND state = 'in_progress' AND holder_id = $2 AND NOT {HAS_LAPSED}"
    );
    db.run(&renew, &[&family.ids, &agent_id]).await?;
    Ok(())
}
