//! `hangar up`, `down`, `status` and `doctor`, with a real private PostgreSQL.

mod databases;
#[cfg(unix)]
mod download;
mod everyday;
mod faults;
pub mod installation;
#[cfg(unix)]
mod installer;
mod network;
#[cfg(unix)]
mod processes;
mod scan_cache;
mod worker;
