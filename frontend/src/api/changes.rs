//! Keeps an open page current, by waiting on the server for changes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use hangar_api::changes::{ChangeQuery, Revisions};
use js_sys::{Function, Promise};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::AbortController;
use yew::prelude::*;

use super::{Get, client};
use crate::navigation::with_query;

/// During a burst of changes, the screen is read no more often than this.
const THROTTLE_MS: u32 = 1000;
const SETTLING_MS: u32 = 50;
const LONGEST_BACKOFF_MS: u32 = 15_000;
/// One failure may be only a proxy that cut a long wait short.
const FAILURES_UNTIL_AWAY: u32 = 2;

/// What makes a reply out of date.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Topic {
    Catalog,
    /// Workers, watchers, jobs and deliveries. These name projects, so they follow the catalog too.
    Machines,
}

impl Topic {
    pub(super) fn event(self) -> &'static str {
        match self {
            Self::Catalog => "hangar:catalog-changed",
            Self::Machines => "hangar:machines-changed",
        }
    }
}

thread_local! {
    static READS: Cell<u32> = const { Cell::new(0) };
    static IS_BEHIND: Cell<bool> = const { Cell::new(false) };
}

/// Changes wait for the reads under way, which a burst would otherwise overtake for ever.
pub(super) async fn undisturbed<T>(read: impl Future<Output = T>) -> T {
    READS.set(READS.get() + 1);
    let reply = read.await;
    READS.set(READS.get() - 1);
    reply
}

/// A read failed, so the screen is to be read again even if nothing changes.
pub(super) fn fall_behind() {
    IS_BEHIND.set(true);
}

/// Follows the server's changes, and tells whether it is out of reach.
///
/// A tab that is out of sight lets go: a browser allows only six connections to one server.
#[hook]
pub fn use_changes() -> bool {
    let is_away = use_state_eq(|| false);
    use_effect_with(is_away.setter(), |is_away| {
        let is_away = is_away.clone();
        let following = RefCell::new(None);
        let restart = Rc::new(move || {
            following.replace((!document().hidden()).then(|| Following::start(is_away.clone())));
        });
        restart();
        let again = restart.clone();
        let listeners = [
            EventListener::new(&document(), "visibilitychange", move |_| restart()),
            EventListener::new(&window(), "online", move |_| again()),
        ];
        move || drop(listeners)
    });
    *is_away
}

/// Dropping it ends the wait.
struct Following(Rc<Poll>);

#[derive(Default)]
struct Poll {
    is_stopped: Cell<bool>,
    request: Cell<Option<AbortController>>,
}

impl Following {
    fn start(is_away: UseStateSetter<bool>) -> Self {
        let poll = Rc::new(Poll::default());
        spawn_local(follow(poll.clone(), is_away));
        Self(poll)
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        self.0.is_stopped.set(true);
        self.0.request.take().iter().for_each(AbortController::abort);
    }
}

async fn follow(poll: Rc<Poll>, is_away: UseStateSetter<bool>) {
    let mut known: Option<Revisions> = None;
    let mut failures = 0;
    while !poll.is_stopped.get() {
        let query = ChangeQuery {
            catalog: known.map(|known| known.catalog),
            machines: known.map(|known| known.machines),
        };
        let abort = AbortController::new().ok();
        poll.request.set(abort.clone());
        let request = Get::<Revisions>::new(with_query("/api/changes", &query));
        let latest = request.send_until(abort).await.ok();
        while READS.get() > 0 {
            sleep(SETTLING_MS).await;
        }
        if poll.is_stopped.get() {
            return;
        }
        if let Some(latest) = latest {
            failures = 0;
            if IS_BEHIND.take() || known.is_none_or(|known| known.catalog != latest.catalog) {
                client::announce(Topic::Catalog.event());
            }
            // Also after a wait in which nothing happened: going offline is no event.
            client::announce(Topic::Machines.event());
        } else {
            failures += 1;
        }
        known = latest;
        sleep(pause_after(failures)).await;
        if !poll.is_stopped.get() {
            is_away.set(failures >= FAILURES_UNTIL_AWAY || IS_BEHIND.get());
        }
    }
}

fn pause_after(failures: u32) -> u32 {
    let doublings = failures.saturating_sub(1);
    THROTTLE_MS.saturating_mul(2_u32.saturating_pow(doublings)).min(LONGEST_BACKOFF_MS)
}

pub(super) async fn sleep(milliseconds: u32) {
    let promise = Promise::new(&mut |wake: Function, _| {
        Timeout::new(milliseconds, move || drop(wake.call0(&JsValue::NULL))).forget();
    });
    let _ = JsFuture::from(promise).await;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_doubles_with_each_failure_up_to_a_limit() {
        let pauses = [0, 1, 2, 3, 5, u32::MAX].map(pause_after);
        assert_eq!(pauses, [1000, 1000, 2000, 4000, 15_000, 15_000]);
    }
}
