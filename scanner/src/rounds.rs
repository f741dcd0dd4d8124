//! Goes through projects in rounds: the walk of one turns up the repositories nested in it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use hangar_api::scan::Checkout;
use rayon::prelude::*;

use crate::cache::Cache;
use crate::dependencies::UserIndexes;
use crate::discovery::{Findings, Found, Leads, Search};
use crate::git::User;
use crate::{Options, cloud, project};

/// Folder walks and parsers recurse as deep as their input is nested.
pub const STACK_BYTES: usize = 32 << 20;

/// What the reading of every project shares.
pub struct Reader {
    user: Option<User>,
    indexes: OnceLock<UserIndexes>,
    home: Option<PathBuf>,
    cache: Option<Cache>,
}

impl Reader {
    pub fn new(options: &Options) -> Self {
        Self {
            user: options.read_git.then(|| User::new(options.home.as_deref())),
            indexes: OnceLock::new(),
            home: options.home.clone(),
            cache: options.cache.as_deref().and_then(Cache::open),
        }
    }

    pub fn read(&self, found: &Found) -> (Option<Checkout>, Leads) {
        // Read here, where the stack is deep enough for the parsers.
        let indexes = self.indexes.get_or_init(|| UserIndexes::read(self.home.as_deref()));
        project::read(found, self.user.as_ref(), indexes, self.cache.as_ref())
    }

    pub fn finish(self) {
        if let Some(cache) = self.cache {
            cache.sweep_if_due();
        }
    }
}

pub fn on_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
    match pool.start_handler(|_| cloud::forbid_downloads()).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Calls `visit` once for each project, with the number found so far, and follows the leads that
/// it gives. What is left of `findings` is their problems.
pub fn visit_all<K: Ord + Send>(
    search: &Search<'_>,
    mut findings: Findings,
    order: impl Fn(&Found) -> K + Sync,
    visit: impl Fn(&Found, usize) -> Option<Leads> + Sync,
) -> Findings {
    let mut seen = HashSet::new();
    while !findings.projects.is_empty() {
        let mut round = std::mem::take(&mut findings.projects);
        round.retain(|found| seen.insert(found.folder.clone()));
        round.par_sort_by_cached_key(&order);
        let follow = |found| Some(search.follow(found, visit(found, seen.len())?));
        for nested in round.iter().par_bridge().filter_map(follow).collect::<Vec<_>>() {
            findings.append(nested);
        }
    }
    findings
}

/// For work on one thread. None if that could not be started.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    let work = || {
        cloud::forbid_downloads();
        work()
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).ok()?.join().ok())
}
