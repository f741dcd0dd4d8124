//! Every end-to-end test, in one binary.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails it")]

mod access;
mod apps;
mod backups;
mod browser;
mod catalog;
mod checks;
mod commands;
mod connect;
mod curation;
mod documents;
mod fleet;
mod handoff;
mod histories;
mod hooks;
mod ingest;
mod instructions;
mod lifecycle;
mod limits;
mod memory;
mod models;
mod notifications;
mod packages;
mod pages;
mod portfolio;
mod promises;
#[cfg(unix)]
mod remedies;
#[cfg(unix)]
mod resilience;
mod retention;
mod runs;
mod server;
mod setup;
mod telemetry;
mod tls;
mod twin;
mod watcher;
