//! Writes one checkout, whole or not at all.

use deadpool_postgres::{Object, Transaction};
use hangar_api::packages::PackageTally;
use hangar_api::scan::{Checkout, SCAN_FORMAT};
use hangar_catalog::families::Member;
use hangar_catalog::health;
use hangar_catalog::identity::Identity;
use hangar_catalog::lineage::Lineage;
use jiff::Timestamp;
use tokio_postgres::Row;
use tokio_postgres::types::Json;

use super::checkout::{CheckedCheckout, hash_of};
use super::{Source, placement};
use crate::brief::log::{self, Before};
use crate::capture::credits;
use crate::catalog::icon::Image;
use crate::catalog::stored::{self, IS_ADMITTED, Tallying};
use crate::catalog::{listing, risks};
use crate::database::sql::{Columns, Lock, Param, Sql};
use crate::dependencies;
use crate::http::error::ApiResult;
use crate::packages::tally;

const SNAPSHOTS_KEPT: i64 = 30;

pub enum Outcome {
    Added,
    Updated,
    Unchanged,
    Outdated,
    Excluded,
}

pub async fn store(
    db: &mut Object,
    source: Source<'_>,
    checkout: &CheckedCheckout,
) -> ApiResult<Outcome> {
    loop {
        let transaction = db.transaction().await?;
        let mut known = lock_known(&transaction, source, checkout).await?;
        if known.is_none() {
            transaction.lock(Lock::NewCheckout).await?;
            // Another request may have added it while this one waited.
            known = lock_known(&transaction, source, checkout).await?;
        }
        if let Some(known) = &known
            && is_replaced(known, &checkout.facts)?
        {
            transaction.rollback().await?;
            placement::displace(db, source, known.try_get("id")?).await?;
            continue;
        }
        let outcome = apply(&transaction, source, checkout, known).await?;
        transaction.commit().await?;
        return Ok(outcome);
    }
}

fn is_replaced(known: &Row, found: &Checkout) -> ApiResult<bool> {
    let stored = Identity {
        name: known.try_get("name")?,
        remote_key: known.try_get("remote_key")?,
        root_commit: known.try_get("root_commit")?,
        ..Identity::default()
    };
    Ok(!known.try_get::<_, bool>("is_newer")? && stored.is_replaced_by(&Identity::from(found)))
}

async fn apply(
    transaction: &Transaction<'_>,
    source: Source<'_>,
    checkout: &CheckedCheckout,
    known: Option<Row>,
) -> ApiResult<Outcome> {
    Ok(match known {
        None => match placement::choose_project(transaction, source, &checkout.facts).await? {
            Some(project_id) => {
                write(transaction, project_id, source, checkout, None).await?;
                Outcome::Added
            }
            None => Outcome::Excluded,
        },
        Some(known) if !known.try_get::<_, bool>("is_admitted")? => Outcome::Excluded,
        Some(known) if known.try_get("is_newer")? => Outcome::Outdated,
        Some(known) if known.try_get("is_same")? => {
            let touch = "UPDATE checkouts SET scanned_at = $2 WHERE id = $1 AND scanned_at <> $2";
            transaction.run(touch, &[&known.try_get::<_, i64>("id")?, &source.scanned_at]).await?;
            Outcome::Unchanged
        }
        Some(known) => {
            write(transaction, known.try_get("project_id")?, source, checkout, Some(&known))
                .await?;
            Outcome::Updated
        }
    })
}

