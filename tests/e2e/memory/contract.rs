//! The contract as the server serves it: stored first, paged, and the same on every road.

use std::collections::BTreeSet;

use hangar_tests::until;
use serde_json::{Value, json};

use super::desk::{sha256, text};
use super::{id_in, ids_in, never_says, says, two_projects};
use crate::packages::Catalog;

async fn preview(catalog: &Catalog, request: Value) -> Value {
    catalog.api.post("/api/memory/preview", &request).await.ok()
}

fn rules(text: &str) -> &str {
    &text[text.find("<owner_rules>").unwrap()..text.find("</owner_rules>").unwrap()]
}

#[tokio::test]
async fn every_road_carries_the_same_rules_and_stores_what_it_sent() {
    let (catalog, agent) = two_projects().await;
    let desk = catalog.machine("desk").await;
    let empty = desk.offer(&[]).await;
    says(text(&empty), "hangar_remember");
    says(text(&empty), "hangar_log");
    catalog.write(json!({ "project": "kestrel", "text": "Año: invoices are in cents" })).await;
    catalog.write(json!({ "everywhere": true, "text": "Tabs" })).await;

    let shown = preview(&catalog, json!({ "project": "kestrel" })).await;
    let shown_text = shown["presentation"]["text"].as_str().unwrap();
    let (hooked, brief) = (desk.offer(&[]).await, agent.context("kestrel").await);
    assert_eq!(rules(text(&hooked)), rules(shown_text));
    assert_eq!(rules(&brief), rules(shown_text));
    assert_eq!(catalog.get("/api/memory/deliveries").await["total"], 3, "a preview is no offer");

    let stored = catalog.delivery(&hooked).await;
    assert_eq!(stored["text"], hooked["text"]);
    assert_eq!(stored["rendered_hash"], sha256(text(&hooked)));
    let opening = format!(
        "hangar-memory {} {:.16} begin\n",
        hooked["id"].as_str().unwrap(),
        stored["content_hash"].as_str().unwrap()
    );
    assert!(text(&hooked).starts_with(&opening), "{hooked}");
    let path = format!("/api/memory/deliveries/{}", id_in(&brief, "o-"));
    let over_mcp = catalog.until(&path, |offer| offer["attempt"] == "sent").await;
    says(&brief, over_mcp["text"].as_str().unwrap());
    assert_eq!(
        (&over_mcp["reception"], &over_mcp["doubt"]),
        (&json!("unknown"), &json!("no_site"))
    );
    assert_eq!(catalog.server.database.count("SELECT count(*) FROM offer_bodies").await, 2);

    catalog.sql("ALTER TABLE offers ADD CHECK (false) NOT VALID").await;
    let call = json!({ "name": "hangar_context", "arguments": { "project": "kestrel" } });
    never_says(&agent.rpc("tools/call", call).await.ok().to_string(), "cents");
}

#[tokio::test]
async fn continuations_bring_every_match_once_until_the_memory_changes() {
    let (catalog, agent) = two_projects().await;
    let mut written =
        BTreeSet::from([catalog.decide(json!({ "decision": "Ledger zeppelin" })).await]);
    for number in 0..130 {
        let padding = if number < 30 { "word ".repeat(200) } else { String::new() };
        written.insert(
            catalog.decide(json!({ "decision": format!("Ledger {number} {padding}") })).await,
        );
    }
    let oldest =
        preview(&catalog, json!({ "project": "kestrel", "task": "ledger zeppelin" })).await;
    says(oldest["items"][0]["text"].as_str().unwrap(), "zeppelin");
    assert_eq!(oldest["coverage"]["searchComplete"], false);

    let ask = async |task: &str, token: Option<&str>| {
        agent
            .call("context", json!({ "project": "kestrel", "task": task, "continuation": token }))
            .await
    };
    let next =
        |page: &str| Some(page.split_once("continuation \"")?.1.split('"').next()?.to_owned());
    let (mut page, mut seen) = (ask("ledger", None).await, Vec::new());
    let first = next(&page).unwrap();
    loop {
        assert!(page.len() <= 24 * 1024, "{}", page.len());
        seen.extend(ids_in(rules(&page), "d-"));
        let Some(token) = next(&page) else { break };
        page = ask("ledger", Some(&token)).await;
    }
    seen.sort();
    assert_eq!(seen, Vec::from_iter(written));

    says(&ask("zeppelin", Some(&first)).await, "The continuation is stale");
    catalog.write(json!({ "project": "tidewatch", "text": "Elsewhere" })).await;
    agent.propose("kestrel", "Only proposed").await;
    says(&ask("ledger", Some(&first)).await, "- Decision: Ledger");
    catalog.write(json!({ "everywhere": true, "text": "Tabs" })).await;
    says(&ask("ledger", Some(&first)).await, "The continuation is stale");
    let fresh = next(&ask("ledger", None).await).unwrap();
    catalog.consent("allow", Some("kestrel"), 1).await;
    says(&ask("ledger", Some(&fresh)).await, "The continuation is stale");

    let found = agent.call("recall", json!({ "project": "kestrel", "query": "word" })).await;
    assert!(found.len() <= 24 * 1024 && ids_in(rules(&found), "d-").len() == 12, "{found}");
    says(&found, "More match");
}

