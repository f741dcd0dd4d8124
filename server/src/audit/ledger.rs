//! The chain's hashes in a file outside the database, without which a cut-off tail would not show.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use deadpool_postgres::Object;
use hangar_api::audit::AuditRow;
use serde::{Deserialize, Serialize};

use crate::Server;
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};

const FORMAT: u32 = 1;
const NO_FOLDER: &str = "The server has no folder for its ledger. Set HANGAR_STATE to one";

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    audit: Option<(i64, String)>,
}

/// What the file says of the chain.
#[derive(Default)]
pub struct Ledger {
    /// Sequences and their hashes. After a cut, a sequence may have two.
    pub hashes: BTreeSet<(i64, String)>,
    pub problem: Option<String>,
}

async fn file(server: &Server, db: &impl Sql) -> ApiResult<Option<PathBuf>> {
    let chain: String = db.value("SELECT id FROM audit_chain", &[]).await?;
    let chain: String = chain.chars().filter(char::is_ascii_alphanumeric).collect();
    Ok(server.memory.state.as_ref().map(|folder| folder.join(format!("ledger-{chain}.jsonl"))))
}

/// Call once `row` is committed. The ledger may trail the database, so a failure undoes nothing.
pub async fn anchor(server: &Server, db: &mut Object, row: &AuditRow) {
    let anchoring = async {
        let transaction = db.transaction().await?;
        let Some(file) = file(server, &transaction).await? else { return Ok(()) };
        // Replicas may share the file over a network, where appends are not atomic.
        transaction.lock(Lock::Ledger).await?;
        let line = Line { format: FORMAT, audit: Some((row.sequence, row.hash.clone())) };
        let written = tokio::task::spawn_blocking(move || append(&file, &line)).await;
        written.map_err(ApiError::internal)?.map_err(ApiError::internal)?;
        ApiResult::Ok(transaction.commit().await?)
    };
    if anchoring.await.is_err() {
        tracing::warn!("audit row {} is not in the ledger; check HANGAR_STATE", row.sequence);
    }
}

fn open(file: &Path) -> io::Result<fs_err::File> {
    file.parent().map_or(Ok(()), fs_err::create_dir_all)?;
    fs_err::OpenOptions::new().read(true).append(true).create(true).open(file)
}

fn append(file: &Path, line: &Line) -> io::Result<()> {
    let mut file = open(file)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    // A crash may have left half a line.
    let start = if last == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{start}{}\n", serde_json::to_string(line)?).as_bytes())?;
    file.sync_data()
}

pub async fn read(server: &Server, db: &impl Sql) -> ApiResult<Ledger> {
    let Some(file) = file(server, db).await? else {
        return Ok(Ledger { problem: Some(NO_FOLDER.to_owned()), ..Ledger::default() });
    };
    let reading = move || {
        let unwritable = open(&file).err();
        let (mut ledger, unreadable) = match fs_err::read(&file) {
            Ok(bytes) => (parse(&String::from_utf8_lossy(&bytes)), None),
            Err(error) => (Ledger::default(), Some(error)),
        };
        let fault = unwritable.or(unreadable).map(|error| format!("{error}. Check HANGAR_STATE"));
        ledger.problem = fault.or(ledger.problem);
        ledger
    };
    tokio::task::spawn_blocking(reading).await.map_err(ApiError::internal)
}

fn parse(text: &str) -> Ledger {
    let (mut hashes, mut unread) = (BTreeSet::new(), 0);
    let lines = text.trim_start_matches('\u{feff}').lines();
    for line in lines.filter(|line| !line.trim().is_empty()) {
        match serde_json::from_str(line) {
            Ok(Line { format: FORMAT, audit }) => hashes.extend(audit),
            _ => unread += 1,
        }
    }
    let problem = format!("Lines of the ledger that are damaged or of a newer format: {unread}");
    Ledger { hashes, problem: (unread > 0).then_some(problem) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_line_is_counted_and_costs_no_other() {
        let ledger = parse(
            "\u{feff}{\"format\":1,\"audit\":[1,\"a\"]}\r\n{\"format\":1,\"au\n\n\
             {\"format\":1,\"other\":true}\n{\"format\":2,\"audit\":[2,\"b\"]}\n{\"format\":1,\"audit\":[3,\"c\"]}",
        );
        assert_eq!(ledger.hashes, [(1, "a".into()), (3, "c".into())].into());
        assert!(ledger.problem.unwrap().ends_with(": 2"));
    }
}
