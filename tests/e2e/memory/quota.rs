//! The quota pauses the machine, and never the person.

use serde_json::json;

use super::desk::text;
use super::forgetting::{Scene, item};
use super::says;
use crate::documents::days_ago;

#[tokio::test]
async fn a_full_quota_pauses_capture_in_its_project_and_nothing_else() {
    let scene = Scene::set().await;
    let Scene { catalog, agent, desk, .. } = &scene;
    let console = catalog.server.console();
    catalog.consent("allow", None, 2).await;
    let facts = |record: &str| {
        let fact = json!({ "record": record, "index": 0, "at": days_ago(0), "kind": "read", "tool": "read", "paths": ["a".repeat(200)], "outside": false });
        [("facts", json!([fact]))]
    };
    let paused =
        async || desk.0.get("/api/worker/capture").await.ok()["paused"].as_array().unwrap().len();
    desk.capture(&facts("1")).await;
    let usage = console.json(&["memory", "quota"])["projects"][0].clone();
    let parts = ["snapshots", "offers", "facts"].map(|part| usage[part].as_u64().unwrap());
    assert!(parts.iter().all(|bytes| *bytes > 0) && usage["limit"] == 64 << 20, "{usage}");
    catalog
        .patch("/api/memory/quota", json!({ "project_limit": 0 }))
        .await
        .refused(400, "invalid_input");

    let just_more = (parts.iter().sum::<u64>() + 100).to_string();
    assert_eq!(
        console.json(&["memory", "quota", "--per-project", &just_more])["projects"][0]["level"],
        "warning"
    );
    desk.capture(&facts("2")).await;
    desk.send(&desk.batch().await, &facts("3")).await.refused(409, "quota_full");
    assert_eq!(
        (paused().await, &catalog.get("/api/approvals/totals").await["quota"]),
        (1, &json!("full"))
    );
    console.json(&["memory", "quota", "--catalog", "1KiB"]);
    assert_eq!(paused().await, 2);

    catalog.write(json!({ "project": "kestrel", "text": "Written while full" })).await;
    says(text(&desk.offer(&[]).await), "Written while full");
    agent.propose("kestrel", "Proposed while full").await;
    assert_eq!(catalog.get("/api/memory/status").await["facts"], 2, "nothing is pruned to fit");
    console.json(&["memory", "quota", "--catalog", "1GiB"]);
    catalog.forget("purge", &item(&scene.note)).await;
    desk.capture(&facts("3")).await;
}
