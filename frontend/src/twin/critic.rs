//! Screenshots that a model judged against the criteria.

use hangar_api::critiques::{Critique, Flaw};
use yew::prelude::*;

use super::project_field::ProjectField;
use super::{Awaited, priced};
use crate::access::use_is_operator;
use crate::api::{self, use_action, use_paged};
use crate::finding::cost_tag;
use crate::forgetting;
use crate::i18n::t;
use crate::memory::words;
use crate::ui::{self, ActionButton, use_draft};

#[component]
pub fn Critic() -> Html {
    let (paged, is_operator) = (use_paged(api::twin::critiques()), use_is_operator());
    let (project, action) = (use_draft(String::new), use_action::<Critique>());
    let onpick = {
        let (project, action) = (project.clone(), action.clone());
        Callback::from(move |file| action.run(api::twin::judge((*project).clone(), file)))
    };
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 2), |list| {
        list.items.iter().map(|it| card(it, is_operator)).collect()
    });
    html! {
        <>
            <p>{t!("twin-critic-about")}</p>
            if is_operator {
                <div class="card stack">
                    <ProjectField id="critic-project" value={(*project).clone()} required=true onchange={project.edit(|slug, it| *slug = it)} />
                    if project.is_empty() {
                        {priced(html! { <button type="button" class="button" aria-disabled="true">{t!("twin-pick-screenshot")}</button> }, true)}
                        {ui::note(t!("twin-project-first"))}
                    } else {
                        {priced(ui::file_button("screenshot", t!("twin-pick-screenshot"), action.is_running(), onpick), true)}
                        {ui::note(t!("twin-screenshot-goes"))}
                    }
                    {ui::inline_error(action.error())}
                </div>
            }
            {list}
            {ui::load_more(&paged)}
        </>
    }
}

fn card(it: &Critique, is_operator: bool) -> Html {
    let flaw = |(Flaw { text, criterion, task }, at): (&Flaw, u32)| {
        html! {
            <li>
                <div class="grow">{words(text)}<p class="note" dir="auto">{t!("twin-going-by", text = &criterion.text)}</p></div>
                <div class="actions">
                    if task.is_some() {
                        {ui::tag(Some("good"), t!("twin-task-made"))}
                    } else if is_operator {
                        <ActionButton class="button small make-task" change={ui::change((it.id.clone(), at), api::twin::make_task)}>
                            {t!("twin-make-task")}
                        </ActionButton>
                        {cost_tag(false)}
                    }
                </div>
            </li>
        }
    };
    html! {
        <article key={it.id.as_str()} class="card critique">
            <header class="named">
                <strong dir="auto">{&it.name}</strong>
                <p class="facts note grow">
                    <bdi>{&it.project.name}</bdi>
                    <span>{ui::time(it.at)}</span>
                    {it.model.as_ref().map(|model| html! { <span>{t!("review-by", model = model)}</span> })}
                </p>
                if is_operator {
                    {forgetting::item_button(&it.id, &it.name, false)}
                }
            </header>
            {match it.findings.as_deref() {
                None => html! { <Awaited job={it.job} /> },
                Some([]) => html! { <p>{t!("twin-no-flaw")}</p> },
                Some(flaws) => html! { <ul class="entries memory-rows">{for flaws.iter().zip(0..).map(flaw)}</ul> },
            }}
        </article>
    }
}
