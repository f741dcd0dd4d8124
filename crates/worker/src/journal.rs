//! What the worker has seen: one line of its log each, and the latest for the server.

use std::cell::RefCell;
use std::collections::{HashSet, VecDeque};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use hangar_api::watch::{EVENTS_KEPT, WatchEvent, WatchEventKind};
use hangar_catalog::text::one_line;
use hangar_scanner::path_text;
use jiff::Timestamp;

#[derive(Default)]
pub struct Journal {
    events: RefCell<VecDeque<WatchEvent>>,
    /// The projects whose managed block could not be refreshed, which is said only once.
    unrefreshed: RefCell<HashSet<PathBuf>>,
}

impl Journal {
    pub fn record(&self, kind: WatchEventKind, folder: Option<&Path>) {
        let path = folder.map(path_text);
        match &path {
            Some(path) => info(format_args!("{}: {path}", words(kind))),
            None => info(words(kind)),
        }
        let mut events = self.events.borrow_mut();
        if events.len() == EVENTS_KEPT {
            events.pop_front();
        }
        events.push_back(WatchEvent { at: Timestamp::now(), kind, path });
    }

    pub fn record_refresh(&self, folder: &Path, refreshed: &Result<Vec<String>, String>) {
        let mut unrefreshed = self.unrefreshed.borrow_mut();
        match refreshed {
            Ok(files) => {
                unrefreshed.remove(folder);
                for file in files {
                    info(format_args!("Block refreshed: {}", folder.join(file).display()));
                }
            }
            Err(cause) if unrefreshed.insert(folder.to_owned()) => {
                warn(format_args!("The block in `{}` stays as it is. {cause}", folder.display()));
            }
            Err(_) => {}
        }
    }

    pub fn latest(&self) -> Vec<WatchEvent> {
        self.events.borrow().iter().cloned().collect()
    }
}

fn words(kind: WatchEventKind) -> &'static str {
    match kind {
        WatchEventKind::Joined => "Joined",
        WatchEventKind::GitChanged => "Repository changed",
        WatchEventKind::ManifestChanged => "Manifest changed",
        WatchEventKind::FilesChanged | WatchEventKind::Other => "Files changed",
        WatchEventKind::Vanished => "Vanished",
        WatchEventKind::CaughtUp => "Caught up",
        WatchEventKind::EventsLost => "The system dropped events, so everything is read again",
        WatchEventKind::RootUnavailable => "Unavailable, and its projects are kept",
        WatchEventKind::RootBack => "Available again",
    }
}

/// The line may hold text from a disk or a server.
pub fn info(line: impl Display) {
    tracing::info!("{}", one_line(&line.to_string()));
}

pub fn warn(line: impl Display) {
    tracing::warn!("{}", one_line(&line.to_string()));
}

/// A lasting fault, which is logged when it starts or changes and not at each retry.
#[derive(Default)]
pub struct Complaint(RefCell<Option<String>>);

impl Complaint {
    pub fn raise(&self, line: impl Display) {
        let line = Some(line.to_string());
        if self.0.replace(line.clone()) != line {
            line.into_iter().for_each(warn);
        }
    }

    /// Whether there was one.
    pub fn clear(&self) -> bool {
        self.0.take().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_events_are_kept() {
        let journal = Journal::default();
        for number in 0..60 {
            journal.record(WatchEventKind::Joined, Some(Path::new(&number.to_string())));
        }
        let events = journal.latest();
        assert_eq!((events.len(), events[0].path.as_deref()), (50, Some("10")));
    }
}
