//! A machine that a test speaks for, through the routes that its hooks and its worker would call.

use hangar_tests::{Reply, TestServer};
use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};

use crate::documents::{checkout, scan};
use crate::memory::desk::{Desk, sha256};

pub const CODEX_VERSION: &str = "1.2.3";

/// It is named `studio`, has `kestrel`, and runs Codex.
pub struct Studio {
    pub desk: Desk,
}

impl Studio {
    pub async fn join(server: &TestServer) -> Self {
        let api = server.anonymous().with_token(&server.token("machine", "studio").await);
        api.post("/api/ingest", &scan([checkout("/code/kestrel")])).await.ok();
        Self { desk: Desk(api) }
    }

    pub async fn put(&self, path: &str, body: Value) {
        Reply::to(self.desk.0.request(Method::PUT, path).json(&body)).await.ok();
    }

    /// Reports a worker that takes jobs of these classes.
    pub async fn allow(&self, classes: &[&str]) {
        let kinds = ["hooks", "commit_hook", "backfill"];
        let report =
            json!({ "protocol": 1, "version": "0.2.0", "classes": classes, "kinds": kinds });
        self.put("/api/worker", report).await;
    }

    /// Waits for a job, ends it with `result`, and returns its task.
    pub async fn do_job(&self, result: Value) -> Value {
        let claim = json!({ "wait_seconds": 25 });
        let job = self.desk.0.post("/api/worker/claim", &claim).await.ok()["job"].take();
        let outcome = json!({ "state": "succeeded", "result": result });
        let completion = json!({ "attempt": job["attempt"], "outcome": outcome });
        self.desk.0.post(&format!("/api/worker/jobs/{}/result", job["id"]), &completion).await.ok();
        job["task"].clone()
    }

    /// What the start hook is offered.
    pub async fn start_session(&self, session: &str) -> Value {
        self.desk.offer(&[("session", json!(session))]).await
    }

    /// Its history holds the whole offer or, with `only`, just the line that has those words.
    pub async fn sight(&self, session: &str, offer: &Value, only: Option<&str>) {
        let text = offer["text"].as_str().unwrap();
        let lines = text.lines().filter(|line| line.starts_with("- "));
        let units = lines.filter(|line| line.contains(only.unwrap_or_default())).map(sha256);
        let sighting = json!({
            "contract": offer["id"], "site": "start",
            "whole": only.is_none().then(|| sha256(text)), "units": Vec::from_iter(units),
        });
        self.desk.capture(&[("session", json!(session)), ("sightings", json!([sighting]))]).await;
    }

    pub async fn record(&self, session: &str, mut facts: Vec<Value>) {
        for (number, fact) in facts.iter_mut().enumerate() {
            fact["record"] = json!(format!("record-{number}"));
            fact["index"] = json!(0);
            fact["at"] = json!(Timestamp::now().to_string());
        }
        self.desk.capture(&[("session", json!(session)), ("facts", json!(facts))]).await;
    }
}

pub fn hook_status(agent: &str, state: &str) -> Value {
    json!({ "agent": agent, "found": true, "state": state, "file": "/home/dev/hooks.json" })
}

/// The owner allows receipts and activity of Codex, in all projects.
pub async fn allow_codex(server: &TestServer) {
    let change = json!({
        "action": "allow", "agent": "codex", "grant": "capture", "all": true, "notice": 2,
    });
    server.operator().post("/api/memory/consent", &change).await.ok();
}

pub async fn write_note(server: &TestServer, text: &str, place: Option<&str>) {
    let note = json!({ "project": "kestrel", "text": text, "where": place });
    server.operator().post("/api/notes", &note).await.ok();
}

/// Returns its id.
pub async fn write_decision(server: &TestServer, parts: Value) -> String {
    let decision = json!({ "project": "kestrel", "parts": parts });
    let written = server.operator().post("/api/decisions", &decision).await.ok();
    written["id"].as_str().unwrap().to_owned()
}
