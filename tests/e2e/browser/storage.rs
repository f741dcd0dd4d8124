//! Deletions, the quarantine, the quota, export and import, and backups.

use std::fs;
use std::path::{Path, PathBuf};

use hangar_tests::{TestServer, eventually};
use serde_json::json;
use thirtyfour::Key;

use super::studio::{Studio, allow_codex, write_note};
use super::{Browser, serve, signed_in, three_projects};
use crate::memory::Agent;

const SECRET: &str = "The staging door code is heron";

/// Presses a link, and waits for the file that it brings.
async fn download(browser: &Browser, link: &str, folder: &Path) -> PathBuf {
    fs::create_dir(folder).unwrap();
    let behavior = json!({ "behavior": "allow", "downloadPath": folder });
    browser.devtools("Browser.setDownloadBehavior", behavior).await;
    browser.click(link).await;
    eventually("the download to end", || {
        let file = fs::read_dir(folder).unwrap().next()?.unwrap().path();
        let name = file.file_name()?.to_str()?;
        (!name.starts_with('.') && !name.ends_with(".crdownload")).then_some(file)
    })
}

pub async fn pick(browser: &Browser, input: &str, file: &Path) {
    browser.find(input).await.send_keys(file.to_str().unwrap()).await.unwrap();
}

async fn purge_first_note(browser: &Browser) {
    browser.open("/projects/kestrel/memory").await;
    browser.click(".forget").await;
    browser.click("#forget-purge").await;
    browser.sees(".beyond", "still holds the text").await;
    browser.click("dialog .danger").await;
    browser.lists("dialog", &[]).await;
}

/// Starts the server again without its deletion journal. Returns its path, and where it now is.
async fn lose_journal(server: &mut TestServer) -> (PathBuf, PathBuf) {
    let status = server.operator().get("/api/memory/quarantine").await.ok();
    let (file, aside) = (status["file"].as_str().unwrap().into(), server.host.root.join("aside"));
    server.kill();
    fs::rename(&file, &aside).unwrap();
    server.revive();
    (file, aside)
}

