//! Searching the code of real workers.

use hangar_tests::{TestServer, TestWorker};
use serde_json::json;
use thirtyfour::Key;

use super::{serve, signed_in, three_projects};

const PROJECTS: &str = "#hits h2";

#[tokio::test]
async fn hits_are_merged_marked_and_filtered_and_the_text_is_kept_nowhere() {
    let server = TestServer::start().await;
    let (laptop, studio) = (server.machine("laptop").await, server.machine("studio").await);
    let marked_up = "  // año <b>Heron</b>\n";
    laptop.repository("tide", &[("main.rs", marked_up), ("blob.dat", "heron\0")]);
    studio.write("oven", &[("pyproject.toml", ""), ("main.py", &"heron = 1\n".repeat(15))]);
    let _workers = [TestWorker::start(&laptop), TestWorker::start(&studio)];
    let browser = signed_in(&server, "operator").await;

    browser.press(Key::Control + "k").await;
    browser.press("heron").await;
    browser.lists("[role=option] strong", &["Search the code for “heron”"]).await;
    browser.press(Key::Enter).await;
    browser.lists(PROJECTS, &["oven", "tide"]).await;
    browser.sees(".tally", "16 lines in 2 checkouts").await;
    browser.sees(".tally", "binary (1)").await;
    browser.lists(".answer:last-of-type .text", &["// año <b>Heron</b>"]).await;
    browser.lists(".answer:last-of-type mark", &["Heron"]).await;
    browser.lists(".answer:first-of-type mark", &["heron"; 12]).await;
    browser.lists(".asking", &[]).await;
    browser.click(".rest").await;
    browser.lists(".answer:first-of-type mark", &["heron"; 15]).await;

    browser.click("#search-case").await;
    browser.lists(PROJECTS, &["oven"]).await;
    browser.click("#search-case").await;
    browser.choose("[aria-label=Language]", "Rust").await;
    browser.lists(PROJECTS, &["tide"]).await;
    browser.is_at("/search?language=Rust").await;
    let kept = "JSON.stringify([localStorage, sessionStorage, history.state, document.cookie])";
    browser.has(&format!("{kept}.includes('heron')"), json!(false)).await;

    browser.open("/projects/oven").await;
    browser.click("#more-actions").await;
    browser.click("dialog a[href^='/search']").await;
    browser.is_at("/search?project=oven").await;
    browser.click("#search-regex").await;
    browser.click("#code-search").await;
    browser.press("h.(ro" + Key::Enter).await;
    browser.lists("#search-fault code", &["unclosed group"]).await;
    browser.press(")" + Key::Enter).await;
    browser.lists("#hits mark", &["hero"; 12]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_machine_that_cannot_be_asked_is_named_and_a_viewer_cannot_search() {
    let server = serve(three_projects).await;
    let browser = signed_in(&server, "operator").await;
    browser.click("nav a[href='/search']").await;
    browser.sees(".unable", "laptop cannot answer now").await;
    browser.click("#code-search").await;
    browser.press("m" + Key::Enter).await;
    browser.sees("#search-fault", "at least 2 characters").await;
    browser.press("ain" + Key::Enter).await;
    browser.sees(".unanswered", "No worker has run on laptop").await;
    browser.lists(".empty h2", &["Nothing was searched"]).await;
    browser.open("/secrets").await;
    browser.lists("#coverage dd", &["Unknown", "0 of 3", "0 of 3"]).await;
    browser.lists(".empty h2", &["Not checked yet"]).await;
    browser.finish().await;

    let browser = signed_in(&server, "viewer").await;
    let offered = "nav a:is([href='/search'], [href='/secrets'], [href='/disk'])";
    browser.lists(offered, &["Disk"]).await;
    for address in ["/search", "/secrets"] {
        browser.open(address).await;
        browser.sees(".empty", "For operators only").await;
    }
    browser.open("/projects/kestrel/disk").await;
    browser.lists(".empty h2", &["Not measured yet", "Not checked yet"]).await;
    browser.lists("main button", &[]).await;
    browser.finish().await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_search_that_waits_for_a_machine_can_be_cancelled() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    laptop.repository("tide", &[("main.rs", "fn main() {}\n")]);
    let worker = TestWorker::start(&laptop);
    let browser = signed_in(&server, "operator").await;
    browser.open("/search").await;
    browser.click("#code-search").await;
    worker.signal(nix::sys::signal::Signal::SIGSTOP);
    browser.press("main" + Key::Enter).await;
    browser.sees(".asking", "laptop").await;
    browser.click(".asking button").await;
    browser.sees(".unanswered", "Cancelled").await;
    browser.lists(".empty h2", &["Nothing was searched"]).await;
    browser.finish().await;
}
