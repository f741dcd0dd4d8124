//! One pass over the disk: reads projects, sends what changed as it comes, and renews the watches.
//!
//! Several may run at once, and one that is dropped stops where it is.

mod census;

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, mem};

use hangar_api::ingest::IngestReport;
use hangar_api::jobs::{JobClass, JobProgress};
use hangar_api::watch::WatchEventKind;
use hangar_client::Client;
use hangar_scanner::path_text;
use jiff::{SignedDuration, Timestamp};
use tokio::time::timeout_at;

use crate::agenda::{FIRST_LOOK, Search};
use crate::checkouts::Followed;
use crate::reader::Reader;
use crate::reader::wire::{Folder, Line, Order, Reading, Request};
use crate::upload::{self, Fate};
use crate::{Worker, journal};

/// The longest that a result waits for others to share its request.
const BATCH_WAIT: Duration = Duration::from_millis(500);
/// Unchanged facts are sent again after this, so that the catalog shows them as current.
const RESEND: SignedDuration = SignedDuration::from_hours(6);
const REFUSAL_RETRY: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub enum Scope {
    Roots(Search),
    /// Each with the event to record if it has changed.
    Projects(HashMap<PathBuf, WatchEventKind>),
}

impl Scope {
    fn sole_project(&self) -> Option<&Path> {
        match self {
            Self::Projects(it) if it.len() == 1 => it.keys().next().map(PathBuf::as_path),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// Something was seen to happen.
    Change,
    /// Nothing was, so it goes gently and says nothing of what is unchanged.
    Sweep,
    /// Someone asked, so all is sent, changed or not.
    Request,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub saved: IngestReport,
    pub found: HashSet<PathBuf>,
    /// Why the server refused a checkout, if it did.
    pub refusal: Option<String>,
    pub processor_time: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Projects could not be read: {0}")]
    Reader(#[from] io::Error),
    #[error("`{}` could not be read: {cause}", folder.display())]
    Project { folder: PathBuf, cause: io::Error },
    #[error(transparent)]
    Server(#[from] hangar_client::Error),
}

struct Pass<'a> {
    worker: &'a Worker<'a>,
    scope: &'a Scope,
    reason: Reason,
    began: Instant,
    scanned_at: Timestamp,
    outcome: Outcome,
    /// The projects that the reader has begun and not finished.
    in_hand: HashSet<PathBuf>,
}

pub async fn run(
    worker: &Worker<'_>,
    scope: &Scope,
    reason: Reason,
    progress: impl Fn(JobProgress),
) -> Result<Outcome, Error> {
    loop {
        let (began, scanned_at) = (Instant::now(), Timestamp::now());
        let (outcome, in_hand) = Default::default();
        let mut pass = Pass { worker, scope, reason, began, scanned_at, outcome, in_hand };
        match pass.run(&progress).await {
            Ok(()) => {
                let suspects = &mut worker.checkouts.borrow_mut().suspects;
                suspects.clear(|folder| Some(folder) == scope.sole_project());
                return Ok(pass.outcome);
            }
            Err(Error::Reader(cause)) => pass.name_suspects(cause)?,
            Err(error) => {
                if let Error::Server(error) = &error {
                    worker.link.close(error);
                }
                return Err(error);
            }
        }
    }
}

impl Pass<'_> {
    /// After the reader has died. Fails unless the pass can start over without what it was reading.
    fn name_suspects(self, cause: io::Error) -> Result<(), Error> {
        let (suspects, now) = (&mut self.worker.checkouts.borrow_mut().suspects, Instant::now());
        let is_to_blame = |folder: &&Path| {
            self.in_hand.contains(*folder) || (self.in_hand.is_empty() && suspects.contain(folder))
        };
        if let Some(folder) = self.scope.sole_project().filter(is_to_blame) {
            let error = Error::Project { folder: folder.to_owned(), cause };
            if suspects.blame(folder.to_owned(), now) {
                journal::warn(format_args!("{error}. It is tried again later, by itself"));
            }
            return Err(error);
        }
        if self.in_hand.is_empty() {
            return Err(cause.into());
        }
        self.in_hand.into_iter().for_each(|folder| suspects.add(folder, now));
        Ok(())
    }

    async fn run(&mut self, progress: impl Fn(JobProgress)) -> Result<(), Error> {
        let is_gentle = self.reason == Reason::Sweep;
        let mut reader =
            Reader::start(self.worker.reader_arguments, Order::Read(self.request()), is_gentle)
                .await?;
        let (mut batch, mut bytes, mut deadline) = (Vec::new(), 0, None);
        let summary = loop {
            let line = match deadline {
                Some(deadline) => timeout_at(deadline, reader.next()).await.ok().transpose()?,
                None => Some(reader.next().await?),
            };
            let has_room = match &line {
                Some(Line::Read(it)) => bytes + it.facts.get().len() <= Client::BATCH_BYTES,
                Some(Line::Begun(_) | Line::Passed(_)) => true,
                Some(Line::Done(_)) | None => false,
            };
            if !has_room {
                self.deliver(mem::take(&mut batch)).await?;
                (bytes, deadline) = (0, None);
            }
            match line {
                Some(Line::Begun(Folder(folder))) => _ = self.in_hand.insert(folder),
                Some(Line::Read(reading)) => {
                    self.in_hand.remove(&reading.folder.0);
                    self.worker.journal.record_refresh(&reading.folder.0, &reading.refreshed);
                    self.outcome.found.insert(reading.folder.0.clone());
                    let done = self.outcome.found.len().try_into().unwrap_or(u32::MAX);
                    progress(JobProgress::new(done, Some(reading.total.max(done))));
                    bytes += reading.facts.get().len();
                    deadline.get_or_insert_with(|| tokio::time::Instant::now() + BATCH_WAIT);
                    batch.push(reading);
                }
                Some(Line::Passed(Folder(folder))) => {
                    let is_excluded = self.worker.checkouts.borrow().is_excluded(&folder);
                    self.outcome.saved.excluded += u32::from(is_excluded);
                    self.outcome.found.insert(folder);
                }
                Some(Line::Done(summary)) => break summary,
                None => {}
            }
        };
        drop(reader);
        self.outcome.processor_time = summary.processor_time;
        match self.scope {
            Scope::Roots(_) => self.take_census(summary).await?,
            Scope::Projects(projects) => projects.keys().for_each(|it| self.check_found(it)),
        }
        Ok(())
    }

    fn request(&self) -> Request {
        let checkouts = self.worker.checkouts.borrow();
        let known = || checkouts.followed.keys().cloned().map(Folder).collect();
        let (only, known) = match self.scope {
            Scope::Roots(Search::ReadAll) => (None, Vec::new()),
            Scope::Roots(Search::ForNew) => (None, known()),
            Scope::Projects(it) => (Some(it.keys().cloned().map(Folder).collect()), known()),
        };
        let suspects =
            checkouts.suspects.folders().filter(|it| Some(*it) != self.scope.sole_project());
        Request {
            roots: self.worker.roots.borrow().folders().map(|it| Folder(it.to_owned())).collect(),
            cache: self.worker.cache.clone().map(Folder),
            only,
            known,
            excluded: checkouts.excluded.iter().cloned().chain(suspects.map(path_text)).collect(),
            refreshes_blocks: self.worker.is_watching
                && self.worker.policy.borrow().classes.contains(&JobClass::Write),
        }
    }

    /// Only a search can say that a project is gone. It waits, since the folder may come back.
    fn check_found(&self, project: &Path) {
        if !self.outcome.found.contains(project) {
            if let Some(followed) = self.worker.checkouts.borrow_mut().followed.get_mut(project) {
                followed.read_at = followed.read_at.max(self.began);
            }
            self.worker.agenda.borrow_mut().search(Instant::now() + FIRST_LOOK);
        }
    }

    async fn deliver(&mut self, mut batch: Vec<Reading>) -> Result<(), hangar_client::Error> {
        batch.retain(|reading| self.is_wanted(&reading.folder.0));
        let (news, known): (Vec<_>, Vec<_>) = batch.into_iter().partition(|it| self.is_news(it));
        for reading in known {
            self.follow(reading, None);
        }
        let facts: Vec<_> = news.iter().map(|reading| &*reading.facts).collect();
        let (client, saved) = (self.worker.link.client(), &mut self.outcome.saved);
        // Until the reply comes, the server may hold either the old facts or the new.
        for reading in &news {
            if let Some(it) = self.worker.checkouts.borrow_mut().followed.get_mut(&reading.folder.0)
            {
                it.sent_at = None;
            }
        }
        let fates = upload::send(&client, self.scanned_at, &facts, saved).await?;
        for (reading, fate) in news.into_iter().zip(fates) {
            if self.is_wanted(&reading.folder.0) {
                self.follow(reading, Some(fate));
            }
        }
        Ok(())
    }

    /// The roots and the exclusions may have changed since the reader was started.
    fn is_wanted(&self, folder: &Path) -> bool {
        self.worker.roots.borrow().contain(folder)
            && !self.worker.checkouts.borrow().is_excluded(folder)
    }

    fn is_news(&self, reading: &Reading) -> bool {
        let checkouts = self.worker.checkouts.borrow();
        let is_known = |followed: &Followed| {
            let is_recent = |at| self.scanned_at.duration_since(at).abs() < RESEND;
            followed.read_at > self.began
                || (followed.digest == digest(reading.facts.get())
                    && followed.sent_at.is_some_and(is_recent))
        };
        self.reason == Reason::Request
            || !checkouts.followed.get(&reading.folder.0).is_some_and(is_known)
    }

    /// Takes note of a reading, whose `fate` is none if there was no need to send it.
    fn follow(&mut self, reading: Reading, fate: Option<Fate>) {
        let Reading { folder: Folder(folder), facts, standing, began, plan, drive, .. } = reading;
        let mut checkouts = self.worker.checkouts.borrow_mut();
        let before = checkouts.followed.get(&folder);
        if before.is_some_and(|before| before.read_at > self.began) {
            return;
        }
        let digest = digest(facts.get());
        let is_changed = before.is_none_or(|before| before.digest != digest);
        let cause = match self.scope {
            Scope::Projects(projects) => projects.get(&folder).copied(),
            Scope::Roots(_) => None,
        };
        let now = Instant::now();
        if let Some(Fate::Refused { cause, may_pass_later }) = &fate {
            let refusal = format!("`{}` was not stored: {cause}", folder.display());
            if is_changed {
                journal::warn(&refusal);
            }
            if *may_pass_later {
                let kind = WatchEventKind::FilesChanged;
                self.worker.agenda.borrow_mut().change(&folder, kind, now + REFUSAL_RETRY);
            }
            self.outcome.refusal.get_or_insert(refusal);
        } else if before.is_none() {
            // At the start, or when its drive returns, it is new only to the worker.
            let is_back = matches!(self.scope, Scope::Roots(Search::ReadAll))
                && self.worker.roots.borrow().has_been_away(&folder);
            // The same goes for one that the first scan had to leave out.
            if checkouts.has_caught_up && !is_back && !checkouts.suspects.contain(&folder) {
                self.worker.journal.record(WatchEventKind::Joined, Some(&folder));
            }
        } else if is_changed {
            let kind = cause.unwrap_or(WatchEventKind::FilesChanged);
            self.worker.journal.record(kind, Some(&folder));
        } else if cause.is_some() && self.reason == Reason::Change {
            journal::info(format_args!("Unchanged: {}", folder.display()));
        }

        self.worker.patrol.note_change(&folder);
        let followed = Followed {
            digest,
            sent_at: match fate {
                Some(Fate::Stored) => Some(self.scanned_at),
                Some(Fate::Doubtful | Fate::Refused { .. }) => None,
                None => before.and_then(|before| before.sent_at),
            },
            read_at: self.began,
            active_at: match before {
                Some(_) if is_changed => self.scanned_at,
                Some(before) => before.active_at.max(reading.active_at),
                None => reading.active_at,
            },
            standing,
        };
        let plan = plan.into_iter().map(|(Folder(folder), role)| (folder, role)).collect();
        let renew = self.reason != Reason::Sweep || is_changed;
        if let Some(missed) = self.worker.watches.borrow_mut().follow(&folder, plan, renew, began) {
            self.worker.agenda.borrow_mut().change(&folder, missed, now);
        }
        if let Some(Folder(drive)) = drive {
            self.worker.roots.borrow_mut().drives.remember(drive);
        }
        checkouts.followed.insert(folder, followed);
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
