//! Machines that stop reporting.

use hangar_tests::{Api, Reply};
use reqwest::Method;
use serde_json::json;

use super::Scene;

/// As a worker that watches `/code` would.
pub async fn report(worker: &Api, is_stopping: bool) {
    let report = json!({
        "protocol": 1, "version": env!("CARGO_PKG_VERSION"), "stopping": is_stopping,
        "roots": [{ "path": "/code", "state": "readable" }], "watcher": { "state": "watching" },
    });
    Reply::to(worker.request(Method::PUT, "/api/worker").json(&report)).await.ok();
}

impl Scene {
    /// A machine whose worker has just reported.
    pub(super) async fn worker(&self, name: &str) -> Api {
        let worker = self.server.anonymous().with_token(&self.server.token("machine", name).await);
        report(&worker, false).await;
        worker
    }
}

fn told(days: u32) -> [String; 1] {
    [format!("Silent machines\n• laptop: no report for {days} days")]
}

#[tokio::test]
async fn only_a_long_silence_that_nobody_meant_is_told() {
    let scene = Scene::start().await;
    scene.hook().await;
    let laptop = scene.worker("laptop").await;
    report(&scene.worker("stopped").await, true).await;
    scene.worker("retired").await;
    scene.api.post("/api/machines/retired/retire", &json!({})).await.ok();
    scene.ingest([]).await;

    scene.wait("3 days 12 hours").await;
    scene.hears_nothing("a laptop sleeps through a long weekend").await;
    scene.wait("1 day").await;
    assert_eq!(scene.news().await, told(4));
    scene.wait("5 days").await;
    scene.hears_nothing("it is the same silence").await;

    report(&laptop, false).await;
    scene.wait("5 days").await;
    assert_eq!(scene.news().await, told(5));
    scene.send(Method::PUT, "/api/machines/laptop/snooze", json!({ "days": 21 })).await.ok();
    scene.wait("20 days").await;
    scene.hears_nothing("it is snoozed").await;
    scene.wait("1 day").await;
    assert_eq!(scene.news().await, told(26));
}

#[tokio::test]
async fn time_without_a_server_does_not_count() {
    let mut scene = Scene::start().await;
    scene.hook().await;
    scene.worker("laptop").await;
    scene.wait("1 day").await;
    scene.catalog.server.kill();
    scene.wait_while_down("14 days").await;
    scene.catalog.server.revive();
    scene.hears_nothing("the server has only just returned").await;
    scene.wait("2 days").await;
    scene.hears_nothing("it could have reported on three days").await;

    scene.wait("23 hours 55 minutes").await;
    scene.wait_while_down("8 hours").await;
    scene.look().await;
    scene.wait("10 minutes").await;
    scene.hears_nothing("after the server's own sleep, each gets a while to return").await;
    scene.wait("6 minutes").await;
    assert_eq!(scene.news().await, told(18));
}
