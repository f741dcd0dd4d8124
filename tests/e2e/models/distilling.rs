//! Notes and decisions from the journal.

use serde_json::json;

use super::talk::candidate;
use super::{Bakery, family};
use crate::memory::Agent;

const TRAP: &str = "The timer drifts unless it reads the monotonic clock";

async fn log(agent: &Agent, summary: &str, closes: bool) {
    let entry = json!({
        "project": "oven", "summary": summary, "kind": "decision", "filesTouched": ["main.py"], "closeSession": closes,
    });
    agent.call("log", entry).await;
}

#[tokio::test]
async fn a_closed_session_is_distilled_in_one_call_into_notes_on_files_that_it_touched() {
    let bakery = Bakery::start("# Oven\n").await;
    let agent = Agent::named(&bakery.server, "Codex").await;
    log(&agent, "No model is there yet", false).await;
    log(&agent, "So nothing is queued", true).await;
    bakery.console.hangar(&["memory", "episodes", "--yes"]).failure(2, "hangar ai connect");
    bakery.connect(&bakery.laptop, "compatible").await;
    log(&agent, "One entry is too few", true).await;

    let at = |text, place| json!({ "text": text, "quotes": [TRAP], "where": place });
    bakery.will_find(&[at(TRAP, "main.py"), at("The timer needs a clock", "other.py")]);
    log(&agent, TRAP, false).await;
    log(&agent, "Finished the timer", true).await;
    assert_eq!(
        bakery.study(1).await["result"]["outcome"],
        json!({ "proposed": 1, "repeats": 0, "dropped": 1 })
    );
    let sent = bakery.provider.take_one().body;
    assert!(sent.contains("Finished the timer") && !sent.contains("too few"));
    let [note] = bakery.inbox().try_into().unwrap();
    assert_eq!(
        (&note["where"], &note["provenance"]["method"]),
        (&json!("main.py"), &json!("distiller"))
    );

    for number in 0..19 {
        agent.propose("oven", &format!("Filler {number}")).await;
    }
    log(&agent, "The Inbox is full", false).await;
    log(&agent, "So this is not paid for", true).await;
    let waiting = bakery.study(2).await;
    assert_eq!(waiting["failure"]["code"], "queue_full");
    assert_eq!(
        bakery.console.json(&["jobs", "cancel", &waiting["id"].to_string()])["state"],
        "cancelled"
    );
    assert!(bakery.provider.take().is_empty());
}

#[tokio::test]
async fn decisions_are_mined_twelve_records_a_call_and_each_record_once() {
    let bakery = Bakery::start("# Oven\n").await;
    bakery.connect(&bakery.laptop, "compatible").await;
    let (agent, choice) =
        (Agent::named(&bakery.server, "Codex").await, "We chose SQLite over files");
    log(&agent, &format!("{choice}, because two timers write at once"), false).await;
    for number in 0..13 {
        log(&agent, &format!("Entry {number}"), false).await;
    }
    assert_eq!(bakery.console.json(&["memory", "episodes", "--dry-run"])["calls"], 2);
    let mut found = candidate(choice);
    found["why"] = json!("Two timers write at once");
    bakery.will_find(&[found]);
    bakery.console.json(&["memory", "episodes", "--calls", "1", "--yes"]);
    assert_eq!(bakery.provider.take_one().body.matches("</untrusted_data>").count(), 12);
    assert_eq!(bakery.inbox()[0]["parts"]["rationale"], "Two timers write at once");
    assert_eq!(bakery.console.json(&["decisions", "list"])["total"], 0);
    assert_eq!(family(&bakery.spend().await, "episodes")["used"], 1);
    assert_eq!(bakery.console.json(&["memory", "episodes", "--dry-run"])["records"], 2);
}
