//! Ranking, health, and the owner's dismissals.

use hangar_api::dependencies::Ecosystem::Npm;
use hangar_mocks::{Advisory, Package};
use serde_json::{Value, json};

use super::{Catalog, npm, project};
use crate::documents::{column, days_ago, with};

const CRITICAL: &str = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";

fn advisory(id: &str, name: &str, severity: &str) -> Advisory {
    Advisory::new(id, Npm, name, &["1.0.0"]).severity(severity)
}

async fn listed(catalog: &Catalog, query: &str) -> String {
    column(&catalog.get(&format!("/api/advisories?{query}")).await["items"], "name").join(" ")
}

#[tokio::test]
async fn packages_rank_by_severity_then_reach_then_use_then_activity() {
    let catalog = Catalog::start().await;
    for name in ["e-direct", "d-dormant", "c-dev", "b-transitive"] {
        catalog.mocks.advise(advisory(&format!("GHSA-{name}"), name, "HIGH"));
    }
    catalog.mocks.advise(Advisory::new("GHSA-worst", Npm, "f-critical", &["1.0.0"]).cvss(CRITICAL));
    for (number, fixed) in ["1.0.1", "1.2.0", "1.1.0"].into_iter().enumerate() {
        catalog
            .mocks
            .advise(advisory(&format!("GHSA-many-{number}"), "a-many", "MODERATE").fixed(fixed));
    }
    catalog.mocks.advise(advisory("GHSA-unfixed", "a-many", "LOW")).page_size(2);
    let flagged = |name, flag, value: bool| with(npm(name, "1.0.0"), &[(flag, json!(value))]);
    let active = [
        npm("a-many", "1.0.0"),
        npm("e-direct", "1.0.0"),
        flagged("c-dev", "dev", true),
        flagged("b-transitive", "direct", false),
        flagged("f-critical", "direct", false),
    ];
    let dormant = project("hulk", [npm("d-dormant", "1.0.0"), npm("a-many", "1.0.0")]);
    catalog
        .ingest([
            project("ketch", active),
            with(dormant, &[("git.last_commit_at", json!(days_ago(900)))]),
        ])
        .await;
    catalog.pass(false).await;

    assert_eq!(
        listed(&catalog, "").await,
        "f-critical e-direct d-dormant c-dev b-transitive a-many"
    );
    let first = catalog.get("/api/advisories?limit=4").await;
    assert_eq!(first["total"], 6);
    assert_eq!(first["items"][0]["versions"][0]["advisories"][0]["score"], 9.8);
    assert_eq!(
        listed(&catalog, &format!("cursor={}", first["next"].as_str().unwrap())).await,
        "b-transitive a-many"
    );
    assert_eq!(
        listed(&catalog, "severity=high&direct=true&dev=false&active=true").await,
        "e-direct"
    );
    assert_eq!(listed(&catalog, "project=hulk&q=ghsa-unfixed").await, "a-many");

    let best = catalog.get("/api/advisories?sort=clears&limit=1").await["items"][0].clone();
    assert_eq!(
        [&best["advisories"], &best["projects"], &best["findings"], &best["clears"]],
        [4, 2, 8, 6]
    );
    assert_eq!(best["versions"][0]["upgrade"], "1.2.0");
    let shown = catalog.operator().hangar(&["advisories"]).success().stdout;
    for words in [
        "Upgrade to 1.2.0, which clears 3 of 4",
        "hulk (direct, dormant)",
        "Upgrading a-many clears the most",
    ] {
        assert!(shown.contains(words), "{shown}");
    }
}

