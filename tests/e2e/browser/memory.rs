//! The Inbox, and a project's notes, tasks and journal.

use serde_json::json;
use thirtyfour::Key;

use super::{serve, signed_in, three_projects};
use crate::memory::{Agent, id_in};

#[tokio::test]
async fn proposals_are_decided_by_keyboard_and_a_decision_is_undone() {
    let server = serve(three_projects).await;
    let agent = Agent::named(&server, "Codex").await;
    let own = json!({ "project": "kestrel", "text": "Invoices are in euros" });
    server.operator().post("/api/notes", &own).await.ok();
    let browser = signed_in(&server, "operator").await;
    browser.click("nav a[href='/inbox']").await;
    browser.sees(".empty", "Nothing is waiting").await;
    for note in ["<b>Tabs</b>", "Push to main", "Invoices are in cent"] {
        agent.propose("kestrel", note).await;
    }
    browser
        .lists(".proposal .note-text", &["<b>Tabs</b>", "Push to main", "Invoices are in cent"])
        .await;
    browser.sees("nav a[href='/inbox'] .badge", "3").await;
    browser.sees(".similar", "Invoices are in euros").await;

    browser.press("aja").await;
    browser.lists(".verdict", &["Approved"]).await;
    browser.press("d").await;
    browser.lists(".verdict", &["Approved", "Discarded"]).await;
    browser.press("e").await;
    browser.has("document.activeElement.value", json!("Invoices are in cent")).await;
    browser.press(Key::Control + Key::End).await;
    browser.press("s" + Key::Enter).await;
    browser.lists(".verdict", &["Approved", "Discarded", "Approved"]).await;
    let brief = agent.call("context", json!({ "project": "kestrel" })).await;
    assert!(
        brief.contains("Tabs") && brief.contains("in cents") && !brief.contains("Push"),
        "{brief}"
    );

    browser.press("u").await;
    browser.lists(".verdict", &["Approved", "Discarded"]).await;
    browser.click(".proposal:not(.decided) .replace").await;
    browser.lists(".verdict", &["Approved", "Discarded", "Approved"]).await;
    browser.open("/projects/kestrel/memory").await;
    browser.lists(".note-text", &["Invoices are in cent", "<b>Tabs</b>"]).await;

    browser.open("/audit-log").await;
    browser.sees(".audit-rows", "Undone").await;
    browser.click("#verify").await;
    browser.sees("#verdict", "The chain is sound").await;
    browser.finish().await;
}

#[tokio::test]
async fn a_link_opens_its_proposal_and_one_that_does_not_fit_is_limited_to_a_path() {
    let server = serve(three_projects).await;
    let agent = Agent::named(&server, "Codex").await;
    for letter in ["a", "b", "c", "d"] {
        server
            .operator()
            .post("/api/notes", &json!({ "project": "kestrel", "text": letter.repeat(500) }))
            .await
            .ok();
    }
    agent.propose("kestrel", "First").await;
    let id = agent.propose("kestrel", "Second").await;
    let browser = signed_in(&server, "operator").await;
    browser.open(&format!("/inbox?note={id}")).await;
    browser.has("document.activeElement.id", json!(format!("proposal-{id}"))).await;
    browser.sees(".wanted .approve", "Make room").await;
    browser.click(".wanted .approve").await;
    browser.click("dialog [type=submit]").await;
    browser.sees("dialog .inline-error", "no room").await;
    browser.click("#note-place").await;
    browser.press("src/**" + Key::Enter).await;
    browser.sees(".decided", "src/**").await;
    browser.open(&format!("/inbox?note={id}")).await;
    browser.sees(".callout", "no longer waiting").await;
    browser.finish().await;

    let viewer = signed_in(&server, "viewer").await;
    viewer.open("/inbox").await;
    viewer.lists(".proposal :is(.note-text, button)", &["First"]).await;
    viewer.finish().await;
}

#[tokio::test]
async fn the_owner_writes_notes_and_tasks_and_searches_the_journal() {
    let server = serve(three_projects).await;
    let agent = Agent::named(&server, "Codex").await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory").await;
    browser.click(".write-note").await;
    browser.has("document.activeElement.id", json!("note-text")).await;
    browser.press("Ship on Fridays" + Key::Enter).await;
    browser.lists(".note-text", &["Ship on Fridays"]).await;
    browser.sees(".room", "15 / 2,000").await;
    browser.click(".memory-rows .discard").await;
    browser.click("dialog .danger").await;
    browser.sees(".empty", "No notes yet").await;
    browser.click(".chip[href$='past=true']").await;
    browser.click(".show-history").await;
    browser.click("dialog .undo").await;
    browser.sees(".empty", "No past notes").await;

    browser.click(".tabs a[href$='/tasks']").await;
    browser.click(".add-task").await;
    browser.has("document.activeElement.id", json!("task-title")).await;
    browser.submit_at_once("#task-title", "Fix the tides").await;
    browser.lists(".summary-line", &["Fix the tides"]).await;
    let id = id_in(&agent.call("tasks", json!({ "project": "kestrel" })).await, "t-");
    agent.call("claim_task", json!({ "taskId": id })).await;
    browser.sees(".memory-rows .tag", "Held by Codex").await;
    browser.click(".finish").await;
    browser.sees(".empty", "No unfinished tasks").await;

    browser.click(".tabs a[href$='/journal']").await;
    for summary in ["Moved the queue", "Read the tides"] {
        agent.call("log", json!({ "project": "kestrel", "summary": summary })).await;
    }
    browser.lists(".summary-line", &["Read the tides", "Moved the queue"]).await;
    browser.click("#search").await;
    browser.press("queue").await;
    browser.lists(".summary-line", &["Moved the queue"]).await;
    browser.finish().await;
}
