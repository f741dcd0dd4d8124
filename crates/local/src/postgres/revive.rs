//! Starts the private database again if it dies under its server.

use std::thread;
use std::time::Duration;

use hangar_api::access::Secret;

use super::DATABASE;
use crate::{Error, Home, Notify};

const BETWEEN_LOOKS: Duration = Duration::from_secs(3);
const AFTER_A_FAILURE: Duration = Duration::from_secs(30);

/// Never returns. It does nothing unless `url` is that of the home's own cluster.
pub fn keep_running(home: &Home, url: &Secret, notify: Notify) -> ! {
    loop {
        thread::sleep(BETWEEN_LOOKS);
        if let Err(error) = revive(home, url, notify) {
            notify(&format!("{error}. {}", error.hint()));
            thread::sleep(AFTER_A_FAILURE);
        }
    }
}

fn revive(home: &Home, url: &Secret, notify: Notify) -> Result<(), Error> {
    let cluster = home.cluster();
    // A home that was moved or deleted has no address, and must not get a new database.
    let is_due =
        || Ok::<_, Error>(cluster.pid()?.is_none() && cluster.url(DATABASE)?.as_ref() == Some(url));
    if !is_due()? {
        return Ok(());
    }
    // Whoever holds the home may be stopping it.
    if let Some(_lock) = home.try_lock()?
        && is_due()?
    {
        notify("The database has stopped; starting it again");
        cluster.start(notify)?;
    }
    Ok(())
}
