//! Rescues that a machine's worker carries out.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use hangar_tests::{Machine, TestServer, TestWorker, eventually};
use serde_json::json;

use super::sh;
use crate::documents::column;

/// Lets the machine rescue, and gives the folder that it will write to.
fn allow_rescues(machine: &Machine) -> PathBuf {
    let vault = machine.root.join("vault");
    fs::create_dir(&vault).unwrap();
    machine.hangar(&["machine", "allow", "write", "--yes"]).success();
    machine.hangar(&["machine", "rescue-folder", vault.to_str().unwrap(), "--yes"]).success();
    vault
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

#[tokio::test(flavor = "multi_thread")]
async fn all_of_a_machine_includes_work_that_git_does_not_show() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    laptop.pushed_repository("tidy", &[("a", "a")]);
    let hiding = laptop.pushed_repository("hiding", &[("b", "b")]);
    sh(&laptop, &hiding, "git update-index --skip-worktree b; echo edit > b");
    allow_rescues(&laptop);
    let mut worker = TestWorker::start(&laptop);
    let console = server.console();
    let all = ["rescue", "--all", "--machine", "laptop"];
    assert_eq!(json!(column(&console.json(&all)["saved"], "project")), json!([hiding]));

    worker.terminate();
    let away = console.hangar(&all).stderr;
    assert!(away.contains("were not searched") && away.contains("offline"), "{away}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_that_is_cancelled_or_killed_leaves_nothing_behind() {
    let server = TestServer::start().await;
    let mut laptop = server.machine("laptop").await;
    laptop.repository("kestrel", &[("a", "a")]);
    let vault = allow_rescues(&laptop);
    // A git that never answers, and ends with the process that started it.
    let slow = "#!/bin/sh\ntouch \"$0.ran\"; while kill -0 $PPID; do sleep 0.1; done";
    let programs = laptop.write("../slow", &[("git", slow)]);
    fs::set_permissions(programs.join("git"), fs::Permissions::from_mode(0o755)).unwrap();
    laptop.set("PATH", &format!("{}:/usr/bin:/bin", programs.display()));
    let mut worker = TestWorker::start(&laptop);
    let operator = server.operator();
    let checkout = operator.get("/api/risks").await.ok()["items"][0]["id"].clone();
    let begin = async || {
        let wanted = json!({ "task": { "kind": "rescue" }, "checkout": checkout });
        let job = operator.post("/api/jobs", &wanted).await.ok();
        eventually("git to be started", || fs::remove_file(programs.join("git.ran")).ok());
        assert!(!is_empty(&vault));
        job["id"].clone()
    };

    operator.post(&format!("/api/jobs/{}/cancel", begin().await), &json!({})).await.ok();
    eventually("a cancelled job's folder to go", || is_empty(&vault).then_some(()));

    begin().await;
    worker.kill();
    let _next = TestWorker::spawn(&laptop, &[]);
    eventually("a killed job's folder to go", || is_empty(&vault).then_some(()));
}
