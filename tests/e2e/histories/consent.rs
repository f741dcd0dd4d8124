use std::fs;
use std::time::Duration;

use jiff::SignedDuration;

use super::*;

/// Only a boundary, and not its time, keeps such a record out.
fn from_tomorrow(mut session: Recorder, first: &str) -> Recorder {
    session.play(&[create(first)]).clock = Some(Timestamp::now() + SignedDuration::from_hours(24));
    session
}

#[tokio::test(flavor = "multi_thread")]
async fn only_what_is_written_under_a_grant_is_read() {
    let mut desk = Desk::start().await;
    let mut session = from_tomorrow(desk.session(Format::Claude, "old"), "before");
    session.play(&[create("before too")]);
    desk.allow(Format::Claude, 1).await;
    desk.nudge(session.play(&[create("under notice 1"), Step::Compact("")]), false);
    desk.until("/api/memory/status", |status| status["facts"] == 1).await;

    desk.allow(Format::Claude, 2).await;
    desk.nudge(session.play(&[create("first")]), false);
    assert_eq!(desk.edits_up_to("first").await, ["first"]);

    desk.allow(Format::Claude, 0).await;
    desk.nudge(session.play(&[create("while off")]), false);
    desk.allow(Format::Claude, 2).await;
    desk.nudge(session.play(&[create("second")]), false);
    assert_eq!(desk.edits_up_to("second").await, ["first", "second"]);

    // A break of which the worker sees only the end.
    desk.worker.kill();
    desk.set(Format::Claude, None, 0).await;
    session.play(&[create("while off and unwatched")]);
    desk.set(Format::Claude, None, 2).await;
    desk.worker = TestWorker::start(&desk.laptop);
    desk.worker.wait_for("Capture is now on");
    desk.nudge(session.play(&[create("third")]), false);
    assert_eq!(desk.edits_up_to("third").await, ["first", "second", "third"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_session_that_began_under_a_grant_is_read_whole_without_a_nudge() {
    let mut desk = Desk::start().await;
    desk.worker.kill();
    desk.set(Format::Opencode, None, 2).await;
    // An agent's times end at the millisecond.
    tokio::time::sleep(Duration::from_millis(2)).await;
    desk.session(Format::Opencode, "new").play(&[create("a"), create("b")]);
    desk.worker = TestWorker::start(&desk.laptop);
    assert_eq!(desk.edits_up_to("b").await, ["a", "b"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rewritten_file_is_read_from_its_new_size() {
    let mut desk = Desk::start().await;
    desk.allow(Format::Codex, 2).await;
    desk.nudge(desk.session(Format::Codex, "one").play(&[create("first")]), false);
    desk.edits_up_to("first").await;

    let elsewhere = tempfile::tempdir().unwrap();
    let mut session = Recorder::new(Format::Codex, elsewhere.path(), "one", &desk.shop);
    session.play(&[Step::Prompt("Go"), create("rewritten"), create("rewritten too")]);
    let file = desk.session(Format::Codex, "one").file;
    fs::rename(std::mem::replace(&mut session.file, file), &session.file).unwrap();
    let facts = desk.until("/api/memory/status", |_| true).await["facts"].as_u64().unwrap();
    desk.nudge(&session, true);
    desk.until("/api/memory/status", |status| status["facts"] == facts + 1).await;
    desk.nudge(session.play(&[create("second")]), false);
    assert_eq!(desk.edits_up_to("second").await, ["first", "second"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_nearest_project_decides_and_a_hint_leads_nowhere_else() {
    let mut desk = Desk::start_with(|laptop| drop(laptop.repository("shop/vault", &[]))).await;
    desk.set(Format::Claude, Some("vault"), 0).await;
    desk.allow(Format::Claude, 2).await;
    let (home, vault) = (&desk.laptop.home, desk.shop.join("vault"));
    for mut session in [
        Recorder::new(Format::Claude, home, "in-vault", &vault.join("src")),
        Recorder::new(Format::Claude, home, "in-no-project", home),
        Recorder::new(Format::Claude, &desk.laptop.root, "in-no-store", &desk.shop),
        desk.session(Format::Codex, "not-allowed"),
    ] {
        desk.nudge(session.play(&[create("private")]), true);
    }
    let mut session = Recorder::new(Format::Claude, home, "in-shop", &desk.shop.join("src"));
    for path in ["../vault/private", "a", "b"] {
        desk.nudge(session.play(&[create(path)]), false);
        if !path.contains("vault") {
            desk.edits_up_to(&format!("src/{path}")).await;
        }
    }
    assert_eq!(desk.edits_up_to("src/b").await, ["src/a", "src/b"]);
    assert_eq!(desk.until("/api/memory/sessions", |_| true).await["total"], 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_worktree_that_no_scan_has_listed_has_the_consent_of_its_main_one() {
    let mut desk = Desk::start_with(|laptop| drop(laptop.repository("vault", &[("a", "")]))).await;
    desk.set(Format::Claude, Some("vault"), 0).await;
    desk.allow(Format::Claude, 2).await;
    let (laptop, vault) = (&desk.laptop, desk.laptop.code.join("vault"));
    let trees = [
        (&vault, desk.shop.join(".trees/x"), "private"),
        (&desk.shop, laptop.home.join(".trees/y"), "db/a.sql"),
    ];
    for (number, (main, tree, file)) in trees.into_iter().enumerate() {
        laptop.git(main, &["worktree", "add", "--detach", tree.to_str().unwrap()]);
        let mut session = Recorder::new(Format::Claude, &laptop.home, &number.to_string(), &tree);
        desk.nudge(session.play(&[create(file)]), true);
    }
    assert_eq!(desk.edits_up_to("db/a.sql").await, ["db/a.sql"]);
}

/// Opening OpenCode's database makes SQLite's two side files, which shows that it was opened.
#[tokio::test(flavor = "multi_thread")]
async fn a_source_that_is_not_allowed_is_measured_and_never_opened() {
    let record = |laptop: &Machine| {
        Recorder::new(Format::Opencode, &laptop.home, "one", &laptop.code).play(&[create("a")]);
    };
    let mut desk = Desk::start_with(record).await;
    let session = desk.session(Format::Opencode, "one");
    let size = json!({ "files": 1, "bytes": fs::metadata(&session.file).unwrap().len() });
    desk.until("/api/memory/status", |status| status["agents"][0]["history"] == size).await;
    desk.nudge(&session, true);
    desk.allow(Format::Claude, 2).await;
    assert!(!session.file.with_extension("db-shm").exists());
    desk.allow(Format::Opencode, 1).await;
    assert!(session.file.with_extension("db-shm").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_written_while_the_quota_is_full_is_read_once_there_is_room() {
    let mut desk = Desk::start().await;
    desk.allow(Format::Claude, 2).await;
    let mut session = desk.session(Format::Claude, "long");
    desk.nudge(session.play(&[create("first")]), false);
    desk.edits_up_to("first").await;

    let console = desk.server.console();
    console.json(&["memory", "quota", "--per-project", "1"]);
    session.play(&[create("while full")]);
    // Another source's grant makes the worker go round, and say so.
    desk.allow(Format::Codex, 1).await;
    desk.allow(Format::Codex, 2).await;
    assert_eq!(desk.edits_up_to("first").await, ["first"]);

    console.json(&["memory", "quota", "--per-project", "64MiB"]);
    desk.nudge(session.play(&[create("last")]), false);
    assert_eq!(desk.edits_up_to("last").await, ["first", "last", "while full"]);
}
