use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use hangar_tests::{Machine, binary};
use serde_json::{Value, json};

use super::{install, owner};

/// `hangar mcp`, as an agent runs it.
struct Bridge {
    process: Child,
    lines: Receiver<String>,
}

impl Bridge {
    fn start(machine: &Machine, key: &str, folder: &Path) -> Self {
        let mut command = machine.command(binary());
        command.arg("mcp").env("HANGAR_KEY", key).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let (output, (sender, lines)) = (process.stdout.take().unwrap(), channel());
        thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|it| sender.send(it.unwrap()))
        });
        let mut bridge = Self { process, lines };
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        assert_eq!(bridge.ask("initialize", hello)["protocolVersion"], "2025-06-18");
        bridge.say(br#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        bridge
    }

    fn say(&mut self, line: &[u8]) {
        self.process.stdin.as_ref().unwrap().write_all(&[line, b"\r\n"].concat()).unwrap();
    }

    fn hear(&self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(Duration::from_secs(90)).unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        let request = json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params });
        self.say(request.to_string().as_bytes());
        let reply = self.hear();
        assert!(reply["id"] == method && reply["result"].is_object(), "{reply}");
        reply["result"].clone()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.ask("tools/call", json!({ "name": tool, "arguments": arguments }));
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    fn tools(&mut self) -> usize {
        self.ask("tools/list", json!({}))["tools"].as_array().unwrap().len()
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

#[tokio::test]
async fn the_working_directory_is_the_project_unless_the_call_names_one() {
    let (_server, laptop) = owner().await;
    let key = install(&laptop, "codex", &[]);
    let mut bridge = Bridge::start(&laptop, &key, &laptop.write("kestrel/src", &[]));
    for arguments in [Value::Null, json!({}), json!({ "path": "", "project": null })] {
        assert!(bridge.call("hangar_context", arguments).contains("kestrel"));
    }
    for named in
        [json!({ "project": "tidewatch" }), json!({ "path": laptop.code.join("tidewatch") })]
    {
        let brief = bridge.call("hangar_context", named);
        assert!(brief.contains("tidewatch") && !brief.contains("kestrel"), "{brief}");
    }
    let claim = bridge.call("hangar_claim_task", json!({ "taskId": "none" }));
    assert!(!claim.contains("`path`"), "{claim}");

    // A desktop app starts it in the home folder, which is no project.
    let limited = install(&laptop, "claude-desktop", &["--only", "tidewatch"]);
    let brief = Bridge::start(&laptop, &limited, &laptop.home).call("hangar_context", json!({}));
    assert!(brief.contains("tidewatch"), "{brief}");
}

#[tokio::test]
async fn a_server_that_is_down_is_explained_and_its_tools_arrive_when_it_is_back() {
    let (mut server, laptop) = owner().await;
    let key = install(&laptop, "codex", &[]);
    server.kill();
    let mut bridge = Bridge::start(&laptop, &key, &laptop.code.join("kestrel"));
    assert_eq!(bridge.tools(), 1);
    let answer = bridge.call("hangar_context", json!({}));
    assert!(answer.contains("did not answer") && answer.contains("hangar up"), "{answer}");

    server.revive();
    assert_eq!(bridge.hear()["method"], "notifications/tools/list_changed");
    assert!(bridge.tools() >= 8);
    assert!(bridge.call("hangar_context", json!({})).contains("kestrel"));
    laptop.json(&["agent-keys", "revoke", "codex"]);
    assert!(bridge.call("hangar_context", json!({})).contains("refused HANGAR_KEY"));
}

#[tokio::test]
async fn an_installed_key_proposes_a_note_that_is_served_only_once_approved() {
    let (_server, laptop) = owner().await;
    let call = |words: &[&str]| {
        laptop.hangar(&[&["connect", "codex", "--call"], words, &["project=kestrel"]].concat())
    };
    call(&["hangar_context"]).failure(2, "holds no key");
    install(&laptop, "codex", &[]);
    call(&["hangar_tasks", "closed:=maybe"]).failure(2, "NAME:=JSON");
    call(&["hangar_tasks", "closed:=true"]).success();
    call(&["hangar_remember", "note=Set TIDE=low before a release"]).success();
    let is_served = || call(&["hangar_context"]).success().stdout.contains("TIDE=low");
    assert!(!is_served());
    let waiting = laptop.json(&["approvals", "list"]);
    laptop.json(&["approvals", "approve", waiting[0]["id"].as_str().unwrap()]);
    assert!(is_served());
}

#[tokio::test]
async fn a_bad_line_costs_only_itself_and_the_last_request_is_answered() {
    let (_server, laptop) = owner().await;
    laptop.hangar(&["mcp"]).failure(2, "HANGAR_KEY is not set");
    let key = install(&laptop, "codex", &[]);
    let mut bridge = Bridge::start(&laptop, &key, &laptop.code.join("kestrel"));
    for line in [
        &b"{\xff"[..],
        b"7",
        b"[]",
        br#"{"id": 3}"#,
        br#"{"jsonrpc": "2.0", "id": 4, "method": "tools/call", "params": 5}"#,
        br#"{"jsonrpc": "2.0", "id": 5, "method": "no/such\nmethod"}"#,
    ] {
        bridge.say(b"");
        bridge.say(line);
        let reply = bridge.hear();
        assert!(reply["error"]["code"].is_i64(), "{reply}");
    }
    bridge.say(br#"[{"jsonrpc": "2.0", "id": 6, "method": "ping"}]"#);
    drop(bridge.process.stdin.take());
    assert_eq!(bridge.hear()[0]["id"], 6);
    assert!(bridge.process.wait().unwrap().success());
}

#[tokio::test]
async fn a_worktree_that_no_scan_has_seen_means_its_main_checkout() {
    let (_server, laptop) = owner().await;
    let (key, worktree) = (install(&laptop, "codex", &[]), laptop.home.join("scratch"));
    laptop.git(
        &laptop.code.join("kestrel"),
        &["worktree", "add", "-qb", "try", worktree.to_str().unwrap()],
    );
    let brief = Bridge::start(&laptop, &key, &worktree).call("hangar_context", json!({}));
    assert!(brief.contains("(project: kestrel)"), "{brief}");
}
