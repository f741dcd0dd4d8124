//! Predicates in three values: true, false, and unknown where a request does not say.

pub mod syntax;

use hangar_api::checks::{CheckResult, Expectation};
use hangar_api::predicates::{MAX_DEPTH, MAX_LEAVES, Operation, Predicate};

use crate::untrusted::inline;
use crate::visible::visible_line;
use crate::{check, place};

const MAX_LABEL_CHARS: usize = 100;

/// In this order, so that `all` is the least of its children and `any` the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    Unknown,
    True,
}

impl std::ops::Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Unknown => Self::Unknown,
            Self::True => Self::False,
        }
    }
}

/// What a request declares. An empty list declares nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Situation {
    /// The project's slug, and those of the projects that were merged into it.
    pub slugs: Vec<String>,
    pub files: Vec<String>,
    pub operation: Option<Operation>,
    /// The machine's name, and its system if that is known.
    pub machine: Option<String>,
    pub system: Option<String>,
    pub task_kinds: Vec<String>,
}

/// One of a unit's own checks, with its fresh result in the agent's checkout.
#[derive(Debug, Clone, PartialEq)]
pub struct KnownCheck {
    pub number: u32,
    pub is_applicability: bool,
    pub expect: Expectation,
    pub result: CheckResult,
}

const SYSTEMS: [&str; 3] = ["linux", "macos", "windows"];

/// The labels that a task's text gives as `kind:LABEL`.
pub fn task_kinds(task: &str) -> Vec<String> {
    let task = task.to_lowercase();
    let words = task.split(|c: char| !is_in_label(c) && c != ':');
    let labels = words.filter_map(|word| word.strip_prefix("kind:")?.split(':').next());
    labels.filter(|label| !label.is_empty()).map(str::to_owned).collect()
}

fn is_in_label(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}

pub fn evaluate(predicate: &Predicate, situation: &Situation, checks: &[KnownCheck]) -> Truth {
    let children = || predicate.children().iter().map(|it| evaluate(it, situation, checks));
    let told = |holds: Option<bool>| match holds {
        Some(true) => Truth::True,
        Some(false) => Truth::False,
        None => Truth::Unknown,
    };
    let among = |declared: &[String], fits: &dyn Fn(&String) -> bool| {
        told((!declared.is_empty()).then(|| declared.iter().any(fits)))
    };
    match predicate {
        Predicate::All(_) => children().min().unwrap_or(Truth::Unknown),
        Predicate::Any(_) => children().max().unwrap_or(Truth::Unknown),
        Predicate::Not(inner) => !evaluate(inner, situation, checks),
        Predicate::ProjectIs(slug) => among(&situation.slugs, &|known| known == slug),
        Predicate::PathUnder(path) => among(&situation.files, &|file| place::covers(path, file)),
        Predicate::OperationIs(wanted) => told(situation.operation.map(|it| it == *wanted)),
        Predicate::EnvironmentIs(name) => {
            let is_system = SYSTEMS.contains(&&**name);
            let known = if is_system { &situation.system } else { &situation.machine };
            told(known.as_ref().map(|known| known.to_lowercase() == *name))
        }
        Predicate::TaskKindIs(label) => among(&situation.task_kinds, &|known| known == label),
        Predicate::CheckResultIs { check, result } => {
            let found = checks.iter().find(|it| it.number == *check).map(|it| it.result);
            told(found.filter(|it| *it != CheckResult::Unknown).map(|it| it == *result))
        }
    }
}

/// The conditions that keep it unknown. Those in a part that is settled do not matter.
pub fn unsettled<'a>(
    predicate: &'a Predicate,
    situation: &Situation,
    checks: &[KnownCheck],
) -> Vec<&'a Predicate> {
    match evaluate(predicate, situation, checks) {
        Truth::Unknown if predicate.is_leaf() => vec![predicate],
        Truth::Unknown => {
            predicate.children().iter().flat_map(|it| unsettled(it, situation, checks)).collect()
        }
        Truth::True | Truth::False => Vec::new(),
    }
}

