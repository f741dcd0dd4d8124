//! Going back to the release before an upgrade.

use std::sync::Arc;

use hangar_tests::{Machine, TestDatabase, TestServer};
use serde_json::json;

use super::kept::ROWS;
use super::schema;
use crate::promises::stored::catalog_at;

const WAITING_JOB: &str = r#"
    INSERT INTO jobs (machine_id, kind, task, max_attempts, expires_at) VALUES (1, 'rescan', '{"kind": "rescan"}', 1, now() + interval '1 day')"#;

/// With what its database was before.
async fn upgraded() -> (TestServer, String) {
    let database = TestDatabase::create().await;
    catalog_at(&database, 9, &format!("{ROWS};{WAITING_JOB}")).await;
    let before = database.dump();
    let mut server = TestServer::spawn(Arc::new(database), Machine::default());
    server.wait_until_listening();
    server.operator_token = "owner-of-0.4".to_owned();
    (server, before)
}

#[tokio::test]
async fn the_earlier_schema_comes_back_and_later_work_is_kept_aside() {
    let (mut server, before) = upgraded().await;
    let note = json!({ "project": "kestrel", "text": "Written after the upgrade" });
    server.operator().post("/api/notes", &note).await.ok();
    server.host.hangar(&["rollback", "--yes"]).failure(2, "still connected");
    server.console().hangar(&["rollback", "--yes"]).failure(2, "whose database is here");
    server.kill();
    server.host.hangar(&["rollback"]).failure(2, "--yes");

    let done = server.host.json(&["rollback", "--yes"]);
    let after = server.database.dump();
    assert_eq!(schema(&after), schema(&before));
    assert_eq!(
        server.database.count("SELECT max(version)::bigint FROM refinery_schema_history").await,
        9
    );
    assert_eq!(
        server.database.count("SELECT count(*) FROM jobs WHERE state = 'cancelled'").await,
        1
    );
    assert!(after.contains("Commits are small") && !after.contains("after the upgrade"));
    // That release reads only a ledger's `audit` lines, each of which must be in its database.
    let ledger = std::fs::read_to_string(server.state().join("ledger-b08dbd408d21.jsonl")).unwrap();
    let line: serde_json::Value = ledger.parse().unwrap();
    assert!(after.contains(line["audit"][1].as_str().unwrap()));

    server.revive();
    assert_eq!(
        server.operator().get("/api/audit-log/verification").await.ok()["findings"],
        json!([])
    );
    server.host.json(&["restore", done["replaced"]["name"].as_str().unwrap(), "--yes"]);
    assert!(server.database.dump().contains("after the upgrade"));
}

#[tokio::test]
async fn it_never_brings_a_purged_note_or_a_revoked_token_back() {
    let (mut server, _) = upgraded().await;
    server
        .database
        .connect()
        .await
        .batch_execute("UPDATE tokens SET revoked_at = now()")
        .await
        .unwrap();
    server.kill();
    server.host.json(&["rollback", "--yes"]);
    assert_eq!(
        server.database.count("SELECT count(*) FROM tokens WHERE revoked_at IS NULL").await,
        0
    );

    let (mut server, _) = upgraded().await;
    let note = server.operator().get("/api/notes").await.ok()["items"][0]["id"].take();
    server.console().json(&["memory", "purge", note.as_str().unwrap(), "--yes"]);
    server.kill();
    server.host.hangar(&["rollback", "--yes"]).failure(2, "withdrawn or purged");
}

#[tokio::test]
async fn a_catalog_that_was_never_upgraded_has_nothing_to_go_back_to() {
    TestServer::start()
        .await
        .host
        .hangar(&["rollback", "--yes"])
        .failure(2, "no backup from before");
}

#[tokio::test]
async fn an_upgrade_that_fails_halfway_leaves_the_earlier_schema() {
    let database = TestDatabase::create().await;
    catalog_at(&database, 9, &format!("{ROWS}; ALTER TABLE workers ADD apps text")).await;
    let mut host = Machine::default();
    host.set("DATABASE_URL", &database.url)
        .hangar(&["serve", "--port", "0"])
        .failure(2, "\"apps\"");
    assert_eq!(database.count("SELECT max(version)::bigint FROM refinery_schema_history").await, 9);
}
