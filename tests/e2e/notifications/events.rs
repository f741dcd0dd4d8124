//! Advisories, keys and the daily brief.

use hangar_api::dependencies::Ecosystem::Npm;
use hangar_mocks::Advisory;
use hangar_tests::TestWorker;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use reqwest::Method;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Scene, unpushed};
use crate::documents::with;
use crate::memory::Agent;
use crate::packages::{npm, project};

fn advisory(id: &str, name: &str, severity: &str) -> Advisory {
    Advisory::new(id, Npm, name, &["1.0.0", "1.0.1"]).severity(severity).fixed("1.2.0")
}

#[tokio::test]
async fn a_serious_advisory_is_told_once_for_each_project_under_any_of_its_ids() {
    let scene = Scene::start().await;
    scene.hook().await;
    scene.mocks.advise(advisory("GHSA-sail", "sail", "HIGH"));
    scene.mocks.advise(advisory("GHSA-rope", "rope", "MODERATE"));
    let uses = |name, sail| project(name, [npm("sail", sail), npm("rope", "1.0.0")]);
    scene.ingest([uses("ketch", "1.0.0"), uses("yawl", "1.0.0")]).await;
    assert_eq!(
        scene.news().await,
        ["Serious advisories\n• sail 1.0.0 → 1.2.0 (npm, high) in ketch, yawl: GHSA-sail"]
    );

    scene.mocks.remove_advisory("GHSA-sail");
    scene.mocks.advise(advisory("CVE-2026-1", "sail", "HIGH").aliases(&["GHSA-sail"]));
    scene.ingest([uses("ketch", "1.0.1"), uses("yawl", "1.0.0")]).await;
    scene.pass(true).await;
    scene.hears_nothing("another id, and an upgrade that does not clear it").await;

    scene.mocks.advise(Advisory::new("GHSA-worse", Npm, "rope", &["1.0.0"]).severity("CRITICAL"));
    scene.pass(true).await;
    let dismissal = json!({ "advisory": "GHSA-worse", "project": "yawl", "reason": "Unused" });
    scene.api.post("/api/advisories/dismissals", &dismissal).await.ok();
    let worse =
        "Serious advisories\n• rope 1.0.0 → no fix known (npm, critical) in ketch: GHSA-worse";
    assert_eq!(scene.news().await, [worse]);

    let snooze = json!({ "advisory": "GHSA-worse", "days": 3 });
    scene.api.post("/api/advisories/dismissals", &snooze).await.ok();
    scene.hears_nothing("it is snoozed").await;
    scene.wait("4 days").await;
    assert_eq!(scene.news().await, [worse]);
    scene.hears_nothing("the end of a snooze is told once").await;
}

#[tokio::test]
async fn an_advisory_that_was_gone_for_months_is_news_when_it_returns() {
    let scene = Scene::start().await;
    scene.hook().await;
    scene.mocks.advise(advisory("GHSA-sail", "sail", "HIGH"));
    let told_after = async |absence: &str| {
        scene.ingest([project("ketch", [npm("sail", "1.2.0")])]).await;
        scene.look().await;
        for interval in ["1 day", absence] {
            scene.wait(interval).await;
            let prune = "UPDATE notifier SET awake_at = now() - interval '2 minutes', pruned_at = now() - interval '2 days'";
            scene.sql(prune).await;
            scene.look().await;
        }
        scene.ingest([project("ketch", [npm("sail", "1.0.0")])]).await;
        scene.news().await.len()
    };
    assert_eq!(told_after("1 day").await, 1);
    assert_eq!([told_after("80 days").await, told_after("91 days").await], [0, 1]);
}

#[tokio::test]
async fn a_committed_key_is_told_by_its_kind_alone() {
    let scene = Scene::start().await;
    scene.add("webhook", "hook", &[]).await;
    scene.add("ntfy", "phone", &[]).await;
    scene.rest().await;
    // Made here, so that this repository holds no key.
    let [key, dismissed] = ["one", "two"].map(|seed| {
        let digits = hex::encode(Sha256::digest(seed));
        format!("sk_live_{}", &digits[..32])
    });
    let laptop = scene.server.machine("laptop").await;
    laptop.pushed_repository(
        "shop",
        &[("pay.js", &key), ("again.js", &key), ("zero.js", &dismissed)],
    );
    let _worker = TestWorker::start(&laptop);
    let found = scene.until("/api/secrets", |found| found["total"] == 3).await;
    let unwanted = found["items"].as_array().unwrap().iter().find(|it| it["file"] == "zero.js");
    let route =
        format!("/api/secrets/dismissals/{}", unwanted.unwrap()["fingerprint"].as_str().unwrap());
    scene.send(Method::PUT, &route, json!({ "reason": "Revoked" })).await.ok();
    scene.until_none("SELECT FROM workers WHERE watcher->>'state' = 'catching_up'").await;
    scene.settle().await;

    let mut posts = scene.receiver.take();
    posts.sort_by(|a, b| a.path.cmp(&b.path));
    let [phone, hook] = posts.try_into().unwrap();
    let (rule, title) = (&found["items"][0]["rule"], &found["items"][0]["title"]);
    let told =
        json!({ "rule": rule, "title": title, "project": { "slug": "shop", "name": "shop" } });
    assert_eq!(hook.json["data"]["secrets"], json!({ "total": 1, "items": [told] }));
    assert_eq!(
        [&hook.json["title"], &phone.json["priority"]],
        [&json!("Hangar: 1 committed key"), &json!(4)]
    );
    assert!(!hook.body.contains("sk_live") && !hook.body.contains(".js"), "{}", hook.body);
    scene.hears_nothing("it was told").await;
}

