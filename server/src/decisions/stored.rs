//! Decisions as they are stored. One counts as active only if the audit log says so too.

use hangar_api::decisions::{Decision, DecisionState, Part};
use hangar_api::refusal::RefusalCode;
use hangar_memory::search;
use jiff::civil::Date;
use serde_json::{Value, json};
use strum::VariantArray;
use tokio_postgres::Row;
use tokio_postgres::types::Json;

use crate::audit::proof;
use crate::authorship::{self, Family, PROJECT_COLUMNS, is_past};
use crate::checks;
use crate::database::sql::{Columns, Conditions, Param, Sql};
use crate::http::error::{ApiError, ApiResult};

/// It starts from the few that were ever revised, since a family of one has no conflict.
const IS_CONFLICTING: &str = "
    family = ANY (array(
        SELECT family FROM decisions AS later WHERE state = 'active' AND id <> family AND EXISTS (
            SELECT FROM decisions WHERE family = later.family AND id <> later.id AND state = 'active')))";

#[derive(Debug, Clone)]
pub struct StoredDecision {
    pub decision: Decision,
    /// Where it was written.
    pub project_id: Option<i64>,
}

pub fn columns() -> String {
    format!(
        "decisions.id, revision, decisions.state, parts, family, decisions.project_id, everywhere, valid_until,
         authority, decided_by, successor, decisions.created_at, changed_at, predicates,
         {IS_CONFLICTING} AS is_conflicting, {PROJECT_COLUMNS}, proof.*, {}",
        checks::count_column("decisions")
    )
}

pub fn from() -> String {
    format!("decisions {} {}", authorship::join_project("decisions"), proof::join("decisions"))
}

impl StoredDecision {
    pub fn read(row: &Row) -> ApiResult<Self> {
        let project_id: Option<i64> = row.try_get("project_id")?;
        let valid_until: Option<Date> = row.try_get("valid_until")?;
        let state = row.word("state")?;
        let is_active = state == DecisionState::Active;
        let decision = Decision {
            id: row.try_get("id")?,
            revision: row.count("revision")?,
            state,
            // Parts that were spoilt in SQL fail the proof below, and cost no other decision.
            parts: row.json("parts").unwrap_or_default(),
            family: row.try_get("family")?,
            project: project_id.map(|_| authorship::project_name(row)).transpose()?,
            everywhere: row.try_get("everywhere")?,
            valid_until,
            expired: valid_until.is_some_and(is_past),
            unverified: false,
            conflict: is_active && row.try_get("is_conflicting")?,
            authority: row.word("authority")?,
            decided_by: row.try_get("decided_by")?,
            successor: row.try_get("successor")?,
            created_at: row.try_get("created_at")?,
            changed_at: row.try_get("changed_at")?,
            last_delivery: None,
            provenance: None,
            predicates: checks::stored_predicates(row),
            checks: row.count("checks")?,
        };
        let mut stored = Self { decision, project_id };
        stored.decision.unverified = is_active
            && !proof::holds(row, Some(&stored.decision.decided_by), &stored.audit_details())?;
        Ok(stored)
    }

    /// The fingerprint covers its words, whose word they are, and where and until when they hold.
    pub fn audit_details(&self) -> Value {
        let Decision { id, parts, family, everywhere, valid_until, authority, .. } = &self.decision;
        let parts = [
            &parts.decision,
            &parts.goal,
            &parts.context,
            &parts.constraints,
            &parts.alternatives,
            &parts.rationale,
            &parts.outcome,
            &parts.conditions,
            &parts.exceptions,
        ];
        let fields =
            json!([id, parts, family, self.project_id, everywhere, valid_until, authority]);
        let Decision { revision, state, .. } = self.decision;
        json!({ "fingerprint": proof::fingerprint(fields, &self.decision.predicates), "revision": revision, "state": state })
    }

    /// Whether the audit log shows it active at that revision, with the words that it has now.
    pub async fn was_active(&self, db: &impl Sql, revision: u32) -> ApiResult<bool> {
        let mut then = self.clone();
        (then.decision.revision, then.decision.state) = (revision, DecisionState::Active);
        proof::was_logged(db, &self.decision.id, &then.audit_details()).await
    }

