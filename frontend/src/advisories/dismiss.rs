//! Setting an advisory aside, for good or for some days.

use std::rc::Rc;

use hangar_api::advisories::{Advisory, NewAdvisoryDismissal, ProjectRef};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::entry::headline;
use crate::api::{self, use_action};
use crate::i18n::t;
use crate::ui::{self, Dialog, Select};

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Dismiss,
    Snooze,
}

impl Manner {
    pub fn verb(self) -> String {
        match self {
            Self::Dismiss => t!("advisory-dismiss"),
            Self::Snooze => t!("snooze"),
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct DismissProps {
    pub advisory: Advisory,
    pub projects: Rc<[ProjectRef]>,
    /// The slug that is chosen at first; without it, all projects.
    pub project: Option<String>,
    pub manner: Manner,
    pub onclose: Callback<()>,
}

#[component]
pub fn Dismiss(props: &DismissProps) -> Html {
    let DismissProps { advisory, projects, manner, onclose, .. } = props;
    let is_snooze = *manner == Manner::Snooze;
    let project = use_state(|| props.project.clone().unwrap_or_default());
    let days = use_state(|| ui::USUAL_SNOOZE_DAYS);
    let reason = use_node_ref();
    let action = use_action::<()>();
    let onsubmit = {
        let wanted = NewAdvisoryDismissal {
            advisory: advisory.id.clone(),
            project: (!project.is_empty()).then(|| (*project).clone()),
            reason: None,
            days: is_snooze.then_some(*days),
        };
        let (reason, action, onclose) = (reason.clone(), action.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let reason = reason.cast::<HtmlInputElement>().map(|field| field.value());
            let request = api::dismiss_advisory(NewAdvisoryDismissal { reason, ..wanted.clone() });
            action.run_then(request, &onclose);
        }
    };
    let mut scopes = vec![(String::new(), t!("dismissal-everywhere"))];
    for ProjectRef { slug, name, .. } in projects.iter() {
        scopes.push((slug.clone(), t!("dismissal-only-in", project = name)));
    }
    let (question, effect, caption) = if is_snooze {
        (
            t!("advisory-snooze-question", id = &advisory.id),
            t!("advisory-snooze-effect"),
            t!("dismissal-reason-optional"),
        )
    } else {
        (
            t!("advisory-dismiss-question", id = &advisory.id),
            t!("advisory-dismiss-effect"),
            t!("dismissal-reason"),
        )
    };
    html! {
        <Dialog class="confirm" label={question.clone()} {onclose}>
            <h2>{question}</h2>
            <p>{effect}</p>
            {headline(advisory)}
            <form class="stack" {onsubmit}>
                {is_snooze.then(|| ui::snooze_length(&days))}
                <label class="field">
                    {caption}
                    <input
                        id="dismiss-reason"
                        class="input"
                        ref={reason}
                        required={!is_snooze}
                        maxlength="400"
                        autocomplete="off"
                        placeholder={t!("dismissal-reason-hint")}
                    />
                </label>
                <div class="field">
                    <label for="dismiss-scope">{t!("dismissal-scope")}</label>
                    <Select
                        id="dismiss-scope"
                        class="input"
                        label={t!("dismissal-scope")}
                        options={scopes}
                        value={(*project).clone()}
                        onchange={move |slug| project.set(slug)}
                    />
                </div>
                {ui::inline_error(action.error())}
                {ui::form_actions(manner.verb(), action.is_running(), onclose)}
            </form>
        </Dialog>
    }
}
