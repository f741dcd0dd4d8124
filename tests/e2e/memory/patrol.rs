//! What the server makes of a worker's reports.

use hangar_tests::Reply;
use reqwest::Method;
use serde_json::{Value, json};

use super::desk::{Desk, sha256, sighting, text};
use super::{KESTREL, never_says, says, two_projects};
use crate::documents::{checkout, days_ago, with};
use crate::packages::Catalog;

pub fn lacks(text: &str) -> Value {
    json!({ "kind": "text_absent", "path": "src/a.js", "text": text })
}

impl Catalog {
    pub(super) async fn add_check(&self, unit: &str, purpose: &str, expect: Value) -> Reply {
        self.api
            .post(
                &format!("/api/units/{unit}/checks"),
                &json!({ "purpose": purpose, "expect": expect }),
            )
            .await
    }

    async fn count(&self, table: &str) -> i64 {
        self.server.database.count(&format!("SELECT count(*) FROM {table}")).await
    }

    /// Gives kestrel a second checkout, which is not the live one.
    async fn add_old_clone(&self) {
        let live = with(
            checkout(KESTREL),
            &[("git.last_commit_at", days_ago(1).into()), ("git.commits", json!(9))],
        );
        self.ingest([live, with(checkout(KESTREL), &[("path", json!(CLONE))])]).await;
    }
}

const CLONE: &str = "/code/old/kestrel";

impl Desk {
    /// A report on the one unit that has checks in `folder`, with a reason for each.
    pub async fn beat(&self, folder: &str, state: &str, reasons: &[&str]) -> Value {
        let plan = self.0.post("/api/worker/patrol", &json!({ "changed": [folder] })).await.ok();
        let beat =
            plan["checkouts"].as_array().unwrap().iter().find(|it| it["path"] == folder).unwrap();
        let unit = &beat["units"][0];
        let check = |(check, reason): (&Value, &&str)| json!({ "id": check["id"], "revision": check["revision"], "result": "pass", "reason": reason, "is_in_history": false });
        let checks: Vec<_> =
            unit["checks"].as_array().unwrap().iter().zip(reasons).map(check).collect();
        let unit = json!({ "id": unit["id"], "revision": unit["revision"], "environment": sha256(state), "checks": checks });
        json!({ "checkout": beat["checkout"], "branch": "main", "is_mainline": true, "units": [unit] })
    }

    pub async fn report(&self, beat: &Value) -> Reply {
        Reply::to(self.0.request(Method::PUT, "/api/worker/patrol").json(beat)).await
    }

    pub async fn see(&self, folder: &str, state: &str, reasons: &[&str]) {
        self.report(&self.beat(folder, state, reasons).await).await.ok();
    }
}

#[tokio::test]
async fn a_repeated_failure_opens_one_incident_and_the_rule_stands() {
    let (catalog, agent) = two_projects().await;
    let desk = catalog.machine("desk").await;
    let id = catalog.write(json!({ "project": "kestrel", "text": "No console.log" })).await;
    catalog.add_check(&id, "violation", lacks("console.log")).await.ok();
    for (state, reason, observations, incidents) in [
        ("one", "unreadable", 1, 0),
        ("two", "text_found", 2, 1),
        ("two", "text_found", 2, 1),
        ("three", "text_found", 3, 1),
        ("four", "as_expected", 4, 1),
        ("two", "text_found", 5, 1),
        ("four", "as_expected", 6, 1),
        ("five", "text_found", 7, 2),
    ] {
        desk.see(KESTREL, state, &[reason]).await;
        assert_eq!(
            (catalog.count("observations").await, catalog.count("incidents").await),
            (observations, incidents),
            "{state}"
        );
    }
    says(&agent.context("kestrel").await, "No console.log");

    let before = catalog.get("/api/incidents").await["items"][0].clone();
    let route = format!("/api/incidents/{}/verdict", before["id"].as_str().unwrap());
    let judge =
        async |body: Value| Reply::to(catalog.api.request(Method::PUT, &route).json(&body)).await;
    judge(json!({ "verdict": "confirmed", "purpose": "grounds" }))
        .await
        .refused(400, "invalid_input");
    judge(json!({ "verdict": "confirmed" })).await.ok();
    catalog
        .patch(
            &format!("/api/checks/{}", before["check"].as_str().unwrap()),
            json!({ "expect": lacks("x") }),
        )
        .await
        .ok();
    let after = judge(json!({ "verdict": "false_positive" })).await.ok();
    assert_eq!(with(after, &[("verdict", Value::Null), ("judged_by", Value::Null)]), before);
    assert_eq!(catalog.get("/api/approvals/totals").await["incidents"], 1);
}

