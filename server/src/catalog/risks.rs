//! The checkouts that hold work at risk, worst first.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::risk::{Backup, CheckoutAtRisk, RiskKind, RiskQuery};
use hangar_api::scan::Checkout;
use hangar_catalog::risk;
use hangar_catalog::second_copy::Holdings;
use tokio_postgres::Row;

use super::holdings;
use super::stored::IS_ADMITTED;
use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};

/// A condition on `checkouts`: the ranks of work that exists nowhere else.
pub const IS_UNBACKED: &str = "risk_rank < 80";

/// A checkout's place in the list, if it belongs there. These numbers are stored.
pub fn rank(checkout: &Checkout) -> Option<i16> {
    match checkout.risks.first().map(|risk| risk.kind) {
        Some(RiskKind::NoRepository) => Some(10),
        Some(RiskKind::NoCommits) => Some(20),
        Some(RiskKind::NoRemote) => Some(30),
        Some(RiskKind::Unpushed) => Some(40),
        Some(RiskKind::Uncommitted) => Some(50),
        Some(RiskKind::Untracked) => Some(60),
        Some(RiskKind::Stashes) => Some(70),
        Some(RiskKind::Behind) => Some(80),
        None => (checkout.backup == Backup::Unknown).then_some(90),
    }
}

/// List the checkouts at risk
///
/// Worst first; those whose backup could not be read come last. Missing checkouts are left out.
#[utoipa::path(get, path = "/api/risks", tag = "catalog", security(("token" = ["operator", "viewer"])),
    params(RiskQuery), responses((status = OK, body = Page<CheckoutAtRisk>)))]
pub async fn list_risks(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<RiskQuery>,
) -> ApiResult<Json<Page<CheckoutAtRisk>>> {
    let order = Order {
        name: "risks",
        rank: Some("checkouts.risk_rank"),
        text: "path",
        id: "checkouts.id",
    };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let mut conditions = Conditions::default();
    conditions.add("checkouts.risk_rank IS NOT NULL AND missing_since IS NULL");
    conditions.add(IS_ADMITTED);
    conditions.add_if("risk_level = ?", query.level.map(|level| level.to_string()));
    conditions.add_if("machine_id = (SELECT id FROM machines WHERE name = ?)", query.machine);

    let db = server.database.connection().await?;
    let total = db.count("checkouts", &conditions).await?;
    let select = paging.select(
        "checkouts.id, slug, listings.name, card->>'icon' AS icon, machines.name AS machine, scanned_at, facts,
         (SELECT until FROM snoozes WHERE checkout_id = checkouts.id AND until > now()) AS snoozed_until",
        "checkouts JOIN listings USING (project_id) JOIN machines ON machines.id = machine_id",
        &mut conditions,
    );
    let rows = db.rows(&select, &conditions.params()).await?;
    let ids = rows.iter().map(|row| row.try_get("id")).collect::<Result<_, _>>()?;
    let holdings = holdings::load(&db, &ids).await?;
    paging.page(&rows, total, |row| checkout_at_risk(row, &holdings)).map(Json)
}

fn checkout_at_risk(row: &Row, holdings: &Holdings) -> ApiResult<CheckoutAtRisk> {
    let facts: Checkout = row.json("facts")?;
    let second_copy = holdings.second_copy(row.try_get("machine")?, &facts);
    Ok(CheckoutAtRisk {
        id: row.try_get("id")?,
        slug: row.try_get("slug")?,
        name: row.try_get("name")?,
        icon: row.try_get("icon")?,
        machine: row.try_get("machine")?,
        path: facts.path,
        scanned_at: row.try_get("scanned_at")?,
        backup: facts.backup,
        second_copy,
        snoozed_until: row.try_get("snoozed_until")?,
        risks: facts.risks,
        unpushed_branches: facts
            .git
            .map(|git| risk::answered_for(&git).unpushed_branches)
            .unwrap_or_default(),
    })
}
