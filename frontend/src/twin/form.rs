//! Teaches a criterion, or signs one with changes.

use std::rc::Rc;

use hangar_api::criteria::{Criterion, CriterionChange, MAX_CRITERION_CHARS, NewCriterion, TOPICS};
use hangar_api::predicates::Predicates;
use yew::prelude::*;

use super::project_field::ProjectField;
use crate::api::{self, ApiError, use_action};
use crate::i18n::t;
use crate::predicates::{Edit, PredicateEditor};
use crate::ui::{self, use_draft};

/// One that was coined is shown as it is.
pub fn topic_name(topic: &str) -> String {
    match topic {
        "design" => t!("topic-design"),
        "frontend" => t!("topic-frontend"),
        "backend" => t!("topic-backend"),
        "cli" => t!("topic-cli"),
        "testing" => t!("topic-testing"),
        "copy" => t!("topic-copy"),
        "workflow" => t!("topic-workflow"),
        "tooling" => t!("topic-tooling"),
        "data" => t!("topic-data"),
        "other" => t!("topic-other"),
        coined => coined.to_owned(),
    }
}

#[derive(Clone, Default)]
struct Written {
    text: String,
    topic: String,
    project: String,
    predicates: Predicates,
}

impl Written {
    fn of(original: Option<&Criterion>) -> Self {
        let Some(it) = original else {
            return Self { topic: "other".to_owned(), ..Self::default() };
        };
        let project = it.project.as_ref().map(|project| project.slug.clone()).unwrap_or_default();
        Self {
            text: it.text.clone(),
            topic: it.topic.clone(),
            project,
            predicates: it.predicates.clone(),
        }
    }

    async fn send(self, original: Option<Rc<Criterion>>) -> Result<Criterion, ApiError> {
        let Self { text, topic, project, predicates } = self;
        let Some(original) = original else {
            let project = Some(project).filter(|slug| !slug.is_empty());
            return api::twin::teach(NewCriterion {
                text,
                topic: Some(topic),
                project,
                predicates,
            })
            .await;
        };
        let (text, topic, project, predicates) =
            (Some(text), Some(topic), Some(project), Some(predicates));
        let change =
            CriterionChange { revision: Some(original.revision), text, topic, project, predicates };
        api::twin::sign((original.id.clone(), change)).await
    }
}

#[derive(Properties, PartialEq)]
pub struct FormProps {
    #[prop_or_default]
    pub original: Option<Rc<Criterion>>,
    pub onclose: Callback<()>,
}

#[component]
pub fn CriterionForm(FormProps { original, onclose }: &FormProps) -> Html {
    let original = (*use_state(|| original.clone())).clone();
    let (draft, action) = (use_draft(|| Written::of(original.as_deref())), use_action::<()>());
    use_effect_with((), |()| ui::focus("criterion-text"));
    let onsubmit = {
        let (draft, original, action, onclose) =
            (draft.clone(), original.clone(), action.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            action.run_then((*draft).clone().send(original.clone()), &onclose);
        }
    };
    let coined = original.as_ref().map(|it| &*it.topic).filter(|topic| !TOPICS.contains(topic));
    let topics =
        TOPICS.into_iter().chain(coined).map(|topic| (topic.to_owned(), topic_name(topic)));
    let length = draft.text.trim().chars().count();
    let is_too_long = length > MAX_CRITERION_CHARS;
    let form = html! {
        <form class="stack note-form" {onsubmit}>
            <label class="field">
                <span class="chart-caption">
                    {t!("twin-text")}
                    <span class={classes!("note", is_too_long.then_some("bad"))}>
                        {t!("note-length", used = length, most = MAX_CRITERION_CHARS)}
                    </span>
                </span>
                <textarea
                    id="criterion-text"
                    class="input"
                    dir="auto"
                    rows="3"
                    required=true
                    placeholder={t!("twin-text-hint")}
                    aria-invalid={is_too_long.then_some("true")}
                    value={draft.text.clone()}
                    oninput={draft.typed(|draft, text| draft.text = text)}
                />
            </label>
            <div class="form-row">
                {ui::menu_field("criterion-topic".into(), t!("twin-topic"), topics, draft.topic.clone(), draft.edit(|draft, it| draft.topic = it))}
                <ProjectField id="criterion-project" value={draft.project.clone()} onchange={draft.edit(|draft, it| draft.project = it)} />
            </div>
            <PredicateEditor
                predicates={draft.predicates.clone()}
                unit={original.as_ref().map(|it| it.id.clone())}
                project={draft.project.clone()}
                error={action.error().cloned()}
                onedit={draft.edit(|draft, edit: Edit| edit.apply(&mut draft.predicates))}
            />
            {ui::inline_error(action.error())}
            {ui::form_actions(t!("twin-save"), action.is_running(), onclose)}
        </form>
    };
    ui::sheet(
        if original.is_some() { t!("twin-edit") } else { t!("twin-teach") },
        onclose.clone(),
        form,
    )
}
