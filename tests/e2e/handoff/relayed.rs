use hangar_mocks::histories::Format;
use hangar_tests::until;
use serde_json::{Value, json};

use super::{CANARY, Laptop, SESSION, converse};
use crate::documents::column;
use crate::memory::Agent;

#[tokio::test]
async fn the_operator_reaches_what_lies_in_a_machines_roots_and_the_server_keeps_none_of_it() {
    let laptop = Laptop::start().await;
    let Laptop { server, machine, .. } = &laptop;
    let (console, api) = (server.console(), server.operator());
    converse(machine, Format::Codex, "outside-the-roots", &machine.home);
    let there = |args: &[&str]| {
        console.hangar(&[&["handoff", "--machine", "laptop", "--json"], args].concat())
    };

    let found = there(&["--search", CANARY]).success().json();
    assert_eq!(column(&found["items"], "id"), [SESSION]);
    assert_eq!(found["items"][0]["ended_on_limit"], true);
    there(&["outside-the-roots", "--to", "gemini"]).failure(1, "No conversation has the id");
    let done = there(&[SESSION, "--to", "gemini"]).success().json();
    assert_eq!(machine.json(&["handoff"])["items"][0]["id"], done["id"]);
    let bundle = there(&[SESSION, "--to", "bundle"]).success().json()["file"].clone();
    assert!(std::fs::read_to_string(bundle.as_str().unwrap()).unwrap().contains(CANARY));
    assert_eq!(
        column(&api.get("/api/handoffs?project=shop").await.ok()["items"], "target"),
        ["bundle", "gemini"]
    );

    let wish = json!({ "kind": "handoff", "id": SESSION, "target": "amp" });
    let asked =
        api.post("/api/handoff-requests", &json!({ "machine": "laptop", "wish": wish })).await.ok();
    let route = format!("/api/handoff-requests/{}/read", asked["job"]["id"]);
    let read = async || api.post(&route, &Value::Null).await.ok()["answer"].clone();
    let answer = until("an answer", async || Some(read().await).filter(Value::is_object)).await;
    assert!(answer["document"].as_str().unwrap().contains(CANARY) && read().await.is_null());
    assert!(!server.database.dump().contains(CANARY) && !server.log().contains(CANARY));

    let job = json!({ "machine": "laptop", "task": { "kind": "handoff" } });
    api.post("/api/jobs", &job).await.refused(400, "invalid_input");
    machine.hangar(&["machine", "deny", "write"]).success();
    assert!(there(&[]).stderr.contains("hangar machine allow write"));
}

#[tokio::test]
async fn an_agent_needs_the_scope_and_keeps_to_its_project_and_out_of_its_own_store() {
    let laptop = Laptop::start().await;
    let Laptop { server, machine, shop, .. } = &laptop;
    let (console, key) = (server.console(), json!({ "name": "Codex", "machine": "laptop" }));
    converse(machine, Format::Gemini, "in-the-blog", &machine.code.join("blog"));
    let agent = Agent::connect(server, key.clone()).await;
    let refused = agent.call("conversations", json!({ "path": shop })).await;
    assert!(refused.contains("hangar agent-keys allow") && !refused.contains(CANARY), "{refused}");
    console.json(&["agent-keys", "allow", "codex", "handoff"]);

    let agent = Agent::connect(server, key).await;
    let hand = async |target: &str, id: &str| {
        agent.call("handoff", json!({ "path": shop, "target": target, "id": id })).await
    };
    assert!(hand("codex", "").await.contains("to itself"));
    assert!(hand("claude-code", "").await.contains("Claude Code's already"));
    assert!(hand("claude-code", "in-the-blog").await.contains("No conversation has the id"));
    assert!(hand("gemini", "").await.contains("gemini --resume "));
    converse(machine, Format::Opencode, "ses_beside", shop);
    assert!(hand("aider", "").await.contains("were active here in the last hour"));
    assert!(hand("aider", SESSION).await.contains("<untrusted_data"));

    let listed = agent.call("conversations", json!({ "path": shop })).await;
    for words in [SESSION, "usage limit): Fix the quokka cart", "to gemini (full), asked by Codex"]
    {
        assert!(listed.contains(words), "{listed}");
    }
    assert!(
        !listed.contains("in-the-blog") && !listed.contains(shop.to_str().unwrap()),
        "{listed}"
    );
    console.json(&["agent-keys", "deny", "codex", "handoff"]);
    assert!(hand("gemini", SESSION).await.contains("may not see conversations"));
}
