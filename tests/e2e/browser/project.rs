//! A project's page, and its unbacked work.

use std::fs;

use serde_json::json;
use thirtyfour::Key;

use super::{serve, signed_in, three_projects};

#[tokio::test]
async fn a_sign_in_link_leads_to_a_projects_page() {
    let server = serve(three_projects).await;
    let browser = signed_in(&server, "operator").await;
    browser.lists(".badge", &["2"]).await;
    browser.sees(".tile", "1 unpushed commit on laptop").await;

    browser.click("#projects a[href='/projects/kestrel']").await;
    browser.sees(".project-header", "Shift planner for small restaurants").await;
    browser.has("document.title", json!("kestrel · Hangar")).await;
    browser.lists(".unbacked .command code", &["git push origin main"]).await;
    browser.sees(".legend", "TypeScript").await;
    browser.lists(".ranking .key", &["Claude1", "Unsigned1"]).await;

    browser.click(".tabs a[href$=activity]").await;
    browser.is_at("/projects/kestrel/activity").await;
    browser.driver.refresh().await.unwrap();
    browser.lists(".commits .subject", &["Add billing", "Start kestrel"]).await;
    browser.lists("tbody td", &["2", "1", "0", "0"]).await;

    browser.open("/projects/zeppelin").await;
    browser.sees(".empty", "no project “zeppelin”").await;
    browser.finish().await;
}

#[tokio::test]
async fn a_remedy_is_copied_with_or_without_the_clipboard_api() {
    let server = serve(three_projects).await;
    let risks = server.operator().get("/api/risks").await.ok();
    let command = |index: usize| risks["items"][index]["risks"][0]["remedy"]["command"].clone();
    let browser = signed_in(&server, "viewer").await;
    browser.click("nav a[href='/at-risk']").await;
    browser.lists(".at-risk h3", &["oven-timer", "kestrel"]).await;
    browser.sees(".at-risk code", "git init").await;

    let paste = if cfg!(target_os = "macos") { Key::Meta + "v" } else { Key::Control + "v" };
    for index in 0..2 {
        let button = format!(".at-risk:nth-of-type({}) button", index + 1);
        browser.click(&button).await;
        browser.sees(&button, "Copied").await;
        browser.click("#open-palette").await;
        browser.press(paste.to_string()).await;
        browser.has("document.activeElement.value", command(index)).await;
        browser.press(Key::Escape).await;
        // As on plain HTTP.
        browser.evaluate("delete Navigator.prototype.clipboard").await;
    }

    browser.click(".toolbar a[href$=low]").await;
    browser.sees(".empty", "Nothing matches").await;
    browser.finish().await;
}

#[tokio::test]
async fn what_could_not_be_read_is_unknown_and_not_zero() {
    let server = serve(|machine| {
        let objects = machine.pushed_repository("ruin", &[("a.rs", "")]).join(".git/objects");
        fs::rename(&objects, machine.root.join("lost")).unwrap();
        fs::create_dir(&objects).unwrap();
    })
    .await;
    let browser = signed_in(&server, "viewer").await;
    browser.click("#projects a").await;
    browser.sees(".project-header", "Backup unknown").await;
    browser.sees(".problems", "Unreadable repository").await;
    browser.sees(".lines > div", "CommitsUnknown").await;
    browser.click("nav a[href='/at-risk']").await;
    browser.lists(".risk-group h2", &["Unknown"]).await;
    browser.finish().await;
}
