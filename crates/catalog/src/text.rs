//! Text from a disk, made safe to show and easy to compare.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower case without accents, for comparing what people type with what files say.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.nfkd().filter(|c| !is_accent(*c)).nfc().flat_map(char::to_lowercase) {
        match letter {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            other => folded.push(other),
        }
    }
    folded
}

/// Marks outside this block, such as kana voicing and Indic vowels, change the word itself.
fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}

/// The runs of letters and digits in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c))
        .filter(|word| !word.is_empty())
}

/// Whether a character could move a terminal's cursor or reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// `text` on one line, with single spaces and nothing unprintable.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in without_escapes(text).split_whitespace() {
        let mut printable = word.chars().filter(|c| !is_unprintable(*c)).peekable();
        if printable.peek().is_some() && !line.is_empty() {
            line.push(' ');
        }
        line.extend(printable);
    }
    line
}

/// Drops whole sequences, so that a colour code leaves no `[32m` behind.
pub fn without_escapes(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once('\u{1b}') else { return text.into() };
    let is_parameter = |c| ('\u{20}'..='\u{3f}').contains(&c);
    let is_final = |c| ('\u{40}'..='\u{7e}').contains(&c);
    let kept = rest.split('\u{1b}').map(|sequence| match sequence.split_at_checked(1) {
        Some(("[", rest)) => {
            let rest = rest.trim_start_matches(is_parameter);
            rest.strip_prefix(is_final).unwrap_or(rest)
        }
        // A title or a link's address, which a bell or the next escape ends.
        Some(("]", rest)) => rest.split_once(['\u{7}', '\n']).map_or("", |(_, rest)| rest),
        Some(("(" | ")", rest)) => rest.strip_prefix(is_final).unwrap_or(rest),
        Some(("\\", rest)) => rest,
        _ => sequence,
    });
    std::iter::once(start).chain(kept).collect()
}

/// At most `limit` characters of `text`. A cut falls between words if it can, and ends in `…`.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let end = text.char_indices().nth(limit.saturating_sub(1)).map_or(text.len(), |(at, _)| at);
    let head = &text[..end];
    let whole_words = match head.rfind(' ') {
        Some(space) if space > end / 2 && !text[end..].starts_with(' ') => &head[..space],
        _ => head,
    };
    format!("{}…", whole_words.trim_end_matches([' ', ',', ';', ':']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_drops_case_and_accents_but_keeps_other_scripts() {
        assert_eq!(fold("Año Nuevo Straße İ"), "ano nuevo strasse i");
        assert_eq!(fold("ガイド 한국어"), "ガイド 한국어");
    }

    #[test]
    fn one_line_drops_what_a_terminal_would_obey() {
        assert_eq!(one_line(" Tides \0 and\r\n\u{1b}[2Jalerts\u{202e} "), "Tides and alerts");
        let linked = "\u{1b}]8;;https://example.com\u{1b}\\Tides\u{1b}]8;;\u{7} \u{1b}[1;32mnow\u{1b}(B\u{1b}[m";
        assert_eq!(one_line(linked), "Tides now");
    }

    #[test]
    fn shortening_cuts_between_words_and_never_inside_a_character() {
        assert_eq!(shorten("tide tables, for surfers", 16), "tide tables…");
        assert_eq!(shorten("tide tables for surfers", 16), "tide tables for…");
        assert_eq!(shorten("日本語のテキスト", 4), "日本語…");
        assert_eq!(shorten("exact", 5), "exact");
    }
}
