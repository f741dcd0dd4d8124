//! The job queue, with the tests in the worker's place.

use hangar_tests::{Api, Reply, TestServer};
use serde_json::{Value, json};

use super::{machine_named, report};
use crate::documents::{checkout, column, scan};

struct Queue {
    server: TestServer,
    /// The worker of the machine `laptop`.
    laptop: Api,
    checkout: Value,
}

impl Queue {
    async fn start() -> Self {
        let server = TestServer::start().await;
        let laptop = server.anonymous().with_token(&server.token("machine", "laptop").await);
        laptop.post("/api/ingest", &scan([checkout("/code/kestrel")])).await.ok();
        report(&laptop, &[("classes", json!(["read", "run"]))]).await.ok();
        let checkout =
            server.operator().get("/api/projects/kestrel").await.ok()["checkouts"][0]["id"].clone();
        Self { server, laptop, checkout }
    }

    async fn ask(&self, kind: &str) -> Reply {
        self.server
            .operator()
            .post("/api/jobs", &json!({ "task": { "kind": kind }, "checkout": self.checkout }))
            .await
    }

    async fn claim(&self) -> Value {
        self.laptop.post("/api/worker/claim", &json!({})).await.ok()["job"].clone()
    }

    async fn job(&self, id: &Value) -> Value {
        self.server.operator().get(&format!("/api/jobs/{id}")).await.ok()
    }

    async fn cancel(&self, id: &Value) -> Reply {
        self.server.operator().post(&format!("/api/jobs/{id}/cancel"), &json!({})).await
    }

    /// Lets time pass, as far as one column is concerned.
    async fn pass(&self, column: &str) {
        let statement = format!(
            "UPDATE jobs SET {column} = now() - interval '1 second' WHERE {column} IS NOT NULL"
        );
        self.server.database.connect().await.batch_execute(&statement).await.unwrap();
    }
}

async fn renew(worker: &Api, held: &Value) -> Reply {
    let body = json!({ "attempt": held["attempt"], "progress": { "done": 1, "total": 4 } });
    worker.post(&format!("/api/worker/jobs/{}/progress", held["id"]), &body).await
}

async fn end(worker: &Api, held: &Value, outcome: Value) -> Reply {
    let body = json!({ "attempt": held["attempt"], "outcome": outcome });
    worker.post(&format!("/api/worker/jobs/{}/result", held["id"]), &body).await
}

fn success() -> Value {
    json!({ "state": "succeeded", "result": { "kind": "open", "program": "code" } })
}

#[tokio::test]
async fn a_job_is_taken_once_shows_its_progress_and_keeps_its_first_result() {
    let queue = Queue::start().await;
    let laptop = queue.laptop.clone();
    let waiting = tokio::spawn(async move {
        laptop.post("/api/worker/claim", &json!({ "wait_seconds": 25 })).await.ok()
    });
    let id = queue.ask("open").await.ok()["id"].clone();
    let held = waiting.await.unwrap()["job"].clone();
    assert_eq!((&held["id"], &held["path"]), (&id, &json!("/code/kestrel")));
    assert_eq!(queue.claim().await, Value::Null);

    assert_eq!(renew(&queue.laptop, &held).await.ok()["cancelled"], false);
    assert_eq!(queue.job(&id).await["progress"], json!({ "done": 1, "total": 4 }));
    end(&queue.laptop, &held, success()).await.ok();
    end(&queue.laptop, &held, json!({ "state": "cancelled" })).await.ok();
    let job = queue.job(&id).await;
    assert_eq!((&job["state"], &job["result"]["program"]), (&json!("succeeded"), &json!("code")));
    queue.cancel(&id).await.refused(409, "conflict");
    assert!(queue.server.console().hangar(&["jobs"]).success().stdout.contains("started code"));
}

#[tokio::test]
async fn of_many_claims_at_once_only_one_gets_the_job() {
    let queue = Queue::start().await;
    let first = queue.ask("rescan").await.ok();
    assert_eq!(queue.ask("rescan").await.ok()["id"], first["id"]);
    let claims = tokio::task::JoinSet::from_iter((0..12).map(|_| {
        let laptop = queue.laptop.clone();
        async move { laptop.post("/api/worker/claim", &json!({})).await.ok()["job"].is_object() }
    }));
    assert_eq!(claims.join_all().await.into_iter().filter(|got| *got).count(), 1);
}

