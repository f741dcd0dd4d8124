//! What a note, a decision or a commitment expects of its project's files, and what was found.

mod draft;
mod fields;
mod form;
mod seen;
mod trial;
mod wording;

use std::rc::Rc;

use hangar_api::checks::{Check, CheckList};
use hangar_api::contract::UnitKind;
use yew::prelude::*;

pub use self::draft::{Edit, Expected};
pub use self::fields::ExpectationFields;
use self::form::CheckForm;
pub use self::seen::{latest, state_seen};
pub use self::wording::{expectation, finding, purpose_name};
use crate::access::use_is_operator;
use crate::api::{self, use_checks};
use crate::i18n::{format, t};
use crate::ui::{self, Confirm, DialogButton, Icon};

/// What has the checks.
#[derive(Clone, PartialEq)]
pub struct Unit {
    pub kind: UnitKind,
    pub id: String,
    pub text: String,
    /// The slug of the project in which a check is tried.
    pub project: String,
    pub everywhere: bool,
    /// If not, its checks can only be read.
    pub is_current: bool,
}

/// Opens a unit's checks. It is left out if there are none to read, and none can be added.
pub fn button(unit: Unit, count: u32, is_operator: bool) -> Html {
    if count == 0 && !(is_operator && unit.is_current) {
        return Html::default();
    }
    let unit = Rc::new(unit);
    let dialog = move |onclose| html! { <Checks unit={&unit} {onclose} /> };
    html! {
        <DialogButton class="button small show-checks" {dialog}>
            {t!("checks-title")}
            if count > 0 {
                <span class="figure">{format::number(count)}</span>
            }
        </DialogButton>
    }
}

#[derive(Properties, PartialEq)]
struct ChecksProps {
    unit: Rc<Unit>,
    onclose: Callback<()>,
}

#[component]
fn Checks(ChecksProps { unit, onclose }: &ChecksProps) -> Html {
    let checks = use_checks(Some(unit.id.clone()));
    let can_change = use_is_operator() && unit.is_current;
    let list = ui::loaded(&checks, ui::skeleton("rows", 2), |list| {
        let CheckList { items, awaited } = &**list;
        html! {
            <>
                if items.is_empty() {
                    {ui::blank(t!("checks-none"))}
                } else {
                    <ul class="entries checks">
                        {for items.iter().map(|check| row(check, can_change.then_some(unit)))}
                    </ul>
                }
                if !awaited.is_empty() {
                    <p class="callout awaited">
                        {Icon::Clock.view()}{t!("checks-awaited", paths = format::list(awaited))}
                    </p>
                }
            </>
        }
    });
    let owner = unit.clone();
    let dialog = move |onclose| html! { <CheckForm unit={&owner} {onclose} /> };
    let body = html! {
        <>
            <p class="note-text" dir="auto">{&unit.text}</p>
            {list}
            if can_change {
                <div class="actions">
                    <DialogButton class="button primary add-check" {dialog}>
                        {Icon::Plus.view()}{t!("check-add")}
                    </DialogButton>
                </div>
            }
        </>
    };
    ui::sheet(t!("checks-title"), onclose.clone(), body)
}

/// An item of a `<ul class="entries checks">`. Without `unit`, it is only read.
pub fn row(check: &Check, unit: Option<&Rc<Unit>>) -> Html {
    html! {
        <li key={check.id.as_str()}>
            <div class="grow">
                <p class="facts note">
                    <span>{t!("check-number", number = check.number)}</span>
                    <span>{purpose_name(check.purpose)}</span>
                    if check.automatic {
                        <span>{t!("check-automatic")}</span>
                    }
                </p>
                <p class="expected">{expectation(&check.expect)}</p>
                {latest(&check.latest)}
                if check.muted {
                    <p class="note warn">{t!("check-muted")}</p>
                }
            </div>
            if let Some(unit) = unit {
                {actions(Rc::new(check.clone()), unit.clone())}
            }
        </li>
    }
}

fn actions(check: Rc<Check>, unit: Rc<Unit>) -> Html {
    let (number, edited) = (check.number, check.clone());
    let edit = move |onclose| html! { <CheckForm unit={&unit} check={edited.clone()} {onclose} /> };
    let remove = move |onclose| {
        let change = ui::change(check.id.clone(), api::remove_check);
        html! {
            <Confirm question={t!("check-remove-question")} verb={t!("check-remove")} is_grave=true {change} {onclose}>
                <p>{expectation(&check.expect)}</p>
            </Confirm>
        }
    };
    html! {
        <div class="actions">
            <DialogButton class="button small edit-check" label={t!("check-edit-label", number = number)} dialog={edit}>
                {t!("memory-edit")}
            </DialogButton>
            <DialogButton class="button small remove-check" label={t!("check-remove-label", number = number)} dialog={remove}>
                {t!("check-remove")}
            </DialogButton>
        </div>
    }
}
