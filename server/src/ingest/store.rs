//! Writes one checkout, whole or not at all.

use deadpool_postgres::{Object, Transaction};
use hangar_api::scan::{Checkout, IconType, SCAN_FORMAT};
use hangar_catalog::identity::Identity;
use sha2::{Digest, Sha256};
use tokio_postgres::Row;
use tokio_postgres::types::Json;

use super::document::CheckedCheckout;
use super::{Source, placement};
use crate::catalog::{listing, risks};
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;

const SNAPSHOTS_KEPT: i64 = 30;

pub enum Outcome {
    Added,
    Updated,
    Unchanged,
    Outdated,
}

pub async fn store(
    db: &mut Object,
    source: Source,
    checkout: &CheckedCheckout,
) -> ApiResult<Outcome> {
    let transaction = db.transaction().await?;
    let mut known = lock_known(&transaction, source, checkout).await?;
    if known.is_none() {
        transaction.lock(Lock::NewCheckout).await?;
        // Another request may have added it while this one waited.
        known = lock_known(&transaction, source, checkout).await?;
    }
    let outcome = match known {
        None => {
            let project_id = placement::choose_project(&transaction, &checkout.facts).await?;
            write(&transaction, project_id, source, checkout).await?;
            Outcome::Added
        }
        Some(known) if known.try_get("is_newer")? => Outcome::Outdated,
        Some(known) if known.try_get("is_same")? => {
            let touch = "UPDATE checkouts SET scanned_at = $2 WHERE id = $1 AND scanned_at <> $2";
            transaction.run(touch, &[&known.try_get::<_, i64>("id")?, &source.scanned_at]).await?;
            Outcome::Unchanged
        }
        Some(known) => {
            write(&transaction, known.try_get("project_id")?, source, checkout).await?;
            Outcome::Updated
        }
    };
    transaction.commit().await?;
    Ok(outcome)
}

async fn lock_known(
    transaction: &Transaction<'_>,
    source: Source,
    checkout: &CheckedCheckout,
) -> ApiResult<Option<Row>> {
    let query = "
        SELECT id, project_id, greatest(scanned_at, missing_since) > $3 AS is_newer,
               scan_hash = $4 AND missing_since IS NULL AS is_same
        FROM checkouts WHERE machine_id = $1 AND path = $2 FOR NO KEY UPDATE";
    Ok(transaction
        .row(query, &[&source.machine_id, &checkout.facts.path, &source.scanned_at, &checkout.hash])
        .await?)
}

async fn write(
    transaction: &Transaction<'_>,
    project_id: i64,
    source: Source,
    checkout: &CheckedCheckout,
) -> ApiResult<()> {
    let facts = &checkout.facts;
    let identity = Identity::from(facts);
    let upsert = "
        INSERT INTO checkouts (project_id, machine_id, path, name, remote_key, root_commit, inner_path, is_repository,
                               risk_rank, risk_level, facts, facts_format, scan_hash, scanned_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
        ON CONFLICT (machine_id, path) DO UPDATE SET
            name = $4, inner_path = $7, is_repository = $8, risk_rank = $9, risk_level = $10, facts = $11,
            facts_format = $12, scan_hash = $13, scanned_at = $14, missing_since = NULL,
            -- A repository that could not be read this time is still the same repository.
            remote_key = CASE WHEN $15 THEN $5 ELSE coalesce($5, checkouts.remote_key) END,
            root_commit = CASE WHEN $15 THEN $6 ELSE coalesce($6, checkouts.root_commit) END
        RETURNING id";
    let is_repository = facts.git.as_ref().is_some_and(|git| git.inner_path.is_empty());
    let was_read = facts
        .git
        .as_ref()
        .map_or(!facts.git_skipped, |git| git.commits.is_some() && git.remotes.is_some());
    let checkout_id = transaction
        .value(
            upsert,
            &[
                &project_id,
                &source.machine_id,
                &facts.path,
                &facts.name,
                &identity.remote_key,
                &identity.root_commit,
                &identity.inner_path,
                &is_repository,
                &risks::rank(facts),
                &facts.risks.first().map(|risk| risk.level.to_string()),
                &Json(facts),
                &(SCAN_FORMAT as i32),
                &checkout.hash,
                &source.scanned_at,
                &was_read,
            ],
        )
        .await?;
    write_icon(transaction, checkout_id, checkout.icon.as_ref()).await?;
    add_snapshot(transaction, checkout_id, source, facts).await?;
    listing::refresh(transaction, project_id).await
}

async fn write_icon(
    transaction: &Transaction<'_>,
    checkout_id: i64,
    icon: Option<&(IconType, Vec<u8>)>,
) -> ApiResult<()> {
    let Some((media_type, image)) = icon else {
        transaction.run("DELETE FROM icons WHERE checkout_id = $1", &[&checkout_id]).await?;
        return Ok(());
    };
    let version: String =
        Sha256::digest(image).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    let upsert = "
        INSERT INTO icons (checkout_id, media_type, image, version) VALUES ($1, $2, $3, $4)
        ON CONFLICT (checkout_id) DO UPDATE SET media_type = $2, image = $3, version = $4 WHERE icons.version <> $4";
    transaction.run(upsert, &[&checkout_id, &<&str>::from(media_type), image, &version]).await?;
    Ok(())
}

async fn add_snapshot(
    transaction: &Transaction<'_>,
    checkout_id: i64,
    source: Source,
    facts: &Checkout,
) -> ApiResult<()> {
    let counts =
        facts.git.as_ref().map(|git| [git.commits, git.unpushed, git.uncommitted, git.untracked]);
    let [commits, unpushed, uncommitted, untracked] =
        counts.unwrap_or_default().map(|count| count.map(i64::from));
    let insert = "
        INSERT INTO snapshots (checkout_id, taken_at, commits, unpushed, uncommitted, untracked)
        VALUES ($1, $2, $3, $4, $5, $6)";
    transaction
        .run(
            insert,
            &[&checkout_id, &source.scanned_at, &commits, &unpushed, &uncommitted, &untracked],
        )
        .await?;
    let prune = "
        DELETE FROM snapshots WHERE checkout_id = $1
        AND id > (SELECT min(id) FROM snapshots WHERE checkout_id = $1)
        AND id <= (SELECT id FROM snapshots WHERE checkout_id = $1 ORDER BY id DESC OFFSET $2 LIMIT 1)";
    transaction.run(prune, &[&checkout_id, &SNAPSHOTS_KEPT]).await?;
    Ok(())
}
