//! The changes that the editor makes to a tree of conditions.

use hangar_api::checks::CheckResult;
use hangar_api::predicates::{MAX_DEPTH, MAX_LEAVES, Operation, Predicate, Predicates};
use strum::{Display, EnumString, VariantArray};

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Path,
    Operation,
    Environment,
    Task,
    Project,
    Check,
    All,
    Any,
    Not,
}

impl Kind {
    pub fn of(predicate: &Predicate) -> Self {
        match predicate {
            Predicate::All(_) => Self::All,
            Predicate::Any(_) => Self::Any,
            Predicate::Not(_) => Self::Not,
            Predicate::ProjectIs(_) => Self::Project,
            Predicate::PathUnder(_) => Self::Path,
            Predicate::OperationIs(_) => Self::Operation,
            Predicate::EnvironmentIs(_) => Self::Environment,
            Predicate::TaskKindIs(_) => Self::Task,
            Predicate::CheckResultIs { .. } => Self::Check,
        }
    }

    /// A group takes in what it replaces, so that nothing typed is lost.
    pub fn in_place_of(self, old: &Predicate, project: &str, check: u32) -> Predicate {
        let members = if old.is_leaf() { vec![old.clone()] } else { old.children().to_vec() };
        match self {
            _ if self == Self::of(old) => old.clone(),
            Self::All => Predicate::All(members),
            Self::Any => Predicate::Any(members),
            Self::Not => Predicate::Not(Box::new(old.clone())),
            Self::Project => Predicate::ProjectIs(project.to_owned()),
            Self::Path => blank(),
            Self::Operation => Predicate::OperationIs(Operation::Edit),
            Self::Environment => Predicate::EnvironmentIs(String::new()),
            Self::Task => Predicate::TaskKindIs(String::new()),
            Self::Check => Predicate::CheckResultIs { check, result: CheckResult::Pass },
        }
    }
}

fn blank() -> Predicate {
    Predicate::PathUnder(String::new())
}

#[derive(Debug, Clone, Copy, PartialEq, Display)]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    Applies,
    Except,
}

/// A condition's side, and which child leads to it at each level.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub side: Side,
    pub trail: Vec<usize>,
}

impl Place {
    pub fn child(&self, index: usize) -> Self {
        Self { side: self.side, trail: [&self.trail[..], &[index]].concat() }
    }

    pub fn id(&self) -> String {
        self.trail.iter().fold(self.side.to_string(), |id, index| format!("{id}-{index}"))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    Set(Predicate),
    /// Adds a condition to a group, or beside one that stands alone.
    Add,
    Remove,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Edit(pub Place, pub Change);

impl Edit {
    pub fn apply(self, predicates: &mut Predicates) {
        let Self(Place { side, trail }, change) = self;
        let root = match side {
            Side::Applies => &mut predicates.applies_when,
            Side::Except => &mut predicates.except_when,
        };
        *root = match root.take() {
            Some(tree) => changed(tree, &trail, change, side),
            None => (change == Change::Add).then(blank),
        };
    }

    /// Whether the server would take a tree of the size that it leaves.
    pub fn fits(&self, predicates: &Predicates) -> bool {
        let mut after = predicates.clone();
        self.clone().apply(&mut after);
        (after.applies_when.iter().chain(&after.except_when))
            .all(|tree| tree.depth() <= MAX_DEPTH && tree.leaves().len() <= MAX_LEAVES)
    }
}

/// A group goes with its last condition.
fn changed(node: Predicate, trail: &[usize], change: Change, side: Side) -> Option<Predicate> {
    let (kind, mut members) = (Kind::of(&node), node.children().to_vec());
    match (trail.split_first(), change) {
        (Some((&index, deeper)), change) if index < members.len() => {
            let member = changed(members.remove(index), deeper, change, side);
            members.splice(index..index, member);
        }
        (Some(_), _) => return Some(node),
        (None, Change::Set(other)) => return Some(other),
        (None, Change::Remove) => return None,
        (None, Change::Add) if matches!(kind, Kind::All | Kind::Any) => members.push(blank()),
        (None, Change::Add) if side == Side::Applies => {
            return Some(Predicate::All(vec![node, blank()]));
        }
        (None, Change::Add) => return Some(Predicate::Any(vec![node, blank()])),
    }
    match kind {
        _ if members.is_empty() => None,
        Kind::All => Some(Predicate::All(members)),
        Kind::Any => Some(Predicate::Any(members)),
        _ => members.pop().map(|only| Predicate::Not(Box::new(only))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(trail: &[usize], change: Change) -> Edit {
        Edit(Place { side: Side::Applies, trail: trail.to_vec() }, change)
    }

    #[test]
    fn a_second_condition_makes_a_group_which_goes_with_the_last() {
        let mut tree = Predicates::default();
        let negated = Predicate::Not(Box::new(blank()));
        for edit in [at(&[], Change::Add), at(&[], Change::Add), at(&[1], Change::Set(negated))] {
            edit.apply(&mut tree);
        }
        at(&[1, 0], Change::Remove).apply(&mut tree);
        assert_eq!(tree.applies_when, Some(Predicate::All(vec![blank()])));
        at(&[7], Change::Remove).apply(&mut tree);
        at(&[0], Change::Remove).apply(&mut tree);
        assert!(tree.is_empty());
    }

    #[test]
    fn a_tree_grows_only_to_its_limits() {
        let mut tree = Predicates::default();
        while at(&[], Change::Add).fits(&tree) {
            at(&[], Change::Add).apply(&mut tree);
        }
        assert_eq!(tree.leaves().count(), MAX_LEAVES);
        let nested = |depth| (1..depth).fold(blank(), |inner, _| Predicate::Any(vec![inner]));
        assert!(at(&[0], Change::Set(nested(MAX_DEPTH - 1))).fits(&tree));
        assert!(!at(&[0], Change::Set(nested(MAX_DEPTH))).fits(&tree));
    }
}
