//! When a note or a decision applies, in the form that Hangar evaluates.

mod editor;
mod leaf;
mod tree;

use hangar_api::checks::CheckResult;
use hangar_api::predicates::{Operation, Predicate, Predicates};
use yew::prelude::*;

pub use self::editor::PredicateEditor;
pub use self::tree::Edit;
use crate::i18n::t;
use crate::ui;

pub fn view(Predicates { applies_when, except_when }: &Predicates) -> Html {
    let lines = [(t!("applies-when"), applies_when), (t!("except-when"), except_when)];
    let lines: Vec<_> = (lines.into_iter())
        .filter_map(|(name, predicate)| Some(ui::fact(name, sentence(predicate.as_ref()?).into())))
        .collect();
    html! {
        if !lines.is_empty() {
            <dl class="details parts predicates">{for lines}</dl>
        }
    }
}

pub fn operation_name(operation: Operation) -> String {
    match operation {
        Operation::Read => t!("operation-read"),
        Operation::Edit => t!("operation-edit"),
        Operation::Test => t!("operation-test"),
        Operation::Build => t!("operation-build"),
        Operation::Deploy => t!("operation-deploy"),
        Operation::Review => t!("operation-review"),
        Operation::Other => t!("operation-other"),
    }
}

fn sentence(predicate: &Predicate) -> String {
    let parts = || {
        predicate.children().iter().map(|child| match child.children().len() > 1 {
            true => format!("({})", sentence(child)),
            false => sentence(child),
        })
    };
    let joined = |word: String| parts().collect::<Vec<_>>().join(&format!(" {word} "));
    match predicate {
        Predicate::All(_) => joined(t!("when-and")),
        Predicate::Any(_) => joined(t!("when-or")),
        Predicate::Not(child) => negated(child),
        Predicate::ProjectIs(slug) => t!("when-project", project = slug),
        Predicate::PathUnder(path) => t!("when-path", path = path),
        Predicate::OperationIs(it) => t!("when-operation", operation = operation_name(*it)),
        Predicate::EnvironmentIs(name) => t!("when-environment", name = name),
        Predicate::TaskKindIs(label) => t!("when-task", label = label),
        Predicate::CheckResultIs { check, result: CheckResult::Pass } => {
            t!("when-check-passes", number = *check)
        }
        Predicate::CheckResultIs { check, .. } => t!("when-check-fails", number = *check),
    }
}

fn negated(predicate: &Predicate) -> String {
    match predicate {
        Predicate::ProjectIs(slug) => t!("when-not-project", project = slug),
        Predicate::PathUnder(path) => t!("when-not-path", path = path),
        Predicate::OperationIs(it) => t!("when-not-operation", operation = operation_name(*it)),
        Predicate::EnvironmentIs(name) => t!("when-not-environment", name = name),
        Predicate::TaskKindIs(label) => t!("when-not-task", label = label),
        other => t!("when-not", condition = sentence(other)),
    }
}
