//! Update proposals and build checks, with a real worker and the real Cargo.

use hangar_api::dependencies::Ecosystem::Cargo;
use hangar_mocks::{Advisory, Package};
use serde_json::json;
use thirtyfour::Key;

use super::{Browser, signed_in};
use crate::runs::catalog::Yard;
use crate::runs::{PASSING, project};

async fn start_locally(browser: &Browser) {
    browser.click("#isolation-local").await;
    browser.click("dialog .primary").await;
}

#[tokio::test]
async fn a_fix_is_proposed_waits_everywhere_and_is_discarded() {
    let yard = Yard::start(|laptop| drop(project(laptop, "shop", PASSING))).await;
    let Yard { catalog, laptop, .. } = &yard;
    let advisory = Advisory::new("RUSTSEC-1", Cargo, "tide", &["1.0.0"]);
    catalog.mocks.advise(advisory.severity("HIGH").fixed("1.1.0"));
    catalog.pass(true).await;
    let browser = signed_in(&catalog.server, "operator").await;
    browser.click("nav a[href='/runs']").await;
    browser.sees(".empty", "Nothing has been run yet").await;

    browser.open("/advisories").await;
    browser.find(".upgrade-one").await.send_keys(Key::Enter).await.unwrap();
    browser.lists("dialog label:has(:checked) strong", &["1.1.0", "Container"]).await;
    start_locally(&browser).await;
    browser.lists("h1, #verdict h2", &["tide 1.0.0 → 1.1.0", "Verified"]).await;
    browser.has("document.activeElement.id", json!("main")).await;
    browser.sees("#patch ins", "+tide   = { version = \"1.1").await;
    browser.sees("#isolation", "No protection").await;
    browser.lists("#cleared li", &["RUSTSEC-1"]).await;
    browser.sees("#proposal .command", "merge").await;
    browser.click("#steps li:last-child .opener").await;
    browser.sees("#steps .log", "1 passed").await;
    let page = browser.evaluate("location.pathname").await;
    let page = page.as_str().unwrap();

    browser.lists("nav a[href='/inbox'] .badge", &["1"]).await;
    browser.open("/inbox").await;
    browser.sees(&format!("#waiting-runs a[href='{page}']"), "Verified").await;
    browser.lists(".calm", &[]).await;
    browser.open("/").await;
    browser.sees(&format!("#brief a[href='{page}']"), "tide 1.0.0 → 1.1.0").await;

    let viewer = signed_in(&catalog.server, "viewer").await;
    viewer.open("/runs?project=shop").await;
    viewer.sees("#runs", "Waiting").await;
    viewer.lists(".runs a", &[]).await;
    viewer.open(page).await;
    viewer.sees(".empty", "For operators only").await;
    viewer.open("/projects/shop/dependencies").await;
    viewer.lists(".package, .upgrade-one", &["tide"]).await;
    viewer.finish().await;

    browser.open("/machines").await;
    browser.sees(".job", "It left a branch to review").await;
    browser.click(&format!(".job a[href='{page}']")).await;
    let shop = laptop.code.join("shop");
    laptop.git(&shop, &["branch", "elsewhere"]);
    laptop.git(&shop, &["switch", "-q", "hangar/tide-1.1.0"]);
    browser.find("#proposal").await;
    let discard = async || {
        browser.click(".discard-run").await;
        browser.click("dialog .danger").await;
    };
    discard().await;
    browser.sees("#proposal .job.failed", "is checked out or has new commits").await;
    laptop.git(&shop, &["switch", "-q", "elsewhere"]);
    browser.driver.refresh().await.unwrap();
    browser.sees("#proposal", "its branch was not deleted on laptop").await;
    discard().await;
    browser.find("#proposal .job.succeeded").await;
    assert_eq!(laptop.git(&shop, &["branch", "--list", "hangar/*"]), "");
    browser.lists(".discard-run, nav a[href='/inbox'] .badge", &[]).await;
    browser.finish().await;
}

