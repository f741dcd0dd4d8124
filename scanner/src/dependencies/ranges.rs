//! Just enough of the ecosystems' ranges to choose among the locked versions of one name.

use hangar_api::dependencies::Ecosystem;

const SIGNS: [char; 6] = ['<', '>', '=', '!', '~', '^'];

/// Whether the range allows the version, pre-release tags aside. None if it is not understood.
pub fn allows(ecosystem: Ecosystem, range: &str, version: &str) -> Option<bool> {
    let version = numbers(version);
    let mut is_allowed = false;
    for alternative in range.split('|').filter(|it| !it.is_empty()) {
        let mut rest = alternative.trim();
        let mut holds = true;
        while !rest.is_empty() {
            let (sign, after) = rest.split_at(rest.len() - rest.trim_start_matches(SIGNS).len());
            let after = after.trim_start();
            let (bound, after) = after.split_once([',', ' ']).unwrap_or((after, ""));
            holds &= clause(ecosystem, sign, bound, &version)?;
            rest = after.trim_start_matches([',', ' ']);
        }
        is_allowed |= holds;
    }
    Some(is_allowed || range.is_empty())
}

fn clause(ecosystem: Ecosystem, sign: &str, written: &str, version: &[u64]) -> Option<bool> {
    let bound = numbers(written);
    if bound.is_empty() {
        return matches!(written, "*" | "x" | "any").then_some(true);
    }
    let part = |parts: &[u64], at: usize| parts.get(at).copied().unwrap_or(0);
    let compare = |length: usize| {
        (0..length).map(|at| part(version, at)).cmp((0..length).map(|at| part(&bound, at)))
    };
    let order = compare(bound.len().max(version.len()));
    let from_here = |shared: usize| order.is_ge() && compare(shared).is_eq();
    let compatible = bound.iter().position(|&part| part > 0).map_or(bound.len(), |at| at + 1);
    Some(match sign {
        "" if ecosystem == Ecosystem::Cargo && !written.contains('*') => from_here(compatible),
        "" | "=" | "==" | "===" => compare(bound.len()).is_eq(),
        "!=" => compare(bound.len()).is_ne(),
        "^" => from_here(compatible),
        "~" if ecosystem != Ecosystem::Composer => from_here(bound.len().min(2)),
        "~" | "~=" | "~>" => from_here((bound.len() - 1).max(1)),
        ">=" => order.is_ge(),
        ">" => order.is_gt(),
        "<=" => compare(bound.len()).is_le(),
        "<" => order.is_lt(),
        _ => return None,
    })
}

/// The numbers that a version starts with.
pub fn numbers(version: &str) -> Vec<u64> {
    let version = version.trim_start_matches('v');
    let release = version.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or("");
    release.split('.').map_while(|part| part.parse().ok()).collect()
}

/// The text, if it is one version with at least `parts` numbers, and not a range.
pub fn exact(text: &str, parts: usize) -> Option<&str> {
    let text = text.trim();
    let is_plain =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+_!".contains(&byte));
    let is_open = text.ends_with('+') || text.split(['.', '-']).any(|it| matches!(it, "x" | "X"));
    (is_plain && !is_open && numbers(text).len() >= parts).then_some(text)
}

#[cfg(test)]
mod tests {
    use Ecosystem::{Cargo, Composer, Npm, Pypi, Rubygems};

    use super::*;

    #[test]
    fn each_ecosystem_has_its_own_signs() {
        for (ecosystem, range, inside, outside) in [
            (Cargo, "0.4", "0.4.9", "0.5.0"),
            (Cargo, "1.2", "1.9.0", "1.1.0"),
            (Cargo, ">= 1, < 3", "2.0.0", "3.0.0"),
            (Npm, "^1.2.0 || 3.x", "3.4.0", "2.0.0"),
            (Npm, "~1.2", "1.2.7", "1.3.0"),
            (Composer, "~1.2", "v1.3.0", "2.0.0"),
            (Pypi, "~=1.4.2,!=1.4.5", "1.4.4", "1.4.5"),
            (Pypi, "==2.1.*", "2.1.3", "2.2"),
            (Rubygems, "~> 1.4", "1.9", "2.0"),
        ] {
            assert_eq!(allows(ecosystem, range, inside), Some(true), "{range}");
            assert_eq!(allows(ecosystem, range, outside), Some(false), "{range}");
        }
        assert_eq!(allows(Npm, "latest", "1.0.0"), None);
    }
}
