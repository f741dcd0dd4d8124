//! What a model wrote of a project, and the dialog that asks for it.

use std::rc::Rc;

use hangar_api::descriptions::{DescriptionRequest, ModelDescription, WritingLanguage};
use hangar_api::jobs::Job;
use hangar_api::projects::Project;
use hangar_api::spend::CallFamily;
use yew::prelude::*;

use crate::api::{self, use_action, use_remote};
use crate::i18n::{Language, format, t};
use crate::jobs::Followed;
use crate::spend;
use crate::ui::{self, ActionButton};

pub fn language() -> WritingLanguage {
    match Language::current() {
        Language::English => WritingLanguage::En,
        Language::Spanish => WritingLanguage::Es,
    }
}

fn in_language(project: &Project) -> Option<&ModelDescription> {
    project.model_descriptions.iter().find(|it| it.language == language())
}

pub fn card(project: &Project) -> Option<Html> {
    let written = in_language(project).or(project.model_descriptions.first())?;
    Some(ui::card(t!("described-title"), quoted(written)))
}

fn quoted(it: &ModelDescription) -> Html {
    html! {
        <div class="described">
            <p dir="auto" lang={it.language.to_string()}>{&it.text}</p>
            {ui::note(t!("described-by", model = &it.model, when = format::relative(it.written_at)))}
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct DescribeProps {
    pub project: Rc<Project>,
    pub onclose: Callback<()>,
}

#[component]
pub fn Describe(DescribeProps { project, onclose }: &DescribeProps) -> Html {
    let spend = use_remote(api::spend());
    let asking = use_action::<Job>();
    let written = in_language(project);
    let onsubmit = {
        let (asking, slug, force) = (asking.clone(), project.slug.clone(), written.is_some());
        move |event: SubmitEvent| {
            event.prevent_default();
            asking.run(api::describe(
                slug.clone(),
                DescriptionRequest { language: language(), force, machine: None },
            ));
        }
    };
    let body = ui::loaded(&spend, ui::skeleton("rows", 2), |spend| {
        let cap = spend.families.iter().find(|it| it.family == CallFamily::Card);
        let verb = if written.is_some() { t!("describe-again") } else { t!("describe-now") };
        html! {
            <form class="stack" {onsubmit}>
                {written.map(quoted)}
                if !project.model_descriptions.is_empty() {
                    <p>
                        <ActionButton class="button small remove" change={ui::change(project.slug.clone(), api::remove_descriptions)}>
                            {t!("describe-remove")}
                        </ActionButton>
                    </p>
                }
                if spend.machines.is_empty() {
                    {spend::how_to_connect()}
                    {ui::close_action(onclose)}
                } else if let Some(job) = asking.outcome() {
                    <div role="status"><Followed {job} /></div>
                    {ui::close_action(onclose)}
                } else {
                    <p>{t!("describe-sends")}</p>
                    if let Some(cap) = cap {
                        {ui::note(t!("describe-costs", used = cap.used, cap = cap.cap))}
                    }
                    {ui::inline_error(asking.error())}
                    {ui::form_actions(verb, asking.is_running(), onclose)}
                }
            </form>
        }
    });
    ui::sheet(t!("task-describe"), onclose.clone(), body)
}
