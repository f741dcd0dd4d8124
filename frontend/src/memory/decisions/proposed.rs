//! A decision that a model found, as it waits in the Inbox.

use std::rc::Rc;

use hangar_api::decisions::{Decision, DecisionChange};
use yew::prelude::*;

use super::form::DecisionForm;
use super::parts;
use crate::i18n::t;
use crate::memory::{View, words};
use crate::ui::{self, ActionButton, Avatar, DialogButton};
use crate::{api, finding};

pub fn card(decision: &Rc<Decision>, is_operator: bool) -> Html {
    let approve = ui::change(decision.clone(), async |it: Rc<Decision>| {
        let change = DecisionChange { revision: Some(it.revision), ..DecisionChange::default() };
        api::revise_decision(&it.id, change).await
    });
    let (original, slug) = (decision.clone(), decision.project.as_ref().map(|it| it.slug.clone()));
    let dialog = move |onclose| {
        html! { <DecisionForm slug={slug.clone().unwrap_or_default()} original={original.clone()} {onclose} /> }
    };
    html! {
        <article key={decision.id.as_str()} class="card proposal found-decision" tabindex="-1">
            <header>
                if let Some(project) = &decision.project {
                    <a class="identity grow" href={View::Decisions.address(&project.slug)}>
                        <Avatar name={project.name.clone()} />
                        <strong dir="auto">{&project.name}</strong>
                    </a>
                }
                {ui::tag(None, t!("part-decision"))}
            </header>
            {words(decision.parts.headline())}
            {parts(&decision.parts, |_| true)}
            {finding::provenance(decision.provenance.as_deref())}
            if is_operator {
                <div class="decide">
                    <ActionButton class="button primary approve" change={approve}>{t!("proposal-approve")}</ActionButton>
                    <DialogButton class="button edit" {dialog}>{t!("memory-edit")}</DialogButton>
                    <ActionButton class="button discard" change={ui::change(decision.clone(), api::dismiss_decision)}>
                        {t!("memory-discard")}
                    </ActionButton>
                </div>
            }
        </article>
    }
}
