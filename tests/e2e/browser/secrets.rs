//! Committed keys, found by a real worker.

use hangar_tests::{TestServer, TestWorker};
use serde_json::json;
use thirtyfour::Key;

use super::signed_in;

/// Put together here, so that this repository holds no key.
fn key(prefix: [&str; 2], length: usize) -> String {
    let alphabet = b"aZ3bY7cX1dW9eV5fU2gT8hS4kR6mQ";
    let body = (0..length).map(|at| char::from(alphabet[(at * at + 3 * at) / 2 % alphabet.len()]));
    format!("{}_{}", prefix.join(""), body.collect::<String>())
}

#[tokio::test]
async fn a_key_is_found_in_files_and_in_history_then_dismissed_and_brought_back() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let (live, trial) = (key(["sk_", "live"], 32), key(["sk_", "test"], 24));
    laptop.pushed_repository("tide", &[("pay.js", &format!("const key = '{live}';\n"))]);
    laptop.commit("tide", &[("pay.js", &format!("\nconst key = '{trial}';\n"))], "Use a test key");
    let _worker = TestWorker::start(&laptop);
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/tide").await;
    browser.click("#more-actions").await;
    browser.click("dialog a[href^='/secrets']").await;
    browser.is_at("/secrets?project=tide").await;
    browser.lists(".finding .place", &["pay.js:2"]).await;
    browser.lists("#coverage dd", &["1", "1 of 1", "0 of 1"]).await;
    browser.sees(".advice", "Rotate first").await;

    browser.click("#check-history").await;
    browser.sees("#coverage div:last-child dd", "1 of 1").await;
    browser.lists(".asking", &[]).await;
    browser.lists(".finding .place", &["pay.js:1", "pay.js:2"]).await;
    browser.lists("#coverage dd", &["2", "1 of 1", "1 of 1"]).await;
    browser.sees(".finding:last-child", "not pushed").await;
    browser.click(".chip[href$='history=true']").await;
    browser.lists(".finding .tag", &["Critical", "Medium"]).await;
    browser.lists(".finding:first-child .facts .bad", &["pushed"]).await;
    browser.sees(".finding:last-child", "not pushed").await;
    for key in [&live, &trial] {
        browser.has(&format!("document.body.innerHTML.includes('{key}')"), json!(false)).await;
    }

    browser.click(".finding:first-child .dismiss").await;
    browser.click("#dismiss-reason").await;
    browser.press("Revoked today" + Key::Enter).await;
    browser.lists(".finding .tag", &["Medium"]).await;
    browser.click(".chip[href$='dismissed=true']").await;
    browser.lists(".reason bdi", &["Revoked today"]).await;
    browser.click(".undo").await;
    browser.sees(".empty", "No dismissed findings").await;
    browser.click(".chip[href$='history=true']").await;
    browser.lists(".finding .tag", &["Critical", "Medium"]).await;
    browser.finish().await;
}