#[tokio::test]
async fn health_follows_what_is_published_and_withdrawn() {
    let catalog = Catalog::start().await;
    catalog.mocks.answer_any(Package::new(["1.0.0"])).publish(
        Npm,
        "old",
        Package::new(["1.0.0", "1.1.0"]),
    );
    catalog.mocks.advise(advisory("GHSA-tool", "tool", "CRITICAL"));
    let tool = with(npm("tool", "1.0.0"), &[("dev", json!(true))]);
    let used = ["old", "sail", "rope", "mast", "keel"].map(|name| npm(name, "1.0.0"));
    catalog.ingest([project("ketch", used.into_iter().chain([tool]))]).await;
    let standing = async || {
        catalog.pass(true).await;
        let card = catalog.get("/api/projects").await["items"][0].clone();
        assert_eq!(card["health"], catalog.get("/api/projects/ketch").await["health"]["score"]);
        let attention = catalog.get("/api/projects?attention=true").await["total"].clone();
        [
            catalog.points("ketch", "up_to_date").await,
            catalog.points("ketch", "advisories").await,
            attention,
        ]
    };
    assert_eq!(standing().await, [20, 25, 0]);

    let serious = advisory("GHSA-sail", "sail", "HIGH").aliases(&["CVE-2026-1"]);
    catalog.mocks.advise(serious.clone()).advise(advisory("GHSA-rope", "rope", "LOW"));
    catalog
        .mocks
        .advise(Advisory::new("OSV-sail", Npm, "sail", &["1.0.0"]).aliases(&["CVE-2026-1"]));
    assert_eq!(standing().await, [20, 12, 1]);

    let later = "2026-03-01T00:00:00Z";
    catalog.mocks.advise(serious.with("withdrawn", later).with("modified", later));
    catalog.mocks.remove_advisory("OSV-sail").remove_advisory("GHSA-rope");
    assert_eq!(standing().await, [20, 25, 0]);
}

#[tokio::test]
async fn an_advisory_is_dismissed_or_snoozed_for_one_project_or_all() {
    let catalog = Catalog::start().await;
    catalog.mocks.advise(advisory("OSV-sail", "sail", "HIGH").aliases(&["CVE-2026-1"]));
    catalog
        .ingest(["ketch", "yawl", "skiff"].map(|name| project(name, [npm("sail", "1.0.0")])))
        .await;
    catalog.pass(false).await;
    let operator = catalog.operator();
    let exposed = async || catalog.get("/api/advisories/totals").await["projects"].clone();
    let counted = async |slug: &str| {
        catalog.get(&format!("/api/projects?q={slug}")).await["items"][0]["packages"]["advisories"]
            .clone()
    };

    operator
        .hangar(&["advisories", "dismiss", "CVE-2026-2", "--reason", "Typo"])
        .failure(1, "No package");
    operator.hangar(&["advisories", "dismiss", "CVE-2026-1", "--reason", " "]).failure(2, "reason");
    operator.hangar(&["advisories", "snooze", "CVE-2026-1", "--days", "0"]).failure(2, "days");
    operator
        .hangar(&[
            "advisories",
            "dismiss",
            "cve-2026-1",
            "--project",
            "ketch",
            "--reason",
            "Never hoisted",
        ])
        .success();
    assert_eq!([exposed().await, counted("ketch").await, counted("yawl").await], [2, 0, 1]);
    assert_eq!(catalog.dependency("ketch", "sail").await["dismissed_advisories"], 1);
    assert_eq!(listed(&catalog, "dismissed=true").await, "sail");
    operator.hangar(&["audit", "ketch"]).success();
    assert_eq!(operator.hangar(&["audit", "yawl"]).code, Some(1));

    // It holds when another database's id takes the lead, and for the project that it is merged into.
    catalog.mocks.advise(advisory("GHSA-sail", "sail", "HIGH").aliases(&["CVE-2026-1"]));
    catalog.pass(true).await;
    assert_eq!(exposed().await, 2);
    operator.hangar(&["merge", "ketch", "--into", "skiff", "--yes"]).success();
    assert_eq!(exposed().await, 1);

    let snoozed = operator.json(&["advisories", "snooze", "GHSA-sail", "--days", "7"]);
    assert_ne!(snoozed["until"], Value::Null);
    assert_eq!([exposed().await, counted("yawl").await], [0, 1], "a snooze leaves health as it is");
    catalog.sql("UPDATE advisory_dismissals SET until = now() WHERE until IS NOT NULL").await;
    assert_eq!(exposed().await, 1);
    assert_eq!(column(&operator.json(&["advisories", "dismissed"])["items"], "project"), ["skiff"]);

    operator.hangar(&["advisories", "undismiss", "GHSA-sail"]).success();
    assert_eq!([exposed().await, counted("skiff").await], [2, 1]);
    operator.hangar(&["advisories", "undismiss", "GHSA-sail"]).failure(2, "is not dismissed");
}
