//! Which ports are the project's own. An address that it prints may be another program's.

use std::collections::BTreeSet;
use std::iter::successors;

use listeners::SocketState;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

const MOST_GENERATIONS: usize = 64;

/// Those at which `ancestor` listens, or a process that it started.
pub fn opened_under(ancestor: u32) -> BTreeSet<u16> {
    let Ok(mut system) = System::new() else { return BTreeSet::new() };
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        true,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let descends = |pid: u32| {
        let line = successors(Some(Pid::from_u32(pid)), |it| system.process(*it)?.parent());
        line.take(MOST_GENERATIONS).any(|it| it.as_u32() == ancestor)
    };
    let listening =
        listeners::get_all().into_iter().flatten().filter(|it| it.state == SocketState::Listen);
    listening.filter(|it| descends(it.process.pid)).map(|it| it.socket.port()).collect()
}
