//! The deletion journal: a file of ids, a line for each deletion, each line hashed with the last.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use hangar_api::forgetting::{DeletionAction, DeletionTarget, JournalFault};
use hangar_memory::marker::sha256;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::state_folder;

const FORMAT: u32 = 1;
const LINE_START: &[u8] = br#"{"format":"#;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub action: DeletionAction,
    pub target: DeletionTarget,
    /// Each by its random id, which means the same in every backup. A session also has a hash.
    pub items: Vec<String>,
    pub at: Timestamp,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    format: u32,
    catalog: String,
}

#[derive(Serialize, Deserialize)]
struct Line<'a> {
    format: u32,
    #[serde(borrow)]
    deletion: &'a RawValue,
    previous: String,
    hash: String,
}

/// Where one catalog's journal is, or would be.
#[derive(Debug, Clone)]
pub struct JournalFile {
    pub path: PathBuf,
    catalog: String,
}

#[derive(Debug, Default)]
pub struct Journal {
    /// Those that are whole, even if others are not.
    pub entries: Vec<Entry>,
    pub fault: Option<JournalFault>,
    /// Where a last line starts that a crash cut short. It was never confirmed to anyone.
    pub torn_at: Option<usize>,
    head: String,
}

impl Journal {
    pub fn faulty(fault: JournalFault) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }

    /// It changes whenever what the file says does.
    pub fn digest(&self) -> String {
        let fault = self.fault.map(|fault| fault.to_string()).unwrap_or_default();
        format!("{} {} {fault}", self.head, self.entries.len())
    }

    fn parse(bytes: &[u8], catalog: &str) -> Self {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut lines = text
            .split_inclusive(|byte| *byte == b'\n')
            .filter(|line| !line.trim_ascii().is_empty());
        let mut journal = Self { head: catalog.to_owned(), ..Self::default() };
        match lines.next().and_then(|line| serde_json::from_slice::<Heading>(line).ok()) {
            Some(heading) if heading.catalog != catalog => {
                return Self::faulty(JournalFault::Foreign);
            }
            Some(heading) if heading.format == FORMAT => {}
            _ => journal.fault = Some(JournalFault::Corrupt),
        }
        for line in lines {
            if let Some((entry, previous, hash)) = read_line(line) {
                if previous != journal.head {
                    journal.fault = Some(JournalFault::Corrupt);
                }
                journal.entries.push(entry);
                journal.head = hash;
            } else if is_torn(line) {
                journal.torn_at = Some(bytes.len() - line.len());
            } else {
                journal.fault = Some(JournalFault::Corrupt);
            }
        }
        journal
    }
}

fn read_line(bytes: &[u8]) -> Option<(Entry, String, String)> {
    let Line { format, deletion, previous, hash } = serde_json::from_slice(bytes).ok()?;
    let is_whole = format == FORMAT && hash == sha256(&format!("{previous}{deletion}"));
    Some((serde_json::from_str(deletion.get()).ok().filter(|_| is_whole)?, previous, hash))
}

/// The start of a line and nothing else. Some file systems fill the rest with zeros.
fn is_torn(line: &[u8]) -> bool {
    let written = line.split(|byte| *byte == 0).next().unwrap_or_default();
    let is_cut_short =
        serde_json::from_slice::<&RawValue>(written).is_err_and(|error| error.is_eof());
    !line.ends_with(b"\n") && is_cut_short && written.iter().zip(LINE_START).all(|(a, b)| a == b)
}

/// The line, and its hash.
fn write_line(entry: &Entry, previous: &str) -> io::Result<(String, String)> {
    let deletion = serde_json::value::to_raw_value(entry)?;
    let hash = sha256(&format!("{previous}{deletion}"));
    let line = Line { format: FORMAT, deletion: &deletion, previous: previous.to_owned(), hash };
    Ok((serde_json::to_string(&line)? + "\n", line.hash))
}

impl JournalFile {
    pub fn new(state: &Path, catalog: &str) -> Self {
        let path = state.join(format!("deletions-{}.jsonl", state_folder::file_word(catalog)));
        Self { path, catalog: catalog.to_owned() }
    }

    pub fn read(&self) -> Journal {
        match std::fs::read(&self.path) {
            Ok(bytes) => Journal::parse(&bytes, &self.catalog),
            Err(error) => Journal::faulty(fault_of(&error)),
        }
    }

    /// Returns once it is on the disk. `journal` is as it was just read, and has no fault.
    pub fn append(&self, journal: &Journal, entry: &Entry) -> io::Result<()> {
        let mut sound = fs_err::read(&self.path)?;
        sound.truncate(journal.torn_at.unwrap_or(usize::MAX));
        let start = if sound.ends_with(b"\n") { "" } else { "\n" };
        let mut file = fs_err::OpenOptions::new().write(true).open(&self.path)?;
        file.set_len(sound.len() as u64)?;
        io::Seek::seek(&mut file, io::SeekFrom::End(0))?;
        let line = format!("{start}{}", write_line(entry, &journal.head)?.0);
        let written = file.write_all(line.as_bytes()).and_then(|()| file.sync_all());
        // Or a deletion that was reported as failed would be carried out later.
        written.inspect_err(|_| drop(file.set_len(sound.len() as u64)))
    }

