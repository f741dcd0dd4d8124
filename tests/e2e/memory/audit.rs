//! The audit log, against a database that is edited behind the server's back.

use std::fs;

use hangar_tests::{Machine, TestDatabase, TestServer};
use serde_json::{Value, json};

use super::{Agent, never_says, says, two_projects};
use crate::documents::column;
use crate::packages::Catalog;

async fn findings(catalog: &Catalog) -> Vec<String> {
    let found = catalog.get("/api/audit-log/verification").await["findings"].clone();
    let in_chain = found.as_array().unwrap().iter().filter(|fault| fault["note"].is_null());
    in_chain
        .map(|fault| format!("{} {}", fault["kind"].as_str().unwrap(), fault["sequence"]))
        .collect()
}

#[tokio::test]
async fn verification_names_the_first_altered_missing_reordered_or_cut_off_row() {
    let (catalog, _) = two_projects().await;
    for number in 1..=5 {
        catalog.write(json!({ "project": "kestrel", "text": format!("Zeppelin {number}") })).await;
    }
    let rows = catalog.get("/api/audit-log").await;
    never_says(&rows.to_string(), "Zeppelin");
    assert_eq!(rows["items"][4]["previous_hash"], "0".repeat(64));
    let operator = catalog.operator();
    says(&operator.hangar(&["audit-log", "verify"]).success().stdout, "sound: 5 rows");

    catalog.sql("CREATE TABLE saved AS SELECT * FROM audit_log").await;
    let swap = "UPDATE audit_log SET sequence = 9 WHERE sequence = 2; UPDATE audit_log SET sequence = 2 WHERE sequence = 3;
                UPDATE audit_log SET sequence = 3 WHERE sequence = 9";
    let edits = [
        ("UPDATE audit_log SET actor = 'someone' WHERE sequence IN (2, 4)", "altered 2"),
        ("UPDATE audit_log SET at = 'infinity' WHERE sequence = 5", "altered 5"),
        ("DELETE FROM audit_log WHERE sequence = 3", "missing 3"),
        (swap, "reordered 2"),
        ("DELETE FROM audit_log", "cut_off 1"),
        ("DELETE FROM audit_log WHERE sequence > 3", "cut_off 4"),
    ];
    for (edit, expected) in edits {
        catalog
            .sql(&format!(
                "DELETE FROM audit_log; INSERT INTO audit_log SELECT * FROM saved; {edit}"
            ))
            .await;
        assert_eq!(findings(&catalog).await, [expected], "{edit}");
    }
    for number in 6..=8 {
        catalog.write(json!({ "project": "kestrel", "text": format!("Zeppelin {number}") })).await;
    }
    let verified = operator.hangar(&["audit-log", "verify"]);
    says(&verified.stdout, "cut off from row 4");
    assert_eq!(verified.code, Some(1));
}

#[tokio::test]
async fn a_note_that_is_changed_in_sql_is_not_served() {
    let (catalog, agent) = two_projects().await;
    let waiting = agent.propose("kestrel", "Zeppelin waiting").await;
    let mut ids = Vec::new();
    for name in ["discarded", "reworded", "widened", "moved", "resigned"] {
        ids.push(
            catalog
                .write(json!({ "project": "kestrel", "text": format!("Zeppelin {name}") }))
                .await,
        );
    }
    catalog.api.post(&format!("/api/notes/{}/discard", ids[0]), &json!({})).await.ok();
    catalog
        .sql("UPDATE notes SET state = 'approved', revision = 1, decided_by = (SELECT min(actor) FROM audit_log);
              UPDATE notes SET text = 'Zeppelin in other words' WHERE text LIKE '%reworded';
              UPDATE notes SET everywhere = true WHERE text LIKE '%widened';
              UPDATE notes SET project_id = (SELECT id FROM projects WHERE slug = 'tidewatch') WHERE text LIKE '%moved';
              UPDATE notes SET decided_by = 'someone' WHERE text LIKE '%resigned'")
        .await;
    for project in ["kestrel", "tidewatch"] {
        never_says(&agent.context(project).await, "Zeppelin");
    }
    let found = catalog.get("/api/audit-log/verification").await;
    assert_eq!(column(&found["findings"], "note"), [&[waiting][..], &ids[..]].concat());

    for id in &ids[..2] {
        catalog.patch(&format!("/api/notes/{id}"), json!({})).await.ok();
    }
    says(&agent.context("kestrel").await, "Zeppelin in other words");
}

#[tokio::test]
async fn a_decision_that_cannot_be_audited_does_not_happen() {
    let (catalog, agent) = two_projects().await;
    let id = agent.propose("kestrel", "Zeppelin").await;
    catalog.sql("ALTER TABLE audit_log ADD CHECK (false)").await;
    catalog.approve(&id, json!({})).await.refused(500, "internal");
    let note = catalog.get(&format!("/api/notes/{id}")).await;
    assert_eq!((&note["state"], &note["revision"]), (&json!("proposed"), &json!(1)));
}

#[tokio::test]
async fn looks_at_the_queue_and_refused_credentials_are_appended_once_in_a_while() {
    let (catalog, agent) = two_projects().await;
    let id = agent.propose("kestrel", "Zeppelin").await;
    for _ in 0..3 {
        catalog.get("/api/approvals").await;
        agent.api.post(&format!("/api/approvals/{id}/approve"), &json!({})).await;
        Agent::with_token(&catalog.server, "guessed-token").rpc("tools/list", json!({})).await;
    }
    let rows = catalog.get("/api/audit-log").await["items"].clone();
    assert_eq!(
        column(&rows, "operation"),
        ["credential.unknown", "credential.wrong_role", "queue.list"]
    );
    assert_eq!(column(&rows, "target"), ["/mcp", "/api/approvals/{id}/approve", "/api/approvals"]);
    says(column(&rows, "actor")[1], "Codex");
    never_says(&rows.to_string(), "guessed-token");
}

#[tokio::test]
async fn without_a_usable_ledger_decisions_go_on_and_verification_says_so() {
    let mut host = Machine::default();
    let file = host.root.join("not-a-folder");
    fs::write(&file, "").unwrap();
    host.set("HANGAR_STATE", file.to_str().unwrap());
    let server = TestServer::start_at(TestDatabase::create().await, host).await;
    server.operator().post("/api/notes", &json!({ "everywhere": true, "text": "Tabs" })).await.ok();
    let verified = server.operator().get("/api/audit-log/verification").await.ok();
    assert_eq!((&verified["rows"], &verified["anchored"]), (&json!(1), &Value::Null));
    says(verified["anchor_problem"].as_str().unwrap(), "HANGAR_STATE");
}
