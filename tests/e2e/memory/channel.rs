//! Who reaches `/mcp`, by which name, how often and with what.

use hangar_tests::{Machine, TestDatabase, TestServer};
use serde_json::json;

use super::{Agent, KESTREL, says, two_projects};
use crate::documents::column;

#[tokio::test]
async fn the_tools_are_few_short_and_say_which_only_read() {
    let (_catalog, agent) = two_projects().await;
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } });
    let greeted = agent.rpc("initialize", hello).await;
    assert!(!greeted.headers.contains_key("mcp-session-id"));
    assert_eq!(greeted.ok()["result"]["serverInfo"]["name"], "hangar");

    let tools = agent.rpc("tools/list", json!({})).await.ok()["result"]["tools"].clone();
    assert!(tools.to_string().len() < 7800, "{}", tools.to_string().len());
    let unknown = agent.rpc("tools/call", json!({ "name": "hangar_approve" })).await;
    assert_eq!(unknown.json["error"]["code"], -32602);
}

#[tokio::test]
async fn only_an_agents_key_in_force_opens_it() {
    let (catalog, first) = two_projects().await;
    let server = &catalog.server;
    let list = async |agent: &Agent| agent.rpc("tools/list", json!({})).await;
    server.anonymous().post("/mcp", &json!({})).await.refused(401, "unauthenticated");
    for role in ["operator", "viewer", "machine"] {
        list(&Agent::with_token(server, &server.token(role, role).await))
            .await
            .refused(403, "wrong_role");
    }
    list(&Agent::with_token(server, &server.token("agent", "plain").await)).await.ok();

    first.call("log", json!({ "path": KESTREL, "summary": "With the first key" })).await;
    let on_desk = Agent::connect(server, json!({ "name": "Codex", "machine": "desk" })).await;
    let limited = Agent::connect(server, json!({ "name": "Codex", "projects": ["kestrel"] })).await;
    let second = Agent::named(server, "codex").await;
    list(&first).await.refused(401, "unauthenticated");
    assert!(
        !second.context("kestrel").await.contains("With the first key"),
        "it is the same agent"
    );
    says(&on_desk.context("kestrel").await, "With the first key");
    let keys = catalog.get("/api/agent-keys").await;
    assert_eq!(
        column(&keys["items"], "label"),
        ["Codex on desk", "Codex for kestrel", "codex", "plain"]
    );

    catalog.api.post("/api/machines/desk/retire", &json!({})).await.ok();
    list(&on_desk).await.refused(401, "unauthenticated");
    list(&limited).await.ok();
}

#[tokio::test]
async fn host_and_origin_come_before_the_key_and_the_rate_after_it() {
    let mut host = Machine::default();
    host.set("HANGAR_PUBLIC_URL", "https://hangar.example.com")
        .set("HANGAR_ALLOWED_HOSTS", "Other.example.com:8443")
        .set("HANGAR_MCP_RATE_LIMIT", "5");
    let server = TestServer::start_at(TestDatabase::create().await, host).await;
    let agent = Agent::named(&server, "Codex").await;
    let ping = async |header: &str, value: &str| {
        let api = agent.api.clone().with_header(header, value);
        Agent { api, ..agent.clone() }.rpc("ping", json!({})).await
    };
    server
        .anonymous()
        .with_header("host", "rebound.example.net")
        .post("/mcp", &json!({}))
        .await
        .refused(403, "unknown_host");
    for origin in ["https://rebound.example.net", "http://192.0.2.7", "null"] {
        ping("origin", origin).await.refused(403, "cross_site");
    }
    for name in ["nas:4173", "nas.local", "hangar.example.com", "other.example.com"] {
        ping("host", name).await.ok();
    }
    ping("origin", "https://hangar.example.com").await.ok();

    let limited = agent.rpc("ping", json!({})).await;
    assert_eq!(limited.header("retry-after"), "60");
    assert_eq!(limited.refused(429, "rate_limited")["retryable"], true);
    Agent::named(&server, "Gemini").await.rpc("ping", json!({})).await.ok();
    let earlier = "UPDATE mcp_calls SET since = since - interval '1 minute'";
    server.database.connect().await.batch_execute(earlier).await.unwrap();
    agent.rpc("ping", json!({})).await.ok();
}

#[tokio::test]
async fn a_bad_argument_is_refused_by_name_and_stores_nothing() {
    let (catalog, agent) = two_projects().await;
    let cases = [
        (
            "log",
            json!({ "summary": "a".repeat(501) }),
            "`summary` is not valid: it has 501 characters, and takes at most 500",
        ),
        ("log", json!({ "summary": "a", "details": "é".repeat(8001) }), "`details`"),
        (
            "log",
            json!({ "summary": "a", "kind": "rant" }),
            "one of change, decision, note, blocker",
        ),
        ("log", json!({ "summary": "a", "filesTouched": "a.rs" }), "`filesTouched`"),
        ("log", json!({ "summary": "\u{200b}" }), "`summary` is not valid: it is empty"),
        ("log", json!({}), "`summary` is not valid: it is required"),
        (
            "remember",
            json!({ "note": "a", "approved": true }),
            "`approved` is not valid: this tool has no such",
        ),
        (
            "remember",
            json!({ "note": "a", "where": "../up" }),
            "`where` is not valid: it holds `..`",
        ),
        ("remember", json!({ "note": 7 }), "`note` is not valid: it takes a string"),
        (
            "context",
            json!({ "files": ["/etc/passwd"] }),
            "`files` is not valid: `/etc/passwd`: it is absolute",
        ),
        ("context", json!({ "files": ["src/*.rs"] }), "wildcard"),
        ("context", json!({ "files": vec!["a"; 31] }), "at most 30"),
        ("context", json!({ "path": "/code\0" }), "`path`"),
        ("recall", json!({}), "exactly one of"),
        ("recall", json!({ "query": "&&" }), "holds no word"),
        ("recall", json!({ "query": "a", "cursor": "made-up" }), "`cursor`"),
        ("create_task", json!({ "title": "a".repeat(201) }), "`title`"),
    ];
    for (tool, mut arguments, expected) in cases {
        arguments["project"] = json!("kestrel");
        let answer = agent.call(tool, arguments).await;
        assert!(answer.starts_with("Refused: "), "{answer}");
        says(&answer, expected);
    }
    says(&agent.call("claim_task", json!({ "taskId": "a b" })).await, "`taskId`");
    let huge = json!({ "name": "hangar_log", "arguments": { "summary": "a".repeat(70_000) } });
    agent.rpc("tools/call", huge).await.refused(413, "too_large");
    for list in ["journal", "approvals", "tasks"] {
        assert_eq!(catalog.get(&format!("/api/{list}")).await["total"], 0);
    }
}
