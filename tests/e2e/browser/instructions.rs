//! A project's Instructions tab, with a real worker.

use std::fs;

use hangar_tests::{TestServer, TestWorker};

use super::signed_in;
use crate::instructions::shop;

#[tokio::test]
async fn the_tab_checks_by_itself_and_writes_only_after_a_preview() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let project = shop(&laptop);
    laptop.write("", &[("CLAUDE.md", "Be brief.\n")]);
    let _worker = TestWorker::start(&laptop);
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/shop/instructions").await;
    browser.lists(".claims .path", &["AGENTS.md:5", "AGENTS.md:6"]).await;
    browser.sees("#instructions .signature", "Claude").await;
    browser.sees(".inherited li", "3 tokens").await;

    browser.click(".plans .fix").await;
    browser.sees("dialog .replaced ins", "src/lib/prices.ts").await;
    browser.sees("dialog .obstacle", "hangar machine allow write").await;
    laptop.hangar(&["machine", "allow", "write", "--yes"]).success();
    browser.lists("dialog .obstacle", &[]).await;
    browser.click("dialog .primary").await;
    browser.sees(".sent", "Wrote AGENTS.md").await;
    browser.lists(".claims .path", &["AGENTS.md:6"]).await;

    browser.click(".plans .init").await;
    browser.sees("dialog .planned", "hangar_context").await;
    assert!(!project.join("CLAUDE.md").exists());
    browser.click("dialog .primary").await;
    browser.sees(".instruction-files .tag", "Block up to date").await;
    assert_eq!(fs::read_to_string(project.join("CLAUDE.md")).unwrap(), "@AGENTS.md\n");
    browser.finish().await;

    let browser = signed_in(&server, "viewer").await;
    browser.open("/projects/shop/instructions").await;
    browser.sees(".claims li", "npm run deploy").await;
    browser.lists("#check-instructions, .plans button", &[]).await;
    browser.finish().await;
}
