//! Maven's version order.
//!
//! Maven's own comparison goes round in circles for some mixes of `.` and `-`. Here a word counts
//! the same after either, which makes the order total.

use super::{Part, Version, number, runs, trim_zeros};

/// Maven sorts these after the release, like any unknown word, but their authors mean "not yet".
const PREVIEWS: &[&str] =
    &["ea", "eap", "pre", "pr", "preview", "dev", "nightly", "canary", "experimental"];
const PLATFORMS: &[&str] = &["android", "jre", "jdk", "java"];

pub fn parse(text: &str) -> Option<Version> {
    // Maven orders any text, but a range, a property or `LATEST` names no one version.
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_+".contains(&byte));
    if !is_plain || text.ends_with('+') || !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let text = text.to_ascii_lowercase();
    let mut parts = Vec::new();
    let mut is_prerelease = false;
    for (group, dotted) in text.split('-').enumerate() {
        for (place, token) in dotted.split('.').enumerate() {
            let mut is_build = group > 0 && place == 0;
            let mut runs = runs(if token.is_empty() { "0" } else { token }).peekable();
            while let Some(run) = runs.next() {
                match number(run) {
                    Some(number) if !is_build => parts.push(Part::Number(number)),
                    Some(number) => {
                        trim_zeros(&mut parts);
                        parts.push(Part::Build(number));
                    }
                    None => {
                        let word = qualifier(run, runs.peek().is_some());
                        is_prerelease |= matches!(word, Some(Part::Early(..)))
                            || PREVIEWS.contains(&run.trim_matches(['+', '_']));
                        trim_zeros(&mut parts);
                        parts.extend(word);
                    }
                }
                is_build = true;
            }
        }
    }
    trim_zeros(&mut parts);
    Some(Version::from_parts(parts, is_prerelease))
}

/// None for a word that only says "this is the release".
fn qualifier(word: &str, is_numbered: bool) -> Option<Part> {
    let rank = match (word, is_numbered) {
        ("alpha", _) | ("a", true) => 0,
        ("beta", _) | ("b", true) => 1,
        ("milestone", _) | ("m", true) => 2,
        ("rc" | "cr", _) => 3,
        ("snapshot", _) => 4,
        ("ga" | "final" | "release", _) => return None,
        ("sp", _) => return Some(Part::Late(0, String::new())),
        _ => return Some(Part::Late(1, word.to_owned())),
    };
    Some(Part::Early(rank, String::new()))
}

/// Whether it is one of several builds of a release, such as `33.0.0-jre`.
pub fn names_a_platform(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphabetic()).any(|word| PLATFORMS.contains(&word))
}
