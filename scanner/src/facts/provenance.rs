//! What the licence and the README say of who started a project.

use hangar_api::origin::Provenance;
use hangar_catalog::text;

use super::name;
use super::readme::Readme;
use crate::files::{File, ProjectFiles, encoding};

const MOST_HOLDERS: usize = 5;
const MOST_HOLDER_CHARS: usize = 100;
const MOST_LICENCES: usize = 3;
const MOST_LICENCE_BYTES: u64 = 64 << 10;

const LICENCE_NAMES: &[&str] = &["license", "licence", "copying", "unlicense", "mit-license"];
/// As `name::key` writes them: the authors of licence texts, and blanks that nobody filled in.
#[rustfmt::skip]
const NO_HOLDERS: &[&str] = &[
    "free software foundation", "sam hocevar", "your name", "name of", "fullname", "full name",
    "copyright holder", "copyright owner", "yyyy", "19yy", "year", "notice",
    "these people", "contributors", "the contributors", "the authors",
];
#[rustfmt::skip]
const TUTORIAL_WORDS: &[&str] = &[
    "this tutorial", "this course", "this workshop", "this guide walks", "this lesson",
    "follow along", "starter code", "starter files", "code for the tutorial", "code for the course",
    "code for the book", "code for the video", "course materials", "youtube tutorial",
    "video tutorial", "udemy", "este tutorial", "este curso",
];

pub fn read(files: &ProjectFiles, readme: Option<&Readme>) -> Provenance {
    let mut holders: Vec<String> = Vec::new();
    for file in licence_files(files).into_iter().take(MOST_LICENCES) {
        let text = encoding::decode(files.read_start(file, MOST_LICENCE_BYTES).unwrap_or_default());
        let first_line = text.trim_start().lines().next().and_then(bare_holder);
        for holder in first_line.into_iter().chain(text.lines().filter_map(holder)) {
            if holders.len() < MOST_HOLDERS && !holders.contains(&holder) {
                holders.push(holder);
            }
        }
    }
    let wording = readme.and_then(|readme| {
        let opening = format!(" {} ", name::key(&readme.opening));
        TUTORIAL_WORDS.iter().find(|words| opening.contains(&format!(" {words} ")))
    });
    Provenance { licence_holders: holders, tutorial_wording: wording.map(|it| (*it).to_owned()) }
}

/// The plainest name first.
pub fn licence_files(files: &ProjectFiles) -> Vec<&File> {
    let is_licence = |file: &&File| {
        let name = file.path.to_ascii_lowercase();
        let mut rests = LICENCE_NAMES.iter().filter_map(|start| name.strip_prefix(start));
        rests.any(|rest| rest.is_empty() || rest.starts_with(['.', '-', '_']))
            && !super::languages::is_source(&name)
    };
    let top = files.own().filter(|file| !file.path.contains('/'));
    let mut licences: Vec<&File> = top.filter(is_licence).collect();
    licences.sort_by_key(|file| file.path.len());
    licences
}

/// Who a line names, if it opens with a copyright notice that has a year or a mark.
fn holder(line: &str) -> Option<String> {
    let mut rest = line.trim_start_matches([' ', '\t', '#', '*', '>', '/', '_']);
    if !rest.starts_with(['C', 'c', '(', '©']) {
        return None;
    }
    let (mut has_word, mut has_mark, mut has_year) = (false, false, false);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\u{a0}', ',', '-', '–', ':', '*', '.']);
        if let Some(after) = strip_any(rest, &["copyright"]) {
            (rest, has_word) = (after, true);
        } else if let Some(after) = strip_any(rest, &["(c)", "©", "&copy;"]) {
            (rest, has_mark) = (after, true);
        } else if let Some(after) = strip_year(rest) {
            (rest, has_year) = (after, true);
        } else if let Some(after) = strip_any(rest, &["present", "by ", "to present"]) {
            if !has_year || after.starts_with(char::is_lowercase) {
                break;
            }
            rest = after;
        } else {
            break;
        }
    }
    // A bare "(c)" also numbers a licence's clauses.
    let is_notice = usize::from(has_word) + usize::from(has_mark) + usize::from(has_year) >= 2;
    is_notice.then(|| clean(rest)).flatten()
}

