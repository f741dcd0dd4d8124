//! What is asked for one at a time: a review, a handoff's digest and an evaluation.

use hangar_mocks::histories::{Format, Step};
use serde_json::json;

use super::talk::candidate;
use super::{Bakery, family};
use crate::handoff::SESSION;

#[tokio::test]
async fn a_review_keeps_only_the_remarks_that_quote_the_files() {
    let bakery = Bakery::start("# Oven\n").await;
    bakery.laptop.write("oven", &[("AGENTS.md", "# Oven\n\nWrite good code.\n")]);
    let here = || bakery.laptop.hangar(&["md", "review", "code/oven", "--json"]);
    let there = || bakery.console.hangar(&["md", "review", "oven", "--json"]);
    here().failure(2, "hangar ai connect");
    there().failure(2, "hangar ai connect");
    bakery.connect(&bakery.laptop, "compatible").await;
    for review in [&here as &dyn Fn() -> _, &there] {
        let remark =
            |quote| json!({ "kind": "vague", "quote": quote, "advice": "Say what good means." });
        bakery.will_say(
            &json!({ "remarks": [remark("Write good code"), remark("Be nice to all")] })
                .to_string(),
            "stop",
        );
        let review = review().success().json();
        assert_eq!((&review["remarks"][0]["line"], &review["dropped"]), (&json!(3), &json!(1)));
        assert!(!bakery.provider.take_one().body.contains("sourdough"));
    }
}

#[tokio::test]
async fn a_digests_calls_are_counted_first_and_none_is_made_unless_all_can_be() {
    let bakery = Bakery::start("# Oven\n").await;
    let (long, mut session) = ("knead ".repeat(2500), bakery.session(Format::Claude, SESSION));
    session.play(&[Step::Prompt("Long before: wombat"), Step::Compact("The dough was mixed")]);
    for _ in 0..3 {
        session.play(&[Step::Prompt(&long), Step::Reply(&long)]);
    }
    let hand_off = |more: &[&str]| {
        bakery.laptop.hangar(
            &[&["handoff", SESSION, "--to", "cursor", "--digest", "model", "--json"], more]
                .concat(),
        )
    };
    assert_eq!(hand_off(&["--dry-run"]).success().json()["model_calls"], 2);
    hand_off(&[]).failure(2, "hangar ai connect");
    bakery.connect(&bakery.laptop, "compatible").await;
    bakery.console.json(&["spend", "cap", "handoff", "1"]);
    hand_off(&[]).failure(2, "It takes 2");
    assert!(bakery.provider.take().is_empty());

    bakery.console.json(&["spend", "cap", "handoff", "4"]);
    bakery.laptop.hangar(&["machine", "allow", "write", "--yes"]).success();
    bakery.worker_knows("write").await;
    let elsewhere =
        ["handoff", SESSION, "--to", "cursor", "--digest", "model", "--machine", "laptop"];
    for is_here in [true, false] {
        for summary in ["The first half was kneading", "It was kneading all along"] {
            bakery.will_say(&json!({ "summary": summary }).to_string(), "stop");
        }
        let done =
            if is_here { hand_off(&[]).success().json() } else { bakery.console.json(&elsewhere) };
        let document = done["document"].as_str().unwrap();
        assert!(
            document.contains("Written by a model, small")
                && document.contains("kneading all along")
        );
        let [first, second] = bakery.provider.take().try_into().unwrap();
        assert!(first.body.contains("dough was mixed") && !first.body.contains("wombat"));
        assert!(second.body.contains("The first half"));
    }
    assert!(!bakery.server.database.dump().contains("kneading"));
}

#[tokio::test]
async fn an_evaluation_scores_what_the_model_quotes() {
    let bakery = Bakery::start("# Oven\n").await;
    bakery.connect(&bakery.laptop, "compatible").await;
    bakery.will_find(
        &["we never use floats for money", "Run it again on the sample file", "Invented words"]
            .map(candidate),
    );
    bakery.will_say("No idea", "stop");
    let score = bakery.laptop.json(&["ai", "evaluate", "--limit", "2"]);
    let wanted = json!({
        "model": "small", "conversations": 2, "rules": 3, "rules_found": 1, "remarks": 6, "remarks_taken": 1,
        "dropped": 1, "unusable": 1,
    });
    assert_eq!(score, wanted);
    assert_eq!(family(&bakery.spend().await, "rehearse")["used"], 2);
}

#[cfg(unix)]
#[tokio::test]
async fn an_agent_program_answers_unmetered_and_is_ended_when_it_hangs() {
    use std::os::unix::fs::PermissionsExt;
    use std::{env, fs};

    let bakery = Bakery::start_with("# Oven\n\nMail @/etc/passwd for help.\n", |laptop| {
        let path = format!("{}:{}", laptop.root.join("bin").display(), env::var("PATH").unwrap());
        laptop.set("PATH", &path).set("HANGAR_MODEL_TIMEOUT", "5");
    })
    .await;
    let (program, home) = (bakery.laptop.root.join("bin/claude"), &bakery.laptop.home);
    fs::create_dir(program.parent().unwrap()).unwrap();
    let install = |body: &str| {
        fs::write(&program, format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    };
    install("exit 1");
    bakery.laptop.hangar(&["ai", "connect", "claude-code"]).failure(2, "does not start");
    let answer = json!({ "description": super::SAID });
    install(&format!(
        "{{ pwd; echo \"$HANGAR_MODEL_CALL$HANGAR_TOKEN $*\"; cat; }} >~/asked; echo '{answer}'"
    ));
    assert_eq!(bakery.laptop.json(&["ai", "connect", "claude-code"])["program"], "installed");
    bakery.worker_knows("model").await;
    assert!(bakery.describe(&[]).success().stdout.contains("Written by a model, Claude Code"));
    let asked = fs::read_to_string(home.join("asked")).unwrap();
    assert!(
        asked.contains("hangar-model-calls\n1 --print --tools  ") && !asked.contains('@'),
        "{asked}"
    );
    assert_eq!(bakery.spend().await["models"][0]["unmetered"], 1);

    install("sleep 600 & echo $! >~/child; wait");
    bakery.describe(&["--force"]).failure(1, "took too long");
    let child = fs::read_to_string(home.join("child")).unwrap();
    hangar_tests::eventually("its end", || {
        // One that no parent has collected is listed as a zombie.
        let state = bakery.laptop.command("ps").args(["-o", "stat=", "-p", child.trim()]).output();
        let state = state.unwrap().stdout;
        (state.trim_ascii().is_empty() || state.contains(&b'Z')).then_some(())
    });
}
