use futures_util::future::join_all;
use hangar_tests::{Api, Machine, Reply, TestDatabase, TestServer};
use reqwest::Method;
use serde_json::{Value, json};

use super::{ZONE_AT_NOON, family};

const CALLS: &str = "/api/worker/model-calls";

fn call(family: &str) -> Value {
    json!({ "family": family, "provider": "ollama", "model": "small", "time_zone": ZONE_AT_NOON.as_str() })
}

async fn as_machine(server: &TestServer, name: &str) -> Api {
    server.anonymous().with_token(&server.token("machine", name).await)
}

async fn change(server: &TestServer, change: Value) -> Reply {
    Reply::to(server.operator().request(Method::PATCH, "/api/spend").json(&change)).await
}

async fn mark(machine: &Api, call: &Value, state: &str) -> Reply {
    let request = machine.request(Method::PUT, &format!("{CALLS}/{}", call["id"]));
    Reply::to(request.json(&json!({ "state": state }))).await
}

#[tokio::test]
async fn fifty_callers_on_two_servers_never_pass_a_cap() {
    let first = TestServer::start().await;
    let mut second = TestServer::spawn(first.database.clone(), Machine::default());
    second.wait_until_listening();
    let token = first.token("machine", "laptop").await;
    let machines = [&first, &second].map(|server| server.anonymous().with_token(&token));
    for (name, cap) in [("memory", 12), ("handoff", 10), ("look", 20)] {
        let wanted = call(name);
        let replies =
            join_all(machines.iter().cycle().take(50).map(|it| it.post(CALLS, &wanted))).await;
        let (granted, refused): (Vec<_>, Vec<_>) =
            replies.into_iter().partition(|it| it.status == 201);
        assert_eq!(granted.len(), cap);
        refused.into_iter().for_each(|it| drop(it.refused(409, "cap_reached")));
    }
}

#[tokio::test]
async fn a_reservation_is_sent_once_and_only_one_that_never_left_is_given_back() {
    let server = TestServer::start().await;
    let (laptop, desktop) =
        (as_machine(&server, "laptop").await, as_machine(&server, "desktop").await);
    change(&server, json!({ "caps": { "card": 1 } })).await.ok();
    let unsent = laptop.post(CALLS, &call("card")).await.ok();
    mark(&desktop, &unsent, "released").await.refused(409, "conflict");
    mark(&laptop, &unsent, "released").await.ok();
    mark(&laptop, &unsent, "sent").await.refused(409, "conflict");

    let forgotten = laptop.post(CALLS, &call("card")).await.ok();
    let age = async |interval: &str| {
        let update =
            format!("UPDATE model_calls SET reserved_at = reserved_at - interval '{interval}'");
        server.database.connect().await.batch_execute(&update).await.unwrap();
    };
    age("6 minutes").await;
    mark(&laptop, &forgotten, "sent").await.refused(409, "conflict");

    let paid = laptop.post(CALLS, &call("card")).await.ok();
    mark(&laptop, &paid, "sent").await.ok();
    mark(&laptop, &paid, "sent").await.refused(409, "conflict");
    mark(&laptop, &paid, "uncertain").await.ok();
    mark(&laptop, &paid, "released").await.refused(409, "conflict");
    desktop.post(CALLS, &call("card")).await.refused(409, "cap_reached");

    age("25 hours").await;
    desktop.post(CALLS, &call("card")).await.ok();
    let spend = server.operator().get("/api/spend").await.ok();
    let days = Vec::from_iter(
        spend["days"].as_array().unwrap().iter().map(|it| it["calls"].as_u64().unwrap()),
    );
    assert_eq!((days.len(), days[29], days.iter().sum()), (30, 1, 2));
    assert_eq!(spend["time_zone"], ZONE_AT_NOON.as_str());
    assert_eq!(
        json!([spend["models"][0]["unmetered"], spend["models"][0]["input_tokens"]]),
        json!([2, null])
    );
}

#[tokio::test]
async fn the_pause_then_the_environment_then_the_owner_decide_a_cap() {
    let mut host = Machine::default();
    host.set("HANGAR_CAP_CARD", "3").set("HANGAR_CAP_APP", "1O");
    let server = TestServer::start_at(TestDatabase::create().await, host).await;
    let caps = |spend: &Value| {
        ["card", "app", "ask", "read"]
            .map(|it| json!([family(spend, it)["cap"], family(spend, it)["set_by"]]))
    };
    let spend = change(&server, json!({ "caps": { "card": 50, "ask": 100_000 } })).await.ok();
    assert_eq!(
        json!(caps(&spend)),
        json!([[3, "environment"], [0, "environment"], [100_000, "owner"], [300, "factory"]])
    );
    for wrong in [
        json!({ "caps": { "ask": 100_001 } }),
        json!({ "caps": { "asks": 1 } }),
        json!({ "time_zone": "Mars/Olympus" }),
        json!({ "rates": { "small": { "input": -1, "output": 1 } } }),
    ] {
        change(&server, wrong).await.refused(400, "invalid_input");
    }
    let spend = change(&server, json!({ "paused": true })).await.ok();
    assert!(caps(&spend).iter().all(|it| *it == json!([0, "pause"])));
    assert_eq!(family(&spend, "ask")["own_cap"], 100_000);
}
