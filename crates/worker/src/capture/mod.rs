//! Reads agents' histories, as far as the owner allows, and sends receipts, typed facts and the
//! places of the owner's turns.
//!
//! Each round asks the server anew what may be read, lists those stores, and makes one pass.

pub mod batches;
mod budget;
mod ledger;
pub mod permit;
pub mod turns;
mod visit;

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use budget::{Allowance, Budget};
use hangar_api::capture::{SourceSize, SourcesReport};
use hangar_api::programs::AgentProgram;
use hangar_api::refusal::RefusalCode;
use hangar_client::Error;
use hangar_history::{Stores, Transcript};
use hangar_local::nudges::SessionNudge;
use jiff::{SignedDuration, Timestamp};
use strum::VariantArray;
use tokio::time::sleep;

use self::ledger::Ledger;
use self::permit::Permit;
use self::visit::visit;
use crate::backoff::Backoff;
use crate::journal::{self, Complaint};
use crate::link::{State, refusal_code};
use crate::{Worker, apart};

const NUDGE_GLANCE: Duration = Duration::from_millis(500);
const ROUND: Duration = Duration::from_secs(60);
/// An agent writes its last records after its hook has run.
const AFTER_NUDGE: Duration = Duration::from_secs(3);
const WHILE_OVER_BUDGET: Duration = Duration::from_secs(10);
/// A session's end is remembered this long, in case its folder has yet to join the catalog.
const END_KEPT: SignedDuration = SignedDuration::from_secs(150);
const MOST_NUDGES: usize = 2000;
const MEASURE_EVERY: Duration = Duration::from_secs(600);

struct Capture<'a> {
    worker: &'a Worker<'a>,
    stores: Arc<Stores>,
    ledger: Ledger,
    saved: Ledger,
    permit: Option<Arc<Permit>>,
    nudges: Vec<SessionNudge>,
    /// How many of them have marked their transcripts as due.
    nudges_noted: usize,
    measured_at: Option<Instant>,
    unreadable: Complaint,
    unsaved: Complaint,
    refused: Complaint,
}

pub async fn run(worker: &Worker<'_>) {
    let Some(stores) = Stores::from_environment() else { return };
    let ledger: Ledger = match worker.home.capture_cursors() {
        Ok(ledger) => ledger.unwrap_or_default(),
        Err(error) => {
            return journal::warn(format_args!("No history is read. {error}. {}", error.hint()));
        }
    };
    let mut capture = Capture {
        worker,
        stores: stores.into(),
        saved: ledger.clone(),
        ledger,
        permit: None,
        nudges: Vec::new(),
        nudges_noted: 0,
        measured_at: None,
        unreadable: Complaint::default(),
        unsaved: Complaint::default(),
        refused: Complaint::default(),
    };
    let (mut due, mut backoff) = (Instant::now(), Backoff::default());
    loop {
        worker.link.until(|state| state == State::Up).await;
        let is_nudged = capture.take_nudges();
        if is_nudged || Instant::now() >= due {
            let pause = match capture.round().await {
                Ok(pause) => {
                    backoff.reset();
                    if is_nudged { pause.min(AFTER_NUDGE) } else { pause }
                }
                // A server of an earlier release.
                Err(error) if refusal_code(&error) == Some(RefusalCode::NotFound) => ROUND,
                Err(_) => backoff.after_failure(),
            };
            capture.save();
            due = Instant::now() + pause;
        }
        sleep(NUDGE_GLANCE).await;
    }
}

