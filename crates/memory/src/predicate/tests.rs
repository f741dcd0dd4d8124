use hangar_api::predicates::Predicate::{All, Any, Not};
use proptest::prelude::*;
use proptest::{collection, option, sample};
use strum::VariantArray;

use super::*;
use crate::examples::{hostile, seeded};

fn word(words: &[&'static str]) -> impl Strategy<Value = String> + use<> {
    sample::select(words.to_vec()).prop_map(str::to_owned)
}

fn result() -> impl Strategy<Value = CheckResult> {
    sample::select(vec![CheckResult::Pass, CheckResult::Fail])
}

fn tree() -> impl Strategy<Value = Predicate> {
    let leaf = prop_oneof![
        word(&["kestrel", "heron"]).prop_map(Predicate::ProjectIs),
        word(&["src", "src/api", "app/(shop) x"]).prop_map(Predicate::PathUnder),
        sample::select(Operation::VARIANTS).prop_map(Predicate::OperationIs),
        word(&["linux", "macos", "desk"]).prop_map(Predicate::EnvironmentIs),
        word(&["fix", "spike"]).prop_map(Predicate::TaskKindIs),
        (1..3_u32, result()).prop_map(|(check, result)| Predicate::CheckResultIs { check, result }),
    ];
    leaf.prop_recursive(3, 20, 3, |inner| {
        prop_oneof![
            collection::vec(inner.clone(), 2..4).prop_map(All),
            collection::vec(inner.clone(), 2..4).prop_map(Any),
            inner.prop_map(not),
        ]
    })
}

fn not(inner: Predicate) -> Predicate {
    Not(Box::new(inner))
}

type Facts = (Situation, Vec<KnownCheck>);

prop_compose! {
    /// A request that declares everything, and the same with some facts left out.
    fn facts()(
        slug in word(&["kestrel", "heron"]),
        file in word(&["src/api/a.rs", "src/b.rs", "README.md"]),
        operation in sample::select(Operation::VARIANTS),
        machine in word(&["Desk", "lap"]),
        system in word(&SYSTEMS),
        kind in word(&["fix", "spike"]),
        results in [result(), result()],
        kept in any::<[bool; 8]>(),
    ) -> (Facts, Facts) {
        let keeping = |kept: [bool; 8]| {
            let situation = Situation {
                slugs: Vec::from_iter(kept[0].then(|| slug.clone())),
                files: Vec::from_iter(kept[1].then(|| file.clone())),
                operation: kept[2].then_some(operation),
                machine: kept[3].then(|| machine.clone()),
                system: kept[4].then(|| system.clone()),
                task_kinds: Vec::from_iter(kept[5].then(|| kind.clone())),
            };
            let check = |index: usize| KnownCheck {
                number: index as u32 + 1,
                is_applicability: false,
                expect: Expectation::Other,
                result: if kept[6 + index] { results[index] } else { CheckResult::Unknown },
            };
            (situation, vec![check(0), check(1)])
        };
        (keeping([true; 8]), keeping(kept))
    }
}

fn truth(predicate: &Predicate, (situation, checks): &Facts) -> Truth {
    evaluate(predicate, situation, checks)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn declaring_more_settles_a_predicate_and_never_turns_it(tree in tree(), (all, some) in facts()) {
        prop_assert_ne!(truth(&tree, &all), Truth::Unknown);
        prop_assert!([Truth::Unknown, truth(&tree, &all)].contains(&truth(&tree, &some)));
        prop_assert_eq!(truth(&tree, &Facts::default()), Truth::Unknown);
    }

    #[test]
    fn all_any_and_not_follow_their_tables(
        children in collection::vec(tree(), 1..4),
        (_, some) in facts(),
    ) {
        let truths: Vec<Truth> = children.iter().map(|child| truth(child, &some)).collect();
        let expected = match (truths.contains(&Truth::False), truths.contains(&Truth::Unknown)) {
            (true, _) => Truth::False,
            (false, true) => Truth::Unknown,
            (false, false) => Truth::True,
        };
        prop_assert_eq!(truth(&All(children.clone()), &some), expected);
        let mirrored = not(Any(children.into_iter().map(not).collect()));
        prop_assert_eq!(truth(&mirrored, &some), expected);
    }

    #[test]
    fn just_what_is_unknown_has_something_to_settle_it(tree in tree(), (_, some) in facts()) {
        let open = unsettled(&tree, &some.0, &some.1);
        prop_assert_eq!(open.is_empty(), truth(&tree, &some) != Truth::Unknown);
        prop_assert!(open.iter().all(|leaf| leaf.is_leaf() && truth(leaf, &some) == Truth::Unknown));
    }

    #[test]
    fn what_is_written_reads_back(tree in tree()) {
        prop_assert_eq!(syntax::parse(&syntax::write(&tree)), Ok(tree));
    }

    #[test]
    fn no_text_breaks_the_parser_or_a_clause(text in hostile(), other in option::of(hostile())) {
        syntax::parse(&text).ok();
        let tree = Any(vec![Predicate::PathUnder(text), Predicate::EnvironmentIs(other.unwrap_or_default())]);
        let said = clause(&tree, &[]);
        prop_assert!(!said.contains('\n') && !said.to_lowercase().contains("</owner_rules"));
    }
}

#[test]
fn a_predicate_keeps_to_its_limits() {
    let leaf = || Predicate::PathUnder("./src/**".into());
    assert_eq!(checked(leaf()), Ok(Predicate::PathUnder("src".into())));
    assert!(checked(not(not(not(leaf())))).is_ok() && checked(Any(vec![leaf(); 20])).is_ok());
    for refused in [
        not(not(not(not(leaf())))),
        Any(vec![leaf(); 21]),
        All(vec![leaf(), Any(Vec::new())]),
        Predicate::PathUnder("../up".into()),
        Predicate::TaskKindIs("two words".into()),
        Predicate::CheckResultIs { check: 1, result: CheckResult::Unknown },
    ] {
        assert!(checked(refused.clone()).is_err(), "{refused:?}");
    }
}

#[test]
fn a_predicate_reads_as_a_sentence() {
    let typed = r#"path:src/api AND not (operation:read or kind:spike) or environment:"my desk""#;
    assert_eq!(
        clause(&syntax::parse(typed).unwrap(), &[]),
        "(you work under `src/api` and not (the operation is read or the task is of kind:spike)) \
         or the machine is my desk"
    );
    assert_eq!(task_kinds("[Kind:Hot-fix] mankind:no, kind: x (kind:ui)."), ["hot-fix", "ui"]);
    for wrong in ["", "path:a path:b", "(path:a", "operation:fly", "check:1", "path:\"a"] {
        assert!(syntax::parse(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_path_with_any_kind_of_space_reads_back() {
    for path in ["my docs", "my\u{a0}docs", "my\u{3000}docs"] {
        let predicate = Predicate::PathUnder(path.into());
        assert_eq!(syntax::parse(&syntax::write(&predicate)), Ok(predicate));
    }
}
