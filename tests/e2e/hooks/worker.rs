//! What the worker does for hooks: reading the folders that they point to, and installing them.

use std::fs;

use hangar_tests::{TestServer, TestWorker, until};
use serde_json::{Value, json};

use super::{Desk, at, hook, reported_state, status};
use crate::documents::column;

async fn project(server: &TestServer, slug: &str) -> Value {
    server.operator().get(&format!("/api/projects/{slug}")).await.json
}

async fn await_commit(server: &TestServer, slug: &str, subject: &str) {
    let is_there = async || project(server, slug).await.to_string().contains(subject).then_some(());
    until(subject, is_there).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stop_and_a_commit_have_the_project_read_again() {
    let mut desk = Desk::new().await;
    desk.laptop.set("HANGAR_WATCH", "0");
    let _worker = TestWorker::start(&desk.laptop);
    desk.laptop.commit("kestrel", &[], "Written by an agent");
    hook(&desk.laptop, "codex", "stop", &at(&desk.project.join("src"), "one"));
    await_commit(&desk.server, "kestrel", "Written by an agent").await;

    desk.laptop.json(&["hooks", "--install", "--git", "code/kestrel"]);
    desk.laptop.commit("kestrel", &[], "Written by hand");
    await_commit(&desk.server, "kestrel", "Written by hand").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_project_is_enrolled_and_nothing_else_is() {
    let Desk { server, laptop, .. } = Desk::new().await;
    let excluded = laptop.repository("private", &[("a.js", "")]);
    let mut worker = TestWorker::start(&laptop);
    laptop.json(&[
        "exclude",
        "private",
        "-y",
        "--server",
        &server.url,
        "--token",
        &server.operator_token,
    ]);
    laptop.repository("..", &[("package.json", "{}")]);
    let loose = laptop.write("../notes", &[("todo.txt", "")]);
    let unvisited = laptop.repository("../unvisited", &[]);
    for folder in [&laptop.home, &laptop.root, &loose, &excluded] {
        assert_eq!(hook(&laptop, "codex", "session-start", &at(folder, "one")), None);
    }
    hook(&laptop, "codex", "stop", &at(&unvisited, "one"));

    let outside = laptop.repository("../heron", &[("src/a.js", "")]);
    assert_eq!(hook(&laptop, "codex", "session-start", &at(&outside.join("src"), "two")), None);
    worker.wait_for("Enrolled");
    assert!(hook(&laptop, "codex", "session-start", &at(&outside, "three")).is_some());
    laptop.commit("../heron", &[], "Outside the roots");
    hook(&laptop, "codex", "stop", &at(&outside, "three"));
    await_commit(&server, "heron", "Outside the roots").await;

    let listed = server.operator().get("/api/projects").await.ok();
    let mut slugs = column(&listed["items"], "slug");
    slugs.sort_unstable();
    assert_eq!(slugs, ["heron", "kestrel"]);
    assert_eq!(laptop.json(&["machine"])["roots"], json!([laptop.code]));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_server_can_have_hooks_installed_where_the_machine_allows_it() {
    let Desk { server, laptop, project: folder } = Desk::new().await;
    fs::create_dir(laptop.home.join(".claude")).unwrap();
    let _worker = TestWorker::start(&laptop);
    until("the first report", async || {
        (reported_state(&server, "claude-code").await == "not_installed").then_some(())
    })
    .await;
    let for_agents =
        |action| json!({ "machine": "laptop", "task": { "kind": "hooks", "action": action } });
    let refusal = server.operator().post("/api/jobs", &for_agents("install")).await;
    assert_eq!(refusal.json["code"], "class_blocked");

    laptop.json(&["machine", "allow", "write", "--yes"]);
    let run = async |job: Value| {
        let id = until("the class to be reported", async || {
            server.operator().post("/api/jobs", &job).await.json["id"].as_i64()
        });
        let path = format!("/api/jobs/{}", id.await);
        until("the job", async || {
            Some(server.operator().get(&path).await.ok())
                .filter(|job| !job["finished_at"].is_null())
        })
        .await
    };
    for (action, state) in [("install", "installed"), ("remove", "not_installed")] {
        assert_eq!(run(for_agents(action)).await["result"]["items"][0]["state"], state);
        assert_eq!(status(&laptop, "claude-code")["state"], state);
    }

    let checkout = project(&server, "kestrel").await["checkouts"][0]["id"].clone();
    let job =
        json!({ "checkout": checkout, "task": { "kind": "commit_hook", "action": "install" } });
    assert_eq!(run(job.clone()).await["result"]["status"]["state"], "installed");
    let shared = laptop.home.join("shared-hooks");
    laptop.git(&folder, &["config", "core.hooksPath", shared.to_str().unwrap()]);
    assert_eq!(run(job).await["failure"]["code"], "outside_roots");
    assert!(!shared.exists());
}
