use hangar_api::handoff::HandoffTier::{Brief, Compact, Full};
use hangar_api::handoff::HandoffWarning;

use super::*;

#[test]
fn the_digest_is_the_same_from_every_agent() {
    for format in Format::ALL {
        let desk = Desk::new();
        desk.record(
            format,
            SOURCE,
            &[
                Played::Prompt("Fix the cart. Shall we use floats instead of cents?"),
                Played::Reply("No. I chose cents, since floats round.\n```\nchose = 1\n```"),
                Played::Create { path: "cart.js", text: "x", hook: None },
                Played::Shell { command: "npm test -- \"cart\"", output: "ok", code: 0 },
                Played::Compact("Cents it is"),
                Played::Prompt("Go on"),
                Played::Reply("Left:\n- [x] Totals\n- [ ] Taxes"),
            ],
        );
        let digest = desk.read(SOURCE).digest;
        assert!(
            digest.goal.unwrap().starts_with("Fix the cart")
                && digest.summary.unwrap().contains("Cents it is")
        );
        assert_eq!(digest.decisions, ["I chose cents, since floats round."]);
        assert!(matches!(&digest.files[..], [file] if file.ends_with("cart.js")), "{format:?}");
        assert_eq!([digest.commands, digest.open_items], [["npm test -- \"cart\""], ["Taxes"]]);
        assert_eq!(
            (digest.last_prompt.unwrap(), digest.turns, digest.tool_calls),
            ("Go on".into(), 4, 2)
        );
    }
}

fn long_day(desk: &Desk) {
    let mut recorder = desk.record(Format::Claude, SOURCE, &[]);
    let output = "line of output\n".repeat(2_000);
    for round in 0..20 {
        recorder.play(&[Played::Prompt(&format!("Prompt {round}."))]);
        recorder.play(&[Played::Shell { command: "make", output: &output, code: 0 }; 10]);
        recorder.play(&[Played::Reply(&format!("Reply {round}."))]);
    }
}

#[test]
fn compact_is_the_digest_and_the_last_twelve_turns_within_a_bound() {
    let desk = Desk::new();
    long_day(&desk);
    let dry = HandoffOrder { dry_run: true, ..order(HandoffTarget::Codex, Full) };
    assert_eq!(desk.send(desk.read(SOURCE), &dry, None).unwrap().warnings, [HandoffWarning::Large]);

    let done = desk.hand(HandoffTarget::Codex, Compact);
    let (carried, left) = (done.carried, done.left_behind);
    assert_eq!(
        (carried.turns, left.earlier_turns, carried.tool_calls + left.tool_calls),
        (12, 28, 200)
    );
    assert!(
        carried.tokens < 45_000 && left.shortened == carried.tool_calls && done.warnings.is_empty()
    );
    let lines = told(&desk.read(&done.id.unwrap()).steps);
    assert!(lines[0].starts_with("= ## Goal\n\nPrompt 0."));
    assert_eq!([&lines[1], lines.last().unwrap()], ["> Prompt 14.", "< Reply 19."]);

    let none = HandoffOrder { keep_turns: Some(0), ..order(HandoffTarget::Gemini, Compact) };
    let lines =
        told(&desk.read(&desk.send(desk.read(SOURCE), &none, None).unwrap().id.unwrap()).steps);
    assert!(matches!(&lines[..], [digest] if digest.contains("## Last reply\n\nReply 19.")));
}

#[test]
fn a_document_can_be_pasted_and_has_no_resume_command() {
    let desk = Desk::new();
    long_day(&desk);
    let usual = HandoffOrder { tier: None, ..order(HandoffTarget::Cursor, Full) };
    let done = desk.send(desk.read(SOURCE), &usual, None).unwrap();
    let text = done.document.unwrap();
    assert_eq!((done.tier, done.id, done.resume), (Brief, None, None));
    assert!(
        text.len() < 3_000 && text.starts_with("# Prompt 0.") && text.ends_with("> Reply 19.\n"),
        "{text}"
    );

    desk.send(desk.read(SOURCE), &usual, Some("brief.md")).unwrap();
    assert_eq!(fs::read_to_string(desk.home.join("brief.md")).unwrap(), text);
    assert!(matches!(
        desk.send(desk.read(SOURCE), &usual, Some("brief.md")),
        Err(Error::Exists(_))
    ));
}

#[test]
fn an_order_that_contradicts_itself_is_refused() {
    let desk = Desk::new();
    desk.record(Format::Claude, SOURCE, &WORK);
    for (order, file) in [
        (order(HandoffTarget::Aider, Full), None),
        (order(HandoffTarget::Bundle, Brief), Some("x")),
        (order(HandoffTarget::Bundle, Full), None),
        (order(HandoffTarget::Codex, Full), Some("x")),
        (HandoffOrder { keep_turns: Some(501), ..order(HandoffTarget::Codex, Compact) }, None),
    ] {
        assert!(
            matches!(desk.send(desk.read(SOURCE), &order, file), Err(Error::BadOrder(_))),
            "{order:?}"
        );
    }
}

#[test]
fn a_compact_copy_keeps_its_title_and_goal_and_is_no_source_until_it_is_used() {
    let desk = Desk::new();
    long_day(&desk);
    let copy = desk.hand(HandoffTarget::Codex, Compact).id.unwrap();
    assert_eq!(desk.finder().newest(true).unwrap().head.session, SOURCE);
    let again = desk.send(desk.read(&copy), &order(HandoffTarget::Amp, Brief), None).unwrap();
    let text = again.document.unwrap();
    assert!(text.starts_with("# Prompt 0.") && text.contains("## Goal\n\nPrompt 0."), "{text}");
    assert_eq!((text.matches("## Goal").count(), text.matches("## Size").count()), (1, 1));
}
