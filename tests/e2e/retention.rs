//! What grows by itself is let go in time.

use hangar_tests::until;
use serde_json::json;

use crate::memory::forgetting::{CANARY, Scene};
use crate::packages::{Catalog, npm, project};

const RULES: &str = include_str!("../../docs/retention.md");

impl Catalog {
    async fn rows(&self, from: &str) -> i64 {
        self.server.database.count(&format!("SELECT count(*) FROM {from}")).await
    }

    /// A server prunes as it starts.
    async fn prune_until(&mut self, from: &str, rows: i64) {
        self.restart();
        until(from, async || (self.rows(from).await == rows).then_some(())).await;
    }
}

#[tokio::test]
async fn the_manual_has_a_rule_for_every_table() {
    let catalog = Catalog::start().await;
    let tables = "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'";
    let tables = catalog.server.database.connect().await.query(tables, &[]).await.unwrap();
    let names = tables.iter().map(|row| row.get::<_, &str>(0));
    assert_eq!(Vec::from_iter(names.filter(|name| !RULES.contains(&format!("`{name}`")))), [""; 0]);
    assert!(tables.len() > 50);
}

#[tokio::test]
async fn deliveries_and_sessions_go_after_a_year_and_memory_stays() {
    let mut scene = Scene::set().await;
    let age = "
        UPDATE offers SET at = at - interval '13 months'; UPDATE contexts SET invoked_at = invoked_at - interval '13 months';
        INSERT INTO captured_sessions (id, machine_id, agent, session, project_id, first_at, last_at)
        SELECT name, (SELECT min(id) FROM machines), 'codex', name, (SELECT min(id) FROM projects), at, at
        FROM (VALUES ('old', now() - interval '2 years'), ('credited', now() - interval '2 years'), ('new', now())) AS made (name, at);
        INSERT INTO commit_claims SELECT serial, 'abc' FROM captured_sessions;
        INSERT INTO credited_commits SELECT (SELECT min(id) FROM checkouts), 'abc', serial, now() FROM captured_sessions WHERE id = 'credited'";
    scene.catalog.sql(age).await;
    scene.desk.offer(&[("session", json!("today"))]).await;

    scene.catalog.prune_until("offers", 1).await;
    for (from, rows) in [
        ("offer_units", 2),
        ("contexts", 1),
        ("captured_sessions", 2),
        ("captured_sessions WHERE id = 'old'", 0),
        ("commit_claims", 2),
    ] {
        assert_eq!(scene.catalog.rows(from).await, rows, "{from}");
    }
    assert!(scene.roads().await.iter().all(|road| road.contains(CANARY)));
}

#[tokio::test]
async fn a_journal_keeps_its_newest_entries() {
    let mut scene = Scene::set().await;
    for project in ["kestrel", "tidewatch"] {
        scene.agent.call("log", json!({ "project": project, "summary": "The first" })).await;
    }
    let lengthen = "
        INSERT INTO journal (id, session_id, project_id, agent_id, kind, summary, files, words)
        SELECT number, session_id, project_id, agent_id, kind, '', '{}', ''
        FROM (SELECT * FROM journal ORDER BY serial LIMIT 1) AS first, generate_series(1, 250000) AS number;
        UPDATE journal_sessions SET entries = 250001 WHERE id = (SELECT min(id) FROM journal_sessions)";
    scene.catalog.sql(&format!("SET session_replication_role = replica; {lengthen}")).await;
    scene.catalog.prune_until("journal", 250_001).await;
    assert_eq!(scene.catalog.get("/api/journal?project=tidewatch").await["total"], 1);
    assert_eq!(scene.catalog.rows("journal WHERE summary = 'The first'").await, 1);
    assert_eq!(scene.catalog.rows("journal_sessions WHERE entries IN (1, 250000)").await, 2);
}

#[tokio::test]
async fn a_package_goes_once_nothing_has_used_it_for_a_month() {
    let mut catalog = Catalog::start().await;
    catalog.ingest([project("kestrel", [npm("tide", "1.0.0"), npm("reef", "1.0.0")])]).await;
    catalog.pass(false).await;
    catalog.ingest([project("kestrel", [npm("tide", "1.0.0")])]).await;
    catalog.until("/api/packages", |page| page["total"] == 1).await;
    catalog.pass(false).await;
    let age = "SET attempted_at = attempted_at - interval '31 days'";
    catalog.sql(&format!("UPDATE releases {age}; UPDATE package_versions {age}")).await;
    catalog.pass(false).await;
    catalog.prune_until("packages", 1).await;
    assert_eq!(catalog.dependency("kestrel", "tide").await["version"], "1.0.0");
}
