//! Connecting agents: their keys, their settings files, the bridge and the doctor's checks.

mod bridge;
mod doctor;
mod installing;
mod keys;

use std::fs;
use std::path::Path;

use hangar_tests::{Machine, TestServer};
use serde_json::Value;

/// A server, and a machine that has joined it as an operator and scanned two projects.
async fn owner() -> (TestServer, Machine) {
    let (server, laptop) = (TestServer::start().await, Machine::default());
    for name in ["kestrel", "tidewatch"] {
        laptop.repository(name, &[("package.json", &format!(r#"{{"name":"{name}"}}"#))]);
    }
    laptop.json(&["login", &server.url, "--code", &server.signin_code("operator")]);
    laptop.json(&["scan", "code", "--save"]);
    (server, laptop)
}

/// Installs a new key, and returns it.
#[track_caller]
fn install(machine: &Machine, client: &str, flags: &[&str]) -> String {
    let report = machine.json(&[&["agent-key", client, "--install"], flags].concat());
    report["token"].as_str().unwrap().to_owned()
}

async fn is_in_force(server: &TestServer, key: &str) -> bool {
    server.anonymous().with_token(key).get("/api/session").await.status == 200
}

#[track_caller]
fn text(file: impl AsRef<Path>) -> String {
    fs::read_to_string(file).unwrap()
}

#[track_caller]
fn settings(file: impl AsRef<Path>) -> Value {
    serde_json::from_str(&text(file)).unwrap()
}
