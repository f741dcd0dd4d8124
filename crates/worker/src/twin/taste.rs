//! One exchange about TASTE.md: tell the server what it holds, change it as told, and read it back.

use std::fs::File;
use std::io;
use std::time::Duration;

use hangar_api::taste::{MAX_TASTE_LINES, TasteOrders, TasteReport};
use hangar_client::{Client, Error};
use hangar_local::Home;
use hangar_local::taste::hash;
use hangar_memory::taste::TasteDocument;
use hangar_scanner::path_text;
use tokio::time::sleep;

/// An editor that saves in place leaves half a file for a moment, which would veto the other half.
const SETTLING: Duration = Duration::from_millis(60);
const MOST_GLANCES: usize = 80;
const MOST_WRITES: usize = 3;

struct Seen {
    bytes: Option<Vec<u8>>,
    document: TasteDocument,
}

async fn lock(home: &Home) -> io::Result<File> {
    for _ in 0..MOST_GLANCES {
        match home.try_lock_taste()? {
            Some(lock) => return Ok(lock),
            None => sleep(SETTLING).await,
        }
    }
    Err(io::Error::other("another of Hangar's processes is busy with it"))
}

async fn look(home: &Home) -> io::Result<Seen> {
    let mut bytes = home.read_taste()?;
    for glances in (0..MOST_GLANCES).rev().take_while(|_| home.has_unheard_taste()) {
        sleep(SETTLING).await;
        match std::mem::replace(&mut bytes, home.read_taste()?) {
            before if before == bytes => break,
            _ if glances == 0 => return Err(io::Error::other("it keeps changing")),
            _ => {}
        }
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes.as_deref().unwrap_or_default());
    let is_blank = hash(bytes.as_deref()).is_none();
    let document = TasteDocument::read(if is_blank { "" } else { &text });
    let fault = if !is_blank && (is_damaged || text.contains('\0')) {
        "it is not UTF-8 text"
    } else if document.is_too_new {
        "a later release of Hangar wrote it"
    } else if document.lines.len() > MAX_TASTE_LINES {
        "it has over 1,000 bullets"
    } else {
        return Ok(Seen { bytes, document });
    };
    Err(io::Error::other(fault))
}

async fn tell(
    home: &Home,
    client: &Client,
    Seen { bytes, document }: &Seen,
) -> Result<TasteOrders, Error> {
    let mut lines = document.lines.clone();
    lines.iter_mut().for_each(|line| line.text = hangar_secrets::redact(&line.text).into_owned());
    let (path, hash) = (path_text(&home.taste_path()), hash(bytes.as_deref()));
    let report = TasteReport { path, hash, edition: document.edition, lines, fault: None };
    let orders = client.report_taste(&report).await?;
    home.note_heard_taste(report.hash);
    Ok(orders)
}

async fn complain(
    home: &Home,
    client: &Client,
    verb: &str,
    error: io::Error,
) -> Result<TasteOrders, Error> {
    let fault = Some(format!(
        "TASTE.md could not be {verb}: {error}. Nothing was changed. Mend it, or delete it"
    ));
    client
        .report_taste(&TasteReport {
            path: path_text(&home.taste_path()),
            fault,
            ..TasteReport::default()
        })
        .await
}

/// Only sends an edit. The worker does the rest.
pub async fn send_taste(home: &Home, client: &Client) {
    if let Ok(_lock) = lock(home).await
        && let Ok(seen) = look(home).await
    {
        tell(home, client, &seen).await.ok();
    }
}

/// Returns the last orders. The report after a write is its reading back.
pub async fn sync_taste(home: &Home, client: &Client) -> Result<TasteOrders, Error> {
    let _lock = match lock(home).await {
        Ok(lock) => lock,
        Err(error) => return complain(home, client, "locked", error).await,
    };
    let mut writes = 0;
    loop {
        let seen = match look(home).await {
            Ok(seen) => seen,
            Err(error) => return complain(home, client, "read", error).await,
        };
        let orders = tell(home, client, &seen).await?;
        let Some(text) = seen.document.edited(&orders).filter(|_| writes < MOST_WRITES) else {
            return Ok(orders);
        };
        writes += 1;
        if let Err(error) = home.replace_taste(seen.bytes.as_deref(), text.as_bytes()) {
            return complain(home, client, "written", error).await;
        }
    }
}
