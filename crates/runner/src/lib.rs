//! Tries an upgrade or a build on a copy of a project's last commit, in isolation.
//!
//! In the owner's repository it only ever adds objects and a branch. It never touches the working
//! tree, never pushes, and gives no name or version to a shell.

mod build;
mod causes;
mod edit;
mod git;
mod halt;
mod log;
mod process;
mod recipe;
mod sandbox;
mod scratch;
mod session;
mod upgrade;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use edit::{Aim, rewrite};
pub use git::drop_branch;
use hangar_api::runs::{IsolationWish, RunReport, Upgrade};
pub use log::{cleaned, last};
pub use process::{MARK, kill_group, kill_marked};
pub use scratch::{Scratch, sweep};
pub use upgrade::committed_facts;

use crate::session::Session;

/// Seconds that take the place of every step's time limit.
pub const TIMEOUT_VARIABLE: &str = "HANGAR_RUN_TIMEOUT";

#[derive(Debug, Clone)]
pub struct Request {
    /// The project's, with links resolved.
    pub folder: PathBuf,
    /// None for a build check.
    pub upgrade: Option<Upgrade>,
    pub isolation: IsolationWish,
    /// A private folder under the user's home, for the records of runs and containers' copies.
    pub base: PathBuf,
    /// The folders that hold the owner's other projects.
    pub roots: Vec<PathBuf>,
}

/// Returns once nothing of the run is left. Its report has no outcome if `cancel` stopped it.
pub fn run(request: &Request, cancel: &AtomicBool, watch: &mut dyn FnMut(&RunReport)) -> RunReport {
    sweep(&request.base);
    let mut session = Session::new(request, cancel, watch);
    let ending = match &request.upgrade {
        Some(wanted) => upgrade::run(&mut session, wanted),
        None => build::run(&mut session),
    };
    session.end(ending)
}

fn time_limit(usual_minutes: u64) -> Duration {
    let seconds =
        std::env::var(TIMEOUT_VARIABLE).ok().and_then(|seconds| seconds.parse::<u32>().ok());
    Duration::from_secs(seconds.map_or(usual_minutes * 60, u64::from))
}

fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is a constant, but for what was escaped")
}
