//! From the owner's own turns to the Inbox, and all that can go wrong on the way.

use hangar_mocks::histories::{Format, Step};
use hangar_tests::{TestWorker, eventually, until};
use serde_json::json;

use super::talk::{END_LEASES, QUIET, RULE, candidate, id};
use super::{Bakery, family};
use crate::memory::Agent;

const DUE: &str = "UPDATE jobs SET not_before = now()";

#[tokio::test]
async fn the_model_gets_only_the_owners_masked_words_from_after_the_grant() {
    let mut bakery = Bakery::start("# Oven\n").await;
    bakery.connect(&bakery.laptop, "compatible").await;
    let planted = hangar_secrets::rules().next().unwrap().example(7);
    let mut sessions = Format::ALL.map(|it| bakery.session(it, &format!("{it:?}-session")));
    for session in &mut sessions {
        session.play(&[Step::Prompt("Said long before: wombat"), Step::Reply("Fine.")]);
    }
    for format in [Format::Claude, Format::Codex, Format::Gemini, Format::Opencode] {
        bakery.allow(format, "capture");
        bakery.allow(format, "extract");
    }
    let mut helper = bakery.session(Format::Claude, "helper").under("Claude-session");
    helper.play(&[Step::Prompt("An agent tells its helper: numbat")]);
    let calls = bakery.laptop.write("oven/hangar-model-calls", &[]);
    hangar_mocks::histories::Recorder::new(Format::Claude, &bakery.laptop.home, "call", &calls)
        .play(&[Step::Prompt("Hangar asks its model: bilby")]);
    for session in &mut sessions {
        let said = format!(
            "{RULE}, I tell {:?}. The key is {planted}\n```\nlet quoll = 1;\n```",
            session.format
        );
        bakery.nudge(session.play(&[
            Step::Hook("A hook adds: dingo"),
            Step::Prompt(&said),
            Step::Shell { command: "cat echidna", output: "A tool prints: emu", code: 0 },
            Step::Reply("The agent replies: platypus"),
            Step::Compact("Its summary says: kookaburra"),
        ]));
    }
    bakery.until_turns(5).await;
    assert!(!bakery.server.database.dump().contains("append-only"));
    let estimate = bakery.console.json(&["memory", "extract", "--dry-run"]);
    assert_eq!((&estimate["records"], &estimate["calls"]), (&json!(5), &json!(1)));

    bakery.will_find(&[candidate(RULE), candidate("Always deploy on Fridays")]);
    let said = bakery.console.hangar(&["memory", "extract", "--yes"]).success().stdout;
    assert!(said.contains("1 proposed, 1 unfit"), "{said}");
    let sent = bakery.provider.take_one().body;
    assert_eq!(sent.matches(RULE).count(), 5);
    for word in [
        "wombat",
        "numbat",
        "bilby",
        "quoll",
        "dingo",
        "echidna",
        "emu",
        "platypus",
        "kookaburra",
        &planted,
    ] {
        assert!(!sent.contains(word), "{word} in {sent}");
    }

    let [proposal] = bakery.inbox().try_into().unwrap();
    assert_eq!(
        (&proposal["text"], &proposal["provenance"]["quotes"][0]["text"]),
        (&json!(RULE), &json!(RULE))
    );
    let agent = Agent::named(&bakery.server, "Codex").await;
    let served = async || agent.call("context", json!({ "project": "oven" })).await.contains(RULE);
    assert!(!served().await);
    assert_eq!(
        bakery.console.json(&["approvals", "approve", id(&proposal)])["authority"],
        "owner_confirmation"
    );
    assert!(served().await);
    assert_eq!(bakery.console.json(&["memory", "extract", "--yes"])["calls"], 0);
}

#[tokio::test]
async fn a_rule_is_not_proposed_twice_and_a_conditional_one_waits_as_a_decision() {
    let bakery = Bakery::extracting().await;
    let held = bakery.console.json(&[
        "notes",
        "add",
        "Temperatures are in Fahrenheit",
        "--project",
        "oven",
    ]);
    let (celsius, steam) =
        ("Temperatures are in Celsius now", "Add steam for the first ten minutes");
    bakery.say("first", &format!("{RULE}. {celsius}. {steam}, for baguettes")).await;
    let mut conflict = candidate(celsius);
    (conflict["action"], conflict["target"]) = (json!("conflict"), held["id"].clone());
    let mut conditional = candidate(steam);
    conditional["conditions"] = json!("The loaf is a baguette");
    bakery.will_find(&[candidate(RULE), conflict, conditional]);
    bakery.settled(bakery.queue("extract").await).await;
    let [rule, conflict, decision] = bakery.inbox().try_into().unwrap();
    assert_eq!(
        (&conflict["similar"][0]["id"], &decision["kind"]),
        (&held["id"], &json!("decision"))
    );
    assert_eq!(bakery.console.json(&["notes", "show", id(&held)])["revision"], 1);

    let agent = Agent::named(&bakery.server, "Codex").await;
    let told = async || {
        let context =
            agent.call("context", json!({ "project": "oven", "task": "add steam" })).await;
        let recalled = agent.call("recall", json!({ "project": "oven", "query": "steam" })).await;
        let exported = bakery.server.operator().get("/api/memory/export?project=oven").await.ok();
        [context, recalled, exported.to_string()].map(|it| it.contains(steam))
    };
    assert_eq!(told().await, [false; 3]);
    bakery.console.json(&["approvals", "approve", id(&decision)]);
    assert_eq!(told().await, [true; 3]);

    bakery.console.json(&["approvals", "reject", id(&rule)]);
    bakery.provider.take();
    bakery.say("second", &format!("Again: {RULE}. {steam}")).await;
    let reworded =
        json!({ "text": "Nothing in the journal may be edited for now", "quotes": [RULE] });
    bakery.will_find(&[candidate(RULE), candidate(steam), reworded]);
    let job = bakery.settled(bakery.queue("extract").await).await;
    assert_eq!(job["result"]["outcome"], json!({ "proposed": 0, "repeats": 3, "dropped": 0 }));
    assert!(bakery.provider.take_one().body.contains(&format!("(rejected): {RULE}")));
}

