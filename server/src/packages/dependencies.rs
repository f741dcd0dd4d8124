//! A project's packages, a page at a time.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::advisories::Advisory;
use hangar_api::dependencies::{Dependency, DependencyQuery, DependencySource};
use hangar_api::packages::{CheckedDependency, Lookup};
use tokio_postgres::Row;

use super::facts::{self, LATEST_COLUMNS, STANDING_COLUMNS};
use crate::Server;
use crate::access::Reader;
use crate::catalog::slugs;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::dependencies::IS_PUBLIC;
use crate::http::error::ApiResult;
use crate::http::input::{Path, Query};
use crate::http::paging::{Order, Paging};

pub const DEPENDENCY_COLUMNS: &str = "ecosystem, name, nullif(dependencies.version, '') AS exact, is_direct, is_dev, is_private, source, requirement, manifest";

const ITS_ADVISORIES: &str = "
    FROM checkout_exposures AS found
    WHERE (found.checkout_id, found.package_id, found.version) = (dependencies.checkout_id, packages.id, dependencies.version)";

/// List a project's dependencies
///
/// Those of its live checkout: direct ones first, then by name. An empty `advisories` means none
/// only where `advisories_checked_at` is set.
#[utoipa::path(get, path = "/api/projects/{slug}/dependencies", tag = "packages",
    security(("token" = ["operator", "viewer"])), params(("slug" = String, Path), DependencyQuery),
    responses((status = OK, body = Page<CheckedDependency>)))]
pub async fn list_dependencies(
    _: Reader,
    State(server): State<Server>,
    Path(slug): Path<String>,
    Query(query): Query<DependencyQuery>,
) -> ApiResult<Json<Page<CheckedDependency>>> {
    let (columns, from) = (checked_columns(), checked_from());
    let order = Order {
        name: "dependencies",
        rank: Some("(NOT is_direct)::int"),
        text: "lower(name) || ' ' || dependencies.version",
        id: "packages.id::bigint",
    };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let mut conditions = filters(query);
    conditions.add_if("checkout_id = ?", Some(slugs::find(&db, &slug).await?.live_checkout_id));

    let total = db.count(&from, &conditions).await?;
    let rows =
        db.rows(&paging.select(&columns, &from, &mut conditions), &conditions.params()).await?;
    paging.page(&rows, total, checked).map(Json)
}

fn checked_from() -> String {
    format!(
        "dependencies JOIN packages ON packages.id = package_id
         LEFT JOIN releases ON releases.package_id = packages.id AND {IS_PUBLIC}
         LEFT JOIN package_versions ON (package_versions.package_id, package_versions.version) = (packages.id, dependencies.version)
             AND {IS_PUBLIC}"
    )
}

fn checked_columns() -> String {
    format!(
        "{DEPENDENCY_COLUMNS}, {LATEST_COLUMNS}, {STANDING_COLUMNS},
         (SELECT coalesce(jsonb_agg(advisory ORDER BY severity DESC, advisory_id), '[]')
          {ITS_ADVISORIES} AND NOT is_dismissed_or_snoozed) AS advisories,
         (SELECT count(*) {ITS_ADVISORIES} AND is_dismissed_or_snoozed) AS dismissed"
    )
}

/// Each version that a checkout has of these packages.
pub async fn uses_in(
    db: &impl Sql,
    checkout: i64,
    packages: Vec<i32>,
) -> ApiResult<Vec<CheckedDependency>> {
    let (columns, from) = (checked_columns(), checked_from());
    let select =
        format!("SELECT {columns} FROM {from} WHERE checkout_id = $1 AND packages.id = ANY ($2)");
    db.rows(&select, &[&checkout, &packages]).await?.iter().map(checked).collect()
}

fn filters(query: DependencyQuery) -> Conditions {
    let mut conditions = Conditions::default();
    conditions.add_if(
        "strpos(lower(name), ?) > 0",
        query.q.map(|typed| typed.trim().to_ascii_lowercase()),
    );
    conditions.add_if("ecosystem = ?", query.ecosystem.map(|ecosystem| ecosystem.to_string()));
    conditions.add_if("is_direct = ?", query.direct);
    conditions.add_if("coalesce(is_dev, false) = ?", query.dev);
    conditions.add_if(
        "coalesce(gap <> 'current' OR is_yanked OR deprecation IS NOT NULL, false) = ?",
        query.outdated,
    );
    let is_vulnerable =
        format!("EXISTS (SELECT {ITS_ADVISORIES} AND NOT is_dismissed_or_snoozed) = ?");
    conditions.add_if(&is_vulnerable, query.vulnerable);
    conditions
}

pub fn dependency(row: &Row) -> ApiResult<Dependency> {
    Ok(Dependency {
        ecosystem: row.word("ecosystem")?,
        name: row.try_get("name")?,
        version: row.try_get("exact")?,
        direct: row.try_get("is_direct")?,
        source: row.word("source")?,
        dev: row.try_get("is_dev")?,
        constraint: row.try_get("requirement")?,
        manifest: row.try_get("manifest")?,
        private: row.try_get("is_private")?,
    })
}

fn checked(row: &Row) -> ApiResult<CheckedDependency> {
    let dependency = dependency(row)?;
    Ok(CheckedDependency {
        package: match dependency.source {
            DependencySource::Registry if dependency.private => facts::withheld(Lookup::Private),
            DependencySource::Registry => facts::latest(row)?,
            _ => facts::withheld(Lookup::NotFromRegistry),
        },
        dependency,
        standing: facts::standing(row)?,
        advisories: row.json::<Vec<Advisory>>("advisories")?,
        dismissed_advisories: row.count("dismissed")?,
    })
}
