use std::time::{Duration, SystemTime};

use super::*;

fn age(recorder: &Recorder, minutes: u64) {
    let file = fs::File::options().write(true).open(&recorder.file).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_mins(minutes)).unwrap();
}

#[test]
fn the_list_is_newest_first_and_has_no_subagent_or_empty_session() {
    let desk = Desk::new();
    for (minutes, format) in
        [(30, Format::Claude), (10, Format::Codex), (20, Format::Gemini), (0, Format::Opencode)]
    {
        let recorder = desk.record(
            format,
            format.agent(),
            &[&WORK[..], &[Played::Prompt("More"), Played::UsageLimit]].concat(),
        );
        age(&recorder, minutes);
        desk.record(format, &format!("empty-{minutes}"), &[Played::Hook("A rule")]);
        Recorder::new(format, &desk.home, &format!("sub-{minutes}"), &desk.shop)
            .under(format.agent())
            .play(&WORK);
    }
    let list = desk.finder().list(4);
    assert_eq!(
        Vec::from_iter(list.items.iter().map(|it| &it.id)),
        ["opencode", "codex", "gemini", "claude-code"]
    );
    assert!(
        list.items.iter().all(|it| it.title == "Fix the cart" && it.ended_on_limit),
        "{list:?}"
    );
    assert!(!list.has_more && list.problems.is_empty() && desk.finder().list(3).has_more);
    let elsewhere = Finder::within(&desk.home.join("other"));
    assert!(Finder { stores: &desk.stores, admits: &elsewhere }.list(4).items.is_empty());
}

#[test]
fn a_limit_that_has_passed_is_not_the_ending() {
    for format in Format::ALL {
        let desk = Desk::new();
        desk.record(
            format,
            SOURCE,
            &[Played::Prompt("One"), Played::UsageLimit, Played::Reply("Two")],
        );
        assert!(!desk.finder().list(1).items[0].ended_on_limit, "{format:?}");
    }
}

#[test]
fn a_search_finds_what_was_said_and_not_what_a_tool_printed() {
    for format in Format::ALL {
        let desk = Desk::new();
        let long =
            format!("{} the Ñandú\nmigration (v2) {}", "word ".repeat(90), "word ".repeat(90));
        desk.record(format, SOURCE, &[&WORK[..], &[Played::Reply(&long)]].concat());
        let search = |text| desk.finder().search(text, 9, &|_, _| {}).unwrap().items;
        let excerpt = search("ñandú MIGRATION (v2")[0].excerpt.clone().unwrap();
        assert!(excerpt.starts_with("…word") && excerpt.contains("Ñandú migration"), "{excerpt}");
        assert!(["3 passed", "A rule", "Bookkeeping"].iter().all(|text| search(text).is_empty()));
    }
}

#[test]
fn a_part_of_an_id_must_fit_one_conversation() {
    let desk = Desk::new();
    desk.record(Format::Gemini, SOURCE, &WORK);
    desk.record(Format::Codex, &SOURCE.replace("aaaa", "bbbb"), &WORK);
    let by_id = |typed| desk.finder().by_id(typed).map(|found| found.head.session);
    assert_eq!(by_id("0000aaaa").unwrap(), SOURCE);
    assert!(matches!(by_id("5e551011"), Err(Error::Ambiguous { .. })));
    assert!(
        ["aaa", "", "../x"].iter().all(|typed| matches!(by_id(typed), Err(Error::UnknownId(_))))
    );
}

#[test]
fn the_newest_is_not_plain_while_two_agents_are_active() {
    let desk = Desk::new();
    let earlier = desk.record(Format::Codex, "earlier", &WORK);
    age(&earlier, 59);
    desk.record(Format::Claude, SOURCE, &WORK);
    assert!(matches!(desk.finder().newest(true), Err(Error::TwoActive(..))));
    assert_eq!(desk.finder().newest(false).unwrap().head.session, SOURCE);
    age(&earlier, 61);
    assert_eq!(desk.finder().newest(true).unwrap().head.session, SOURCE);
}

#[test]
fn a_format_that_is_too_new_says_so() {
    let desk = Desk::new();
    let rewrite = |format, session: &str, from, to| {
        let file = desk.record(format, session, &WORK).file;
        fs::write(&file, fs::read_to_string(&file).unwrap().replace(from, to)).unwrap();
        assert!(
            matches!(
                desk.finder().by_id(session).and_then(|it| Parcel::read(&it)),
                Err(Error::TooNew(_))
            ),
            "{session}"
        );
    };
    rewrite(Format::Claude, "renamed", "\"type\":\"", "\"type\":\"v2-");
    rewrite(Format::Codex, "declared", "\"originator\"", "\"history_mode\":\"v3\",\"originator\"");
    rewrite(Format::Gemini, "headless", "sessionId", "thread");
    let database = rusqlite::Connection::open(desk.record(Format::Opencode, "ses_1", &WORK).file);
    database.unwrap().execute_batch("ALTER TABLE part RENAME TO piece").unwrap();
    fs::write(desk.home.join(".codex/sessions/rollout-1.jsonl.zst"), "").unwrap();
    let list = desk.finder().list(9);
    assert!(list.items.is_empty() && list.problems.iter().all(|it| it.is_too_new));
    assert_eq!((list.problems.len(), list.problems.iter().map(|it| it.count).sum()), (4, 5));
}
