//! Finds keys in text. One pass looks for keywords; a pattern is compiled when one first needs it.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use memchr::memmem;
use regex::bytes::{Regex, RegexBuilder};

use crate::rule::{Rule, fingerprint};
use crate::shapes::{SHAPES, Shape};
use crate::{address, harmless, private_key};

/// The most letters and digits that any shape has before its keyword.
const LONGEST_LEAD: usize = 16;
/// The fewest characters that any shape has from its keyword on, before a space or a quote.
const SHORTEST_REST: usize = 17;
/// Further from a keyword than anything that [`word_start`] looks at.
const NEAR: usize = 48;
/// No key is longer, so a pattern never reads further.
const LONGEST_KEY: usize = 4096;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Key {
    pub rule: &'static Rule,
    /// In bytes. For a private key, from its first line to the end of its body.
    pub range: Range<usize>,
    pub fingerprint: String,
    /// It has the shape, but is a placeholder or is meant to be public.
    pub harmless: bool,
    /// The part that is never shown.
    pub(crate) hidden: Range<usize>,
}

struct Table {
    keywords: Vec<&'static str>,
    searcher: AhoCorasick,
    /// For each keyword, the shapes that have it.
    shapes: Vec<Vec<usize>>,
    patterns: Vec<OnceLock<Regex>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let of_shapes = SHAPES.iter().flat_map(|shape| shape.keywords.iter().copied());
    let mut keywords: Vec<_> = of_shapes.chain([private_key::KEYWORD]).collect();
    keywords.sort_unstable();
    keywords.dedup();
    let having =
        |word| (0..SHAPES.len()).filter(|&at| SHAPES[at].keywords.contains(word)).collect();
    Table {
        searcher: AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .kind(Some(AhoCorasickKind::DFA))
            .build(&keywords)
            .expect("the keywords are few and short"),
        shapes: keywords.iter().map(having).collect(),
        patterns: SHAPES.iter().map(|_| OnceLock::new()).collect(),
        keywords,
    }
});

/// Every key in `text`, in order. No two overlap.
pub fn find(text: &[u8]) -> Vec<Key> {
    let table = &*TABLE;
    let mut keys: Vec<Key> = Vec::new();
    let mut from = 0;
    while let Some(hit) = table.searcher.find(Input::new(text).range(from..)) {
        let (at, keyword) = (hit.start(), hit.pattern().as_usize());
        let key = if table.keywords[keyword] == private_key::KEYWORD {
            private_key::at(text, at)
        } else {
            word_start(text, at).and_then(|start| {
                let mut shapes = table.shapes[keyword].iter();
                shapes.find_map(|&row| matched(&SHAPES[row], &table.patterns[row], text, start))
            })
        };
        let key =
            key.filter(|key| keys.last().is_none_or(|last| last.range.end <= key.range.start));
        from = key.as_ref().map_or(0, |key| key.range.end).max(at + 1);
        keys.extend(key);
    }
    keys
}

/// Whether a key could have its keyword in or near one of `parts`, which are in order.
///
/// This rests on a few bytes around a keyword alone. So a text that is pieced together from one
/// for which it is false need only be asked about where the pieces meet.
pub fn may_hold_key(text: &[u8], parts: &[Range<usize>]) -> bool {
    let table = &*TABLE;
    parts.iter().any(|part| {
        let (mut from, end) = (part.start.saturating_sub(NEAR), text.len().min(part.end + NEAR));
        while let Some(hit) = table.searcher.find(Input::new(text).range(from..end)) {
            let is_armour = table.keywords[hit.pattern().as_usize()] == private_key::KEYWORD;
            if is_armour || word_start(text, hit.start()).is_some() {
                return true;
            }
            from = hit.start() + 1;
        }
        false
    })
}

/// Where the letters and digits before `at` begin, not counting those of an escape such as `\n`.
/// None if the word is too short for a key, as most in code are, which spares them a pattern.
fn word_start(text: &[u8], at: usize) -> Option<usize> {
    if text[at..].iter().take(SHORTEST_REST).any(|byte| b" \n\"'(),;<>".contains(byte)) {
        return None;
    }
    (at.saturating_sub(LONGEST_LEAD)..=at).rev().find(|&start| match text[..start] {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'\\', b'u', b'0', b'0', _, _] => true,
        [.., b'%', high, low] if high.is_ascii_digit() && low.is_ascii_hexdigit() => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    })
}

