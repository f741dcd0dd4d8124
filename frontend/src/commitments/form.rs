//! Writes a commitment, with the checks that fulfil it.

use std::rc::Rc;

use hangar_api::MAX_PAGE_SIZE;
use hangar_api::checks::{CheckPurpose, MAX_CHECKS, NewCheck};
use hangar_api::commitments::{Commitment, MAX_COMMITMENT_CHARS, NewCommitment};
use hangar_api::refusal::RefusalCode;
use hangar_api::tasks::TaskQuery;
use yew::prelude::*;

use crate::api::{self, ApiError, use_action, use_remote};
use crate::checks::{Edit, ExpectationFields, Expected};
use crate::i18n::t;
use crate::ui::{self, Draft, Icon, filled, use_draft};

#[derive(Clone, Default)]
struct Written {
    text: String,
    conditions: String,
    task: String,
    /// Each with a key, which stays when another is removed.
    criteria: Vec<(u32, Expected)>,
}

impl Written {
    fn request(&self, project: &str, follows: Option<String>) -> NewCommitment {
        let criterion = |(_, expected): &(u32, Expected)| NewCheck {
            purpose: CheckPurpose::Completion,
            expect: expected.expectation(),
        };
        NewCommitment {
            project: project.to_owned(),
            text: self.text.clone(),
            conditions: filled(&self.conditions),
            task: filled(&self.task),
            follows,
            checks: self.criteria.iter().map(criterion).collect(),
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct CommitmentFormProps {
    /// A slug.
    pub project: AttrValue,
    #[prop_or_default]
    pub follows: Option<Rc<Commitment>>,
    pub onclose: Callback<()>,
}

#[component]
pub fn CommitmentForm(
    CommitmentFormProps { project, follows, onclose }: &CommitmentFormProps,
) -> Html {
    let draft = use_draft(Written::default);
    let action = use_action::<()>();
    let tasks = use_remote(api::tasks(&TaskQuery {
        project: Some(project.to_string()),
        limit: Some(MAX_PAGE_SIZE),
        ..TaskQuery::default()
    }));
    let last_key = draft.criteria.last().map(|(key, _)| *key);
    use_effect_with(last_key, |key| match key {
        Some(key) => ui::focus(&format!("criterion-{key}-kind")),
        None => ui::focus("commitment-text"),
    });
    let onsubmit = {
        let (draft, action, project) = (draft.clone(), action.clone(), project.clone());
        let (follows, onclose) = (follows.as_ref().map(|it| it.id.clone()), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let request = api::write_commitment(draft.request(&project, follows.clone()));
            action.run_then(request, &onclose);
        }
    };
    let fault = |field| (action.error().and_then(ApiError::field) == Some(field)).then_some("true");
    let mut linkable = vec![(String::new(), t!("commitment-no-task"))];
    let tasks = tasks.ready().into_iter().flat_map(|page| &page.items);
    linkable.extend(tasks.map(|task| (task.id.clone(), task.title.clone())));
    let add = draft.edit(move |draft, _| {
        draft.criteria.push((last_key.map_or(1, |key| key + 1), Expected::default()));
    });
    let length = draft.text.trim().chars().count();
    let form = html! {
        <form class="stack note-form decision-form" {onsubmit}>
            if let Some(follows) = follows {
                {ui::note(t!("commitment-follows-that", text = &follows.text))}
            }
            <label class="field">
                {t!("commitment-text")}
                <textarea
                    id="commitment-text"
                    class="input"
                    dir="auto"
                    rows="3"
                    required=true
                    aria-invalid={fault("text")}
                    value={draft.text.clone()}
                    oninput={draft.typed(|draft, text| draft.text = text)}
                />
                <span class="facts note">
                    <span class={classes!((length > MAX_COMMITMENT_CHARS).then_some("bad"))}>
                        {t!("note-length", used = length, most = MAX_COMMITMENT_CHARS)}
                    </span>
                    <span>{t!("commitment-final")}</span>
                </span>
            </label>
            <label class="field">
                {t!("commitment-conditions")}
                <input
                    id="commitment-conditions"
                    class="input"
                    dir="auto"
                    autocomplete="off"
                    aria-invalid={fault("conditions")}
                    value={draft.conditions.clone()}
                    oninput={draft.typed(|draft, text| draft.conditions = text)}
                />
            </label>
            if linkable.len() > 1 {
                {ui::menu_field(
                    "commitment-task".into(),
                    t!("commitment-task"),
                    linkable,
                    draft.task.clone(),
                    draft.edit(|draft, id| draft.task = id),
                )}
            }
            <fieldset class="conditions">
                <legend>{t!("purpose-completion")}</legend>
                {ui::note(t!("commitment-criteria-about"))}
                <div class="stack criteria">
                    {for draft.criteria.iter().enumerate().map(|it| criterion(&draft, it, project, action.error()))}
                </div>
                if draft.criteria.len() < MAX_CHECKS {
                    <button type="button" class="button small add-criterion" onclick={add}>
                        {Icon::Plus.view()}{t!("check-add")}
                    </button>
                }
            </fieldset>
            {ui::inline_error(action.error())}
            {ui::form_actions(t!("save"), action.is_running(), onclose)}
        </form>
    };
    let title = if follows.is_some() { t!("commitment-follow-up") } else { t!("commitment-write") };
    ui::sheet(title, onclose.clone(), form)
}

fn criterion(
    draft: &Draft<Written>,
    (index, &(key, ref expected)): (usize, &(u32, Expected)),
    project: &AttrValue,
    error: Option<&ApiError>,
) -> Html {
    let onedit = draft.edit(move |draft, edit: Edit| {
        if let Some((_, expected)) = draft.criteria.iter_mut().find(|(other, _)| *other == key) {
            edit(expected);
        }
    });
    // A refusal names the field, and not which of several checks has it.
    let is_about_it =
        |error: &&ApiError| draft.criteria.len() == 1 && error.is(RefusalCode::InvalidCheck);
    let error = error.filter(is_about_it).cloned();
    let number = index + 1;
    html! {
        <div {key} class="criterion" role="group" aria-label={t!("check-number", number = number)}>
            <header>
                <span class="overline">{t!("check-number", number = number)}</span>
                <button
                    type="button"
                    class="icon-button"
                    aria-label={t!("check-remove-label", number = number)}
                    onclick={draft.edit(move |draft, _| draft.criteria.retain(|(other, _)| *other != key))}
                >
                    {Icon::Cross.view()}
                </button>
            </header>
            <ExpectationFields id={format!("criterion-{key}")} {project} draft={expected.clone()} {error} {onedit} />
        </div>
    }
}
