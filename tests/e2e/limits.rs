//! Each limit of the API admits its last byte or item, and refuses the next with a reason.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hangar_tests::{Api, Reply};
use reqwest::Method;
use serde_json::{Value, json};

use crate::documents::{checkout, with};
use crate::memory::Agent;
use crate::packages::{Catalog, npm};

/// Characters of two bytes, with spaces so that nothing takes them for a key.
fn words(length: usize) -> String {
    (0..length).map(|at| if at % 8 == 6 && at + 1 < length { ' ' } else { 'ñ' }).collect()
}

async fn holds(api: &Api, path: &str, limit: usize, body: impl Fn(usize) -> Value) {
    let name = format!("{path} {:.150}", body(1).to_string());
    let (within, past) =
        (api.post(path, &body(limit)).await, api.post(path, &body(limit + 1)).await);
    assert!(within.status < 300, "{name} at {limit}: {}", within.json);
    assert!(
        (400..500).contains(&past.status) && past.json["hint"].is_string(),
        "{name} past {limit}: {past:?}"
    );
}

#[tokio::test]
async fn a_scans_limits() {
    let catalog = Catalog::start().await;
    let scan = |field: &str, value: Value| json!({ "format": 1, "machine": "desk", "projects": [with(checkout("/code/kestrel"), &[(field, value)])] });
    let holds = async |limit, field: &str, value: &dyn Fn(usize) -> Value| {
        holds(&catalog.api, "/api/ingest", limit, |size| scan(field, value(size))).await;
    };
    let language = |name: String| json!({ "name": name, "bytes": 1, "share": 0 });
    holds(2048, "path", &|size| format!("/{}", "a".repeat(size - 1)).into()).await;
    holds(200, "languages", &|size| (0..size).map(|it| language(it.to_string())).collect()).await;
    holds(100, "languages", &|size| json!([language("a".repeat(size))])).await;
    holds(512, "dependencies", &|size| json!([npm(&"a".repeat(size), "1")])).await;
    holds(512, "dependencies", &|size| json!([npm("tide", &"1".repeat(size))])).await;
    holds(64 << 10, "icon", &|size| {
        let data = BASE64_STANDARD.encode(format!("<svg/>{}", " ".repeat(size.saturating_sub(6))));
        json!({ "file": "a.svg", "media_type": "image/svg+xml", "data": data })
    })
    .await;
}

#[tokio::test]
async fn the_limits_of_what_the_owner_writes() {
    let catalog = Catalog::start().await;
    catalog.ingest([checkout("/code/kestrel")]).await;
    for (path, field, limit) in [
        ("/api/notes", "text", 500),
        ("/api/decisions", "parts.decision", 1200),
        ("/api/commitments", "text", 2000),
        ("/api/tasks", "title", 200),
        ("/api/twin/criteria", "text", 300),
    ] {
        let body = |size| with(json!({ "project": "kestrel" }), &[(field, words(size).into())]);
        holds(&catalog.api, path, limit, body).await;
    }
    let note = |text: &str, field: &str, value: Value| json!({ "project": "kestrel", "text": text, field: value });
    let applying = |text: &str, predicate: Value| {
        note(text, "predicates", json!({ "applies_when": predicate }))
    };
    let leaf = || json!({ "path_under": "src" });
    holds(&catalog.api, "/api/notes", 120, |size| note("Placed", "where", "a".repeat(size).into()))
        .await;
    holds(&catalog.api, "/api/notes", 20, |size| {
        applying("Wide", json!({ "any": vec![leaf(); size] }))
    })
    .await;
    holds(&catalog.api, "/api/notes", 4, |depth| {
        applying("Deep", (1..depth).fold(leaf(), |inner, _| json!({ "not": inner })))
    })
    .await;
    holds(
        &catalog.api,
        "/api/tokens",
        100,
        |size| json!({ "role": "viewer", "label": words(size) }),
    )
    .await;
    holds(&catalog.api, "/api/commitments", 2048, |size| {
        let expect = json!({ "kind": "text_present", "path": "a", "text": words(size) });
        note("Checked", "checks", json!([{ "purpose": "completion", "expect": expect }]))
    })
    .await;
}

#[tokio::test]
async fn the_limits_of_what_an_agent_writes() {
    let catalog = Catalog::start().await;
    catalog.ingest([checkout("/code/kestrel")]).await;
    let agent = Agent::named(&catalog.server, "Codex").await;
    let tools = agent.rpc("tools/list", json!({})).await.ok()["result"]["tools"].take();
    let mut tried = 0;
    for (tool, required) in [
        ("log", "summary"),
        ("remember", "note"),
        ("create_task", "title"),
        ("ask", "question"),
        ("recall", "query"),
        ("context", "task"),
    ] {
        let listed = tools
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == format!("hangar_{tool}").as_str());
        for (field, schema) in listed.unwrap()["inputSchema"]["properties"].as_object().unwrap() {
            let Some(limit) = schema["maxLength"].as_u64() else { continue };
            for (size, is_refused) in [(limit, false), (limit + 1, true)] {
                let given = json!({ "project": "kestrel", required: format!("Of {field}") });
                let answer =
                    agent.call(tool, with(given, &[(field, words(size as usize).into())])).await;
                assert_eq!(
                    answer.starts_with("Refused"),
                    is_refused,
                    "{tool} {field} {size}: {answer}"
                );
            }
            tried += 1;
        }
    }
    assert!(tried >= 8, "{tried}");
}

#[tokio::test]
async fn the_limits_of_a_requests_size() {
    let catalog = Catalog::start().await;
    let agent = Agent::named(&catalog.server, "Codex").await;
    for (api, path, body, limit) in [
        (&catalog.api, "/api/enrichment", "{}", 2 << 20),
        (&agent.api, "/mcp", r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#, 64 << 10),
    ] {
        let padded = |size: usize| {
            let request =
                api.request(Method::POST, path).header("content-type", "application/json");
            Reply::to(request.body(format!("{body}{}", " ".repeat(size - body.len()))))
        };
        padded(limit).await.ok();
        padded(limit + 1).await.refused(413, "too_large");
    }
}
