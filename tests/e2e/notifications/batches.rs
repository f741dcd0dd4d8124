//! One message for much news, and never a second.

use hangar_api::dependencies::Ecosystem::Npm;
use hangar_mocks::Advisory;
use hangar_tests::TestServer;
use serde_json::json;

use super::{Scene, unpushed};
use crate::documents::{column, with};
use crate::packages::{asking, npm};

fn projects(count: usize) -> impl Iterator<Item = serde_json::Value> {
    (0..count).map(|at| unpushed(&format!("p{at}"), 9))
}

#[tokio::test]
async fn news_is_held_while_more_comes_but_not_for_ever() {
    let scene = Scene::start().await;
    scene.hook().await;
    scene.between_looks("UPDATE channels SET look_after = now()").await;
    scene.ingest(projects(1)).await;
    // The change itself brings a look.
    scene.until_none("SELECT FROM channels WHERE held = 0").await;
    scene.ingest(projects(2)).await;
    scene.wait("1 minute").await;
    scene.look().await;
    assert!(scene.receiver.take().is_empty(), "more came just now");
    scene.wait("31 seconds").await;
    scene.rest().await;
    let post = scene.receiver.take_one();
    assert_eq!(
        [&post.json["type"], &post.json["title"]],
        ["hangar.news", "Hangar: 2 unbacked projects"]
    );

    scene.ingest(projects(3)).await;
    scene.look().await;
    scene.between_looks("UPDATE channels SET held_since = now() - interval '6 minutes'").await;
    scene.look().await;
    let text = "Unbacked work\n• p2 on desk: unpushed commits, for 9 days";
    assert_eq!(scene.receiver.take_one().json["text"], text);
}

#[tokio::test]
async fn a_first_scan_sends_one_summary_once_it_has_caught_up() {
    let scene = Scene::start().await;
    scene.hook().await;
    scene.mocks.advise(Advisory::new("GHSA-sail", Npm, "sail", &["1.0.0"]).severity("HIGH"));
    scene.worker("desk").await;
    let watcher = |state| {
        format!(
            r#"UPDATE workers SET seen_at = now() + interval '1 hour', watcher = '{{"state": "{state}"}}'"#
        )
    };
    scene.sql(&watcher("catching_up")).await;
    for count in [10, 30] {
        let exposed = |project| with(project, &[("dependencies", json!([npm("sail", "1.0.0")]))]);
        scene.ingest(projects(count).map(exposed)).await;
        scene.hears_nothing("the scan goes on").await;
        scene.wait("10 minutes").await;
    }
    scene.sql(&watcher("watching")).await;
    scene.settle().await;
    let summary = scene.receiver.take_one().json;
    assert_eq!(summary["title"], "Hangar summary: 1 vulnerable package, 30 unbacked projects");
    assert!(
        summary["text"].as_str().unwrap().contains("in p0, p1, p10 and 27 more: GHSA-sail"),
        "{summary}"
    );
    scene.hears_nothing("what the summary only counted was told too").await;
}

#[tokio::test]
async fn neither_a_second_replica_nor_a_restart_repeats_anything() {
    let mut scene = Scene::start().await;
    let mut replica = TestServer::spawn(scene.server.database.clone(), asking(&scene.mocks));
    replica.wait_until_listening();
    for at in 0..12 {
        scene.add("webhook", &format!("hook{at}"), &[]).await;
    }
    for count in [1, 2] {
        scene.ingest(projects(count)).await;
        assert_eq!(scene.news().await.len(), 12);
    }
    scene.catalog.restart();
    scene.ingest(projects(2)).await;
    scene.hears_nothing("all was told before the restart").await;
    assert_eq!(column(&scene.get("/api/deliveries").await["items"], "state"), ["sent"; 24]);
    for log in [scene.server.log(), replica.log()] {
        assert!(!log.contains("ERROR"), "{log}");
    }
}
