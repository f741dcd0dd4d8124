//! A study's row, and the moves of its job that only a study makes.

use hangar_api::jobs::{JobFailure, JobFailureCode, JobResult, JobState};
use hangar_api::studies::{Findings, StudyOutcome, StudyPurpose};
use jiff::{SignedDuration, Timestamp};
use tokio_postgres::types::Json;

use crate::authorship::{self, Family};
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};

pub struct Study {
    pub id: i64,
    pub key: String,
    pub purpose: StudyPurpose,
    /// Its project, as that is today.
    pub family: Option<Family>,
    pub is_background: bool,
    pub turns: Vec<i64>,
    pub sources: Vec<String>,
    pub is_in_doubt: bool,
    /// Its consent has ended, or its project is excluded.
    pub is_void: bool,
    pub staged: Option<Findings>,
    pub outcome: StudyOutcome,
}

/// Why a study must wait, and until when.
pub struct Delay {
    pub failure: JobFailure,
    pub until: Timestamp,
}

impl Delay {
    pub fn of(code: JobFailureCode, ApiError(refusal): ApiError, minutes: i64) -> Self {
        let failure = JobFailure { code, error: refusal.error, hint: refusal.hint };
        Self { failure, until: Timestamp::now() + SignedDuration::from_mins(minutes) }
    }
}

impl Study {
    pub async fn load(db: &impl Sql, id: i64) -> ApiResult<Self> {
        let select = format!(
            "SELECT studies.*, home.id AS home_id, home.excluded_at IS NOT NULL AS is_excluded
             FROM studies {} WHERE job_id = $1",
            authorship::join_project("studies")
        );
        let row =
            db.row(&select, &[&id]).await?.ok_or_else(|| ApiError::internal("a study is gone"))?;
        let family = match row.try_get("home_id")? {
            Some(home) => Some(Family::of(db, home).await?),
            None => None,
        };
        Ok(Self {
            id,
            key: row.try_get("key")?,
            purpose: row.word("purpose")?,
            family,
            is_background: row.try_get("is_background")?,
            turns: row.try_get("turns")?,
            sources: row.try_get("sources")?,
            is_in_doubt: row.try_get("is_in_doubt")?,
            is_void: row.try_get("is_void")? || row.try_get("is_excluded")?,
            staged: row.optional_json("staged")?,
            outcome: row.json("outcome")?,
        })
    }

    pub fn project_id(&self) -> Option<i64> {
        self.family.as_ref().map(|family| family.id)
    }

    pub fn share_scope(&self) -> Option<i64> {
        self.is_background.then(|| self.project_id().unwrap_or(0))
    }

    pub async fn save(&self, db: &impl Sql) -> ApiResult<()> {
        let update =
            "UPDATE studies SET (staged, outcome, is_in_doubt) = ($2, $3, $4) WHERE job_id = $1";
        let staged = self.staged.as_ref().map(Json);
        db.run(update, &[&self.id, &staged, &Json(self.outcome), &self.is_in_doubt]).await?;
        Ok(())
    }

    /// A claim that ends so is not one of its three, unless it `was_tried`.
    pub async fn put_off(&self, db: &impl Sql, delay: &Delay, was_tried: bool) -> ApiResult<()> {
        let update = "
            UPDATE jobs SET max_attempts = max_attempts + (state = 'running' AND NOT $4)::int, state = 'queued',
                   lease_expires_at = NULL, failure = $2, not_before = $3
            WHERE id = $1 AND finished_at IS NULL";
        db.run(update, &[&self.id, &Json(&delay.failure), &delay.until, &was_tried]).await?;
        Ok(())
    }

    pub async fn end(
        &self,
        db: &impl Sql,
        state: JobState,
        failure: Option<JobFailure>,
    ) -> ApiResult<()> {
        let update = "
            UPDATE jobs SET state = $2, result = $3, failure = $4, lease_expires_at = NULL, is_cancelling = false, finished_at = now()
            WHERE id = $1 AND finished_at IS NULL";
        let result = Json(JobResult::Study { findings: None, outcome: self.outcome });
        let result = (state == JobState::Succeeded).then_some(result);
        db.run(update, &[&self.id, &state.to_string(), &result, &failure.map(Json)]).await?;
        Ok(())
    }
}
