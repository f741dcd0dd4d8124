//! Decisions, from writing to an agent's answer.

use serde_json::json;

use super::{id_in, never_says, says, together, two_projects};
use crate::documents::column;

#[tokio::test]
async fn a_decision_is_found_by_its_words_and_travels_with_its_conditions() {
    let (catalog, agent) = two_projects().await;
    let parts = json!({
        "decision": "Facturación is in cents", "rationale": "Floats drift",
        "conditions": "New tables", "exceptions": "The yen",
    });
    let id = catalog.decide(parts).await;
    catalog.decide(json!({ "goal": "Quiet logs" })).await;
    let ask = async |project, task| {
        agent.call("context", json!({ "project": project, "task": task })).await
    };

    let brief = ask("kestrel", "Change the FACTURACION").await;
    says(
        &brief,
        &format!(
            "- Decision: Facturación is in cents ({id})\n  Why: Floats drift\n  Applies when: New tables\n  Except when: The yen\n"
        ),
    );
    says(&brief, "Status: requires_check.");
    says(&brief, "on record: 1.");
    never_says(&brief, "Quiet logs");
    let by_id = format!("See {id}.");
    says(&ask("kestrel", &by_id).await, "in cents");
    never_says(&ask("kestrel", "the of and").await, "in cents");
    never_says(&ask("tidewatch", "facturacion").await, "in cents");
    says(&agent.call("recall", json!({ "project": "kestrel", "query": "drift" })).await, "The yen");
    let recall = async |project, id| {
        agent.call("recall", json!({ "project": project, "memoryId": id })).await
    };
    says(&recall("kestrel", &*id).await, "The yen");
    assert_eq!(recall("tidewatch", &*id).await, recall("tidewatch", "d-0000000000").await);

    let listed = catalog.get("/api/decisions?project=kestrel&q=floats").await;
    assert_eq!(column(&listed["items"], "id"), [&id]);
    assert_eq!(listed["items"][0]["last_delivery"]["delivery"]["agent"], "Codex");
}

#[tokio::test]
async fn a_family_has_one_active_decision_and_two_are_both_withheld() {
    let (catalog, agent) = two_projects().await;
    let first = catalog.decide(json!({ "decision": "Queue in Redis", "rationale": "Fast" })).await;
    let act = async |id: &str, verb: &str, body| {
        catalog.api.post(&format!("/api/decisions/{id}/{verb}"), &body).await
    };
    let ask =
        async || agent.call("context", json!({ "project": "kestrel", "task": "queue" })).await;
    let change =
        json!({ "revision": 1, "parts": { "decision": "Queue in Postgres", "rationale": "" } });
    act(&first, "revise", json!({ "revision": 2 })).await.refused(409, "stale_revision");
    let racing = (0..4).map(|_| {
        let (api, path, change) =
            (catalog.api.clone(), format!("/api/decisions/{first}/revise"), change.clone());
        async move { api.post(&path, &change).await.status }
    });
    assert_eq!(together(racing).await.iter().filter(|status| **status == 200).count(), 1);
    let history = catalog.get(&format!("/api/decisions/{first}")).await;
    assert_eq!(column(&history["revisions"], "state"), ["dismissed", "active"]);
    let second = history["successor"].as_str().unwrap();
    assert!(history["relatives"][0]["parts"]["rationale"].is_null());
    says(&ask().await, "Postgres");
    never_says(&ask().await, "Redis");
    says(
        act(&first, "restore", json!({})).await.refused(409, "conflict")["error"].as_str().unwrap(),
        second,
    );

    catalog.sql(&format!("UPDATE decisions SET state = 'active' WHERE id = '{first}'")).await;
    let brief = ask().await;
    says(&brief, "Status: conflict. Decisions withheld until the owner chooses between them: 2.");
    never_says(&brief, "Queue in");
    assert_eq!(catalog.get("/api/audit-log/verification").await["findings"][0]["note"], first);
    act(&first, "dismiss", json!({})).await.ok();
    act(second, "dismiss", json!({})).await.ok();
    never_says(&ask().await, "Queue in");
    assert_eq!(act(&first, "restore", json!({})).await.ok()["revision"], 4);
    says(&ask().await, "Redis");
}

