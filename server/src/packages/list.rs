//! The registry packages that the catalog's projects use, and at which versions.

use std::collections::HashMap;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::advisories::AdvisorySeverity;
use hangar_api::packages::{CatalogPackage, Lookup, PackageQuery, PackageSort, VersionInUse};
use hangar_catalog::versions;
use strum::VariantArray;
use tokio_postgres::Row;

use super::facts::{self, LATEST_COLUMNS, STANDING_COLUMNS};
use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};

const FROM: &str =
    "package_uses JOIN packages ON id = package_id LEFT JOIN releases USING (package_id)";

/// List the packages that projects use
///
/// Hidden projects and copies do not count. A change shows within seconds.
#[utoipa::path(get, path = "/api/packages", tag = "packages", security(("token" = ["operator", "viewer"])),
    params(PackageQuery), responses((status = OK, body = Page<CatalogPackage>)))]
pub async fn list_packages(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<PackageQuery>,
) -> ApiResult<Json<Page<CatalogPackage>>> {
    let mut conditions = filters(&query);
    let db = server.database.connection().await?;
    let total = match conditions.is_empty() {
        true => db.value("SELECT used_packages FROM enrichment", &[]).await?,
        false => db.count("package_uses JOIN packages ON id = package_id", &conditions).await?,
    };

    let sort = query.sort.unwrap_or(PackageSort::Projects);
    let mut rank = match sort {
        PackageSort::Projects => "-projects",
        PackageSort::Versions => "-cardinality(array_remove(versions, ''))::bigint",
        PackageSort::Name => "0::bigint",
    }
    .to_owned();
    // The package that was named whole leads, however many others hold its name.
    if let Some(typed) = typed(&query) {
        rank += &format!(" - ((lower(name) = {})::int::bigint << 32)", conditions.bind(typed));
    }
    let order =
        Order { name: sort.into(), rank: Some(&rank), text: "lower(name)", id: "id::bigint" };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let columns =
        format!("id, ecosystem, name, projects, direct_projects, is_private, {LATEST_COLUMNS}");
    let rows =
        db.rows(&paging.select(&columns, FROM, &mut conditions), &conditions.params()).await?;
    let ids = rows.iter().map(|row| row.try_get("id")).collect::<Result<_, _>>()?;
    let versions = versions_in_use(&db, &ids).await?;
    paging.page(&rows, total, |row| package(row, &versions)).map(Json)
}

fn typed(query: &PackageQuery) -> Option<String> {
    query.q.as_ref().map(|typed| typed.trim().to_ascii_lowercase())
}

fn filters(query: &PackageQuery) -> Conditions {
    let some_version = |table: &str, test: &str| {
        format!(
            "(NOT is_private AND EXISTS (
                 SELECT FROM {table} WHERE package_id = packages.id AND version = ANY (versions) AND {test})) = ?"
        )
    };
    let mut conditions = Conditions::default();
    conditions.add_if("strpos(lower(name), ?) > 0", typed(query));
    conditions.add_if("ecosystem = ?", query.ecosystem.map(|ecosystem| ecosystem.to_string()));
    conditions.add_if("(direct_projects > 0) = ?", query.direct);
    conditions.add_if(&some_version("package_versions", "gap <> 'current'"), query.outdated);
    conditions.add_if(&some_version("vulnerabilities", "true"), query.vulnerable);
    conditions
}

async fn versions_in_use(
    db: &impl Sql,
    ids: &Vec<i32>,
) -> ApiResult<HashMap<i32, Vec<VersionInUse>>> {
    // Without `OFFSET 0` the planner reads every version there is, for the few of one page.
    let query = format!(
        "SELECT package_uses.package_id, nullif(used.version, '') AS exact, used.projects, {STANDING_COLUMNS}, found.*
         FROM package_uses CROSS JOIN unnest(versions, projects_by_version) AS used (version, projects)
         LEFT JOIN LATERAL (
             SELECT * FROM package_versions WHERE (package_id, version) = (package_uses.package_id, used.version)
             AND NOT is_private OFFSET 0) AS package_versions ON true
         CROSS JOIN LATERAL (
             SELECT count(*) AS advisories, max(severity) AS severity FROM vulnerabilities
             WHERE (package_id, version) = (package_versions.package_id, package_versions.version)) AS found
         WHERE package_uses.package_id = ANY ($1)"
    );
    let mut by_package: HashMap<i32, Vec<VersionInUse>> = HashMap::new();
    for row in db.rows(&query, &[ids]).await? {
        let severity = row.try_get::<_, Option<i16>>("severity")?;
        by_package.entry(row.try_get("package_id")?).or_default().push(VersionInUse {
            version: row.try_get("exact")?,
            projects: row.count("projects")?,
            standing: facts::standing(&row)?,
            advisories: row.count("advisories")?,
            severity: severity
                .and_then(|rank| AdvisorySeverity::VARIANTS.get(rank as usize).copied()),
        });
    }
    Ok(by_package)
}

fn package(row: &Row, in_use: &HashMap<i32, Vec<VersionInUse>>) -> ApiResult<CatalogPackage> {
    let (id, ecosystem) = (row.try_get("id")?, row.word("ecosystem")?);
    let mut versions = in_use.get(&id).cloned().unwrap_or_default();
    versions.sort_by(|a, b| {
        let [a, b] = [a, b].map(|used| used.version.as_deref().unwrap_or_default());
        versions::order(ecosystem, b, a)
    });
    Ok(CatalogPackage {
        id: id.into(),
        ecosystem,
        name: row.try_get("name")?,
        package: if row.try_get("is_private")? {
            facts::withheld(Lookup::Private)
        } else {
            facts::latest(row)?
        },
        projects: row.count("projects")?,
        direct_projects: row.count("direct_projects")?,
        versions,
    })
}
