//! Work that no remote has had for days, and snoozes of it.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Scene, unpushed};
use crate::documents::{checkout, with};

fn told(name: &str, risk: &str, days: u32) -> [String; 1] {
    [format!("Unbacked work\n• {name} on desk: {risk}, for {days} days")]
}

/// It has a changed file, and all its commits are pushed.
fn edited(name: &str, commits: u32) -> Value {
    let changes = [("git.uncommitted", json!(1)), ("git.commits", json!(commits))];
    with(checkout(&format!("/code/{name}")), &changes)
}

#[tokio::test]
async fn a_commit_counts_from_its_date_and_is_told_once_for_each_spell() {
    let scene = Scene::start().await;
    scene.hook().await;
    let kestrel = unpushed("kestrel", 5);
    scene.ingest([kestrel.clone()]).await;
    scene.hears_nothing("five days are under the threshold").await;
    scene.wait("3 days").await;
    scene.hears_nothing("it may have been pushed since that scan").await;
    scene.ingest([kestrel]).await;
    assert_eq!(scene.news().await, told("kestrel", "unpushed commits", 8));

    scene.ingest([with(unpushed("kestrel", 8), &[("git.untracked", json!(2))])]).await;
    scene.hears_nothing("more work is the same spell").await;
    scene.ingest([checkout("/code/kestrel")]).await;
    scene.hears_nothing("it was pushed").await;
    scene.ingest([unpushed("kestrel", 7)]).await;
    assert_eq!(scene.news().await, told("kestrel", "unpushed commits", 7));
}

#[tokio::test]
async fn changed_files_are_no_news_from_someone_who_keeps_pushing() {
    let scene = Scene::start().await;
    scene.hook().await;
    for commits in [5, 6] {
        scene.ingest([edited("busy", commits), edited("idle", 5)]).await;
        scene.hears_nothing("neither is a week old").await;
        scene.wait("4 days").await;
    }
    scene.ingest([edited("busy", 7), edited("idle", 5)]).await;
    assert_eq!(scene.news().await, told("idle", "uncommitted changes", 8));
}

#[tokio::test]
async fn a_watcher_in_touch_vouches_for_old_facts_and_a_sleeping_one_does_not() {
    let scene = Scene::start().await;
    scene.hook().await;
    let desk = scene.worker("desk").await;
    scene.ingest([unpushed("kestrel", 5)]).await;
    scene.hears_nothing("five days are under the threshold").await;
    scene.wait("3 days").await;
    scene.hears_nothing("it sleeps through a long weekend").await;
    super::silence::report(&desk, false).await;
    assert_eq!(scene.news().await, told("kestrel", "unpushed commits", 8));
}

#[tokio::test]
async fn snoozed_work_is_told_once_more_when_the_snooze_ends() {
    let scene = Scene::start().await;
    scene.hook().await;
    let (kestrel, route) = (unpushed("kestrel", 9), "/api/projects/kestrel/snooze");
    scene.ingest([kestrel.clone()]).await;
    let made = scene.send(Method::PUT, route, json!({ "days": 3 })).await.ok();
    assert_eq!(scene.get("/api/snoozes").await, made);
    assert_eq!(
        scene.get("/api/risks").await["items"][0]["snoozed_until"],
        made["items"][0]["until"]
    );
    scene.hears_nothing("it is snoozed").await;

    scene.wait("3 days").await;
    scene.ingest([kestrel]).await;
    assert_eq!(scene.news().await, told("kestrel", "unpushed commits", 12));
    assert_eq!(scene.get("/api/snoozes").await["items"], json!([]));

    scene.send(Method::PUT, route, json!({ "days": 30 })).await.ok();
    scene.hears_nothing("it is snoozed again").await;
    scene.send(Method::DELETE, route, Value::Null).await.ok();
    assert_eq!(scene.news().await, told("kestrel", "unpushed commits", 12));
    scene.hears_nothing("the end of a snooze is told once").await;

    for days in [0, 366] {
        let refused = scene.send(Method::PUT, route, json!({ "days": days })).await;
        assert_eq!(refused.refused(400, "invalid_input")["field"], "days");
    }
    for unknown in ["projects/nothing", "checkouts/999", "machines/nothing"] {
        let path = format!("/api/{unknown}/snooze");
        scene.send(Method::PUT, &path, json!({ "days": 1 })).await.refused(404, "not_found");
    }
}
