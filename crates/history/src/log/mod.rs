//! Reads a file of JSON lines that an agent appends to, in memory that no line can grow.

mod calls;
pub mod replay;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

pub(crate) use calls::Calls;
use memchr::memmem::Finder;
pub(crate) use replay::Replay;

use crate::cursor::{CallPlace, LogPosition, Position, Skip};
use crate::event::Emit;
use crate::json::lossy;
use crate::{
    Cursor, Detail, Event, EventKind, Head, LONGEST_RECORD, Limit, Reading, RecordId, Stop,
};

const BUFFER: usize = 64 << 10;
const HEAD_BUFFER: usize = 8 << 10;
/// A file that has not named its folder by here is no transcript.
const DEEPEST_HEAD: u64 = 4 << 20;
const FINGERPRINT_BYTES: u64 = 256;

/// One agent's way to write its lines.
pub(crate) trait Dialect {
    /// Adds what `line` says to `head`, and returns whether that is complete.
    fn read_head(&self, file: &Path, line: &str, head: &mut Head) -> bool;

    /// False for a line that can hold no event. It is far cheaper than parsing.
    fn may_matter(&self, line: &[u8]) -> bool;

    /// A line that is not understood gives nothing.
    fn read_line(&self, line: &str, head: &Head, calls: &mut Calls, emit: Emit);

    fn replay(&self, file: &Path, detail: Detail) -> Box<dyn Replay>;
}

/// Looks for any of some JSON strings. Inside another string their quotes would be escaped.
pub(crate) struct Sieve(Vec<Finder<'static>>);

impl Sieve {
    pub fn new(words: &[&str]) -> Self {
        Self(words.iter().map(|word| Finder::new(&format!("\"{word}\"")).into_owned()).collect())
    }

    pub fn finds(&self, line: &[u8]) -> bool {
        self.0.iter().any(|word| word.find(line).is_some())
    }
}

/// Takes a line with its end, or as much of a longer one as shows that it is too long.
fn next_piece(source: &mut impl BufRead, piece: &mut Vec<u8>, longest: usize) -> io::Result<u64> {
    piece.clear();
    // As `read_until`, whose search for the line's end is several times slower.
    loop {
        let buffer = source.fill_buf()?;
        let buffer = &buffer[..buffer.len().min(longest + 1 - piece.len())];
        let end = memchr::memchr(b'\n', buffer);
        let length = end.map_or(buffer.len(), |end| end + 1);
        piece.extend_from_slice(&buffer[..length]);
        source.consume(length);
        if end.is_some() || length == 0 {
            return Ok(piece.len() as u64);
        }
    }
}

fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

pub(crate) fn head(path: &Path, dialect: &dyn Dialect) -> io::Result<Option<Head>> {
    let file = File::open(path)?;
    let mut head = Head { bytes: file.metadata()?.len(), ..Head::default() };
    let (mut source, mut piece) = (BufReader::with_capacity(HEAD_BUFFER, file), Vec::new());
    while head.bytes_read < DEEPEST_HEAD {
        match next_piece(&mut source, &mut piece, LONGEST_RECORD)? {
            0 => break,
            bytes => head.bytes_read += bytes,
        }
        if dialect.read_head(path, &lossy(without_bom(&piece)), &mut head) {
            return Ok(Some(head));
        }
    }
    Ok(None)
}

pub(crate) fn read(
    path: &Path,
    dialect: &dyn Dialect,
    head: &Head,
    mut at: LogPosition,
    limit: Limit,
    emit: Emit,
) -> io::Result<Reading> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    if is_rewritten(&mut file, size, &at)? {
        let end = LogPosition { offset: size, ..LogPosition::default() };
        return Ok(Reading { cursor: Cursor(Position::Log(end)), bytes: 0, stop: Stop::Rewritten });
    }
    let is_boundary = at.fingerprint.is_none() && at.offset > 0;
    if is_boundary && bytes_at(&mut file, at.offset - 1, 1)? != b"\n" {
        at.skipping = Some(Skip::Straddling);
    }
    let (mut calls, mut bytes) = recall(&mut file, dialect, head, &at.waiting)?;
    file.seek(SeekFrom::Start(at.offset))?;
    let (mut source, mut piece) = (BufReader::with_capacity(BUFFER, &file), Vec::new());
    let stop = loop {
        let length = next_piece(&mut source, &mut piece, LONGEST_RECORD)?;
        let (start, ends_line) = (at.offset, piece.ends_with(b"\n"));
        bytes += length;
        match at.skipping {
            None if length == 0 => break Stop::End,
            None if ends_line && dialect.may_matter(&piece) => {
                calls.line = (start, length);
                dialect.read_line(&lossy(without_bom(&piece)), head, &mut calls, emit);
            }
            None if ends_line => {}
            None if piece.len() > LONGEST_RECORD => at.skipping = Some(Skip::TooLong { start }),
            None => break Stop::Unfinished,
            Some(_) if length == 0 => break Stop::Unfinished,
            Some(skip) if ends_line => {
                at.skipping = None;
                if let Skip::TooLong { start: first } = skip {
                    let gap = EventKind::Gap { bytes: start + length - first };
                    emit(Event::new(RecordId::of(path_name(path)).nth(first), None, gap));
                }
            }
            Some(_) => {}
        }
        at.offset += length;
        if at.offset != size && limit.is_reached(bytes) {
            break Stop::Limit;
        }
    };
    at.waiting = calls.places();
    at.fingerprint = Some(fingerprint(&mut file, at.offset)?);
    Ok(Reading { cursor: Cursor(Position::Log(at)), bytes, stop })
}

fn path_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

fn is_rewritten(file: &mut File, size: u64, at: &LogPosition) -> io::Result<bool> {
    match at.fingerprint {
        _ if size < at.offset => Ok(true),
        Some(before) => Ok(fingerprint(file, at.offset)? != before),
        None => Ok(false),
    }
}

fn fingerprint(file: &mut File, offset: u64) -> io::Result<RecordId> {
    let length = offset.min(FINGERPRINT_BYTES);
    Ok(RecordId::of(bytes_at(file, 0, length)?).and(bytes_at(file, offset - length, length)?))
}

fn bytes_at(file: &mut File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(length.min(LONGEST_RECORD as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The waiting calls, from their lines, so that a cursor need not hold a command or a path.
fn recall(
    file: &mut File,
    dialect: &dyn Dialect,
    head: &Head,
    places: &[CallPlace],
) -> io::Result<(Calls, u64)> {
    let (mut calls, mut read) = (Calls::default(), 0);
    for CallPlace { offset, bytes, .. } in calls::lines_of(places) {
        let mut in_line = Calls::default();
        in_line.line = (offset, bytes);
        let line = bytes_at(file, offset, bytes)?;
        dialect.read_line(&lossy(without_bom(&line)), head, &mut in_line, &mut |_| {});
        calls.adopt(in_line, places);
        read += line.len() as u64;
    }
    Ok((calls, read))
}
