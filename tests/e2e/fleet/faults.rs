//! One server, two real workers with a project in common, and everything that can go wrong.

use std::fs;
use std::time::Duration;

use hangar_tests::{Api, Machine, TestServer, TestWorker, until};
use serde_json::{Value, json};

use super::{machine_named, report};
use crate::documents::{checkout, column, with};

struct Member {
    machine: Machine,
    /// Requests with its token.
    api: Api,
}

struct Fleet {
    server: TestServer,
    laptop: Member,
    studio: Member,
}

impl Fleet {
    /// Each machine has a clone of `kestrel`.
    async fn start() -> Self {
        let server = TestServer::start().await;
        let member = async |name| {
            let (token, mut machine) = (server.token("machine", name).await, Machine::default());
            machine.set("HANGAR_SERVER", &server.url).set("HANGAR_TOKEN", &token);
            Member { machine, api: server.anonymous().with_token(&token) }
        };
        let (laptop, studio) = (member("laptop").await, member("studio").await);
        let first = laptop.machine.pushed_repository("kestrel", &[("main.py", "print(1)")]);
        let remote = laptop.machine.git(&first, &["remote", "get-url", "origin"]);
        studio.machine.git(&studio.machine.code, &["clone", "-q", &remote, "kestrel"]);
        for Member { machine, .. } in [&laptop, &studio] {
            let hosted = ["remote", "set-url", "origin", "https://example.com/dev/kestrel"];
            machine.git(&machine.code.join("kestrel"), &hosted);
        }
        Self { server, laptop, studio }
    }

    async fn checkouts(&self) -> Value {
        self.server.operator().get("/api/projects/kestrel").await.json["checkouts"].clone()
    }

    async fn checkout_on(&self, machine: &str) -> Value {
        let all = self.checkouts().await;
        all.as_array()
            .into_iter()
            .flatten()
            .find(|checkout| checkout["machine"] == machine)
            .cloned()
            .unwrap_or_default()
    }

    async fn rescan(&self, checkout: &Value) -> Value {
        let wanted = json!({ "task": { "kind": "rescan" }, "checkout": checkout["id"] });
        self.server.operator().post("/api/jobs", &wanted).await.ok()["id"].clone()
    }

