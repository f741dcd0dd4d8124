//! Since when each checkout has held unbacked work.
//!
//! A commit carries its own date. Files and stashes do not, so they count from when they were first
//! seen, and anew each time more of the branch reaches a remote: someone who always has a changed
//! file, but pushes daily, has nothing old to lose.

use hangar_api::git::{GitFacts, UnpushedBranch};
use hangar_catalog::risk::answered_for;
use jiff::Timestamp;
use serde::Serialize;
use tokio_postgres::Row;
use tokio_postgres::types::Json;

use crate::catalog::risks::IS_UNBACKED;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;

const CHECKOUTS_AT_ONCE: usize = 500;

#[derive(Debug, Serialize)]
struct Spell {
    checkout_id: i64,
    scan_hash: String,
    pushed_commits: Option<i64>,
    unpushed_since: Timestamp,
    since: Timestamp,
}

/// Reads the facts of only those checkouts that have changed.
pub async fn follow(db: &impl Sql) -> ApiResult<()> {
    // A repository that could not be read this time has not been backed up.
    let end = format!("
        DELETE FROM unbacked_spells USING checkouts WHERE id = checkout_id AND NOT coalesce({IS_UNBACKED}, false)
        AND facts#>>'{{git,uncommitted}}' IS NOT NULL AND facts#>>'{{git,unpushed}}' IS NOT NULL");
    db.run(&end, &[]).await?;
    let changed = format!("
        SELECT id, encode(checkouts.scan_hash, 'hex') AS scan_hash, coalesce(facts->'git', 'null') AS git,
               pushed_commits, unpushed_since,
               coalesce((SELECT max(taken_at) FROM snapshots WHERE checkout_id = checkouts.id), scanned_at) AS changed_at
        FROM checkouts LEFT JOIN unbacked_spells AS spell ON checkout_id = id
        WHERE {IS_UNBACKED} AND missing_since IS NULL AND spell.scan_hash IS DISTINCT FROM checkouts.scan_hash
        LIMIT {CHECKOUTS_AT_ONCE}");
    let write = "
        INSERT INTO unbacked_spells
        SELECT checkout_id, decode(scan_hash, 'hex'), pushed_commits, unpushed_since, since
        FROM jsonb_to_recordset($1) AS spell
            (checkout_id bigint, scan_hash text, pushed_commits bigint, unpushed_since timestamptz, since timestamptz)
        ON CONFLICT (checkout_id) DO UPDATE SET (scan_hash, pushed_commits, unpushed_since, since) =
            (excluded.scan_hash, excluded.pushed_commits, excluded.unpushed_since, excluded.since)";
    loop {
        let spells =
            db.rows(&changed, &[]).await?.iter().map(spell).collect::<ApiResult<Vec<_>>>()?;
        if !spells.is_empty() {
            db.run(write, &[&Json(&spells)]).await?;
        }
        if spells.len() < CHECKOUTS_AT_ONCE {
            return Ok(());
        }
    }
}

fn spell(row: &Row) -> ApiResult<Spell> {
    let git: Option<GitFacts> = row.json("git")?;
    let (before, now) =
        (row.try_get::<_, Option<i64>>("pushed_commits")?, git.as_ref().and_then(pushed_commits));
    let has_pushed = before.zip(now).is_some_and(|(before, now)| before != now);
    let known = row.try_get::<_, Option<Timestamp>>("unpushed_since")?.filter(|_| !has_pushed);
    let unpushed_since = known.unwrap_or(row.try_get("changed_at")?).max(Timestamp::UNIX_EPOCH);
    let oldest_commit = git.as_ref().and_then(oldest_unpushed).unwrap_or(unpushed_since);
    Ok(Spell {
        checkout_id: row.try_get("id")?,
        scan_hash: row.try_get("scan_hash")?,
        pushed_commits: now.or(before),
        unpushed_since,
        since: oldest_commit.clamp(Timestamp::UNIX_EPOCH, unpushed_since),
    })
}

fn pushed_commits(git: &GitFacts) -> Option<i64> {
    git.unpushed?;
    let is_checked_out = |branch: &&UnpushedBranch| Some(&branch.tip) == git.head.as_ref();
    let unpushed =
        git.unpushed_branches.iter().find(is_checked_out).map_or(0, |branch| branch.commits);
    Some(git.commits?.saturating_sub(unpushed).into())
}

/// A folder inside a repository does not answer for that repository's commits.
fn oldest_unpushed(git: &GitFacts) -> Option<Timestamp> {
    let git = answered_for(git);
    let own = git.unpushed_branches.iter().filter(|_| git.inner_path.is_empty());
    let of_submodules = git.submodules.iter().flat_map(|submodule| &submodule.unpushed_branches);
    own.chain(of_submodules).filter(|branch| !branch.fetched).map(|branch| branch.oldest_at).min()
}
