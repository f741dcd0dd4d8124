//! `hangar setup` connecting the agents that it finds.

use std::fs;

use hangar_tests::{Machine, TestServer};
use serde_json::json;

use super::{diagnosis, machine_code, status};
use crate::documents::column;

fn with_agents(folders: &[&str]) -> Machine {
    let laptop = Machine::default();
    folders.iter().for_each(|folder| fs::create_dir_all(laptop.home.join(folder)).unwrap());
    laptop
}

#[tokio::test]
async fn one_yes_connects_every_agent_with_only_a_machines_code() {
    let server = TestServer::start().await;
    let laptop = with_agents(&[".claude", ".codex", ".gemini", ".config/opencode", ".cursor"]);
    let theirs = r#"{"mcpServers": {"hangar": {"command": "aircraft-parking"}}}"#;
    fs::write(laptop.home.join(".gemini/settings.json"), theirs).unwrap();
    let earlier = json!({ "name": "Codex", "machine": "laptop" });
    let earlier = server.operator().post("/api/agent-keys", &earlier).await.ok();

    let code = machine_code(&server).await;
    let pasted = ["setup", &server.url, "--code", &code, "--name", "laptop", "--no-service", "-y"];
    let report = laptop.json(&pasted);
    assert_eq!(column(&report["agents"], "mcp"), ["added", "added", "blocked", "added", "added"]);
    assert!(!report.to_string().contains("hangar_"), "a key is shown: {report}");
    for agent in ["claude-code", "gemini", "opencode"] {
        assert_eq!(status(&laptop, agent)["state"], "installed");
    }
    for agent in ["claude-code", "codex", "opencode", "cursor"] {
        assert!(diagnosis(&laptop, agent).contains("its key is in force"), "{agent}");
    }
    let gemini = fs::read_to_string(laptop.home.join(".gemini/settings.json")).unwrap();
    assert!(gemini.contains("aircraft-parking"));
    server
        .anonymous()
        .with_token(earlier["token"].as_str().unwrap())
        .get("/api/session")
        .await
        .ok();

    let again = laptop.json(&pasted);
    assert_eq!(column(&again["agents"], "mcp"), ["kept", "kept", "blocked", "kept", "kept"]);
    let keys = server.operator().get("/api/agent-keys").await.ok();
    assert_eq!(keys["items"].as_array().unwrap().len(), 5);
}

#[tokio::test]
async fn without_a_yes_no_agent_is_touched_and_a_later_run_does_what_it_may() {
    let (server, laptop) = (TestServer::start().await, with_agents(&[".codex"]));
    let code = machine_code(&server).await;
    let setup = |more: &[&str]| {
        laptop.hangar(&[&["setup", &server.url, "--no-service", "--json"], more].concat()).success()
    };
    assert!(setup(&["--code", &code]).stderr.contains("Not connecting Codex without --yes"));
    assert_eq!(setup(&["--yes", "--no-agents"]).json()["agents"], json!([]));
    assert_eq!(fs::read_dir(laptop.home.join(".codex")).unwrap().count(), 0);

    let codeless = setup(&["--yes"]);
    assert!(codeless.stderr.contains("hangar connect codex"), "{codeless:#?}");
    let codex = &codeless.json()["agents"][0];
    assert!(codex["mcp"] == "missing" && codex["hooks"]["state"] == "awaiting_trust");

    laptop.json(&["login", &server.url, "--code", &server.signin_code("operator")]);
    let as_operator = setup(&["--yes"]);
    assert_eq!(as_operator.json()["agents"][0]["mcp"], "added");
    assert!(as_operator.stderr.contains("connect --protect codex"), "{as_operator:#?}");
}
