use hangar_api::facts::Happening::{Command, Commit, Edit, Failure, Gap, TestResult};
use hangar_api::facts::{
    CommandFamily, EditChange, FailureCause, Lifecycle, TestOutcome, ToolKind,
};

use super::*;
use crate::{EventKind, LONGEST_RECORD, Stop};

const START: Happening = Happening::Lifecycle { stage: Lifecycle::Start };
const BUILD: Happening = Command { family: CommandFamily::Build };

#[test]
fn every_agent_tells_the_same_story() {
    for format in Format::ALL {
        let steps = [
            Step::Prompt("Fix it"),
            Step::Create { path: "src/../notes.txt", text: "hello", hook: None },
            Step::Create { path: "../elsewhere.txt", text: "hello", hook: None },
            shell("pytest", "== 1 failed, 2 passed in 1s ==", 1),
            shell("git commit -m Fix", "[main (root-commit) 1a2b3c4] Fix", 0),
            shell("git log", "[main 5d6e7f8] Someone else's", 0),
            Step::Compact("So far"),
        ];
        let tool = if format.agent() == "codex" { ToolKind::Patch } else { ToolKind::Write };
        let change = EditChange::Create;
        let expected = [
            START,
            Edit { tool, paths: vec!["notes.txt".into()], outside: false, change },
            Edit { tool, paths: Vec::new(), outside: true, change },
            Command { family: CommandFamily::Test },
            TestResult {
                outcome: TestOutcome::Fail,
                passed: Some(2),
                failed: Some(1),
                skipped: None,
            },
            Failure { tool: ToolKind::Shell, cause: FailureCause::ToolError },
            Command { family: CommandFamily::Git },
            Commit { id: "1a2b3c4".into() },
            Command { family: CommandFamily::Git },
            Happening::Lifecycle { stage: Lifecycle::Compact },
        ];
        assert_eq!(happenings(Scene::playing(format, &steps).all()), expected, "{format:?}");
    }
}

#[test]
fn each_turn_is_an_event_once() {
    for format in Format::ALL {
        let steps = [Step::Prompt("Why \"é\"?"), Step::Echo("Noise"), Step::Reply("So.\nDone")];
        let scene = Scene::playing(format, &steps);
        let (transcript, mut said) = (scene.transcript(), Vec::new());
        let head = transcript.head().unwrap().unwrap();
        let reading = transcript.read(&head, &Cursor::default(), Limit::NONE, |it| match it.kind {
            EventKind::Prompt(text) => said.push(format!("> {}", text.decode())),
            EventKind::Reply(text) => said.push(text.decode().into_owned()),
            _ => {}
        });
        assert_eq!(reading.unwrap().stop, Stop::End);
        assert_eq!(said, ["> Why \"é\"?", "So.\nDone"], "{format:?}");
        assert_eq!((head.session.as_str(), &head.folder), ("session-1", &scene.project));
    }
}

#[test]
fn an_edit_that_was_refused_is_no_edit() {
    let scene = Scene::playing(Format::Claude, &[Step::Create { path: "a", text: "", hook: None }]);
    let text = std::fs::read_to_string(&scene.recorder.file).unwrap();
    std::fs::write(&scene.recorder.file, text.replace("\"is_error\":false", "\"is_error\":true"))
        .unwrap();
    let failure = Failure { tool: ToolKind::Write, cause: FailureCause::ToolError };
    assert_eq!(happenings(scene.all()), [START, failure]);
}

#[test]
fn odd_lines_cost_only_themselves() {
    for format in LOGS {
        let mut scene = Scene::playing(format, &[Step::Prompt("Go")]);
        let deep = format!("{{\"uuid\":\"role\",\"id\":{}\n", "[".repeat(100_000));
        for line in [
            &b"\n\0\0\xff\xfe\n[]\nnull\n{\"uuid\":\"role\",\"id\":\n"[..],
            b"{\"type\":\"novel\",\"uuid\":7,\"id\":[],\"message\":{\"role\":1},\"payload\":3}\r\n",
            deep.as_bytes(),
        ] {
            scene.recorder.append(line);
        }
        scene.recorder.play(&[shell("make # HALF", "HALF", 0)]);
        // Half of a surrogate pair, as JavaScript leaves when it cuts a string.
        let mut bytes = std::fs::read(&scene.recorder.file).unwrap();
        let last = memchr::memmem::rfind(&bytes, b"HALF").unwrap();
        bytes.splice(last..last + 4, *b"\\ud83d");
        std::fs::write(&scene.recorder.file, bytes).unwrap();
        assert_eq!(happenings(scene.all()), [START, BUILD], "{format:?}");
    }
}