#[tokio::test]
async fn a_note_is_withdrawn_then_purged_each_after_a_preview() {
    let server = serve(three_projects).await;
    write_note(&server, SECRET, None).await;
    server.operator().post("/api/backups", &json!({})).await.ok();
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory").await;
    browser.click(".forget").await;
    browser.sees(".covered", &format!("1 noteNote {SECRET}")).await;
    browser.sees("dialog .danger", "Withdraw for good").await;
    browser.click("dialog .danger").await;
    browser.sees(".empty", "No notes yet").await;

    browser.click(".chip[href$='past=true']").await;
    browser.lists(".memory-rows :is(.note-text, .tag)", &[SECRET, "Withdrawn"]).await;
    browser.click(".forget").await;
    browser.lists(".options strong", &["Purge"]).await;
    browser.sees(".beyond", "on the server still hold").await;
    browser.click("dialog .danger").await;
    browser.lists(".memory-rows :is(.note-text, .tag)", &["Its text was purged.", "Purged"]).await;
    browser.click(".show-history").await;
    browser.sees("dialog .lines", "Purged").await;
    browser.lists(".undo, .forget", &[]).await;

    browser.open("/storage?view=deletions").await;
    browser.lists("#deletions strong", &["Purged: 1 note", "Withdrawn: 1 note"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_withdrawn_journal_entry_is_purged_from_its_receipt() {
    let server = serve(three_projects).await;
    let agent = Agent::named(&server, "Codex").await;
    agent.call("log", json!({ "project": "kestrel", "summary": SECRET })).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/journal").await;
    browser.click(".forget").await;
    browser.sees(".covered", SECRET).await;
    browser.click("dialog .danger").await;
    browser.sees(".empty", "The journal is empty").await;

    browser.open("/storage?view=deletions").await;
    browser.click(".purge").await;
    browser.sees(".covered", "1 journal entry").await;
    browser.click("dialog .danger").await;
    browser.sees("#deletions strong", "Purged: 1 journal entry").await;
    browser.click(".purge").await;
    browser.sees("dialog .callout", "nothing left").await;
    browser.finish().await;
}

#[tokio::test]
async fn one_session_is_purged_and_then_all_that_was_read_from_its_agent() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    allow_codex(&server).await;
    for session in ["first", "second", "third"] {
        studio.record(session, vec![json!({ "kind": "command", "family": "test" })]).await;
    }
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory?view=sessions").await;
    browser.click("#sessions .forget").await;
    browser.click("#forget-purge").await;
    browser.sees(".beyond", "1 session is still in its agent’s own history").await;
    browser.click("dialog .danger").await;
    browser.lists(".session-tally", &["1 command", "1 command"]).await;

    browser.open("/agents?view=history").await;
    browser.click(".codex .forget-source").await;
    browser.sees(".covered", "2 sessions").await;
    browser.click("dialog .danger").await;
    browser.sees("dialog .callout", "Withdrawn: 2 sessions").await;
    browser.open("/projects/kestrel/memory?view=sessions").await;
    browser.find(".empty").await;
    browser.finish().await;
}

#[tokio::test]
async fn a_projects_memory_is_previewed_again_if_it_changed_meanwhile() {
    let server = serve(three_projects).await;
    write_note(&server, SECRET, None).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory?view=storage").await;
    browser.click(".forget-project").await;
    browser.lists(".covered strong", &["1 note"]).await;
    write_note(&server, "Ship on Fridays", None).await;
    browser.click("dialog .danger").await;
    browser.sees("dialog .inline-error", "nothing was deleted").await;
    browser.lists(".covered strong", &["2 notes"]).await;
    browser.click("dialog .danger").await;
    browser.sees("dialog .callout", "Withdrawn: 2 notes").await;
    browser.has("document.activeElement.textContent", json!("Close")).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_quarantine_ends_when_the_journal_is_put_back_or_given_up() {
    let mut server = serve(three_projects).await;
    write_note(&server, SECRET, None).await;
    let browser = signed_in(&server, "operator").await;
    purge_first_note(&browser).await;
    write_note(&server, "Ship on Fridays", None).await;

    let (file, aside) = lose_journal(&mut server).await;
    browser.open("/machines").await;
    browser.sees(".banner", "in quarantine").await;
    browser.click(".banner a").await;
    browser.sees("#quarantine-cause", "The journal is not there").await;
    browser.sees(".way code", file.to_str().unwrap()).await;
    let viewer = signed_in(&server, "viewer").await;
    viewer.click(".banner a").await;
    viewer.sees(".quarantine", "Only an operator").await;
    viewer.lists("main button", &[]).await;
    viewer.finish().await;

    fs::rename(&aside, &file).unwrap();
    browser.evaluate("document.querySelector('.look-again')?.click()").await;
    browser.click(".reconcile").await;
    browser.sees(".empty", "not in quarantine").await;

    lose_journal(&mut server).await;
    browser.open("/quarantine").await;
    browser.click(".accept-unknown").await;
    browser.click("dialog .danger").await;
    browser.sees(".empty", "not in quarantine").await;
    browser.click("nav a[href='/inbox']").await;
    browser.lists("h1, .banner", &["Inbox"]).await;
    let agent = Agent::named(&server, "Codex").await;
    let brief = agent.call("context", json!({ "project": "kestrel" })).await;
    assert!(brief.contains("Fridays") && !brief.contains("heron"), "{brief}");
    browser.finish().await;
}

#[tokio::test]
async fn a_full_quota_is_told_on_every_screen_until_its_limit_is_raised() {
    let server = serve(three_projects).await;
    write_note(&server, &"Keep it short. ".repeat(20), None).await;
    let browser = signed_in(&server, "operator").await;
    browser.click("nav a[href='/storage']").await;
    browser.sees("#catalog-usage", "256\u{a0}MiB").await;
    browser.click(".change-limits").await;
    browser.submit_at_once("#project_limit", "0").await;
    browser.find("dialog .inline-error").await;
    browser.submit_at_once("#project_limit", "0.0001").await;
    browser.lists("#project-usage :is(a, .tag)", &["kestrel", "Full"]).await;

    browser.click("nav a[href='/inbox']").await;
    browser.sees(".banner", "reached a limit").await;
    browser.click(".banner a").await;
    browser.click(".change-limits").await;
    browser.submit_at_once("#project_limit", "8").await;
    browser.sees("#project-usage .figure", "8\u{a0}MiB").await;
    browser.lists(".banner", &[]).await;
    browser.finish().await;

    let viewer = signed_in(&server, "viewer").await;
    viewer.open("/storage?view=backups").await;
    viewer.find("#catalog-usage").await;
    viewer.lists("main :is(.button, .views a)", &["Memory", "Deletions"]).await;
    viewer.finish().await;
}

#[tokio::test]
async fn an_export_is_imported_into_another_project_only_once_confirmed() {
    let server = serve(three_projects).await;
    write_note(&server, "Ship on Fridays", None).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel/memory?view=storage").await;
    let file = download(&browser, "#export", &server.host.root.join("downloads")).await;

    browser.open("/projects/oven-timer/memory?view=storage").await;
    let other = server.host.root.join("other.json");
    fs::write(&other, "[1, 2").unwrap();
    pick(&browser, "#import", &other).await;
    browser.find("dialog .inline-error").await;
    browser.find("dialog .primary[aria-disabled]").await;
    browser.click("dialog .icon-button").await;

    pick(&browser, "#import", &file).await;
    browser.lists(".covered strong", &["1 note"]).await;
    assert_eq!(server.operator().get("/api/notes?project=oven-timer").await.ok()["total"], 0);
    browser.click("dialog .primary").await;
    browser.sees("dialog .callout", "was imported").await;
    browser.press(Key::Enter).await;
    browser.lists("dialog", &[]).await;
    pick(&browser, "#import", &file).await;
    browser.sees(".retained", "1 item is here already").await;
    browser.open("/projects/oven-timer/memory").await;
    browser.lists(".note-text", &["Ship on Fridays"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_downloaded_backup_is_uploaded_and_restored_without_what_was_purged_since() {
    let server = serve(three_projects).await;
    write_note(&server, SECRET, None).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/storage?view=backups").await;
    browser.click("#take-backup").await;
    let folder = server.host.root.join("downloads");
    let file = download(&browser, "#backups .manual .download", &folder).await;
    browser.click("#backups .manual .delete").await;
    browser.click("dialog .danger").await;
    browser.lists("#backups .manual", &[]).await;

    purge_first_note(&browser).await;
    write_note(&server, "Written after the backup", None).await;
    browser.open("/storage?view=backups").await;
    let (bytes, cut) = (fs::read(&file).unwrap(), folder.join("cut"));
    fs::write(&cut, &bytes[..bytes.len() / 2]).unwrap();
    pick(&browser, "#upload-backup", &cut).await;
    browser.find(".storage .inline-error").await;
    pick(&browser, "#upload-backup", &file).await;
    browser.click("#backups .uploaded .restore").await;
    browser.sees("dialog .contents", "Projects3").await;
    browser.sees("dialog code", "hangar signin").await;
    browser.click("dialog .danger").await;
    browser.sees("dialog", "1 later deletion was done again").await;
    browser.click("#close-done").await;
    browser.sees("#backups .tag", "Before a restore").await;

    browser.open("/projects/kestrel/memory").await;
    browser.sees(".empty", "No notes yet").await;
    browser.click(".chip[href$='past=true']").await;
    browser.lists(".note-text", &["Its text was purged."]).await;
    browser.finish().await;
}
