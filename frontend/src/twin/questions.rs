//! What agents asked, with drafts for the owner to grade, and the Lab.

use hangar_api::questions::{Question, QuestionState, Rehearsal};
use hangar_api::twin::AskFigures;
use yew::prelude::*;

use super::project_field::ProjectField;
use super::{Awaited, priced};
use crate::access::use_is_operator;
use crate::api::{self, use_action, use_paged};
use crate::finding::cost_tag;
use crate::i18n::{format, t};
use crate::memory::{agent_name, or_purged, words};
use crate::ui::{self, ActionButton, Icon, use_draft};

#[derive(Properties, PartialEq)]
pub struct AskedProps {
    pub figures: AskFigures,
}

#[component]
pub fn Asked(AskedProps { figures }: &AskedProps) -> Html {
    let share = |share: Option<f64>, part: u32, whole: u32| match share {
        Some(share) => {
            html! { <>{format::percent(share)}{" "}<span class="note">{t!("twin-share", part = part, whole = whole)}</span></> }
        }
        None => ui::unknown(),
    };
    let answered = figures.drafted.saturating_add(figures.abstained);
    html! {
        <>
            <p>{t!("twin-questions-about")}</p>
            <dl class="card totals" id="ask-figures">
                {ui::fact(t!("twin-coverage"), share(figures.coverage, figures.drafted, answered))}
                {ui::fact(t!("twin-fidelity"), share(figures.fidelity, figures.agreed, figures.graded))}
            </dl>
            <List rehearsed=false />
        </>
    }
}

#[component]
pub fn Lab() -> Html {
    let draft = use_draft(|| (String::new(), String::new()));
    let action = use_action::<()>();
    let onsubmit = {
        let (draft, action) = (draft.clone(), action.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let ((question, project), clear) =
                ((*draft).clone(), draft.edit(|draft, ()| draft.0.clear()));
            let request = api::twin::rehearse(Rehearsal {
                question,
                project: Some(project).filter(|it| !it.is_empty()),
            });
            action.run_then(request, &clear);
        }
    };
    let ask = html! { <button type="submit" class="button primary" aria-busy={action.is_running().to_string()}>{t!("twin-ask")}</button> };
    let is_operator = use_is_operator();
    html! {
        <>
            <p>{t!("twin-lab-about")}</p>
            if is_operator {
                <form class="card stack" {onsubmit}>
                    <label class="field">
                        {t!("twin-question")}
                        <input
                            id="lab-question"
                            class="input"
                            dir="auto"
                            required=true
                            autocomplete="off"
                            placeholder={t!("twin-question-hint")}
                            value={draft.0.clone()}
                            oninput={draft.typed(|draft, it| draft.0 = it)}
                        />
                    </label>
                    <ProjectField id="lab-project" value={draft.1.clone()} onchange={draft.edit(|draft, it| draft.1 = it)} />
                    {ui::inline_error(action.error())}
                    {priced(ask, true)}
                </form>
            }
            <List rehearsed=true />
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ListProps {
    rehearsed: bool,
}

#[component]
fn List(ListProps { rehearsed }: &ListProps) -> Html {
    let (paged, is_operator) = (use_paged(api::twin::questions(*rehearsed)), use_is_operator());
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 2), |list| match list.total {
        0 if *rehearsed => Html::default(),
        0 => ui::empty(
            Icon::Question,
            t!("twin-no-question"),
            t!("twin-no-question-about"),
            Html::default(),
        ),
        _ => {
            html! { <div class="card"><ul class="entries memory-rows questions">{for list.items.iter().map(|it| row(it, is_operator))}</ul></div> }
        }
    });
    html! { <>{list}{ui::load_more(&paged)}</> }
}

fn row(it: &Question, is_operator: bool) -> Html {
    let grade = |class: &'static str, name: String, agreed: bool| {
        let (change, is_pressed) =
            (ui::change((it.id.clone(), agreed), api::twin::grade), it.agreed == Some(agreed));
        let class = classes!("button", "small", class, is_pressed.then_some("primary"));
        html! { <ActionButton {class} {is_pressed} {change}>{name}</ActionButton> }
    };
    let answer = match (it.state, &it.draft) {
        (QuestionState::Waiting, _) => html! { <Awaited job={it.job} /> },
        (QuestionState::Abstained, _) => ui::note(t!("twin-abstained")),
        (QuestionState::Drafted, draft) => html! {
            <div class="similar">
                {ui::note(t!("twin-draft-by", model = it.model.as_deref().unwrap_or_default()))}
                <p class="draft" dir="auto">{or_purged(draft.as_deref().unwrap_or_default())}</p>
                for rule in &it.citations {
                    <p class="note" dir="auto">{t!("twin-going-by", text = &rule.text)}</p>
                }
            </div>
        },
    };
    html! {
        <li key={it.id.as_str()}>
            <div class="grow">
                {words(&it.text)}
                <p class="facts note">
                    {it.asked_by.as_ref().map(|agent| html! { <span>{agent_name(agent)}</span> })}
                    {it.project.as_ref().map(|project| html! { <bdi>{&project.name}</bdi> })}
                    <span>{ui::time(it.at)}</span>
                </p>
                {answer}
            </div>
            if is_operator {
                <div class="actions">
                    if it.asked_by.is_some() && it.draft.is_some() {
                        {grade("agree", t!("twin-agree"), true)}
                        {grade("disagree", t!("twin-disagree"), false)}
                        {cost_tag(false)}
                    }
                    <ActionButton class="button small remove" label={t!("twin-remove-question")} change={ui::change(it.id.clone(), api::twin::dismiss_question)}>
                        {Icon::Bin.view()}
                    </ActionButton>
                </div>
            }
        </li>
    }
}
