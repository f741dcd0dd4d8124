//! The owner's commands.

use serde_json::json;

use super::{KESTREL, id_in, never_says, says, two_projects};
use crate::documents::column;

#[tokio::test]
async fn proposals_and_notes_from_the_terminal() {
    let (catalog, agent) = two_projects().await;
    let owner = catalog.operator();
    let run = |args: &[&str]| owner.hangar(args).success().stdout;
    says(&run(&["approvals"]), "No proposal is waiting");
    let own = id_in(&run(&["notes", "add", "Invoices are in euros", "--project", "kest"]), "n-");
    owner.hangar(&["notes", "add", "Which project?"]).failure(2, "--project");
    let (kept, dropped) = (
        agent.propose("kestrel", "Invoices are in cents").await,
        agent.propose("tidewatch", "No").await,
    );
    says(&run(&["approvals", "list"]), &format!("like {own}: Invoices are in euros"));
    assert_eq!(
        column(&owner.json(&["approvals", "list"]), "text"),
        ["Invoices are in cents", "No"]
    );

    owner.hangar(&["approvals", "approve", &kept, "--revision", "2"]).failure(2, "has changed");
    owner.hangar(&["approvals", "approve", "n-absent"]).failure(1, "No note has the id");
    says(
        &run(&["approvals", "approve", &kept, "--replaces", &own, "--where", "billing/"]),
        "only in billing/**",
    );
    run(&["approvals", "reject", &dropped]);
    assert_eq!(owner.json(&["approvals", "list"]), json!([]));
    says(&run(&["notes", "list", "--project", "kestrel"]), "0 of 2000 characters, 1 of 30");
    says(&run(&["notes", "show", &kept]), "It took the place of:");
    says(&run(&["notes", "undo", &dropped]), "is proposed");

    run(&["notes", "change", &kept, "--where", "", "--everywhere"]);
    says(&agent.context("tidewatch").await, "cents");
    run(&["notes", "discard", &kept]);
    assert_eq!(column(&owner.json(&["notes", "list", "--past"]), "id"), [&kept, &own]);
    says(&run(&["audit-log", "list", "--target", &kept]), "note.discard");
}

#[tokio::test]
async fn tasks_and_the_journal_from_the_terminal() {
    let (catalog, agent) = two_projects().await;
    let owner = catalog.operator();
    let run = |args: &[&str]| owner.hangar(args).success().stdout;
    let id = id_in(
        &run(&["tasks", "add", "Fix tides", "--project", "kestrel", "--description", "Late"]),
        "t-",
    );
    agent.call("claim_task", json!({ "taskId": id })).await;
    says(&run(&["tasks"]), "held by Codex");
    says(&run(&["tasks", "change", &id, "--title", "Fix the tides"]), "Fix the tides");
    says(&run(&["tasks", "done", &id, "--result", "By hand"]), "done by you");
    assert_eq!(column(&owner.json(&["tasks", "list", "--closed"]), "result"), ["By hand"]);
    assert_eq!(owner.json(&["tasks", "reopen", &id])["state"], "open");
    assert_eq!(owner.json(&["tasks", "discard", &id])["state"], "discarded");

    agent
        .call(
            "log",
            json!({ "path": KESTREL, "summary": "Moved the queue", "details": "For speed" }),
        )
        .await;
    agent.call("log", json!({ "path": KESTREL, "summary": "The queue moved" })).await;
    let found = run(&["journal", "moved the", "--verbose"]);
    says(&found, "For speed");
    never_says(&found, "The queue moved");
    says(&run(&["journal", "queue", "moved", "--limit", "1"]), "2 in all");
}
