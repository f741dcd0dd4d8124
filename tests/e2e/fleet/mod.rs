//! Several machines and devices on one server.

mod canary;
mod devices;
mod faults;
mod joining;
#[cfg(unix)]
mod opening;
mod queue;

use hangar_tests::{Api, Reply, TestServer};
use reqwest::Method;
use serde_json::{Value, json};

use crate::documents::with;

/// Reports as a worker of this release would, but for `changes`.
async fn report(worker: &Api, changes: &[(&str, Value)]) -> Reply {
    let report = json!({
        "protocol": 1, "version": env!("CARGO_PKG_VERSION"), "classes": ["read"], "kinds": ["rescan", "open"],
    });
    Reply::to(worker.request(Method::PUT, "/api/worker").json(&with(report, changes))).await
}

async fn machine_named(server: &TestServer, name: &str) -> Value {
    let machines = server.operator().get("/api/machines").await.ok();
    machines["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|machine| machine["name"] == name)
        .unwrap()
        .clone()
}
