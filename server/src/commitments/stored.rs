//! Commitments as they are stored. One counts as open only if the audit log says so too.

use hangar_api::commitments::{Commitment, CommitmentState};
use hangar_api::refusal::RefusalCode;
use serde_json::{Value, json};
use tokio_postgres::Row;

use crate::audit::{chain, proof};
use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::checks;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};

pub fn columns() -> String {
    format!("commitments.*, {PROJECT_COLUMNS}, proof.*")
}

pub fn from() -> String {
    format!(
        "commitments {} {}",
        authorship::join_project("commitments"),
        proof::join("commitments")
    )
}

/// `project_id` is where it was written.
pub fn audit_details(commitment: &Commitment, project_id: i64) -> Value {
    let Commitment { id, text, conditions, task, follows, revision, state, .. } = commitment;
    let fingerprint = chain::digest(&json!([id, text, conditions, project_id, task, follows]));
    json!({ "fingerprint": fingerprint, "revision": revision, "state": state })
}

/// Without its checks.
pub fn read(row: &Row) -> ApiResult<Commitment> {
    let mut commitment = Commitment {
        id: row.try_get("id")?,
        revision: row.count("revision")?,
        state: row.word("state")?,
        text: row.try_get("text")?,
        conditions: row.try_get("conditions")?,
        project: authorship::project_name(row)?,
        task: row.try_get("task_id")?,
        follows: row.try_get("follows")?,
        by_criteria: row.try_get("by_criteria")?,
        unverified: false,
        decided_by: row.try_get("decided_by")?,
        checks: Vec::new(),
        created_at: row.try_get("created_at")?,
        changed_at: row.try_get("changed_at")?,
    };
    let details = audit_details(&commitment, row.try_get("project_id")?);
    commitment.unverified = commitment.state == CommitmentState::Open
        && !proof::holds(row, Some(&commitment.decided_by), &details)?;
    Ok(commitment)
}

pub async fn fill_checks(db: &impl Sql, commitments: &mut [Commitment]) -> ApiResult<()> {
    let ids = commitments.iter().map(|commitment| &*commitment.id).collect();
    for check in checks::of_units(db, ids).await? {
        if let Some(commitment) = commitments.iter_mut().find(|it| it.id == check.unit) {
            commitment.checks.push(check);
        }
    }
    Ok(())
}

/// Oldest first.
pub async fn load(db: &impl Sql, conditions: &Conditions) -> ApiResult<Vec<Commitment>> {
    let select =
        format!("SELECT {} FROM {} WHERE {} ORDER BY serial", columns(), from(), conditions.sql());
    let rows = db.rows(&select, &conditions.params()).await?;
    let mut commitments = rows.iter().map(read).collect::<ApiResult<Vec<_>>>()?;
    fill_checks(db, &mut commitments).await?;
    Ok(commitments)
}

pub async fn find(db: &impl Sql, id: &str) -> ApiResult<Commitment> {
    let mut conditions = Conditions::default();
    conditions.add_if("commitments.id = ?", Some(id.to_owned()));
    load(db, &conditions).await?.pop().ok_or_else(|| {
        let error = format!("No commitment has the id `{id}`");
        ApiError::new(RefusalCode::NotFound, error, "`hangar commitments` lists them")
    })
}

/// All that an agent in this project may read.
pub async fn open(db: &impl Sql, family: &Family) -> ApiResult<Vec<Commitment>> {
    let mut conditions = Family::conditions(Some(family), "commitments");
    conditions.add("state = 'open'");
    Ok(load(db, &conditions).await?.into_iter().filter(|it| !it.unverified).collect())
}

/// The ids of those that are marked open without proof.
pub async fn unverified(db: &impl Sql) -> ApiResult<Vec<String>> {
    let mut conditions = Conditions::default();
    conditions.add("state = 'open'");
    Ok(load(db, &conditions)
        .await?
        .into_iter()
        .filter(|it| it.unverified)
        .map(|it| it.id)
        .collect())
}
