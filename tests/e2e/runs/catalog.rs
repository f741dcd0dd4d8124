use hangar_api::dependencies::Ecosystem::Cargo;
use hangar_mocks::Package;
use hangar_tests::{Machine, TestWorker, until};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{PASSING, endless, leftovers, project, with_cargo};
use crate::documents::column;
use crate::memory::Agent;
use crate::notifications::receiver::Receiver;
use crate::packages::Catalog;

/// A catalog that knows `tide` 2.0.0, and a machine that takes runs.
pub struct Yard {
    pub worker: TestWorker,
    pub catalog: Catalog,
    pub laptop: Machine,
    pub console: Machine,
}

impl Yard {
    pub async fn start(prepare: impl FnOnce(&Machine)) -> Self {
        let catalog = Catalog::start().await;
        catalog.mocks.publish(Cargo, "tide", Package::new(["1.0.0", "2.0.0"]));
        let mut laptop = catalog.server.machine("laptop").await;
        with_cargo(&mut laptop);
        prepare(&laptop);
        laptop.hangar(&["machine", "allow", "run", "--yes"]).success();
        let (worker, console) = (TestWorker::start(&laptop), catalog.server.console());
        catalog.pass(false).await;
        Self { worker, catalog, laptop, console }
    }

    fn run(&self, args: &[&str]) -> Value {
        self.console.hangar(&[&["run", "--isolation", "local", "--json"], args].concat()).json()
    }

    async fn until_settled(&self) -> Value {
        let is_settled = |page: &Value| {
            page["items"].as_array().unwrap().iter().all(|it| !it["job"]["finished_at"].is_null())
        };
        self.catalog.until("/api/runs", is_settled).await["items"].clone()
    }
}

#[tokio::test]
async fn a_proposal_waits_everywhere_until_it_is_merged_or_discarded() {
    let yard = Yard::start(|laptop| {
        project(laptop, "blog", "");
        project(laptop, "shop", PASSING);
    })
    .await;
    let Yard { catalog, laptop, console, .. } = &yard;
    let receiver = Receiver::start();
    catalog
        .api
        .post(
            "/api/channels",
            &json!({ "kind": "webhook", "name": "Home", "url": receiver.url("/") }),
        )
        .await
        .ok();

    assert_eq!(yard.run(&["--all", "tide"])["items"].as_array().unwrap().len(), 2);
    let runs = yard.until_settled().await;
    assert_eq!(column(&runs, "verdict"), ["broken_by_upgrade", "unverified"]);
    let time = |at: &Value| at.as_str().unwrap().parse::<Timestamp>().unwrap();
    assert!(
        time(&runs[1]["job"]["finished_at"]) <= time(&runs[0]["job"]["started_at"]),
        "one at a time"
    );
    assert!(runs[0]["patch"].is_null() && column(&runs[0]["steps"], "log").concat().is_empty());
    assert_eq!(yard.run(&["shop", "tide"])["verdict"], "failed_earlier");

    let verified = yard.run(&["shop", "tide", "--to", "1.1.0"]);
    assert_eq!(
        json!([verified["outcome"], verified["verified"], verified["proposal"]]),
        json!(["proposed", true, "waiting"])
    );
    assert!(column(&verified["steps"], "log").concat().contains("1 passed"));
    assert!(
        console.hangar(&["today"]).success().stdout.contains("shop: tide 1.0.0 → 1.1.0, verified")
    );
    let agent = Agent::named(&catalog.server, "Codex").await;
    assert!(
        agent
            .call("context", json!({ "project": "shop" }))
            .await
            .contains("tide 1.1.0 (tests pass): branch hangar/tide-1.1.0")
    );
    // News is held until half a minute has brought no more.
    let hurry = "UPDATE channels SET look_by = now(), held_grew_at = now() - interval '31 seconds'";
    until("the notification", async || {
        catalog.sql(hurry).await;
        catalog.get("/api/deliveries").await.to_string().contains("upgrade").then_some(())
    })
    .await;

    let (shop, blog) = (laptop.code.join("shop"), laptop.code.join("blog"));
    laptop.git(&shop, &["merge", "hangar/tide-1.1.0"]);
    catalog
        .until(&format!("/api/runs/{}", verified["id"]), |run| run["proposal"] == "applied")
        .await;
    let discard = || console.hangar(&["runs", "discard", &runs[1]["id"].to_string()]);
    laptop.git(&blog, &["switch", "-q", "hangar/tide-2.0.0"]);
    assert!(discard().stdout.contains("is checked out or has new commits"));
    laptop.git(&blog, &["switch", "-q", "-"]);
    discard().success();
    assert_eq!(laptop.git(&blog, &["branch", "--list", "hangar/*"]), "");
    assert_eq!(catalog.get("/api/runs?proposal=waiting").await["total"], 0);
    assert_eq!(console.json(&["check", "blog", "--isolation", "local"])["outcome"], "ok");
}

#[tokio::test]
async fn a_cancel_and_a_killed_worker_leave_nothing() {
    let mut yard = Yard::start(|laptop| drop(project(laptop, "shop", &endless(laptop)))).await;
    let pids = yard.laptop.root.join("pids");
    for is_killed in [false, true] {
        std::fs::remove_file(&pids).ok();
        let id = yard.run(&["--all", "tide"])["items"][0]["id"].to_string();
        let route = format!("/api/runs/{id}");
        yard.catalog
            .until(&route, |run| {
                run["steps"].to_string().contains("running 1 test") && pids.exists()
            })
            .await;
        if is_killed {
            yard.worker.kill();
            assert!(!leftovers(&yard.laptop).is_empty());
            yard.worker = TestWorker::start(&yard.laptop);
        }
        yard.catalog.api.post(&format!("/api/jobs/{id}/cancel"), &Value::Null).await;
        until("nothing to be left", async || leftovers(&yard.laptop).is_empty().then_some(()))
            .await;
        if !is_killed {
            let run = yard.catalog.until(&route, |run| run["job"]["state"] == "cancelled").await;
            assert_eq!(
                (&run["outcome"], column(&run["steps"], "state").pop()),
                (&Value::Null, Some("stopped"))
            );
        }
    }
}

#[tokio::test]
async fn a_run_needs_the_class_and_a_plain_name() {
    let Yard { worker: _worker, catalog, laptop, .. } =
        Yard::start(|laptop| drop(project(laptop, "shop", ""))).await;
    let ask = async |body| catalog.api.post("/api/runs", &body).await;
    ask(json!({ "project": "shop", "package": "-x" })).await.refused(400, "invalid_input");
    ask(json!({ "project": "shop", "package": "tide", "to": "1; id" }))
        .await
        .refused(400, "invalid_input");
    let job = json!({ "machine": "laptop", "task": { "kind": "drop_branch", "branch": "main", "commit": "a" } });
    catalog.api.post("/api/jobs", &job).await.refused(400, "invalid_input");
    assert_eq!(
        ask(json!({ "project": "shop", "package": "other" })).await.ok()["skipped"][0]["verdict"],
        "not_used"
    );

    laptop.hangar(&["machine", "deny", "run"]).success();
    catalog.until("/api/machines", |machines| !machines.to_string().contains("\"run\"")).await;
    let skipped = ask(json!({ "all": true, "package": "tide" })).await.ok()["skipped"][0].clone();
    assert!(skipped["detail"].as_str().unwrap().contains("hangar machine allow run"), "{skipped}");
}
