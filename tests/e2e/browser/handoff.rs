//! The Handoff screen, with a real worker.

use std::fs;

use hangar_mocks::histories::{Format, Step};
use hangar_tests::{TestServer, until};
use serde_json::json;
use thirtyfour::Key;

use super::studio::Studio;
use super::{Browser, signed_in};
use crate::documents::with;
use crate::handoff::{CANARY, Laptop, SESSION, converse};

const TITLES: &str = "#conversations strong";
const AGREE: &str = "dialog .actions .primary:not([aria-disabled], #close-done)";

/// Once the worker has reported `shop`.
async fn at_handoff(laptop: &Laptop) -> Browser {
    let api = laptop.server.operator();
    until("shop", async || (api.get("/api/projects/shop").await.status == 200).then_some(())).await;
    let browser = signed_in(&laptop.server, "operator").await;
    browser.click("nav a[href='/handoff']").await;
    browser
}

async fn hand_to(browser: &Browser, target: &str) {
    browser.click("#conversations button:has(.tag.warn)").await;
    browser.choose("#handoff-target", target).await;
    browser.click(AGREE).await;
    browser.find("#handoff-outcome").await;
}

#[tokio::test]
async fn a_conversation_is_found_previewed_and_handed_off_by_keyboard() {
    let laptop = Laptop::start().await;
    let blog = laptop.machine.code.join("blog");
    converse(&laptop.machine, Format::Codex, "in-the-blog", &blog)
        .play(&[Step::Prompt("Now the <b>feed</b> of posts")]);
    let browser = at_handoff(&laptop).await;
    browser.lists("#conversations .facts > :first-child", &["Codex", "Claude Code"]).await;
    browser.lists("#conversations .tag", &["Ended on a usage limit"]).await;

    browser.submit_at_once("#said", "OF POSTS").await;
    browser.lists(".excerpt", &["Now the <b>feed</b> of posts"]).await;
    browser.is_at("/handoff").await;
    browser.submit_at_once("#said", "never said").await;
    browser.sees(".empty", "No conversation says that").await;

    browser.open("/projects/shop").await;
    browser.click("#more-actions").await;
    browser.click("dialog a[href='/handoff?project=shop']").await;
    browser.lists(TITLES, &[&format!("Fix the {CANARY} cart")]).await;
    browser.find("#conversation-0").await.send_keys(Key::Enter).await.unwrap();
    browser.choose("#handoff-target", "gemini").await;
    browser.sees("#dry-run", "2 turns and 1 tool call").await;
    browser.lists("#handoffs li", &[]).await;
    browser.find(AGREE).await.send_keys(Key::Enter).await.unwrap();

    let resume = browser.text("#handoff-outcome .command code").await;
    let copy = laptop.machine.json(&["handoff"])["items"][0]["id"].take();
    assert!(resume.contains(&format!("gemini --resume {}", copy.as_str().unwrap())), "{resume}");
    assert!(resume.contains(laptop.shop.to_str().unwrap()), "{resume}");
    browser.sees("#handoff-outcome", "run this on laptop").await;
    browser.lists("#conversations .tag", &["Copy", "Ended on a usage limit"]).await;
    browser.has("document.activeElement.id", json!("close-done")).await;
    browser.press(Key::Enter).await;
    browser.lists("#handoffs strong", &["Claude Code to Gemini CLI"]).await;
    browser.has("document.activeElement.id", json!("conversation-1")).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_document_a_bundle_and_the_same_agent_each_say_what_to_do_next() {
    let laptop = Laptop::start().await;
    let browser = at_handoff(&laptop).await;
    let downloads = laptop.machine.root.join("downloads");
    let allow = json!({ "behavior": "allow", "downloadPath": downloads });
    browser.devtools("Browser.setDownloadBehavior", allow).await;

    hand_to(&browser, "cursor").await;
    let document = browser.text("#handoff-outcome pre").await;
    assert!(document.contains(CANARY), "{document}");
    browser.click("#handoff-outcome .pairs button").await;
    browser.sees("#handoff-outcome .pairs button", "Copied").await;
    browser.click("#handoff-outcome [download]").await;
    let saved = async || fs::read_to_string(downloads.join("handoff-cursor.md")).ok();
    until("the download", async || saved().await.filter(|text| *text == document)).await;
    browser.click("#close-done").await;

    hand_to(&browser, "bundle").await;
    let file = std::path::PathBuf::from(browser.text("#handoff-outcome .command code").await);
    assert!(fs::read_to_string(&file).unwrap().contains(CANARY));
    browser.choose("#bundle-agent", "codex").await;
    let line = format!("hangar handoff --from {} --to codex", file.file_name().unwrap().display());
    browser.sees("#handoff-outcome .command", &line).await;
    browser.click("#close-done").await;

    hand_to(&browser, "claude-code").await;
    browser.lists(".sign-in code", &["claude auth logout", "claude auth login"]).await;
    browser.sees("#handoff-outcome > .command", &format!("claude --resume {SESSION}")).await;
    browser.lists("#handoffs strong", &["Claude Code to a bundle", "Claude Code to Cursor"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn the_dry_run_follows_the_choice_and_a_failure_is_explained() {
    let laptop = Laptop::start().await;
    let output = "word ".repeat(150_000);
    converse(&laptop.machine, Format::Codex, "a-long-one", &laptop.shop).play(&[Step::Shell {
        command: "cat log",
        output: &output,
        code: 0,
    }]);
    let browser = at_handoff(&laptop).await;
    browser.click("#conversation-0").await;
    browser.sees("#dry-run .warn", "more than the model can hold").await;

    #[cfg(unix)]
    laptop.worker.signal(nix::sys::signal::Signal::SIGSTOP);
    browser.click("#use-compact").await;
    browser.find("#tier-compact[aria-pressed=true]:focus").await;
    #[cfg(unix)]
    {
        // While the machine is silent, the earlier answer is neither shown nor agreed to.
        browser.lists(&format!("#dry-run dl, {AGREE}"), &[]).await;
        browser.fill("#kept-turns", "1").await;
        laptop.worker.signal(nix::sys::signal::Signal::SIGCONT);
    }
    browser.fill("#kept-turns", "501").await;
    browser.find("#kept-turns[aria-invalid]").await;
    browser.lists("#dry-run", &[]).await;
    browser.fill("#kept-turns", "1").await;
    browser.sees("#dry-run", "1 earlier turn and part of 1 long text").await;

    browser.choose("#handoff-target", "bundle").await;
    browser.lists("dialog .segmented button", &["Full", "Compact"]).await;
    browser.choose("#handoff-target", "aider").await;
    browser.lists("dialog .segmented button", &["Brief"]).await;
    browser.choose("#handoff-target", "opencode").await;
    browser.sees("dialog [role=alert]", "Start `opencode` once").await;
    browser.choose("#handoff-target", "gemini").await;
    browser.lists("dialog [role=alert]", &[]).await;
    browser.finish().await;
}

#[tokio::test]
async fn older_conversations_are_shown_on_request_and_unlisted_ones_are_counted() {
    let laptop = Laptop::start().await;
    let mut files = (0..21).map(|number| {
        converse(&laptop.machine, Format::Codex, &format!("talk-{number}"), &laptop.shop).file
    });
    let compressed = files.next().unwrap();
    fs::rename(&compressed, compressed.with_extension("jsonl.zst")).unwrap();
    files.for_each(drop);
    let browser = at_handoff(&laptop).await;
    browser.sees(".store-problems", "1 record of Codex is not listed").await;
    browser.click("#more-conversations").await;
    browser.has("document.activeElement.id", json!("conversation-20")).await;
    browser.lists("#more-conversations", &[]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_machine_that_cannot_answer_says_why_and_a_viewer_is_turned_away() {
    let laptop = Laptop::start().await;
    let studio = Studio::join(&laptop.server).await;
    studio.allow(&["read"]).await;
    let browser = at_handoff(&laptop).await;
    browser.sees(TITLES, CANARY).await;
    browser.choose("#handoff-machine", "studio").await;
    browser.sees(".alert code", "hangar machine allow write").await;
    browser.lists(TITLES, &[]).await;
    studio.allow(&["read", "write"]).await;
    browser.sees(".silence", "Hangar on studio is too old for this").await;
    browser.open("/handoff?machine=nowhere").await;
    browser.sees(".empty", "No machine is named “nowhere”").await;

    #[cfg(unix)]
    {
        laptop.worker.signal(nix::sys::signal::Signal::SIGTERM);
        browser.choose("#handoff-machine", "laptop").await;
        browser.sees(".alert", "laptop is offline").await;
    }
    browser.finish().await;

    let viewer = signed_in(&laptop.server, "viewer").await;
    viewer.open("/handoff").await;
    viewer.sees(".empty", "For operators only").await;
    viewer.lists("a[href='/handoff']", &[]).await;
    viewer.finish().await;
}

#[tokio::test]
async fn only_a_link_to_the_codex_app_is_offered() {
    let server = TestServer::start().await;
    let studio = Studio::join(&server).await;
    let kinds = ["conversations", "handoff"];
    let report = json!({ "protocol": 1, "version": "0.2.0", "classes": ["write"], "kinds": kinds });
    studio.put("/api/worker", report).await;
    let answer = async |answer| studio.do_job(json!({ "kind": "relayed", "answer": answer })).await;
    let source = json!({
        "id": SESSION, "agent": "gemini", "title": "Cart", "folder": "/code/kestrel", "bytes": 1,
        "updated_at": "2026-01-02T03:04:05Z", "ended_on_limit": false, "is_copy": false,
    });
    let list = json!({ "kind": "list", "items": [source], "has_more": false, "problems": [] });
    let done = json!({
        "kind": "handoff", "folder": "/code/kestrel", "sign_in": [], "source": source,
        "target": "codex", "tier": "full", "form": "copy", "dry_run": true,
        "carried": {}, "left_behind": {}, "warnings": [],
    });
    let browser = signed_in(&server, "operator").await;
    browser.open("/handoff").await;
    answer(list.clone()).await;
    for (link, is_offered) in [("codex://threads/1", true), ("javascript:void(0)", false)] {
        browser.click("#conversation-0").await;
        answer(done.clone()).await;
        browser.click(AGREE).await;
        answer(with(done.clone(), &[("dry_run", json!(false)), ("link", json!(link))])).await;
        answer(list.clone()).await;
        browser.find("#handoff-outcome").await;
        let offered = "document.querySelector('#app-link')?.href ?? null";
        browser.has(offered, json!(is_offered.then_some(link))).await;
        browser.click("#close-done").await;
    }
    browser.finish().await;
}
