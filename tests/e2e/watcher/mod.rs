//! The worker, as it follows a disk and takes jobs.

mod changes;
mod folders;
#[cfg(unix)]
mod jobs;
mod outages;
#[cfg(unix)]
mod stand_in;

use std::path::Path;

use hangar_tests::{TestServer, until_ready};
use serde_json::Value;

/// Waits until `route` has `value` at `pointer`, and returns the whole reply.
async fn until(server: &TestServer, route: &str, pointer: &str, value: impl Into<Value>) -> Value {
    let (api, value) = (server.operator(), value.into());
    let has_it = |reply: &Value| reply.pointer(pointer) == Some(&value);
    let complaint = |reply: &Value| format!("{route} never had {value} at {pointer}: {reply:#}");
    until_ready(async || api.get(route).await.json, has_it, complaint).await
}

/// Waits until the project's checkout has `value` at `pointer`.
async fn until_checkout(server: &TestServer, slug: &str, pointer: &str, value: impl Into<Value>) {
    until(server, &format!("/api/projects/{slug}"), &format!("/checkouts/0{pointer}"), value).await;
}

async fn checkout(server: &TestServer, slug: &str) -> Value {
    server.operator().get(&format!("/api/projects/{slug}")).await.ok()["checkouts"][0].take()
}

/// A line of the worker's log.
fn line(words: &str, folder: &Path) -> String {
    format!("{words}: {}", folder.display())
}
