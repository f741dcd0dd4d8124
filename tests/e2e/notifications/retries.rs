//! Services that fail, refuse or hang.

use hangar_tests::{eventually, free_port};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Scene, unpushed};
use crate::documents::column;

impl Scene {
    /// The seconds from the last attempt to the next. They are rounded up to 15, lest a slow test matter.
    async fn backoff(&self) -> i64 {
        let next: Timestamp =
            self.last_delivery().await["next_attempt_at"].as_str().unwrap().parse().unwrap();
        (next.duration_since(Timestamp::now()).as_secs() / 15 + 1) * 15
    }

    async fn retry(&self) {
        self.sql("UPDATE deliveries SET due_at = now() WHERE finished_at IS NULL").await;
        self.rest().await;
    }
}

#[tokio::test]
async fn a_message_is_tried_again_when_asked_and_later_news_gathers_behind_it() {
    let scene = Scene::start().await;
    scene.hook().await;
    scene.receiver.answer(503, &[], "");
    scene.receiver.answer(500, &["Retry-After: 1"], "<html>");
    scene.receiver.answer(429, &["Retry-After: 7200"], "");
    scene.receiver.answer(429, &[], r#"{"retry_after": 2999.5, "global": false}"#);
    scene.receiver.answer(429, &["Retry-After: Fri, 01 Jan 2100 00:00:00 GMT"], "");
    scene.ingest([unpushed("a", 9)]).await;
    scene.settle().await;
    assert_eq!(scene.backoff().await, 15);
    for seconds in [60, 7200, 3000, 86_400] {
        scene.retry().await;
        assert_eq!(scene.backoff().await, seconds);
    }
    assert_eq!(scene.last_delivery().await["failure"]["reason"], "rate_limited");
    let attempts = scene.receiver.take();
    scene.ingest([unpushed("a", 9), unpushed("b", 9), unpushed("c", 9)]).await;
    scene.hears_nothing("the wait holds for all its messages").await;

    scene.retry().await;
    let arrived = scene.receiver.take_one();
    for attempt in attempts {
        assert_eq!(
            (&attempt.headers["webhook-id"], &attempt.body),
            (&arrived.headers["webhook-id"], &arrived.body)
        );
    }
    let sent = scene.last_delivery().await;
    assert_eq!(
        [&sent["state"], &sent["attempts"], &sent["failure"]],
        [&json!("sent"), &json!(6), &Value::Null]
    );
    scene.settle().await;
    assert_eq!(scene.receiver.take_one().json["title"], "Hangar: 2 unbacked projects");
}

#[tokio::test]
async fn what_was_refused_or_given_up_is_told_once_the_channel_works() {
    let scene = Scene::start().await;
    let id = scene.hook().await;
    scene.receiver.answer(410, &[], "channel_is_archived");
    scene.ingest([unpushed("a", 9)]).await;
    let refused = scene.news().await;
    let failed = scene.last_delivery().await;
    assert_eq!(failed["state"], "failed");
    assert_eq!(failed["failure"]["error"], "The service answered 410 Gone (channel_is_archived)");
    scene.wait("2 hours").await;
    scene.hears_nothing("a refusal is not tried again").await;
    scene.test(id).await;
    scene.receiver.take_one();
    assert_eq!(scene.news().await, refused);

    scene.change(id, json!({ "url": format!("http://127.0.0.1:{}/", free_port()) })).await.ok();
    scene.ingest([unpushed("a", 9), unpushed("b", 9)]).await;
    scene.settle().await;
    let waiting = scene.last_delivery().await;
    assert_eq!(
        [&waiting["state"], &waiting["failure"]["error"]],
        ["waiting", "The connection was refused"]
    );
    scene.sql("UPDATE deliveries SET attempts = 29 WHERE finished_at IS NULL").await;
    scene.retry().await;
    assert_eq!(scene.last_delivery().await["state"], "failed");
    scene.change(id, json!({ "url": scene.receiver.url("moved") })).await.ok();
    assert_eq!(scene.news().await, ["Unbacked work\n• b on desk: unpushed commits, for 9 days"]);
}

#[tokio::test]
async fn a_test_is_tried_once_and_names_its_failure() {
    let scene = Scene::start().await;
    let id = scene.add("discord", "chat", &[("paused", json!(true))]).await;
    let elsewhere = format!("Location: {}", scene.receiver.url("elsewhere"));
    let oversize = "x".repeat(1 << 20);
    for (status, body, reason, ending) in [
        (307, "", "redirected", "307 Temporary Redirect"),
        (404, r#"{"message": "Unknown Webhook", "code": 10015}"#, "unauthorized", "(error 10015)"),
        (400, &oversize, "rejected", "400 Bad Request"),
        (502, "", "unavailable", "502 Bad Gateway"),
    ] {
        scene.receiver.answer(status, &[&elsewhere], body);
        let tested = scene.test(id).await;
        assert_eq!([&tested["state"], &tested["failure"]["reason"]], ["failed", reason]);
        assert!(tested["failure"]["error"].as_str().unwrap().ends_with(ending), "{tested}");
        assert_eq!(scene.receiver.take_one().path, "/chat?wait=true");
    }

    // The receiver's own port, by an address that is not loopback.
    let url = scene.receiver.url("chat").replace("127.0.0.1", "0.0.0.0");
    scene.change(id, json!({ "url": url })).await.ok();
    assert_eq!(scene.test(id).await["failure"]["reason"], "offline");
    assert!(scene.receiver.take().is_empty());
}

#[tokio::test]
async fn a_hang_holds_up_no_other_channel_and_a_crash_in_it_loses_nothing() {
    let mut scene = Scene::start().await;
    scene.ingest([unpushed("a", 9)]).await;
    scene.wait("1 minute").await;
    scene.receiver.hang();
    scene.add("webhook", "hung", &[]).await;
    let first = eventually("the first attempt", || scene.receiver.take().pop());
    scene.add("webhook", "other", &[]).await;
    scene
        .until("/api/deliveries", |list| column(&list["items"], "state") == ["sent", "sending"])
        .await;
    assert_eq!(scene.receiver.take_one().path, "/other");

    scene.catalog.restart();
    scene.wait("3 minutes").await;
    scene.rest().await;
    assert_eq!(scene.receiver.take_one().headers["webhook-id"], first.headers["webhook-id"]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_with_channels_stops_when_asked() {
    let mut scene = Scene::start().await;
    scene.hook().await;
    scene.server.terminate();
    assert!(scene.catalog.server.wait_for_exit().success());
}
