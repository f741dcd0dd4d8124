//! What was looked up, from the columns that hold it.

use hangar_api::advisories::ProjectRef;
use hangar_api::packages::{Gap, Latest, Lookup, VersionStanding};
use tokio_postgres::Row;

use crate::database::sql::Columns;
use crate::http::error::ApiResult;

/// Of `releases`.
pub const LATEST_COLUMNS: &str =
    "is_absent, latest, deprecation, releases.checked_at AS latest_checked_at";
/// Of `package_versions`.
pub const STANDING_COLUMNS: &str =
    "gap, is_yanked, is_uncheckable, upgrade, package_versions.checked_at AS advisories_checked_at";

pub fn latest(row: &Row) -> ApiResult<Latest> {
    let latest: Option<String> = row.try_get("latest")?;
    let lookup = match (row.try_get("is_absent")?, &latest) {
        (Some(true), _) => Lookup::Absent,
        (_, Some(_)) => Lookup::Found,
        (_, None) => Lookup::NotChecked,
    };
    Ok(Latest {
        lookup,
        latest,
        deprecated: row.try_get("deprecation")?,
        latest_checked_at: row.try_get("latest_checked_at")?,
    })
}

/// For a package whose namesake in a public registry is another package.
pub fn withheld(lookup: Lookup) -> Latest {
    Latest { lookup, ..Latest::default() }
}

pub fn standing(row: &Row) -> ApiResult<VersionStanding> {
    Ok(VersionStanding {
        gap: gap(row)?,
        yanked: row.try_get::<_, Option<bool>>("is_yanked")? == Some(true),
        advisories_checked_at: row.try_get("advisories_checked_at")?,
        uncheckable: row.try_get::<_, Option<bool>>("is_uncheckable")? == Some(true),
        upgrade: row.try_get("upgrade")?,
    })
}

pub fn gap(row: &Row) -> ApiResult<Option<Gap>> {
    row.optional_word("gap")
}

pub fn project_ref(row: &Row) -> ApiResult<ProjectRef> {
    Ok(ProjectRef {
        slug: row.try_get("slug")?,
        name: row.try_get("project")?,
        state: row.word("state")?,
    })
}
