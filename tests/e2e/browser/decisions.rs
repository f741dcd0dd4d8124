//! A project's decisions.

use serde_json::json;
use thirtyfour::Key;

use super::studio::write_decision;
use super::{serve, signed_in, three_projects};

const DECISIONS: &str = "/projects/kestrel/memory?view=decisions";
const HEADLINES: &str = ".memory-rows > li > .grow > .note-text";

#[tokio::test]
async fn a_decision_is_written_by_keyboard_revised_dismissed_and_restored() {
    let server = serve(three_projects).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory").await;
    browser.click(".views a[href$=decisions]").await;
    browser.sees(".empty", "No decisions yet").await;
    browser.click(".write-decision").await;
    browser.has("document.activeElement.id", json!("part-decision")).await;
    browser.press("Keep prices in cents" + Key::Tab).await;
    browser.press("Floats round badly" + Key::Tab).await;
    browser.press(Key::Enter + Key::Tab).await;
    browser.has("document.activeElement.id", json!("part-conditions")).await;
    browser.press("The currency has cents").await;
    browser.click("dialog [type=submit]").await;
    browser.lists(".parts dd", &["Floats round badly", "The currency has cents"]).await;
    browser.lists(".memory-rows .tag", &["Conditional"]).await;

    // A part that is emptied goes.
    browser.click(".revise").await;
    browser.has("document.activeElement.value", json!("Keep prices in cents")).await;
    browser.press(Key::Control + Key::End).await;
    browser.press(", always").await;
    browser.click("#part-conditions").await;
    browser.press(Key::Control + "a").await;
    browser.press(Key::Backspace).await;
    browser.click("dialog [type=submit]").await;
    browser.lists(HEADLINES, &["Keep prices in cents, always"]).await;
    browser.lists(".parts dd, .memory-rows .tag", &["Floats round badly"]).await;
    browser.click(".show-history").await;
    browser.sees("dialog .relatives", "Keep prices in centsRevised").await;
    browser.click("dialog .icon-button").await;

    browser.click(".memory-rows .dismiss").await;
    browser.click("dialog .danger").await;
    browser.sees(".empty", "No decisions yet").await;
    browser.click(".chip[href$='past=true']").await;
    browser.sees(".memory-rows .tag", "Dismissed").await;
    browser.click(".memory-rows .restore").await;
    browser.lists(HEADLINES, &["Keep prices in cents"]).await;

    browser.open("/audit-log").await;
    let operations =
        ["Decision restored", "Decision dismissed", "Decision revised", "Decision written"];
    for operation in operations {
        browser.sees(".audit-rows strong", operation).await;
    }
    browser.click(".audit-rows button").await;
    browser.sees("dialog .note-text", "Keep prices in cents").await;
    browser.finish().await;
}

#[tokio::test]
async fn what_was_typed_survives_a_revision_made_elsewhere() {
    let server = serve(three_projects).await;
    let id = write_decision(&server, json!({ "decision": "Deploy weekly" })).await;
    let browser = signed_in(&server, "operator").await;
    browser.open(DECISIONS).await;
    browser.click(".revise").await;
    browser.find("#part-rationale").await;

    let change = json!({ "parts": { "decision": "Deploy daily" } });
    server.operator().post(&format!("/api/decisions/{id}/revise"), &change).await.ok();
    browser.submit_at_once("#part-rationale", "Reviews take days").await;
    browser.sees(".overtaken", "It now says “Deploy daily”").await;
    browser.click(".overtaken button").await;
    browser.lists(".overtaken", &[]).await;
    browser.click("dialog [type=submit]").await;
    browser
        .lists(".memory-rows :is(.note-text, dd)", &["Deploy weekly", "Reviews take days"])
        .await;
    browser.finish().await;
}

#[tokio::test]
async fn a_viewer_searches_them_with_those_for_all_projects_and_changes_none() {
    let server = serve(three_projects).await;
    write_decision(&server, json!({ "decision": "Use Postgres", "rationale": "It has queues" }))
        .await;
    let shared = json!({ "everywhere": true, "parts": { "goal": "Short releases" } });
    server.operator().post("/api/decisions", &shared).await.ok();
    let browser = signed_in(&server, "viewer").await;
    browser.open(DECISIONS).await;
    browser.lists(HEADLINES, &["Short releases", "Use Postgres"]).await;
    browser.lists(".memory-rows .tag", &["All projects"]).await;
    browser.lists(".memory button", &["History", "History"]).await;
    browser.click("#search").await;
    browser.press("queues").await;
    browser.is_at(&format!("{DECISIONS}&q=queues")).await;
    browser.lists(HEADLINES, &["Use Postgres"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_version_made_active_behind_the_log_is_a_conflict_until_it_is_dismissed() {
    let server = serve(three_projects).await;
    let id = write_decision(&server, json!({ "decision": "Deploy weekly" })).await;
    let change = json!({ "parts": { "decision": "Deploy daily" } });
    server.operator().post(&format!("/api/decisions/{id}/revise"), &change).await.ok();
    let database = server.database.connect().await;
    database.batch_execute("UPDATE decisions SET state = 'active'").await.unwrap();
    let browser = signed_in(&server, "operator").await;
    browser.open("/audit-log").await;
    browser.click("#verify").await;
    browser.sees("#verdict", &format!("The decision {id} is marked active")).await;

    browser.open(DECISIONS).await;
    browser
        .lists(".memory-rows :is(.tag, .revise)", &["In conflict", "Unverified", "In conflict"])
        .await;
    browser.click(".memory-rows > li:last-child .dismiss").await;
    browser.click("dialog .danger").await;
    browser.lists(".memory-rows :is(.note-text, .tag, .revise)", &["Deploy daily", "Revise"]).await;
    browser.finish().await;
}
