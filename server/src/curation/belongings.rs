//! All that hangs from a project, and what becomes of it in a merge and when one is undone.
//!
//! A new table that refers to `projects` needs a step in both functions, unless it is read through
//! `merged_into`, as notes, the journal and tasks are. What hangs from a checkout follows it by itself.

use deadpool_postgres::Transaction;
use hangar_api::corrections::Corrections;
use hangar_catalog::corrections::{fill_gaps, take_back};
use tokio_postgres::types::Json;

use crate::corrections;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// Gives `into` what `from` has. Where both have something, that of `into` stays.
pub async fn hand_over(transaction: &Transaction<'_>, from: i64, into: i64) -> ApiResult<()> {
    let steps = [
        "UPDATE checkouts SET project_id = $2, former_project_id = nullif(coalesce(former_project_id, $1), $2)
         WHERE project_id = $1",
        "UPDATE projects SET merged_into = $2 WHERE id = $1 OR merged_into = $1",
        // Hidden is left alone: it would take a project that the owner can see out of sight.
        "UPDATE projects AS kept SET favourite = kept.favourite OR gone.favourite,
             split_from = coalesce(nullif(kept.split_from, $1), nullif(gone.split_from, $2))
         FROM projects AS gone WHERE gone.id = $1 AND kept.id = $2",
        "UPDATE projects SET split_from = $2 WHERE split_from = $1 AND id <> $2",
    ];
    for step in steps {
        transaction.run(step, &[&from, &into]).await?;
    }

    let mut kept = corrections::load(transaction, into).await?;
    let lent = fill_gaps(&mut kept, &corrections::load(transaction, from).await?);
    corrections::save(transaction, into, &kept).await?;
    if lent.icon.is_some() {
        let copy_icon = "
            UPDATE corrections SET (icon_media_type, icon, icon_version) =
                (SELECT icon_media_type, icon, icon_version FROM corrections WHERE project_id = $1)
            WHERE project_id = $2";
        transaction.run(copy_icon, &[&from, &into]).await?;
    }
    let note = "UPDATE projects SET lent_corrections = $2 WHERE id = $1";
    transaction.run(note, &[&from, &Json(&lent)]).await?;
    Ok(())
}

/// Makes `former`, which was merged into `holder`, a project again. The caller moves checkouts to it.
pub async fn hand_back(transaction: &Transaction<'_>, holder: i64, former: i64) -> ApiResult<()> {
    let lent = "SELECT coalesce(lent_corrections, '{}') FROM projects WHERE id = $1";
    let Json::<Corrections>(mut lent) = transaction.value(lent, &[&former]).await?;
    let is_same_icon = "
        SELECT count(DISTINCT coalesce(icon_version, '')) = 1 FROM corrections WHERE project_id IN ($1, $2)";
    if !transaction.value::<bool>(is_same_icon, &[&holder, &former]).await? {
        lent.icon = None;
    }
    let mut kept = corrections::load(transaction, holder).await?;
    take_back(&mut kept, &lent);
    corrections::save(transaction, holder, &kept).await?;
    if kept.icon.is_none() {
        let drop_icon = "UPDATE corrections SET icon_media_type = NULL, icon = NULL, icon_version = NULL WHERE project_id = $1";
        transaction.run(drop_icon, &[&holder]).await?;
    }
    let revive = "UPDATE projects SET merged_into = NULL, lent_corrections = NULL WHERE id = $1";
    transaction.run(revive, &[&former]).await?;
    Ok(())
}
