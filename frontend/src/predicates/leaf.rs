//! The control in which one condition gets its value.

use hangar_api::checks::{Check, CheckResult};
use hangar_api::predicates::{Operation, Predicate};
use strum::VariantArray;
use yew::prelude::*;

use super::operation_name;
use crate::checks::expectation;
use crate::i18n::t;
use crate::project::use_project_names;
use crate::shell::use_portfolio;
use crate::ui;

const SYSTEMS: [&str; 3] = ["linux", "macos", "windows"];

pub fn value(
    leaf: &Predicate,
    id: String,
    label: String,
    checks: &[Check],
    set: Callback<Predicate>,
) -> Html {
    let typed = |text: &str, example: &'static str, make: fn(String) -> Predicate| {
        let has_hints = matches!(leaf, Predicate::EnvironmentIs(_));
        let hints = format!("{id}-hints");
        html! {
            <>
                <input
                    id={id.clone()}
                    class="input literal"
                    aria-label={label.clone()}
                    placeholder={example}
                    list={has_hints.then(|| hints.clone())}
                    required=true
                    autocomplete="off"
                    autocapitalize="none"
                    spellcheck="false"
                    value={text.to_owned()}
                    oninput={set.reform(make).reform(ui::typed_text)}
                />
                if has_hints {
                    <Environments id={hints} />
                }
            </>
        }
    };
    let control = match leaf {
        Predicate::All(_) | Predicate::Any(_) | Predicate::Not(_) => return Html::default(),
        Predicate::PathUnder(path) => typed(path, "src/api", Predicate::PathUnder),
        Predicate::EnvironmentIs(name) => typed(name, "linux", Predicate::EnvironmentIs),
        Predicate::TaskKindIs(kind) => typed(kind, "bugfix", Predicate::TaskKindIs),
        Predicate::OperationIs(chosen) => {
            let options = Operation::VARIANTS.iter().map(|it| (*it, operation_name(*it)));
            ui::menu(id, label, options, *chosen, set.reform(Predicate::OperationIs))
        }
        Predicate::ProjectIs(slug) => html! {
            <Projects {id} {label} chosen={slug.clone()} onchange={set.reform(Predicate::ProjectIs)} />
        },
        &Predicate::CheckResultIs { check, result } => {
            let name = |it: &Check| format!("{}. {}", it.number, expectation(&it.expect));
            let numbers = checks.iter().map(|it| (it.number, name(it)));
            let results =
                [(CheckResult::Pass, t!("check-passes")), (CheckResult::Fail, t!("check-fails"))];
            let set_check = set.reform(move |check| Predicate::CheckResultIs { check, result });
            let set_result = set.reform(move |result| Predicate::CheckResultIs { check, result });
            html! {
                <>
                    {ui::menu(id.clone(), label, numbers, check, set_check)}
                    {ui::menu(format!("{id}-result"), t!("condition-result"), results, result, set_result)}
                </>
            }
        }
    };
    html! { <div class="value">{control}</div> }
}

#[derive(Properties, PartialEq)]
struct EnvironmentsProps {
    id: AttrValue,
}

#[component]
fn Environments(EnvironmentsProps { id }: &EnvironmentsProps) -> Html {
    let portfolio = use_portfolio();
    let machines = portfolio.machine_list().iter().map(|machine| machine.name.as_str());
    html! {
        <datalist {id}>
            for name in SYSTEMS.into_iter().chain(machines) {
                <option value={name.to_owned()} />
            }
        </datalist>
    }
}

#[derive(Properties, PartialEq)]
struct ProjectsProps {
    id: String,
    label: String,
    chosen: String,
    onchange: Callback<String>,
}

#[component]
fn Projects(ProjectsProps { id, label, chosen, onchange }: &ProjectsProps) -> Html {
    let options = use_project_names();
    ui::menu(id.clone(), label.clone(), options, chosen.clone(), onchange.clone())
}
