//! Reads a file of JSON lines as a conversation: whole, or only its two ends.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::{BUFFER, Dialect, next_piece, without_bom};
use crate::json::{self, Raw, lossy};
use crate::{Conversation, Detail, LARGEST_CONVERSATION};

/// A file that has had no prompt by here is listed without one.
const DEEPEST_PROMPT: u64 = 8 << 20;
const TAIL: u64 = 48 << 10;

/// Builds a conversation from one agent's lines.
pub(crate) trait Replay {
    /// False if the line is damaged.
    fn take(&mut self, line: &str) -> bool;

    fn has_prompt(&self) -> bool;

    fn finish(self: Box<Self>) -> Conversation;
}

pub(crate) fn whole(
    path: &Path,
    dialect: &dyn Dialect,
    detail: Detail,
) -> io::Result<Conversation> {
    let file = File::open(path)?;
    // An agent that goes on writing is not followed.
    let size = file.metadata()?.len();
    play(file.take(size), dialect.replay(path, detail), |_| false)
}

/// Up to its first prompt, with the title and the ending that its last lines give.
pub(crate) fn ends(path: &Path, dialect: &dyn Dialect) -> io::Result<Conversation> {
    let mut file = File::open(path)?;
    let replay = || dialect.replay(path, Detail::Speech);
    let start = play((&file).take(DEEPEST_PROMPT), replay(), |replay| replay.has_prompt())?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let end = play(file.take(TAIL), replay(), |_| false)?;
    Ok(Conversation {
        title: end.title.or(start.title),
        ended_on_limit: end.ended_on_limit,
        ..start
    })
}

fn play(
    source: impl Read,
    mut replay: Box<dyn Replay>,
    is_enough: impl Fn(&dyn Replay) -> bool,
) -> io::Result<Conversation> {
    let (mut source, mut piece) = (BufReader::with_capacity(BUFFER, source), Vec::new());
    let (mut damaged, mut is_unfinished) = (0, false);
    while !is_enough(&*replay)
        && next_piece(&mut source, &mut piece, LARGEST_CONVERSATION as usize)? > 0
    {
        let line = lossy(without_bom(&piece));
        if line.trim_ascii().is_empty() {
            continue;
        }
        is_unfinished = !line.ends_with('\n') && json::parse::<Raw>(&line).is_none();
        damaged += u32::from(!is_unfinished && !replay.take(&line));
    }
    let mut conversation = replay.finish();
    conversation.left_behind.unknown_records += damaged;
    Ok(Conversation { is_unfinished, ..conversation })
}

/// Whether a file without a head holds messages all the same, in some other form.
pub(crate) fn holds_messages(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(BUFFER as u64).read_to_end(&mut start)?;
    let whole_lines = &start[..memchr::memrchr(b'\n', &start).unwrap_or_default()];
    Ok(super::Sieve::new(&["role", "user", "assistant", "messages"]).finds(whole_lines))
}
