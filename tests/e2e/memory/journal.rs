//! Entries, sessions and search.

use serde_json::json;

use super::{Agent, KESTREL, id_in, ids_in, never_says, says, two_projects};
use crate::documents::column;

#[tokio::test]
async fn search_takes_whole_words_and_phrases_and_excerpts_the_match() {
    let (catalog, agent) = two_projects().await;
    let details = format!(
        "{}Migré las facturas\0 to the zeppelin queue. 請求書 {}",
        "word ".repeat(1200),
        agent.token
    );
    let entry = json!({
        "path": KESTREL, "summary": "Moved invoices", "kind": "decision", "details": details,
        "filesTouched": ["/code/kestrel/src/billing_queue.rs"],
    });
    let id = id_in(&agent.call("log", entry).await, "j-");
    agent.call("log", json!({ "path": KESTREL, "summary": "The queue of the zeppelin" })).await;
    let recall =
        async |query: &str| agent.call("recall", json!({ "path": KESTREL, "query": query })).await;
    for query in
        ["\"zeppelin queue\"", "MIGRE facturas", "billing_queue.rs", "請求", "invoices' & !"]
    {
        assert_eq!(ids_in(&recall(query).await, "j-"), [&*id], "{query}");
    }
    says(&recall("invoice").await, "Nothing matches");
    let found = recall("facturas").await;
    says(&found, "word Migré las facturas to the zeppelin");
    assert!(found.len() < 900, "{found}");

    let segment = async |offset| {
        agent.call("recall", json!({ "path": KESTREL, "entryId": id, "offset": offset })).await
    };
    says(&segment(0).await, "call again with offset 4000");
    says(&segment(4000).await, "Files: src/billing_queue.rs");
    never_says(&segment(4000).await, &agent.token);
    says(&segment(9000).await, "`offset`");

    let listed =
        catalog.get("/api/journal?project=kestrel&q=zeppelin&kind=decision&agent=codex").await;
    assert_eq!(column(&listed["items"], "id"), [&id]);
}

#[tokio::test]
async fn paging_neither_skips_nor_repeats_entries_of_one_instant() {
    let (catalog, agent) = two_projects().await;
    let log = async || {
        id_in(&agent.call("log", json!({ "path": KESTREL, "summary": "Zeppelin" })).await, "j-")
    };
    let mut expected = Vec::new();
    for _ in 0..25 {
        expected.insert(0, log().await);
    }
    for number in 0..13 {
        expected.insert(
            0,
            catalog
                .write(json!({ "project": "kestrel", "text": format!("Zeppelin {number}") }))
                .await,
        );
    }
    catalog.sql("UPDATE journal SET at = now()").await;
    let (mut seen, mut cursor) = (Vec::new(), String::new());
    loop {
        let page = agent
            .call("recall", json!({ "path": KESTREL, "query": "zeppelin", "cursor": cursor }))
            .await;
        seen.extend([ids_in(&page, "n-"), ids_in(&page, "j-")].concat());
        let Some(next) = page.split("cursor \"").nth(1) else { break };
        cursor = next[..12].to_owned();
        if cursor.starts_with("j-") {
            log().await;
        }
    }
    assert_eq!(seen, expected);

    let first = catalog.get("/api/journal?limit=20").await;
    let rest =
        catalog.get(&format!("/api/journal?cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(
        [column(&first["items"], "id"), column(&rest["items"], "id")].concat()[2..],
        expected[13..]
    );
}

#[tokio::test]
async fn a_session_ends_when_its_agent_says_so_or_falls_silent() {
    let (catalog, codex) = two_projects().await;
    let gemini = Agent::named(&catalog.server, "Gemini").await;
    let log = async |agent: &Agent, closes: bool| {
        agent
            .call("log", json!({ "path": KESTREL, "summary": "Worked", "closeSession": closes }))
            .await;
        catalog.get("/api/journal?limit=1").await["items"][0]["session"].as_i64().unwrap()
    };
    let first = log(&codex, false).await;
    assert_ne!(log(&gemini, false).await, first);
    assert_eq!(log(&codex, true).await, first);
    let second = log(&codex, false).await;
    catalog.sql("UPDATE journal_sessions SET last_entry_at = now() - interval '5 hours'").await;
    assert!(first < second && second < log(&codex, false).await);
}
