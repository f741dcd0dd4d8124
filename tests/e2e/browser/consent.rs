//! Allowing agents' histories to be read, and reading older history.

use hangar_tests::TestServer;
use serde_json::{Value, json};

use super::signed_in;
use super::studio::{Studio, allow_codex};

async fn codex_consent(server: &TestServer) -> Value {
    let list = server.operator().get("/api/memory/consent").await.ok();
    list["items"].as_array().unwrap().iter().find(|it| it["agent"] == "codex").unwrap().clone()
}

#[tokio::test]
async fn a_notice_comes_before_each_grant_and_a_projects_own_setting_wins() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    let size = json!({ "agent": "codex", "size": { "files": 12, "bytes": 3_000_000 } });
    studio.put("/api/worker/sources", json!({ "items": [size] })).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/agents?view=history").await;
    browser.sees(".codex", "in 12 files on studio").await;

    browser.click("#codex-1").await;
    let headings = ["Read", "Sent to your server", "Never sent", "Cost", "Kept", "To stop"];
    browser.lists(".consent-notice dt", &headings).await;
    assert!(!browser.text(".consent-notice").await.contains("Which project files"));
    assert_eq!(codex_consent(&server).await["allowed_at"], Value::Null);
    browser.click("dialog .primary").await;
    browser.lists(".codex [aria-pressed=true]", &["Receipts only"]).await;
    assert_eq!(codex_consent(&server).await["capture"], 1);

    browser.click(".allow-all").await;
    browser.sees("dialog h2", "Read the history of Codex in all projects?").await;
    browser.sees(".consent-notice", "Which project files").await;
    browser.click("dialog .primary").await;
    browser.lists(".codex [aria-pressed=true]", &["Receipts and activity"]).await;

    browser.open("/projects/kestrel/memory?view=setup").await;
    browser.click("#codex-0").await;
    browser.click("dialog .primary").await;
    browser.lists(".histories .codex .tag", &["Off"]).await;
    let consent = codex_consent(&server).await;
    assert_eq!([&consent["capture"], &consent["projects"][0]["capture"]], [2, 0]);
    // Following the setting for all has the history read again.
    browser.click("#codex-follow").await;
    browser.sees(".consent-notice", "Which project files").await;
    browser.click("dialog .primary").await;
    browser.lists(".histories .codex .tag", &["Receipts and activity"]).await;

    browser.click(".memory a[href='/agents?view=history']").await;
    browser.click(".codex .revoke").await;
    browser.click("dialog .danger").await;
    browser.lists(".codex :is(.tag, [aria-pressed=true])", &["May not be read", "Off"]).await;
    browser.open("/audit-log").await;
    for operation in ["Reading allowed", "Reading revoked", "Reading set as for all projects"] {
        browser.sees(".audit-rows strong", operation).await;
    }
    browser.finish().await;
}

#[tokio::test]
async fn older_history_is_read_only_as_it_was_previewed() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    studio.allow(&["read"]).await;
    allow_codex(&server).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/agents?view=history").await;
    browser.sees(".sidebar .machine", "studio").await;
    browser.click(".backfill").await;
    let preview = async |id: &str| {
        browser.click("dialog [type=submit]").await;
        let plan = json!({ "id": id, "sessions": 4, "bytes": 2_000_000, "model_calls": 0 });
        let task = studio.do_job(json!({ "kind": "backfill_preview", "plan": plan })).await;
        assert_eq!(task["plan"], Value::Null);
        browser.lists("#backfill-confirm", &["Read 4 sessions"]).await;
        task["range"].clone()
    };
    assert_eq!(preview("0a1b").await["project"], Value::Null);

    browser.choose("#backfill-project", "kestrel").await;
    browser.lists("#backfill-confirm", &[]).await;
    let range = preview("2c3d").await;
    assert_eq!([&range["agent"], &range["project"]], ["codex", "kestrel"]);
    browser.click("#backfill-confirm").await;
    let read = json!({ "sessions": 4, "bytes": 2_000_000, "facts": 310 });
    let task = studio.do_job(json!({ "kind": "backfill", "read": read })).await;
    assert_eq!(task, json!({ "kind": "backfill", "range": range, "plan": "2c3d" }));
    browser.sees("dialog .job", "Events found: 310.").await;
    browser.finish().await;
}
