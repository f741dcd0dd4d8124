//! What checks need to know of a note, a decision or a commitment.

use hangar_api::contract::UnitKind;
use hangar_api::predicates::Predicates;
use hangar_api::refusal::RefusalCode;

use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};

/// For a row of `units`. A challenged note's checks go on, so that the owner sees if it is back.
pub const IS_PATROLLED: &str = "
    (units.state IN ('approved', 'challenged', 'active', 'open', 'fulfilled', 'signed', 'inferred')
     AND coalesce(units.valid_until >= (now() AT TIME ZONE 'UTC')::date, true))";

#[derive(Debug, Clone)]
pub struct CheckedUnit {
    pub id: String,
    pub kind: UnitKind,
    pub revision: u32,
    /// The word of its own kind.
    pub state: String,
    /// The project that it is in today; none if it is for all.
    pub scope: Option<i64>,
    pub predicates: Predicates,
    pub is_patrolled: bool,
}

impl CheckedUnit {
    /// One that is about to be written.
    pub fn new(id: &str, kind: UnitKind, scope: Option<i64>) -> Self {
        let (id, state, predicates) = (id.to_owned(), String::new(), Predicates::default());
        Self { id, kind, revision: 0, state, scope, predicates, is_patrolled: false }
    }

    pub async fn look_up(db: &impl Sql, id: &str) -> ApiResult<Option<Self>> {
        let select = format!(
            "SELECT kind, revision, state, predicates, {IS_PATROLLED} AS is_patrolled,
                    CASE WHEN NOT everywhere THEN coalesce(merged_into, projects.id) END AS scope
             FROM units LEFT JOIN projects ON projects.id = project_id WHERE units.id = $1"
        );
        let Some(row) = db.row(&select, &[&id]).await? else { return Ok(None) };
        Ok(Some(Self {
            id: id.to_owned(),
            kind: row.word("kind")?,
            revision: row.count("revision")?,
            state: row.try_get("state")?,
            scope: row.try_get("scope")?,
            predicates: super::stored_predicates(&row),
            is_patrolled: row.try_get("is_patrolled")?,
        }))
    }

    pub async fn find(db: &impl Sql, id: &str) -> ApiResult<Self> {
        Self::look_up(db, id).await?.ok_or_else(|| {
            let error = format!("No note, decision, commitment or criterion has the id `{id}`");
            let hint = "`hangar notes`, `hangar decisions` and `hangar commitments` list them";
            ApiError::new(RefusalCode::NotFound, error, hint)
        })
    }

    pub async fn find_to_change(db: &impl Sql, id: &str) -> ApiResult<Self> {
        let unit = Self::find(db, id).await?;
        if matches!(&*unit.state, "superseded" | "retired" | "cancelled" | "withdrawn" | "purged") {
            let error = format!("`{id}` is {}, so its checks stay as they are", unit.state);
            return Err(ApiError::new(RefusalCode::Conflict, error, "Name one that is in force"));
        }
        Ok(unit)
    }
}
