//! Backups, restores, and moving to another machine.

mod kept;
mod moving;
mod rollback;

use std::fs;

use hangar_tests::{Output, binary};
use serde_json::{Value, json};

use crate::documents::column;
use crate::memory::forgetting::{CANARY, Scene, item};

/// Each table's rows, but for those that every request or restore changes.
fn rows(dump: &str) -> Vec<&str> {
    let changing =
        ["tokens", "audit_log", "deletion_journal", "mcp_calls", "notifier", "enrichment"];
    let tables = dump
        .split("\nCOPY public.")
        .skip(1)
        .filter(|it| !changing.contains(&it.split(' ').next().unwrap()));
    let mut rows: Vec<&str> =
        tables.flat_map(|table| table.lines().take_while(|line| *line != "\\.")).collect();
    rows.sort_unstable();
    rows
}

fn schema(dump: &str) -> Vec<&str> {
    let statements =
        dump.split("\n\n").filter(|it| it.starts_with("CREATE") || it.starts_with("ALTER"));
    statements.collect()
}

#[tokio::test]
async fn a_purge_outlasts_the_restoring_of_an_older_backup() {
    let scene = Scene::set().await;
    let (catalog, host) = (&scene.catalog, &scene.catalog.server.host);
    host.json(&["backup", "before.backup"]);
    catalog.forget("purge", &item(&scene.note)).await;

    let restored = host.json(&["restore", "before.backup", "--yes"]);
    assert_eq!((&restored["replayed"], &restored["quarantine"]), (&json!(1), &Value::Null));
    scene.assert_purged().await;
    scene.assert_chain_is_sound().await;
    assert_eq!(
        column(&catalog.get("/api/audit-log?target=catalog").await["items"], "operation"),
        ["restored"]
    );

    // Without the journal, the database that is replaced still knows.
    fs::remove_file(scene.journal_file().await).unwrap();
    assert_eq!(host.json(&["restore", "before.backup", "--yes"])["quarantine"], "missing");
    scene.assert_purged().await;
    assert!(!scene.roads().await.concat().contains("Indent with tabs"));
    catalog.server.console().json(&["memory", "reconcile", "--yes"]);
    scene.assert_purged().await;
    assert!(scene.roads().await.concat().contains("Indent with tabs"));
    scene.assert_chain_is_sound().await;
}

#[tokio::test]
async fn a_dump_that_is_loaded_by_hand_is_purged_again_or_quarantined() {
    let scene = Scene::set().await;
    let server = &scene.catalog.server;
    let before = server.host.home.join("before.sql");
    fs::write(&before, server.database.dump()).unwrap();
    let load = || {
        let mut psql = server.host.command(server.database.program("psql"));
        psql.args([
            "--dbname",
            &server.database.url,
            "--set",
            "ON_ERROR_STOP=1",
            "--single-transaction",
        ]);
        Output::of(
            psql.args(["--command", "DROP SCHEMA public CASCADE; CREATE SCHEMA public", "--file"])
                .arg(&before),
        )
        .success();
    };
    scene.catalog.forget("purge", &item(&scene.note)).await;
    load();
    scene.assert_purged().await;

    fs::remove_file(scene.journal_file().await).unwrap();
    load();
    scene.assert_not_served().await;
    assert_eq!(scene.quarantine().await["quarantine"]["cause"], "missing");
}

