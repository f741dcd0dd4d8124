//! Runs a search, a check, a clean or a rescue in a reader, and sends what it finds as it comes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{mem, thread};

use hangar_actions::rescue::clear_abandoned;
use hangar_api::jobs::{JobFailureCode, JobProgress, JobResult};
use hangar_api::worker::{Answers, CheckoutAnswer};
use hangar_client::Client;
use hangar_scanner::path_text;
use tokio::time::{Instant, timeout_at};

use super::{Job, Setback, failure, guard};
use crate::journal;
use crate::reader::Reader;
use crate::reader::wire::{Examination, Finding, Folder, Order, Work};

/// The longest that an answer waits for others to share its request.
const BATCH_WAIT: Duration = Duration::from_millis(150);
const MOST_UNREACHED_NAMED: usize = 20;
const CLEARING_ATTEMPTS: usize = 20;
const CLEARING_PAUSE: Duration = Duration::from_millis(500);

pub async fn search(job: Job<'_>) -> Result<JobResult, Setback> {
    let query = job.assignment.search.clone().ok_or_else(|| {
        failure(JobFailureCode::Expired, "The search waited too long", "Search again")
    })?;
    // Someone is waiting, so it takes no turn at the disk.
    run(&job, Work::Search(query)).await
}

pub async fn secrets(job: Job<'_>, history: bool) -> Result<JobResult, Setback> {
    // So that a commit hook here honours what was dismissed elsewhere.
    let dismissals = job.worker.link.client().dismissals().await.map_err(unsent)?;
    if let Err(error) = job.worker.home.sync_dismissals(&dismissals.items) {
        journal::warn(format_args!("The catalog's dismissed keys could not be saved: {error}"));
    }
    in_turn(job, Work::Secrets { history }).await
}

pub async fn rescue(job: Job<'_>) -> Result<JobResult, Setback> {
    let to = job.policy.rescue_folder.clone().ok_or_else(|| {
        failure(
            JobFailureCode::NoRescueFolder,
            "This machine has not chosen a folder for rescues",
            "Run `hangar machine rescue-folder DIR` on it",
        )
    })?;
    let _leftovers = Leftovers(to.clone());
    in_turn(job, Work::Rescue { to: Folder(to) }).await
}

/// Clears a rescue folder when dropped: a job that is cancelled has its reader killed mid-write.
struct Leftovers(PathBuf);

impl Drop for Leftovers {
    fn drop(&mut self) {
        clear_rescue_folder(mem::take(&mut self.0));
    }
}

/// On a thread of its own, since the drive may be slow and a killed reader takes a moment to end.
pub fn clear_rescue_folder(folder: PathBuf) {
    let clear = move || {
        for _ in 0..CLEARING_ATTEMPTS {
            if clear_abandoned(&folder) {
                break;
            }
            thread::sleep(CLEARING_PAUSE);
        }
    };
    thread::Builder::new().spawn(clear).ok();
}

pub async fn in_turn(job: Job<'_>, work: Work) -> Result<JobResult, Setback> {
    let _turn = job.disk.acquire().await;
    run(&job, work).await
}

