//! A commitment from its task to its incident.

use serde_json::json;

use super::Shop;

#[tokio::test]
async fn a_commitment_is_closed_by_its_criteria_and_never_by_its_task() {
    let shop = Shop::open().await;
    let task = shop.made(&["tasks", "add", "Finish the payments", "--project", "shop"]);
    let recall = async |id: &str| {
        shop.agent.call("recall", json!({ "project": "shop", "memoryId": id })).await
    };
    assert_eq!(recall(&task).await.matches("\nunknown").count(), 3, "{}", recall(&task).await);

    let id = shop.made(&[
        "commitments",
        "add",
        "No loose ends",
        "--task",
        &task,
        "--lacks",
        "TODO",
        "--in",
        "src/pay.js",
    ]);
    shop.made(&["checks", "add", &id, "completion", "--exists", "src/pay.test.js"]);
    shop.made(&["decisions", "add", "Payments are in cents", "--project", "shop"]);
    shop.until_seen(&id, "shop", "fail").await;
    assert!(recall(&id).await.contains("Done when: `src/pay.js` does not hold `TODO`"));
    shop.agent.call("log", json!({ "project": "shop", "summary": "Before the claim" })).await;
    assert!(shop.agent.call("claim_task", json!({ "taskId": task })).await.contains(&id));
    shop.agent.call("log", json!({ "project": "shop", "summary": "Wrote the refund" })).await;
    shop.agent.call("complete_task", json!({ "taskId": task, "result": "All done" })).await;

    let case = recall(&task).await;
    let places = [
        "Finish the payments",
        "Payments are in cents",
        "All done",
        "Wrote the refund",
        "is open",
        "fail: the text is in",
    ]
    .map(|words| case.find(words).unwrap_or_else(|| panic!("no {words} in {case}")));
    assert!(places.is_sorted() && !case.contains("Before the claim"), "{case}");
    assert!(
        shop.console
            .hangar(&["tasks", "case", &task])
            .success()
            .stdout
            .contains("Wrote the refund")
    );

    let route = format!("/api/commitments/{id}");
    shop.laptop.write("shop", &[("src/pay.js", "pay()\n")]);
    shop.until_seen(&id, "shop", "pass").await;
    assert_eq!(
        (&shop.get(&route).await["state"], &shop.get("/api/incidents").await["total"]),
        (&json!("open"), &json!(0))
    );
    shop.laptop.write("shop", &[("src/pay.test.js", "")]);
    assert_eq!(shop.until(&route, |it| it["state"] == "fulfilled").await["by_criteria"], true);
    assert!(!recall(&id).await.contains("No loose ends"));
    shop.console.hangar(&["commitments", "cancel", &id]).failure(2, "final");

    shop.laptop.write("shop", &[("src/pay.js", "pay() // TODO\n")]);
    let incident = shop.until("/api/incidents", |it| it["total"] == 1).await["items"][0].clone();
    assert_eq!(
        (&incident["purpose"], &shop.get(&route).await["state"]),
        (&json!("completion"), &json!("fulfilled"))
    );
    assert_eq!(
        shop.console.json(&["incidents", "confirm", incident["id"].as_str().unwrap()])["verdict"],
        "confirmed"
    );
    assert_eq!(
        shop.console.json(&["commitments", "add", "Again", "--follows", &id])["follows"],
        id
    );
}
