//! Whether the server answered with an offer that it had stored.

use std::time::Instant;

use hangar_api::deliveries::Attempt;

use crate::Server;
use crate::changes::{self, Changed};
use crate::database::plans;
use crate::database::sql::Sql;

/// Dropped unsent, as when the asker hangs up, it records a failure. A crash leaves "unknown".
pub struct Outgoing {
    server: Server,
    offer_id: String,
    asked: Instant,
    attempt: Attempt,
}

impl Outgoing {
    pub fn new(server: &Server, offer_id: &str, asked: Instant) -> Self {
        let (server, offer_id) = (server.clone(), offer_id.to_owned());
        Self { server, offer_id, asked, attempt: Attempt::Failed }
    }

    pub fn sent(mut self) {
        self.attempt = Attempt::Sent;
    }
}

impl Drop for Outgoing {
    fn drop(&mut self) {
        let (server, id, attempt) = (self.server.clone(), self.offer_id.clone(), self.attempt);
        let latency_ms = i64::try_from(self.asked.elapsed().as_millis()).ok();
        // On the side, so that no agent waits for it.
        let record = async move {
            let db = server.database.connection().await?;
            let update = "UPDATE offers SET attempt = $2, latency_ms = $3 WHERE id = $1";
            db.run(update, &[&id, &attempt.to_string(), &latency_ms]).await?;
            changes::record(&db, Changed::Machines).await
        };
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(plans::keeping(record));
        }
    }
}
