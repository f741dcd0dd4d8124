//! Holds the languages and the code to one set of messages.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use proc_macro2::{TokenStream, TokenTree};

use super::Language;

/// A message's id and its variables.
type Signature = (String, BTreeSet<String>);

fn defined(language: Language) -> BTreeSet<Signature> {
    let resource = fluent_syntax::parser::parse(language.messages())
        .unwrap_or_else(|(_, errors)| panic!("{language:?} does not parse: {errors:?}"));
    let mut messages = BTreeMap::new();
    for entry in &resource.body {
        if let Entry::Message(message) = entry {
            let id = message.id.name;
            let earlier =
                messages.insert(id.to_owned(), variables(message.value.as_ref().unwrap()));
            assert!(earlier.is_none(), "{language:?} defines {id} twice");
        }
    }
    messages.into_iter().collect()
}

fn variables(pattern: &Pattern<&str>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let inline = match expression {
            Expression::Inline(inline) => inline,
            Expression::Select { selector, variants } => {
                names.extend(variants.iter().flat_map(|variant| variables(&variant.value)));
                selector
            }
        };
        if let InlineExpression::VariableReference { id } = inline {
            names.insert(id.name.to_owned());
        }
    }
    names
}

fn used_under(path: &Path) -> Vec<Signature> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| used_under(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        used_in(fs::read_to_string(path).unwrap().parse().unwrap())
    } else {
        Vec::new()
    }
}

fn used_in(code: TokenStream) -> Vec<Signature> {
    let tokens: Vec<_> = code.into_iter().collect();
    let mut used = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        if let [.., TokenTree::Ident(name), TokenTree::Punct(bang)] = &tokens[..index]
            && name == "t"
            && bang.as_char() == '!'
        {
            let call: Vec<_> = group.stream().into_iter().map(|token| token.to_string()).collect();
            let names = call.windows(3).filter(|three| three[0] == "," && three[2] == "=");
            let id = call[0].trim_matches('"').to_owned();
            used.push((id, names.map(|three| three[1].clone()).collect()));
        }
        used.extend(used_in(group.stream()));
    }
    used
}

#[test]
fn every_language_has_exactly_the_messages_and_variables_that_the_code_uses() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let used: BTreeSet<_> = used_under(&source).into_iter().collect();
    for language in Language::ALL {
        let defined = defined(language);
        let missing: Vec<_> = used.difference(&defined).collect();
        let unused: Vec<_> = defined.difference(&used).collect();
        assert!(
            missing.is_empty() && unused.is_empty(),
            "{language:?} lacks {missing:?} and has no use for {unused:?}"
        );
    }
}