#[test]
fn a_huge_record_is_a_gap_and_is_passed_in_steps() {
    let huge = "x".repeat(10 * LONGEST_RECORD);
    for format in Format::ALL {
        let scene =
            Scene::playing(format, &[Step::Prompt("Go"), Step::Hook(&huge), shell("make", "", 0)]);
        let gathered = scene.all();
        assert!(gathered.has_gap);
        let found = happenings(gathered);
        let is_gap =
            matches!(found[..], [START, Gap { bytes }, BUILD] if bytes > huge.len() as u64);
        assert!(is_gap, "{format:?}: {found:?}");
        assert!(scene.read(&Cursor::default(), 10_000).0.bytes < 10_000 + crate::OVERSHOOT);
    }
}

#[test]
fn neither_a_fact_nor_a_cursor_holds_any_text() {
    for format in Format::ALL {
        let added = offer().replace("Keep", "canary");
        let steps = [
            Step::Prompt("canary"),
            Step::Hook(&added),
            shell("canary && cargo test canary", "test result: canary 1 passed", 1),
            shell("git commit -m canary", "[canary 1a2b3c4] canary", 0),
            Step::Create { path: "../canary", text: "canary", hook: None },
            Step::Create { path: "a\ncanary", text: "canary", hook: None },
            Step::Reply("canary"),
        ];
        let (scene, mut cursor, mut kept) =
            (Scene::playing(format, &steps), Cursor::default(), String::new());
        loop {
            let (reading, gathered) = scene.read(&cursor, 1);
            cursor = reading.cursor;
            kept += &format!("{gathered:?} {cursor:?}");
            if reading.stop == Stop::End {
                break;
            }
        }
        assert!(kept.contains("1a2b3c4") && !kept.contains("canary"), "{format:?}: {kept}");
    }
}

#[test]
fn codexs_older_shell_tools_give_their_exit_codes() {
    let wrapped =
        serde_json::json!({ "output": "\"exit_code\":0", "metadata": { "exit_code": 2 } });
    for output in [
        wrapped.to_string().as_str(),
        "Exit code: 2\nWall time: 1 seconds\nOutput:\nExit code: 0",
        "Chunk ID: 1\nProcess exited with code 2\nOutput:\n",
    ] {
        let scene = Scene::playing(Format::OlderCodex, &[Step::Prompt("Go")]);
        let arguments = r#"{"command": ["bash", "-lc", "make"]}"#;
        for payload in [
            serde_json::json!({ "type": "function_call", "call_id": "c", "name": "shell", "arguments": arguments }),
            serde_json::json!({ "type": "function_call_output", "call_id": "c", "output": output }),
        ] {
            let line = serde_json::json!({ "type": "response_item", "payload": payload });
            scene.recorder.append(format!("{line}\n").as_bytes());
        }
        let failure = Failure { tool: ToolKind::Shell, cause: FailureCause::ToolError };
        assert_eq!(happenings(scene.all()), [START, BUILD, failure], "{output}");
    }
}

#[test]
fn a_command_that_leaves_the_project_gives_no_fact() {
    for format in Format::ALL {
        let facts = |command| {
            Scene::playing(format, &[shell(command, "1 failed in 1s", 1)]).all().facts.len()
        };
        let idle = Scene::playing(format, &[Step::Prompt("Go")]).all().facts.len();
        assert_eq!(facts("cd src && pytest"), idle + 3, "{format:?}");
        for command in [
            "cd ../vault && pytest",
            "cd ~/vault; pytest",
            "cd \"$HOME/vault\" && pytest",
            "cd $VAULT && pytest",
            "git -C /vault commit",
        ] {
            assert_eq!(facts(command), idle, "{format:?}: {command}");
        }
    }
}
