//! A lockfile that cannot be trusted is a problem, and costs only what it alone knew.

use std::collections::BTreeSet;

use hangar_api::dependencies::LockState;
use hangar_api::scan::{Checkout, ProblemCode};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::{Case, answer, scan};

fn lockfile(case: &Case) -> Option<String> {
    case.scan().manifests.into_iter().find_map(|manifest| manifest.lockfile)
}

#[track_caller]
fn check_refused(case: &Case, edit: impl Fn(&str) -> String, cause: &str) {
    let lockfile = lockfile(case).unwrap();
    let project = case.scan_edited(&lockfile, edit);
    let shown = format!("{}:\n{}", case.name, answer(&project));
    let [problem] = project.problems.as_slice() else { panic!("{shown}") };
    assert_eq!((problem.code, &problem.file), (ProblemCode::MalformedFile, &lockfile), "{shown}");
    assert!(problem.message.contains(cause), "{shown}");
    let mut locked = project.manifests.iter().filter(|it| it.lockfile.as_ref() == Some(&lockfile));
    assert!(locked.all(|manifest| manifest.lock == LockState::Unreadable), "{shown}");
    let direct = |project: &Checkout| -> BTreeSet<String> {
        project
            .dependencies
            .iter()
            .filter(|it| it.direct)
            .map(|it| it.name.to_lowercase())
            .collect()
    };
    assert_eq!(direct(&project), direct(&case.scan()), "{shown}");
}

#[test]
fn a_merge_conflict_is_named_with_its_line() {
    for case in Case::all().iter().filter(|case| lockfile(case).is_some()) {
        let edit = |text: &str| text.replacen('\n', "\n<<<<<<< HEAD\n=======\n>>>>>>> other\n", 1);
        check_refused(case, edit, "merge conflict is unresolved at line 2");
    }
}

#[test]
fn a_lockfile_cut_in_half_or_to_nothing_is_cut_short() {
    for case in Case::all().iter().filter(|case| lockfile(case).is_some()) {
        check_refused(case, |text| text[..text.len() / 2].to_owned(), "cut short");
        if !case.name.starts_with("yarn") {
            check_refused(case, |_| String::new(), "cut short");
        }
    }
}

#[test]
fn a_cut_between_entries_is_noticed() {
    for (case, first_lost) in [
        ("pnpm-5", "  /burrow_walk/"),
        ("pnpm-6", "  /quill@"),
        ("pnpm-9", "snapshots:"),
        ("pnpm-9", "---\nlockfileVersion"),
        ("yarn-1", "sorrel@^0.8.0"),
        ("yarn-4", "\"pane@fenn"),
        ("cargo", "[[package]]\nname = \"thistle\""),
        ("uv", "[[package]]\nname = \"zinnia\""),
        ("poetry", "[metadata]"),
        ("pdm", "[[package]]\nname = \"zinnia\""),
        ("pub", "  zinnia:"),
        ("bundler", "    tinderlex (1"),
        ("gradle", "empty="),
    ] {
        let cut = |text: &str| text[..text.rfind(first_lost).unwrap()].to_owned();
        check_refused(&Case::named(case), cut, "cut short");
    }
}

#[test]
fn a_future_version_is_not_guessed_at() {
    for (case, before_number) in [
        ("npm-3", "\"lockfileVersion\": "),
        ("pnpm-9", "lockfileVersion: '"),
        ("yarn-1", "lockfile v"),
        ("yarn-4", "__metadata:\n  version: "),
        ("bun", "\"lockfileVersion\": "),
        ("cargo", "Cargo.\nversion = "),
        ("uv", "uv\nversion = "),
        ("poetry", "lock-version = \""),
        ("pdm", "lock_version = \""),
        ("pylock", "lock-version = \""),
        ("pipenv", "\"pipfile-spec\": "),
        ("nuget", "\"version\": "),
    ] {
        let edit = |text: &str| text.replace(before_number, &format!("{before_number}9"));
        check_refused(&Case::named(case), edit, "is of version 9");
    }
}

