//! OpenCode: one SQLite database for all sessions.
//!
//! It also holds the owner's credentials. So it is opened read-only and in place, and no query
//! names a table other than `session`, `message` and `part`.

mod parts;
pub mod replay;

use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Result, params};

use crate::cursor::{Position, RowPosition};
use crate::event::Emit;
use crate::json::lossy;
use crate::stamp::CARRIED;
use crate::{Cursor, Event, EventKind, Head, LONGEST_RECORD, Limit, Reading, RecordId, Stop};

const BUSY_PATIENCE: Duration = Duration::from_millis(200);
/// A session's own time moves only between turns. The parts of older ones are not looked through.
const LONGEST_TURN: SignedDuration = SignedDuration::from_hours(24);
/// Only the parts of its last step can still change, and those are among this many.
const CHANGING_PARTS: i64 = 64;

fn open(file: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(file, flags)?;
    database.busy_timeout(BUSY_PATIENCE)?;
    Ok(database)
}

fn time(milliseconds: i64) -> Option<Timestamp> {
    Timestamp::from_millisecond(milliseconds).ok()
}

/// Each one's id, and when it last changed.
pub fn sessions(file: &Path) -> Result<Vec<(String, Timestamp)>> {
    let database = open(file)?;
    let mut query = database.prepare(
        "SELECT id, max(time_updated, coalesce(CASE WHEN time_updated > ?1 THEN
             (SELECT max(time_updated) FROM (SELECT time_updated FROM part WHERE session_id = session.id
                                             ORDER BY rowid DESC LIMIT ?2)) END, 0))
         FROM session",
    )?;
    let recent = (Timestamp::now() - LONGEST_TURN).as_millisecond();
    let rows = query.query_map([recent, CHANGING_PARTS], |row| {
        Ok(row.get(0).ok().zip(row.get(1).ok().and_then(time)))
    })?;
    rows.filter_map(Result::transpose).collect()
}

pub fn head(file: &Path, session: &str, may_map: bool) -> Result<Option<Head>> {
    let query = "SELECT parent_id, directory, version, time_created,
            (SELECT coalesce(sum(octet_length(data)), 0) FROM part WHERE session_id = session.id)
        FROM session WHERE id = ?1";
    let database = open(file)?;
    if may_map {
        database.pragma_update(None, "mmap_size", i32::MAX)?;
    }
    let head = database.query_row(query, [session], |row| {
        let (parent, version): (Option<String>, Option<String>) = (row.get(0)?, row.get(2)?);
        let is_copy = version.as_deref() == Some(CARRIED);
        Ok(Head {
            is_subagent: parent.is_some(),
            session: parent.unwrap_or_else(|| session.to_owned()),
            folder: row.get::<_, String>(1)?.into(),
            version: version.filter(|_| !is_copy),
            is_copy,
            started_at: time(row.get(3)?),
            bytes: row.get::<_, i64>(4)?.unsigned_abs(),
            ..Head::default()
        })
    });
    head.optional()
}

pub fn read(
    file: &Path,
    session: &str,
    mut at: RowPosition,
    limit: Limit,
    emit: Emit,
) -> Result<Reading> {
    let mut database = open(file)?;
    let snapshot = database.transaction()?;
    // Without their text, which SQLite would otherwise hold in order to sort it.
    let mut changed = snapshot.prepare(
        "SELECT time_updated, rowid, octet_length(data), id, time_created FROM part
         WHERE session_id = ?1 AND time_created > ?2 AND (time_updated, rowid) > (?3, ?4)
         ORDER BY time_updated, rowid",
    )?;
    let mut text_of = snapshot.prepare("SELECT data FROM part WHERE rowid = ?1")?;
    let mut author_of = snapshot.prepare(
        "SELECT message.data ->> 'role' = 'user' FROM part JOIN message ON message.id = message_id
         WHERE part.rowid = ?1 AND octet_length(message.data) <= ?2 AND json_valid(message.data)",
    )?;
    let mut rows = changed.query(params![session, at.floor, at.changed, at.row])?;
    let (mut bytes, mut stop) = (0, Stop::End);
    while let Some(row) = rows.next()? {
        if bytes > 0 && limit.is_reached(bytes) {
            stop = Stop::Limit;
            break;
        }
        (at.changed, at.row) = (row.get(0)?, row.get(1)?);
        let length = row.get::<_, i64>(2)?.unsigned_abs();
        let id = RecordId::of(row.get_ref(3)?.as_bytes().unwrap_or_default());
        let made_at = row.get(4).ok().and_then(time);
        if length > LONGEST_RECORD as u64 {
            emit(Event::new(id.and("gap"), made_at, EventKind::Gap { bytes: length }));
            continue;
        }
        bytes += length;
        text_of.query_row([at.row], |found| {
            let data = lossy(found.get_ref(0)?.as_bytes().unwrap_or_default());
            let is_users = || {
                author_of.query_row([at.row, LONGEST_RECORD as i64], |author| author.get(0)).ok()
            };
            parts::read(&data, id, is_users, |id, kind| emit(Event::new(id, made_at, kind)));
            Ok(())
        })?;
    }
    if stop == Stop::End {
        // Another row may yet change within the same millisecond.
        at.row = 0;
    }
    Ok(Reading { cursor: Cursor(Position::Rows(at)), bytes, stop })
}