async fn run(job: &Job<'_>, work: Work) -> Result<JobResult, Setback> {
    let is_action =
        matches!(work, Work::Clean { .. } | Work::Rescue { .. } | Work::EditInstructions { .. });
    let mut hiding = matches!(work, Work::Hidden).then(Vec::new);
    let Admitted { mut awaited, mut unreached } = admit(job);
    let projects = match &job.folder {
        _ if !is_action => awaited.values().map(|(_, folder)| Folder(folder.clone())).collect(),
        folder => Vec::from_iter(folder.clone().map(Folder)),
    };
    let total = u32::try_from(awaited.len()).unwrap_or(u32::MAX);
    let mut done = 0;
    if is_action || total > 0 {
        job.progress.set(Some(JobProgress::new(done, Some(total).filter(|_| !is_action))));
        let roots = job.policy.roots.iter().cloned().map(Folder).collect();
        let order = Order::Examine(Examination {
            work,
            projects,
            roots,
            cache: job.worker.cache.clone().map(Folder),
        });
        let mut reader =
            Reader::start(job.worker.reader_arguments, order, false).await.map_err(unread)?;
        let mut batch = Batch::default();
        let ending = loop {
            let next = match batch.due {
                Some(due) => timeout_at(due, reader.next()).await.ok(),
                None => Some(reader.next().await),
            };
            match next.transpose().map_err(unread)? {
                Some(Finding::Found { path, found }) => {
                    let Some((checkout, _)) = awaited.remove(&path) else { continue };
                    done += 1;
                    job.progress.set(Some(JobProgress::new(done, Some(total))));
                    batch.add(job, CheckoutAnswer { checkout, found }).await?;
                }
                Some(Finding::Hides { path, work }) => {
                    let Some((checkout, _)) = awaited.remove(&path) else { continue };
                    done += 1;
                    job.progress.set(Some(JobProgress::new(done, Some(total))));
                    hiding.get_or_insert_default().extend(work.then_some(checkout));
                }
                Some(Finding::Ended(ending)) => break ending,
                None => batch.send(job).await?,
            }
        };
        let sent = batch.send(job).await;
        // What was deleted or saved must be told, even if the new sizes could not be.
        if let Some(result) = ending? {
            return Ok(result);
        }
        sent?;
    }
    if let Some(ids) = hiding {
        let checkouts = job.assignment.checkouts.iter().filter(|it| ids.contains(&it.id));
        return Ok(JobResult::HiddenWork { checkouts: checkouts.cloned().collect() });
    }
    unreached.extend(awaited.into_keys());
    let unreached_total = u32::try_from(unreached.len()).unwrap_or(u32::MAX);
    unreached.truncate(MOST_UNREACHED_NAMED);
    Ok(JobResult::Examined { checkouts: done, unreached, unreached_total })
}

struct Admitted {
    /// Each checkout's id and folder, by the path that the reader will give it.
    awaited: BTreeMap<String, (i64, PathBuf)>,
    unreached: Vec<String>,
}

fn admit(job: &Job<'_>) -> Admitted {
    let mut admitted = Admitted { awaited: BTreeMap::new(), unreached: Vec::new() };
    for checkout in &job.assignment.checkouts {
        let folder = job.worker.checkouts.borrow().folder_of(&checkout.path);
        match guard::confine(&folder, &job.policy.roots) {
            Ok(folder) => _ = admitted.awaited.insert(path_text(&folder), (checkout.id, folder)),
            Err(_) => admitted.unreached.push(checkout.path.clone()),
        }
    }
    admitted
}

/// Answers that wait to be sent together.
#[derive(Default)]
struct Batch {
    items: Vec<CheckoutAnswer>,
    bytes: usize,
    due: Option<Instant>,
}

impl Batch {
    async fn add(&mut self, job: &Job<'_>, answer: CheckoutAnswer) -> Result<(), Setback> {
        let size = serde_json::to_vec(&answer).map_or(0, |json| json.len());
        if self.bytes + size > Client::BATCH_BYTES
            || self.due.is_some_and(|due| due <= Instant::now())
        {
            self.send(job).await?;
        }
        self.items.push(answer);
        self.bytes += size;
        self.due.get_or_insert_with(|| Instant::now() + BATCH_WAIT);
        Ok(())
    }

    async fn send(&mut self, job: &Job<'_>) -> Result<(), Setback> {
        let answers = Answers { attempt: job.assignment.attempt, items: mem::take(self).items };
        if answers.items.is_empty() {
            return Ok(());
        }
        job.worker.link.client().send_answers(job.assignment.id, &answers).await.map_err(unsent)
    }
}

fn unsent(error: hangar_client::Error) -> Setback {
    Setback { failure: failure(JobFailureCode::Other, &error, error.hint()), retry: true }
}

fn unread(error: std::io::Error) -> Setback {
    let error = format!("The projects could not be read: {error}");
    Setback {
        failure: failure(
            JobFailureCode::Other,
            error,
            "If this lasts, restart the machine's worker",
        ),
        retry: true,
    }
}
