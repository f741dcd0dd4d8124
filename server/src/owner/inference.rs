//! Works out who the owner is from every checkout, and judges each project's origin by that.

use deadpool_postgres::{Object, Transaction};
use hangar_catalog::lineage::Lineage;
use hangar_catalog::origin;
use hangar_catalog::owner::{Clues, Owner, Statements};
use tokio_postgres::Row;

use super::{MAX_IDENTITY_BYTES, identities};
use crate::catalog::listing;
use crate::catalog::stored::IS_ADMITTED;
use crate::changes::{self, Changed};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::ApiResult;
use crate::{Server, pacing};

/// How many checkouts are held in memory at once, and may be read before a scan is answered.
const BATCH: i64 = 500;

/// Works the owner out anew if a checkout has brought a new clue, and says so. Most scans bring none.
pub async fn settle(db: &mut Object) -> ApiResult<bool> {
    if !db.value::<bool>("SELECT EXISTS (SELECT FROM checkouts WHERE owner_pending)", &[]).await? {
        return Ok(false);
    }
    let transaction = db.transaction().await?;
    transaction.lock(Lock::AcrossProjects).await?;
    let take = "UPDATE checkouts SET owner_pending = false WHERE owner_pending";
    let was_pending = transaction.run(take, &[]).await? > 0;
    if was_pending {
        reconsider(&transaction).await?;
    }
    transaction.commit().await?;
    Ok(was_pending)
}

/// A large catalog is left to [`keep_settled`], or filling one would read it all for every scan.
pub async fn settle_if_quick(db: &mut Object) -> ApiResult<()> {
    if is_small(db).await? {
        settle(db).await?;
    }
    Ok(())
}

async fn is_small(db: &impl Sql) -> ApiResult<bool> {
    Ok(db.value("SELECT NOT EXISTS (SELECT FROM checkouts OFFSET $1)", &[&BATCH]).await?)
}

/// Runs until the server stops.
pub async fn keep_settled(server: Server) {
    let round = || async {
        let mut db = server.database.connection().await?;
        if !is_small(&db).await? && settle(&mut db).await? {
            changes::announce(&server, &db, Changed::Everything).await?;
        }
        Ok(())
    };
    pacing::repeat(&server, round).await;
}

pub async fn reconsider(transaction: &Transaction<'_>) -> ApiResult<()> {
    let mut clues = Clues::default();
    each_checkout(transaction, |_, lineage| {
        clues.add(lineage);
        Ok(())
    })
    .await?;
    let logins = "SELECT array(SELECT account FROM machines WHERE account IS NOT NULL)";
    let logins: Vec<String> = transaction.value(logins, &[]).await?;
    let stated = identities(transaction).await?.into_iter().filter(|identity| identity.stated);
    let statements: Statements =
        stated.map(|identity| ((identity.kind, identity.value), identity.mine)).collect();
    let mut owner = Owner::infer(&clues, &logins, &statements);
    owner.0.retain(|(_, value)| value.len() <= MAX_IDENTITY_BYTES);
    store(transaction, &owner).await?;

    let mut misjudged = Vec::new();
    each_checkout(transaction, |row, lineage| {
        let listed: Option<&str> = row.try_get("origin")?;
        if listed.is_some_and(|listed| listed != <&str>::from(origin::judge(lineage, &owner).kind))
        {
            misjudged.push(row.try_get("project_id")?);
        }
        Ok(())
    })
    .await?;
    for project_id in misjudged {
        listing::refresh(transaction, project_id).await?;
    }
    Ok(())
}

async fn store(db: &impl Sql, owner: &Owner) -> ApiResult<()> {
    let (kinds, values): (Vec<&str>, Vec<&str>) =
        owner.0.iter().map(|(kind, value)| (<&str>::from(kind), value.as_str())).unzip();
    let forget = "DELETE FROM owner_identities WHERE NOT is_stated AND (kind, value) NOT IN (SELECT * FROM unnest($1, $2))";
    db.run(forget, &[&kinds, &values]).await?;
    let learn = "INSERT INTO owner_identities SELECT *, true, false FROM unnest($1, $2) ON CONFLICT DO NOTHING";
    Ok(db.run(learn, &[&kinds, &values]).await.map(drop)?)
}

/// A row has an `origin` if it is a live checkout whose project's origin is not corrected.
async fn each_checkout(
    db: &impl Sql,
    mut visit: impl FnMut(&Row, &Lineage) -> ApiResult<()>,
) -> ApiResult<()> {
    let batch = format!(
        "SELECT id, checkouts.project_id, lineage, (
             SELECT origin FROM listings LEFT JOIN corrections USING (project_id)
             WHERE live_checkout_id = id AND corrections->>'origin' IS NULL)
         FROM checkouts WHERE id > $1 AND {IS_ADMITTED} ORDER BY id LIMIT {BATCH}"
    );
    let mut after = 0_i64;
    loop {
        let rows = db.rows(&batch, &[&after]).await?;
        for row in &rows {
            visit(row, &row.json("lineage")?)?;
            after = row.try_get("id")?;
        }
        if rows.len() < BATCH as usize {
            return Ok(());
        }
    }
}
