//! The owner talks to agents in the bakery's project, and the model answers by script.

use hangar_local::Home;
use hangar_local::nudges::SessionNudge;
use hangar_mocks::histories::{Format, Recorder, Step};
use hangar_tests::{eventually, until};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Bakery;

pub const RULE: &str = "Keep the journal append-only until the migration ends";
pub const QUIET: &str = "UPDATE captured_sessions SET last_at = now() - interval '31 minutes'";
/// Spares a test the wait for the lease of a worker that was killed.
pub const END_LEASES: &str = "UPDATE jobs SET lease_expires_at = now() WHERE state = 'running'";

pub fn id(item: &Value) -> &str {
    item["id"].as_str().unwrap()
}

pub fn candidate(text: &str) -> Value {
    json!({ "action": "add", "text": text, "quotes": [text] })
}

impl Bakery {
    /// With a model, and with Claude Code's turns going to it.
    pub async fn extracting() -> Self {
        let mut bakery = Self::start("# Oven\n").await;
        bakery.connect(&bakery.laptop, "compatible").await;
        bakery.allow(Format::Claude, "extract");
        bakery
    }

    pub fn session(&self, format: Format, name: &str) -> Recorder {
        Recorder::new(format, &self.laptop.home, name, &self.laptop.code.join("oven"))
    }

    pub fn home(&self) -> Home {
        Home::locate(Some(self.laptop.home.join(".hangar"))).unwrap()
    }

    /// As a hook does after a turn.
    pub fn nudge(&self, session: &Recorder) {
        let nudge = SessionNudge {
            agent: session.format.agent().parse().unwrap(),
            session: session.session.clone(),
            transcript: Some(session.file.clone()),
            folder: None,
            has_ended: false,
            at: Timestamp::now(),
        };
        self.home().leave_nudge(&nudge).unwrap();
    }

    /// Returns once the worker has drawn its boundaries.
    pub fn allow(&mut self, format: Format, grant: &str) {
        let before = self.worker.count("Capture is now");
        self.console
            .hangar(&["memory", "allow", format.agent(), grant, "--all", "--yes"])
            .success();
        self.nudge(&self.session(format, "another"));
        self.worker.wait_for_count("Capture is now", before + 1);
    }

    /// In a new session of Claude Code. Returns once the catalog knows of the turn.
    pub async fn say(&self, session: &str, words: &str) {
        let before = self.server.database.count("SELECT count(*) FROM turns").await;
        self.nudge(
            self.session(Format::Claude, session)
                .play(&[Step::Prompt(words), Step::Reply("Done.")]),
        );
        self.until_turns(before + 1).await;
    }

    pub async fn until_turns(&self, least: i64) {
        let count = async || self.server.database.count("SELECT count(*) FROM turns").await;
        until("the turns", async || (count().await >= least).then_some(())).await;
    }

    pub fn will_find(&self, candidates: &[Value]) {
        self.will_say(&json!({ "candidates": candidates }).to_string(), "stop");
    }

    /// Asks for one study, and returns its job's id without waiting.
    pub async fn queue(&self, purpose: &str) -> i64 {
        let plan =
            self.server.operator().post("/api/studies", &json!({ "purpose": purpose })).await.ok();
        plan["jobs"][0]["id"].as_i64().unwrap_or_else(|| panic!("{plan}"))
    }

    /// Once it has ended, or is put off.
    pub async fn settled(&self, id: i64) -> Value {
        until("the job", async || {
            let job = self.server.operator().get(&format!("/api/jobs/{id}")).await.ok();
            (!job["finished_at"].is_null() || !job["waits_until"].is_null()).then_some(job)
        })
        .await
    }

    /// The newest study, once there are so many.
    pub async fn study(&self, number: usize) -> Value {
        let id = until("a study", async || {
            let jobs = self.server.operator().get("/api/jobs").await.ok();
            let studies =
                jobs["items"].as_array().unwrap().iter().filter(|it| it["task"]["kind"] == "study");
            let ids = Vec::from_iter(studies.map(|it| it["id"].as_i64().unwrap()));
            (ids.len() >= number).then(|| ids[0])
        });
        self.settled(id.await).await
    }

    /// Ends the worker's wait for a job, after which windows are looked at.
    pub async fn rouse(&self) {
        let job = json!({ "task": { "kind": "rescan" }, "machine": "laptop" });
        self.server.operator().post("/api/jobs", &job).await.ok();
    }

    pub fn until_called(&self) {
        eventually("a call", || self.provider.take().pop());
    }

    pub async fn sql(&self, statements: &str) {
        self.server.database.connect().await.batch_execute(statements).await.unwrap();
    }

    pub fn inbox(&self) -> Vec<Value> {
        self.console.json(&["approvals", "list"]).as_array().unwrap().clone()
    }
}
