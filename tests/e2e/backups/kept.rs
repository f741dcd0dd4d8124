//! The backups that the server takes by itself.

use std::fs;
use std::sync::Arc;

use hangar_tests::{Machine, TestDatabase, TestServer, until};
use serde_json::json;

use crate::documents::column;
use crate::memory::Agent;
use crate::memory::forgetting::{Scene, item};
use crate::promises::stored::catalog_at;

pub const ROWS: &str = include_str!("release-0.4.0.sql");

#[tokio::test]
async fn an_older_catalog_is_backed_up_before_it_is_migrated_and_that_backup_restores() {
    let database = TestDatabase::create().await;
    catalog_at(&database, 9, ROWS).await;
    let mut host = Machine::default();
    fs::write(host.home.join("file"), "").unwrap();
    host.set("DATABASE_URL", &database.url).set("HANGAR_STATE", "file/state");
    host.hangar(&["serve", "--port", "0"]).failure(2, "was not upgraded");
    assert_eq!(database.count("SELECT max(version)::bigint FROM refinery_schema_history").await, 9);

    let mut server = TestServer::spawn(Arc::new(database), Machine::default());
    server.wait_until_listening();
    server.operator_token = "owner-of-0.4".to_owned();
    let list = server.operator().get("/api/backups").await.ok();
    let backup = list["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["kind"] == "upgrade")
        .unwrap()["name"]
        .clone();
    for is_restored in [false, true] {
        if is_restored {
            let restored = server.host.json(&["restore", backup.as_str().unwrap(), "--yes"]);
            assert_eq!(
                (&restored["backup"]["schema"], &restored["quarantine"]),
                (&json!(9), &json!(null))
            );
        }
        let asked = json!({ "project": "kestrel", "files": ["db/a.sql"], "task": "prices" });
        let brief = Agent::named(&server, "Codex").await.call("context", asked).await;
        for words in [
            "Seed with scripts/seed.sh",
            "Commits are small",
            "Why: Floats drift",
            "Round the totals",
        ] {
            assert!(brief.contains(words), "{brief}");
        }
        assert_eq!(
            server.operator().get("/api/audit-log/verification").await.ok()["findings"],
            json!([])
        );
    }
}

#[tokio::test]
async fn one_is_taken_each_night_and_only_so_many_are_kept() {
    let mut scene = Scene::set().await;
    let first = scene.catalog.api.post("/api/backups", &json!({})).await.ok();
    let (folder, name) =
        (scene.catalog.server.state().join("backups"), first["name"].as_str().unwrap());
    let catalog_id = name.split('-').nth(1).unwrap();
    for (whose, day) in [(catalog_id, 1), (catalog_id, 2), ("another", 1)] {
        fs::copy(
            folder.join(name),
            folder.join(format!("hangar-{whose}-2020010{day}T030000000Z-nightly.backup")),
        )
        .unwrap();
    }
    scene.catalog.sql("UPDATE projects SET created_at = now() - interval '2 days'").await;
    scene.catalog.server.host.set("HANGAR_BACKUPS_KEPT", "2");
    scene.catalog.restart();
    until("the nightly backup", async || {
        scene.catalog.server.log().contains("took the backup").then_some(())
    })
    .await;

    let kept = scene.catalog.server.console().json(&["backups"]);
    assert_eq!(column(&kept["items"], "kind"), ["nightly", "manual", "nightly", "nightly"]);
    assert!(
        kept["items"][2]["name"].as_str().unwrap().contains("20200102")
            && kept["items"][3]["foreign"] == true
    );
    assert_eq!(
        scene.catalog.preview("purge", &item(&scene.note)).await["unreachable"]["backups"],
        3
    );
    scene.catalog.server.console().json(&["backups", "delete", name, "--yes"]);
    assert!(!folder.join(name).exists());
}