#[tokio::test]
async fn every_project_is_tried_and_what_broke_one_is_tried_only_on_request() {
    let yard = Yard::start(|laptop| {
        project(laptop, "blog", "");
        project(laptop, "shop", PASSING);
    })
    .await;
    let browser = signed_in(&yard.catalog.server, "operator").await;
    browser.open("/packages?q=tide").await;
    browser.click(".upgrade-all").await;
    start_locally(&browser).await;
    browser.lists("#queued a", &["blog", "shop"]).await;
    browser.click("#queued li:last-child a").await;
    browser.lists("#verdict h2", &["Broken by the upgrade"]).await;
    browser.sees("#steps .failed .log", "1 failed").await;
    browser.sees("#baseline .passed", "Test").await;
    browser.lists("#proposal", &[]).await;

    browser.open("/packages?q=tide").await;
    browser.click(".upgrade-all").await;
    start_locally(&browser).await;
    browser.sees("#skipped", "shop1.0.0 → 2.0.0Failed earlier").await;

    browser.open("/projects/shop/dependencies").await;
    browser.click(".upgrade-one").await;
    browser.click("#target-typed").await;
    browser.fill("#target-version", "^1").await;
    start_locally(&browser).await;
    browser.sees("dialog .inline-error", "one exact version").await;
    browser.submit_at_once("#target-version", "2.0.0").await;
    browser.click("dialog .anyway").await;
    browser.lists("h1, dialog", &["tide 1.0.0 → 2.0.0"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_very_new_version_is_held_back_and_a_blocked_machine_names_its_command() {
    let yard = Yard::start(|laptop| drop(project(laptop, "shop", ""))).await;
    let Yard { catalog, laptop, .. } = &yard;
    let fresh = Package::new(["1.0.0", "2.0.0"]).published(jiff::Timestamp::now());
    catalog.mocks.publish(Cargo, "tide", fresh);
    let browser = signed_in(&catalog.server, "operator").await;
    browser.open("/projects/shop/dependencies").await;
    browser.click(".upgrade-one").await;
    start_locally(&browser).await;
    browser.sees("dialog [role=alert]", "Too new").await;
    browser.click("dialog .anyway").await;
    browser.lists("#verdict h2", &["Unverified"]).await;
    browser.sees("#verdict .callout", "under three days old").await;

    laptop.hangar(&["machine", "deny", "run"]).success();
    browser.click(".run-again").await;
    browser.sees("dialog .obstacle", "hangar machine allow run").await;
    browser.finish().await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_run_waits_for_its_machine_shows_its_log_live_and_is_cancelled() {
    let mut yard =
        Yard::start(|laptop| drop(project(laptop, "shop", &crate::runs::endless(laptop)))).await;
    let browser = signed_in(&yard.catalog.server, "operator").await;
    yard.worker.terminate();
    browser.open("/projects/shop/dependencies").await;
    browser.click(".upgrade-one").await;
    start_locally(&browser).await;
    browser.sees("#verdict", "Waiting for laptop, which is offline").await;

    yard.worker = hangar_tests::TestWorker::start(&yard.laptop);
    browser.sees("#steps .running .log", "running 1 test").await;
    browser.click(".cancel-run").await;
    browser.sees("#verdict", "It ended without a verdictCancelled.").await;
    browser.sees("#steps .stopped", "Test").await;

    let first = browser.evaluate("location.pathname").await;
    browser.click(".run-again").await;
    browser.lists("dialog label:has(:checked) strong", &["2.0.0", "Local"]).await;
    browser.click("dialog .primary").await;
    browser.click(".cancel-run").await;
    browser.sees("#verdict", "Cancelled.").await;
    assert_ne!(browser.evaluate("location.pathname").await, first);
    browser.finish().await;
}

#[tokio::test]
async fn a_projects_page_tells_why_it_does_not_build() {
    let yard = Yard::start(|laptop| {
        project(laptop, "shop", "compile_error!(\"<img id=injected src=x>\");\n");
        laptop.write("shop", &[("src/lib.rs", "")]);
    })
    .await;
    let browser = signed_in(&yard.catalog.server, "operator").await;
    browser.open("/projects/shop").await;
    browser.sees("#build", "has not been checked").await;
    browser.click(".check-build").await;
    start_locally(&browser).await;
    browser.lists("#build .tag", &["Does not build"]).await;
    browser.sees("#build", "Uncommitted changes were not part of it").await;
    browser.sees("#build .log", "<img id=injected src=x>").await;
    browser.click("#build .more").await;
    browser.is_at("/runs?project=shop").await;
    browser.sees("#runs a", "Build check").await;
    browser.open("/runs/999999").await;
    browser.sees(".empty", "No run has this number").await;
    browser.finish().await;
}
