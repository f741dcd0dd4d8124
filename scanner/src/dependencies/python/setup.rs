//! setuptools' own manifests: setup.cfg, and the literal lists in setup.py.

use super::requirement;
use crate::dependencies::code;
use crate::dependencies::workspace::{self, Member, is_for_development};
use crate::files::{File, ProjectFiles};

/// None for a file that only configures tools.
pub fn configuration(files: &ProjectFiles, file: &File) -> Option<Member> {
    let text = workspace::read_text(files, file)?;
    let mut member = Member::new(file);
    let (mut section, mut key) = ("", "");
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let mut value = line.split(" #").next().unwrap_or(line);
        if let Some(header) = value.strip_prefix('[') {
            (section, key) = (header.trim_end().trim_end_matches(']'), "");
            continue;
        }
        if !line.starts_with([' ', '\t'])
            && let Some((name, rest)) = value.split_once(['=', ':'])
        {
            (key, value) = (name.trim(), rest);
        }
        let dev = match (section, key) {
            ("options", "install_requires") => false,
            ("options", "tests_require") => true,
            ("options.extras_require", extra) => is_for_development(extra),
            _ => continue,
        };
        let need = requirement::parse(value, dev);
        member.is_complete &= need.is_some() || value.trim().is_empty();
        member.needs.extend(need);
    }
    text.contains("[options").then_some(member)
}

/// None for a script that has the name by chance.
pub fn script(files: &ProjectFiles, file: &File) -> Option<Member> {
    let Some(text) = workspace::read_text(files, file) else {
        return Some(Member::unreadable(file));
    };
    if !["setuptools", "distutils", "install_requires"].iter().any(|sign| text.contains(sign)) {
        return None;
    }
    let script = code::without_comments(&text, "#");
    let mut lists =
        vec![(value(&script, "install_requires"), false), (value(&script, "tests_require"), true)];
    let extras = value(&script, "extras_require").and_then(|it| it.strip_prefix('{'));
    for (extra, rest) in code::split(extras.unwrap_or_default(), &[',']).filter_map(code::literal) {
        lists.push((Some(rest.trim_start_matches([':', ' '])), is_for_development(extra)));
    }
    let mut member = Member::new(file);
    for (list, dev) in lists.into_iter().filter_map(|(list, dev)| Some((list?, dev))) {
        let items = list.strip_prefix(['[', '(']);
        member.is_complete &= items.is_some();
        for item in code::split(items.unwrap_or_default(), &[',']).filter(|it| !it.is_empty()) {
            match code::literal(item) {
                Some((text, "")) => member.needs.extend(requirement::parse(text, dev)),
                _ => member.is_complete = false,
            }
        }
    }
    Some(member)
}

/// The code from where `argument` is last given a value, looking through one variable.
fn value<'a>(script: &'a str, argument: &str) -> Option<&'a str> {
    let assigned = |name: &str, before: &'a str| {
        before.rmatch_indices(name).find_map(|(at, _)| {
            let is_whole = !script[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let rest = script[at + name.len()..].trim_start_matches(' ').strip_prefix('=')?;
            is_whole.then(|| (at, rest.trim_start()))
        })
    };
    let (at, given) = assigned(argument, script)?;
    let (variable, _) = code::word(given);
    let behind = (!variable.is_empty()).then(|| assigned(variable, &script[..at])).flatten();
    Some(behind.map_or(given, |(_, value)| value))
}
