//! The dated copy, for when the server does not answer.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;

use hangar_tests::{TestWorker, eventually};
use serde_json::{Value, json};

use super::{Desk, added, at, command, diagnosis, feed, hook, status};
use crate::documents::{days_ago, with};

fn copies(desk: &Desk) -> Vec<PathBuf> {
    let entries = fs::read_dir(desk.laptop.home.join(".hangar/hooks/copies"));
    entries.into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn change_copy(desk: &Desk, field: &str, value: Value) {
    let file = copies(desk).pop().unwrap();
    let kept = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    fs::write(file, with(kept, &[(field, value)]).to_string()).unwrap();
}

#[tokio::test]
async fn a_project_is_served_its_own_copy_for_seven_days() {
    let mut desk = Desk::new().await;
    desk.note(json!({ "text": "The freeze is on", "valid_until": "2999-01-01" })).await;
    let fresh = desk.start("codex").unwrap();
    desk.server.kill();

    let copy = hook(&desk.laptop, "codex", "session-start", &at(&desk.project.join("src"), "two"));
    let (date, rest) = copy.as_ref().unwrap().split_once('\n').unwrap();
    assert!(date.contains("a copy") && date.contains(" UTC") && rest == fresh, "{copy:?}");
    let nested = desk.laptop.repository("kestrel/other", &[]);
    assert_eq!(hook(&desk.laptop, "codex", "session-start", &at(&nested, "two")), None);
    assert_eq!(desk.start("claude-code"), None);
    assert_eq!(status(&desk.laptop, "codex")["misses"], 2);
    let said = diagnosis(&desk.laptop, "hook-misses");
    assert!(said.contains("Codex: a hook missed 2 times") && said.contains("did not answer"));

    let file = copies(&desk).pop().unwrap();
    let expired = fs::read_to_string(&file).unwrap().replace("\"2999-01-01\"", "\"2001-01-01\"");
    fs::write(file, expired).unwrap();
    change_copy(&desk, "offers.codex.at", days_ago(6).into());
    let old = desk.start("codex").unwrap();
    assert!(old.contains("Tuesdays") && !old.contains("freeze"), "{old}");
    change_copy(&desk, "offers.codex.at", days_ago(8).into());
    assert_eq!(desk.start("codex"), None);
    assert_eq!(desk.laptop.json(&["hooks", "--keep-days", "9"])["keep_days"], 9);
    assert!(desk.start("codex").is_some());

    desk.laptop.json(&["hooks", "--keep-days", "0"]);
    desk.server.revive();
    assert!(desk.start("codex").unwrap().starts_with("hangar-memory"));
    assert!(copies(&desk).is_empty());
}

#[tokio::test]
async fn a_server_that_hangs_is_waited_for_once() {
    let mut desk = Desk::new().await;
    desk.start("codex").unwrap();
    desk.server.kill();
    let hung = TcpListener::bind(desk.server.url.trim_start_matches("http://")).unwrap();
    let mut impatient = command(&desk.laptop, "codex", "session-start");
    let message = at(&desk.project, "two").to_string();
    let printed = feed(impatient.env("HANGAR_HOOK_DEADLINE", "10"), message.as_bytes());
    assert!(added(&printed).unwrap().contains("a copy"));
    hung.set_nonblocking(true).unwrap();
    hung.accept().unwrap();

    assert!(desk.start("codex").unwrap().contains("a copy"));
    assert!(hung.accept().is_err(), "it was asked again within the minute");
    drop(hung);
    assert!(diagnosis(&desk.laptop, "hook-misses").contains("did not answer in time"));
}

#[tokio::test]
async fn an_excluded_project_a_refused_token_and_a_logout_leave_no_copy() {
    for way in ["exclude", "retire", "logout"] {
        let mut desk = Desk::new().await;
        assert!(desk.start("codex").is_some() && desk.start("opencode").is_some());
        let (url, token) = (&desk.server.url, &desk.server.operator_token);
        desk.laptop.json(&match way {
            "exclude" => vec!["exclude", "kestrel", "-y", "--server", url, "--token", token],
            "retire" => {
                vec!["machines", "retire", "laptop", "-y", "--server", url, "--token", token]
            }
            _ => vec!["logout", "-y"],
        });
        assert_eq!(desk.start("codex"), None, "{way}");
        desk.server.kill();
        assert!(desk.start("opencode").is_none() && copies(&desk).is_empty(), "{way}");
    }
}

#[tokio::test]
async fn a_withdrawal_clears_the_copies_at_the_next_contact_of_a_hook_or_the_worker() {
    let desk = Desk::new().await;
    let withdraw_a_delivered_note = async || {
        let note = json!({ "project": "kestrel", "text": "Soon withdrawn" });
        let id = desk.server.operator().post("/api/notes", &note).await.ok()["id"].clone();
        assert!(desk.start("codex").unwrap().contains("Soon withdrawn"));
        assert_eq!(copies(&desk).len(), 1);
        desk.server.console().json(&["memory", "withdraw", id.as_str().unwrap(), "--yes"]);
    };
    withdraw_a_delivered_note().await;
    assert_eq!(
        hook(&desk.laptop, "claude-code", "session-start", &at(&desk.laptop.home, "two")),
        None
    );
    assert!(copies(&desk).is_empty());

    withdraw_a_delivered_note().await;
    let _worker = TestWorker::start(&desk.laptop);
    eventually("the copies to go", || copies(&desk).is_empty().then_some(()));
}