#[tokio::test]
async fn a_search_pages_through_units_that_are_too_large_to_share_a_page() {
    let (catalog, agent) = two_projects().await;
    let (wide, mut written) = ("語".repeat(1200), Vec::new());
    for _ in 0..3 {
        let parts = json!({ "decision": "Ledger", "goal": wide, "context": wide, "rationale": wide, "outcome": wide });
        written.insert(0, catalog.decide(parts).await);
    }
    let mut cursor = None;
    for id in &written {
        let call = json!({ "project": "kestrel", "query": "ledger", "cursor": cursor });
        let page = agent.call("recall", call).await;
        assert_eq!(ids_in(rules(&page), "d-"), [&**id]);
        cursor = page.split_once("with cursor \"").map(|(_, rest)| rest[..12].to_owned());
    }
    assert_eq!(cursor, None);
}

/// Until this many wait for the lock under which memory changes.
async fn waiting(catalog: &Catalog, number: i64) {
    let waiters = "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database
                   WHERE locktype = 'advisory' AND objid = 6 AND NOT granted AND datname = current_database()";
    let count = async || catalog.server.database.count(waiters).await;
    until(&format!("{number} waiters"), async || (count().await == number).then_some(())).await;
}

#[tokio::test]
async fn one_change_during_an_offer_selects_again_and_a_second_offers_nothing() {
    const LOCK: &str = "BEGIN; SELECT pg_advisory_xact_lock(x'686e6772'::int, 6)";
    const CHANGE: &str = "UPDATE memory_generations SET generation = generation + 1; COMMIT";
    let (catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    let doomed = catalog.write(json!({ "project": "kestrel", "text": "Ship zeppelins" })).await;
    catalog.write(json!({ "project": "kestrel", "text": "Tabs" })).await;
    let database = &catalog.server.database;
    let (first, second) = (database.connect().await, database.connect().await);

    // The owner's discard queues for the lock first, so it lands after the hook has selected.
    first.batch_execute(LOCK).await.unwrap();
    let discard =
        async { catalog.api.post(&format!("/api/notes/{doomed}/discard"), &json!({})).await.ok() };
    let hook = async {
        waiting(&catalog, 1).await;
        let release = async {
            waiting(&catalog, 2).await;
            first.batch_execute("COMMIT").await.unwrap();
        };
        tokio::join!(desk.offer(&[]), release).0
    };
    let offer = tokio::join!(discard, hook).1;
    says(text(&offer), "Tabs");
    never_says(text(&offer), "zeppelins");

    first.batch_execute(LOCK).await.unwrap();
    let meddle = async {
        waiting(&catalog, 1).await;
        let release = async {
            waiting(&catalog, 2).await;
            first.batch_execute(CHANGE).await.unwrap();
        };
        tokio::join!(second.batch_execute(LOCK), release).0.unwrap();
        waiting(&catalog, 1).await;
        second.batch_execute(CHANGE).await.unwrap();
    };
    let offer = tokio::join!(desk.offer(&[]), meddle).0;
    says(text(&offer), "Status: unavailable.");
    never_says(text(&offer), "Tabs");
    assert_eq!(offer["may_keep"], false);
    assert_eq!(catalog.get("/api/memory/deliveries").await["total"], 2);
}

#[tokio::test]
async fn an_old_offer_loses_its_text_and_keeps_its_hashes_and_old_facts_go() {
    let (mut catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    catalog.consent("allow", None, 2).await;
    let fact = |record| json!({ "record": record, "index": 0, "at": null, "kind": "command", "family": "test" });
    desk.capture(&[("facts", json!([fact("old"), fact("new")]))]).await;
    let (old, new) = (desk.offer(&[]).await, desk.offer(&[]).await);
    let age = format!(
        "UPDATE offers SET at = at - interval '31 days' WHERE id = '{}';
         UPDATE facts SET stored_at = now() - interval '91 days' WHERE record = 'old'",
        old["id"].as_str().unwrap()
    );
    catalog.sql(&age).await;
    catalog.restart();
    catalog.until("/api/memory/status", |status| status["facts"] == 1).await;
    let aged = catalog.delivery(&old).await;
    assert_eq!((&aged["text"], &aged["rendered_hash"]), (&Value::Null, &json!(sha256(text(&old)))));
    assert_eq!(catalog.delivery(&new).await["text"], new["text"]);
}