fn matched(shape: &'static Shape, regex: &OnceLock<Regex>, text: &[u8], at: usize) -> Option<Key> {
    let window = &text[at..text.len().min(at + LONGEST_KEY)];
    let regex = regex.get_or_init(|| {
        let anchored = format!("^(?:{})", shape.pattern);
        RegexBuilder::new(&anchored).unicode(false).build().expect("a test compiles every row")
    });
    let groups = regex.captures(window)?;
    let key = groups.get(1).or(groups.get(0))?;
    let range = at + key.start()..at + key.end();
    let key = key.as_bytes();
    if text.get(range.end).is_some_and(u8::is_ascii_alphanumeric) {
        return None;
    }
    let harmless = match shape.rule.id {
        "supabase-service-role" => {
            let claims = URL_SAFE_NO_PAD.decode(key.split(|&byte| byte == b'.').nth(1)?).ok()?;
            memmem::find(&claims, b"\"service_role\"")?;
            // Every local Supabase starts with the same published key.
            memmem::find(&claims, b"supabase-demo").is_some()
        }
        "google-api-key" if harmless::is_in_firebase_config(text, at) => true,
        "connection-password" => {
            let address = groups.get(0)?.as_bytes();
            // A provider's key in the login is found by its own rule, whatever the host.
            if !find(&address[memmem::find(address, b"://")?..]).is_empty() {
                return None;
            }
            address::is_harmless(address, key)
        }
        _ => harmless::is_placeholder(key),
    };
    // A password may be short enough to guess from its start, or from its hash. So none of it is
    // shown, and its address is hashed with it.
    let is_password = shape.rule.id.ends_with("-password");
    let hidden = range.start + if is_password { 0 } else { (key.len() / 3).min(10) }..range.end;
    let fingerprint = fingerprint(if is_password { groups.get(0)?.as_bytes() } else { key });
    Some(Key { rule: &shape.rule, range, fingerprint, harmless, hidden })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::example::fill;

    fn found(text: &str) -> Vec<(&'static str, bool)> {
        find(text.as_bytes()).iter().map(|key| (key.rule.id, key.harmless)).collect()
    }

    #[test]
    fn every_shape_finds_its_example_wherever_it_stands() {
        assert!(SHAPES.len() >= 40);
        for rule in SHAPES.iter().map(|shape| &shape.rule).chain([&private_key::RULE]) {
            let example = rule.example(0);
            let alone = find(example.as_bytes());
            for (before, after) in [("", ""), ("k = \"", "\";"), ("é\\n", "\r\n"), ("?k%3D", "&")]
            {
                let text = format!("{before}{example}{after}");
                assert_eq!(found(&text), [(rule.id, false)], "{} after {before:?}", rule.id);
                assert_eq!(find(text.as_bytes())[0].fingerprint, alone[0].fingerprint);
            }
            assert_ne!(find(rule.example(1).as_bytes())[0].fingerprint, alone[0].fingerprint);
        }
    }

    #[test]
    fn a_github_installation_token_may_be_a_signed_one() {
        let token = fill("ghs_<d7>_eyJ<a33>.eyJ<a300>.<a40>-<a45>", 0);
        assert_eq!(found(&token), [("github-token", false)]);
        assert_eq!(find(token.as_bytes())[0].range, 0..token.len());
    }

    #[test]
    fn no_keyword_hides_another() {
        for pair in TABLE.keywords.windows(2) {
            assert!(!pair[1].starts_with(pair[0]), "{pair:?}");
        }
    }

    #[test]
    fn part_of_a_longer_word_is_no_key() {
        for template in ["xAKIA<U16>", "AKIA<U17>", "task-<a48>", "ghp_<a20>"] {
            assert_eq!(found(&fill(template, 0)), [], "{template}");
        }
    }

    #[test]
    fn placeholders_and_public_keys_are_harmless() {
        for template in [
            "AKIA<U9>EXAMPLE",
            &format!("ghp_{}", "x".repeat(36)),
            "sk_live_<a8>0123456789<a8>",
            "xd3:'/static/proxy.html',developerKey:'AIza<a35>'",
            "apiKey: 'AIza<a35>', authDomain: 'shop.firebaseapp.com'",
            r#"<={"alg":"HS256"}>.<={"iss":"supabase-demo","role":"service_role"}>.<a43>"#,
        ] {
            assert!(matches!(found(&fill(template, 0))[..], [(_, true)]), "{template}");
        }
        assert_eq!(found(&fill(r#"<={"alg":"HS256"}>.<={"role":"anon"}>.<a43>"#, 0)), []);
    }
}