/// Who `Copyright NAME` names. Further down, a line may open so in the middle of a sentence.
fn bare_holder(line: &str) -> Option<String> {
    clean(line.strip_prefix("Copyright ").filter(|name| name.starts_with(char::is_uppercase))?)
}

fn strip_any<'t>(text: &'t str, starts: &[&str]) -> Option<&'t str> {
    starts.iter().find_map(|start| {
        let (head, rest) = text.split_at_checked(start.len())?;
        head.eq_ignore_ascii_case(start).then_some(rest)
    })
}

/// Strips `2024`, `2019-24` or `[2024]`, but not the start of `37signals`.
fn strip_year(text: &str) -> Option<&str> {
    let digits = strip_any(text.trim_start_matches(['[', '{']), &["19", "20"])?;
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let is_whole = !rest.starts_with(char::is_alphabetic) || digits.contains('-');
    (digits.len() - rest.len() >= 2 && is_whole).then(|| rest.trim_start_matches([']', '}']))
}

/// A name without its address, its years and the formulas that follow it.
fn clean(written: &str) -> Option<String> {
    let written = text::one_line(written.trim_start_matches('['));
    let lowercase = written.to_ascii_lowercase();
    let ends = ["<", "(", "]", "{", "http", "all rights reserved", " - ", ", 19", ", 20"];
    let end = ends.iter().filter_map(|mark| lowercase.find(mark)).min().unwrap_or(written.len());
    let words: Vec<&str> = written[..end].split(' ').filter(|word| !word.contains('@')).collect();
    let name = words.join(" ");
    let name = name.trim_end_matches([' ', ',', ';', '.', '*', '_']);
    let others = [" and ", " & "].iter().find_map(|and| name.rsplit_once(and));
    let is_everyone = |rest: &str| rest.to_ascii_lowercase().ends_with("contributors");
    let name = others.filter(|(_, rest)| is_everyone(rest)).map_or(name, |(first, _)| first);
    let key = format!("{} ", name::key(name));
    let is_holder = name.contains(char::is_alphabetic)
        && !NO_HOLDERS.iter().any(|start| key.starts_with(&format!("{start} ")));
    is_holder.then(|| text::shorten(name.trim_end_matches(','), MOST_HOLDER_CHARS))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_notice_gives_the_name_alone() {
        for line in [
            "Copyright (c) 2024 Tide Works",
            "Copyright © 2019-present, Tide Works <dev@example.com>",
            "   Copyright 2007, 2008, 2010-24 by Tide Works. All rights reserved.",
            "**Copyright (C) Tide Works and other contributors**",
            "© 2024 [Tide Works](https://example.com)",
            "Copyright [2024] [Tide Works]",
            "Copyright (c) Tide Works, 2024",
        ] {
            assert_eq!(holder(line).as_deref(), Some("Tide Works"), "{line}");
        }
        assert_eq!(holder("Copyright (c) 20tides").as_deref(), Some("20tides"));
        assert_eq!(bare_holder("Copyright Tides <https://example.com>").as_deref(), Some("Tides"));
    }

    #[test]
    fn a_licences_own_words_name_nobody() {
        for line in [
            "Copyright (C) 2007 Free Software Foundation, Inc. <https://fsf.org/>",
            "Copyright [yyyy] [name of copyright owner]",
            "Copyright (C) <year>  <name of author>",
            "Copyright (C) 19yy  <name of author>",
            "Copyright (c) [year] [fullname]",
            "Copyright (c) 2024 Your Name",
            "Copyright (c) 2024",
            "Copyright (c) 2024 [these people](https://example.com)",
            "(c) You must retain, in the Source form",
            "copyright notice that is included in or attached to the work",
        ] {
            assert_eq!(holder(line), None, "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn any_line_gives_a_printable_name_or_none(
            line in r"(Copyright|\(c\)|©|2024|present|by | and |[ \[\]<,.İé日\x00\x1b-]|Tide){0,12}",
        ) {
            let is_printable = |name: String| !name.is_empty() && !name.contains(text::is_unprintable);
            prop_assert!(holder(&line).is_none_or(is_printable));
        }
    }
}
