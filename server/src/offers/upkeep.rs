//! Lets old offers lose their text, and old facts and observations go.

use std::time::Duration;

use crate::Server;
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;

const PAUSE: Duration = Duration::from_hours(1);

/// Runs until the server stops.
pub async fn keep_up(server: Server) {
    loop {
        // The cause is logged, and the next round makes up for this one.
        prune(&server).await.ok();
        tokio::select! {
            () = tokio::time::sleep(PAUSE) => {}
            () = server.waiters.released() => return,
        }
    }
}

async fn prune(server: &Server) -> ApiResult<()> {
    let mut db = server.database.connection().await?;
    let steps = [
        "UPDATE offers SET body_hash = NULL WHERE body_hash IS NOT NULL AND at < now() - interval '30 days'",
        "DELETE FROM facts WHERE stored_at < now() - interval '90 days'",
        "DELETE FROM questions WHERE at < now() - CASE WHEN is_agreed IS NULL THEN interval '90 days' ELSE interval '1 year' END",
        "DELETE FROM critiques WHERE at < now() - CASE WHEN findings IS NULL THEN interval '14 days' ELSE interval '90 days' END",
        "DELETE FROM taste_observations WHERE stored_at < now() - interval '1 year' AND id NOT IN (SELECT unnest(citations) FROM criteria)",
        "DELETE FROM turns WHERE seen_at < now() - interval '90 days'",
        "UPDATE forgotten SET kept = NULL WHERE kind = 'session' AND kept IS NOT NULL AND at < now() - interval '90 days'",
        "DELETE FROM observations WHERE observed_at < now() - interval '90 days'
           AND NOT EXISTS (SELECT FROM latest_observations WHERE observation = observations.serial)
           AND NOT EXISTS (SELECT FROM incidents WHERE observation = observations.serial)",
    ];
    for step in steps {
        db.run(step, &[]).await?;
    }
    // Alone, since an offer that is being stored may be about to share a body.
    let transaction = db.transaction().await?;
    transaction.lock(Lock::Memory).await?;
    let unused =
        "DELETE FROM offer_bodies WHERE NOT EXISTS (SELECT FROM offers WHERE body_hash = hash)";
    transaction.run(unused, &[]).await?;
    Ok(transaction.commit().await?)
}
