//! Hides keys in text that is about to be shown or stored.

use std::borrow::Cow;
use std::ops::Range;

use crate::file_names::{file_rule, holds_what_its_name_says};
use crate::find::{Key, find};
use crate::private_key::is_base64;

const MASK: &str = "…";
const EXCERPT_CHARACTERS: usize = 160;
/// In an excerpt, a run this long may be the other half of the key.
const SUSPECT_RUN: usize = 28;

/// The parts of `text` to hide, in order and apart. Of each key, at most 10 characters or a third
/// stay. A line that could be from a private key's body is hidden whole.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<_> = find(text.as_bytes()).into_iter().map(|key| key.hidden).collect();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        spans.extend(body_line(line).map(|body| start + body.start..start + body.end));
        start += line.len();
    }
    merged(spans)
}

/// `text` with an ellipsis for each of its [`spans`].
pub fn redact(text: &str) -> Cow<'_, str> {
    match &spans(text)[..] {
        [] => Cow::Borrowed(text),
        spans => Cow::Owned(masked(text, spans)),
    }
}

/// As [`redact`], for a path or a name, which is never a line of a private key.
pub fn redact_keys(text: &str) -> Cow<'_, str> {
    let hidden: Vec<_> = find(text.as_bytes()).into_iter().map(|key| key.hidden).collect();
    if hidden.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(masked(text, &hidden)) }
}

/// Up to 160 characters of the line of `key`, with it and anything else like a key hidden.
pub fn excerpt(text: &[u8], key: &Key) -> String {
    let before = &text[key.range.start.saturating_sub(60)..key.range.start];
    let before = match before.iter().rposition(|&byte| byte == b'\n') {
        Some(line_end) => &before[line_end + 1..],
        // A word that the cut has shortened could pass for harmless.
        None if before.len() < key.range.start => {
            &before[before.iter().take_while(|byte| is_word(byte)).count()..]
        }
        None => before,
    };
    let kept = &text[key.range.start..key.hidden.start];
    let (kept, after) = match kept.iter().position(|&byte| byte == b'\n') {
        Some(line_end) => (&kept[..line_end], &[][..]),
        None => (kept, &text[key.range.end..text.len().min(key.range.end + 4096)]),
    };
    let after = after.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let [before, after] = [before, after].map(|part| {
        let part = String::from_utf8_lossy(part);
        masked(&part, &merged([spans(&part), suspects(&part)].concat()))
    });
    let line = format!("{before}{}{MASK}{after}", String::from_utf8_lossy(kept).trim_end());
    line.trim().chars().take(EXCERPT_CHARACTERS).collect()
}

/// What to hide of a `line` of `file`: its [`spans`], what may go with a key on it, and the value
/// in a file that is itself a secret.
pub fn spans_in(file: &str, line: &str) -> Vec<Range<usize>> {
    let mut hidden = spans(line);
    if !hidden.is_empty() {
        let is_key = |run: &Range<usize>| {
            hidden
                .iter()
                .any(|key| run.start <= key.start && key.end >= run.end && key.start < run.end)
        };
        let others: Vec<_> = suspects(line).into_iter().filter(|run| !is_key(run)).collect();
        hidden.extend(others);
    } else if file_rule(file).is_some_and(|rule| holds_what_its_name_says(rule, line.as_bytes())) {
        hidden.push(line.find('=').map_or(0, |at| at + 1)..line.len());
    }
    merged(hidden)
}

fn is_word(byte: &u8) -> bool {
    is_base64(*byte) || matches!(byte, b'_' | b'-')
}

/// Long runs of key-like characters, and the passwords in addresses.
fn suspects(text: &str) -> Vec<Range<usize>> {
    let (mut hidden, mut start) = (Vec::new(), 0);
    for run in text.as_bytes().split(|byte| !is_word(byte) || *byte == b'=') {
        // An upper-case name of a setting says what the key is for.
        let is_name = run.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_');
        hidden.extend((run.len() >= SUSPECT_RUN && !is_name).then(|| start..start + run.len()));
        start += run.len() + 1;
    }
    hidden.extend(text.match_indices("://").filter_map(|(at, mark)| {
        let start = at + mark.len();
        let authority = text[start..].split(['/', ' ', '"', '\'']).next()?;
        let (colon, end) = (authority.find(':')?, authority.rfind('@')?);
        (colon < end).then(|| start + colon + 1..start + end)
    }));
    hidden
}

