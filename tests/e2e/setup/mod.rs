//! Joining a machine to a server, and its service.

mod indexes;
mod joining;
mod login;
#[cfg(unix)]
mod service;
mod settings;
#[cfg(unix)]
mod uninstall;

use std::fs;
use std::path::PathBuf;

use hangar_tests::{Machine, Output, TestServer};
use serde_json::{Value, json};

pub async fn machine_code(server: &TestServer) -> String {
    let made = server.operator().post("/api/machine-codes", &json!({})).await.ok();
    made["code"].as_str().unwrap().to_owned()
}

async fn log_in(machine: &Machine, server: &TestServer, more: &[&str]) -> Output {
    let code = machine_code(server).await;
    machine.hangar(&[&["login", &server.url, "--code", &code, "--json"], more].concat())
}

fn home_file(machine: &Machine, name: &str) -> PathBuf {
    machine.home.join(".hangar").join(name)
}

#[track_caller]
fn token(machine: &Machine, name: &str) -> String {
    fs::read_to_string(home_file(machine, name)).unwrap().trim().to_owned()
}

async fn is_in_force(server: &TestServer, token: &str) -> bool {
    server.anonymous().with_token(token).get("/api/session").await.status == 200
}

/// The first of `doctor`'s checks with this name.
#[track_caller]
fn check(machine: &Machine, name: &str) -> Value {
    let report = machine.hangar(&["doctor", "--json"]).json();
    let found = report["checks"].as_array().unwrap().iter().find(|check| check["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` in {report:#}")).clone()
}
