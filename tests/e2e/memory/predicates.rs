//! Predicates, from the command that writes them to the text that an agent gets.

use serde_json::{Value, json};

use super::desk::text;
use super::patrol::lacks;
use super::{Agent, never_says, says, two_projects};

#[tokio::test]
async fn a_note_is_served_left_out_or_conditional_by_what_the_request_declares() {
    let (catalog, agent) = two_projects().await;
    let when =
        ["--when", "path:src/api and environment:desk", "--unless", "operation:read or kind:spike"];
    let console = catalog.server.console();
    let id =
        console.json(
            &[&["notes", "add", "Version routes", "--project", "kestrel"], &when[..]].concat(),
        )["id"]
            .clone();
    let on_desk =
        Agent::connect(&catalog.server, json!({ "name": "Codex", "machine": "desk" })).await;
    let ask = async |agent: &Agent, file: &str, operation: &str, task: &str| {
        agent.call("context", json!({ "project": "kestrel", "files": [file], "operation": operation, "task": task })).await
    };
    let served = ask(&on_desk, "src/api/a.rs", "edit", "kind:fix").await;
    says(
        &served,
        "  Applies when: you work under `src/api` and the machine is desk\n  Except when: the operation is read or",
    );
    says(&served, "Status: ready");
    says(&ask(&agent, "src/api/a.rs", "edit", "kind:fix").await, "Status: requires_check");
    for (file, operation, task) in [
        ("src/b.rs", "edit", ""),
        ("src/api/a.rs", "read", ""),
        ("src/api/a.rs", "edit", "a kind:spike"),
    ] {
        never_says(&ask(&on_desk, file, operation, task).await, "Version routes");
    }
    let start =
        catalog.api.post("/api/memory/preview", &json!({ "project": "kestrel" })).await.ok();
    assert_eq!(start["items"][0]["applicability"], "conditional");
    assert_eq!(
        start["checks"][0],
        format!("{} depends on whether you work under `src/api`", id.as_str().unwrap())
    );
    never_says(
        text(
            &catalog
                .machine("laptop")
                .await
                .offer(&[
                    ("folder", json!("/elsewhere")),
                    (
                        "repository",
                        json!({
        "top": "/elsewhere", "remote": "https://example.com/dev/kestrel" }),
                    ),
                ])
                .await,
        ),
        "Version routes",
    );

    let id = id.as_str().unwrap();
    let changed = console.json(&["notes", "change", id, "--when", ""]);
    assert!(
        changed["predicates"]["applies_when"].is_null()
            && changed["predicates"]["except_when"].is_object()
    );
    assert_eq!(
        catalog.undo(id).await.ok()["items"][0]["predicates"]["applies_when"]["all"][0],
        json!({ "path_under": "src/api" })
    );

    catalog
        .sql(r#"UPDATE notes SET predicates = '{"applies_when": {"path_under": "planted"}}'"#)
        .await;
    never_says(&agent.context("kestrel").await, "planted");
}

#[tokio::test]
async fn a_decision_for_all_projects_can_except_one_and_keeps_the_checks_that_it_names() {
    let (catalog, agent) = two_projects().await;
    let new = json!({ "everywhere": true, "parts": { "decision": "Prices are in cents" } });
    let first =
        catalog.api.post("/api/decisions", &new).await.ok()["id"].as_str().unwrap().to_owned();
    let revise = async |except_when: Value| {
        catalog
            .api
            .post(
                &format!("/api/decisions/{first}/revise"),
                &json!({ "predicates": { "except_when": except_when } }),
            )
            .await
    };
    let own_check = json!({ "check_result_is": { "check": 1, "result": "fail" } });
    for wrong in [json!({ "all": [] }), json!({ "project_is": "nowhere" }), own_check.clone()] {
        assert_eq!(
            revise(wrong).await.refused(400, "invalid_check")["field"],
            "predicates.except_when"
        );
    }
    catalog.add_check(&first, "applicability", lacks("yen")).await.ok();
    let id = revise(json!({ "any": [{ "project_is": "tidewatch" }, own_check] })).await.ok()["id"]
        .clone();

    let recall = async |project: &str| {
        agent.call("recall", json!({ "project": project, "memoryId": id })).await
    };
    says(
        &recall("kestrel").await,
        "Except when: the project is tidewatch or not (`src/a.js` does not hold `yen`)",
    );
    says(&recall("tidewatch").await, "Nothing in this project has that id");
    let check = catalog.get(&format!("/api/units/{}/checks", id.as_str().unwrap())).await["items"]
        [0]["id"]
        .clone();
    catalog
        .server
        .console()
        .hangar(&["checks", "remove", check.as_str().unwrap()])
        .failure(2, "depends on this check");
}
