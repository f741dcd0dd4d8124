//! Records that the recorder does not write: branches, losses and damage.

use hangar_api::handoff::{HandoffWarning, LeftBehind};
use serde_json::{Value, json};

use super::*;

/// The conversation's steps and losses after `lines` have followed a first prompt.
fn after(format: Format, lines: &[Value]) -> (Vec<String>, LeftBehind) {
    let desk = Desk::new();
    let recorder = desk.record(format, SOURCE, &[Played::Prompt("One")]);
    lines.iter().for_each(|line| recorder.append(format!("{line}\n").as_bytes()));
    let parcel = desk.read(SOURCE);
    (told(&parcel.steps), parcel.left_behind)
}

fn claude(role: &str, uuid: &str, parent: &str, content: Value) -> Value {
    let parent = if parent.is_empty() { format!("{SOURCE}-00000000") } else { parent.into() };
    let message = json!({ "role": role, "id": &uuid[..1], "content": content });
    json!({ "type": role, "uuid": uuid, "parentUuid": parent, "message": message })
}

#[test]
fn claude_is_read_along_its_live_branch() {
    let call = |id| json!([{ "type": "tool_use", "id": id, "name": "Task", "input": "text" }]);
    let result = |id| json!([{ "type": "tool_result", "tool_use_id": id, "content": [{ "type": "image" }, { "text": id }] }]);
    let (steps, left) = after(
        Format::Claude,
        &[
            claude("assistant", "a1", "", json!([{ "type": "thinking" }, { "type": "hologram" }])),
            claude("assistant", "a2", "a1", call("x")),
            claude("assistant", "a3", "a2", call("y")),
            claude("user", "r", "a3", result("y")),
            claude("user", "s", "a2", result("x")),
            claude("user", "t", "s", json!("A typo")),
            claude("assistant", "b", "t", json!("What?")),
            claude("user", "u", "s", json!("<command-name>/model</command-name>")),
            claude(
                "user",
                "v",
                "u",
                json!("<command-name>/review</command-name><command-args>12</command-args>"),
            ),
            json!({ "type": "novelty", "uuid": "n", "parentUuid": "v" }),
            claude("assistant", "c", "n", call("z")),
        ],
    );
    assert_eq!(steps, ["> One", "Task: x", "Task: y", "> /review 12", "Task: ?"]);
    let expected = LeftBehind {
        reasoning: 1,
        images: 2,
        subagent_runs: 3,
        abandoned_messages: 2,
        unknown_records: 2,
        ..LeftBehind::default()
    };
    assert_eq!(left, expected);
}

#[test]
fn claudes_offloaded_output_travels_if_it_is_small_and_its_own() {
    let desk = Desk::new();
    let preview =
        |name| format!("<persisted-output>\nFull output saved to: /anywhere/{name}\nPreview");
    let previews = ["small.txt", "large.txt", "../../secret"].map(preview);
    let calls = previews.iter().map(|output| Played::Shell { command: "ls", output, code: 0 });
    let file = desk.record(Format::Claude, SOURCE, &Vec::from_iter(calls)).file;
    let folder = file.with_extension("").join("tool-results");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("small.txt"), "x".repeat(64 << 10)).unwrap();
    fs::write(folder.join("large.txt"), "x".repeat((64 << 10) + 1)).unwrap();
    fs::write(file.with_file_name("secret"), "x").unwrap();
    let parcel = desk.read(SOURCE);
    let is_whole = told(&parcel.steps).into_iter().map(|line| line.starts_with("Bash: xx"));
    assert_eq!(
        (Vec::from_iter(is_whole), parcel.left_behind.offloaded_outputs),
        (vec![true, false, false], 2)
    );
}

#[test]
fn codex_forgets_what_was_rolled_back_and_what_it_added_itself() {
    let item = |payload| json!({ "type": "response_item", "payload": payload });
    let user = |text| {
        item(
            json!({ "type": "message", "role": "user", "content": [{ "text": text }, { "type": "input_image" }] }),
        )
    };
    let (steps, left) = after(
        Format::OlderCodex,
        &[
            item(json!({ "type": "reasoning" })),
            item(
                json!({ "type": "function_call", "name": "shell", "call_id": "c", "arguments": "{half" }),
            ),
            item(json!({ "type": "function_call_output", "call_id": "unasked", "output": "x" })),
            user("A typo"),
            json!({ "type": "event_msg", "payload": { "type": "thread_rolled_back", "num_turns": 1 } }),
            user("<environment_context>x"),
            item(json!({ "type": "novelty" })),
            json!({ "type": "compacted", "payload": { "message": "" } }),
        ],
    );
    assert_eq!(steps, ["> One", "shell: ?"]);
    assert_eq!(
        (left.reasoning, left.images, left.abandoned_messages, left.unknown_records),
        (1, 1, 1, 1)
    );
}

