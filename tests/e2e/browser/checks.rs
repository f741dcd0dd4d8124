//! Checks and what follows from them, with a real worker.

use std::fs;

use hangar_tests::{Machine, TestServer, TestWorker};
use serde_json::{Value, json};
use thirtyfour::Key;

use super::studio::{write_decision, write_note};
use super::{serve, signed_in, three_projects};
use crate::memory::desk::sha256;
use crate::memory::{Agent, id_in};

const SCRIPT: (&str, &str) = ("scripts/deploy.sh", "echo deployed\n");

async fn watched() -> (TestServer, Machine, TestWorker) {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let manifest = r#"{"name":"kestrel","scripts":{"test":"vitest"}}"#;
    laptop.pushed_repository("kestrel", &[("package.json", manifest), SCRIPT, ("app.ts", "1\n")]);
    let worker = TestWorker::start(&laptop);
    (server, laptop, worker)
}

async fn only_note(server: &TestServer) -> Value {
    server.operator().get("/api/notes?project=kestrel").await.ok()["items"][0].take()
}

#[tokio::test]
async fn a_note_whose_file_goes_is_explained_in_the_inbox_and_approved_again() {
    let (server, laptop, _worker) = watched().await;
    let agent = Agent::named(&server, "Codex").await;
    let brief = async || agent.call("context", json!({ "project": "kestrel" })).await;
    write_note(&server, "Deploy with scripts/deploy.sh", None).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory").await;
    browser.click(".show-checks").await;
    for text in ["Added by Hangar", "“scripts/deploy.sh” exists", "Passes", "laptop", "main"] {
        browser.sees(".checks li", text).await;
    }
    browser.press(Key::Escape).await;

    fs::remove_file(laptop.code.join("kestrel").join(SCRIPT.0)).unwrap();
    browser.sees(".memory-rows .tag", "Set aside").await;
    browser.sees("nav a[href='/inbox'] .badge", "1").await;
    browser.click(".memory-rows .more").await;
    for text in ["“scripts/deploy.sh” exists", "It is not there.", "laptop"] {
        browser.sees(".wanted .proof", text).await;
    }
    assert!(!brief().await.contains("Deploy with"));

    laptop.write("kestrel", &[SCRIPT]);
    browser.sees(".proof", "It is as expected again.").await;
    browser.sees(".approve", "Approve again").await;
    browser.click(".approve").await;
    browser.lists(".verdict", &["Approved"]).await;
    browser.lists("nav a[href='/inbox'] .badge", &[]).await;
    assert!(brief().await.contains("Deploy with"));
    browser.finish().await;
}

#[tokio::test]
async fn a_check_is_tried_before_it_is_saved_and_learns_a_files_hash() {
    let (server, _laptop, _worker) = watched().await;
    write_note(&server, "Test before you push", None).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory").await;
    browser.click(".show-checks").await;
    browser.click(".add-check").await;
    browser.submit_at_once("#check-path", "../outside").await;
    browser.sees(".check-form > .inline-error", "cannot be used").await;
    browser.find("#check-path[aria-invalid]").await;

    browser.choose("#check-kind", "manifest_script").await;
    browser.fill("#check-path", "package.json").await;
    browser.fill("#check-name", "lint").await;
    browser.click(".try-check").await;
    browser.sees(".trial", "FailsThere is no such script.").await;
    browser.fill("#check-name", "test").await;
    browser.lists(".trial .result", &[]).await;
    browser.click(".try-check").await;
    browser.lists(".trial .result", &["Passes"]).await;
    browser.click(".check-form [type=submit]").await;
    browser.lists(".expected", &["“package.json” has the script “test”"]).await;

    browser.click(".edit-check").await;
    browser.choose("#check-kind", "file_hash").await;
    browser.fill("#check-path", SCRIPT.0).await;
    browser.click(".try-check").await;
    browser.has("document.getElementById('check-sha256').value", json!(sha256(SCRIPT.1))).await;
    browser.click("#purpose-violation").await;
    browser.click(".check-form [type=submit]").await;
    for text in ["Whether it is followed", "has not changed", "Passes"] {
        browser.sees(".checks li", text).await;
    }

    let viewer = signed_in(&server, "viewer").await;
    viewer.open("/projects/kestrel/memory").await;
    viewer.lists(".memory button", &["Checks1", "History"]).await;
    viewer.click(".show-checks").await;
    viewer.sees(".checks li", "Passes").await;
    viewer.lists("dialog .button", &[]).await;
    viewer.finish().await;

    browser.click(".remove-check").await;
    browser.click(".confirm .danger").await;
    browser.sees("dialog .blank", "It has no checks").await;
    browser.finish().await;
}

