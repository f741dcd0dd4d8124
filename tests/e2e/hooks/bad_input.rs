//! A hook exits 0 and prints its protocol or nothing, whatever it is given.

use std::fs;
use std::io::Write;

use hangar_tests::Machine;
use serde_json::json;

use super::{Desk, added, at, command, diagnosis, feed, hook, spawn, status};
use crate::documents::with;

const VERBS: [&str; 5] = ["session-start", "edit", "stop", "session-end", "post-commit"];

#[tokio::test]
async fn garbage_is_a_miss_and_prints_nothing() {
    let desk = Desk::new().await;
    let deep = "[".repeat(1 << 20);
    let garbage: [&[u8]; 6] =
        [b"", b"\0\xff\xfe", b"canary", b"{\"cwd\": 7}", b"{\"cwd\": \"/", deep.as_bytes()];
    for (verb, input) in VERBS.iter().flat_map(|verb| garbage.map(|input| (verb, input))) {
        let mut hook = command(&desk.laptop, "codex", verb);
        assert_eq!(feed(hook.current_dir(&desk.project), input), "");
    }
    assert_eq!(status(&desk.laptop, "codex")["misses"], 24);
    assert!(diagnosis(&desk.laptop, "hook-misses").contains("not a hook's JSON"));
    let gone = at(&desk.project.join("gone"), "one");
    assert_eq!(hook(&desk.laptop, "codex", "session-start", &gone), None);
}

#[tokio::test]
async fn input_that_is_huge_or_never_closed_holds_nothing_up() {
    let desk = Desk::new().await;
    let large = with(at(&desk.project, "one"), &[("prompt", json!("é".repeat(2 << 20)))]);
    assert!(hook(&desk.laptop, "codex", "session-start", &large).is_some());

    let left_open = |deadline, start: &str, is_endless| {
        let mut hook = command(&desk.laptop, "codex", "session-start");
        let mut child = spawn(hook.env("HANGAR_HOOK_DEADLINE", deadline));
        let mut input = child.stdin.take().unwrap();
        input.write_all(start.as_bytes()).ok();
        while is_endless && input.write_all(&[b'a'; 1 << 16]).is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
        added(&String::from_utf8(output.stdout).unwrap())
    };
    assert!(left_open("120", &at(&desk.project, "one").to_string(), false).is_some());
    assert_eq!(left_open("", "", false), None);
    assert_eq!(left_open("", "{\"prompt\": \"", true), None);
}

#[test]
fn bad_flags_and_a_missing_home_exit_0_and_leave_nothing_behind() {
    let machine = Machine::default();
    for args in [
        &["hook"][..],
        &["hook", "teleport"],
        &["hook", "edit", "--agent"],
        &["hook", "edit", "--agent", "cursor"],
        &["hook", "stop", "--from-a-newer-release"],
        &["--home", "elsewhere", "hook", "edit", "more"],
    ] {
        let output = machine.hangar(args).success();
        assert!(output.stdout.is_empty() && !output.stderr.is_empty(), "{output:#?}");
    }
    assert_eq!(machine.hangar(&["hooks", "--agent", "cursor"]).code, Some(2));
    let project = machine.repository("kestrel", &[]);
    for verb in VERBS {
        assert_eq!(hook(&machine, "claude", verb, &at(&project, "one")), None);
    }
    assert!(!machine.home.join(".hangar").exists());
}

#[tokio::test]
async fn damaged_files_in_the_home_are_survived() {
    let desk = Desk::new().await;
    let home = desk.laptop.home.join(".hangar");
    desk.start("gemini").unwrap();
    feed(&mut command(&desk.laptop, "gemini", "edit"), b"?");
    for damage in ["", "\0\0", "{\"format\": 1, \"times\": 3", "{\"format\": 99}"] {
        for kind in ["copies", "misses", "sessions"] {
            for file in fs::read_dir(home.join("hooks").join(kind)).unwrap() {
                fs::write(file.unwrap().path(), damage).unwrap();
            }
        }
        assert!(desk.start("gemini").is_some(), "{damage}");
    }
    fs::write(home.join("config.json"), "{").unwrap();
    assert_eq!(desk.start("codex"), None);
    assert!(diagnosis(&desk.laptop, "hook-misses").contains("config.json"));
}
