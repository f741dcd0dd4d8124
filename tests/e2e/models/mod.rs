//! Calls to models, with a provider on loopback.

mod adopting;
mod asking;
mod connecting;
mod describing;
mod distilling;
mod extracting;
mod ledger;
pub mod talk;

use std::fs::{self, File};
use std::sync::LazyLock;

use hangar_tests::{Machine, Output, TestServer, TestWorker, binary, until};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::notifications::receiver::Receiver;

pub const KEY: &str = "kestrel-over-the-hangar-7f3a";
pub const SAID: &str = "A timer for bread ovens, which rings at each stage.";

/// A time zone in which it is about noon, so that no test sees a day of calls or of remarks end.
static ZONE_AT_NOON: LazyLock<String> = LazyLock::new(|| {
    // These names count the hours behind UTC.
    format!("Etc/GMT{:+}", Timestamp::now().as_second() / 3600 % 24 - 12)
});

pub fn connect(machine: &Machine, args: &[&str], key: &str) -> Output {
    let typed = machine.root.join("typed");
    fs::write(&typed, key).unwrap();
    let mut command = machine.command(binary());
    Output::of(command.args(["ai", "connect"]).args(args).stdin(File::open(typed).unwrap()))
}

/// A catalog with the project `oven`, on a machine whose worker runs.
pub struct Bakery {
    pub worker: TestWorker,
    pub server: TestServer,
    pub laptop: Machine,
    pub console: Machine,
    pub provider: Receiver,
}

impl Bakery {
    pub async fn start(readme: &str) -> Self {
        Self::start_with(readme, |_| {}).await
    }

    pub async fn start_with(readme: &str, prepare: impl FnOnce(&mut Machine)) -> Self {
        let server = TestServer::start().await;
        let mut laptop = server.machine("laptop").await;
        prepare(&mut laptop);
        laptop.repository("oven", &[("README.md", readme), ("main.py", "print('sourdough')\n")]);
        let (worker, console) = (TestWorker::start(&laptop), server.console());
        let bakery = Self { worker, server, laptop, console, provider: Receiver::start() };
        bakery.sql(&format!("UPDATE spend_settings SET time_zone = '{}'", *ZONE_AT_NOON)).await;
        bakery
    }

    /// Returns once the catalog knows of it.
    pub async fn connect(&self, machine: &Machine, provider: &str) {
        let args = [provider, "--base-url", &self.provider.url("v1"), "--model", "small"];
        connect(machine, &args, KEY).success();
        let has_it = |spend: Value| {
            spend["machines"].as_array().unwrap().iter().any(|it| it["provider"] == provider)
        };
        until("the model", async || has_it(self.spend().await).then_some(())).await;
    }

    /// Returns once the catalog knows that the laptop allows this class.
    pub async fn worker_knows(&self, class: &str) {
        let count = format!("SELECT count(*) FROM workers WHERE '{class}' = ANY (classes)");
        until("the class", async || (self.server.database.count(&count).await > 0).then_some(()))
            .await;
    }

    pub async fn spend(&self) -> Value {
        self.server.operator().get("/api/spend").await.ok()
    }

    pub fn will_say(&self, text: &str, finish_reason: &str) {
        let choice = json!({ "message": { "role": "assistant", "content": text }, "finish_reason": finish_reason });
        let usage =
            json!({ "prompt_tokens": 1000, "completion_tokens": 200, "total_tokens": 1200 });
        self.provider.answer(200, &[], &json!({ "choices": [choice], "usage": usage }).to_string());
    }

    pub fn will_describe(&self) {
        self.will_say(&json!({ "description": SAID }).to_string(), "stop");
    }

    pub fn describe(&self, args: &[&str]) -> Output {
        self.console.hangar(&[&["describe", "oven"], args].concat())
    }
}

pub fn family<'a>(spend: &'a Value, name: &str) -> &'a Value {
    spend["families"].as_array().unwrap().iter().find(|it| it["family"] == name).unwrap()
}