#[tokio::test]
async fn a_quiet_session_is_read_unasked_within_its_share_on_a_machine_that_has_a_model() {
    let mut bakery = Bakery::start("# Oven\n").await;
    bakery.allow(Format::Claude, "extract");
    let fall_quiet = async |number: usize| {
        bakery.say(&format!("session-{number}"), &format!("This is remark number {number}")).await;
        bakery.will_find(&[]);
        bakery.sql(QUIET).await;
        bakery.rouse().await;
        bakery.study(number).await
    };
    let waiting = fall_quiet(1).await;
    assert_eq!(
        (&waiting["failure"]["code"], &waiting["attempts"]),
        (&json!("no_model"), &json!(0))
    );
    assert!(bakery.console.hangar(&["jobs"]).success().stdout.contains("on `laptop`"));
    bakery.connect(&bakery.laptop, "compatible").await;
    until("the study", async || (bakery.study(1).await["state"] == "succeeded").then_some(()))
        .await;

    assert_eq!(fall_quiet(2).await["state"], "succeeded");
    let third = fall_quiet(3).await;
    assert_eq!(
        (&third["failure"]["code"], &third["waits_until"]),
        (&json!("cap_reached"), &bakery.spend().await["resets_at"])
    );
    assert_eq!(bakery.provider.take().len(), 2);
    assert_eq!(
        bakery.console.json(&["jobs", "retry", &third["id"].to_string()])["state"],
        "succeeded"
    );
    bakery
        .console
        .hangar(&["jobs", "retry", &third["id"].to_string()])
        .failure(2, "cannot be retried");
}

#[tokio::test]
async fn a_failing_provider_stores_nothing_and_is_called_three_times_at_most() {
    let bakery = Bakery::extracting().await;
    bakery.say("first", RULE).await;
    for status in [429, 503, 500] {
        bakery.provider.answer(
            status,
            &[],
            &json!({ "error": { "message": format!("Cannot take {RULE}") } }).to_string(),
        );
    }
    let job = bakery.queue("extract").await;
    for _ in 0..2 {
        assert_eq!(bakery.settled(job).await["state"], "queued");
        bakery.sql(DUE).await;
    }
    assert_eq!(bakery.settled(job).await["state"], "failed");
    assert_eq!(bakery.provider.take().len(), 3);
    assert!(!bakery.server.database.dump().contains("append-only"));

    let retry = || bakery.console.hangar(&["jobs", "retry", &job.to_string()]);
    for (answers, ending, cause) in [(1, "stop", "not the JSON"), (2, "length", "cut off twice")] {
        (0..answers).for_each(|_| bakery.will_say("Sure! {\"candidates\": [{\"text", ending));
        let failed = retry();
        assert!(failed.code == Some(1) && failed.stdout.contains(cause), "{failed:?}");
        assert_eq!(bakery.provider.take().len(), answers);
    }
    assert!(bakery.inbox().is_empty());
    bakery
        .will_say(&format!("```json\n{}\n```", json!({ "candidates": [candidate(RULE)] })), "stop");
    assert_eq!(bakery.console.json(&["memory", "extract", "--yes"])["jobs"][0]["id"], job);
    assert_eq!(bakery.inbox().len(), 1);
}

#[tokio::test]
async fn a_worker_that_is_killed_does_not_pay_again() {
    let mut bakery = Bakery::extracting().await;
    bakery.say("first", RULE).await;
    bakery.provider.hang();
    let job = bakery.queue("extract").await;
    bakery.until_called();
    bakery.worker.kill();
    bakery.sql(END_LEASES).await;
    bakery.worker = TestWorker::start(&bakery.laptop);
    assert_eq!(bakery.settled(job).await["failure"]["code"], "worker_lost");
    assert!(bakery.provider.take().is_empty());

    // This time the answer arrives, and the server cannot take it.
    bakery.sql("ALTER TABLE provenance RENAME TO away").await;
    bakery.will_find(&[candidate(RULE)]);
    bakery.server.operator().post(&format!("/api/jobs/{job}/retry"), &json!({})).await.ok();
    let answers = bakery.laptop.home.join(".hangar/answers");
    let kept = || std::fs::read_dir(&answers).into_iter().flatten().flatten();
    eventually("the answer", || {
        kept().find(|it| it.path().extension().is_some_and(|it| it == "json"))
    });
    bakery.worker.kill();
    bakery.sql(&format!("{END_LEASES}; ALTER TABLE away RENAME TO provenance")).await;
    bakery.worker = TestWorker::start(&bakery.laptop);
    assert_eq!(bakery.settled(job).await["result"]["outcome"]["proposed"], 1);
    bakery.provider.take_one();
    assert_eq!(family(&bakery.spend().await, "memory")["used"], 2);
    eventually("the answer to go", || kept().next().is_none().then_some(()));
}