/// The base64 in a line that holds nothing else but quotes and the like.
fn body_line(line: &str) -> Option<Range<usize>> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"'`,;#*>\\".contains(c);
    let rest = line.trim_start_matches(is_wrapping);
    let rest = ["// ", "+ "].iter().find_map(|lead| rest.strip_prefix(lead)).unwrap_or(rest);
    let rest = rest.trim_start_matches(is_wrapping);
    let (body, after) = rest.split_at(rest.bytes().take_while(|&byte| is_base64(byte)).count());
    let count = |test: fn(&u8) -> bool| body.bytes().filter(test).count();
    let rarer_case = count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase));
    let is_last_line = body.len() >= 16
        && rarer_case * 5 >= body.len()
        && (body.ends_with('=') || body.len() % 4 == 0 && count(u8::is_ascii_digit) > 0);
    let is_body = (is_last_line || body.len() >= 60 && rarer_case >= 4)
        && after.chars().all(|c| is_wrapping(c) || "nr+.)".contains(c));
    let start = line.len() - rest.len();
    is_body.then(|| start..start + body.len())
}

fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
    spans
}

fn masked(text: &str, spans: &[Range<usize>]) -> String {
    let (mut shown, mut from) = (String::new(), 0);
    for span in spans {
        shown.extend([&text[from..span.start], MASK]);
        from = span.end;
    }
    shown + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::example::fill;
    use crate::shapes::SHAPES;

    #[test]
    fn little_of_any_key_stays() {
        for shape in SHAPES {
            let line = format!("é = '{}' ñ", shape.rule.example(0));
            let key = &find(line.as_bytes())[0];
            let secret = &line[key.range.clone()];
            let kept = if shape.rule.id.ends_with("-password") { 0 } else { secret.len() / 3 };
            let expected = line.replace(secret, &format!("{}…", &secret[..kept.min(10)]));
            assert_eq!(redact(&line), expected);
            assert!(!excerpt(line.as_bytes(), key).contains(&secret[..11]), "{}", shape.rule.id);
        }
    }

    #[test]
    fn a_private_keys_body_is_hidden_with_or_without_its_header() {
        let key = crate::private_key::RULE.example(0);
        assert_eq!(redact(&key), "-----BEGIN PRIVATE KEY-----\n…\n-----END PRIVATE KEY-----");
        assert_eq!(
            excerpt(key.as_bytes(), &find(key.as_bytes())[0]),
            "-----BEGIN PRIVATE KEY-----…"
        );
        assert_eq!(redact(&fill("  \"<a64>\\n\" +", 0)), "  \"…\\n\" +");
    }

    #[test]
    fn a_line_hides_what_goes_with_its_key_and_the_values_of_a_secret_file() {
        let shown = |file, line: &str| masked(line, &spans_in(file, line));
        let beside = fill("a('ghp_<a36>', '<a40>', 'db://me:Zq8vLm2R@host')", 0);
        assert!(
            shown("a.py", &beside).ends_with("…', '…', 'db://me:…@host')"),
            "{}",
            shown("a.py", &beside)
        );
        let setting = fill("SECRET_KEY=<a40>", 0);
        assert_eq!([shown(".env", &setting), shown("a.py", &setting)], ["SECRET_KEY=…", &setting]);
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for template in ["let task = 1;", "<h64>", "  AbstractSingletonProxyFactoryBean,", ""] {
            assert!(matches!(redact(&fill(template, 0)), Cow::Borrowed(_)), "{template}");
        }
    }

    #[test]
    fn an_excerpt_hides_what_may_be_the_keys_other_half() {
        let line = fill("login('AKIA<U16>', '<a40>')\nnext", 0);
        let shown = excerpt(line.as_bytes(), &find(line.as_bytes())[0]);
        assert_eq!(shown, format!("{}…', '…')", &line[..13]));
    }
}
