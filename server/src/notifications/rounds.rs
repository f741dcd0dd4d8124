//! The loop that every replica runs. While nothing is due, a round is one small query.

use std::error::Error;
use std::time::Duration;

use hangar_api::worker::MAX_WAIT_SECONDS;
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::stored::StoredChannel;
use super::{daily, gather, outbox, upkeep};
use crate::Server;
use crate::changes::{self, Changed};
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const SHORTEST_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_secs(600);
const MOST_SENDS_AT_ONCE: usize = 8;

struct Due {
    sending: bool,
    looking: bool,
}

/// Keeps work that fails, and logs why, from being tried each round.
#[derive(Default)]
struct Rest(Option<(Instant, Duration)>);

impl Rest {
    async fn run(&mut self, work: impl Future<Output = ApiResult<()>>) {
        if self.0.is_some_and(|(since, length)| since.elapsed() < length) {
            return;
        }
        let length = self.0.map_or(SHORTEST_REST, |(_, length)| LONGEST_REST.min(length * 4));
        self.0 = work.await.err().map(|_| (Instant::now(), length));
    }
}

/// Gathers and sends notifications until the server stops, then lets the sends under way finish.
pub async fn keep_up(server: Server) {
    let (mut sends, mut is_cut_off) = (JoinSet::new(), false);
    let (mut looking, mut sending) = (Rest::default(), Rest::default());
    loop {
        while sends.try_join_next().is_some() {}
        match what_is_due(&server).await {
            Ok(due) => {
                is_cut_off = false;
                if due.looking {
                    looking.run(look(&server)).await;
                }
                if due.sending || due.looking {
                    sending.run(start_sends(&server, &mut sends)).await;
                }
            }
            Err(error) if !is_cut_off => {
                is_cut_off = true;
                tracing::warn!("notifications wait for the database: {error}");
            }
            Err(_) => {}
        }
        tokio::select! {
            () = server.waiters.released() => break,
            () = pause(&server) => {}
        }
    }
    while sends.join_next().await.is_some() {}
}

/// For about a second, or less if this replica changes something.
async fn pause(server: &Server) {
    let mut wait = server.waiters.wait(MAX_WAIT_SECONDS);
    tokio::time::sleep(SHORTEST_PAUSE).await;
    wait.next().await;
}

/// Its error is no `ApiError`, which would log each round of an outage.
async fn what_is_due(server: &Server) -> Result<Due, Box<dyn Error + Send + Sync>> {
    let query = format!(
        "SELECT EXISTS (SELECT FROM deliveries WHERE {}),
                {} OR EXISTS (SELECT FROM channels WHERE {} OR {}) FROM notifier",
        outbox::is_due(),
        upkeep::IS_DUE,
        gather::is_due(),
        daily::IS_DUE,
    );
    let row = server.database.connection().await?.row(&query, &[]).await?;
    let row = row.ok_or("the table `notifier` is empty")?;
    Ok(Due { sending: row.try_get(0)?, looking: row.try_get(1)? })
}

/// Each channel that is due gets a transaction, so that what it is told and what it is sent agree.
async fn look(server: &Server) -> ApiResult<()> {
    let mut db = server.database.connection().await?;
    // At random, so that one whose look fails does not keep the others from theirs.
    let next = format!(
        "SELECT *, {0} AS has_look, {1} AS has_brief FROM channels WHERE ({0} OR {1}) AND id <> ALL($1)
         ORDER BY random() LIMIT 1 FOR NO KEY UPDATE",
        gather::is_due(),
        daily::IS_DUE
    );
    let mut done: Vec<i64> = Vec::new();
    loop {
        let transaction = db.transaction().await?;
        if transaction.row("SELECT FROM notifier FOR UPDATE SKIP LOCKED", &[]).await?.is_none() {
            return Ok(());
        }
        upkeep::run(&transaction).await?;
        let Some(row) = transaction.row(&next, &[&done]).await? else {
            return Ok(transaction.commit().await?);
        };
        let channel = StoredChannel::read(&row)?;
        let is_due = |column| row.try_get::<_, Option<bool>>(column).map(|due| due == Some(true));
        let has_news = is_due("has_look")? && gather::look(&transaction, &channel).await?;
        let has_brief = is_due("has_brief")? && daily::queue(&transaction, &channel).await?;
        transaction.commit().await?;
        done.push(channel.shown.id);
        if has_news || has_brief {
            changes::announce(server, &db, Changed::Machines).await?;
        }
    }
}

async fn start_sends(server: &Server, sends: &mut JoinSet<()>) -> ApiResult<()> {
    let db = server.database.connection().await?;
    while sends.len() < MOST_SENDS_AT_ONCE
        && let Some(taken) = outbox::take(&db, server, None).await?
    {
        sends.spawn(outbox::attempt(server.clone(), taken));
    }
    Ok(())
}
