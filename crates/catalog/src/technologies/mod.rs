//! The technologies that Hangar recognises, as rows of data.

mod databases;
mod frameworks;
mod languages;
mod models;
mod platforms;
mod rule;
mod servers;
mod tools;

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use hangar_api::stack::{Category, Target, TargetKind, Technology};

pub use self::rule::{Clue, Example, Rule, Signal};

/// The confidence from which a technology is shown.
pub const THRESHOLD: f64 = 0.5;

const TABLES: &[&[Rule]] = &[
    frameworks::RULES,
    servers::RULES,
    languages::RULES,
    databases::RULES,
    models::RULES,
    platforms::RULES,
    tools::RULES,
];

/// Within a kind, those that say most about a project come first.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    TABLES.iter().copied().flatten()
}

pub fn find(id: &str) -> Option<&'static Rule> {
    static BY_ID: LazyLock<HashMap<&str, &Rule>> =
        LazyLock::new(|| all().map(|rule| (rule.id, rule)).collect());
    BY_ID.get(id).copied()
}

/// Never empty: a project that is in no other category is in `Other`.
pub fn categories(technologies: &[Technology], targets: &[Target]) -> Vec<Category> {
    let rules = technologies.iter().filter_map(|technology| find(&technology.id));
    let mut found: BTreeSet<Category> = rules.flat_map(|rule| rule.categories).copied().collect();
    found.extend(
        targets.iter().any(|target| target.kind == TargetKind::Cli).then_some(Category::Tools),
    );
    if found.is_empty() { vec![Category::Other] } else { found.into_iter().collect() }
}

#[cfg(test)]
pub(crate) fn named(ids: &str) -> Vec<Technology> {
    let technology = |rule: &Rule| Technology {
        id: rule.id.to_owned(),
        name: rule.name.to_owned(),
        kind: rule.kind,
        version: None,
        confidence: 1.0,
        evidence: Vec::new(),
    };
    ids.split_whitespace().map(|id| technology(find(id).unwrap())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_well_formed_and_lead_back_to_their_rule() {
        for rule in all() {
            let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
            assert!(rule.id.chars().all(is_allowed), "{}", rule.id);
            assert_eq!(find(rule.id).unwrap().name, rule.name);
            assert!(rule.hides.iter().all(|id| find(id).is_some()), "{}", rule.id);
            assert!(rule.signals.iter().all(|it| (0.05..=0.95).contains(&it.weight)));
        }
    }

    #[test]
    fn categories_overlap_and_some_technologies_imply_none() {
        use Category::*;
        assert_eq!(categories(&named("openai nextjs postgresql"), &[]), [Web, Backend, Ai]);
        assert_eq!(categories(&named("sqlite github-actions rust"), &[]), [Other]);
        let cli = Target { kind: TargetKind::Cli, source: "Cargo.toml".into() };
        assert_eq!(categories(&named("rust"), &[cli]), [Category::Tools]);
    }
}
