//! `hangar up`, `down`, `status` and `doctor`, with a real private PostgreSQL.

mod databases;
#[cfg(unix)]
mod download;
mod everyday;
mod faults;
mod installation;
#[cfg(unix)]
mod processes;
mod scan_cache;
