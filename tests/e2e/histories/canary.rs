//! What is kept of a history, checked against a dump of the database and against Hangar's home.

use std::fs;
use std::path::Path;

use super::*;

const CANARY: &str = "yellowbird";

const STEPS: [Step; 8] = [
    Step::Prompt("Ask the yellowbird"),
    Step::Hook("hangar-memory o-yellowbird! end\n- yellowbird"),
    Step::Shell { command: "yellowbird --yellowbird", output: "no yellowbird", code: 127 },
    Step::Shell { command: "pytest -k yellowbird", output: "yellowbird\n1 failed in 1s", code: 1 },
    Step::Shell {
        command: "git commit -m yellowbird",
        output: "[yellowbird 1a2b3c4] yellowbird",
        code: 0,
    },
    Step::Create { path: "../yellowbird", text: "yellowbird", hook: Some("yellowbird") },
    Step::Compact("The yellowbird was asked"),
    Step::Reply("It says yellowbird"),
];

fn files_in(folder: &Path, found: &mut Vec<(String, String)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files_in(&path, found);
        } else if path.is_file() {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            found.push((path.display().to_string(), text));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_was_said_is_kept_and_no_transcript_is_changed() {
    let mut desk = Desk::start().await;
    for format in [Format::Claude, Format::Codex, Format::Gemini, Format::Opencode] {
        desk.allow(format, 2).await;
    }
    let state =
        |file: &Path| (fs::read(file).unwrap(), fs::metadata(file).unwrap().modified().unwrap());
    for format in Format::ALL {
        let name = format!("{format:?}");
        let mut session = desk.session(format, &name);
        session.play(&STEPS).play(&[create(&name)]);
        if format == Format::Claude {
            // A call that has no result yet, which the cursor must remember.
            let call = json!({ "type": "tool_use", "id": CANARY, "name": "Bash", "input": { "command": CANARY } });
            let message = json!({ "role": "assistant", "content": [call] });
            let record = json!({ "type": "assistant", "uuid": CANARY, "version": CANARY, "message": message });
            session.append(format!("{record}\n").as_bytes());
        }
        let before = state(&session.file);
        desk.nudge(&session, true);
        desk.edits_up_to(&name).await;
        assert!(state(&session.file) == before, "{name}'s history was changed");
    }
    desk.worker.kill();

    let mut places = vec![("the dump".to_owned(), desk.server.database.dump())];
    assert!(places[0].1.contains("1a2b3c4"), "the dump has no facts, so it proves nothing");
    places.push(("the logs".to_owned(), [desk.server.log(), desk.worker.log()].concat()));
    files_in(desk.home().path(), &mut places);
    assert!(places.iter().any(|(_, text)| text.contains("\"waiting\": [\n")), "no cursor was kept");
    for (place, text) in places {
        assert!(!text.to_lowercase().contains(CANARY), "{place} holds the canary");
    }
}
