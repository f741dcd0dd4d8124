//! Withdrawing and purging, each after a preview.

mod preview;
mod receipts;

use hangar_api::forgetting::{Deletion, DeletionAction, DeletionRequest, DeletionTarget};
use hangar_api::refusal::RefusalCode;
use strum::VariantArray;
use yew::prelude::*;

pub use self::preview::{counted, kind_name};
pub use self::receipts::Receipts;
use crate::api::{self, use_action, use_once};
use crate::i18n::t;
use crate::ui::{self, DialogButton, Icon};

#[derive(Clone, PartialEq)]
pub struct Subject {
    pub target: DeletionTarget,
    /// What it says, or what it is.
    pub name: String,
    /// If so, only purging is left.
    pub is_withdrawn: bool,
    /// Whether it may have replaced others, or have been replaced.
    pub has_versions: bool,
}

impl Subject {
    pub fn new(target: DeletionTarget, name: String) -> Self {
        Self { target, name, is_withdrawn: false, has_versions: false }
    }

    fn item(id: &str, text: &str, is_withdrawn: bool) -> Self {
        let target = DeletionTarget::Item { id: id.to_owned(), all_versions: false };
        Self { is_withdrawn, ..Self::new(target, text.to_owned()) }
    }

    pub fn dialog(self) -> Callback<Callback<()>, Html> {
        Callback::from(move |onclose| html! { <Forget subject={self.clone()} {onclose} /> })
    }

    fn bin(self) -> Html {
        let label = t!("forget-label", name = &self.name);
        html! {
            <DialogButton class="button small forget" {label} dialog={self.dialog()}>{Icon::Bin.view()}</DialogButton>
        }
    }

    fn request(&self, action: DeletionAction, all_versions: bool) -> DeletionRequest {
        let target = match self.target.clone() {
            DeletionTarget::Item { id, .. } => DeletionTarget::Item { id, all_versions },
            other => other,
        };
        DeletionRequest { action, target, plan: None }
    }
}

/// For the row of a commitment, a journal entry, a task or a session.
pub fn item_button(id: &str, text: &str, is_withdrawn: bool) -> Html {
    Subject::item(id, text, is_withdrawn).bin()
}

/// For the row of a note or a decision.
pub fn rule_button(id: &str, text: &str, is_withdrawn: bool) -> Html {
    Subject { has_versions: true, ..Subject::item(id, text, is_withdrawn) }.bin()
}

fn verb(action: DeletionAction) -> String {
    match action {
        DeletionAction::Withdraw => t!("withdraw"),
        DeletionAction::Purge => t!("purge"),
    }
}

fn effect(action: DeletionAction) -> String {
    match action {
        DeletionAction::Withdraw => t!("withdraw-effect"),
        DeletionAction::Purge => t!("purge-effect"),
    }
}

#[derive(Properties, PartialEq)]
struct ForgetProps {
    subject: Subject,
    onclose: Callback<()>,
}

#[component]
fn Forget(ForgetProps { subject, onclose }: &ForgetProps) -> Html {
    let chosen = use_state(|| match subject.is_withdrawn {
        true => DeletionAction::Purge,
        false => DeletionAction::Withdraw,
    });
    let all_versions = use_state(|| false);
    let attempt = use_state(|| 0_u32);
    let request = subject.request(*chosen, *all_versions);
    // It does not follow changes: what is confirmed must be what was read.
    let preview =
        use_once((request.clone(), *attempt), |(request, _)| api::preview_deletion(request));
    let deletion = use_action::<Deletion>();

    let plan = preview.ready().and_then(|preview| preview.plan.clone());
    let confirm = plan.map(|plan| {
        let request = DeletionRequest { plan: Some(plan), ..request };
        let (deletion, attempt, onclose) = (deletion.clone(), attempt.clone(), onclose.clone());
        Callback::from(move |_| {
            let (request, attempt, onclose) = (request.clone(), attempt.clone(), onclose.clone());
            deletion.run(async move {
                let is_one_item = matches!(request.target, DeletionTarget::Item { .. });
                let outcome = api::delete(request).await;
                match &outcome {
                    // Its row tells the outcome.
                    Ok(_) if is_one_item => onclose.emit(()),
                    Err(error) if error.is(RefusalCode::StalePlan) => attempt.set(*attempt + 1),
                    _ => {}
                }
                outcome
            });
        })
    });
    if let Some(done) = deletion.outcome() {
        return ui::sheet(t!("forget-title"), onclose.clone(), receipts::done(done, onclose));
    }
    let actions = DeletionAction::VARIANTS.iter().copied();
    let actions =
        actions.filter(|it| !subject.is_withdrawn || *it == DeletionAction::Purge).map(|it| {
            let choose = chosen.setter();
            let choose = Callback::from(move |()| choose.set(it));
            ui::radio("forget", it.into(), verb(it), effect(it), it == *chosen, choose)
        });
    let toggle = {
        let all_versions = all_versions.clone();
        move |_| all_versions.set(!*all_versions)
    };
    let body = html! {
        <>
            <p class="note-text" dir="auto">{&subject.name}</p>
            <fieldset class="options" aria-label={t!("forget-title")}>{for actions}</fieldset>
            if subject.has_versions {
                <label class="note-reach">
                    <input id="forget-versions" type="checkbox" checked={*all_versions} onchange={toggle} />
                    {t!("forget-versions")}
                </label>
            }
            <div id="forget-preview" class="stack" aria-live="polite">
                {ui::settled(&preview, |preview| preview::view(preview, *chosen))}
            </div>
            {ui::inline_error(deletion.error())}
            {ui::final_actions(t!("forget-confirm", verb = verb(*chosen)), true, deletion.is_running(), confirm, onclose)}
        </>
    };
    ui::sheet(t!("forget-title"), onclose.clone(), body)
}
