//! Questions about a machine's conversations, and the receipts of handoffs.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use hangar_api::Page;
use hangar_api::handoff::{
    ConversationList, Handoff, HandoffAnswer, HandoffReceipt, HandoffReceiptQuery, HandoffRequest,
    NewHandoffRequest,
};
use hangar_api::jobs::Job;
use wasm_bindgen_futures::spawn_local;
use yew::platform::time::sleep;
use yew::prelude::*;

use super::client::{self, Method};
use super::{ApiError, Get, Remote, Topic, cancel_job, use_once};
use crate::navigation::with_query;

const REQUESTS: &str = "/api/handoff-requests";
/// Each dry run is a job, so one is not made for every key that is pressed.
const CHOOSING_PAUSE: Duration = Duration::from_millis(200);

/// Why a machine gave no answer.
#[derive(PartialEq)]
pub enum Silence {
    Request(ApiError),
    /// It failed or was cancelled, or it succeeded and its answer is gone.
    Job(Box<Job>),
}

pub type Relayed<T> = Result<T, Silence>;

pub fn handoffs(query: &HandoffReceiptQuery) -> Get<Page<HandoffReceipt>> {
    Get::new(with_query("/api/handoffs", query)).about(Topic::Machines)
}

/// Asks again when `round` changes.
#[hook]
pub fn use_conversations(
    wanted: NewHandoffRequest,
    round: u32,
) -> Remote<Relayed<ConversationList>> {
    use_answer(wanted, round, Duration::ZERO, |answer| match answer {
        HandoffAnswer::List(list) => Some(list),
        HandoffAnswer::Handoff(_) => None,
    })
}

#[hook]
pub fn use_dry_run(wanted: NewHandoffRequest, round: u32) -> Remote<Relayed<Handoff>> {
    use_answer(wanted, round, CHOOSING_PAUSE, as_handoff)
}

pub async fn hand_off(wanted: &NewHandoffRequest) -> Relayed<Handoff> {
    answer(start(wanted).await?, as_handoff).await
}

fn as_handoff(answer: HandoffAnswer) -> Option<Handoff> {
    match answer {
        HandoffAnswer::Handoff(handoff) => Some(*handoff),
        HandoffAnswer::List(_) => None,
    }
}

/// The id of a job under way, which is cancelled once nobody waits for it.
#[derive(Default)]
struct Awaited(Cell<Option<i64>>);

impl Drop for Awaited {
    fn drop(&mut self) {
        if let Some(id) = self.0.get() {
            spawn_local(async move { _ = cancel_job(id).await });
        }
    }
}

#[hook]
fn use_answer<T>(
    wanted: NewHandoffRequest,
    round: u32,
    pause: Duration,
    pick: fn(HandoffAnswer) -> Option<T>,
) -> Remote<Relayed<T>>
where
    T: 'static,
{
    let awaited = Rc::downgrade(&use_memo((wanted.clone(), round), |_| Awaited::default()));
    use_once((wanted, round), move |(wanted, _)| async move {
        sleep(pause).await;
        let overtaken = || ApiError::unexpected("overtaken by a later question");
        awaited.upgrade().ok_or_else(overtaken)?;
        let id = match start(&wanted).await {
            Ok(id) => id,
            Err(silence) => return Ok(Err(silence)),
        };
        // If it was overtaken meanwhile, the stand-in cancels it at once.
        awaited.upgrade().unwrap_or_default().0.set(Some(id));
        let answer = answer(id, pick).await;
        awaited.upgrade().inspect(|awaited| awaited.0.set(None));
        Ok(answer)
    })
}

/// Returns the job's id.
async fn start(wanted: &NewHandoffRequest) -> Relayed<i64> {
    let request: HandoffRequest = client::post(REQUESTS, wanted).await.map_err(Silence::Request)?;
    Ok(request.job.id)
}

/// The server holds each read until the job ends, or for some seconds.
async fn answer<T>(id: i64, pick: fn(HandoffAnswer) -> Option<T>) -> Relayed<T> {
    let address = format!("{REQUESTS}/{id}/read");
    loop {
        let HandoffRequest { job, answer } =
            client::ask(Method::POST, &address).await.map_err(Silence::Request)?;
        if job.state.is_finished() {
            return answer.and_then(pick).ok_or_else(|| Silence::Job(Box::new(job)));
        }
    }
}
