//! One machine's conversations, newest first.

use std::collections::BTreeSet;
use std::rc::Rc;

use hangar_api::handoff::{
    ConversationList, ConversationSummary, HandoffWish, MAX_LISTED, NewHandoffRequest, StoreProblem,
};
use yew::prelude::*;

use super::{Chosen, silence};
use crate::api::{Remote, use_conversations};
use crate::i18n::{format, t};
use crate::ui::{self, Icon};

const FIRST_LISTED: u32 = 20;
const FURTHER_LISTED: u32 = 60;

#[derive(Properties, PartialEq)]
pub struct ConversationsProps {
    pub machine: String,
    pub project: Option<String>,
    pub search: Option<String>,
    /// The machine is asked again when this changes.
    pub round: u32,
    pub onchoose: Callback<Rc<Chosen>>,
    pub onretry: Callback<()>,
}

/// Give it a key that changes with its question: it keeps the last list while it asks again.
#[component]
pub fn Conversations(props: &ConversationsProps) -> Html {
    let limit = use_state(|| FIRST_LISTED);
    let wanted = NewHandoffRequest {
        machine: props.machine.clone(),
        project: props.project.clone(),
        wish: HandoffWish::List { search: props.search.clone(), limit: Some(*limit) },
    };
    let latest = use_conversations(wanted, props.round);
    let kept = use_mut_ref(|| None);
    if let Remote::Ready(answer) = &latest {
        *kept.borrow_mut() = answer.is_ok().then(|| answer.clone());
    }
    let shown = latest.ready().cloned().or_else(|| kept.borrow().clone());
    let is_busy = latest.ready().is_none();

    // "Show more" may be gone once it is answered, so the first new row takes the focus.
    let first_new = use_mut_ref(|| None::<usize>);
    use_effect_with(is_busy, {
        let first_new = first_new.clone();
        move |is_busy| {
            if !is_busy && let Some(place) = first_new.take() {
                ui::focus(&row_id(place));
            }
        }
    });

    let list = match shown.as_deref() {
        None => return waiting(props),
        Some(Err(cause)) => {
            let cause = silence::view(cause, &props.machine, Some(&props.onretry));
            return ui::card(t!("error-title"), cause);
        }
        Some(Ok(list)) => list,
    };
    let items = distinct(list);
    let more = (!is_busy).then(|| {
        let (limit, count) = (limit.clone(), items.len());
        Callback::from(move |_| {
            *first_new.borrow_mut() = Some(count);
            limit.set((*limit + FURTHER_LISTED).min(MAX_LISTED));
        })
    });
    html! {
        <div class="results" aria-busy={is_busy.to_string()}>
            <div class="store-problems">{for list.problems.iter().map(|it| problem(it, &props.machine))}</div>
            if items.is_empty() {
                {nothing(props)}
            } else {
                <section class="card" aria-label={t!("handoff-conversations")}>
                    <div id="conversations" class="choices">
                        {for items.iter().enumerate().map(|(place, it)| row(it, place, props))}
                    </div>
                </section>
            }
            if list.has_more {
                <div class="load-more">
                    if is_busy || *limit < MAX_LISTED {
                        <button type="button" id="more-conversations" class="button" aria-busy={is_busy.to_string()} onclick={more}>
                            {t!("show-more")}
                        </button>
                    } else {
                        {ui::note(t!("handoff-older", count = MAX_LISTED))}
                    }
                </div>
            }
        </div>
    }
}

/// An agent may keep one conversation in several files, and an id names only one.
fn distinct(list: &ConversationList) -> Vec<&ConversationSummary> {
    let mut seen = BTreeSet::new();
    list.items.iter().filter(|it| seen.insert((it.agent, &it.id))).collect()
}

fn row_id(place: usize) -> String {
    format!("conversation-{place}")
}

fn row(conversation: &ConversationSummary, place: usize, props: &ConversationsProps) -> Html {
    let chosen = Rc::new(Chosen {
        machine: props.machine.clone(),
        project: props.project.clone(),
        conversation: conversation.clone(),
    });
    html! {
        <button
            key={format!("{} {}", conversation.agent, conversation.id)}
            type="button"
            id={row_id(place)}
            aria-haspopup="dialog"
            onclick={props.onchoose.reform(move |_| chosen.clone())}
        >
            <span class={classes!("emblem", conversation.ended_on_limit.then_some("warn"))}>
                {Icon::Chat.view()}
            </span>
            <span class="grow">
                {caption(conversation)}
                if let Some(excerpt) = &conversation.excerpt {
                    <span class="excerpt" dir="auto">{excerpt}</span>
                }
            </span>
        </button>
    }
}

pub fn caption(conversation: &ConversationSummary) -> Html {
    html! {
        <>
            <span class="named">
                <strong>
                    if conversation.title.is_empty() {
                        {t!("handoff-untitled")}
                    } else {
                        <bdi>{&conversation.title}</bdi>
                    }
                </strong>
                if conversation.ended_on_limit {
                    {ui::tag(Some("warn"), t!("handoff-ended-on-limit"))}
                }
                if conversation.is_copy {
                    {ui::tag(None, t!("handoff-is-copy"))}
                }
            </span>
            <span class="note facts">
                <span>{conversation.agent.name()}</span>
                <span>{ui::time(conversation.updated_at)}</span>
                <span>{format::bytes(conversation.bytes)}</span>
            </span>
            {ui::path(&conversation.folder)}
        </>
    }
}

fn waiting(ConversationsProps { machine, search, .. }: &ConversationsProps) -> Html {
    let text = match search {
        Some(_) => t!("handoff-searching", machine = machine),
        None => t!("handoff-asking", machine = machine),
    };
    html! { <>{ui::note(text)}{ui::skeleton("rows", 4)}</> }
}

fn nothing(ConversationsProps { machine, project, search, .. }: &ConversationsProps) -> Html {
    let (title, hint) = match (search, project) {
        (Some(_), _) => (t!("handoff-no-match"), t!("handoff-no-match-hint")),
        (None, Some(_)) => (t!("handoff-none"), t!("handoff-none-in-project", machine = machine)),
        (None, None) => (t!("handoff-none"), t!("handoff-none-hint", machine = machine)),
    };
    html! { <div role="status">{ui::empty(Icon::Chat, title, hint, Html::default())}</div> }
}

fn problem(problem: &StoreProblem, machine: &str) -> Html {
    let (agent, count) = (problem.agent.name(), problem.count);
    html! {
        <p class="callout warn">
            {Icon::Warning.view()}
            <span>
                if problem.is_too_new {
                    {t!("handoff-store-too-new", agent = agent, count = count, machine = machine)}
                } else {
                    {t!("handoff-store-unreadable", agent = agent, count = count)}
                    {ui::untranslated(&problem.error)}
                }
            </span>
        </p>
    }
}
