//! The nightly backup. A server that was off or asleep at that hour takes it when it is back.

use std::time::Duration;

use hangar_api::backups::BackupKind;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use super::schema;
use crate::Server;
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;

/// By the server's own clock.
const HOUR: i8 = 3;
const GLANCE: Duration = Duration::from_secs(60);
const AFTER_FAILURE: Duration = Duration::from_hours(1);

/// Runs until the server stops.
pub async fn keep_up(server: Server) {
    while server.memory.shelf.is_automatic() {
        let taken = take_if_due(&server).await;
        if let Err(error) = &taken {
            tracing::warn!("the nightly backup failed, and is tried again in an hour: {error}");
        }
        if !server.waiters.sleep(if taken.is_ok() { GLANCE } else { AFTER_FAILURE }).await {
            return;
        }
    }
}

fn last_night(now: &ZonedDateTime) -> Option<Timestamp> {
    let day = if now.hour() >= HOUR { now.date() } else { now.date().checked_sub(1.day()).ok()? };
    Some(day.at(HOUR, 0, 0, 0).to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp())
}

async fn take_if_due(server: &Server) -> ApiResult<()> {
    let (Some(due_at), shelf) = (last_night(&ZonedDateTime::now()), &server.memory.shelf) else {
        return Ok(());
    };
    let mut connection = server.database.connection().await?;
    let catalog = schema::catalog_id(&connection).await?;
    let is_taken = || {
        shelf
            .list(&catalog)
            .iter()
            .any(|it| it.kind == BackupKind::Nightly && !it.foreign && it.kept_at >= due_at)
    };
    let is_older = "SELECT EXISTS (SELECT FROM projects WHERE created_at < $1)";
    if is_taken() || !connection.value::<bool>(is_older, &[&due_at]).await? {
        return Ok(());
    }
    // Replicas take turns, and the second finds it there.
    let turn = connection.transaction().await?;
    turn.lock(Lock::Backup).await?;
    if !is_taken() {
        let backup = server.database.keep_backup(shelf, BackupKind::Nightly).await?;
        tracing::info!("took the backup {}", backup.name);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_night_begins_at_three() {
        let began = |now: &str| last_night(&now.parse().unwrap()).unwrap().to_string();
        assert_eq!(began("2027-03-02T02:59:00+01:00[+01:00]"), "2027-03-01T02:00:00Z");
        assert_eq!(began("2027-03-02T03:00:00+01:00[+01:00]"), "2027-03-02T02:00:00Z");
    }
}
