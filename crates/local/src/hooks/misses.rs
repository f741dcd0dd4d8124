//! When hooks got no answer, and the pause that spares the next ones the wait.

use std::path::PathBuf;

use hangar_api::programs::AgentProgram;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{WEEK, read};
use crate::Home;

const KIND: &str = "misses";
const MOST_KEPT: usize = 1000;
const PAUSE: SignedDuration = SignedDuration::from_mins(1);

/// One agent's, in the last seven days. Of two at the same instant, one may go uncounted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Misses {
    /// The oldest first.
    pub times: Vec<Timestamp>,
    /// That of the last.
    pub cause: String,
}

#[derive(Serialize, Deserialize)]
struct Pause {
    server: String,
    since: Timestamp,
}

impl Home {
    fn misses_file(&self, name: &str) -> PathBuf {
        self.hook_folder(KIND).join(format!("{name}.json"))
    }

    pub fn misses(&self, agent: AgentProgram) -> Misses {
        let mut misses: Misses = read(&self.misses_file(agent.into())).unwrap_or_default();
        let now = Timestamp::now();
        misses.times.retain(|at| now.duration_since(*at) < WEEK);
        misses
    }

    pub fn record_miss(&self, agent: AgentProgram, cause: &str) {
        let mut times = self.misses(agent).times;
        times.push(Timestamp::now());
        times.drain(..times.len().saturating_sub(MOST_KEPT));
        self.write_hook_file(
            &self.misses_file(agent.into()),
            &Misses { times, cause: cause.into() },
        );
    }

    pub fn pause_hooks(&self, server: &str) {
        let pause = Pause { server: server.into(), since: Timestamp::now() };
        self.write_hook_file(&self.misses_file("pause"), &pause);
    }

    /// Whether a hook waited in vain for this server within the last minute.
    pub fn are_hooks_paused(&self, server: &str) -> bool {
        read::<Pause>(&self.misses_file("pause")).is_some_and(|pause| {
            pause.server == server && Timestamp::now().duration_since(pause.since).abs() < PAUSE
        })
    }
}
