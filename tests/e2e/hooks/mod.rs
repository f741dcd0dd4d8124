//! Hooks: installing them, what they give an agent, and how they fail.

mod away;
mod bad_input;
mod delivery;
mod installing;
mod setup;
mod worker;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use hangar_tests::{Machine, TestServer, binary};
use serde_json::{Value, json};

use crate::setup::machine_code;

const REMOTE: &str = "https://example.com/dev/kestrel.git";
const RULE: &str = "Releases are cut on Tuesdays <never> on \"Fridays\" ✓";

/// A server, and a machine that has joined it and scanned one project, which has one note.
struct Desk {
    server: TestServer,
    laptop: Machine,
    project: PathBuf,
}

impl Desk {
    async fn new() -> Self {
        let server = TestServer::start().await;
        let laptop = joined(&server, "laptop").await;
        let project = laptop.repository("kestrel", &[("package.json", "{}"), ("src/a.js", "")]);
        laptop.git(&project, &["remote", "add", "origin", REMOTE]);
        laptop.json(&["scan", "code", "--save"]);
        let desk = Self { server, laptop, project };
        desk.note(json!({ "text": RULE })).await;
        desk
    }

    async fn note(&self, mut note: Value) {
        note["project"] = "kestrel".into();
        self.server.operator().post("/api/notes", &note).await.ok();
    }

    #[track_caller]
    fn start(&self, agent: &str) -> Option<String> {
        hook(&self.laptop, agent, "session-start", &at(&self.project, "one"))
    }
}

/// With only a machine's token, and hooks that a loaded machine cannot make miss.
async fn joined(server: &TestServer, name: &str) -> Machine {
    let mut machine = Machine::default();
    machine.set("HANGAR_HOOK_DEADLINE", "120");
    machine.json(&["login", &server.url, "--code", &machine_code(server).await, "--name", name]);
    machine
}

/// What every hook is told.
pub fn at(folder: &Path, session: &str) -> Value {
    json!({ "session_id": session, "cwd": folder })
}

fn spawn(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// What a hook prints, which must end well and in silence. It need not read all of `input`.
#[track_caller]
fn feed(command: &mut Command, input: &[u8]) -> String {
    let mut child = spawn(command);
    child.stdin.take().unwrap().write_all(input).ok();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn command(machine: &Machine, agent: &str, verb: &str) -> Command {
    let mut command = machine.command(binary());
    command.args(["hook", verb, "--agent", agent]);
    command
}

/// The text that the hook adds, if it prints anything.
#[track_caller]
pub fn hook(machine: &Machine, agent: &str, verb: &str, message: &Value) -> Option<String> {
    added(&feed(&mut command(machine, agent, verb), message.to_string().as_bytes()))
}

#[track_caller]
fn added(printed: &str) -> Option<String> {
    (!printed.is_empty()).then(|| {
        let answer: Value = serde_json::from_str(printed).unwrap();
        answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned()
    })
}

#[track_caller]
fn status(machine: &Machine, agent: &str) -> Value {
    machine.json(&["hooks", "--status", "--agent", agent])["items"][0].clone()
}

/// The doctor's checks with this name, as text.
#[track_caller]
fn diagnosis(machine: &Machine, name: &str) -> String {
    let report = machine.hangar(&["doctor", "--json"]).json();
    let checks = report["checks"].as_array().unwrap().iter().filter(|check| check["name"] == name);
    checks.map(Value::to_string).collect()
}

/// The state that the server has of one agent's hooks on the only machine.
async fn reported_state(server: &TestServer, agent: &str) -> Value {
    let status = server.operator().get("/api/memory/status").await.ok();
    let standing = status["agents"].as_array().unwrap().iter().find(|it| it["agent"] == agent);
    standing.map(|it| it["hooks"]["state"].clone()).unwrap_or_default()
}
