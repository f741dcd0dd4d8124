//! The caps on notes and proposals, with callers that race.

use serde_json::json;

use super::{says, together, two_projects};

#[tokio::test]
async fn racing_proposals_stop_at_twenty_for_each_project() {
    let (catalog, agent) = two_projects().await;
    let answers = together((0..32).map(|number| {
        let agent = agent.clone();
        async move {
            agent
                .call("remember", json!({ "project": "kestrel", "note": format!("Rule {number}") }))
                .await
        }
    }))
    .await;
    let (proposed, refused): (Vec<_>, Vec<_>) =
        answers.iter().partition(|it| it.starts_with("Proposed"));
    assert_eq!(proposed.len(), 20);
    refused.iter().for_each(|answer| says(answer, "20 proposals may wait"));
    agent.propose("tidewatch", "Another project has its own").await;
    assert_eq!(catalog.get("/api/approvals/totals").await["waiting"], 21);

    let first =
        catalog.get("/api/approvals?project=kestrel&limit=1").await["items"][0]["id"].clone();
    let first = first.as_str().unwrap();
    catalog.api.post(&format!("/api/approvals/{first}/reject"), &json!({})).await.ok();
    agent.propose("kestrel", "There is room again").await;
    catalog.undo(first).await.refused(409, "queue_full");
}

#[tokio::test]
async fn racing_approvals_fill_the_room_and_each_way_out_works() {
    let (catalog, agent) = two_projects().await;
    let mut ids = Vec::new();
    for number in 0..8 {
        ids.push(agent.propose("kestrel", &format!("{number}{}", "ñ".repeat(494))).await);
    }
    let replies = together(ids.iter().map(|id| {
        let (api, path) = (catalog.api.clone(), format!("/api/approvals/{id}/approve"));
        async move { api.post(&path, &json!({})).await }
    }))
    .await;
    let (mut approved, mut waiting) = (Vec::new(), Vec::new());
    for (id, reply) in ids.iter().zip(replies) {
        if reply.status == 200 {
            approved.push(id);
        } else {
            says(reply.refused(409, "notes_full")["error"].as_str().unwrap(), "1980 of their 2000");
            waiting.push(id);
        }
    }
    assert_eq!((approved.len(), waiting.len()), (4, 4));
    assert_eq!(catalog.get("/api/approvals").await["items"][0]["fits"], false);

    catalog.approve(waiting[0], json!({ "replaces": approved[0] })).await.ok();
    catalog.approve(waiting[1], json!({ "text": "Twenty characters ok" })).await.ok();
    catalog.approve(waiting[2], json!({ "where": "src/**" })).await.ok();
    catalog.approve(waiting[3], json!({ "everywhere": true })).await.ok();
    let room = catalog.get("/api/notes/room?project=kestrel").await;
    assert_eq!((&room["characters"], &room["sleeping"]), (&json!(2000), &json!(1)));
    let own = json!({ "project": "kestrel", "text": "!" });
    catalog.api.post("/api/notes", &own).await.refused(409, "notes_full");
    catalog.write(json!({ "everywhere": true, "text": "a".repeat(500) })).await;
    let for_all = json!({ "everywhere": true, "text": "Too much" });
    catalog.api.post("/api/notes", &for_all).await.refused(409, "notes_full");
}

#[tokio::test]
async fn sleeping_notes_take_slots() {
    let (catalog, _) = two_projects().await;
    let replies = together((0..34).map(|number| {
        let note = json!({ "project": "kestrel", "text": "a".repeat(500), "where": format!("src/{number}.rs") });
        let api = catalog.api.clone();
        async move { api.post("/api/notes", &note).await }
    }))
    .await;
    let refused: Vec<_> = replies.into_iter().filter(|reply| reply.status != 201).collect();
    assert_eq!(refused.len(), 4);
    refused.into_iter().for_each(|reply| drop(reply.refused(409, "sleeping_notes_full")));
}

#[tokio::test]
async fn a_merge_keeps_both_projects_notes_and_a_split_gives_them_back() {
    let (catalog, agent) = two_projects().await;
    let mut last = String::new();
    for (project, letter) in [("kestrel", "k"), ("tidewatch", "t")].repeat(3) {
        last = catalog.write(json!({ "project": project, "text": letter.repeat(500) })).await;
    }
    agent.call("log", json!({ "project": "tidewatch", "summary": "Read the tides" })).await;
    let checkout = catalog.get("/api/projects/tidewatch").await["checkouts"][0]["id"].clone();
    catalog.api.post("/api/projects/kestrel/merge", &json!({ "from": "tidewatch" })).await.ok();
    says(&agent.context("kestrel").await, "tttt");
    says(
        &agent.call("recall", json!({ "project": "kestrel", "query": "tides" })).await,
        "Read the",
    );
    catalog
        .api
        .post("/api/notes", &json!({ "project": "kestrel", "text": "!" }))
        .await
        .refused(409, "notes_full");
    catalog.patch(&format!("/api/notes/{last}"), json!({ "text": "Shorter" })).await.ok();

    catalog.api.post("/api/projects/kestrel/split", &json!({ "checkout": checkout })).await.ok();
    let (kestrel, tidewatch) = (agent.context("kestrel").await, agent.context("tidewatch").await);
    assert!(
        !kestrel.contains("tttt") && !tidewatch.contains("kkkk") && tidewatch.contains("Shorter")
    );
}