#[tokio::test]
async fn the_brief_comes_at_its_hour_when_there_is_something_to_say() {
    let scene = Scene::start().await;
    let laptop = scene.server.machine("laptop").await;
    laptop.pushed_repository("tide", &[("main.rs", "fn main() {}\n")]);
    laptop.json(&["scan", "code", "--save"]);
    let choices = [
        ("events", json!(["brief"])),
        ("brief_hour", json!(7)),
        ("time_zone", json!("Asia/Kolkata")),
    ];
    scene.add("webhook", "hook", &choices).await;
    let db = scene.server.database.connect().await;
    let due: Timestamp =
        db.query_one("SELECT brief_due_at FROM channels", &[]).await.unwrap().get(0);
    assert_eq!(TimeZone::UTC.to_datetime(due).time().to_string(), "01:30:00");

    scene.wait("1 day").await;
    assert!(scene.news().await[0].ends_with("New projects\n• tide"));
    scene.wait("1 day").await;
    scene.hears_nothing("nothing happened that day").await;

    let signed = "A private subject\n\nCo-Authored-By: Claude <noreply@anthropic.com>";
    laptop.commit("tide", &[("a.rs", "")], signed);
    laptop.commit("tide", &[("b.rs", "")], "By hand");
    laptop.json(&["scan", "code", "--save"]);
    scene.wait("1 day").await;
    scene.settle().await;
    let post = scene.receiver.take_one();
    assert_eq!(
        [&post.json["type"], &post.json["title"]],
        ["hangar.brief", "Hangar daily brief: 2 commits"]
    );
    assert_eq!(post.json["text"], "New commits\n• tide: 2 commits (1 by claude)");
    assert!(!post.body.contains("private"));
    assert_eq!(scene.server.database.count("SELECT count(*) FROM visits").await, 0);
}

#[tokio::test]
async fn each_channel_hears_what_it_chose_and_a_paused_one_catches_up() {
    let scene = Scene::start().await;
    scene.mocks.advise(advisory("GHSA-sail", "sail", "HIGH"));
    scene
        .ingest([with(unpushed("ketch", 9), &[("dependencies", json!([npm("sail", "1.0.0")]))])])
        .await;
    scene.pass(false).await;
    scene.add("webhook", "advisories", &[("events", json!(["advisory"]))]).await;
    scene.add("webhook", "work", &[("events", json!(["unbacked"]))]).await;
    scene
        .add("webhook", "patient", &[("events", json!(["unbacked"])), ("unbacked_days", json!(10))])
        .await;
    scene.add("webhook", "none", &[("events", json!([]))]).await;
    let paused = scene.add("webhook", "paused", &[("paused", json!(true))]).await;
    let heard = async || {
        scene.settle().await;
        let line = |post: super::receiver::Post| {
            format!("{} {}", post.path, post.json["title"].as_str().unwrap())
        };
        let mut lines: Vec<_> = scene.receiver.take().into_iter().map(line).collect();
        lines.sort();
        lines
    };
    assert_eq!(
        heard().await,
        [
            "/advisories Hangar summary: 1 vulnerable package",
            "/work Hangar summary: 1 unbacked project"
        ]
    );
    scene.change(paused, json!({ "paused": false })).await.ok();
    assert_eq!(heard().await, ["/paused Hangar summary: 1 vulnerable package, 1 unbacked project"]);
}

#[tokio::test]
async fn a_proposal_is_told_once_without_its_words_and_the_link_opens_it() {
    let scene = Scene::start_with(&[("HANGAR_PUBLIC_URL", super::SITE)]).await;
    scene.ingest([project("ketch", [])]).await;
    scene.hook().await;
    let agent = Agent::named(&scene.server, "Codex").await;
    let id = agent.propose("ketch", "Zeppelin").await;
    let link = format!("{}/inbox?note={id}", super::SITE);
    assert_eq!(scene.news().await, [format!("Proposals waiting\n• ketch: from Codex\n{link}")]);

    let decided = agent.propose("ketch", "Decided before it was told").await;
    scene.api.post(&format!("/api/approvals/{decided}/reject"), &json!({})).await.ok();
    scene.hears_nothing("one was told, and the other no longer waits").await;
}
