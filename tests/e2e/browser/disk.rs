//! Disk use, cleaning, unused assets and rescues, with a real worker.

use std::fs;

use hangar_tests::{TestServer, TestWorker};
use serde_json::{Value, json};

use super::signed_in;

#[tokio::test]
async fn clean_needs_consent_and_deletes_only_the_folders_left_ticked() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let sources = [
        ("package.json", r#"{"name":"kestrel"}"#),
        ("package-lock.json", "{}"),
        (".gitignore", "node_modules\ndist\n"),
    ];
    let project = laptop.pushed_repository("kestrel", &sources);
    let large = "x".repeat(200_000);
    laptop.write("kestrel", &[("node_modules/ms/index.js", &large), ("dist/app.js", "1")]);
    for name in ["tidy", "busy"] {
        let (branch, folder) = (format!("claude/{name}"), laptop.home.join(name));
        laptop.git(&project, &["worktree", "add", "-qb", &branch, folder.to_str().unwrap()]);
    }
    fs::write(laptop.home.join("busy/notes.md"), "Only here\n").unwrap();
    let _worker = TestWorker::start(&laptop);
    let browser = signed_in(&server, "operator").await;
    browser.click("nav a[href='/disk']").await;
    browser.sees(".empty", "Not measured yet").await;
    browser.click("#measure").await;
    browser.sees("#disk .answer", "2 regenerable folders").await;
    browser.sees(".worktrees summary", "1 with unbacked work").await;

    browser.open("/projects/kestrel/disk").await;
    browser.lists(".regenerable .path", &["node_modules", "dist"]).await;
    browser.sees(".regenerable li", "Comes back with npm").await;
    browser.sees(".worktree:has(.warn):not(:has(.command))", "1 untracked file").await;
    browser.sees(".worktree:has(.good) .chip", "Claude").await;
    browser.sees(".worktree:has(.good) .command", "worktree remove").await;

    browser.click(".clean").await;
    browser.sees("dialog code", "hangar machine allow write").await;
    laptop.hangar(&["machine", "allow", "write", "--yes"]).success();
    browser.sees("dialog .callout", "more than a build made").await;
    browser.click(".doomed li:last-child input").await;
    browser.lists("dialog .callout", &[]).await;
    browser.click("dialog .danger").await;
    browser.sees(".sent", "1 folder deleted").await;
    assert!(!project.join("node_modules").exists() && project.join("dist/app.js").exists());
    browser.lists(".regenerable .path", &["dist"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn unused_assets_are_listed_largest_first_and_a_viewer_only_reads_them() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let large = "x".repeat(5000);
    let files = [
        ("app.js", "show('img/logo.png'); show(`flags/${code}.png`);\n"),
        ("img/logo.png", "x"),
        ("img/banner.png", "xx"),
        ("sounds/chime.mp3", &large),
        ("flags/es.png", "x"),
    ];
    laptop.repository("kestrel", &files);
    let _worker = TestWorker::start(&laptop);
    let browser = signed_in(&server, "operator").await;
    browser.click("nav a[href='/unused-assets']").await;
    browser.sees(".empty", "Not checked yet").await;
    browser.click("#check-assets").await;
    browser.lists(".unused .path", &["sounds/chime.mp3", "img/banner.png"]).await;
    browser.finish().await;

    let browser = signed_in(&server, "viewer").await;
    browser.open("/unused-assets").await;
    browser.lists("#asset-totals dd", &["2", "5\u{a0}kB", "1 of 1"]).await;
    browser.click(".exempt summary").await;
    browser.sees(".exempt li", "flags").await;
    browser.lists("main button", &[]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_rescue_asks_for_a_folder_then_shows_its_file_and_how_to_restore_it() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    laptop.repository("tide", &[("main.rs", "fn main() {}\n"), (".gitignore", "local.db\n")]);
    laptop.write("tide", &[("notes.md", "Only here\n"), ("local.db", "1")]);
    laptop.hangar(&["machine", "allow", "write", "--yes"]).success();
    let _worker = TestWorker::start(&laptop);
    let browser = signed_in(&server, "operator").await;
    browser.open("/at-risk").await;
    browser.click(".rescue").await;
    browser.sees(".sent code", "hangar machine rescue-folder DIR").await;

    let folder = laptop.home.join("rescues");
    fs::create_dir(&folder).unwrap();
    let settings = laptop.home.join(".hangar/config.json");
    let mut config: Value = serde_json::from_slice(&fs::read(&settings).unwrap()).unwrap();
    config["rescue_folder"] = json!(folder);
    fs::write(settings.with_extension("new"), config.to_string()).unwrap();
    fs::rename(settings.with_extension("new"), settings).unwrap();
    browser.open("/projects/tide").await;
    browser.click(".unbacked .rescue").await;
    browser.sees(".rescued", "1 branch and 1 untracked file").await;
    browser.sees(".left-out li", "local.db").await;
    let file = browser.text(".rescued > .path").await;
    assert!(fs::canonicalize(&file).unwrap().starts_with(folder.canonicalize().unwrap()));
    browser.sees(".rescued .command", "git ").await;
    browser.finish().await;
}
