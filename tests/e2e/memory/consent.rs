//! Sources and grants, as the server holds workers to them.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::desk::text;
use super::{KESTREL, TIDEWATCH, says, two_projects};
use crate::documents::{checkout, column};

fn command() -> (&'static str, Value) {
    (
        "facts",
        json!([{ "record": "r", "index": 0, "at": null, "kind": "command", "family": "git" }]),
    )
}

#[tokio::test]
async fn nothing_is_taken_beyond_the_grant_that_it_was_read_under() {
    let (catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    catalog.write(json!({ "project": "kestrel", "text": "Tabs" })).await;
    let plan = async || desk.0.get("/api/worker/capture").await.ok();
    assert_eq!((&plan().await["sources"], &plan().await["checkouts"]), (&json!([]), &json!([])));
    let source = |action| json!({ "action": action, "agent": "codex", "grant": "source" });
    catalog.api.post("/api/memory/consent", &source("allow")).await.ok();
    desk.send(&desk.batch().await, &[]).await.refused(409, "consent_required");

    catalog.consent("allow", None, 1).await;
    let for_receipts = desk.batch().await;
    desk.send(&for_receipts, &[command()]).await.refused(409, "consent_required");
    desk.send(&for_receipts, &[("agent", json!("opencode"))])
        .await
        .refused(409, "consent_required");
    desk.send(&for_receipts, &[("backfill", json!(1))]).await.refused(409, "consent_required");
    catalog.consent("allow", None, 2).await;
    let in_flight = desk.batch().await;
    assert_eq!(in_flight["periods"]["receipts"], for_receipts["periods"]["receipts"]);

    catalog.consent("revoke", Some("kestrel"), 0).await;
    desk.send(&in_flight, &[command()]).await.refused(409, "consent_required");
    desk.send(&desk.batch().await, &[]).await.refused(409, "consent_required");
    catalog.consent("inherit", Some("kestrel"), 0).await;
    desk.send(&in_flight, &[command()]).await.refused(409, "consent_required");
    assert_eq!(catalog.get("/api/memory/status").await["facts"], 0);
    desk.capture(&[command()]).await;

    catalog.consent("allow", Some("kestrel"), 2).await;
    catalog.consent("revoke", Some("tidewatch"), 0).await;
    catalog.api.post("/api/memory/consent", &source("revoke")).await.ok();
    assert_eq!(plan().await["sources"], json!([]));
    says(text(&desk.offer(&[]).await), "Tabs");
    let again = catalog.api.post("/api/memory/consent", &source("allow")).await.ok();
    let off = json!([{ "project": { "slug": "tidewatch", "name": "tidewatch" }, "capture": 0 }]);
    assert_eq!((&again["items"][1]["capture"], &again["items"][1]["projects"]), (&json!(0), &off));
    let log = catalog.get("/api/audit-log?target=codex&limit=2").await;
    assert_eq!(column(&log["items"], "operation"), ["consent.allow", "consent.revoke"]);

    let range = json!({ "agent": "codex", "from": "2026-01-01", "until": "2026-01-02" });
    let backfill = json!({ "machine": "desk", "task": { "kind": "backfill", "range": range } });
    catalog.api.post("/api/jobs", &backfill).await.refused(409, "consent_required");
}

#[tokio::test]
async fn a_clone_that_is_split_off_keeps_its_projects_off() {
    let (catalog, _) = two_projects().await;
    catalog.ingest([checkout(KESTREL), checkout("/code/old/kestrel")]).await;
    catalog.consent("allow", None, 2).await;
    catalog.consent("revoke", Some("kestrel"), 0).await;
    let clone = catalog.get("/api/projects/kestrel").await["checkouts"][1]["id"].clone();
    catalog.api.post("/api/projects/kestrel/split", &json!({ "checkout": clone })).await.ok();
    let own = catalog.get("/api/memory/consent").await["items"][1]["projects"].clone();
    assert_eq!([&own[0]["capture"], &own[1]["capture"]], [0, 0]);
}

#[tokio::test]
async fn no_merge_split_or_readmission_widens_a_grant_or_reaches_back() {
    let (catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    let periods = async || desk.batch().await["periods"].clone();
    let since = async || periods().await["facts"].as_str().unwrap().parse::<Timestamp>().unwrap();
    let owner = catalog.operator();
    let run = |args: &[&str]| drop(owner.hangar(args).success());
    let merge = async || {
        catalog.api.post("/api/projects/kestrel/merge", &json!({ "from": "tidewatch" })).await.ok()
    };
    let split = async |merged: Value| {
        let mut checkouts = merged["checkouts"].as_array().unwrap().iter();
        let checkout = &checkouts.find(|it| it["path"] == TIDEWATCH).unwrap()["id"];
        catalog
            .api
            .post("/api/projects/kestrel/split", &json!({ "checkout": checkout }))
            .await
            .ok();
    };
    let off = json!({ "receipts": null, "facts": null });

    catalog.consent("allow", Some("kestrel"), 2).await;
    let merged = merge().await;
    assert_eq!(periods().await, off);
    split(merged).await;

    catalog.consent("allow", None, 2).await;
    catalog.consent("inherit", Some("kestrel"), 0).await;
    let granted = since().await;
    let merged = merge().await;
    let after_merge = since().await;
    split(merged).await;
    let after_split = since().await;
    run(&["exclude", "kestrel", "--yes"]);
    assert_eq!(periods().await, off);
    run(&["readmit", "kestrel"]);
    assert!(granted < after_merge && after_merge < after_split && after_split < since().await);

    catalog.consent("revoke", Some("tidewatch"), 0).await;
    split(merge().await).await;
    assert_eq!(periods().await, off);
}

#[tokio::test]
async fn the_terminal_shows_the_notice_and_allows_only_on_a_yes() {
    let (catalog, _) = two_projects().await;
    let owner = catalog.operator();
    let run = |args: &[&str]| owner.hangar(args).success().stdout;
    let allow = ["memory", "allow", "claude", "capture", "--all"];
    owner.hangar(&allow).failure(2, "Notice 1, receipts only: Claude Code in all projects");
    owner.hangar(&allow[..4]).failure(2, "--all or --project");
    says(&run(&["memory", "status"]), "Claude Code: its history may not be read");
    says(&run(&[&allow[..], &["--notice", "2", "--yes"]].concat()), "receipts and activity in all");
    says(&run(&[&allow[..], &["--yes"]].concat()), "receipts and activity in all");
    let revoke = ["memory", "revoke", "claude-code", "capture", "--project", "kest"];
    says(&run(&revoke), "nothing in kestrel");
    owner.hangar(&[&revoke[..], &["--inherit"]].concat()).failure(2, "Notice 2");
    says(&run(&["memory", "revoke", "claude"]), "may not be read");
}
