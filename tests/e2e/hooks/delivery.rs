use hangar_local::Home;
use hangar_local::nudges::SessionNudge;
use serde_json::{Value, json};

use super::{Desk, REMOTE, RULE, at, hook, joined, status};
use crate::documents::with;
use crate::memory::Agent;

#[tokio::test]
async fn every_agent_gets_the_stored_offer_verbatim_and_only_in_a_project() {
    let desk = Desk::new().await;
    let inside = at(&desk.project.join("src"), "one");
    let elsewhere = at(&desk.laptop.write("drafts", &[]), "two");
    for agent in ["claude-code", "codex", "gemini", "opencode"] {
        let text = hook(&desk.laptop, agent, "session-start", &inside).unwrap();
        let id = text.split(' ').nth(1).unwrap();
        let stored = desk.server.operator().get(&format!("/api/memory/deliveries/{id}")).await.ok();
        assert!(text.contains("Releases are cut on Tuesdays") && stored["text"] == text, "{text}");
        assert_eq!(hook(&desk.laptop, agent, "session-start", &elsewhere), None);
        assert_eq!(status(&desk.laptop, agent)["misses"], 0);
    }
}

#[tokio::test]
async fn a_note_approved_on_one_machine_reaches_another_machines_clone() {
    let desk = Desk::new().await;
    let proposer = Agent::named(&desk.server, "Codex").await;
    let approved = proposer.propose("kestrel", "Run the linter before each commit").await;
    proposer.propose("kestrel", "Push straight to production").await;
    let console = ["--server", &desk.server.url, "--token", &desk.server.operator_token];
    desk.laptop.json(&[&["approvals", "approve", &approved], &console[..]].concat());

    // It is never scanned, so only its remote tells which project it is.
    let studio = joined(&desk.server, "studio").await;
    studio.git(&studio.code, &["clone", "-q", desk.project.to_str().unwrap(), "fresh"]);
    let clone = studio.code.join("fresh");
    let remote = REMOTE.replace("https://", "https://dev:hunter2@");
    studio.git(&clone, &["remote", "set-url", "origin", &remote]);
    studio.git(&clone, &["worktree", "add", "-q", "../../side"]);
    for folder in [clone.join("src"), studio.home.join("side")] {
        let text = hook(&studio, "claude-code", "session-start", &at(&folder, "one")).unwrap();
        assert!(text.contains("Run the linter") && !text.contains("production"), "{text}");
    }
}

#[tokio::test]
async fn an_edit_wakes_a_note_once_in_each_context_generation() {
    let desk = Desk::new().await;
    desk.note(json!({ "text": "Migrations are append-only", "where": "db/**" })).await;
    let patch = "*** Begin Patch\n*** Add File: ../db/new/1.sql\n+x\n*** End Patch";
    for (agent, input) in [
        ("claude-code", json!({ "file_path": desk.project.join("db/new/1.sql") })),
        ("codex", json!({ "command": patch })),
    ] {
        let call = |verb, session, field, value: &Value| {
            let message = with(at(&desk.project.join("src"), session), &[(field, value.clone())]);
            hook(&desk.laptop, agent, verb, &message)
        };
        let edit = |session| call("edit", session, "tool_input", &input);
        for source in ["startup", "compact", "resume", "clear"] {
            let start = call("session-start", "one", "source", &source.into()).unwrap();
            assert!(!start.contains("append-only"), "{start}");
            assert_eq!(call("edit", "one", "tool_input", &json!({ "file_path": "a.js" })), None);
            let woken = edit("one").unwrap();
            assert!(woken.contains("append-only") && !woken.contains(RULE), "{woken}");
            assert_eq!(edit("one"), None);
        }
        assert!(edit("two").is_some());
    }
}

#[tokio::test]
async fn gemini_gets_it_with_the_first_prompt_after_a_start_or_a_compaction() {
    let desk = Desk::new().await;
    let call = |event: &str, field, value: Value| {
        let fields = [("hook_event_name", event.into()), (field, value)];
        hook(&desk.laptop, "gemini", "session-start", &with(at(&desk.project, "one"), &fields))
    };
    let prompt = || call("BeforeAgent", "prompt", "Hello".into());
    let ask_model = |history: &str| {
        let request = json!({ "messages": [{ "role": "user", "content": history }] });
        assert_eq!(call("BeforeModel", "llm_request", request), None);
    };
    for source in ["startup", "resume"] {
        assert_eq!(call("SessionStart", "source", source.into()), None);
        let text = prompt().unwrap();
        ask_model("A subagent's task");
        ask_model(&text);
        assert_eq!(prompt(), None);
    }
    ask_model("A summary");
    assert!(prompt().is_some() && prompt().is_none());
    let offers = desk.server.operator().get("/api/memory/deliveries").await.ok();
    assert_eq!(crate::documents::column(&offers["items"], "event"), ["compact", "resume", "start"]);
}

#[tokio::test]
async fn a_session_is_pointed_out_to_the_worker_at_its_start_each_stop_and_its_end() {
    let desk = Desk::new().await;
    let home = Home::locate(Some(desk.laptop.home.join(".hangar"))).unwrap();
    let transcript = desk.laptop.home.join("not-there.jsonl");
    let message = with(at(&desk.project, "one"), &[("transcript_path", json!(transcript))]);
    for (verb, has_ended) in [("session-start", false), ("stop", false), ("session-end", true)] {
        let text = hook(&desk.laptop, "codex", verb, &message);
        assert_eq!(text.is_some(), verb == "session-start");
        let [nudge] = &home.take_nudges::<SessionNudge>()[..] else { panic!("after {verb}") };
        assert_eq!((&*nudge.session, nudge.has_ended), ("one", has_ended));
        assert_eq!(nudge.transcript.as_ref(), Some(&transcript));
    }
}
