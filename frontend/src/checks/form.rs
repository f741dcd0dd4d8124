//! Adds a check, or changes one.

use std::rc::Rc;

use hangar_api::checks::{Check, CheckChange, CheckPurpose, NewCheck};
use hangar_api::contract::UnitKind;
use yew::prelude::*;

use super::wording::{purpose_effect, purpose_name};
use super::{Edit, ExpectationFields, Expected, Unit};
use crate::api::{self, ApiError, use_action};
use crate::i18n::t;
use crate::ui::{self, use_draft};

/// Those that the server takes for it, the usual one first.
fn purposes(unit: &Unit) -> &'static [CheckPurpose] {
    use CheckPurpose::{Applicability, Completion, Grounds, Violation};
    match unit.kind {
        UnitKind::Commitment => &[Completion, Grounds, Violation, Applicability],
        _ if unit.everywhere => &[Violation, Applicability],
        _ => &[Grounds, Violation, Applicability],
    }
}

#[derive(Clone)]
struct Written {
    purpose: CheckPurpose,
    expected: Expected,
}

impl Written {
    async fn send(self, unit: Rc<Unit>, original: Option<Rc<Check>>) -> Result<Check, ApiError> {
        let (purpose, expect) = (self.purpose, self.expected.expectation());
        let Some(original) = original else {
            return api::add_check(&unit.id, NewCheck { purpose, expect }).await;
        };
        let (revision, purpose, expect) = (Some(original.revision), Some(purpose), Some(expect));
        api::change_check(&original.id, CheckChange { revision, purpose, expect }).await
    }
}

#[derive(Properties, PartialEq)]
pub struct CheckFormProps {
    pub unit: Rc<Unit>,
    #[prop_or_default]
    pub check: Option<Rc<Check>>,
    pub onclose: Callback<()>,
}

#[component]
pub fn CheckForm(CheckFormProps { unit, check, onclose }: &CheckFormProps) -> Html {
    // As it was when the form opened: that is the revision which the owner saw.
    let original = use_state(|| check.clone());
    let draft = use_draft(|| match check {
        Some(check) => Written { purpose: check.purpose, expected: Expected::of(&check.expect) },
        None => Written { purpose: purposes(unit)[0], expected: Expected::default() },
    });
    let action = use_action::<()>();
    use_effect_with((), |()| ui::focus("check-kind"));
    let onsubmit = {
        let (draft, action, unit) = (draft.clone(), action.clone(), unit.clone());
        let (original, onclose) = ((*original).clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let request = (*draft).clone().send(unit.clone(), original.clone());
            action.run_then(request, &onclose);
        }
    };
    let purposes = purposes(unit).iter().map(|&purpose| {
        let (name, effect) = (purpose_name(purpose), purpose_effect(purpose, unit.kind));
        let choose = draft.edit(move |draft, ()| draft.purpose = purpose);
        ui::radio("purpose", purpose.into(), name, effect, purpose == draft.purpose, choose)
    });
    let form = html! {
        <form class="stack note-form check-form" {onsubmit}>
            <ExpectationFields
                id="check"
                project={unit.project.clone()}
                draft={draft.expected.clone()}
                error={action.error().cloned()}
                onedit={draft.edit(|draft, edit: Edit| edit(&mut draft.expected))}
            />
            <fieldset class="options">
                <legend>{t!("check-purpose")}</legend>
                {for purposes}
            </fieldset>
            {ui::inline_error(action.error())}
            {ui::form_actions(t!("save"), action.is_running(), onclose)}
        </form>
    };
    let title = if original.is_some() { t!("check-edit") } else { t!("check-add") };
    ui::sheet(title, onclose.clone(), form)
}
