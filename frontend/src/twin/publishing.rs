//! Where the criteria go: to agents, into each machine's TASTE.md, and into managed blocks.

use std::rc::Rc;

use hangar_api::twin::{TasteFile, Twin, TwinChange};
use yew::prelude::*;

use super::project_field::ProjectField;
use crate::access::use_is_operator;
use crate::api::{self, use_action};
use crate::finding::cost_tag;
use crate::i18n::t;
use crate::ui::{self, ActionButton, Confirm, DialogButton, Icon, charts, use_draft};

#[derive(Properties, PartialEq)]
pub struct PublishingProps {
    pub twin: Rc<Twin>,
}

#[component]
pub fn Publishing(PublishingProps { twin }: &PublishingProps) -> Html {
    let is_operator = use_is_operator();
    let permission = TwinChange { auto_publish: Some(!twin.auto_publish), ..TwinChange::default() };
    let permission = switch(
        "permit",
        (twin.auto_publish, t!("consent-allow"), t!("consent-turn-off")),
        permission,
        t!("twin-permit-question"),
        t!("twin-permit-effect"),
    );
    let digest = |onclose| html! { <DigestForm {onclose} /> };
    html! {
        <>
            <div class="usage">
                {ui::note(t!("twin-room", used = twin.characters, most = twin.most_characters))}
                {charts::gauge(twin.characters, twin.most_characters)}
            </div>
            <ul class="entries memory-rows">
                <li id="permission">
                    <div class="grow">
                        <p class="named">
                            <strong>{t!("twin-permit")}</strong>
                            <span class={classes!("tag", twin.auto_publish.then_some("good"))}>
                                {if twin.auto_publish { t!("turns-on") } else { t!("turns-off") }}
                            </span>
                        </p>
                        {ui::note(t!("twin-permit-about"))}
                    </div>
                    if is_operator {
                        <div class="actions">{permission}{cost_tag(false)}</div>
                    }
                </li>
                {for twin.files.iter().map(|it| file(it, is_operator))}
                <li id="digests">
                    <div class="grow">
                        <strong>{t!("twin-digest")}</strong>
                        {ui::note(t!("twin-digest-about"))}
                        for project in &twin.digests {
                            <p class="named">
                                <bdi>{&project.name}</bdi>
                                if is_operator {
                                    <ActionButton class="text-button" change={ui::change(digest_of(&project.slug, false), api::twin::change)}>
                                        {t!("consent-turn-off")}
                                    </ActionButton>
                                }
                            </p>
                        }
                    </div>
                    if is_operator {
                        <div class="actions">
                            <DialogButton class="button small digest" dialog={digest}>{t!("twin-digest-add")}</DialogButton>
                            {cost_tag(false)}
                        </div>
                    }
                </li>
            </ul>
        </>
    }
}

/// Turning it on is asked about first.
fn switch(
    class: &'static str,
    (is_on, to_on, to_off): (bool, String, String),
    wanted: TwinChange,
    question: String,
    effect: String,
) -> Html {
    let (class, change) =
        (classes!("button", "small", class), ui::change(wanted, api::twin::change));
    if is_on {
        return html! { <ActionButton {class} {change}>{to_off}</ActionButton> };
    }
    let dialog = move |onclose| {
        html! { <Confirm question={question.clone()} verb={t!("consent-allow")} change={change.clone()} {onclose}><p>{&effect}</p></Confirm> }
    };
    html! { <DialogButton {class} {dialog}>{to_on}</DialogButton> }
}

fn file(it: &TasteFile, is_operator: bool) -> Html {
    let machine = &it.machine;
    let wanted =
        TwinChange { personal: [(machine.clone(), !it.personal)].into(), ..TwinChange::default() };
    let switch = switch(
        "personal",
        (it.personal, t!("twin-trust"), t!("twin-distrust")),
        wanted,
        t!("twin-personal-question", machine = machine),
        t!("twin-personal-effect"),
    );
    html! {
        <li key={machine.as_str()} class="taste-file">
            <div class="grow">
                <p class="named">
                    <strong>{t!("twin-file", machine = machine)}</strong>
                    if it.writable && it.current {
                        {ui::tag(Some("good"), t!("twin-file-current"))}
                    } else if it.writable && it.problem.is_none() {
                        {ui::tag(None, t!("twin-file-waits"))}
                    }
                </p>
                if !it.writable {
                    {ui::note(t!("twin-file-none"))}
                } else {
                    <p>{it.path.as_deref().map(ui::path)}</p>
                    <p class="note">{if it.personal { t!("twin-file-personal") } else { t!("twin-file-shared") }}</p>
                    if let Some(problem) = &it.problem {
                        <p class="callout bad" lang="en">{Icon::Warning.view()}{problem}</p>
                    }
                }
            </div>
            if is_operator && it.writable {
                <div class="actions">{switch}{cost_tag(false)}</div>
            }
        </li>
    }
}

fn digest_of(slug: &str, is_on: bool) -> TwinChange {
    TwinChange { digests: [(slug.to_owned(), is_on)].into(), ..TwinChange::default() }
}

#[derive(Properties, PartialEq)]
struct DigestProps {
    onclose: Callback<()>,
}

#[component]
fn DigestForm(DigestProps { onclose }: &DigestProps) -> Html {
    let (slug, action) = (use_draft(String::new), use_action::<()>());
    let onsubmit = {
        let (slug, action, onclose) = (slug.clone(), action.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            action.run_then(api::twin::change(digest_of(&slug, true)), &onclose);
        }
    };
    let form = html! {
        <form class="stack" {onsubmit}>
            <p>{t!("twin-digest-effect")}</p>
            <ProjectField id="digest-project" value={(*slug).clone()} required=true onchange={slug.edit(|slug, it| *slug = it)} />
            {ui::inline_error(action.error())}
            {ui::form_actions(t!("consent-allow"), action.is_running(), onclose)}
        </form>
    };
    ui::sheet(t!("twin-digest"), onclose.clone(), form)
}
