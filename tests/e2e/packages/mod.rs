//! Latest versions and advisories, against mocks of the registries and of OSV.

mod advisories;
mod commands;
mod failures;
mod lookups;

use hangar_mocks::Mocks;
use hangar_tests::{Api, Machine, TestDatabase, TestServer, until_ready};
use serde_json::{Value, json};

use crate::documents::{checkout, days_ago, scan, with};

/// A server that asks only its mocks.
pub struct Catalog {
    pub mocks: Mocks,
    pub server: TestServer,
    pub api: Api,
}

pub fn asking(mocks: &Mocks) -> Machine {
    let mut machine = Machine::default();
    for (name, value) in mocks.variables() {
        machine.set(&name, &value);
    }
    machine
}

impl Catalog {
    pub async fn start() -> Self {
        let mocks = Mocks::start();
        let server = TestServer::start_at(TestDatabase::create().await, asking(&mocks)).await;
        Self { api: server.operator(), mocks, server }
    }

    /// As after a crash.
    pub fn restart(&mut self) {
        self.server.kill();
        self.server.revive();
    }

    /// Stores these as all the projects of one machine.
    pub async fn ingest(&self, projects: impl IntoIterator<Item = Value>) {
        self.api
            .post("/api/ingest", &with(scan(projects), &[("machine", json!("desk"))]))
            .await
            .ok();
    }

    /// Returns how the look-ups stand after a whole pass.
    pub async fn pass(&self, force: bool) -> Value {
        let asked = self.api.post("/api/enrichment", &json!({ "force": force })).await.ok();
        self.until("/api/enrichment", |now| now["finished"].as_i64() >= asked["requested"].as_i64())
            .await
    }

    /// The first reply that passes.
    pub async fn until(&self, path: &str, is_ready: impl Fn(&Value) -> bool) -> Value {
        let complaint =
            |reply: &Value| format!("gave up on {path}: {reply}\n{}", self.server.log());
        until_ready(async || self.get(path).await, is_ready, complaint).await
    }

    pub async fn get(&self, path: &str) -> Value {
        self.api.get(path).await.ok()
    }

    pub async fn dependency(&self, slug: &str, name: &str) -> Value {
        self.get(&format!("/api/projects/{slug}/dependencies?q={name}")).await["items"][0].clone()
    }

    /// A health signal's points.
    pub async fn points(&self, slug: &str, kind: &str) -> Value {
        let project = self.get(&format!("/api/projects/{slug}")).await;
        let mut signals = project["health"]["signals"].as_array().unwrap().iter();
        signals.find(|signal| signal["kind"] == kind).unwrap()["points"].clone()
    }

    pub async fn sql(&self, statements: &str) {
        self.server.database.connect().await.batch_execute(statements).await.unwrap();
    }

    /// Makes all that was looked up a day older.
    pub async fn let_a_day_pass(&self) {
        let age = "SET checked_at = checked_at - interval '1 day', attempted_at = attempted_at - interval '1 day'";
        self.sql(&format!("UPDATE releases {age}; UPDATE package_versions {age}")).await;
    }

    /// A machine whose commands reach this server as its operator.
    pub fn operator(&self) -> Machine {
        let mut machine = asking(&self.mocks);
        machine
            .set("HANGAR_SERVER", &self.server.url)
            .set("HANGAR_TOKEN", &self.server.operator_token);
        machine
    }
}

/// A direct runtime dependency from npm's registry.
pub fn npm(name: &str, version: &str) -> Value {
    json!({ "ecosystem": "npm", "name": name, "version": version, "direct": true, "dev": false, "source": "registry" })
}

/// An active project.
pub fn project(name: &str, dependencies: impl IntoIterator<Item = Value>) -> Value {
    let changes = [
        ("dependencies", Value::from_iter(dependencies)),
        ("git.last_commit_at", json!(days_ago(1))),
    ];
    with(checkout(&format!("/code/{name}")), &changes)
}
