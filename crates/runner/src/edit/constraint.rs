//! A constraint with its own operators, and a new version.

use std::sync::LazyLock;

use hangar_api::dependencies::Ecosystem;
use hangar_api::runs::Upgrade;
use hangar_catalog::upgrade::reaches;
use regex::{Captures, Regex};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// That version alone. It is locked first, or a range would take the newest that fits.
    Exact,
    /// As the project wrote it.
    Kept,
    /// The same, where no lockfile holds the version: no constraint at all becomes a floor.
    KeptWithoutLock,
}

static CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    crate::pattern(
        r"(\^|~=|~|>=|>|<=|<|===|==|=|!=)?(\s*v?)(\d[0-9A-Za-z.*+!]*(?:-[0-9A-Za-z.+-]+)?)",
    )
});

pub fn raised(old: &str, upgrade: &Upgrade, is_npm_like: bool, aim: Aim) -> String {
    let Upgrade { ecosystem, to, .. } = upgrade;
    let is_pep = *ecosystem == Ecosystem::Pypi && !is_npm_like;
    // A workspace's member that is ahead is not taken back.
    let floors = CLAUSE.captures_iter(old).filter(|it| !matches!(operator(it), "<" | "<=" | "!="));
    if floors.map(|it| reaches(*ecosystem, to, &padded(&it[3]))).reduce(|a, b| a || b)
        == Some(false)
    {
        return old.to_owned();
    }
    match aim {
        Aim::Exact if is_pep => format!("=={to}"),
        Aim::Exact if *ecosystem == Ecosystem::Cargo => format!("={to}"),
        Aim::Exact => to.clone(),
        Aim::KeptWithoutLock if is_pep && old.is_empty() => format!(">={to}"),
        _ if old.contains("||") || old.contains(" - ") => format!("^{to}"),
        _ => {
            CLAUSE.replace_all(old, |clause: &Captures| raised_clause(clause, upgrade)).into_owned()
        }
    }
}

fn operator<'a>(clause: &Captures<'a>) -> &'a str {
    clause.get(1).map_or("", |it| it.as_str())
}

fn raised_clause(clause: &Captures, Upgrade { ecosystem, to, .. }: &Upgrade) -> String {
    let (operator, space, version) = (operator(clause), &clause[2], &clause[3]);
    let ours = || to.split(['.', '-', '+']);
    match operator {
        "<" if !reaches(*ecosystem, to, &padded(version)) => clause[0].to_owned(),
        "<=" if reaches(*ecosystem, &padded(version), to) => clause[0].to_owned(),
        "!=" => clause[0].to_owned(),
        "<=" => format!("<={space}{to}"),
        // Up to the next breaking release, in as many parts as before.
        "<" => {
            let number = |at| ours().nth(at).and_then(|part| part.parse::<u64>().ok()).unwrap_or(0);
            let mut parts = match number(0) {
                0 => vec![0, number(1).saturating_add(1)],
                major => vec![major.saturating_add(1)],
            };
            parts.resize(version.split('.').count().min(3).max(parts.len()), 0);
            format!("<{space}{}", Vec::from_iter(parts.iter().map(u64::to_string)).join("."))
        }
        ">" => format!(">={space}{to}"),
        _ if version.split('.').any(is_wildcard) => {
            let parts = version.split('.').zip(ours().chain(["0"; 3]));
            let parts = parts.map(|(old, new)| if is_wildcard(old) { old } else { new });
            format!("{operator}{space}{}", Vec::from_iter(parts).join("."))
        }
        _ => format!("{operator}{space}{to}"),
    }
}

fn is_wildcard(part: &str) -> bool {
    matches!(part, "*" | "x" | "X")
}

/// The least version that a partial one stands for.
fn padded(version: &str) -> String {
    let mut parts =
        Vec::from_iter(version.split('.').map(|part| if is_wildcard(part) { "0" } else { part }));
    parts.resize(parts.len().max(3), "0");
    parts.join(".")
}
