//! Clients that repeat each request until it is acknowledged, and the books that must then balance.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hangar_tests::{Api, Machine, TestServer, TestWorker, until};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::memory::{Agent, id_in};
use crate::packages::{npm, project};

const WRITERS: usize = 2;

#[derive(Default)]
struct Acknowledged {
    /// Each in a project of its own.
    notes: Vec<String>,
    jobs: Vec<i64>,
}

#[derive(Clone)]
struct Clients {
    operator: Api,
    agent: Api,
    acknowledged: Arc<Mutex<Acknowledged>>,
    is_over: Arc<AtomicBool>,
}

pub struct Workload {
    pub laptop: Machine,
    pub worker: TestWorker,
    clients: Clients,
    running: JoinSet<()>,
}

/// The status and the body, and whether an earlier try may have got through.
async fn insist(request: RequestBuilder) -> (u16, String, bool) {
    let is_repeated = AtomicBool::new(false);
    let attempt = async || {
        let reply = request.try_clone().unwrap().send().await.ok()?;
        let (status, body) = (reply.status().as_u16(), reply.text().await.ok()?);
        assert_ne!(status, 500, "an outage is no fault of the server's: {body}");
        // A tool's failure is in its result.
        (status < 500 && !body.contains("\"isError\":true")).then_some((status, body))
    };
    for _ in 0..1800 {
        if let Some((status, body)) = attempt().await {
            return (status, body, is_repeated.into_inner());
        }
        is_repeated.store(true, Ordering::Relaxed);
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("gave up on {request:?}")
}

async fn insist_on_success(request: RequestBuilder) -> String {
    let (status, body, _) = insist(request).await;
    assert!(status < 300, "{status} {body}");
    body
}

impl Clients {
    fn post(&self, path: &str, body: Value) -> RequestBuilder {
        self.operator.request(Method::POST, path).json(&body)
    }

    async fn get(&self, path: &str) -> String {
        insist_on_success(self.operator.request(Method::GET, path)).await
    }

    async fn tool(&self, name: &str, arguments: Value) -> String {
        let params = json!({ "name": name, "arguments": arguments });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let reply = insist_on_success(self.agent.request(Method::POST, "/mcp").json(&call)).await;
        reply.parse::<Value>().unwrap()["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    async fn scan_and_approve(self, writer: usize) {
        for round in (0..).take_while(|_| !self.is_over.load(Ordering::Relaxed)) {
            let name = format!("w{writer}r{round}x");
            let checkout = project(&name, [npm("tide", "1.0.0"), npm(&name, "1.0.0")]);
            let scan = json!({ "format": 1, "machine": "desk", "projects": [checkout] });
            insist_on_success(self.post("/api/ingest", scan)).await;

            let rule = format!("The rule of {name}");
            let note = id_in(
                &self.tool("hangar_remember", json!({ "project": name, "note": rule })).await,
                "n-",
            );
            let (status, body, is_repeated) =
                insist(self.post(&format!("/api/approvals/{note}/approve"), json!({}))).await;
            assert!(status == 200 || (is_repeated && status == 409), "{status} {body}");
            let brief = self.tool("hangar_context", json!({ "project": name })).await;
            assert!(brief.contains(&rule), "{brief}");

            let page = self.get("/").await;
            let build = page.split_once("/assets/").unwrap().1.split('/').next().unwrap();
            assert!(self.get(&format!("/assets/{build}/app.css")).await.contains(".tile"));
            self.acknowledged.lock().unwrap().notes.push(note);
        }
    }

    async fn queue_jobs(self) {
        while !self.is_over.load(Ordering::Relaxed) {
            let wanted = json!({ "task": { "kind": "rescan" }, "machine": "laptop" });
            let job: Value =
                insist_on_success(self.post("/api/jobs", wanted)).await.parse().unwrap();
            loop {
                let job: Value =
                    self.get(&format!("/api/jobs/{}", job["id"])).await.parse().unwrap();
                match job["state"].as_str().unwrap() {
                    "queued" | "running" => tokio::time::sleep(Duration::from_millis(50)).await,
                    "succeeded" => break,
                    _ => panic!("{job}"),
                }
            }
            self.acknowledged.lock().unwrap().jobs.push(job["id"].as_i64().unwrap());
        }
    }
}

impl Workload {
    /// Every client goes to `url`, which leads to `server` or to its replicas.
    pub async fn start(server: &TestServer, url: &str) -> Self {
        let mut laptop = server.machine("laptop").await;
        laptop.set("HANGAR_SERVER", url).repository("kestrel", &[("main.py", "print(1)")]);
        let worker = TestWorker::start(&laptop);
        let agent = Api::new(url).with_token(&Agent::named(server, "Codex").await.token);
        let clients = Clients {
            operator: Api::new(url).with_token(&server.operator_token),
            agent: agent.with_header("accept", "application/json, text/event-stream"),
            acknowledged: Arc::default(),
            is_over: Arc::default(),
        };
        let mut running = JoinSet::new();
        for writer in 0..WRITERS {
            running.spawn(clients.clone().scan_and_approve(writer));
        }
        running.spawn(clients.clone().queue_jobs());
        let mut workload = Self { laptop, worker, clients, running };
        workload.goes_on().await;
        workload
    }

    /// Returns once more of every kind of work has been acknowledged.
    pub async fn goes_on(&mut self) {
        let counts = || {
            let done = self.clients.acknowledged.lock().unwrap();
            (done.notes.len(), done.jobs.len())
        };
        let (notes, jobs) = counts();
        let is_further = |now: (usize, usize)| now.0 >= notes + 2 * WRITERS && now.1 >= jobs + 2;
        tokio::select! {
            () = until("the work to go on", async || is_further(counts()).then_some(())) => {}
            ended = self.running.join_next() => panic!("a client failed: {ended:?}"),
        }
    }

    /// All that was acknowledged is stored, and stored once.
    pub async fn assert_balanced(self, server: &TestServer) {
        self.clients.is_over.store(true, Ordering::Relaxed);
        self.running.join_all().await;
        let Acknowledged { notes, jobs } =
            std::mem::take(&mut *self.clients.acknowledged.lock().unwrap());
        let desk = "checkout_id IN (SELECT checkouts.id FROM checkouts JOIN machines ON machines.id = machine_id WHERE machines.name = 'desk')";
        for (rows, expected) in [
            ("projects".to_owned(), notes.len() + 1),
            ("listings".to_owned(), notes.len() + 1),
            ("checkouts".to_owned(), notes.len() + 1),
            (format!("snapshots WHERE {desk}"), notes.len()),
            (format!("dependencies WHERE {desk}"), notes.len() * 2),
            ("notes".to_owned(), notes.len()),
            (
                format!("notes WHERE state = 'approved' AND id IN ('{}')", notes.join("', '")),
                notes.len(),
            ),
            ("audit_log WHERE operation = 'note.approve'".to_owned(), notes.len()),
            (format!("jobs WHERE state = 'succeeded' AND id = ANY (ARRAY{jobs:?})"), jobs.len()),
        ] {
            let found = server.database.count(&format!("SELECT count(*) FROM {rows}")).await;
            assert_eq!(found as usize, expected, "{rows}");
        }
        let verified: Value =
            self.clients.get("/api/audit-log/verification").await.parse().unwrap();
        assert_eq!(verified["findings"], json!([]));
    }
}

/// Spares a test the wait for the lease of a job whose worker has lost touch.
pub async fn end_leases(server: &TestServer) {
    let end = "UPDATE jobs SET lease_expires_at = now() WHERE state = 'running'";
    server.database.connect().await.batch_execute(end).await.unwrap();
}

/// Where no key's rate is limited, since the clients never pause.
pub fn host() -> Machine {
    let mut host = Machine::default();
    host.set("HANGAR_MCP_RATE_LIMIT", "1000000");
    host
}
