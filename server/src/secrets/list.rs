//! The findings in the catalog, and how much of it they cover.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::inquiries::TotalsQuery;
use hangar_api::secrets::{CatalogSecret, SecretFinding, SecretQuery, SecretTotals};
use tokio_postgres::Row;

use super::dismissals;
use crate::Server;
use crate::access::Operator;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};
use crate::inquiries::part::{self, CHECKOUT_COLUMNS, CHECKOUTS};

const FINDINGS: &str = "secret_findings LEFT JOIN secret_dismissals USING (fingerprint)";
/// What a finding in today's files shares with its twin in history.
const SAME_FINDING: &str = "(fingerprint, file)";
const HAS_NO_GIT: &str =
    "checkouts.facts->>'git' IS NULL AND checkouts.facts->>'git_skipped' IS DISTINCT FROM 'true'";

/// List the committed keys
///
/// Worst first. Tracked files are checked whenever a project changes, and history by an inquiry.
#[utoipa::path(get, path = "/api/secrets", tag = "secrets", security(("token" = ["operator"])),
    params(SecretQuery), responses((status = OK, body = Page<CatalogSecret>)))]
pub async fn list_secrets(
    _: Operator,
    State(server): State<Server>,
    Query(query): Query<SecretQuery>,
) -> ApiResult<Json<Page<CatalogSecret>>> {
    let rank = Some("array_position(ARRAY['critical', 'high', 'medium'], severity)");
    let order = Order { name: "secrets", rank, text: "checkouts.path", id: "secret_findings.id" };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let mut conditions =
        part::conditions(&db, query.project.as_deref(), query.machine.as_deref()).await?;
    conditions.add_if("is_history = ?", query.history);
    conditions.add_if("(dismissed_at IS NOT NULL) = ?", Some(query.dismissed.unwrap_or(false)));
    let from = format!("{CHECKOUTS} JOIN ({FINDINGS}) ON checkout_id = checkouts.id");
    let total = db.count(&from, &conditions).await?;
    let columns = format!(
        "{CHECKOUT_COLUMNS}, fingerprint, rule, title, severity, file, line, commit, committed_at, pushed, found_at, reason, dismissed_at"
    );
    let rows =
        db.rows(&paging.select(&columns, &from, &mut conditions), &conditions.params()).await?;
    paging.page(&rows, total, secret).map(Json)
}

fn secret(row: &Row) -> ApiResult<CatalogSecret> {
    let is_dismissed = row.try_get::<_, Option<&str>>("reason")?.is_some();
    Ok(CatalogSecret {
        checkout: part::checkout(row)?,
        finding: SecretFinding {
            rule: row.try_get("rule")?,
            title: row.try_get("title")?,
            severity: row.word("severity")?,
            file: row.try_get("file")?,
            line: row.optional_count("line")?,
            fingerprint: row.try_get("fingerprint")?,
            commit: row.try_get("commit")?,
            committed_at: row.try_get("committed_at")?,
            pushed: row.try_get("pushed")?,
        },
        found_at: row.try_get("found_at")?,
        dismissal: is_dismissed.then(|| dismissals::read(row)).transpose()?,
    })
}

/// Read how much of the catalog has been checked for keys
#[utoipa::path(get, path = "/api/secrets/totals", tag = "secrets", security(("token" = ["operator"])),
    params(TotalsQuery), responses((status = OK, body = SecretTotals)))]
pub async fn get_secret_totals(
    _: Operator,
    State(server): State<Server>,
    Query(query): Query<TotalsQuery>,
) -> ApiResult<Json<SecretTotals>> {
    let db = server.database.connection().await?;
    let conditions =
        part::conditions(&db, query.project.as_deref(), query.machine.as_deref()).await?;
    let select = format!(
        "SELECT count(*) AS checkouts, count(files.began_at) AS checked, count(history.began_at) AS history_checked,
                count(files.began_at) FILTER (WHERE request.scan_hash <> checkouts.scan_hash OR files.began_at < requested_at) AS stale,
                count(*) FILTER (WHERE NOT files.is_complete OR NOT history.is_complete) AS incomplete,
                count(*) FILTER (WHERE NOT files.is_complete) AS files_incomplete,
                count(*) FILTER (WHERE NOT history.is_complete) AS history_incomplete,
                count(history.began_at) FILTER (WHERE {HAS_NO_GIT}) AS without_history,
                coalesce(sum(found), 0)::bigint AS findings, coalesce(sum(dismissed), 0)::bigint AS dismissed
         FROM {CHECKOUTS}
         LEFT JOIN secret_requests AS request ON request.checkout_id = checkouts.id
         LEFT JOIN secret_checks AS files ON files.checkout_id = checkouts.id AND NOT files.is_history
         LEFT JOIN secret_checks AS history ON history.checkout_id = checkouts.id AND history.is_history
         LEFT JOIN (SELECT checkout_id, count(DISTINCT {SAME_FINDING}) FILTER (WHERE dismissed_at IS NULL) AS found,
                           count(DISTINCT {SAME_FINDING}) FILTER (WHERE dismissed_at IS NOT NULL) AS dismissed
                    FROM {FINDINGS} GROUP BY 1) AS counted
                ON counted.checkout_id = checkouts.id
         WHERE {}",
        conditions.sql()
    );
    let row = db.one(&select, &conditions.params()).await?;
    Ok(Json(SecretTotals {
        checkouts: row.count("checkouts")?,
        checked: row.count("checked")?,
        stale: row.count("stale")?,
        history_checked: row.count("history_checked")?,
        incomplete: row.count("incomplete")?,
        files_incomplete: Some(row.count("files_incomplete")?),
        history_incomplete: Some(row.count("history_incomplete")?),
        without_history: row.count("without_history")?,
        findings: row.count("findings")?,
        dismissed: row.count("dismissed")?,
    }))
}
