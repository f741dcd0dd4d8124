//! Latest versions and advisories, from mocks of a registry and of OSV.

use hangar_api::dependencies::Ecosystem::Npm;
use hangar_mocks::{Advisory, Fault, Package, Service};
use serde_json::json;
use thirtyfour::Key;

use super::page::kestrel;
use super::{serve, signed_in};
use crate::packages::{Catalog, npm, project};

const MARKUP: &str = "Crash on <img id=injected src=x>";

/// `shop` and `blog` share an old `lodash`, and an upgrade clears two of its three advisories.
async fn two_projects(catalog: &Catalog) {
    let advisory = |id| Advisory::new(id, Npm, "lodash", &["4.0.0"]);
    (catalog.mocks)
        .publish(Npm, "lodash", Package::new(["4.0.0", "4.1.0", "5.0.0"]))
        .publish(Npm, "ms", Package::new(["2.1.3"]))
        .publish(Npm, "request", Package::new(["2.0.0"]).deprecated("Use fetch"))
        .advise(advisory("GHSA-1").severity("CRITICAL").fixed("4.1.0").aliases(&["CVE-2026-1"]))
        .advise(advisory("GHSA-2").severity("MODERATE").fixed("4.0.5").with("summary", MARKUP))
        .advise(advisory("GHSA-3").severity("LOW"));
    let mut private = npm("@corp/ui", "1.0.0");
    private["private"] = json!(true);
    let shared = || [npm("lodash", "4.0.0"), npm("ms", "2.1.3")];
    let others = [npm("request", "2.0.0"), npm("gone", "1.0.0"), private];
    let shop = project("shop", shared().into_iter().chain(others));
    catalog.ingest([shop, project("blog", shared())]).await;
    catalog.pass(false).await;
}

#[tokio::test]
async fn what_was_not_checked_never_looks_current_or_safe() {
    let server = serve(kestrel).await;
    let browser = signed_in(&server, "operator").await;
    browser.click("nav a[href='/advisories']").await;
    browser
        .lists(".empty :is(h2, #coverage)", &["Not checked yet", "0 of 3 versions checked"])
        .await;
    browser.sees("#lookups .callout", "npm and OSV: Not asked").await;
    browser.lists(".calm, #check-now", &[]).await;

    browser.open("/projects/kestrel/dependencies?q=react").await;
    browser.lists("#packages .tag", &["latest not checked", "advisories not checked"]).await;
    browser.lists("#standing dd", &["not compared", "not checked"]).await;
    browser.open("/packages?vulnerable=true").await;
    browser.sees(".empty", "has not been checked cannot show here").await;
    browser.finish().await;
}

#[tokio::test]
async fn a_failed_source_is_named_until_a_check_succeeds() {
    let catalog = Catalog::start().await;
    catalog.mocks.fail(Service::Osv, Fault::NotJson);
    two_projects(&catalog).await;
    let browser = signed_in(&catalog.server, "operator").await;
    browser.open("/advisories").await;
    browser.sees("#lookups .callout", "OSV: The reply was not in the expected format").await;
    browser.sees("#lookups", "Partly checked").await;
    browser.sees(".empty h2", "Not checked").await;

    catalog.mocks.recover(Service::Osv).publish(Npm, "ms", Package::new(["2.1.3", "3.0.0"]));
    browser.click("#check-now").await;
    browser.lists("#advisories .package", &["lodash"]).await;
    browser.lists("#lookups .callout", &[]).await;

    browser.click("#check-again").await;
    browser.click("nav a[href='/packages']").await;
    browser.sees(".package-row", "latest 3.0.0").await;
    browser.finish().await;
}

#[tokio::test]
async fn a_viewer_follows_a_package_to_a_project_and_its_advisories() {
    let catalog = Catalog::start().await;
    two_projects(&catalog).await;
    let browser = signed_in(&catalog.server, "viewer").await;
    browser.sees(".tile .marks", "3 advisories1 outdated").await;
    browser.click("nav a[href='/packages']").await;
    browser.click(".chip[href$='outdated=true']").await;
    browser.lists(".package", &["lodash"]).await;
    browser.lists(".user > a", &["blog", "shop"]).await;
    browser.click(".user a[href*=shop]").await;

    browser.is_at("/projects/shop/dependencies?q=lodash").await;
    browser.sees(".lag", "4.0.0→ 5.0.0major").await;
    browser.sees(".upgrade", "Upgrade to 4.1.0 clears 2 of 3").await;
    browser.sees(".advisory", MARKUP).await;
    browser.sees(".advisory:has(a[href$='/GHSA-1'])", "CVE-2026-1").await;
    browser.lists("#injected, .dismiss, .snooze, #check-now", &[]).await;
    for (name, tags) in [
        ("corp", ["may be private: not looked up", "advisories not checked"]),
        ("gone", ["not found in the registry", "no advisories"]),
    ] {
        browser.open(&format!("/projects/shop/dependencies?q={name}")).await;
        browser.lists(".lag .tag, .exposure", &tags).await;
    }
    browser.open("/projects/shop/dependencies?outdated=true").await;
    browser.lists(".package", &["lodash", "request"]).await;
    browser.sees(".deprecation", "Use fetch").await;

    browser.open("/projects/shop").await;
    browser.sees("#health", "1 of 3 behind, 1 by a major version").await;
    browser.sees("#health", "3 advisories, 1 high or critical").await;
    browser.click("#serious a").await;
    browser.lists(".package", &["lodash"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn an_advisory_is_dismissed_everywhere_or_snoozed_in_one_project_and_brought_back() {
    let catalog = Catalog::start().await;
    two_projects(&catalog).await;
    let browser = signed_in(&catalog.server, "operator").await;
    browser.open("/advisories").await;
    browser
        .lists("#advisory-total, #best-upgrade", &["3 advisories in 2 projects", "lodash → 4.1.0"])
        .await;
    browser.sees(".triage", "Clears 4 findings in 2 projects").await;

    browser.click("[aria-label='Dismiss GHSA-1']").await;
    browser.press("Never called" + Key::Enter).await;
    browser.lists(".advisory .osv", &["GHSA-2", "GHSA-3"]).await;
    browser.lists("#urgent", &[]).await;

    browser.click("[aria-label='Snooze GHSA-2']").await;
    browser.click("#snooze-30").await;
    browser.find("#dismiss-scope").await.send_keys("Only in b").await.unwrap();
    browser.click("dialog [type=submit]").await;
    browser.sees(".user:has([href*=blog])", "1 of 2").await;

    browser.click(".chip[href$='dismissed=true']").await;
    browser.lists("#dismissals .osv", &["GHSA-2", "GHSA-1"]).await;
    for text in ["Only in blog", "Snoozed until"] {
        browser.sees("#dismissals li:first-child", text).await;
    }
    browser.sees("#dismissals li:last-child", "Never called").await;
    browser.click("#dismissals li:last-child .undo").await;
    browser.lists("#urgent strong", &["lodash"]).await;
    browser.lists("#dismissals .osv", &["GHSA-2"]).await;
    browser.finish().await;
}