    /// Puts a journal of just these in its place. One that is there is kept beside it.
    pub fn write_anew(&self, entries: &[Entry]) -> io::Result<()> {
        let heading = Heading { format: FORMAT, catalog: self.catalog.clone() };
        let (mut text, mut head) = (serde_json::to_string(&heading)? + "\n", heading.catalog);
        for entry in entries {
            let (line, hash) = write_line(entry, &head)?;
            (text, head) = (text + &line, hash);
        }
        let mut file = state_folder::begin(&self.path)?;
        file.write_all(text.as_bytes())?;
        if self.path.exists() {
            let stamp = Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
            fs_err::rename(&self.path, self.path.with_extension(format!("before-{stamp}")))?;
        }
        state_folder::finish(file, &self.path)
    }
}

fn fault_of(error: &io::Error) -> JournalFault {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => JournalFault::Missing,
        _ => JournalFault::Unreadable,
    }
}

/// The file's place, length and time.
type Stamp = (PathBuf, u64, Option<SystemTime>);

/// Spares each delivery the reading of a file that has not changed.
#[derive(Clone, Default)]
pub struct DigestCache(Arc<Mutex<Option<(Stamp, String)>>>);

impl DigestCache {
    pub fn digest(&self, file: &JournalFile) -> String {
        let stamp = match std::fs::metadata(&file.path) {
            Ok(metadata) => (file.path.clone(), metadata.len(), metadata.modified().ok()),
            Err(error) => return Journal::faulty(fault_of(&error)).digest(),
        };
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, digest)) = cached.as_ref().filter(|(known, _)| *known == stamp) {
            return digest.clone();
        }
        let journal = file.read();
        let is_lasting = journal.fault != Some(JournalFault::Unreadable);
        *cached = is_lasting.then(|| (stamp, journal.digest()));
        journal.digest()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: &str) -> Entry {
        let target = DeletionTarget::Item { id: "n-1".into(), all_versions: false };
        let (action, at) = (DeletionAction::Purge, Timestamp::UNIX_EPOCH);
        Entry { id: id.into(), action, target, items: vec!["n-1".into()], at }
    }

    fn two_lines() -> (tempfile::TempDir, JournalFile, String) {
        let folder = tempfile::tempdir().unwrap();
        let file = JournalFile::new(folder.path(), "abc");
        file.write_anew(&[entry("f-1")]).unwrap();
        file.append(&file.read(), &entry("f-2")).unwrap();
        let text = std::fs::read_to_string(&file.path).unwrap();
        (folder, file, text)
    }

    #[test]
    fn a_line_of_format_1_never_changes() {
        let deletion = r#"{"id":"f-1","action":"purge","target":{"kind":"item","id":"n-1","all_versions":false},"items":["n-1"],"at":"1970-01-01T00:00:00Z"}"#;
        let hash = sha256(&format!("abc{deletion}"));
        let start = format!(
            "{{\"format\":1,\"catalog\":\"abc\"}}\n{{\"format\":1,\"deletion\":{deletion},\"previous\":\"abc\",\"hash\":\"{hash}\"}}\n"
        );
        assert!(two_lines().2.starts_with(&start));
    }

    #[test]
    fn damage_is_a_fault_and_costs_no_other_line() {
        let (_folder, _, text) = two_lines();
        let read = |text: String| {
            let journal = Journal::parse(text.as_bytes(), "abc");
            (journal.fault, journal.entries.len())
        };
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let corrupt = Some(JournalFault::Corrupt);
        assert_eq!(read(format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))), (None, 2));
        assert_eq!(read(text.trim_end().to_owned()), (None, 2));
        assert_eq!(read(text.replace("f-1", "f-9")), (corrupt, 1));
        assert_eq!(read(text.replace("f-2", "f-9").trim_end().to_owned()), (corrupt, 1));
        assert_eq!(read([lines[0], lines[2]].concat()), (corrupt, 1));
        assert_eq!(read(format!("{text}junk")), (corrupt, 2));
        assert_eq!(read(String::new()), (corrupt, 0));
        assert_eq!(read(text.replacen("abc", "xyz", 1)), (Some(JournalFault::Foreign), 0));
    }

    #[test]
    fn a_line_cut_short_anywhere_never_began_and_is_written_over() {
        let (_folder, file, text) = two_lines();
        let last = text.trim_end().rfind('\n').unwrap() + 1;
        for end in (last + 1..text.len() - 1).step_by(7) {
            std::fs::write(
                &file.path,
                [&text[..end], if end % 2 == 0 { "\0\0" } else { "" }].concat(),
            )
            .unwrap();
            let torn = file.read();
            assert_eq!((torn.fault, torn.entries.len()), (None, 1), "{}", &text[..end]);
            file.append(&torn, &entry("f-2")).unwrap();
            assert_eq!(std::fs::read_to_string(&file.path).unwrap(), text);
        }
    }
}