    async fn job_in(&self, id: &Value, state: &str) -> Value {
        until(&format!("job {id} to be {state}"), async || {
            Some(self.server.operator().get(&format!("/api/jobs/{id}")).await.ok())
                .filter(|job| job["state"] == state)
        })
        .await
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn two_machines_keep_one_catalog_through_every_fault() {
    let mut fleet = Fleet::start().await;
    let on_laptop = TestWorker::start(&fleet.laptop.machine);
    let _on_studio = TestWorker::start(&fleet.studio.machine);
    assert_eq!(fleet.server.operator().get("/api/projects").await.ok()["total"], 1);
    assert_eq!(fleet.checkouts().await.as_array().unwrap().len(), 2);

    the_server_goes_down(&mut fleet, &on_laptop).await;
    unpushed_work_gets_a_second_copy(&fleet).await;
    let _on_laptop = the_worker_is_killed_in_a_job(&fleet, on_laptop).await;
    the_server_asks_for_too_much(&fleet).await;
    the_drive_is_unplugged(&fleet).await;
    the_releases_differ(&fleet).await;
}

async fn the_server_goes_down(fleet: &mut Fleet, worker: &TestWorker) {
    fleet.server.kill();
    fleet.laptop.machine.commit("kestrel", &[("main.py", "print(2)")], "Work on the train");
    until("the worker to miss the server", async || {
        worker.log().contains("did not answer").then_some(())
    })
    .await;
    // Longer than the debounce, so that the change falls due while nobody can take it.
    tokio::time::sleep(Duration::from_secs(5)).await;
    fleet.server.revive();
    let caught_up = until("the commit to arrive", async || {
        Some(fleet.checkout_on("laptop").await).filter(|checkout| checkout["git"]["unpushed"] == 1)
    })
    .await;
    assert_eq!(
        (&caught_up["live"], &caught_up["second_copy"]["extent"]),
        (&json!(true), &json!("none"))
    );
}

async fn unpushed_work_gets_a_second_copy(fleet: &Fleet) {
    let (laptop, studio) = (&fleet.laptop.machine, &fleet.studio.machine);
    let source = laptop.code.join("kestrel");
    studio.git(&studio.code.join("kestrel"), &["pull", "-q", source.to_str().unwrap(), "main"]);
    let copied = json!({ "extent": "all", "machines": ["studio"] });
    until("the second copy", async || {
        (fleet.checkout_on("laptop").await["second_copy"] == copied).then_some(())
    })
    .await;
}

/// While the job is running, the other machine also tries to meddle.
async fn the_worker_is_killed_in_a_job(fleet: &Fleet, mut worker: TestWorker) -> TestWorker {
    let mine = fleet.checkout_on("laptop").await;
    // The rescan cannot store its result while this holds the checkout's row.
    let blocker = fleet.server.database.connect().await;
    blocker
        .batch_execute(&format!(
            "BEGIN; SELECT FROM checkouts WHERE id = {} FOR NO KEY UPDATE",
            mine["id"]
        ))
        .await
        .unwrap();
    let id = fleet.rescan(&mine).await;
    fleet.job_in(&id, "running").await;

    let (progress, result) =
        (format!("/api/worker/jobs/{id}/progress"), format!("/api/worker/jobs/{id}/result"));
    let done = json!({ "attempt": 1, "outcome": { "state": "cancelled" } });
    fleet.studio.api.post(&progress, &json!({ "attempt": 1 })).await.refused(404, "not_found");
    fleet.studio.api.post(&result, &done).await.refused(404, "not_found");
    fleet
        .studio
        .api
        .post(&format!("/api/jobs/{id}/cancel"), &done)
        .await
        .refused(403, "wrong_role");

    worker.kill();
    blocker.batch_execute("ROLLBACK").await.unwrap();
    blocker
        .batch_execute("UPDATE jobs SET lease_expires_at = now() WHERE state = 'running'")
        .await
        .unwrap();
    fleet.laptop.api.post(&result, &done).await.refused(409, "lease_lost");
    assert_eq!(
        fleet.studio.api.post("/api/worker/claim", &json!({})).await.ok()["job"],
        Value::Null
    );
    assert_eq!(fleet.job_in(&id, "queued").await["failure"]["code"], "worker_lost");

    let forged = with(
        checkout(mine["path"].as_str().unwrap()),
        &[("git.remote", json!("https://example.com/other")), ("git.root_commit", Value::Null)],
    );
    let forged = json!({ "format": 1, "machine": "laptop", "projects": [forged] });
    assert_eq!(fleet.studio.api.post("/api/ingest", &forged).await.ok()["machine"], "studio");
    assert_eq!(fleet.checkout_on("laptop").await["git"], mine["git"]);
    assert_eq!(
        column(&fleet.studio.api.get("/api/watch").await.ok()["machines"], "machine"),
        ["studio"]
    );

    let worker = TestWorker::start(&fleet.laptop.machine);
    assert_eq!(fleet.job_in(&id, "succeeded").await["attempts"], 2);
    worker
}

async fn the_server_asks_for_too_much(fleet: &Fleet) {
    let studio = &fleet.studio.machine;
    studio.repository("../private", &[("diary.py", "")]);
    studio.hangar(&["scan", "private", "--save"]).success();
    let private =
        fleet.server.operator().get("/api/projects/private").await.ok()["checkouts"][0].clone();
    let id = fleet.rescan(&private).await;
    assert_eq!(fleet.job_in(&id, "failed").await["failure"]["code"], "outside_roots");

    // Written past the server's own check, as a server that someone else controls could.
    let insert = format!(
        r#"INSERT INTO jobs (machine_id, checkout_id, kind, task, max_attempts, expires_at)
           SELECT machine_id, id, 'open', '{{"kind": "open"}}', 1, now() + interval '1 hour' FROM checkouts WHERE id = {}
           RETURNING id"#,
        fleet.checkout_on("studio").await["id"]
    );
    let id = json!(fleet.server.database.count(&insert).await);
    let failure = fleet.job_in(&id, "failed").await["failure"].clone();
    assert_eq!(failure["code"], "class_blocked");
    assert!(failure["hint"].as_str().unwrap().contains("hangar machine allow run"), "{failure}");
}

async fn the_drive_is_unplugged(fleet: &Fleet) {
    let laptop = &fleet.laptop.machine;
    let unplugged = laptop.root.join("unplugged");
    let rescan_keeps_it = async || {
        fleet.server.console().hangar(&["rescan", "--machine", "laptop"]);
        fleet.server.console().hangar(&["rescan", "kestrel", "--machine", "laptop"]).code
    };
    fs::rename(&laptop.code, &unplugged).unwrap();
    assert_eq!(rescan_keeps_it().await, Some(1));
    until("the root to show as missing", async || {
        (machine_named(&fleet.server, "laptop").await["worker"]["roots"][0]["state"] == "missing")
            .then_some(())
    })
    .await;
    // On Linux, the mount point stays behind, empty.
    fs::create_dir(&laptop.code).unwrap();
    assert_eq!(rescan_keeps_it().await, Some(1));
    assert_eq!(fleet.checkout_on("laptop").await["missing_since"], Value::Null);

    fs::remove_dir(&laptop.code).unwrap();
    fs::rename(&unplugged, &laptop.code).unwrap();
    laptop.commit("kestrel", &[("main.py", "print(3)")], "Work with the drive back");
    until("the next commit", async || {
        (fleet.checkout_on("laptop").await["git"]["unpushed"] == 2).then_some(())
    })
    .await;
}

async fn the_releases_differ(fleet: &Fleet) {
    let attic = fleet.server.anonymous().with_token(&fleet.server.token("machine", "attic").await);
    report(&attic, &[("protocol", json!(0)), ("version", json!("0.0.1"))])
        .await
        .refused(409, "update_needed");
    let all = fleet.server.console().hangar(&["rescan"]).success().stdout;
    assert!(
        all.contains("on laptop: read")
            && all.contains("on studio: read")
            && all.contains("Update Hangar on `attic`"),
        "{all}"
    );
}
