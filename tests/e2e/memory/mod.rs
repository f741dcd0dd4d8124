//! Agents' memory: `/mcp`, the gate, the audit log, the journal, tasks, and delivery.

mod audit;
mod brief;
mod caps;
mod channel;
mod commands;
mod consent;
mod contract;
mod decisions;
pub mod desk;
mod export;
pub mod forgetting;
mod gate;
mod journal;
mod offers;
mod patrol;
mod predicates;
mod projects;
mod quarantine;
mod quota;
mod receipts;
mod tasks;

use hangar_tests::{Api, Reply, TestServer};
use reqwest::Method;
use serde_json::{Value, json};

use crate::documents::checkout;
use crate::packages::Catalog;

const KESTREL: &str = "/code/kestrel";
const TIDEWATCH: &str = "/code/tidewatch";

/// A coding agent, over plain HTTP.
#[derive(Clone)]
pub struct Agent {
    pub api: Api,
    pub token: String,
}

impl Agent {
    pub async fn connect(server: &TestServer, key: Value) -> Self {
        let created = server.operator().post("/api/agent-keys", &key).await.ok();
        Self::with_token(server, created["token"].as_str().unwrap())
    }

    pub async fn named(server: &TestServer, name: &str) -> Self {
        Self::connect(server, json!({ "name": name })).await
    }

    pub fn with_token(server: &TestServer, token: &str) -> Self {
        let api = server.anonymous().with_header("accept", "application/json, text/event-stream");
        Self { api: api.with_token(token), token: token.to_owned() }
    }

    pub async fn rpc(&self, method: &str, params: Value) -> Reply {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.api.post("/mcp", &request).await
    }

    /// The text of `hangar_TOOL`'s result, which must not be marked as an error.
    pub async fn call(&self, tool: &str, arguments: Value) -> String {
        let call = json!({ "name": format!("hangar_{tool}"), "arguments": arguments });
        let reply = self.rpc("tools/call", call).await.ok();
        assert_ne!(reply["result"]["isError"], true, "{reply}");
        reply["result"]["content"][0]["text"]
            .as_str()
            .unwrap_or_else(|| panic!("{reply}"))
            .to_owned()
    }

    async fn context(&self, project: &str) -> String {
        self.call("context", json!({ "project": project })).await
    }

    /// Returns the proposal's id.
    pub async fn propose(&self, project: &str, note: &str) -> String {
        id_in(&self.call("remember", json!({ "project": project, "note": note })).await, "n-")
    }
}

/// The first id of a kind in a tool's answer.
#[track_caller]
pub fn id_in(text: &str, kind: &str) -> String {
    ids_in(text, kind).into_iter().next().unwrap_or_else(|| panic!("no id in {text}"))
}

fn ids_in(text: &str, kind: &str) -> Vec<String> {
    let words = text.split([' ', '.', '(', ')', ',', '\n']);
    words.filter(|word| word.starts_with(kind) && word.len() == 12).map(str::to_owned).collect()
}

#[track_caller]
fn says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

#[track_caller]
fn never_says(text: &str, words: &str) {
    assert!(!text.contains(words), "{words:?} is in:\n{text}");
}

/// Two projects, and an agent that may see both.
async fn two_projects() -> (Catalog, Agent) {
    let catalog = Catalog::start().await;
    catalog.ingest([checkout(KESTREL), checkout(TIDEWATCH)]).await;
    let agent = Agent::named(&catalog.server, "Codex").await;
    (catalog, agent)
}

impl Catalog {
    async fn approve(&self, id: &str, change: Value) -> Reply {
        self.api.post(&format!("/api/approvals/{id}/approve"), &change).await
    }

    /// Returns the id of a note of the owner's.
    async fn write(&self, note: Value) -> String {
        self.api.post("/api/notes", &note).await.ok()["id"].as_str().unwrap().to_owned()
    }

    /// Returns the id of a decision for kestrel.
    async fn decide(&self, parts: Value) -> String {
        let decision = json!({ "project": "kestrel", "parts": parts });
        self.api.post("/api/decisions", &decision).await.ok()["id"].as_str().unwrap().to_owned()
    }

    async fn patch(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.api.request(Method::PATCH, path).json(&body)).await
    }

    async fn undo(&self, id: &str) -> Reply {
        Reply::to(self.api.request(Method::POST, &format!("/api/notes/{id}/undo"))).await
    }
}

/// Runs them all at once, and returns their answers in order.
async fn together<T: Send + 'static>(
    calls: impl IntoIterator<Item = impl Future<Output = T> + Send + 'static>,
) -> Vec<T> {
    let mut answers = Vec::new();
    for running in calls.into_iter().map(tokio::spawn).collect::<Vec<_>>() {
        answers.push(running.await.unwrap());
    }
    answers
}
