//! Predicates on their way into the database, and out of it.

use hangar_api::predicates::{Predicate, Predicates};
use hangar_memory::predicate;
use tokio_postgres::Row;

use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};

/// From the column `predicates`. Ones that were spoilt in SQL fail their unit's proof.
pub fn stored_predicates(row: &Row) -> Predicates {
    row.optional_json("predicates").ok().flatten().unwrap_or_default()
}

/// The checks that they name must be the unit's already.
pub async fn checked_predicates(
    db: &impl Sql,
    unit_id: &str,
    typed: Predicates,
) -> ApiResult<Predicates> {
    let mut checked = Predicates::default();
    for (field, typed, slot) in [
        ("predicates.applies_when", typed.applies_when, &mut checked.applies_when),
        ("predicates.except_when", typed.except_when, &mut checked.except_when),
    ] {
        let Some(typed) = typed else { continue };
        let refused = |cause: String| ApiError::invalid_check(field, cause);
        // Before it is tidied, which changes the case of a key.
        let written = predicate::syntax::write(&typed);
        if hangar_secrets::redact_keys(&written) != written {
            return Err(refused("it holds what looks like a key".to_owned()));
        }
        let tidy = predicate::checked(typed).map_err(refused)?;
        for leaf in tidy.leaves() {
            if let Some(cause) = unknown_name(db, unit_id, leaf).await? {
                return Err(refused(cause));
            }
        }
        *slot = Some(tidy);
    }
    Ok(checked)
}

async fn unknown_name(db: &impl Sql, unit_id: &str, leaf: &Predicate) -> ApiResult<Option<String>> {
    Ok(match leaf {
        Predicate::ProjectIs(slug) => {
            let found = db.row("SELECT FROM projects WHERE slug = $1", &[slug]).await?;
            found.is_none().then(|| format!("no project has the slug `{slug}`"))
        }
        Predicate::CheckResultIs { check, .. } => {
            // An automatic one may go at the next approval.
            let own = "SELECT FROM checks WHERE unit_id = $1 AND number = $2 AND NOT is_automatic";
            let found = db.row(own, &[&unit_id, &i64::from(*check)]).await?;
            found.is_none().then(|| format!("you have added no check number {check} to this"))
        }
        _ => None,
    })
}
