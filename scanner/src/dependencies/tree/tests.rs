use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;

fn documents() -> impl Strategy<Value = Value> {
    let key = "[a-d][a-d@/.:_ -]{0,5}[a-d]";
    let leaf = prop_oneof![
        "[a-d][a-d0-9é#:,'\"\\\\{}\\[\\]@ -]{0,10}".prop_map(Value::from),
        (0..999_u32).prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
    ];
    let value = leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map(key, inner, 0..4).prop_map(|map| json!(map)),
        ]
    });
    prop::collection::btree_map(key, value, 1..4).prop_map(|map| json!(map))
}

fn spellings(document: &Value) -> [(Syntax, String); 5] {
    [
        (Syntax::Json, document.to_string()),
        (Syntax::Json, format!("// é\n{document:#} /* end */")),
        (Syntax::Toml, ::toml::to_string(document).unwrap()),
        (Syntax::Yaml, serde_saphyr::to_string(document).unwrap()),
        (Syntax::Yaml, format!("{document:#}")),
    ]
}

fn general(text: &str, syntax: Syntax) -> Result<Node<'static>, Cause> {
    match syntax {
        Syntax::Json => formats::parse_json(text),
        Syntax::Toml => formats::parse_toml(text),
        Syntax::Yaml | Syntax::Yarn => formats::parse_yaml(text),
    }
}

/// Without the order of keys, which the general parsers do not all keep.
fn sorted(node: &Node<'_>) -> Value {
    match node {
        Node::Null => Value::Null,
        Node::Text(text) => json!(text),
        Node::List(items) => items.iter().map(sorted).collect(),
        Node::Map(_) => node.entries().map(|(key, value)| (key, sorted(value))).collect(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_quick_readers_agree_with_the_general_parsers(document in documents()) {
        for (syntax, text) in spellings(&document) {
            let tree = quick(&text, 0, syntax);
            prop_assert!(tree.is_ok(), "{text}");
            prop_assert_eq!(sorted(&tree.unwrap()), sorted(&general(&text, syntax).unwrap()), "{}", text);
        }
    }

    #[test]
    fn they_agree_on_whatever_both_accept_after_an_edit(
        document in documents(),
        place in any::<prop::sample::Index>(),
        removed in 0..3_usize,
        added in "[ \n#:,'\"\\\\{}\\[\\]&*é-]{0,2}",
    ) {
        for (syntax, text) in spellings(&document) {
            let start = text.floor_char_boundary(place.index(text.len()));
            let end = text.ceil_char_boundary(start + removed);
            let text = format!("{}{added}{}", &text[..start], &text[end..]);
            let _ = quick(&text, 0, Syntax::Yarn);
            if let (Ok(tree), Ok(expected)) = (quick(&text, 0, syntax), general(&text, syntax)) {
                prop_assert_eq!(sorted(&tree), sorted(&expected), "{}", text);
            }
        }
    }

    #[test]
    fn yarn_entries_read_back(
        entries in prop::collection::btree_map("@?[a-d]{1,5}@[>^~ 0-9.]{0,5}[0-9]", "[0-9.]{1,5}", 0..5),
    ) {
        let block = |(key, version)| format!("{key:?}, b@1:\n  dependencies:\n    c {version:?}\n\n");
        let text: String = entries.iter().map(block).collect();
        let entry = |(key, version)| (format!("{key}, b@1"), json!({"dependencies": {"c": version}}));
        let expected: Value = entries.iter().map(entry).collect();
        prop_assert_eq!(sorted(&parse(&text, Syntax::Yarn).unwrap()), expected);
    }
}

#[test]
fn what_lockfiles_hold_needs_no_general_parser() {
    let yaml = "? \"long\"\n: version: 1\n  notice: |-\n    a: b\n\n    c\n  os: [a, b,] # d\n";
    let expected = json!({"long": {"version": "1", "notice": "a: b\n\n    c", "os": ["a", "b"]}});
    assert_eq!(sorted(&quick(yaml, 0, Syntax::Yaml).unwrap()), expected);
    let json = quick("{\"a\": [1, {},],}", 0, Syntax::Json).unwrap();
    assert_eq!(sorted(&json), json!({"a": ["1", {}]}));
}

#[test]
fn anchors_are_left_to_the_general_parser() {
    let tree = parse("a: &range ^1.0.0\nb: *range\n", Syntax::Yaml).unwrap();
    assert_eq!(tree["b"].text(), Some("^1.0.0"));
}