#[test]
fn a_binary_lockfile_is_unreadable() {
    let project =
        scan("=== package.json\n{\"dependencies\": {\"a\": \"^1\"}}=== bun.lockb\n\u{1}\u{2}");
    let expected = "> package.json bun bun.lockb Unreadable\na - direct runtime\n! bun.lockb: The lockfile is binary";
    assert!(answer(&project).starts_with(expected), "{}", answer(&project));
}

#[test]
fn a_broken_manifest_is_one_problem_and_leaves_the_lock_read() {
    let project = Case::named("npm-1").scan_edited("package.json", |text| text[..20].to_owned());
    assert_eq!(project.problems.len(), 1, "{}", answer(&project));
    assert_eq!(project.dependencies.len(), Case::named("npm-1").scan().dependencies.len());
}

#[test]
fn a_line_that_is_no_requirement_costs_only_itself() {
    assert_eq!(
        answer(&scan("=== requirements.txt\npip install a\nb==1\n")),
        "> requirements.txt pip - Absent\nb 1 direct runtime\n! requirements.txt: Line 1 is not a requirement\n"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn no_edit_makes_a_reader_panic(
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, "[ \n\"'\\\\(){}\\[\\]<@/:=,#$é日-]{0,3}"), 1..4),
    ) {
        for case in Case::all() {
            let project = case.scan_saved(|_, text| {
                let mut text = text.to_owned();
                for (place, removed, added) in &edits {
                    let start = text.floor_char_boundary(place.index(text.len() + 1));
                    text.replace_range(start..text.ceil_char_boundary(start + removed), added);
                }
                text.into()
            });
            // That is how a panic is reported.
            prop_assert!(project.problems.iter().all(|it| it.code != ProblemCode::Other), "{}", case.name);
            let keys = project.dependencies.iter().map(|it| (it.ecosystem, &it.name, &it.version));
            prop_assert!(keys.is_sorted_by(|a, b| a < b), "{}", case.name);
        }
    }
}

#[test]
fn a_damaged_go_mod_keeps_the_requirements_that_are_whole() {
    let start = "=== go.mod\nrequire (\n\ta.example/a v1.0.0\n";
    let conflict = "<<<<<<< HEAD\n\ta.example/b v1.0.0\n=======\n\ta.example/b v1.1.0\n>>>>>>> b\n";
    assert_eq!(
        answer(&scan(&format!("{start}{conflict}\ta.example/c v1.0.0\n)\n"))),
        "> go.mod go - Absent\na.example/a v1.0.0 direct\na.example/c v1.0.0 direct\n\
         ! go.mod: A merge conflict is unresolved at line 3\n"
    );
    assert_eq!(
        answer(&scan(&format!("{start}\ta.example/b v1.2"))),
        "> go.mod go - Absent\na.example/a v1.0.0 direct\n\
         ! go.mod: The file is cut short: a block is not closed\n"
    );
}

#[test]
fn a_lock_that_the_manifest_has_left_behind_is_a_problem_unless_that_is_explained() {
    let with = |manifest: &str| {
        let lock =
            r#"{"lockfileVersion": 3, "packages": {"node_modules/a": {"version": "3.0.0"}}}"#;
        answer(&scan(&format!("=== package.json\n{{{manifest}}}=== package-lock.json\n{lock}")))
    };
    let stale = with(r#""dependencies": {"a": "^4.1.0"}, "overrides": {"b": "1"}"#);
    assert!(stale.contains("a 3.0.0 direct") && stale.contains("out of date for a:"), "{stale}");
    for manifest in [
        r#""dependencies": {"a": "^3.0.0"}"#,
        r#""dependencies": {"a": "next"}"#,
        r#""dependencies": {"a": "^4.1.0"}, "resolutions": {"**/a": "3.0.0"}"#,
        r#""peerDependencies": {"a": "^4.1.0"}"#,
    ] {
        assert!(!with(manifest).contains('!'), "{manifest}");
    }
}
