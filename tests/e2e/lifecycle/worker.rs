//! The worker that `up` starts.

use std::fs;
use std::process::Stdio;

use hangar_tests::{Output, eventually, free_port};
use serde_json::Value;

use super::installation::{Installation, as_each_account};

fn worker(it: &Installation) -> Value {
    it.status()["worker"].clone()
}

fn wait_for_projects(it: &Installation, count: u32) {
    eventually("the new project", || (it.status()["counts"]["projects"] == count).then_some(()));
}

#[test]
fn a_project_joins_by_itself_until_down() {
    as_each_account(|it| {
        // These name another server, which the worker must not follow.
        let mut up = it.up_command();
        up.env("HANGAR_SERVER", format!("127.0.0.1:{}", free_port())).env("HANGAR_TOKEN", "other");
        let started = Output::of(&mut up).success().json()["worker"].clone();
        assert_eq!((&started["started_by"], &started), (&"up".into(), &worker(&it)));

        it.machine
            .write("tidewatch", &[("package.json", r#"{"name": "tidewatch"}"#), ("a.js", "1")]);
        wait_for_projects(&it, 2);
        assert_eq!(it.down()["stopped_worker"], true);
        assert!(worker(&it).is_null());
    });
}

#[test]
fn it_is_replaced_only_when_what_it_started_with_has_changed() {
    let mut it = Installation::new();
    it.up().success();
    let mut last = worker(&it);
    it.machine.set("UNRELATED", "1");
    assert_eq!(it.up().success().json()["worker"], last);

    let mut assert_replaced = |it: &Installation, cause: &str| {
        let up = it.up().success();
        assert!(up.stderr.contains(cause), "{up:#?}");
        assert_ne!(std::mem::replace(&mut last, worker(it)), last);
    };
    it.port = free_port();
    assert_replaced(&it, "its server or its token has changed");
    fs::remove_file(it.home.join("machine-token")).unwrap();
    assert_replaced(&it, "its server or its token has changed");
    it.machine.set("HANGAR_WATCH", "0");
    assert_replaced(&it, "HANGAR_WATCH has changed");
    it.hangar(&["rescan"]).success();
}

#[test]
fn a_worker_that_was_started_by_hand_is_left_alone() {
    let it = Installation::new();
    it.up().success();
    it.down();
    let mut by_hand =
        it.command(&["watch"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the worker", || worker(&it).is_object().then_some(()));
    let (up, down) = (it.up(), it.hangar(&["down", "--json"]));
    let survived = by_hand.try_wait().unwrap().is_none();
    by_hand.kill().unwrap();
    by_hand.wait().unwrap();

    assert_eq!(up.success().json()["worker"]["pid"], by_hand.id());
    assert!(survived && down.success().json()["stopped_worker"] == false);
}

#[cfg(unix)]
#[test]
fn doctor_says_which_folder_the_worker_may_not_read() {
    use std::os::unix::fs::PermissionsExt;
    // Root reads everything.
    let it = Installation::unprivileged();
    let set_mode = |mode| fs::set_permissions(&it.machine.code, PermissionsExt::from_mode(mode));
    set_mode(0o000).unwrap();
    it.up().success();
    eventually("the worker's report", || (it.failed_checks() == ["folder"]).then_some(()));
    assert!(it.hangar(&["doctor"]).stdout.contains("The worker may not read"));
    set_mode(0o755).unwrap();
}
