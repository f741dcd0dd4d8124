//! Handoffs: in a terminal, through a worker, and at an agent's request.

mod relayed;
mod terminal;

use std::path::{Path, PathBuf};

use hangar_mocks::histories::{Format, Recorder, Step};
use hangar_tests::{Machine, TestServer, TestWorker};

pub const CANARY: &str = "quokka";
pub const SESSION: &str = "5e551011-0000-4000-8000-00000000aaaa";

pub fn converse(machine: &Machine, format: Format, session: &str, folder: &Path) -> Recorder {
    let mut recorder = Recorder::new(format, &machine.home, session, folder);
    recorder.play(&[
        Step::Prompt(&format!("Fix the {CANARY} cart")),
        Step::Shell { command: "npm test", output: "3 passed", code: 0 },
        Step::Reply("It is fixed."),
    ]);
    recorder
}

/// A machine that takes `write` jobs, with a Claude Code conversation in the project `shop`.
pub struct Laptop {
    pub worker: TestWorker,
    pub server: TestServer,
    pub machine: Machine,
    pub shop: PathBuf,
}

impl Laptop {
    pub async fn start() -> Self {
        let server = TestServer::start().await;
        let machine = server.machine("laptop").await;
        let shop = machine.repository("shop", &[("package.json", "{}")]);
        machine.repository("blog", &[("go.mod", "module blog")]);
        machine.hangar(&["machine", "allow", "write", "--yes"]).success();
        converse(&machine, Format::Claude, SESSION, &shop).play(&[Step::UsageLimit]);
        Self { worker: TestWorker::start(&machine), server, machine, shop }
    }
}