#[tokio::test]
async fn an_answer_waits_for_room_in_the_inbox_and_revoking_voids_it() {
    let mut bakery = Bakery::extracting().await;
    let agent = Agent::named(&bakery.server, "Codex").await;
    for number in 0..19 {
        agent.propose("oven", &format!("Filler {number}")).await;
    }
    let rules = [RULE, "Never preheat past 300 degrees", "Weigh the flour in grams"];
    bakery.say("first", &rules.join(". ")).await;
    bakery.will_find(&rules.map(candidate));
    let job = bakery.queue("extract").await;
    assert_eq!(bakery.settled(job).await["failure"]["code"], "queue_full");
    bakery.console.json(&["approvals", "reject", id(&bakery.inbox()[0])]);
    bakery.sql(DUE).await;
    bakery.settled(job).await;
    assert_eq!(bakery.inbox()[19]["text"], rules[1]);
    bakery.provider.take_one();

    bakery.console.json(&["memory", "revoke", "claude", "extract", "--all"]);
    assert_eq!(bakery.settled(job).await["state"], "cancelled");
    assert!(!bakery.server.database.dump().contains("Weigh the flour"));
    let retry = bakery.server.operator().post(&format!("/api/jobs/{job}/retry"), &json!({})).await;
    retry.refused(409, "not_retryable");

    // Ending capture ends it too, in the middle of a call.
    bakery.console.json(&["approvals", "reject", id(&bakery.inbox()[0])]);
    bakery.nudge(&bakery.session(Format::Claude, "another"));
    bakery.worker.wait_for_count("Capture is now", 2);
    bakery.allow(Format::Claude, "extract");
    bakery.say("second", "Score each loaf three times").await;
    bakery.provider.hang();
    let job = bakery.queue("extract").await;
    bakery.until_called();
    bakery.console.json(&["memory", "revoke", "claude", "capture", "--all"]);
    assert_eq!(bakery.settled(job).await["state"], "cancelled");
    let consent = bakery.console.json(&["memory", "allow", "claude", "capture", "--all", "--yes"]);
    assert_eq!(consent["items"][0]["turns"][0]["all"], false);
}

#[tokio::test]
async fn purging_a_session_takes_its_quotes_and_what_stood_on_it_alone() {
    let bakery = Bakery::extracting().await;
    let secret = "The wallaby deal needs its own branch";
    bakery.say("first", &format!("{RULE}, says the quokka. {secret}")).await;
    let approved = json!({ "text": RULE, "quotes": [format!("{RULE}, says the quokka")] });
    bakery.will_find(&[approved, candidate(secret)]);
    bakery.settled(bakery.queue("extract").await).await;
    let [kept, _] = bakery.inbox().try_into().unwrap();
    bakery.console.json(&["approvals", "approve", id(&kept)]);

    let session = kept["provenance"]["quotes"][0]["source"].as_str().unwrap();
    let request = json!({ "action": "purge", "target": { "kind": "item", "id": session } });
    let preview = bakery.server.operator().post("/api/deletions/preview", &request).await.ok();
    assert_eq!(
        (&preview["counts"]["notes"], &preview["retained"][0]["because"]),
        (&json!(1), &json!("other_support"))
    );
    bakery.console.json(&["memory", "purge", session, "--yes"]);
    let dump = bakery.server.database.dump();
    assert!(dump.contains(RULE) && !dump.contains("quokka") && !dump.contains("wallaby"));
}

#[tokio::test]
async fn older_turns_are_read_only_by_a_backfill_that_counts_its_calls() {
    let mut bakery = Bakery::start("# Oven\n").await;
    bakery.connect(&bakery.laptop, "compatible").await;
    bakery.session(Format::Claude, "older").play(&[Step::Prompt(RULE)]);
    bakery.allow(Format::Claude, "extract");
    let backfill =
        ["memory", "backfill", "claude", "--from", "2020-01-01", "--machine", "laptop", "--yes"];
    assert_eq!(bakery.console.json(&backfill)["plan"]["model_calls"], 1);
    bakery.will_find(&[candidate(RULE)]);
    bakery.console.json(&["memory", "extract", "--yes"]);
    bakery.console.json(&backfill);
    assert_eq!(bakery.console.json(&["memory", "extract", "--yes"])["calls"], 0);
    assert_eq!(bakery.inbox().len(), 1);
}
