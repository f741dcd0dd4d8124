//! `hangar hook`, which agents and git run. Whatever happens, it exits 0 within its deadline.

mod call;
mod offer;
mod place;

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use hangar_agents::hooks::{DEADLINE_VARIABLE, Message, PROBE_ANSWER, Verb};
use hangar_api::programs::AgentProgram;
use hangar_local::Home;
use hangar_local::nudges::FolderNudge;

use self::call::Call;
use self::place::Place;
use super::{hooks, one_of};
use crate::context::{self, Context};
use crate::failure::Exit;

/// Shares of the deadline. The rest is for the process to start and to end.
const FOR_THE_SERVER: f64 = 0.7;
const FOR_ALL_WORK: f64 = 0.85;
const FOR_THE_MISS: f64 = 0.05;
const LONGEST_DEADLINE_SECONDS: f64 = 600.0;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "EVENT", value_parser = one_of::<Verb>())]
    verb: Verb,
    /// The agent that runs it: claude-code, codex, gemini or opencode
    #[arg(long, default_value = "claude-code", value_parser = hooks::agent)]
    agent: AgentProgram,
}

/// The process must end when this returns, since a thread may still be stuck.
pub fn run(args: Args, context: &Context) -> Exit {
    if context::variable(hangar_models::CALL_VARIABLE).is_none() {
        keep_deadline(args, context.clone());
    }
    Exit::Success
}

fn keep_deadline(Args { verb, agent }: Args, context: Context) {
    let (started, deadline) = (Instant::now(), deadline(verb));
    // Gemini CLI would show it to the owner.
    panic::set_hook(Box::new(|_| ()));
    let home = context.home().ok().filter(Home::exists);
    let shared = Arc::new((context, home));
    let for_work = Arc::clone(&shared);
    let outcome = within(deadline.mul_f64(FOR_ALL_WORK), move || {
        let (context, home) = &*for_work;
        let give_up_at = started + deadline.mul_f64(FOR_THE_SERVER);
        match (verb, home) {
            (Verb::PostCommit, Some(home)) => note_commit(home),
            (Verb::PostCommit, None) => {}
            _ => answer(verb, agent, home.as_ref(), context, give_up_at),
        }
    });
    let cause = match outcome {
        Err(_) if verb == Verb::PostCommit => return,
        Err(RecvTimeoutError::Timeout) => "Its input or a disk kept it waiting past its deadline",
        Err(RecvTimeoutError::Disconnected) => "It failed unexpectedly",
        Ok(()) => return,
    };
    let record = move || shared.1.iter().for_each(|home| home.record_miss(agent, cause));
    within(deadline.mul_f64(FOR_THE_MISS), record).ok();
}

fn deadline(verb: Verb) -> Duration {
    let named = context::variable(DEADLINE_VARIABLE).and_then(|it| it.trim().parse::<f64>().ok());
    let named = named.filter(|seconds| *seconds > 0.0 && *seconds <= LONGEST_DEADLINE_SECONDS);
    named.map_or(verb.deadline(), Duration::from_secs_f64)
}

fn within(
    patience: Duration,
    work: impl FnOnce() + Send + 'static,
) -> Result<(), RecvTimeoutError> {
    let (finish, finished) = mpsc::channel();
    let work = move || {
        work();
        finish.send(()).ok();
    };
    thread::Builder::new().spawn(work).ok();
    finished.recv_timeout(patience)
}

fn note_commit(home: &Home) {
    if let Some(place) = Place::at(None) {
        home.leave_nudge(&FolderNudge { folder: place.folder, is_unknown: false }).ok();
    }
}

fn answer(
    verb: Verb,
    agent: AgentProgram,
    home: Option<&Home>,
    context: &Context,
    give_up_at: Instant,
) {
    match (Message::read(io::stdin().lock()), home) {
        (Ok(message), _) if message.is_probe() => print(PROBE_ANSWER),
        (Ok(message), Some(home)) => {
            if let Some(place) = Place::at(message.cwd.as_deref()) {
                Call { verb, agent, message, place, home, context, give_up_at }.handle();
            }
        }
        // The error could quote the conversation.
        (Err(_), Some(home)) => home.record_miss(agent, "Its input was not a hook's JSON"),
        (_, None) => {}
    }
}

/// An agent that has stopped listening is not an error.
fn print(line: &str) {
    let mut out = io::stdout().lock();
    out.write_all(format!("{line}\n").as_bytes()).and_then(|()| out.flush()).ok();
}
