//! Tasks between the owner and several agents.

use serde_json::json;

use super::{Agent, KESTREL, id_in, ids_in, never_says, says, together, two_projects};

#[tokio::test]
async fn one_of_many_claims_wins_and_only_its_holder_completes() {
    let (catalog, creator) = two_projects().await;
    let task = json!({ "path": KESTREL, "title": "Fix the tides", "description": "They are late" });
    let id = id_in(&creator.call("create_task", task).await, "t-");
    says(
        &creator.call("complete_task", json!({ "taskId": id })).await,
        "Call hangar_claim_task first",
    );
    let mut agents = Vec::new();
    for number in 0..8 {
        agents.push(Agent::named(&catalog.server, &format!("Agent {number}")).await);
    }
    let answers = together(agents.iter().cloned().map(|agent| {
        let claim = json!({ "taskId": id });
        async move { agent.call("claim_task", claim).await }
    }))
    .await;
    let winners: Vec<_> = (0..8).filter(|at| answers[*at].starts_with("Claimed")).collect();
    let [winner] = winners[..] else { panic!("{answers:?}") };
    says(&answers[winner], "They are late");
    let held = format!("held by Agent {winner}");
    says(&answers[(winner + 1) % 8], &held);
    says(&creator.call("tasks", json!({ "path": KESTREL })).await, &held);
    says(&creator.call("complete_task", json!({ "taskId": id })).await, &held);

    says(
        &agents[winner].call("complete_task", json!({ "taskId": id, "result": "On time" })).await,
        "Closed",
    );
    says(&creator.call("claim_task", json!({ "taskId": id })).await, "already done");
    never_says(&creator.call("tasks", json!({ "path": KESTREL })).await, "Fix the tides");
    says(
        &creator.call("tasks", json!({ "path": KESTREL, "closed": true })).await,
        "Result: On time",
    );
}

#[tokio::test]
async fn a_claim_lapses_after_an_idle_day_and_the_owner_has_the_last_word() {
    let (catalog, codex) = two_projects().await;
    let gemini = Agent::named(&catalog.server, "Gemini").await;
    let added = catalog
        .api
        .post("/api/tasks", &json!({ "project": "kestrel", "title": "Fix the tides" }))
        .await
        .ok();
    let (task, path) =
        (json!({ "taskId": added["id"] }), format!("/api/tasks/{}", added["id"].as_str().unwrap()));
    let wait = "UPDATE tasks SET held_at = held_at - interval '13 hours'";
    codex.call("claim_task", task.clone()).await;
    catalog.sql(wait).await;
    codex.call("log", json!({ "path": KESTREL, "summary": "Still at it" })).await;
    catalog.sql(wait).await;
    says(&gemini.call("claim_task", task.clone()).await, "held by Codex");

    catalog.sql(wait).await;
    let lapsed = catalog.get(&path).await;
    assert!(lapsed["state"] == "open" && lapsed["holder"].is_null(), "{lapsed}");
    says(&codex.call("complete_task", task.clone()).await, "lapses");
    says(&gemini.call("claim_task", task.clone()).await, "Claimed");

    catalog
        .patch(&path, json!({ "state": "discarded", "revision": 1 }))
        .await
        .refused(409, "stale_revision");
    assert_eq!(
        catalog.patch(&path, json!({ "title": "Fix it" })).await.ok()["holder"]["name"],
        "Gemini"
    );
    catalog.patch(&path, json!({ "state": "discarded" })).await.ok();
    says(&gemini.call("complete_task", task).await, "already discarded");
}

#[tokio::test]
async fn long_tasks_come_cut_and_a_page_at_a_time() {
    let (_catalog, agent) = two_projects().await;
    let mut created = Vec::new();
    for _ in 0..12 {
        let task = json!({ "path": KESTREL, "title": "Long", "description": "a".repeat(3000) });
        created.push(id_in(&agent.call("create_task", task).await, "t-"));
    }
    let first = agent.call("tasks", json!({ "path": KESTREL })).await;
    says(&first, "… [600 more characters]");
    let cursor = &first.split("cursor \"").nth(1).unwrap()[..12];
    let rest = agent.call("tasks", json!({ "path": KESTREL, "cursor": cursor })).await;
    assert_eq!([ids_in(&first, "t-"), ids_in(&rest, "t-")].concat(), created);
}