#[tokio::test]
async fn a_restore_gives_every_row_back_and_keeps_what_it_replaces() {
    let scene = Scene::set().await;
    let (catalog, server) = (&scene.catalog, &scene.catalog.server);
    let odd = json!({ "project": "kestrel", "summary": "año 🦅", "details": "a\tb\n\\.\n\\N" });
    scene.agent.call("log", odd).await;
    catalog.sql("CREATE TABLE invoices AS SELECT 7 AS total").await;
    let lost_phone = server.token("viewer", "phone").await;
    let consent = |verb: &[&str]| {
        server
            .console()
            .json(&[&["memory"], verb, &["codex", "capture", "--all", "--yes"]].concat())
    };
    consent(&["allow"]);
    catalog.pass(false).await;
    let before = server.database.dump();
    server.host.json(&["backup", "one.backup"]);

    catalog
        .api
        .post("/api/notes", &json!({ "project": "kestrel", "text": "Written later" }))
        .await
        .ok();
    let replaced =
        server.host.json(&["restore", "one.backup", "--yes"])["replaced"]["name"].clone();
    let after = server.database.dump();
    assert_eq!((rows(&after), schema(&after)), (rows(&before), schema(&before)));

    server.console().json(&["tokens", "revoke", "--label", "phone"]);
    consent(&["revoke"]);
    // Through the server this time.
    server.console().json(&["restore", replaced.as_str().unwrap(), "--yes"]);
    assert!(scene.roads().await[0].contains("Written later"));
    server
        .anonymous()
        .with_token(&lost_phone)
        .get("/api/notes")
        .await
        .refused(401, "unauthenticated");
    let sources = scene.desk.0.get("/api/worker/capture").await.ok()["sources"].clone();
    assert!(sources[0]["everywhere"]["receipts"].is_null(), "{sources}");
    scene.assert_chain_is_sound().await;
}

#[tokio::test]
async fn a_cut_or_altered_backup_is_refused_before_anything_changes() {
    let scene = Scene::set().await;
    let (server, console) = (&scene.catalog.server, scene.catalog.server.console());
    console.json(&["backup", "whole.backup"]);
    let whole = fs::read(console.home.join("whole.backup")).unwrap();
    scene.catalog.pass(false).await;
    let before = server.database.dump();
    let mut altered = whole.clone();
    altered[whole.len() / 2] ^= 1;
    for (bytes, words) in [
        (&whole[..whole.len() - 80], "cut short"),
        (&altered, "altered"),
        (b"notes", "not one that Hangar wrote"),
    ] {
        fs::write(server.host.home.join("bad"), bytes).unwrap();
        server.host.hangar(&["restore", "bad", "--yes"]).failure(2, words);
        let upload = server
            .operator()
            .request(reqwest::Method::POST, "/api/backups/uploads")
            .body(bytes.to_vec());
        hangar_tests::Reply::to(upload).await.refused(400, "invalid_input");
    }
    server.host.hangar(&["backup", "bad"]).failure(2, "is no backup");
    server.host.hangar(&["restore", "absent", "--yes"]).failure(2, "absent");
    console.hangar(&["restore", "whole.backup"]).failure(2, "--yes");
    server.operator().get("/api/backups/..%2Fledger").await.refused(404, "not_found");
    assert_eq!(rows(&server.database.dump()), rows(&before));
    assert_eq!(column(&scene.catalog.get("/api/backups").await["items"], "kind"), ["manual"]);
    assert_eq!(fs::read_dir(server.state().join("backups")).unwrap().count(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_through_a_pipe_is_of_one_instant_while_the_server_writes() {
    let scene = Scene::set().await;
    let (api, host) = (scene.catalog.api.clone(), &scene.catalog.server.host);
    let writing = tokio::spawn(async move {
        for number in 0.. {
            let decision = json!({ "project": "kestrel", "parts": { "decision": format!("Number {number}") } });
            api.post("/api/decisions", &decision).await.ok();
        }
    });
    scene.catalog.until("/api/decisions", |page| page["total"].as_u64() > Some(3)).await;
    let file = host.home.join("piped.backup");
    assert!(
        host.command(binary())
            .args(["backup", "-"])
            .stdout(fs::File::create(&file).unwrap())
            .status()
            .unwrap()
            .success()
    );
    Output::of(
        host.command(binary())
            .args(["restore", "-", "--yes"])
            .stdin(fs::File::open(&file).unwrap()),
    )
    .success();
    assert!(!writing.is_finished(), "no request failed meanwhile");
    writing.abort();

    scene.assert_chain_is_sound().await;
    let unlogged = "SELECT (SELECT count(*) FROM decisions) - count(*) FROM audit_log WHERE operation = 'decision.write'";
    assert_eq!(scene.catalog.server.database.count(unlogged).await, 0);
    assert!(scene.roads().await[0].contains(CANARY));
}