#[tokio::test]
async fn an_expired_lease_refuses_its_result_and_only_a_harmless_kind_is_retried() {
    let queue = Queue::start().await;
    let id = queue.ask("rescan").await.ok()["id"].clone();
    let first = queue.claim().await;
    queue.pass("lease_expires_at").await;
    end(&queue.laptop, &first, success()).await.refused(409, "lease_lost");

    let second = queue.claim().await;
    assert_eq!((&second["id"], &second["attempt"]), (&id, &json!(2)));
    renew(&queue.laptop, &first).await.refused(409, "lease_lost");
    end(&queue.laptop, &first, success()).await.refused(409, "lease_lost");
    let failure = json!({ "code": "from_the_future", "error": "Busy", "hint": "Wait" });
    end(&queue.laptop, &second, json!({ "state": "failed", "failure": failure, "retry": true }))
        .await
        .ok();
    assert_eq!(queue.job(&id).await["state"], "queued");
    queue.pass("not_before").await;
    assert_eq!(queue.claim().await["attempt"], 3);
    queue.pass("lease_expires_at").await;
    let job = queue.job(&id).await;
    assert_eq!((&job["state"], &job["failure"]["code"]), (&json!("failed"), &json!("worker_lost")));

    let id = queue.ask("open").await.ok()["id"].clone();
    queue.claim().await;
    queue.pass("lease_expires_at").await;
    assert_eq!(
        (queue.claim().await, &queue.job(&id).await["state"]),
        (Value::Null, &json!("failed"))
    );

    let id = queue.ask("open").await.ok()["id"].clone();
    queue.pass("expires_at").await;
    assert_eq!(
        (queue.claim().await, &queue.job(&id).await["failure"]["code"]),
        (Value::Null, &json!("expired"))
    );
}

#[tokio::test]
async fn a_cancelled_job_is_never_handed_out_again() {
    let queue = Queue::start().await;
    let id = queue.ask("rescan").await.ok()["id"].clone();
    assert_eq!(queue.cancel(&id).await.ok()["state"], "cancelled");
    assert_eq!(queue.claim().await, Value::Null);

    let id = queue.ask("rescan").await.ok()["id"].clone();
    let held = queue.claim().await;
    assert_eq!(queue.cancel(&id).await.ok()["cancelling"], true);
    assert_eq!(renew(&queue.laptop, &held).await.ok()["cancelled"], true);
    queue.pass("lease_expires_at").await;
    assert_eq!(
        (queue.claim().await, &queue.job(&id).await["state"]),
        (Value::Null, &json!("cancelled"))
    );
}

#[tokio::test]
async fn a_job_that_its_machine_would_not_do_is_refused_with_the_next_step() {
    let queue = Queue::start().await;
    queue.ask("format_disk").await.refused(400, "invalid_input");
    report(&queue.laptop, &[]).await.ok();
    let blocked = queue.ask("open").await.refused(409, "class_blocked");
    assert!(blocked["hint"].as_str().unwrap().contains("hangar machine allow run"));

    report(&queue.laptop, &[("version", json!("0.0.9")), ("kinds", json!(["rescan"]))]).await.ok();
    assert_eq!(
        queue.ask("open").await.refused(409, "update_needed")["hint"],
        "Update Hangar on `laptop`"
    );
    assert_eq!(machine_named(&queue.server, "laptop").await["worker"]["older"], "worker");

    report(&queue.laptop, &[("classes", json!(["read", "run"])), ("stopping", json!(true))])
        .await
        .ok();
    queue.ask("open").await.refused(409, "no_worker");
    let waiting = queue.server.console().hangar(&["rescan", "kestrel"]).success().stdout;
    assert!(waiting.contains("waits for its machine, which is offline"), "{waiting}");
    assert_eq!(machine_named(&queue.server, "laptop").await["unfinished_jobs"], 1);

    queue.server.token("machine", "studio").await;
    queue
        .server
        .console()
        .hangar(&["rescan", "--machine", "studio"])
        .failure(2, "No worker has run");
}