impl Capture<'_> {
    fn take_nudges(&mut self) -> bool {
        let taken: Vec<SessionNudge> = self.worker.home.take_nudges();
        let is_nudged = !taken.is_empty();
        self.nudges.extend(taken);
        let excess = self.nudges.len().saturating_sub(MOST_NUDGES);
        self.nudges.drain(..excess);
        self.nudges_noted = self.nudges_noted.saturating_sub(excess);
        is_nudged
    }

    /// Returns how long the next may wait.
    async fn round(&mut self) -> Result<Duration, Error> {
        let permit = Arc::new(Permit::fetch(self.worker).await?);
        let before = self.permit.replace(permit.clone());
        let is_new = before.as_ref().is_none_or(|before| !before.allows_the_same(&permit));
        let due = self.find_due(&permit, is_new).await;
        if before.as_ref().map_or(&[][..], |it| &it.plan.sources) != permit.plan.sources {
            self.save();
            self.announce();
        }
        let pause = self.pass(&permit, due).await?;
        let has_caught_up = pause == ROUND;
        if has_caught_up {
            let now = Timestamp::now();
            self.nudges.retain(|it| it.has_ended && now.duration_since(it.at) < END_KEPT);
            self.nudges_noted = self.nudges.len();
        }
        if self.measured_at.is_none_or(|at| is_new || at.elapsed() >= MEASURE_EVERY) {
            self.report_sizes().await?;
        }
        Ok(pause)
    }

    fn announce(&self) {
        let names: Vec<_> = self.ledger.sources.keys().map(|agent| agent.name()).collect();
        match names.as_slice() {
            [] => journal::info("Capture is now off"),
            names => journal::info(format_args!("Capture is now on for {}", names.join(", "))),
        }
    }

    /// Those of a session that has just ended come first, and then the latest.
    async fn find_due(&mut self, permit: &Permit, is_new_permit: bool) -> Vec<Transcript> {
        let mut due = Vec::new();
        for &agent in AgentProgram::VARIANTS {
            let Some(beginnings) = permit.source(agent).and_then(permit::beginnings) else {
                self.ledger.sources.remove(&agent);
                continue;
            };
            let stores = self.stores.clone();
            let listed = match apart(move || stores.transcripts(agent)).await {
                Ok(listed) => listed,
                Err(error) => {
                    self.unreadable.raise(format_args!("{error}. It is tried again each minute"));
                    continue;
                }
            };
            self.ledger.note(agent, &listed, beginnings, permit, is_new_permit);
            for transcript in listed {
                let is_nudged = self.nudges[self.nudges_noted..].iter().any(|nudge| {
                    nudge.agent == agent
                        && transcript.is_named_for(&nudge.session, nudge.transcript.as_deref())
                });
                let Some(entry) = self.ledger.entry(&transcript) else { continue };
                entry.is_due |= is_nudged;
                due.extend(entry.is_due.then_some((is_nudged, transcript)));
            }
        }
        self.nudges_noted = self.nudges.len();
        due.sort_by_key(|(is_nudged, transcript)| Reverse((*is_nudged, transcript.mark.modified)));
        due.into_iter().map(|(_, transcript)| transcript).collect()
    }

    async fn pass(
        &mut self,
        permit: &Arc<Permit>,
        due: Vec<Transcript>,
    ) -> Result<Duration, Error> {
        let entries = due.into_iter().filter_map(|it| Some((self.ledger.entry(&it)?.clone(), it)));
        let due: Vec<_> = entries.collect();
        let (total, budget) = (due.len(), &self.worker.history_budget);
        if total == 0 {
            return Ok(ROUND);
        }
        let Some(mut allowance) = budget.for_live(Instant::now()) else {
            return Ok(WHILE_OVER_BUDGET);
        };
        let (permit, nudges) = (permit.clone(), self.nudges.clone());
        let (visits, allowance) = apart(move || {
            let mut visits = Vec::new();
            for (entry, transcript) in due {
                let visited = visit(&permit, &transcript, entry, &nudges, &mut allowance);
                visits.push((transcript, visited));
                if allowance.is_spent() {
                    break;
                }
            }
            (visits, allowance)
        })
        .await;
        budget.settle(allowance);

        let mut has_more = visits.len() < total;
        for (transcript, visited) in visits {
            match visited {
                Ok(Some(visited)) if self.send(&transcript, &visited).await? => {
                    has_more |= visited.entry.is_due;
                    if let Some(entry) = self.ledger.entry(&transcript) {
                        *entry = visited.entry;
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    self.unreadable.raise(format_args!("{error}. It is tried again each minute"));
                }
            }
        }
        Ok(if has_more { Duration::ZERO } else { ROUND })
    }

    /// Returns whether the server took it all. After an error, such as that consent has ended,
    /// the rest of the pass is dropped too.
    async fn send(&self, transcript: &Transcript, visited: &visit::Visited) -> Result<bool, Error> {
        for batch in &visited.batches {
            let Err(error) = self.worker.link.client().send_capture(batch).await else { continue };
            let is_its_own_fault = matches!(
                refusal_code(&error),
                Some(RefusalCode::InvalidInput | RefusalCode::TooLarge | RefusalCode::NotFound)
            );
            if !is_its_own_fault {
                return Err(error);
            }
            self.refused.raise(format_args!(
                "The catalog refused what was read of `{}`: {error}. Check that the server is of \
                 this release",
                transcript.file.display()
            ));
            return Ok(false);
        }
        Ok(true)
    }

    async fn report_sizes(&mut self) -> Result<(), Error> {
        let stores = self.stores.clone();
        let measure = move || {
            let size = |&agent| SourceSize { agent, size: stores.size(agent) };
            AgentProgram::VARIANTS.iter().map(size).filter(|it| it.size.files > 0).collect()
        };
        let report = SourcesReport { items: apart(measure).await };
        self.worker.link.client().report_sources(&report).await?;
        self.measured_at = Some(Instant::now());
        Ok(())
    }

    fn save(&mut self) {
        if self.ledger == self.saved {
            return;
        }
        match self.worker.home.save_capture_cursors(&self.ledger) {
            Ok(()) => {
                self.unsaved.clear();
                self.saved = self.ledger.clone();
            }
            Err(error) => self.unsaved.raise(format_args!(
                "{error}. Capture goes on, but loses its place if the worker stops"
            )),
        }
    }
}
