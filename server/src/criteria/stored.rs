//! Criteria as they are stored. One is served only if the audit log says so too.

use hangar_api::criteria::{Criterion, CriterionState, Support};
use hangar_api::notes::Authority;
use hangar_api::refusal::RefusalCode;
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio_postgres::Row;
use tokio_postgres::types::Json;

use crate::audit::proof;
use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::checks;
use crate::database::sql::{Columns, Conditions, Param, Sql};
use crate::http::error::{ApiError, ApiResult};

/// The SQL for [`StoredCriterion::is_live`].
pub const IS_LIVE: &str = "state IN ('inferred', 'signed', 'proposed')";

#[derive(Debug, Clone)]
pub struct StoredCriterion {
    pub criterion: Criterion,
    /// Where it was written, and the project that this is part of today.
    pub project_id: Option<i64>,
    pub home_id: Option<i64>,
    pub citations: Vec<String>,
}

pub fn columns() -> String {
    format!("criteria.*, {PROJECT_COLUMNS}, proof.*, {}", checks::count_column("criteria"))
}

pub fn from() -> String {
    format!("criteria {} {}", authorship::join_project("criteria"), proof::join("criteria"))
}

impl StoredCriterion {
    /// An inference that is not yet saved, and lacks its project's name.
    pub fn draft(text: String, topic: String, project_id: Option<i64>) -> ApiResult<Self> {
        let criterion = Criterion {
            id: authorship::new_id('r')?,
            revision: 0,
            state: CriterionState::Inferred,
            served: false,
            unverified: false,
            text,
            topic,
            project: None,
            predicates: <_>::default(),
            checks: 0,
            authority: Authority::Inference,
            replaces: None,
            successor: None,
            doubted_on: None,
            decided_by: String::new(),
            created_at: Timestamp::now(),
            changed_at: Timestamp::now(),
            support: Support::default(),
            holdback: None,
            evidence: Vec::new(),
        };
        Ok(Self { criterion, project_id, home_id: project_id, citations: Vec::new() })
    }

    pub fn read(row: &Row) -> ApiResult<Self> {
        let home_id: Option<i64> = row.try_get("home_id")?;
        let criterion = Criterion {
            id: row.try_get("id")?,
            revision: row.count("revision")?,
            state: row.word("state")?,
            served: row.try_get("is_served")?,
            unverified: false,
            text: row.try_get("text")?,
            topic: row.try_get("topic")?,
            project: home_id.map(|_| authorship::project_name(row)).transpose()?,
            predicates: checks::stored_predicates(row),
            checks: row.count("checks")?,
            authority: row.word("authority")?,
            replaces: row.try_get("replaces")?,
            successor: row.try_get("successor")?,
            doubted_on: row.try_get("doubted_on")?,
            decided_by: row.try_get("decided_by")?,
            created_at: row.try_get("created_at")?,
            changed_at: row.try_get("changed_at")?,
            support: Support::default(),
            holdback: None,
            evidence: Vec::new(),
        };
        let (project_id, citations) = (row.try_get("project_id")?, row.try_get("citations")?);
        let mut stored = Self { criterion, project_id, home_id, citations };
        if stored.criterion.served
            && !proof::holds(row, Some(&stored.criterion.decided_by), &stored.audit_details())?
        {
            (stored.criterion.served, stored.criterion.unverified) = (false, true);
        }
        Ok(stored)
    }

    pub fn id(&self) -> &str {
        &self.criterion.id
    }

    pub fn is_live(&self) -> bool {
        matches!(
            self.criterion.state,
            CriterionState::Inferred | CriterionState::Signed | CriterionState::Proposed
        )
    }

    pub fn audit_details(&self) -> Value {
        let Criterion { id, revision, state, served, text, topic, authority, predicates, .. } =
            &self.criterion;
        let fingerprint =
            proof::fingerprint(json!([id, text, topic, self.project_id, authority]), predicates);
        json!({ "fingerprint": fingerprint, "revision": revision, "served": served, "state": state })
    }

    /// Writes it, and its snapshot.
    pub async fn save(&self, db: &impl Sql) -> ApiResult<()> {
        let it = &self.criterion;
        let statement = "
            WITH saved AS (
                INSERT INTO criteria (id, revision, state, is_served, topic, predicates, decided_by,
                                      authority, citations, successor, doubted_on, text, project_id, replaces)
                VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14) ON CONFLICT (id) DO UPDATE
                SET (revision, state, is_served, topic, predicates, decided_by, authority, citations, successor, doubted_on, changed_at)
                  = ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, now()))
            INSERT INTO criterion_revisions VALUES ($1, $2, $3, $4, $5, $6, $7)";
        let params: &[&dyn Param] = &[
            &it.id,
            &i64::from(it.revision),
            &it.state.to_string(),
            &it.served,
            &it.topic,
            &(!it.predicates.is_empty()).then_some(Json(&it.predicates)),
            &it.decided_by,
            &it.authority.to_string(),
            &self.citations,
            &it.successor,
            &it.doubted_on,
            &it.text,
            &self.project_id,
            &it.replaces,
        ];
        Ok(db.run(statement, params).await.map(drop)?)
    }
}

/// Oldest first.
pub async fn load(db: &impl Sql, conditions: &Conditions) -> ApiResult<Vec<StoredCriterion>> {
    let select =
        format!("SELECT {} FROM {} WHERE {} ORDER BY serial", columns(), from(), conditions.sql());
    db.rows(&select, &conditions.params()).await?.iter().map(StoredCriterion::read).collect()
}

pub async fn find(db: &impl Sql, id: &str) -> ApiResult<StoredCriterion> {
    let mut conditions = Conditions::default();
    conditions.add_if("criteria.id = ?", Some(id.to_owned()));
    load(db, &conditions).await?.pop().ok_or_else(|| {
        ApiError::new(
            RefusalCode::NotFound,
            format!("No criterion has the id `{id}`"),
            "`hangar twin list` shows them",
        )
    })
}

/// All that an agent in this project may be given. Without a project, those for all.
pub async fn served(db: &impl Sql, family: Option<&Family>) -> ApiResult<Vec<Criterion>> {
    served_among(db, Family::reaching(family, "criteria")).await
}

/// Those of every project, as TASTE.md holds them.
pub async fn all_served(db: &impl Sql) -> ApiResult<Vec<Criterion>> {
    served_among(db, Conditions::default()).await
}

async fn served_among(db: &impl Sql, mut conditions: Conditions) -> ApiResult<Vec<Criterion>> {
    conditions.add("is_served");
    Ok(load(db, &conditions)
        .await?
        .into_iter()
        .map(|it| it.criterion)
        .filter(|it| it.served)
        .collect())
}

/// The ids of those that are marked as served without proof.
pub async fn unverified(db: &impl Sql) -> ApiResult<Vec<String>> {
    let all = load(db, &Conditions::default()).await?.into_iter().map(|it| it.criterion);
    Ok(all.filter(|it| it.unverified).map(|it| it.id).collect())
}
