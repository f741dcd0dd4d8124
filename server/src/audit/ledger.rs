//! The chain's hashes in a file outside the database, without which a cut-off tail would not show.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use deadpool_postgres::Object;
use hangar_api::audit::AuditRow;
use serde::{Deserialize, Serialize};

use super::chain::Link;
use crate::Server;
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;
use crate::state_folder::{self, apart};

const FORMAT: u32 = 1;
const NO_FOLDER: &str = "The server has no folder for its ledger. Set HANGAR_STATE to one";

/// A row's sequence and its hash.
type Mark = (i64, String);

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    audit: Option<Mark>,
    /// The row of a restore. If the database has it, the lines before this one are of another past.
    #[serde(skip_serializing_if = "Option::is_none")]
    restored: Option<Mark>,
}

/// What the file says of the chain.
#[derive(Default)]
pub struct Ledger {
    /// Sequences and their hashes. After a cut, a sequence may have two.
    pub hashes: BTreeSet<Mark>,
    pub problem: Option<String>,
}

async fn file(state: Option<&Path>, db: &impl Sql) -> ApiResult<Option<PathBuf>> {
    let chain: String = db.value("SELECT id FROM audit_chain", &[]).await?;
    Ok(state.map(|folder| folder.join(format!("ledger-{}.jsonl", state_folder::file_word(&chain)))))
}

async fn is_in_chain(db: &impl Sql, (sequence, hash): &Mark) -> ApiResult<bool> {
    let select = "SELECT EXISTS (SELECT FROM audit_log WHERE sequence = $1 AND hash = $2)";
    Ok(db.value(select, &[sequence, hash]).await?)
}

/// In a transaction.
async fn write(state: Option<&Path>, db: &impl Sql, line: Line) -> ApiResult<()> {
    let Some(file) = file(state, db).await? else { return Ok(()) };
    // Replicas may share the file over a network, where appends are not atomic.
    db.lock(Lock::Ledger).await?;
    // A restore may have come between a row's commit and its turn here, and replaced that past.
    if let Some(mark) = &line.audit
        && !is_in_chain(db, mark).await?
    {
        return Ok(());
    }
    apart(move || append(&file, &line)).await?.map_err(state_folder::unwritable)
}

/// Call once `row` is committed. The ledger may trail the database, so a failure undoes nothing.
pub async fn anchor(server: &Server, db: &mut Object, row: &AuditRow) {
    let anchoring = async {
        let transaction = db.transaction().await?;
        let line =
            Line { format: FORMAT, audit: Some((row.sequence, row.hash.clone())), restored: None };
        write(server.memory.shelf.state.as_deref(), &transaction, line).await?;
        ApiResult::Ok(transaction.commit().await?)
    };
    if anchoring.await.is_err() {
        tracing::warn!("audit row {} is not in the ledger; check HANGAR_STATE", row.sequence);
    }
}

/// The same, for whichever row is the last by now.
pub async fn anchor_last(server: &Server, db: &mut Object) {
    let last = db.row("SELECT * FROM audit_log ORDER BY sequence DESC LIMIT 1", &[]).await;
    if let Some(Ok(link)) = last.ok().flatten().as_ref().map(Link::read) {
        anchor(server, db, &link.row).await;
    }
}

/// Call before the restore is committed: the line counts only if the row turns up in the database.
pub async fn anchor_restore(state: Option<&Path>, db: &impl Sql, row: &AuditRow) -> ApiResult<()> {
    write(
        state,
        db,
        Line { format: FORMAT, audit: None, restored: Some((row.sequence, row.hash.clone())) },
    )
    .await
}

/// For a release that does not know of restores. The ledger so far is set aside, under another name.
pub async fn start_over(state: Option<&Path>, db: &impl Sql, row: &AuditRow) -> ApiResult<()> {
    let Some(file) = file(state, db).await? else { return Ok(()) };
    let aside = file.with_extension(format!("until-{}.jsonl", row.at.as_second()));
    let line =
        Line { format: FORMAT, audit: Some((row.sequence, row.hash.clone())), restored: None };
    let starting = move || fs_err::rename(&file, aside).and_then(|()| append(&file, &line));
    apart(starting).await?.map_err(state_folder::unwritable)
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
    let Some(file) = file(server.memory.shelf.state.as_deref(), db).await? else {
        return Ok(Ledger { problem: Some(NO_FOLDER.to_owned()), ..Ledger::default() });
    };
    let reading = move || {
        let unwritable = open(&file).err();
        let ((lines, damage), unreadable) = match fs_err::read(&file) {
            Ok(bytes) => (parse(&String::from_utf8_lossy(&bytes)), None),
            Err(error) => ((Vec::new(), None), Some(error)),
        };
        let fault = unwritable.or(unreadable).map(|error| format!("{error}. Check HANGAR_STATE"));
        (lines, fault.or(damage))
    };
    let (lines, problem) = apart(reading).await?;
    let mut hashes = BTreeSet::new();
    for Line { audit, restored, .. } in lines {
        hashes.extend(audit);
        if let Some(mark) = restored
            && is_in_chain(db, &mark).await?
        {
            hashes = [mark].into();
        }
    }
    Ok(Ledger { hashes, problem })
}

/// The lines, and what is wrong with the others.
fn parse(text: &str) -> (Vec<Line>, Option<String>) {
    let (mut lines, mut unread) = (Vec::new(), 0);
    for line in text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty()) {
        match serde_json::from_str(line) {
            Ok(line @ Line { format: FORMAT, .. }) => lines.push(line),
            _ => unread += 1,
        }
    }
    let problem = format!("Lines of the ledger that are damaged or of a newer format: {unread}");
    (lines, (unread > 0).then_some(problem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_line_is_counted_and_costs_no_other() {
        let (lines, problem) = parse(
            "\u{feff}{\"format\":1,\"audit\":[1,\"a\"]}\r\n{\"format\":1,\"au\n\n\
             {\"format\":1,\"other\":true}\n{\"format\":2,\"audit\":[2,\"b\"]}\n{\"format\":1,\"audit\":[3,\"c\"]}",
        );
        let hashes: Vec<Mark> = lines.into_iter().filter_map(|line| line.audit).collect();
        assert_eq!(hashes, [(1, "a".into()), (3, "c".into())]);
        assert!(problem.unwrap().ends_with(": 2"));
    }
}