    /// Writes it, and its snapshot.
    pub async fn save(&self, db: &impl Sql) -> ApiResult<()> {
        let decision = &self.decision;
        let statement = "
            WITH saved AS (
                INSERT INTO decisions (id, revision, state, decided_by, successor,
                                       parts, words, family, project_id, everywhere, valid_until, authority, predicates)
                VALUES ($1, $2, $3, $4, $5, $6, $7::tsvector, $8, $9, $10, $11, $12, $13)
                ON CONFLICT (id) DO UPDATE
                SET (revision, state, decided_by, successor, changed_at) = ($2, $3, $4, $5, now()))
            INSERT INTO decision_revisions VALUES ($1, $2, $3, $4)";
        let params: &[&dyn Param] = &[
            &decision.id,
            &i64::from(decision.revision),
            &decision.state.to_string(),
            &decision.decided_by,
            &decision.successor,
            &Json(&decision.parts),
            &search::vector(Part::VARIANTS.iter().filter_map(|part| decision.parts.get(*part))),
            &decision.family,
            &self.project_id,
            &decision.everywhere,
            &decision.valid_until,
            &decision.authority.to_string(),
            &(!decision.predicates.is_empty()).then_some(Json(&decision.predicates)),
        ];
        Ok(db.run(statement, params).await.map(drop)?)
    }
}

/// Newest first.
pub async fn load(db: &impl Sql, conditions: &Conditions) -> ApiResult<Vec<StoredDecision>> {
    let (columns, from, conditions_sql) = (columns(), from(), conditions.sql());
    let select =
        format!("SELECT {columns} FROM {from} WHERE {conditions_sql} ORDER BY serial DESC");
    db.rows(&select, &conditions.params()).await?.iter().map(StoredDecision::read).collect()
}

pub async fn find(db: &impl Sql, id: &str) -> ApiResult<StoredDecision> {
    let mut conditions = Conditions::default();
    conditions.add_if("decisions.id = ?", Some(id.to_owned()));
    load(db, &conditions).await?.pop().ok_or_else(|| {
        let error = format!("No decision has the id `{id}`");
        ApiError::new(RefusalCode::NotFound, error, "`hangar decisions list` shows them")
    })
}

/// Those that wait in the Inbox.
pub fn proposed(family: Option<&Family>) -> Conditions {
    let mut conditions = Family::conditions(family, "decisions");
    conditions.add("decisions.state = 'active' AND authority = 'inference'");
    conditions
}

fn eligible(family: &Family) -> Conditions {
    let mut conditions = Family::reaching(Some(family), "decisions");
    conditions.add("decisions.state = 'active' AND authority = 'owner_instruction'");
    conditions.add_if("coalesce(valid_until >= ?, true)", Some(authorship::today()));
    conditions
}

/// The project's that meet a `tsquery` or have one of `ids`, newest first. Some may be withheld.
pub async fn active(
    db: &impl Sql,
    family: &Family,
    sieve: Option<String>,
    ids: Vec<String>,
) -> ApiResult<Vec<Decision>> {
    if sieve.is_none() && ids.is_empty() {
        return Ok(Vec::new());
    }
    let mut conditions = eligible(family);
    let (sieve, ids) = (conditions.bind(sieve), conditions.bind(ids));
    conditions.add(format!("(words @@ {sieve}::tsquery OR decisions.id = ANY ({ids}))"));
    Ok(load(db, &conditions).await?.into_iter().map(|stored| stored.decision).collect())
}

pub async fn newest_ids(db: &impl Sql, family: &Family, most: usize) -> ApiResult<Vec<String>> {
    let conditions = eligible(family);
    let select = format!(
        "SELECT array(SELECT id FROM decisions WHERE {} ORDER BY serial DESC LIMIT {most})",
        conditions.sql()
    );
    Ok(db.value(&select, &conditions.params()).await?)
}

pub async fn was_active(db: &impl Sql, id: &str, revision: u32) -> ApiResult<bool> {
    find(db, id).await?.was_active(db, revision).await
}

/// Of a project's active decisions.
#[derive(Default)]
pub struct Tally {
    pub all: usize,
    pub conflicting: usize,
}

pub async fn tally(db: &impl Sql, family: &Family) -> ApiResult<Tally> {
    let conditions = eligible(family);
    let select = format!(
        "SELECT count(*) AS total, count(*) FILTER (WHERE {IS_CONFLICTING}) AS conflicting FROM decisions WHERE {}",
        conditions.sql()
    );
    let Some(row) = db.row(&select, &conditions.params()).await? else {
        return Ok(Tally::default());
    };
    Ok(Tally { all: row.count("total")? as usize, conflicting: row.count("conflicting")? as usize })
}

/// The ids of those that are marked active without proof.
pub async fn unverified(db: &impl Sql) -> ApiResult<Vec<String>> {
    let mut conditions = Conditions::default();
    conditions.add("decisions.state = 'active'");
    let decisions = load(db, &conditions).await?.into_iter().map(|stored| stored.decision);
    Ok(decisions.filter(|it| it.unverified).map(|it| it.id).collect())
}
