//! A catalog as release 0.1.0 left it, under this server.

use std::sync::Arc;

use hangar_tests::{Machine, TestDatabase, TestServer};
use serde_json::{Value, json};

use super::Catalog;
use crate::documents::{checkout, column, days_ago, scan, with};
use crate::memory::Agent;

const SCHEMA: &str = include_str!("../../../migrations/V1__catalog.sql");
const ROWS: &str = include_str!("release-0.1.0.sql");
/// What 0.1.0 answered over those rows, by route.
const REPLIES: &str = include_str!("release-0.1.0.json");
const WRITTEN_ON: &str = "2026-12-25";
const OPERATOR_TOKEN: &str = concat!("hangar_", "exr02yc7g977e52r0j13ww0mmpc4h2mz3grg4fee71ypxr1j");
const LAPTOP_TOKEN: &str = concat!("hangar_", "exv2mnhqm6srjpa4h083bsae9p5cj1pf26596bfza8g2rhyd");

/// Fields may be added, and those that follow from today's date may differ.
#[track_caller]
fn assert_holds(new: &Value, old: &Value, at: &str) {
    match old {
        Value::Object(fields) => fields
            .iter()
            .filter(|(name, _)| !["health", "pulse", "activity"].contains(&name.as_str()))
            .for_each(|(name, old)| assert_holds(&new[name], old, &format!("{at}.{name}"))),
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{at}");
            for (index, old) in items.iter().enumerate() {
                assert_holds(&new[index], old, &format!("{at}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{at}"),
    }
}

#[tokio::test]
async fn a_catalog_of_the_first_release_opens_whole() {
    let moved_to = days_ago(2);
    let recent = |text: &str| text.replace(WRITTEN_ON, &moved_to[..WRITTEN_ON.len()]);
    let database = TestDatabase::create().await;
    database.connect().await.batch_execute(&format!("{SCHEMA}{}", recent(ROWS))).await.unwrap();
    let mut server = TestServer::spawn(Arc::new(database), Machine::default());
    server.wait_until_listening();
    server.operator_token = OPERATOR_TOKEN.to_owned();
    let catalog = Catalog(server);

    let replies: Value = serde_json::from_str(&recent(REPLIES)).unwrap();
    for (route, old) in replies.as_object().unwrap() {
        assert_holds(&catalog.0.operator().get(route).await.ok(), old, route);
    }
    assert_eq!(catalog.0.operator().get("/api/projects/kestrel/icon").await.bytes, b"<svg/>");
    assert_eq!(
        column(&catalog.get("projects/kestrel/dependencies").await["items"], "name"),
        ["react"]
    );

    let page = catalog.get("projects/kestrel").await;
    assert_eq!(
        page["checkouts"][0]["second_copy"],
        json!({ "extent": "all", "machines": ["desk"] })
    );
    let brief = catalog.get(&format!("brief?since={}", days_ago(4))).await;
    assert_eq!(column(&brief["projects"][0]["latest"], "subject"), ["Add the rota", "Start"]);
    assert_eq!(brief["agents"], json!([{ "id": "claude", "commits": 1 }]));

    let laptop = catalog.0.anonymous().with_token(LAPTOP_TOKEN);
    let rescan = with(checkout("/home/dev/code/kestrel"), &[("git.commits", json!(3))]);
    assert_eq!(laptop.post("/api/ingest", &scan([rescan])).await.ok()["updated"], 1);
    assert_eq!(catalog.merge("notes", "kestrel").await.ok()["description"], "Shift planning");
}

#[tokio::test]
async fn an_agents_token_from_before_there_was_mcp_opens_it() {
    let tokens = "
        INSERT INTO tokens (label, role, secret_hash, revoked_at)
        VALUES ('Codex', 'agent', sha256('revoked'), now()), ('codex', 'agent', sha256('in-force'), NULL)";
    let database = TestDatabase::create().await;
    database.connect().await.batch_execute(&format!("{SCHEMA}{ROWS};{tokens}")).await.unwrap();
    let mut server = TestServer::spawn(Arc::new(database), Machine::default());
    server.wait_until_listening();
    let entry = json!({ "project": "kestrel", "summary": "Upgraded" });
    Agent::with_token(&server, "in-force").call("log", entry).await;
    let journal = server.anonymous().with_token(OPERATOR_TOKEN).get("/api/journal").await.ok();
    assert_eq!(journal["items"][0]["agent"], json!({ "name": "Codex", "machine": null }));
}