#[test]
fn gemini_keeps_compacted_turns_once_and_loses_rewound_ones() {
    let say = |id, kind, text| json!({ "id": id, "type": kind, "content": [{ "text": text }] });
    let (steps, left) = after(
        Format::Gemini,
        &[
            json!({ "id": "a", "type": "gemini", "content": "Dra", "thoughts": [{}] }),
            json!({ "$patch": { "updates": [{ "id": "a", "content": [{ "text": "Drafted" }] }] } }),
            say("b", "user", "<hook_context>A rule</hook_context>\n\nTwo"),
            say("s", "user", "<state_snapshot>S</state_snapshot>"),
            say("t", "gemini", "Got it."),
            say("u", "user", "Two"),
            json!({ "$patch": { "removeIds": ["a", "b"] } }),
            say("c", "user", "A typo"),
            say("d", "gemini", "What?"),
            json!({ "$rewindTo": "c" }),
            say("e", "user", "Three"),
        ],
    );
    assert_eq!(
        steps,
        ["> One", "< Drafted", "> Two", "= <state_snapshot>S</state_snapshot>", "> Three"]
    );
    assert_eq!((left.reasoning, left.abandoned_messages), (1, 2));
}

#[test]
fn opencode_loses_what_was_undone_and_what_the_plugin_added() {
    let desk = Desk::new();
    let create = Played::Create { path: "a", text: "", hook: Some("A rule") };
    let steps = [Played::Prompt("One"), create, Played::Prompt("A typo"), Played::Reply("What?")];
    let file = desk.record(Format::Opencode, SOURCE, &steps).file;
    let undo = format!("UPDATE session SET revert = json_object('messageID', '{SOURCE}-00000002')");
    rusqlite::Connection::open(file).unwrap().execute_batch(&undo).unwrap();
    let parcel = desk.read(SOURCE);
    assert_eq!(
        (told(&parcel.steps), parcel.left_behind.abandoned_messages),
        (vec!["> One".into(), "write: ".into()], 2)
    );
}

#[test]
fn a_damaged_line_and_one_still_being_written_cost_only_themselves() {
    for format in [Format::Claude, Format::Codex, Format::Gemini] {
        let desk = Desk::new();
        let mut recorder = desk.record(format, SOURCE, &[Played::Prompt("One")]);
        recorder.append(b"\xff\x00 junk\n");
        recorder.play(&[Played::Reply("Two")]).append(br#"{"uuid":"x","id":"x","type":"user","#);
        let parcel = desk.read(SOURCE);
        assert_eq!(told(&parcel.steps), ["> One", "< Two"]);
        assert_eq!(
            (parcel.left_behind.unknown_records, parcel.warnings),
            (1, vec![HandoffWarning::StillWriting])
        );
    }
}

#[test]
fn a_call_without_a_result_gets_one_and_a_name_that_any_vendor_takes() {
    let desk = Desk::new();
    let name = format!("9 mcp.{}", "x".repeat(80));
    let deep = format!("{}{}", "[".repeat(500), "]".repeat(500));
    let call = claude(
        "assistant",
        "a",
        "",
        json!([{ "type": "tool_use", "id": "c", "name": name, "input": "DEEP" }]),
    );
    let line = format!("{call}\n").replace("\"DEEP\"", &deep);
    desk.record(Format::Claude, SOURCE, &[Played::Prompt("One")]).append(line.as_bytes());
    let copy = desk.read(&desk.hand(HandoffTarget::Gemini, HandoffTier::Full).id.unwrap());
    let Step::Tool(tool) = &copy.steps[1] else { panic!("{:?}", copy.steps) };
    assert_eq!((tool.name.len(), &tool.name[..12], tool.failed), (64, "tool_9_mcp_x", true));
    assert!(tool.output.as_ref().unwrap().contains("no result") && tool.input["input"] == deep);
}

#[test]
fn over_64_mib_is_refused() {
    let desk = Desk::new();
    let file =
        fs::File::options().write(true).open(desk.record(Format::Claude, SOURCE, &WORK).file);
    file.unwrap().set_len((64 << 20) + 1).unwrap();
    assert!(matches!(Parcel::read(&desk.finder().by_id(SOURCE).unwrap()), Err(Error::TooLarge(_))));
}

#[test]
fn a_prompt_that_gemini_took_back_unanswered_or_that_names_hangar_is_kept() {
    let prompt = json!({ "id": "a", "type": "user", "content": "[Hangar] is my app" });
    let (steps, _) = after(Format::Gemini, &[prompt, json!({ "$rewindTo": "a" })]);
    assert_eq!(steps, ["> One", "> [Hangar] is my app"]);
}
