//! A failure leaves the last good facts, and "not checked" never looks like "none".

use hangar_api::dependencies::Ecosystem::Npm;
use hangar_mocks::{Advisory, Fault, Mocks, Package, Service};
use hangar_tests::{TestServer, eventually};
use serde_json::{Value, json};

use super::{Catalog, npm, project};
use crate::documents::{scan, with};

#[tokio::test]
async fn each_failure_is_named_and_changes_no_fact() {
    let catalog = Catalog::start().await;
    catalog.mocks.publish(Npm, "sail", Package::new(["1.0.0", "2.0.0"]));
    catalog.mocks.advise(Advisory::new("GHSA-aaaa", Npm, "sail", &["1.0.0"]).fixed("1.0.1"));
    catalog.ingest([project("ketch", [npm("sail", "1.0.0")])]).await;
    catalog.pass(false).await;
    catalog.let_a_day_pass().await;
    let known = catalog.dependency("ketch", "sail").await;
    assert_eq!((&known["latest"], &known["upgrade"]), (&json!("2.0.0"), &json!("1.0.1")));

    let faults = [
        (Fault::Status(503), "server_error"),
        (Fault::RetryAfter("3600".into()), "rate_limited"),
        (Fault::Status(403), "refused"),
        (Fault::NotJson, "bad_reply"),
        (Fault::Oversize, "too_large"),
        (Fault::Hang, "timed_out"),
    ];
    for (fault, kind) in faults {
        catalog.mocks.fail(Npm, fault.clone()).fail(Service::Osv, fault);
        for source in catalog.pass(false).await["sources"].as_array().unwrap() {
            assert_eq!(
                (&source["failed"], &source["failure"]["kind"]),
                (&json!(1), &json!(kind)),
                "{source}"
            );
        }
        assert_eq!(catalog.dependency("ketch", "sail").await, known, "{kind}");
    }
    let within_the_hour =
        "SELECT count(*) FROM enrichment WHERE next_pass_at <= now() + interval '1 hour'";
    assert_eq!(catalog.server.database.count(within_the_hour).await, 1);
    catalog.mocks.fail(Npm, Fault::NotJson).recover(Service::Osv);
    catalog.operator().hangar(&["enrich"]).failure(1, "failed, at npm");

    catalog.mocks.recover(Npm);
    catalog.operator().hangar(&["enrich"]).success();
    assert_ne!(
        catalog.dependency("ketch", "sail").await["latest_checked_at"],
        known["latest_checked_at"]
    );
}

#[tokio::test]
async fn what_osv_did_not_answer_for_is_not_clean() {
    let catalog = Catalog::start().await;
    catalog.mocks.answer_any(Package::new(["1.0.0"]));
    catalog.mocks.advise(Advisory::new("GHSA-aaaa", Npm, "sail", &["1.0.0"]));
    catalog.mocks.fail_at(Service::Osv, "/vulns/", Fault::Status(500));
    catalog.ingest([project("ketch", [npm("sail", "1.0.0"), npm("rope", "1.0.0")])]).await;
    catalog.pass(false).await;

    assert_eq!(catalog.dependency("ketch", "sail").await["advisories_checked_at"], Value::Null);
    assert_ne!(catalog.dependency("ketch", "rope").await["advisories_checked_at"], Value::Null);
    let totals = catalog.get("/api/advisories/totals").await;
    assert_eq!([&totals["versions"], &totals["checked"]], [2, 1]);
    assert_eq!(catalog.points("ketch", "advisories").await, Value::Null);
    let audit =
        catalog.operator().hangar(&["audit", "ketch"]).failure(3, "1 package could not be checked");
    assert!(audit.stdout.contains("Not checked: 1 with no answer"), "{audit:?}");
}

#[tokio::test]
async fn a_package_that_is_not_found_is_asked_about_only_by_force() {
    let catalog = Catalog::start().await;
    catalog
        .ingest([project("ketch", [npm("sail", "1.0.0"), npm("../odd name", "main branch")])])
        .await;
    let ended = catalog.pass(false).await;
    assert_eq!([&ended["sources"][0]["answered"], &ended["sources"][1]["wanted"]], [2, 1]);
    assert_eq!(catalog.dependency("ketch", "sail").await["lookup"], "absent");
    assert_eq!(catalog.dependency("ketch", "odd").await["uncheckable"], true);

    catalog.mocks.publish(Npm, "sail", Package::new(["1.0.0"])).forget_requests();
    catalog.let_a_day_pass().await;
    catalog.pass(false).await;
    assert_eq!(catalog.mocks.paths(Npm).len(), 0);
    catalog.operator().hangar(&["enrich", "--force"]).success();
    assert_eq!(catalog.dependency("ketch", "sail").await["gap"], "current");
}

#[tokio::test]
async fn a_pass_that_a_crash_cut_short_is_taken_up_again() {
    let mut catalog = Catalog::start().await;
    catalog.mocks.publish(Npm, "sail", Package::new(["2.0.0"])).fail(Npm, Fault::Hang);
    catalog.ingest([project("ketch", [npm("sail", "1.0.0")])]).await;
    eventually("a request", || catalog.mocks.paths(Npm).pop());
    catalog.server.kill();
    catalog.mocks.recover(Npm);
    catalog.sql("UPDATE enrichment SET lease_expires_at = now()").await;
    catalog.server.revive();
    catalog.until("/api/projects", |page| page["items"][0]["packages"]["major"] == 1).await;
}

#[tokio::test]
async fn offline_nothing_is_checked_and_each_command_says_so() {
    let server = TestServer::start().await;
    let document =
        with(scan([project("ketch", [npm("sail", "1.0.0")])]), &[("machine", json!("desk"))]);
    server.operator().post("/api/ingest", &document).await.ok();
    let operator = server.console();
    assert!(operator.hangar(&["enrich"]).success().stdout.contains("not asked: HANGAR_OFFLINE"));
    assert!(operator.hangar(&["advisories"]).success().stdout.contains("Nothing was checked"));
    for command in ["audit", "outdated"] {
        operator.hangar(&[command, "ketch"]).failure(3, "HANGAR_OFFLINE");
    }
}

#[tokio::test]
async fn what_was_not_found_is_asked_for_again_at_a_new_address() {
    let mut catalog = Catalog::start().await;
    catalog.ingest([project("ketch", [npm("sail", "1.0.0")])]).await;
    catalog.pass(false).await;
    assert_eq!(catalog.dependency("ketch", "sail").await["lookup"], "absent");

    let mirror = Mocks::start();
    mirror.publish(Npm, "sail", Package::new(["1.0.0", "2.0.0"]));
    catalog.server.host.set("HANGAR_REGISTRY_NPM", &mirror.address(Npm));
    catalog.restart();
    catalog.pass(false).await;
    assert_eq!(catalog.dependency("ketch", "sail").await["latest"], "2.0.0");
}
