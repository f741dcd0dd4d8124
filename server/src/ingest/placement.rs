//! Finds the project for a checkout that the catalog has not seen before.

use deadpool_postgres::Transaction;
use hangar_api::scan::Checkout;
use hangar_catalog::identity::{Identity, project_to_join};
use hangar_catalog::slug;

use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// The id of the project that it joins or starts. The caller holds `Lock::NewCheckout`.
pub async fn choose_project(transaction: &Transaction<'_>, checkout: &Checkout) -> ApiResult<i64> {
    let newcomer = Identity::from(checkout);
    let relatives = "
        SELECT project_id, name, path, facts->>'manifest_name' AS manifest_name, remote_key, root_commit, inner_path
        FROM checkouts
        WHERE project_id IN (SELECT project_id FROM checkouts WHERE remote_key = $1 OR root_commit = $2)";
    let mut known = Vec::new();
    for row in transaction.rows(relatives, &[&newcomer.remote_key, &newcomer.root_commit]).await? {
        let identity = Identity {
            name: row.try_get("name")?,
            path: row.try_get("path")?,
            manifest_name: row.try_get("manifest_name")?,
            remote_key: row.try_get("remote_key")?,
            root_commit: row.try_get("root_commit")?,
            inner_path: row.try_get("inner_path")?,
        };
        known.push((row.try_get("project_id")?, identity));
    }
    match project_to_join(&newcomer, &known) {
        Some(project_id) => Ok(project_id),
        None => add_project(transaction, checkout).await,
    }
}

async fn add_project(transaction: &Transaction<'_>, checkout: &Checkout) -> ApiResult<i64> {
    const SLUGS_PER_TRY: usize = 16;
    let with_first_free_slug = "
        INSERT INTO projects (slug)
        SELECT wanted FROM unnest($1) WITH ORDINALITY AS candidates (wanted, preference)
        WHERE NOT EXISTS (SELECT FROM projects WHERE slug = wanted)
        ORDER BY preference LIMIT 1
        RETURNING id";
    let mut candidates = slug::candidates(&checkout.name, &checkout.path);
    loop {
        let slugs: Vec<String> = candidates.by_ref().take(SLUGS_PER_TRY).collect();
        if let Some(row) = transaction.row(with_first_free_slug, &[&slugs]).await? {
            return Ok(row.try_get("id")?);
        }
    }
}
