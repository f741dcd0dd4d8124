//! A deletion journal that cannot be trusted.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::desk::text;
use super::forgetting::{Scene, item};
use super::patrol::lacks;
use super::{KESTREL, never_says, says};

impl Scene {
    pub async fn quarantine(&self) -> Value {
        self.catalog.get("/api/memory/quarantine").await
    }

    pub async fn journal_file(&self) -> PathBuf {
        self.quarantine().await["file"].as_str().unwrap().into()
    }
}

#[tokio::test]
async fn each_fault_of_the_journal_is_a_quarantine_that_only_the_owner_ends() {
    let scene = Scene::set().await;
    let (file, console) = (scene.journal_file().await, scene.catalog.server.console());
    let lagging = fs::read_to_string(&file).unwrap();
    scene.catalog.forget("purge", &item(&scene.note)).await;
    let sound = fs::read_to_string(&file).unwrap();
    let faults = [
        ("missing", None),
        ("corrupt", Some(sound.replace("purge", "purgé"))),
        ("foreign", Some(sound.replacen("\"catalog\":\"", "\"catalog\":\"other", 1))),
        ("lagging", Some(lagging)),
    ];
    for (fault, content) in faults {
        content.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        says(&scene.agent.context("kestrel").await, "Status: unavailable");
        assert_eq!(scene.quarantine().await["quarantine"]["cause"], fault);
        scene.catalog.api.post("/api/memory/reconcile", &json!({})).await.refused(409, "conflict");
        says(&console.hangar(&["memory", "reconcile"]).success().stdout, "two ways on");
        console.json(&["memory", "reconcile", "--yes"]);
        assert_eq!(fs::read_to_string(&file).unwrap(), sound, "what the database knew is kept");
        says(&scene.agent.context("kestrel").await, "Indent with tabs");
    }

    fs::remove_file(&file).unwrap();
    assert_eq!(scene.quarantine().await["fault"], "missing");
    fs::write(&file, sound).unwrap();
    never_says(&scene.agent.context("kestrel").await, "Indent with tabs");
    scene.catalog.api.post("/api/memory/reconcile", &json!({})).await.ok();
    scene.assert_purged().await;
    scene.assert_chain_is_sound().await;
}

#[tokio::test]
async fn a_quarantine_stops_deliveries_export_capture_and_the_patrol_but_no_proposal() {
    let scene = Scene::set().await;
    let Scene { catalog, agent, desk, .. } = &scene;
    catalog.consent("allow", None, 2).await;
    let sleeper =
        catalog.write(json!({ "project": "kestrel", "text": "Asleep", "where": "src/**" })).await;
    catalog.add_check(&sleeper, "violation", lacks("x")).await.ok();
    agent
        .call("create_task", json!({ "project": "kestrel", "title": "Indent with tabs too" }))
        .await;
    let (batch, beat) = (desk.batch().await, desk.beat(KESTREL, "one", &["text_found"]).await);
    catalog.forget("withdraw", &item(&scene.note)).await;
    let mark = desk.hook(&[]).await["copies_mark"].clone();
    fs::remove_file(scene.journal_file().await).unwrap();

    scene.roads().await.iter().for_each(|road| never_says(road, "Indent with tabs"));
    let start = desk.hook(&[]).await;
    says(text(&start["offer"]), "hangar memory reconcile");
    assert!(
        start["offer"]["may_keep"] == false
            && start["copies_mark"] != mark
            && desk.edit("src/a.js").await.is_null()
    );
    says(&agent.call("tasks", json!({ "project": "kestrel" })).await, "quarantine");
    catalog.api.get("/api/memory/export?project=kestrel").await.refused(503, "unavailable");
    desk.send(&batch, &[]).await.refused(503, "unavailable");
    assert_eq!(desk.0.get("/api/worker/capture").await.ok()["paused"].as_array().unwrap().len(), 2);
    desk.report(&beat).await.refused(503, "unavailable");
    assert_eq!(desk.0.post("/api/worker/patrol", &json!({})).await.ok()["checkouts"], json!([]));

    agent.propose("kestrel", "Still heard").await;
    let totals = catalog.get("/api/approvals/totals").await;
    assert_eq!((&totals["waiting"], &totals["quarantined"]), (&json!(1), &json!(true)));
    says(&catalog.server.console().hangar(&["memory", "status"]).success().stdout, "quarantine");
}

#[tokio::test]
async fn a_database_that_never_deleted_and_was_never_copied_needs_no_old_journal() {
    let scene = Scene::set().await;
    fs::remove_dir_all(scene.catalog.server.state()).unwrap();
    says(&scene.agent.context("kestrel").await, "Indent with tabs");
    scene.catalog.forget("purge", &item(&scene.note)).await;
    scene.assert_purged().await;
}