/// In English, on one line.
pub fn clause(predicate: &Predicate, checks: &[KnownCheck]) -> String {
    let joined = |word: &str| {
        let part = |child: &Predicate| match child.children().len() {
            0 | 1 if !matches!(child, Predicate::All(_) | Predicate::Any(_)) => {
                clause(child, checks)
            }
            _ => format!("({})", clause(child, checks)),
        };
        predicate.children().iter().map(part).collect::<Vec<_>>().join(word)
    };
    match predicate {
        Predicate::All(_) => joined(" and "),
        Predicate::Any(_) => joined(" or "),
        Predicate::Not(inner) => format!("not ({})", clause(inner, checks)),
        Predicate::ProjectIs(slug) => format!("the project is {}", inline(slug)),
        Predicate::PathUnder(path) => format!("you work under `{}`", inline(path)),
        Predicate::OperationIs(operation) => format!("the operation is {operation}"),
        Predicate::EnvironmentIs(name) if SYSTEMS.contains(&&**name) => {
            format!("the system is {name}")
        }
        Predicate::EnvironmentIs(name) => format!("the machine is {}", inline(name)),
        Predicate::TaskKindIs(label) => format!("the task is of kind:{}", inline(label)),
        Predicate::CheckResultIs { check, result } => {
            match (checks.iter().find(|it| it.number == *check), result) {
                (Some(known), CheckResult::Pass) => check::clause(&known.expect),
                (Some(known), _) => format!("not ({})", check::clause(&known.expect)),
                (None, _) => format!("its check {check} gives {result}"),
            }
        }
    }
}

/// As it is stored, or why it cannot be.
pub fn checked(predicate: Predicate) -> Result<Predicate, String> {
    match (predicate.depth(), predicate.leaves().len()) {
        (depth, _) if depth > MAX_DEPTH => {
            Err(format!("it is {depth} levels deep, and takes at most {MAX_DEPTH}"))
        }
        (_, leaves) if leaves > MAX_LEAVES => {
            Err(format!("it has {leaves} conditions, and takes at most {MAX_LEAVES}"))
        }
        _ => tidy(predicate),
    }
}

fn tidy(predicate: Predicate) -> Result<Predicate, String> {
    let list = |children: Vec<Predicate>| match children.is_empty() {
        true => Err("it has a group without conditions".to_owned()),
        false => children.into_iter().map(tidy).collect(),
    };
    let name = |typed: &str| match visible_line(typed).to_lowercase() {
        name if (1..=MAX_LABEL_CHARS).contains(&name.chars().count()) => Ok(name),
        _ => Err(format!("a name in it takes 1 to {MAX_LABEL_CHARS} characters")),
    };
    Ok(match predicate {
        Predicate::All(children) => Predicate::All(list(children)?),
        Predicate::Any(children) => Predicate::Any(list(children)?),
        Predicate::Not(inner) => Predicate::Not(Box::new(tidy(*inner)?)),
        Predicate::ProjectIs(slug) => Predicate::ProjectIs(name(&slug)?),
        Predicate::EnvironmentIs(typed) => Predicate::EnvironmentIs(name(&typed)?),
        Predicate::PathUnder(path) => {
            let place = place::parse(&path).map_err(|fault| format!("of a path in it, {fault}"))?;
            Predicate::PathUnder(crate::grounds::base(&place).to_owned())
        }
        Predicate::TaskKindIs(typed) => match name(&typed)? {
            label if label.chars().all(is_in_label) => Predicate::TaskKindIs(label),
            _ => return Err("a kind of task takes only letters, digits, `-` and `_`".to_owned()),
        },
        Predicate::CheckResultIs { result: CheckResult::Unknown, .. } => {
            return Err("a check's result in it takes pass or fail".to_owned());
        }
        leaf @ (Predicate::OperationIs(_) | Predicate::CheckResultIs { .. }) => leaf,
    })
}

#[cfg(test)]
mod tests;
