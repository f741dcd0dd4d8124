//! From a chosen conversation, by way of a dry run, to its handoff.

use std::rc::Rc;

use hangar_api::handoff::{
    Handoff, HandoffForm, HandoffOrder, HandoffTier, HandoffWish, NewHandoffRequest,
};
use yew::html::ChildrenProps;
use yew::prelude::*;

use super::choice::{self, Choice, TURNS_FIELD};
use super::{Chosen, counts, list, outcome, silence};
use crate::api::{self, Relayed, use_action, use_dry_run};
use crate::i18n::t;
use crate::ui::{self, Icon, use_draft};

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub chosen: Rc<Chosen>,
    /// The machine has one more conversation.
    pub oncopied: Callback<()>,
    pub onclose: Callback<()>,
}

impl Chosen {
    fn request(&self, order: HandoffOrder) -> NewHandoffRequest {
        let order = HandoffOrder { id: Some(self.conversation.id.clone()), ..order };
        let (machine, project) = (self.machine.clone(), self.project.clone());
        NewHandoffRequest { machine, project, wish: HandoffWish::Handoff(order) }
    }
}

#[component]
pub fn HandoffDialog(DialogProps { chosen, oncopied, onclose }: &DialogProps) -> Html {
    let source = chosen.conversation.agent;
    let choice = use_draft(|| Choice::away_from(source));
    // With the dry run that it followed, since it says nothing about a later choice.
    let action = use_action::<(HandoffOrder, Relayed<Handoff>)>();
    let order = choice.dry_run();
    let agree = {
        let (choice, action) = (choice.clone(), action.clone());
        let (chosen, oncopied) = (chosen.clone(), oncopied.clone());
        Callback::from(move |seen: HandoffOrder| {
            // A key can come before the last one has been rendered.
            if choice.dry_run().as_ref() != Some(&seen) {
                return;
            }
            let wanted = chosen.request(HandoffOrder { dry_run: false, ..seen.clone() });
            let oncopied = oncopied.clone();
            action.run(async move {
                let done = api::hand_off(&wanted).await;
                if done.as_ref().is_ok_and(|done| done.form == HandoffForm::Copy) {
                    oncopied.emit(());
                }
                Ok((seen, done))
            });
        })
    };
    let compact = choice.edit(|choice, ()| {
        choice.wished_tier = HandoffTier::Compact;
        // The button that was pressed is about to go.
        ui::focus("tier-compact");
    });
    let failure = match action.outcome().map(|it| &**it) {
        Some((seen, Err(cause))) if Some(seen) == order.as_ref() => html! {
            <Failure>
                {silence::view(cause, &chosen.machine, None)}
                if silence::leaves_doubt(cause) {
                    {ui::note(t!("handoff-in-doubt"))}
                }
            </Failure>
        },
        _ => Html::default(),
    };
    let is_busy = action.is_running();
    let step = match action.outcome().map(|it| &it.1) {
        Some(Ok(done)) => outcome::view(done, &chosen.machine, onclose),
        _ => html! {
            <>
                <fieldset class="handoff-fields" disabled={is_busy}>
                    {choice::fields(&choice, source)}
                </fieldset>
                if let Some(order) = order {
                    <DryRun {chosen} {order} {is_busy} {failure} {compact} {agree} {onclose} />
                } else {
                    {ui::final_actions(t!("handoff-do"), false, false, Some(Callback::from(|_| ui::focus(TURNS_FIELD))), onclose)}
                }
            </>
        },
    };
    let body = html! {
        <><div class="handed">{list::caption(&chosen.conversation)}</div>{step}</>
    };
    ui::sheet(t!("task-handoff"), onclose.clone(), body)
}

/// It takes the focus, since on a phone it would appear below the fold.
#[component]
fn Failure(ChildrenProps { children }: &ChildrenProps) -> Html {
    use_effect_with((), |()| ui::focus("handoff-failure"));
    html! { <div id="handoff-failure" tabindex="-1">{children.clone()}</div> }
}

#[derive(Properties, PartialEq)]
struct DryRunProps {
    chosen: Rc<Chosen>,
    order: HandoffOrder,
    is_busy: bool,
    /// Of the handoff that followed.
    failure: Html,
    compact: Callback<()>,
    agree: Callback<HandoffOrder>,
    onclose: Callback<()>,
}

/// Nothing can be agreed to before it has been shown.
#[component]
fn DryRun(props: &DryRunProps) -> Html {
    let round = use_state(|| 0_u32);
    let answer = use_dry_run(props.chosen.request(props.order.clone()), *round);
    let retry = Callback::from(move |()| round.set(round.wrapping_add(1)));
    let foreseen = answer.ready().and_then(|answer| answer.as_ref().as_ref().ok());
    let shown = ui::settled(&answer, |answer| match &**answer {
        Ok(it) if it.form == HandoffForm::SameAgent => {
            ui::callout(None, Icon::Person, t!("handoff-same-about", agent = it.target.name()))
        }
        Ok(it) => counts::view(it, (!props.is_busy).then_some(&props.compact)),
        Err(cause) => silence::view(cause, &props.chosen.machine, Some(&retry)),
    });
    let verb = match foreseen.map(|it| it.form) {
        Some(HandoffForm::SameAgent) => t!("handoff-show-steps"),
        _ => t!("handoff-do"),
    };
    let order = props.order.clone();
    let agree = foreseen.map(|_| props.agree.reform(move |_| order.clone()));
    html! {
        <>
            <div id="dry-run" class="stack" aria-live="polite">{shown}</div>
            {props.failure.clone()}
            {ui::final_actions(verb, false, props.is_busy, agree, &props.onclose)}
        </>
    }
}
