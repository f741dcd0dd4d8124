//! What a project is committed to, which no agent can close.

mod case;
mod form;

use std::rc::Rc;

use hangar_api::commitments::{Commitment, CommitmentQuery, CommitmentState};
use hangar_api::contract::UnitKind;
use yew::prelude::*;

pub use self::case::case_button;
use self::form::CommitmentForm;
use crate::access::use_is_operator;
use crate::api::{self, use_paged, use_remote};
use crate::checks::{self, Unit};
use crate::forgetting;
use crate::i18n::t;
use crate::memory::{View, words};
use crate::navigation::use_parameters;
use crate::project::TabProps;
use crate::ui::{self, Confirm, DialogButton, Filtered, Icon};

#[component]
pub fn Commitments(TabProps { project }: &TabProps) -> Html {
    let slug = project.slug.clone();
    let query = CommitmentQuery { closed: use_parameters().switch("closed"), ..Default::default() };
    let asked = CommitmentQuery { project: Some(slug.clone()), ..query.clone() };
    let paged = use_paged(api::commitments(&asked));
    let is_operator = use_is_operator();
    let none =
        if query.closed.is_some() { t!("commitments-none-closed") } else { t!("commitments-none") };
    let list = Filtered { path: View::Commitments.address(&slug), query };
    let dialog = move |onclose| html! { <CommitmentForm project={slug.clone()} {onclose} /> };

    let commitments = ui::loaded(&paged.list, ui::skeleton("rows", 3), |list| match list.total {
        0 => ui::empty(Icon::Check, none, t!("commitments-about"), html! {}),
        _ => html! {
            <div class="card">
                <ul class="entries memory-rows commitments">{for list.items.iter().map(|it| row(it, is_operator))}</ul>
            </div>
        },
    });
    html! {
        <>
            <div class="toolbar">
                <div class="chips">
                    {list.choice(t!("commitments-open"), None, |query| &mut query.closed)}
                    {list.choice(t!("commitments-closed"), Some(true), |query| &mut query.closed)}
                </div>
                if is_operator {
                    <DialogButton class="button primary write-commitment" {dialog}>
                        {Icon::Plus.view()}{t!("commitment-write")}
                    </DialogButton>
                }
            </div>
            {commitments}
            {ui::load_more(&paged)}
        </>
    }
}

fn state_tag(commitment: &Commitment) -> Html {
    let (tone, name) = match commitment.state {
        CommitmentState::Open => (None, t!("commitment-open")),
        CommitmentState::Fulfilled if commitment.by_criteria => {
            (Some("good"), t!("commitment-fulfilled-by-checks"))
        }
        CommitmentState::Fulfilled => (Some("good"), t!("commitment-fulfilled")),
        CommitmentState::Cancelled => (None, t!("commitment-cancelled")),
        CommitmentState::Withdrawn => (None, t!("commitment-withdrawn")),
        CommitmentState::Purged => (None, t!("commitment-purged")),
        CommitmentState::Other => (None, t!("unknown")),
    };
    html! { <span class={classes!("tag", "standing", tone)}>{name}</span> }
}

/// Its words, its state, and what its checks last saw.
fn summary(commitment: &Commitment) -> Html {
    html! {
        <>
            {words(&commitment.text)}
            if commitment.conditions.is_some() || commitment.follows.is_some() {
                <dl class="details parts">
                    if let Some(conditions) = &commitment.conditions {
                        {ui::fact(t!("part-conditions"), html! { <p dir="auto">{conditions}</p> })}
                    }
                    if let Some(id) = &commitment.follows {
                        {ui::fact(t!("commitment-follows"), html! { <CommitmentText id={id.clone()} /> })}
                    }
                </dl>
            }
            <div class="named">
                {state_tag(commitment)}
                <span class="note">{ui::time(commitment.changed_at)}</span>
            </div>
            if commitment.unverified {
                {ui::callout(Some("bad"), Icon::Warning, t!("commitment-unverified"))}
            }
            if !commitment.checks.is_empty() {
                <ul class="entries checks inset">{for commitment.checks.iter().map(|it| checks::row(it, None))}</ul>
            }
        </>
    }
}

fn row(commitment: &Rc<Commitment>, is_operator: bool) -> Html {
    let Commitment { id, state, project, .. } = &**commitment;
    let is_open = *state == CommitmentState::Open;
    let is_forgotten = matches!(state, CommitmentState::Withdrawn | CommitmentState::Purged);
    let unit = Unit {
        kind: UnitKind::Commitment,
        id: id.clone(),
        text: commitment.text.clone(),
        project: project.slug.clone(),
        everywhere: false,
        is_current: true,
    };
    let dialog = |view: fn(Rc<Commitment>, Callback<()>) -> Html| {
        let commitment = commitment.clone();
        Callback::from(move |onclose| view(commitment.clone(), onclose))
    };
    html! {
        <li key={id.as_str()}>
            <div class="grow">{summary(commitment)}</div>
            <div class="actions">
                if is_operator && is_open {
                    <DialogButton class="button small fulfil" dialog={dialog(fulfil)}>{t!("commitment-fulfil")}</DialogButton>
                    <DialogButton class="button small call-off" dialog={dialog(cancel)}>{t!("commitment-cancel")}</DialogButton>
                    {checks::button(unit, 0, true)}
                }
                if is_operator && !is_forgotten {
                    <DialogButton class="button small follow-up" dialog={dialog(follow_up)}>
                        {t!("commitment-follow-up")}
                    </DialogButton>
                }
                if let Some(task) = &commitment.task {
                    {case_button(task, t!("commitment-see-case"))}
                }
                if is_operator && *state != CommitmentState::Purged {
                    {forgetting::item_button(id, &commitment.text, is_forgotten)}
                }
            </div>
        </li>
    }
}

fn follow_up(follows: Rc<Commitment>, onclose: Callback<()>) -> Html {
    html! { <CommitmentForm project={follows.project.slug.clone()} follows={follows.clone()} {onclose} /> }
}

fn fulfil(commitment: Rc<Commitment>, onclose: Callback<()>) -> Html {
    let change = ui::change(commitment.clone(), api::fulfil_commitment);
    html! {
        <Confirm question={t!("commitment-fulfil-question")} verb={t!("commitment-fulfil")} {change} {onclose}>
            <p>{t!("commitment-close-effect")}</p>
            {words(&commitment.text)}
        </Confirm>
    }
}

fn cancel(commitment: Rc<Commitment>, onclose: Callback<()>) -> Html {
    let change = ui::change(commitment.clone(), api::cancel_commitment);
    html! {
        <Confirm question={t!("commitment-cancel-question")} verb={t!("commitment-cancel")} is_grave=true {change} {onclose}>
            <p>{t!("commitment-close-effect")}</p>
            {words(&commitment.text)}
        </Confirm>
    }
}

#[derive(Properties, PartialEq)]
pub struct TextProps {
    pub id: AttrValue,
}

#[component]
pub fn CommitmentText(TextProps { id }: &TextProps) -> Html {
    let found = use_remote(api::commitment(id));
    found.ready().map_or_else(|| ui::path(id), |it| crate::memory::or_purged(&it.text))
}
