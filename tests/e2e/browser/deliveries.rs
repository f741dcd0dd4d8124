//! What an agent would get, what it got, and what it then did.

use hangar_tests::TestServer;
use serde_json::json;
use thirtyfour::Key;

use super::signed_in;
use super::studio::{CODEX_VERSION, Studio, allow_codex, hook_status, write_decision, write_note};
use crate::documents::{checkout, days_ago, scan, with};

#[tokio::test]
async fn a_note_follows_its_delivery_until_the_agents_record_shows_it_whole() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    write_note(&server, "Invoices are in euros", None).await;
    let browser = signed_in(&server, "viewer").await;
    browser.open("/projects/kestrel/notes").await;
    browser.lists(".tabs [aria-current]", &["Memory"]).await;
    browser.lists(".delivered", &["Not delivered yet."]).await;
    browser.sees(".room", "21 / 2,000").await;

    studio.start_session("unread").await;
    browser.sees(".delivered", "Hangar may not read its history.").await;
    allow_codex(&server).await;
    let offer = studio.start_session("read").await;
    browser.sees(".delivered", "has not been read").await;
    studio.sight("read", &offer, None).await;
    browser.sees(".delivered.good", "Last delivered to Codex on studio").await;
    browser.sees(".delivered.good", "arrived whole.").await;

    browser.click(".show-history").await;
    browser.lists(".rule-deliveries .tag", &["Arrived whole", "Unconfirmed"]).await;
    browser.click(".rule-deliveries .show-delivery").await;
    browser.lists(".exact", &[offer["text"].as_str().unwrap()]).await;
    // Only the upper dialog closes.
    browser.press(Key::Escape).await;
    browser.lists("dialog h2", &["History"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_delivery_that_was_cut_tells_which_rule_arrived() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    allow_codex(&server).await;
    write_note(&server, "Invoices are in euros", None).await;
    write_note(&server, "Never push to main", None).await;
    write_note(&server, "Never edit a migration", Some("db/**")).await;
    let browser = signed_in(&server, "viewer").await;
    browser.open("/projects/kestrel/memory?view=deliveries").await;
    browser.sees(".empty", "Nothing has been delivered yet").await;

    let offer = studio.start_session("cut").await;
    studio.sight("cut", &offer, Some("euros")).await;
    browser.lists("#delivered .tag", &["Arrived in part"]).await;
    browser.lists(".receipts dd", &["0", "1", "0", "0"]).await;
    browser.click(".show-delivery").await;
    browser.sees("dialog .rules li", "Invoices are in eurosArrived whole").await;
    browser.sees("dialog .rules li", "Never push to mainNot in its record").await;
    browser.lists(".left-out li", &["1 rule is for other paths, tasks or conditions."]).await;
    browser.finish().await;
}

#[tokio::test]
async fn the_preview_shows_a_start_an_edit_and_a_task_and_records_nothing() {
    let server = TestServer::start().await;
    Studio::join(&server).await;
    write_note(&server, "Invoices are in euros", None).await;
    write_note(&server, "Never edit a migration", Some("db/**")).await;
    write_decision(&server, json!({ "decision": "Refunds are credit notes" })).await;
    let browser = signed_in(&server, "viewer").await;
    let chosen = async |texts| browser.lists("#chosen p[dir]", texts).await;
    browser.open("/projects/kestrel/memory?view=preview").await;
    chosen(&["Invoices are in euros"]).await;
    browser.sees(".exact", "<owner_rules>").await;

    browser.click("#when-edit").await;
    browser.click("#preview-path").await;
    browser.press("dbx/1.sql" + Key::Enter).await;
    browser.sees(".callout", "No note is limited to this path").await;
    browser.press(Key::Control + "a").await;
    browser.press("db/1.sql" + Key::Enter).await;
    chosen(&["Never edit a migration"]).await;

    browser.click("#when-mcp").await;
    browser.submit_at_once("#preview-task", "Add refunds").await;
    browser.sees("#chosen li", "“refunds”").await;
    browser.sees(".exact", "Refunds are credit notes").await;
    assert_eq!(server.operator().get("/api/memory/deliveries").await.ok()["total"], 0);
    browser.finish().await;
}

#[tokio::test]
async fn a_session_appears_with_what_its_agent_did() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    let browser = signed_in(&server, "viewer").await;
    browser.open("/projects/kestrel/memory?view=sessions").await;
    browser.sees(".empty", "reads no agent’s history").await;
    allow_codex(&server).await;
    browser.sees(".empty", "Start an agent in this project").await;

    let facts = vec![
        json!({ "kind": "edit", "tool": "patch", "paths": ["src/bill.ts"], "outside": true, "change": "create" }),
        json!({ "kind": "command", "family": "test" }),
        json!({ "kind": "test_result", "outcome": "fail", "passed": 41, "failed": 2 }),
    ];
    studio.record("busy", facts).await;
    browser.lists(".session-tally span", &["1 edit", "1 command", "1 test run failed"]).await;
    browser.sees("#sessions li", CODEX_VERSION).await;
    browser.click(".show-session").await;
    let told = [
        "Createdsrc/bill.tsSomething outside the project",
        "Ran tests",
        "The tests failed41 passed2 failed",
    ];
    browser.lists(".happenings .grow", &told).await;
    browser.finish().await;
}

