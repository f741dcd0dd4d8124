//! What is verified of each agent's hooks, and the buttons that install them.

use hangar_tests::TestServer;
use serde_json::json;

use super::signed_in;
use super::studio::{CODEX_VERSION, Studio, allow_codex, hook_status};
use crate::documents::{days_ago, with};

#[tokio::test]
async fn each_of_the_three_things_is_verified_by_itself() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    let misses = [("misses", json!(3)), ("last_miss_at", json!(days_ago(2)))];
    let gemini = with(hook_status("gemini", "installed"), &misses);
    let items = [hook_status("codex", "awaiting_trust"), gemini];
    studio.put("/api/worker/hooks", json!({ "items": items })).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/agents").await;
    browser.click(".tabs a[href$=hooks]").await;
    let unread = "Not checkedHangar may not read its history.";
    browser.lists(".codex [data-label]", &["Waiting for your trust", "Not yet", unread]).await;
    browser.sees(".codex .troubles", "type /hooks").await;
    browser.sees(".gemini", "Cannot be verified").await;
    browser.sees(".gemini .troubles", "no answer 3 times").await;

    allow_codex(&server).await;
    let offer = studio.start_session("first").await;
    browser.find(".codex [data-label='Seen calling'] .good").await;
    browser.sees(".codex [data-label='Arrival verified']", "Not yet").await;
    studio.sight("first", &offer, None).await;
    browser.sees(".codex [data-label='Arrival verified'] .good", CODEX_VERSION).await;
    browser.lists(".receipts dd", &["1", "0", "0", "0"]).await;
    browser.finish().await;

    let viewer = signed_in(&server, "viewer").await;
    viewer.open("/projects/kestrel/memory?view=setup").await;
    viewer.sees(".verified .codex", CODEX_VERSION).await;
    viewer.sees(".histories .codex .tag", "Receipts and activity").await;
    viewer.lists(".memory :is(button, a[href^='/agents'])", &[]).await;
    viewer.finish().await;
}

#[tokio::test]
async fn hooks_are_installed_and_removed_once_the_machine_allows_it() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    studio.allow(&["read"]).await;
    let report = |state| json!({ "items": [hook_status("claude-code", state)] });
    studio.put("/api/worker/hooks", report("not_installed")).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory?view=setup").await;
    browser.click(".verified .install").await;
    browser.sees("dialog code", "hangar machine allow write").await;
    studio.allow(&["read", "write"]).await;
    browser.lists("dialog", &[]).await;

    for (action, state, name) in
        [("install", "installed", "Installed"), ("remove", "not_installed", "Not installed")]
    {
        browser.click(&format!(".verified .{action}")).await;
        let task = studio.do_job(with(report(state), &[("kind", json!("hooks"))])).await;
        assert_eq!(task, json!({ "kind": "hooks", "action": action, "agent": "claude-code" }));
        studio.put("/api/worker/hooks", report(state)).await;
        browser.sees(".machine-hooks .job", &format!("Claude Code: {name}")).await;
        browser.lists("[data-label=Hooks]", &[name]).await;
    }

    browser.click("#commit-hooks .install").await;
    let status = json!({ "state": "blocked", "file": "post-commit", "problem": "It is husky's" });
    let task = studio.do_job(json!({ "kind": "commit_hook", "status": status })).await;
    assert_eq!(task, json!({ "kind": "commit_hook", "action": "install" }));
    browser.sees("#commit-hooks .job .warn", "post-commit: BlockedIt is husky's").await;
    browser.finish().await;
}
