//! Advisories, grouped by package and ranked.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::advisories::{AdvisoryQuery, AdvisorySort, VulnerablePackage};
use hangar_catalog::exposure::{self, Exposure};
use jiff::Timestamp;
use tokio_postgres::{IsolationLevel, Row};

use crate::Server;
use crate::access::Reader;
use crate::catalog::list::state_sql;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};
use crate::packages::project_ref;

const FROM: &str = "checkout_exposures JOIN listings ON live_checkout_id = checkout_id
                    JOIN packages ON packages.id = package_id";

/// List the packages that have advisories
#[utoipa::path(get, path = "/api/advisories", tag = "advisories", security(("token" = ["operator", "viewer"])),
    params(AdvisoryQuery), responses((status = OK, body = Page<VulnerablePackage>)))]
pub async fn list_advisories(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<AdvisoryQuery>,
) -> ApiResult<Json<Page<VulnerablePackage>>> {
    let sort = query.sort.unwrap_or(AdvisorySort::Urgency);
    let rank = match sort {
        AdvisorySort::Urgency => "-((urgency << 32) + clears)",
        AdvisorySort::Clears => "-((clears << 8) + urgency)",
    };
    let order =
        Order { name: sort.into(), rank: Some(rank), text: "name", id: "package_id::bigint" };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let mut db = server.database.connection().await?;
    // One view for both queries, so that a package on the page still has its advisories.
    let db = db.build_transaction().isolation_level(IsolationLevel::RepeatableRead).start().await?;
    let now = Timestamp::now();

    let (mut conditions, state) = filters(&db, &query, now).await?;
    // The same sum as `exposure::urgency`, which orders what is inside each package.
    let groups = format!(
        "(SELECT package_id, packages.name, count(*) OVER () AS total, count(*) FILTER (WHERE is_cleared_by_upgrade) AS clears,
                 max(severity * 8 + is_direct::int * 4 + (is_dev IS NOT TRUE)::int * 2 + ({state} = 'active')::int)::bigint AS urgency
          FROM {FROM} WHERE {} GROUP BY 1, 2) AS groups",
        conditions.take_sql()
    );
    let select = paging.select("package_id, total", &groups, &mut conditions);
    let page = db.rows(&select, &conditions.params()).await?;
    let total = page.first().map(|row| row.try_get("total")).transpose()?.unwrap_or(0);
    let ids = page.iter().map(|row| row.try_get("package_id")).collect::<Result<Vec<i32>, _>>()?;

    let (mut conditions, state) = filters(&db, &query, now).await?;
    conditions.add_if("package_id = ANY (?)", Some(ids));
    let select = format!(
        "SELECT package_id, ecosystem, packages.name, latest, version, upgrade, package_versions.checked_at,
                slug, listings.name AS project, {state} AS state, is_direct, is_dev, advisory
         FROM {FROM} JOIN package_versions USING (package_id, version) LEFT JOIN releases USING (package_id) WHERE {}",
        conditions.sql()
    );
    let found = db.rows(&select, &conditions.params()).await?;
    paging.page(&page, total, |row| package(row.try_get("package_id")?, &found)).map(Json)
}

/// The conditions, and the SQL for a project's state.
async fn filters(
    db: &impl Sql,
    query: &AdvisoryQuery,
    now: Timestamp,
) -> ApiResult<(Conditions, String)> {
    let mut conditions = super::covering(db, query.project.as_deref()).await?;
    let state = state_sql(&mut conditions, now);
    conditions.add_if(
        "(strpos(lower(packages.name), ?) > 0 OR ? IN (SELECT lower(unnest(ids))))",
        query.q.as_ref().map(|typed| typed.trim().to_ascii_lowercase()),
    );
    conditions.add_if("ecosystem = ?", query.ecosystem.map(|ecosystem| ecosystem.to_string()));
    conditions.add_if("severity >= ?", query.severity.map(|severity| severity as i16));
    conditions.add_if("is_direct = ?", query.direct);
    conditions.add_if("coalesce(is_dev, false) = ?", query.dev);
    conditions.add_if(&format!("({state} = 'active') = ?"), query.active);
    conditions.add_if("(origin <> 'foreign') = ?", query.mine);
    conditions.add_if("is_dismissed_or_snoozed = ?", Some(query.dismissed == Some(true)));
    Ok((conditions, state))
}

fn package(id: i32, found: &[Row]) -> ApiResult<VulnerablePackage> {
    let own = found.iter().filter(|row| row.try_get("package_id").is_ok_and(|it: i32| it == id));
    let mut groups = exposure::group(own.map(exposure).collect::<ApiResult<_>>()?);
    groups.pop().ok_or_else(|| ApiError::internal(format!("package {id} has no advisory")))
}

fn exposure(row: &Row) -> ApiResult<Exposure> {
    Ok(Exposure {
        ecosystem: row.word("ecosystem")?,
        name: row.try_get("name")?,
        latest: row.try_get("latest")?,
        version: row.try_get("version")?,
        upgrade: row.try_get("upgrade")?,
        checked_at: row.try_get("checked_at")?,
        project: project_ref(row)?,
        direct: row.try_get("is_direct")?,
        dev: row.try_get("is_dev")?,
        advisory: row.json("advisory")?,
    })
}
