//! Rows for what is no decision and may come in floods: looks at the queue, and refused credentials.

use axum::extract::MatchedPath;
use axum::http::request::Parts;
use serde_json::{Value, json};

use super::chain;
use crate::Server;
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;

/// Of each operation in ten minutes, so that a stranger cannot fill the disk.
const MOST_ROWS: i64 = 60;

pub struct Sighting<'a> {
    pub actor: &'a str,
    pub operation: &'static str,
    pub target: &'a str,
    pub details: Value,
}

impl Sighting<'_> {
    /// Appends it, unless the same was appended in the last ten minutes.
    pub async fn record(&self, server: &Server) -> ApiResult<()> {
        let mut db = server.database.connection().await?;
        if !self.is_due(&db).await? {
            return Ok(());
        }
        let transaction = db.transaction().await?;
        transaction.lock(Lock::Audit).await?;
        if !self.is_due(&transaction).await? {
            return Ok(());
        }
        let Self { actor, operation, target, details } = self;
        let row = chain::append(&transaction, actor, operation, target, details).await?;
        transaction.commit().await?;
        super::anchor(server, &mut db, &row).await;
        Ok(())
    }

    async fn is_due(&self, db: &impl Sql) -> ApiResult<bool> {
        let query = "
            SELECT count(*) < $4 AND count(*) FILTER (WHERE actor = $2 AND target = $3) = 0
            FROM audit_log WHERE operation = $1 AND at > now() - interval '10 minutes'";
        Ok(db.value(query, &[&self.operation, &self.actor, &self.target, &MOST_ROWS]).await?)
    }
}

/// The refusal stands whether or not this succeeds. The route is named, and nothing that was sent.
pub async fn note_refusal(server: &Server, parts: &Parts, operation: &'static str, actor: &str) {
    let route = parts.extensions.get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let details =
        json!({ "method": parts.method.as_str().get(..7).unwrap_or(parts.method.as_str()) });
    Sighting { actor, operation, target: route, details }.record(server).await.ok();
}