async fn lock_known(
    transaction: &Transaction<'_>,
    source: Source<'_>,
    checkout: &CheckedCheckout,
) -> ApiResult<Option<Row>> {
    let query = format!(
        "SELECT id, project_id, name, remote_key, root_commit, dependencies_hash, owner_clues_hash, owner_pending,
               greatest(scanned_at, missing_since) > $3 AS is_newer,
               scan_hash = $4 AND missing_since IS NULL AS is_same, {IS_ADMITTED} AS is_admitted,
                created_at, CASE WHEN scan_hash <> $4 OR missing_since IS NOT NULL THEN facts->'git' END AS git
        FROM checkouts WHERE machine_id = $1 AND path = $2 AND displacement = 0 FOR NO KEY UPDATE");
    Ok(transaction
        .row(
            &query,
            &[&source.machine_id, &checkout.facts.path, &source.scanned_at, &checkout.hash],
        )
        .await?)
}

async fn write(
    transaction: &Transaction<'_>,
    project_id: i64,
    source: Source<'_>,
    checkout: &CheckedCheckout,
    known: Option<&Row>,
) -> ApiResult<()> {
    let facts = &checkout.facts;
    let mut identity = Identity::from(facts);
    let lineage = Lineage::from(facts);
    let owner_clues_hash = hash_of(&lineage.owner_clues())?;
    let (mut is_owner_pending, mut has_new_dependencies) =
        (true, !checkout.dependencies.is_empty());
    let mut before = None;
    if let Some(known) = known {
        let git = known.optional_json::<Option<_>>("git")?.flatten();
        before = Some(Before { git, added_at: known.try_get("created_at")? });
        is_owner_pending = known.try_get("owner_pending")?
            || known.try_get::<_, &[u8]>("owner_clues_hash")? != owner_clues_hash;
        has_new_dependencies =
            known.try_get::<_, &[u8]>("dependencies_hash")? != checkout.dependencies_hash;
        // A repository that could not be read this time is still the same repository.
        if facts
            .git
            .as_ref()
            .map_or(facts.git_skipped, |git| git.commits.is_none() || git.remotes.is_none())
        {
            identity.remote_key = identity.remote_key.or(known.try_get("remote_key")?);
            identity.root_commit = identity.root_commit.or(known.try_get("root_commit")?);
        }
    }
    let columns: &[(&str, &dyn Param)] = &[
        ("machine_id", &source.machine_id),
        ("path", &facts.path),
        ("displacement", &0_i64),
        ("project_id", &project_id),
        ("name", &facts.name),
        ("remote_key", &identity.remote_key),
        ("root_commit", &identity.root_commit),
        ("inner_path", &identity.inner_path),
        ("is_repository", &facts.git.as_ref().is_some_and(|git| git.inner_path.is_empty())),
        ("risk_rank", &risks::rank(facts)),
        ("risk_level", &facts.risks.first().map(|risk| risk.level.to_string())),
        ("facts", &Json(facts)),
        ("facts_format", &SCAN_FORMAT.cast_signed()),
        ("scan_hash", &checkout.hash),
        ("dependencies_hash", &checkout.dependencies_hash),
        ("lineage", &Json(&lineage)),
        ("owner_clues_hash", &owner_clues_hash),
        ("owner_pending", &is_owner_pending),
        ("family_keys", &Member::new(facts, []).keys()),
        ("family_pending", &true),
        ("scanned_at", &source.scanned_at),
        ("missing_since", &None::<Timestamp>),
    ];
    let checkout_id = transaction.upsert("checkouts", 3, columns, "id").await?;
    if has_new_dependencies {
        dependencies::replace(transaction, checkout_id, &checkout.dependencies).await?;
    }
    // Those that do not depend on each other are sent together.
    tokio::try_join!(
        write_icon(transaction, checkout_id, checkout.icon.as_ref()),
        stored::lock(transaction, project_id),
    )?;
    credits::settle(transaction, project_id).await?;
    let packages =
        match listing::refresh_and_load(transaction, project_id, Tallying::AsListed).await? {
            Some(project) if project.live().id == checkout_id => project.packages,
            _ => tally::read(transaction, checkout_id).await?,
        };
    // Under the project's lock, so that two machines which bring one commit agree on its time.
    let commits = async {
        match &facts.git {
            Some(git) => log::record(transaction, checkout_id, before.as_ref(), git).await,
            None => Ok(()),
        }
    };
    tokio::try_join!(add_snapshot(transaction, checkout_id, source, facts, packages), commits)
        .map(drop)
}

async fn write_icon(
    transaction: &Transaction<'_>,
    checkout_id: i64,
    icon: Option<&Image>,
) -> ApiResult<()> {
    let Some(icon) = icon else {
        transaction.run("DELETE FROM icons WHERE checkout_id = $1", &[&checkout_id]).await?;
        return Ok(());
    };
    let upsert = "
        INSERT INTO icons (checkout_id, media_type, image, version) VALUES ($1, $2, $3, $4)
        ON CONFLICT (checkout_id) DO UPDATE SET media_type = $2, image = $3, version = $4 WHERE icons.version <> $4";
    transaction.run(upsert, &[&checkout_id, &icon.media_type, &icon.bytes, &icon.version]).await?;
    Ok(())
}

async fn add_snapshot(
    transaction: &Transaction<'_>,
    checkout_id: i64,
    source: Source<'_>,
    facts: &Checkout,
    packages: PackageTally,
) -> ApiResult<()> {
    let counts =
        facts.git.as_ref().map(|git| [git.commits, git.unpushed, git.uncommitted, git.untracked]);
    let [commits, unpushed, uncommitted, untracked] =
        counts.unwrap_or_default().map(|count| count.map(i64::from));
    // The first stays. The new one is not seen by the deletion, and so is counted apart.
    let insert = format!(
        "WITH pruned AS (
             DELETE FROM snapshots WHERE checkout_id = $1
             AND id > (SELECT min(id) FROM snapshots WHERE checkout_id = $1)
             AND id <= (SELECT id FROM snapshots WHERE checkout_id = $1 ORDER BY id DESC OFFSET {SNAPSHOTS_KEPT} - 1 LIMIT 1))
         INSERT INTO snapshots (checkout_id, taken_at, commits, unpushed, uncommitted, untracked, health)
         VALUES ($1, $2, $3, $4, $5, $6, $7)"
    );
    let score = health::assess_with(facts, packages, source.scanned_at).score.map(i16::from);
    let values: &[&dyn Param] =
        &[&checkout_id, &source.scanned_at, &commits, &unpushed, &uncommitted, &untracked, &score];
    Ok(transaction.run(&insert, values).await.map(drop)?)
}
