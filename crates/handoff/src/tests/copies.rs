use hangar_api::handoff::HandoffForm;
use hangar_api::handoff::HandoffTier::{Compact, Full};
use hangar_history::{Cursor, EventKind, Limit};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn every_agent_gets_every_others_turns_in_order_and_the_original_stays() {
    for (format, target) in Format::ALL.into_iter().flat_map(|it| AGENTS.map(|target| (it, target)))
    {
        if format.agent() == target.to_string() {
            continue;
        }
        let desk = Desk::new();
        desk.start_opencode();
        let rest =
            [Played::Compact("So far, the cart"), Played::Prompt("/next?"), Played::UsageLimit];
        let file = desk.record(format, SOURCE, &[&WORK[..], &rest].concat()).file;
        let (before, original) = (desk.read(SOURCE).steps, fs::read(&file).unwrap());
        let lines = told(&before);
        assert_eq!(
            [&lines[0], &lines[2], &lines[4]],
            ["> Fix the cart", "< It is fixed.", "> /next?"]
        );
        assert!(
            lines.len() == 5 && lines[1].contains("3 passed") && lines[3].contains("So far"),
            "{lines:?}"
        );

        let done = desk.hand(target, Full);
        let id = done.id.unwrap();
        assert_eq!(
            (done.carried.turns, done.carried.tool_calls, done.carried.summaries),
            (3, 1, 1)
        );
        assert!(done.resume.unwrap().ends_with(&id));
        assert_eq!(desk.read(&id).steps, before, "{format:?} to {target}");
        assert_eq!(fs::read(&file).unwrap(), original);
    }
}

#[test]
fn capture_takes_no_carried_turn_for_the_agents_own() {
    for target in AGENTS {
        let desk = Desk::new();
        desk.start_opencode();
        desk.record(Format::Claude, SOURCE, &WORK);
        let copy = desk.finder().by_id(&desk.hand(target, Compact).id.unwrap()).unwrap();
        assert!(copy.head.is_copy, "{target}");
        let is_no_turn = |event: hangar_history::Event| {
            assert!(matches!(event.kind, EventKind::Lifecycle(_)), "{target}: {event:?}");
        };
        copy.transcript.read(&copy.head, &Cursor::default(), Limit::NONE, is_no_turn).unwrap();
    }
}

#[test]
fn the_same_agent_and_a_dry_run_write_nothing() {
    let desk = Desk::new();
    desk.record(Format::Codex, SOURCE, &WORK);
    let before = desk.contents();
    let same = desk.hand(HandoffTarget::Codex, Full);
    assert_eq!((same.form, same.record()), (HandoffForm::SameAgent, None));
    assert_eq!(same.sign_in, ["codex logout", "codex login"]);
    assert_eq!(same.resume, Some(format!("codex resume {SOURCE}")));
    let dry = HandoffOrder { dry_run: true, ..order(HandoffTarget::Gemini, Full) };
    let dry = desk.send(desk.read(SOURCE), &dry, None).unwrap();
    assert_eq!((dry.carried.turns, dry.record(), dry.id), (2, None, None));
    assert_eq!(desk.contents(), before);
    assert_ne!(desk.hand(HandoffTarget::Codex, Compact).id.unwrap(), SOURCE);
}