#[tokio::test]
async fn conditions_are_put_together_in_the_form_and_obeyed_by_the_preview() {
    let server = serve(three_projects).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory").await;
    browser.click(".write-note").await;
    browser.fill("#note-text", "Tag the release first").await;
    browser.click(".predicate-editor summary").await;
    browser.click("#applies-add").await;
    browser.has("document.activeElement.id", json!("applies-kind")).await;
    browser.choose("#applies-kind", "operation").await;
    browser.choose("#applies-value", "deploy").await;
    browser.click("#applies-add").await;
    browser.choose("#applies-1-kind", "task").await;
    browser.fill("#applies-1-value", "hotfix").await;
    browser.choose("#applies-1-kind", "not").await;
    browser.click("#except-add").await;
    browser.fill("#except-value", "docs").await;
    browser.click("dialog [type=submit]").await;
    let applies = "the agent is deploying and the task does not say “kind:hotfix”";
    browser.lists(".predicates dd", &[applies, "the agent works in “docs”"]).await;
    let all = json!([{ "operation_is": "deploy" }, { "not": { "task_kind_is": "hotfix" } }]);
    assert_eq!(only_note(&server).await["predicates"]["applies_when"]["all"], all);

    browser.click(".memory-rows .edit").await;
    browser.click("#applies-1-0-remove").await;
    browser.click("#except-remove").await;
    browser.click("dialog [type=submit]").await;
    browser.lists(".predicates dd", &["the agent is deploying"]).await;

    browser.click(".views a[href$='view=preview']").await;
    browser.click("#when-mcp").await;
    browser.submit_at_once("#preview-task", "Ship it").await;
    browser.sees("#chosen li", "Conditional").await;
    browser.choose("#preview-operation", "review").await;
    browser.sees(".previewed .left-out", "other paths, tasks or conditions").await;
    browser.choose("#preview-operation", "deploy").await;
    browser.sees("#chosen li", "Tag the release first").await;
    browser.lists("#chosen .warn", &[]).await;
    browser.finish().await;
}

#[tokio::test]
async fn an_incident_takes_a_verdict_which_can_be_changed() {
    let (server, laptop, _worker) = watched().await;
    let id = write_decision(&server, json!({ "decision": "Money is kept in cents" })).await;
    let expect = json!({ "kind": "text_absent", "path": "app.ts", "text": "parseFloat" });
    let check = json!({ "purpose": "violation", "expect": expect });
    server.operator().post(&format!("/api/units/{id}/checks"), &check).await.ok();
    laptop.write("kestrel", &[("app.ts", "1\nparseFloat(total)\n")]);

    let viewer = signed_in(&server, "viewer").await;
    viewer.open("/inbox").await;
    viewer.lists(".incident :is(.note-text, button)", &["Money is kept in cents"]).await;
    viewer.finish().await;

    let browser = signed_in(&server, "operator").await;
    browser.sees("nav a[href='/inbox'] .badge", "1").await;
    browser.click("nav a[href='/inbox']").await;
    browser.sees(".incident .proof", "The text is on line 2.").await;
    browser.sees(".delivered-before", "is unknown").await;
    browser.click(".false_positive").await;
    browser.lists("nav a[href='/inbox'] .badge", &[]).await;
    browser.sees(".judged", "False alarm").await;

    browser.open("/projects/kestrel/memory?view=incidents").await;
    browser.sees(".empty", "No incident is waiting").await;
    browser.click(".chip[href$='judged=true']").await;
    browser.click(".confirmed").await;
    browser.lists(".incident [aria-pressed=true]", &["Real problem"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_commitment_is_fulfilled_by_its_check_and_shows_in_its_tasks_case() {
    let (server, laptop, _worker) = watched().await;
    let agent = Agent::named(&server, "Codex").await;
    let task = json!({ "project": "kestrel", "title": "Document the release" });
    let task = id_in(&agent.call("create_task", task).await, "t-");
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/tasks").await;
    browser.click(".show-case").await;
    browser.lists(".case .unknown", &["Unknown", "Unknown", "Unknown"]).await;

    browser.open("/projects/kestrel/memory?view=commitments").await;
    browser.click(".write-commitment").await;
    browser.fill("#commitment-text", "Keep a changelog").await;
    browser.choose("#commitment-task", &task).await;
    browser.click(".add-criterion").await;
    browser.fill("#criterion-1-path", "CHANGELOG.md").await;
    browser.click("dialog [type=submit]").await;
    browser.sees(".commitments .checks", "FailsIt is not there.").await;

    write_decision(&server, json!({ "decision": "Each release has notes" })).await;
    agent.call("claim_task", json!({ "taskId": task })).await;
    agent.call("complete_task", json!({ "taskId": task, "result": "All written" })).await;
    browser.click(".show-case").await;
    browser.sees("#case-asked", "Done by Codex").await;
    browser.sees("#case-decided", "Each release has notes").await;
    browser.sees("#case-declared", "All written").await;
    browser.lists("#case-checked .tag", &["Open", "Fails"]).await;
    browser.press(Key::Escape).await;

    laptop.write("kestrel", &[("CHANGELOG.md", "# 1.0\n")]);
    browser.sees(".empty", "No open commitments").await;
    browser.click(".chip[href$='closed=true']").await;
    browser.lists(".commitments .standing", &["Fulfilled by its checks"]).await;
    browser.click(".follow-up").await;
    browser.submit_at_once("#commitment-text", "Translate it").await;
    browser.click(".chip[href$='view=commitments']").await;
    browser.sees(".commitments .parts", "Follows upKeep a changelog").await;
    browser.click(".call-off").await;
    browser.click("dialog .danger").await;
    browser.sees(".empty", "No open commitments").await;
    browser.finish().await;
}
