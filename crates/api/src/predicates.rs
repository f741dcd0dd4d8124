//! Predicates: when a unit applies, in a form that Hangar can evaluate.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::checks::CheckResult;

/// A lone condition has depth 1.
pub const MAX_DEPTH: usize = 4;
pub const MAX_LEAVES: usize = 20;

words! {
    /// What an agent is about to do.
    pub enum Operation {
        Read,
        Edit,
        Test,
        Build,
        Deploy,
        Review,
        Other,
    }
}

/// True, false or, where a request does not declare what it asks about, unknown.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schema(no_recursion)]
pub enum Predicate {
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
    Not(Box<Predicate>),
    /// A slug.
    ProjectIs(String),
    /// One of the files that the agent works on is this path, or below it.
    PathUnder(String),
    OperationIs(Operation),
    /// The agent's machine has this name, or runs `linux`, `macos` or `windows`.
    EnvironmentIs(String),
    /// The task's text holds `kind:` and this label.
    TaskKindIs(String),
    /// The unit's own check of this number, in the agent's checkout. Only `pass` or `fail`.
    CheckResultIs {
        check: u32,
        result: CheckResult,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Predicates {
    /// If it is false, the unit is left out.
    pub applies_when: Option<Predicate>,
    /// If it is true, the unit is left out.
    pub except_when: Option<Predicate>,
}

impl Predicate {
    pub fn children(&self) -> &[Self] {
        match self {
            Self::All(children) | Self::Any(children) => children,
            Self::Not(child) => std::slice::from_ref(child),
            _ => &[],
        }
    }

    pub fn is_leaf(&self) -> bool {
        !matches!(self, Self::All(_) | Self::Any(_) | Self::Not(_))
    }

    pub fn leaves(&self) -> Vec<&Self> {
        match self.is_leaf() {
            true => vec![self],
            false => self.children().iter().flat_map(Self::leaves).collect(),
        }
    }

    pub fn depth(&self) -> usize {
        1 + self.children().iter().map(Self::depth).max().unwrap_or(0)
    }
}

impl Predicates {
    pub fn is_empty(&self) -> bool {
        self.applies_when.is_none() && self.except_when.is_none()
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Predicate> {
        self.applies_when.iter().chain(&self.except_when).flat_map(Predicate::leaves)
    }

    /// The numbers of the checks that they name.
    pub fn checks(&self) -> impl Iterator<Item = u32> {
        self.leaves().filter_map(|leaf| match leaf {
            Predicate::CheckResultIs { check, .. } => Some(*check),
            _ => None,
        })
    }
}