#[test]
fn keys_are_masked_everywhere_and_counted() {
    let desk = Desk::new();
    let key = hangar_secrets::rule("github-token").unwrap().example(1);
    let command = format!("curl -H 'Authorization: {key}'");
    desk.record(
        Format::Claude,
        SOURCE,
        &[
            Played::Prompt(&key),
            Played::Shell { command: &command, output: &key, code: 0 },
            Played::Shell { command: "cat api/.env", output: "DB_PASS=hunter2\nPORT=80", code: 0 },
            Played::Create { path: ".env", text: "TOKEN=swordfish", hook: None },
        ],
    );
    let done = desk.hand(HandoffTarget::Codex, Full);
    assert_eq!(done.left_behind.secrets, 6);
    let copy = desk.finder().by_id(done.id.as_ref().unwrap()).unwrap().transcript.file;
    let shown =
        format!("{}{done:?}{:?}", fs::read_to_string(&copy).unwrap(), desk.finder().list(9));
    for secret in [&key[12..], "hunter2", "swordfish"] {
        assert!(!shown.contains(secret), "{secret}");
    }
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&copy.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn a_failed_write_leaves_nothing_behind() {
    let desk = Desk::new();
    desk.record(Format::Claude, SOURCE, &WORK);
    let send = |target| desk.send(desk.read(SOURCE), &order(target, Full), None).unwrap_err();
    assert!(matches!(send(HandoffTarget::Opencode), Error::NoDatabase));

    desk.start_opencode();
    let database =
        rusqlite::Connection::open(desk.stores.place(hangar_api::programs::AgentProgram::Opencode))
            .unwrap();
    let full = "CREATE TRIGGER full BEFORE INSERT ON part WHEN new.data LIKE '%fixed%' BEGIN SELECT raise(FAIL, 'full'); END";
    database.execute_batch(full).unwrap();
    assert!(matches!(send(HandoffTarget::Opencode), Error::Unwritable { .. }));
    let rows = "SELECT (SELECT count(*) FROM session) + (SELECT count(*) FROM message) + (SELECT count(*) FROM project)";
    assert_eq!(database.query_row(rows, [], |row| row.get(0)), Ok(2));
    database.execute_batch("ALTER TABLE session DROP slug").unwrap();
    assert!(matches!(send(HandoffTarget::Opencode), Error::TooNew(_)));

    let place = desk.home.join(".gemini/tmp/shop");
    fs::create_dir_all(&place).unwrap();
    fs::write(place.join("chats"), "in the way").unwrap();
    let registry = serde_json::json!({ "projects": { desk.shop.to_str().unwrap(): "shop" } });
    fs::write(desk.home.join(".gemini/projects.json"), registry.to_string()).unwrap();
    let before = desk.contents();
    assert!(matches!(send(HandoffTarget::Gemini), Error::Unwritable { .. }));
    let halfway =
        crate::files::create(&desk.home.join("a/b/c"), |_| Err(std::io::Error::other("full")));
    assert!(halfway.is_err());
    assert_eq!(desk.contents(), before);
}

#[test]
fn a_moved_store_is_written_where_its_variable_says() {
    let mut desk = Desk::new();
    desk.record(Format::Opencode, SOURCE, &WORK);
    let moved = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"];
    desk.stores =
        Stores::new(&desk.home, |name| moved.contains(&name).then(|| desk.home.join(name).into()));
    for (target, variable) in AGENTS.into_iter().zip(moved) {
        let copy = desk.finder().by_id(&desk.hand(target, Full).id.unwrap()).unwrap();
        assert!(copy.transcript.file.starts_with(desk.home.join(variable)));
    }
}

#[test]
fn gemini_gives_another_folder_of_the_same_name_its_own_place() {
    let desk = Desk::new();
    let other = desk.home.join("old/shop");
    Recorder::new(Format::Gemini, &desk.home, "other", &other).play(&WORK);
    desk.record(Format::Claude, SOURCE, &WORK);
    for _ in 0..2 {
        let copy =
            desk.finder().by_id(&desk.hand(HandoffTarget::Gemini, Full).id.unwrap()).unwrap();
        assert!(copy.transcript.file.starts_with(desk.home.join(".gemini/tmp/shop-1")));
        assert_eq!(copy.folder(), desk.shop);
    }
}

#[test]
fn only_codex_has_a_link_and_only_on_macos() {
    let links = AGENTS.map(|it| crate::resume::link(it.program().unwrap(), "7", true));
    assert_eq!(links, [None, Some("codex://threads/7".to_owned()), None, None]);
    assert_eq!(crate::resume::link(AGENTS[1].program().unwrap(), "7", false), None);
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_words_survive_a_round_of_all_four(texts in prop::collection::vec(r#"[a-z/?][ "\\\n\u{0}é😀<>{}a-z]{0,20}[a-z]"#, 1..8)) {
        let desk = Desk::new();
        desk.start_opencode();
        let steps = texts.iter().enumerate().map(|(at, text)| match at % 3 {
            0 => Played::Prompt(text),
            1 => Played::Shell { command: text, output: text, code: 0 },
            _ => Played::Reply(text),
        });
        desk.record(Format::Claude, SOURCE, &Vec::from_iter(steps));
        let mut id = SOURCE.to_owned();
        for target in AGENTS.into_iter().rev() {
            id = desk.send(desk.read(&id), &order(target, Full), None).unwrap().id.unwrap();
        }
        prop_assert_eq!(desk.read(&id).steps, desk.read(SOURCE).steps);
    }
}
