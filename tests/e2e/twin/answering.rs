//! Drafts for agents' questions, the Lab and the critic.

use std::fs;

use hangar_tests::eventually;
use serde_json::json;

use super::TASTE;
use crate::memory::Agent;
use crate::models::talk::id;
use crate::models::{Bakery, family};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and what a screen showed";

#[tokio::test]
async fn only_the_owner_sees_a_draft_and_one_without_a_citation_abstains() {
    let bakery = Bakery::tasting().await;
    let (criterion, agent) =
        (bakery.twin(&["teach", TASTE]), Agent::named(&bakery.server, "Codex").await);
    let ask = async |question: &str| {
        agent.call("ask", json!({ "project": "oven", "question": question })).await
    };
    assert!(ask("Nest this, or return early?").await.contains("ask the owner directly"));
    assert_eq!(bakery.twin(&[])["ask"]["waiting"], 1);

    bakery.will_find(&[json!({ "text": "Return early, dear dingo", "cites": [id(&criterion)] })]);
    bakery.connect(&bakery.laptop, "compatible").await;
    bakery.rouse().await;
    bakery.study(1).await;
    bakery.will_find(&[json!({ "text": "Blue", "cites": ["r-0000000000"] })]);
    ask("Which colour?").await;
    bakery.study(2).await;

    let questions = bakery.twin(&["questions"]);
    let [abstained, drafted] = [0, 1].map(|at| &questions["items"][at]);
    assert_eq!(
        (&abstained["state"], &drafted["draft"]),
        (&json!("abstained"), &json!("Return early, dear dingo"))
    );
    assert!(
        !agent
            .call("recall", json!({ "project": "oven", "query": "early" }))
            .await
            .contains("dingo")
    );
    bakery.console.hangar(&["twin", "grade", id(abstained), "agree"]).failure(2, "no draft");
    assert_eq!(bakery.twin(&[])["ask"]["fidelity"], json!(null));
    bakery.twin(&["grade", id(drafted), "agree"]);
    let figures = &bakery.twin(&[])["ask"];
    assert_eq!((&figures["coverage"], &figures["fidelity"]), (&json!(0.5), &json!(1.0)));

    bakery.console.json(&["memory", "purge", id(&criterion), "--yes"]);
    assert!(!bakery.server.database.dump().contains("dingo"));
}

#[tokio::test]
async fn the_lab_also_uses_decisions_and_its_answers_count_for_nothing() {
    let bakery = Bakery::tasting().await;
    let rehearse = ["twin", "rehearse", "Which database?", "--project", "oven"];
    bakery.console.hangar(&rehearse).failure(2, "hangar ai connect");
    bakery.connect(&bakery.laptop, "compatible").await;
    assert_eq!(bakery.console.json(&rehearse)["state"], "abstained");
    assert!(bakery.provider.take().is_empty());

    let decision =
        bakery.console.json(&["decisions", "add", "Keep orders in SQLite", "--project", "oven"]);
    bakery.will_find(&[json!({ "text": "SQLite", "cites": [id(&decision)] })]);
    assert_eq!(bakery.console.json(&rehearse)["citations"][0]["text"], "Keep orders in SQLite");
    let twin = bakery.twin(&[]);
    assert_eq!((&twin["observations"], &twin["ask"]["coverage"]), (&json!(0), &json!(null)));
}

#[tokio::test]
async fn a_screenshot_is_judged_once_and_its_findings_become_tasks() {
    let bakery = Bakery::tasting().await;
    bakery.connect(&bakery.laptop, "compatible").await;
    let criterion = bakery.twin(&["teach", "Use no gradients", "--topic", "design"]);
    let flaw = |text, cite| json!({ "text": text, "cites": [cite] });
    bakery.will_find(&[
        flaw("Flatten the header's gradient", id(&criterion)),
        flaw("Use more pink", "my own taste"),
    ]);
    let folder = bakery.laptop.home.join(".hangar/screenshots/oven");
    fs::create_dir_all(&folder).unwrap();
    for name in ["home.png", "copy.png"] {
        fs::write(folder.join(name), PNG).unwrap();
    }
    let judged = eventually("the findings", || {
        Some(bakery.twin(&["critic"])["items"][0].clone()).filter(|it| it["findings"].is_array())
    });
    assert_eq!(judged["findings"].as_array().unwrap().len(), 1);
    assert!(bakery.provider.take_one().body.contains("data:image/png;base64,iVBORw0KGg"));

    let file = folder.join("home.png");
    let by_hand = || {
        bakery.console.hangar(&[
            "twin",
            "critic",
            file.to_str().unwrap(),
            "--project",
            "oven",
            "--json",
        ])
    };
    assert_eq!(by_hand().success().json()["id"], judged["id"]);
    assert_eq!(family(&bakery.spend().await, "look")["used"], 1);
    assert_eq!(bakery.server.database.count("SELECT count(image) FROM critiques").await, 0);
    for _ in 0..2 {
        bakery.twin(&["tasks", id(&judged)]);
    }
    let tasks = bakery.server.operator().get("/api/tasks?project=oven").await.ok();
    assert_eq!(
        (&tasks["total"], &tasks["items"][0]["title"]),
        (&json!(1), &json!("Flatten the header's gradient"))
    );

    for (bytes, cause) in
        [(b"GIF89a".to_vec(), "no PNG"), ([PNG, &vec![0; 3_500_000]].concat(), "3.5 MB")]
    {
        fs::write(&file, bytes).unwrap();
        by_hand().failure(2, cause);
    }
}
