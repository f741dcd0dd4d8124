//! Writes and closes commitments, each time with an audit row. The caller holds `Lock::Memory`.

use deadpool_postgres::Transaction;
use hangar_api::audit::AuditRow;
use hangar_api::commitments::{CommitmentState, MAX_COMMITMENT_CHARS, NewCommitment};
use hangar_api::contract::UnitKind;
use hangar_api::decisions::MAX_PART_CHARS;
use hangar_api::refusal::RefusalCode;

use super::stored;
use crate::audit::chain;
use crate::authorship::{self, Family};
use crate::checks::{self, CheckedUnit};
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::offers::generation;

pub async fn write(
    db: &Transaction<'_>,
    actor: &str,
    family: &Family,
    id: &str,
    wanted: NewCommitment,
) -> ApiResult<AuditRow> {
    let text = authorship::prose("text", Some(&wanted.text), MAX_COMMITMENT_CHARS)?;
    let text = text.ok_or_else(|| ApiError::invalid("text", "it is empty"))?;
    let conditions = authorship::prose("conditions", wanted.conditions.as_deref(), MAX_PART_CHARS)?;
    let [task, follows] = [wanted.task, wanted.follows].map(|id| id.filter(|id| !id.is_empty()));
    for (field, table, id) in [("task", "tasks", &task), ("follows", "commitments", &follows)] {
        let is_here = format!(
            "SELECT $1 IS NULL OR EXISTS (SELECT FROM {table} WHERE id = $1 AND project_id = ANY ($2))"
        );
        if !db.value::<bool>(&is_here, &[id, &family.ids]).await? {
            return Err(ApiError::invalid(
                field,
                format!("none of this project's {table} has that id"),
            )
            .with_hint(format!("`hangar {table}` lists them")));
        }
    }
    let (writer, unit) =
        (checks::Writer { db, actor }, CheckedUnit::new(id, UnitKind::Commitment, Some(family.id)));
    for check in wanted.checks {
        writer.add(&unit, None, check, false).await?;
    }
    let insert = "
        INSERT INTO commitments (id, revision, state, text, conditions, project_id, task_id, follows, by_criteria, decided_by)
        VALUES ($1, 1, 'open', $2, $3, $4, $5, $6, false, $7)";
    let params: &[&dyn Param] = &[&id, &text, &conditions, &family.id, &task, &follows, &actor];
    db.run(insert, params).await?;
    log(db, actor, "commitment.write", id).await
}

pub async fn close(
    db: &Transaction<'_>,
    actor: &str,
    id: &str,
    seen: Option<u32>,
    state: CommitmentState,
) -> ApiResult<AuditRow> {
    let commitment = stored::find(db, id).await?;
    if seen.is_some_and(|seen| seen != commitment.revision) {
        let error = format!(
            "`{id}` has changed: it is {}, at revision {}",
            commitment.state, commitment.revision
        );
        return Err(ApiError::new(
            RefusalCode::StaleRevision,
            error,
            "Look at it again. Nothing was changed",
        ));
    }
    if commitment.state != CommitmentState::Open {
        let error = format!("The commitment `{id}` is {}, which is final", commitment.state);
        let hint = "Write a follow-up: `hangar commitments add TEXT --follows ID`";
        return Err(ApiError::new(RefusalCode::Conflict, error, hint));
    }
    set_state(db, actor, id, state, false).await
}

/// `passed` is the checks that have just passed together, in one environment.
pub async fn fulfil_if_met(
    db: &Transaction<'_>,
    actor: &str,
    id: &str,
    passed: Vec<&str>,
) -> ApiResult<bool> {
    let all = "SELECT coalesce(bool_and(id = ANY ($2)), false) FROM checks WHERE unit_id = $1 AND purpose = 'completion'";
    let is_met = db.value(all, &[&id, &passed]).await? && !stored::find(db, id).await?.unverified;
    if is_met {
        set_state(db, actor, id, CommitmentState::Fulfilled, true).await?;
    }
    Ok(is_met)
}

async fn set_state(
    db: &Transaction<'_>,
    actor: &str,
    id: &str,
    state: CommitmentState,
    by_criteria: bool,
) -> ApiResult<AuditRow> {
    let update = "
        UPDATE commitments SET (state, by_criteria, decided_by, revision, changed_at) = ($2, $3, $4, revision + 1, now())
        WHERE id = $1";
    db.run(update, &[&id, &state.to_string(), &by_criteria, &actor]).await?;
    let is_fulfilled = state == CommitmentState::Fulfilled;
    log(db, actor, if is_fulfilled { "commitment.fulfil" } else { "commitment.cancel" }, id).await
}

async fn log(db: &Transaction<'_>, actor: &str, operation: &str, id: &str) -> ApiResult<AuditRow> {
    let project_id = db.value("SELECT project_id FROM commitments WHERE id = $1", &[&id]).await?;
    generation::advance(db, Some(project_id)).await?;
    let details = stored::audit_details(&stored::find(db, id).await?, project_id);
    chain::append(db, actor, operation, id, &details).await
}
