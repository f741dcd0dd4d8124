//! A catalog as release 0.6.0 stored it, which every later release must open whole.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use hangar_tests::{Machine, TestDatabase, TestServer, free_port};
use serde_json::{Value, json};

use crate::lifecycle::installation::occupy;
use crate::memory::Agent;

const ROWS: &str = include_str!("release-0.6.0.sql");
const SCHEMA: u32 = 15;
const OPERATOR_TOKEN: &str = "owner-of-0.6";

/// An empty database at an earlier schema, with `rows` in it.
pub async fn catalog_at(database: &TestDatabase, schema: u32, rows: &str) {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../migrations")).unwrap();
    let scripts = BTreeMap::from_iter(files.map(Result::unwrap).map(|file| {
        let name = file.file_name().into_string().unwrap();
        (
            name[1..name.find('_').unwrap()].parse::<u32>().unwrap(),
            fs::read_to_string(file.path()).unwrap(),
        )
    }));
    let scripts = String::from_iter(scripts.range(..=schema).map(|(_, script)| &**script));
    database.connect().await.batch_execute(&format!("{scripts}{rows}")).await.unwrap();
}

async fn tables(database: &TestDatabase) -> BTreeMap<String, Vec<Value>> {
    let (db, mut tables) = (database.connect().await, BTreeMap::new());
    for table in db
        .query("SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'", &[])
        .await
        .unwrap()
    {
        let name: String = table.get(0);
        let rows = db.query(&format!("SELECT to_jsonb(it) FROM {name} AS it"), &[]).await.unwrap();
        tables.insert(name, rows.iter().map(|row| row.get(0)).collect());
    }
    tables
}

#[tokio::test]
async fn every_value_outlasts_the_migrations_and_is_served() {
    let database = TestDatabase::create().await;
    catalog_at(&database, SCHEMA, ROWS).await;
    let mut before = tables(&database).await;
    assert!(before.values().filter(|rows| !rows.is_empty()).count() >= 70);
    // A server notes here, as it starts, that the database is a copy.
    before.remove("deletion_journal");

    // It migrates before it listens, and so stops before anything is pruned or brought up to date.
    let (mut host, port) = (Machine::default(), free_port());
    let _taken = occupy(port);
    host.set("DATABASE_URL", &database.url)
        .hangar(&["serve", "--port", &port.to_string()])
        .failure(2, "cannot be opened");
    let after = tables(&database).await;
    for (table, rows) in &before {
        for row in rows {
            let holds = |new: &Value| {
                row.as_object().unwrap().iter().all(|(column, value)| new[column] == *value)
            };
            assert!(after[table].iter().any(holds), "`{table}` has lost {row}");
        }
    }

    let mut server = TestServer::spawn(Arc::new(database), host);
    server.wait_until_listening();
    server.operator_token = OPERATOR_TOKEN.to_owned();
    server.console().json(&["memory", "reconcile", "--yes"]);
    let document = server.anonymous().get("/api/openapi.json").await.ok();
    for (path, operations) in document["paths"].as_object().unwrap() {
        let path = path.replace("{slug}", "kestrel");
        if operations["get"].is_object() && !path.contains('{') {
            let reply = server.operator().get(&path).await;
            assert!(reply.status < 500, "{path}: {}\n{}", reply.json, server.log());
        }
    }
    let asked = json!({ "project": "kestrel", "files": ["db/a.sql"], "task": "prices" });
    let brief = Agent::named(&server, "Gemini").await.call("context", asked).await;
    for words in [
        "Commits are small",
        "Migrations only add",
        "Why: Floats drift",
        "Errors name the next step",
        "Round the totals",
    ] {
        assert!(brief.contains(words), "no `{words}` in {brief}");
    }
    assert_eq!(
        server.operator().get("/api/audit-log/verification").await.ok()["findings"],
        json!([])
    );
}