#[tokio::test]
async fn a_worker_of_another_protocol_is_told_which_side_to_update_and_gets_no_job() {
    let queue = Queue::start().await;
    queue.ask("rescan").await.ok();
    let newer = [("protocol", json!(2)), ("version", json!("9.0.0")), ("roots", json!("reshaped"))];
    assert_eq!(
        report(&queue.laptop, &newer).await.refused(409, "update_needed")["hint"],
        "Update Hangar on the server"
    );
    queue.laptop.post("/api/worker/claim", &json!({})).await.refused(409, "update_needed");
    queue.laptop.post("/api/ingest", &scan([checkout("/code/kestrel")])).await.ok();
    let listed = queue.server.console().hangar(&["machines"]).success().stdout;
    assert!(listed.contains("9.0.0, and takes no jobs. Update Hangar on the server"), "{listed}");

    let older = [("protocol", json!(0)), ("version", json!("0.0.1"))];
    assert_eq!(
        report(&queue.laptop, &older).await.refused(409, "update_needed")["hint"],
        "Update Hangar on `laptop`"
    );
}

#[tokio::test]
async fn a_page_that_waits_hears_of_a_change_and_not_of_a_repeat() {
    let queue = Queue::start().await;
    let operator = queue.server.operator();
    let event = json!({ "at": "2026-01-05T10:00:00Z", "kind": "joined", "path": "/code/kestrel" });
    let news = [("events", json!([event]))];
    let before = operator.get("/api/changes").await.ok();
    let path =
        format!("/api/changes?catalog={}&machines={}", before["catalog"], before["machines"]);
    let (heard, _) = tokio::join!(operator.get(&path), report(&queue.laptop, &news));
    let heard = heard.ok();
    assert!(heard["machines"] != before["machines"] && heard["catalog"] == before["catalog"]);

    report(&queue.laptop, &news).await.ok();
    queue.claim().await;
    assert_eq!(operator.get("/api/changes").await.ok(), heard);
    assert_eq!(column(&operator.get("/api/watch").await.ok()["events"], "slug"), ["kestrel"]);
    queue.laptop.post("/api/ingest", &scan([checkout("/code/heron")])).await.ok();
    assert_ne!(operator.get("/api/changes").await.ok()["catalog"], heard["catalog"]);
}

#[tokio::test]
async fn a_retired_machine_loses_its_tokens_and_jobs_and_keeps_its_pages() {
    let queue = Queue::start().await;
    let id = queue.ask("rescan").await.ok()["id"].clone();
    let console = queue.server.console();
    console.hangar(&["machines", "retire", "laptop"]).failure(2, "--yes");
    console.hangar(&["machines", "retire", "laptop", "--yes"]).success();

    report(&queue.laptop, &[]).await.refused(401, "unauthenticated");
    assert_eq!(queue.job(&id).await["state"], "cancelled");
    queue.ask("rescan").await.refused(409, "no_worker");
    let page = async || {
        queue.server.operator().get("/api/projects/kestrel").await.ok()["checkouts"].clone()
    };
    assert!(page().await[0]["missing_since"].is_string());

    let back = queue.server.anonymous().with_token(&queue.server.token("machine", "laptop").await);
    back.post("/api/ingest", &scan([checkout("/code/kestrel")])).await.ok();
    assert!(page().await[0]["missing_since"].is_null());
    assert!(machine_named(&queue.server, "laptop").await["retired_at"].is_null());
}

#[tokio::test]
async fn a_scan_that_outlasts_its_machines_retirement_brings_nothing_back() {
    let queue = Queue::start().await;
    // The token stays in force, as it is for a request that has already been let in.
    let retire = "UPDATE machines SET retired_at = now()";
    queue.server.database.connect().await.batch_execute(retire).await.unwrap();
    queue.laptop.post("/api/ingest", &scan([checkout("/code/heron")])).await.ok();
    let laptop = machine_named(&queue.server, "laptop").await;
    assert!(laptop["retired_at"].is_string() && laptop["checkouts"] == 0, "{laptop}");
}

#[tokio::test]
async fn the_jobs_of_an_unknown_machine_are_not_an_empty_list() {
    let server = TestServer::start().await;
    server.operator().get("/api/jobs?machine=lpatop").await.refused(404, "not_found");
}