#[tokio::test]
async fn a_report_counts_only_for_its_own_machine_and_for_what_was_planned() {
    let (catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    let id = catalog.write(json!({ "project": "kestrel", "text": "No console.log" })).await;
    let check = catalog.add_check(&id, "grounds", lacks("console.log")).await.ok();
    let beat = desk.beat(KESTREL, "one", &["text_found"]).await;
    catalog.machine("other").await.report(&beat).await.refused(404, "not_found");
    desk.report(&desk.beat(KESTREL, "one", &[]).await).await.ok();
    catalog
        .patch(
            &format!("/api/checks/{}", check["id"].as_str().unwrap()),
            json!({ "expect": lacks("x") }),
        )
        .await
        .ok();
    desk.report(&beat).await.ok();
    assert_eq!(catalog.count("observations").await, 0);

    desk.see(KESTREL, "one", &["text_found"]).await;
    assert_eq!(catalog.get(&format!("/api/notes/{id}")).await["state"], "challenged");
    assert_eq!(catalog.get("/api/notes/room?project=kestrel").await["characters"], 0);
    for letter in ["a", "b", "c", "d"] {
        catalog.write(json!({ "project": "kestrel", "text": letter.repeat(500) })).await;
    }
    catalog.approve(&id, json!({})).await.refused(409, "notes_full");
}

#[tokio::test]
async fn a_result_holds_only_in_its_own_checkout_and_only_while_it_is_fresh() {
    let (catalog, _) = two_projects().await;
    catalog.add_old_clone().await;
    let desk = catalog.machine("desk").await;
    let id = catalog.write(json!({ "project": "kestrel", "text": "Use the new router" })).await;
    catalog.add_check(&id, "applicability", lacks("oldRouter")).await.ok();
    let start =
        async |folder: &str| text(&desk.offer(&[("folder", json!(folder))]).await).to_owned();

    desk.see(KESTREL, "one", &["as_expected"]).await;
    says(&start(KESTREL).await, "Status: ready");
    says(
        &start(CLONE).await,
        "Applies when: `src/a.js` does not hold `oldRouter`\n</owner_rules>\nStatus: requires_check",
    );
    desk.see(CLONE, "two", &["text_found"]).await;
    never_says(&start(CLONE).await, "new router");

    catalog.sql("UPDATE latest_observations SET seen_at = now() - interval '10 minutes'").await;
    says(&start(CLONE).await, "Status: requires_check");
    desk.see(KESTREL, "one", &["as_expected"]).await;
    says(&start(KESTREL).await, "Status: ready");
    catalog.ingest([with(checkout(KESTREL), &[("git.uncommitted", json!(1))])]).await;
    says(&start(KESTREL).await, "Status: requires_check");

    catalog.sql(r#"UPDATE checks SET expect = expect || '{"text": "planted in SQL"}'"#).await;
    never_says(&start(KESTREL).await, "planted");
}

#[tokio::test]
async fn criteria_fulfil_only_together_in_the_live_checkout() {
    let (catalog, _) = two_projects().await;
    catalog.add_old_clone().await;
    let desk = catalog.machine("desk").await;
    let commit = async |checks: Value| {
        let new = json!({ "project": "kestrel", "text": "Tidy up", "checks": checks });
        format!(
            "/api/commitments/{}",
            catalog.api.post("/api/commitments", &new).await.ok()["id"].as_str().unwrap()
        )
    };
    let check = |purpose: &str, text: &str| json!({ "purpose": purpose, "expect": lacks(text) });
    let without_criteria = commit(json!([check("violation", "a")])).await;
    desk.see(KESTREL, "one", &["as_expected"]).await;
    assert_eq!(catalog.get(&without_criteria).await["state"], "open");
    catalog
        .api
        .post(&format!("{without_criteria}/cancel"), &json!({ "revision": 7 }))
        .await
        .refused(409, "stale_revision");
    catalog.api.post(&format!("{without_criteria}/cancel"), &json!({})).await.ok();

    let route = commit(json!([check("completion", "a"), check("completion", "b")])).await;
    desk.see(KESTREL, "one", &["as_expected", "text_found"]).await;
    desk.see(KESTREL, "two", &["text_found", "as_expected"]).await;
    desk.see(KESTREL, "three", &["as_expected"]).await;
    desk.see(CLONE, "four", &["as_expected", "as_expected"]).await;
    assert_eq!(
        (&catalog.get(&route).await["state"], catalog.count("incidents").await),
        (&json!("open"), 0)
    );
    desk.see(KESTREL, "five", &["as_expected", "as_expected"]).await;
    assert_eq!(catalog.get(&route).await["state"], "fulfilled");
}

#[tokio::test]
async fn delivered_before_takes_a_whole_reception_by_the_session_that_edited_the_file() {
    let (catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    catalog.consent("allow", None, 2).await;
    let id = catalog.write(json!({ "project": "kestrel", "text": "No console.log" })).await;
    catalog.add_check(&id, "violation", lacks("console.log")).await.ok();
    let violate = async |session: &str, state: &str| {
        desk.see(KESTREL, "clean", &["as_expected"]).await;
        let edit = json!({
            "record": state, "index": 0, "at": days_ago(0), "kind": "edit", "tool": "edit",
            "paths": ["src/a.js"], "outside": false, "change": "modify",
        });
        desk.capture(&[("session", json!(session)), ("facts", json!([edit]))]).await;
        desk.see(KESTREL, state, &["text_found"]).await;
    };
    let newest = async || catalog.get("/api/incidents").await["items"][0].clone();

    let offer = desk.offer(&[]).await;
    violate("one", "first").await;
    assert_eq!(newest().await["delivered_before"], "unknown", "it was only offered");
    desk.capture(&[("sightings", json!([sighting(&offer)]))]).await;
    assert_eq!(
        (&newest().await["delivered_before"], &newest().await["delivery"]),
        (&json!("yes"), &offer["id"])
    );
    violate("two", "second").await;
    assert_eq!(newest().await["delivered_before"], "unknown", "another session got it");
    catalog.patch(&format!("/api/notes/{id}"), json!({ "valid_until": "2999-01-01" })).await.ok();
    violate("one", "third").await;
    assert_eq!(newest().await["delivered_before"], "unknown", "it got another revision");
}

#[tokio::test]
async fn a_check_that_cannot_be_used_is_refused_by_its_field() {
    let (catalog, _) = two_projects().await;
    let id = catalog.write(json!({ "project": "kestrel", "text": "Tabs" })).await;
    let global = catalog.write(json!({ "everywhere": true, "text": "Tabs" })).await;
    let key = concat!("ghp", "_", "aB3dE5gH7jK9mN1pQ3sT5vX7zA9cE1gI3kM5");
    for (unit, purpose, expect, field) in [
        (&id, "grounds", json!({ "kind": "path_exists", "path": "/etc/passwd" }), "expect.path"),
        (&id, "grounds", json!({ "kind": "regex" }), "expect.kind"),
        (&id, "grounds", lacks(key), "expect"),
        (&id, "completion", lacks("a"), "purpose"),
        (&global, "grounds", lacks("a"), "purpose"),
    ] {
        assert_eq!(
            catalog.add_check(unit, purpose, expect).await.refused(400, "invalid_check")["field"],
            field
        );
    }
    for text in ["1", "2", "3", "4", "5", "6"] {
        catalog.add_check(&id, "violation", lacks(text)).await.ok();
    }
    catalog.add_check(&id, "violation", lacks("7")).await.refused(400, "invalid_check");
    let reworded =
        catalog.patch(&format!("/api/notes/{id}"), json!({ "text": "Tabs, always" })).await.ok();
    assert_eq!(reworded["checks"], 6);
    catalog.add_check(&id, "violation", lacks("7")).await.refused(409, "conflict");
}
