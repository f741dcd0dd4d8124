//! Checks, as a real worker makes them in real repositories.

mod commitments;
mod grounds;

use std::path::PathBuf;

use hangar_tests::{Machine, TestServer, TestWorker, until};
use serde_json::{Value, json};

use crate::memory::Agent;

pub const SEED: &str = "scripts/seed.sh";
pub const RULE: &str = "Seed the database with scripts/seed.sh and/or by hand";

/// A machine with the project `shop` and its worker, an operator's console, and an agent.
pub struct Shop {
    pub worker: TestWorker,
    pub server: TestServer,
    pub laptop: Machine,
    pub console: Machine,
    pub agent: Agent,
    pub folder: PathBuf,
}

impl Shop {
    pub async fn open() -> Self {
        Self::open_with(|_| {}).await
    }

    /// `prepare` runs before the worker starts.
    pub async fn open_with(prepare: impl FnOnce(&Machine)) -> Self {
        let server = TestServer::start().await;
        let laptop = server.machine("laptop").await;
        let files = [
            (SEED, "echo seed\n"),
            ("package.json", r#"{"scripts": {"test": "vitest"}}"#),
            ("src/pay.js", "// TODO\n"),
        ];
        let folder = laptop.pushed_repository("shop", &files);
        prepare(&laptop);
        let (console, agent) = (server.console(), Agent::named(&server, "Codex").await);
        Self { worker: TestWorker::start(&laptop), server, laptop, console, agent, folder }
    }

    pub async fn get(&self, route: &str) -> Value {
        self.server.operator().get(route).await.ok()
    }

    pub async fn until(&self, route: &str, is_ready: impl Fn(&Value) -> bool) -> Value {
        until(route, async || Some(self.get(route).await).filter(&is_ready)).await
    }

    /// Runs a command as the owner, and returns the id of what it made.
    #[track_caller]
    pub fn made(&self, args: &[&str]) -> String {
        self.console.json(args)["id"].as_str().unwrap().to_owned()
    }

    /// Waits until the unit's first check has this result in the checkout whose folder ends so.
    pub async fn until_seen(&self, unit: &str, folder: &str, result: &str) -> Value {
        let is_it = |latest: &Value| {
            latest["folder"].as_str().unwrap().ends_with(folder)
                && latest["result"] == result
                && latest["fresh"] == true
        };
        let seen = |checks: &Value| {
            checks["items"][0]["latest"].as_array().is_some_and(|all| all.iter().any(is_it))
        };
        self.until(&format!("/api/units/{unit}/checks"), seen).await
    }

    /// A note of the owner's that names the seed script, once its ground has passed.
    pub async fn grounded_note(&self) -> String {
        let id = self.made(&["notes", "add", RULE, "--project", "shop"]);
        self.until_seen(&id, "shop", "pass").await;
        id
    }

    pub async fn is_served(&self, words: &str) -> bool {
        self.agent.call("context", json!({ "path": self.folder })).await.contains(words)
    }
}
