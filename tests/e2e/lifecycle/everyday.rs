//! Starting, rescanning and stopping when nothing is wrong.

use std::fs;

use hangar_tests::{Api, Machine, TestServer, free_port, is_listening};
use serde_json::json;

use super::installation::{Installation, as_each_account};

#[test]
fn up_serves_and_keeps_everything_through_a_restart() {
    as_each_account(|it| {
        let first = it.up().success().json();
        assert_eq!(first["url"], format!("http://127.0.0.1:{}", it.port));
        assert_eq!(first["home"], it.home.to_str().unwrap());
        let status = it.status();
        assert_eq!(status["running"], true);
        assert_eq!(status["counts"]["projects"], 1);
        assert_eq!(status["database"]["kind"], "private");
        assert_eq!(it.failed_checks(), [""; 0]);
        it.store_keepsake();
        let tokens = || [it.read("operator-token"), it.read("machine-token")];
        let first_tokens = tokens();

        let again = it.up().success();
        assert_eq!(again.stderr, "");
        assert_ne!(again.json()["link"], first["link"]);
        assert_eq!(it.status(), status, "the same processes still run");

        assert_eq!(
            it.down(),
            json!({ "stopped_server": true, "stopped_database": true, "stopped_worker": true })
        );
        assert!(!is_listening(it.port));
        assert!(!it.home.join("postgres/data/postmaster.pid").exists());
        assert_eq!(it.hangar(&["status"]).code, Some(3));
        it.assert_nothing_ran();

        it.hangar(&["up"]).success();
        assert!(is_listening(it.port), "the port is remembered");
        assert_eq!(tokens(), first_tokens);
        assert!(it.has_keepsake());
    });
}

#[tokio::test]
async fn the_link_signs_in_and_no_secret_reaches_the_log_or_git() {
    let it = Installation::new();
    it.machine.git(&it.machine.home, &["init", "-q"]);
    let up = it.hangar(&["up", "--json", "--port", &it.port.to_string()]).success().json();
    let (page, code) = up["link"].as_str().unwrap().split_once('#').unwrap();
    let url = up["url"].as_str().unwrap();
    assert_eq!(page, format!("{url}/signin"));
    let session = Api::new(url).post("/api/signin", &json!({ "code": code })).await.ok();
    assert_eq!(session["role"], "operator");

    let log = it.read("server.log");
    assert!(log.contains("listening") && !log.contains("signin#"), "{log}");
    let untracked = it.machine.git(&it.machine.home, &["status", "--porcelain", "-uall"]);
    assert!(untracked.contains("package.json") && !untracked.contains(".hangar"), "{untracked}");
}

#[test]
fn folders_are_remembered_even_while_one_is_away() {
    let mut it = Installation::new();
    it.machine.set("HANGAR_WATCH", "0");
    let bare = it.hangar(&["up", "--port", &it.port.to_string()]).success();
    assert!(bare.stdout.contains("hangar up FOLDER"), "{bare:#?}");

    let drive = it.machine.home.join("drive");
    fs::create_dir(&drive).unwrap();
    it.hangar(&["up", "drive", "code", "./code"]).success();
    fs::remove_dir(&drive).unwrap();
    it.machine.write("tidewatch", &[("package.json", r#"{"name": "tidewatch"}"#), ("a.js", "1")]);

    let rescan = it.hangar(&["up", "--json"]).success();
    assert!(rescan.stderr.contains("not there now"), "{rescan:#?}");
    // Both projects are saved. A worker still at its first scan may add the new one first.
    let saved = |outcome| rescan.json()["saved"][outcome].as_u64().unwrap();
    assert_eq!(saved("added") + saved("unchanged") + saved("outdated"), 2);
    assert_eq!(it.status()["roots"], json!([drive, it.machine.code]));
}

#[test]
fn a_new_port_moves_the_server() {
    let mut it = Installation::new();
    it.up().success();
    let old_port = std::mem::replace(&mut it.port, free_port());
    assert!(it.up().success().stderr.contains("the port has changed"));
    assert!(is_listening(it.port) && !is_listening(old_port));
}

#[test]
fn any_folder_name_can_be_a_home() {
    // The long one leaves no room for a socket's path.
    let long = "long ".repeat(24) + "name";
    let awkward = if cfg!(unix) { r#"año's "$x" `y`,\"# } else { "año's $x, `y`" };
    for name in [awkward, &long] {
        as_each_account(|mut it| {
            it.name_home(name);
            it.up().success();
            it.store_keepsake();
            it.down();
            it.up().success();
            assert!(it.has_keepsake());
            it.hangar(&["signin"]).success();
        });
    }
}

#[test]
fn looking_at_a_machine_without_a_home_creates_nothing() {
    as_each_account(|it| {
        assert_eq!(it.status()["running"], false);
        it.assert_nothing_ran();
        assert_eq!(it.hangar(&["doctor", "--json"]).json()["checks"][0]["result"], "warning");
        it.hangar(&["up", "mistyped"]).failure(2, "does not exist");
        assert!(!it.home.exists());
    });
}

#[tokio::test]
async fn status_and_doctor_ask_a_named_server() {
    let server = TestServer::start().await;
    let laptop = Machine::default();
    let stranger = laptop.json(&["status", "--server", &server.url]);
    assert_eq!((&stranger["running"], &stranger["counts"]), (&json!(true), &json!(null)));
    assert_eq!(laptop.hangar(&["doctor", "--server", &server.url]).code, Some(1));

    let health_check = laptop.json(&["status", "--no-counts", "--server", &server.url]);
    assert!(stranger["problem"].is_string() && health_check["problem"].is_null());

    let named = ["--server", &server.url, "--token", &server.operator_token];
    assert_eq!(laptop.json(&[&["status"], &named[..]].concat())["counts"]["projects"], 0);
    laptop.json(&[&["doctor"], &named[..]].concat());

    let nowhere = format!("127.0.0.1:{}", free_port());
    assert_eq!(laptop.hangar(&["status", "--server", &nowhere]).code, Some(3));
}
