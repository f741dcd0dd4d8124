//! Adds a task, or changes its words.

use std::rc::Rc;

use hangar_api::tasks::{MAX_TITLE_CHARS, NewTask, ProjectTask, TaskChange};
use yew::prelude::*;

use crate::api::{self, use_action};
use crate::i18n::t;
use crate::ui;

#[derive(Properties, PartialEq)]
pub struct TaskFormProps {
    /// A slug.
    pub project: AttrValue,
    #[prop_or_default]
    pub task: Option<Rc<ProjectTask>>,
    pub onclose: Callback<()>,
}

#[component]
pub fn TaskForm(TaskFormProps { project, task, onclose }: &TaskFormProps) -> Html {
    let seen = use_state(|| task.as_ref().map(|task| (task.id.clone(), task.revision)));
    let title = use_state(|| task.as_ref().map(|task| task.title.clone()).unwrap_or_default());
    let description =
        use_state(|| task.as_ref().and_then(|task| task.description.clone()).unwrap_or_default());
    let action = use_action::<ProjectTask>();
    use_effect_with((), |()| ui::focus("task-title"));
    let onsubmit = {
        let (project, title, description) = (project.clone(), title.clone(), description.clone());
        let (seen, action, onclose) = ((*seen).clone(), action.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let (title, description) = ((*title).clone(), Some((*description).clone()));
            let new = NewTask { project: project.to_string(), title, description };
            let (seen, onclose) = (seen.clone(), onclose.clone());
            action.run(async move {
                let saved = match seen {
                    None => api::add_task(new).await,
                    Some((id, revision)) => {
                        let (revision, title, description) =
                            (Some(revision), Some(new.title), new.description);
                        api::change_task((
                            id,
                            TaskChange { revision, title, description, ..Default::default() },
                        ))
                        .await
                    }
                };
                saved.inspect(|_| onclose.emit(()))
            });
        }
    };
    let (set_title, set_description) = (title.setter(), description.setter());
    let form = html! {
        <form class="stack" {onsubmit}>
            <label class="field">
                {t!("task-title")}
                <input
                    id="task-title"
                    class="input"
                    required=true
                    autocomplete="off"
                    maxlength={MAX_TITLE_CHARS.to_string()}
                    value={(*title).clone()}
                    oninput={move |event: InputEvent| set_title.set(ui::typed_text(event))}
                />
            </label>
            <label class="field">
                {t!("task-description")}
                <textarea
                    id="task-description"
                    class="input"
                    dir="auto"
                    rows="6"
                    placeholder={t!("task-description-hint")}
                    value={(*description).clone()}
                    oninput={move |event: InputEvent| set_description.set(ui::typed_text(event))}
                />
            </label>
            {ui::inline_error(action.error())}
            {ui::form_actions(t!("save"), action.is_running(), onclose)}
        </form>
    };
    ui::sheet(if seen.is_some() { t!("task-edit") } else { t!("task-add") }, onclose.clone(), form)
}