#[tokio::test]
async fn a_decision_that_the_owner_did_not_write_as_it_stands_is_not_served() {
    let (catalog, agent) = two_projects().await;
    let ask =
        async || agent.call("context", json!({ "project": "kestrel", "task": "zeppelins" })).await;
    for edit in [
        "parts = parts || '{\"exceptions\": \"Mondays\"}'",
        "parts = '[]'",
        "valid_until = '2020-01-01'",
        "everywhere = true",
        "authority = 'agent_report'",
    ] {
        let id = catalog.decide(json!({ "decision": "Ship zeppelins" })).await;
        says(&ask().await, "Ship zeppelins");
        catalog.sql(&format!("UPDATE decisions SET {edit} WHERE id = '{id}'")).await;
        never_says(&ask().await, "Ship zeppelins");
        catalog.api.post(&format!("/api/decisions/{id}/dismiss"), &json!({})).await.ok();
        catalog
            .api
            .post(&format!("/api/decisions/{id}/restore"), &json!({}))
            .await
            .refused(409, "conflict");
    }
    let kept = catalog.decide(json!({ "decision": "Zeppelins stay" })).await;
    catalog.sql("ALTER TABLE audit_log ADD CHECK (operation <> 'decision.revise') NOT VALID").await;
    let change = json!({ "parts": { "decision": "Zeppelins go" } });
    catalog
        .api
        .post(&format!("/api/decisions/{kept}/revise"), &change)
        .await
        .refused(500, "internal");
    says(&ask().await, "Zeppelins stay");
}

#[tokio::test]
async fn a_decision_that_is_empty_or_too_large_is_refused_by_its_part() {
    let (catalog, _) = two_projects().await;
    let wide = "🦅".repeat(1200);
    for (parts, field) in [
        (json!({ "decision": " ", "rationale": "Because" }), "parts.decision"),
        (json!({ "goal": "g".repeat(1201) }), "parts.goal"),
        (json!({ "decision": wide, "goal": wide, "context": wide, "outcome": wide }), "parts"),
    ] {
        let reply = catalog
            .api
            .post("/api/decisions", &json!({ "everywhere": true, "parts": parts }))
            .await;
        assert_eq!(reply.refused(400, "invalid_input")["field"], field);
    }
    assert_eq!(catalog.get("/api/decisions").await["total"], 0);
}

#[tokio::test]
async fn an_old_revision_is_historical_and_read_only_while_it_would_be_served() {
    let (catalog, agent) = two_projects().await;
    let recall = async |project, id: &str, revision: u32| {
        agent
            .call("recall", json!({ "project": project, "memoryId": id, "revision": revision }))
            .await
    };
    let note = agent.propose("kestrel", "Tabs").await;
    catalog.approve(&note, json!({ "where": "src/**" })).await.ok();
    catalog
        .patch(&format!("/api/notes/{note}"), json!({ "where": "", "everywhere": true }))
        .await
        .ok();
    says(&recall("kestrel", &note, 2).await, "historical: revision 2, only in src/**");
    never_says(&recall("tidewatch", &note, 3).await, "historical");
    for (project, revision) in [("kestrel", 1), ("tidewatch", 2), ("kestrel", 9)] {
        says(&recall(project, &note, revision).await, "Nothing in this project has that id");
    }
    catalog.api.post(&format!("/api/notes/{note}/discard"), &json!({})).await.ok();
    says(&recall("kestrel", &note, 2).await, "Nothing in this project has that id");

    let decision = catalog.decide(json!({ "decision": "Cents" })).await;
    catalog.api.post(&format!("/api/decisions/{decision}/dismiss"), &json!({})).await.ok();
    never_says(&recall("kestrel", &decision, 1).await, "Cents");
    catalog.api.post(&format!("/api/decisions/{decision}/restore"), &json!({})).await.ok();
    says(&recall("kestrel", &decision, 1).await, "historical: revision 1");
    never_says(&recall("kestrel", &decision, 2).await, "Cents");
}

#[tokio::test]
async fn decisions_from_the_terminal() {
    let (catalog, _) = two_projects().await;
    let owner = catalog.operator();
    let run = |args: &[&str]| owner.hangar(args).success().stdout;
    says(&run(&["decisions"]), "There is no such decision");
    let first =
        id_in(&run(&["decisions", "add", "Cents", "--why", "Drift", "--project", "kest"]), "d-");
    owner.hangar(&["decisions", "revise", &first]).failure(2, "nothing would change");
    let second = id_in(&run(&["decisions", "revise", &first, "--exceptions", "Yen"]), "d-");
    says(&run(&["decisions", "list", "yen"]), "Decision: Cents\n  Why: Drift\n  Except when: Yen");
    says(&run(&["memory", "preview", "--project", "kestrel", "--task", "cents"]), &second);
    owner.hangar(&["decisions", "restore", &first]).failure(2, "Dismiss that one first");
    run(&["decisions", "dismiss", &second]);
    run(&["decisions", "restore", &first]);
    says(&run(&["decisions", "show", &first]), &format!("Its other versions:\n{second}"));
}