#[tokio::test]
async fn an_agent_known_from_its_history_is_told_from_one_that_signed() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    allow_codex(&server).await;
    let commit = |id: &str, agents: &[&str]| json!({ "id": id.repeat(40), "subject": "Bill", "author": "Dev", "email": "", "at": days_ago(1), "agents": agents });
    let commits = json!([commit("a", &[]), commit("b", &["claude"])]);
    let kestrel = with(checkout("/code/kestrel"), &[("git.recent_commits", commits)]);
    studio.desk.0.post("/api/ingest", &scan([kestrel])).await.ok();
    let browser = signed_in(&server, "viewer").await;
    browser.open("/projects/kestrel/activity").await;
    browser.lists(".commits .signature", &["Claude"]).await;
    studio.record("commits", vec![json!({ "kind": "commit", "id": "aaaaaaa" })]).await;
    browser.lists(".commits .signature", &["Codex, from its history", "Claude"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn no_view_of_memory_is_wider_than_a_small_phone() {
    let long = "unbroken".repeat(12);
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    allow_codex(&server).await;
    write_note(&server, &long, None).await;
    write_decision(&server, json!({ "decision": long, "conditions": long })).await;
    let broken = with(hook_status("codex", "broken"), &[("problem", json!(long))]);
    studio.put("/api/worker/hooks", json!({ "items": [broken] })).await;
    studio.sight("long", &studio.start_session("long").await, None).await;
    let edit = json!({ "kind": "edit", "tool": "edit", "paths": [long], "outside": false, "change": "modify" });
    studio.record("long", vec![edit]).await;
    let browser = signed_in(&server, "operator").await;
    let phone = json!({ "width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true });
    browser.devtools("Emulation.setDeviceMetricsOverride", phone).await;
    browser.evaluate("document.cookie = 'hangar_language=es'").await;

    let view = |name| format!("/projects/kestrel/memory?view={name}");
    let overflow =
        "[...document.querySelectorAll('html, dialog')].some(it => it.scrollWidth > 360)";
    for (address, button, content) in [
        (view("notes"), ".show-history", "dialog .show-delivery"),
        (view("decisions"), ".revise", "#part-conditions"),
        (view("preview"), "#when-start", ".exact"),
        (view("deliveries"), ".show-delivery", ".exact"),
        (view("sessions"), ".show-session", ".happenings"),
        (view("setup"), "#codex-1", ".verified"),
        ("/agents?view=history".into(), ".backfill", "#backfill-from"),
    ] {
        browser.open(&address).await;
        // Clear of the bar at the bottom.
        browser.find(button).await.scroll_into_view().await.unwrap();
        browser.click(button).await;
        browser.find(content).await;
        assert_eq!(browser.evaluate(overflow).await, false, "{address}");
        if button == "#codex-1" {
            browser.has("document.querySelector('dialog')?.scrollTop", json!(0)).await;
        }
    }
    browser.finish().await;
}
