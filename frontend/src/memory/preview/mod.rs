//! Asking what an agent would get.

mod answer;

use hangar_api::contract::{self, Road};
use hangar_api::predicates::Operation;
use hangar_api::programs::AgentProgram;
use strum::VariantArray;
use yew::prelude::*;

use self::answer::Answer;
use crate::hooks::agent_menu;
use crate::i18n::t;
use crate::predicates::operation_name;
use crate::project::TabProps;
use crate::ui::{self, filled, use_draft};

#[derive(Clone, PartialEq)]
struct Question {
    road: Road,
    agent: AgentProgram,
    path: String,
    task: String,
    operation: Option<Operation>,
}

impl Question {
    /// None while it lacks what its occasion is about.
    fn request(&self, slug: &str) -> Option<contract::Preview> {
        let (task, path) = match self.road {
            Road::Edit => (None, Some(filled(&self.path)?)),
            Road::Mcp => (Some(filled(&self.task)?), filled(&self.path)),
            Road::Start | Road::Other => (None, None),
        };
        Some(contract::Preview {
            project: slug.to_owned(),
            road: Some(self.road),
            agent: (self.road != Road::Mcp).then_some(self.agent),
            task,
            files: Vec::from_iter(path),
            operation: self.operation.filter(|_| self.road == Road::Mcp),
        })
    }
}

fn operation_menu(chosen: Option<Operation>, onchange: Callback<Option<Operation>>) -> Html {
    let named = Operation::VARIANTS.iter().map(|it| (it.to_string(), operation_name(*it)));
    let options = [(String::new(), t!("preview-no-operation"))].into_iter().chain(named);
    let chosen = chosen.map(|it| it.to_string()).unwrap_or_default();
    let onchange = onchange.reform(|word: String| word.parse().ok());
    ui::menu_field("preview-operation".into(), t!("preview-operation"), options, chosen, onchange)
}

#[component]
pub fn Preview(TabProps { project }: &TabProps) -> Html {
    let draft = use_draft(|| Question {
        road: Road::Start,
        agent: AgentProgram::ClaudeCode,
        path: String::new(),
        task: String::new(),
        operation: None,
    });
    // A choice is answered at once, and typed text when it is sent.
    let sent = use_state(|| (String::new(), String::new()));
    let (path, task) = (*sent).clone();
    let request = Question { path, task, ..(*draft).clone() }.request(&project.slug);
    let onsubmit = {
        let draft = draft.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            sent.set((draft.path.clone(), draft.task.clone()));
        }
    };
    let occasions = [
        (Road::Start, t!("preview-start")),
        (Road::Edit, t!("preview-edit")),
        (Road::Mcp, t!("preview-task")),
    ];
    let occasions = occasions.map(|(road, name)| {
        let choose = draft.edit(|draft, road| draft.road = road);
        ui::segment(format!("when-{road}"), name.into(), road == draft.road, move || {
            choose.emit(road)
        })
    });
    let asks = draft.road == Road::Mcp;
    html! {
        <>
            <form class="card question" {onsubmit}>
                <h2>{t!("preview-about")}</h2>
                <div class="form-row">
                    <div class="field grow occasions">
                        {t!("preview-when")}
                        <div class="segmented full" role="group" aria-label={t!("preview-when")}>{for occasions}</div>
                    </div>
                    if !asks {
                        {agent_menu("preview-agent", AgentProgram::VARIANTS, draft.agent, draft.edit(|draft, agent| draft.agent = agent))}
                    } else {
                        {operation_menu(draft.operation, draft.edit(|draft, operation| draft.operation = operation))}
                    }
                </div>
                if asks {
                    <label class="field">
                        {t!("preview-task-text")}
                        <input
                            id="preview-task"
                            class="input"
                            dir="auto"
                            required=true
                            autocomplete="off"
                            placeholder={t!("preview-task-hint")}
                            value={draft.task.clone()}
                            oninput={draft.typed(|draft, task| draft.task = task)}
                        />
                    </label>
                }
                if draft.road != Road::Start {
                    <div class="form-row">
                        <label class="field grow">
                            {if asks { t!("preview-path-optional") } else { t!("preview-path") }}
                            <input
                                id="preview-path"
                                class="input"
                                placeholder="src/api/orders.ts"
                                required={!asks}
                                autocomplete="off"
                                autocapitalize="none"
                                spellcheck="false"
                                value={draft.path.clone()}
                                oninput={draft.typed(|draft, path| draft.path = path)}
                            />
                        </label>
                        <button type="submit" class="button primary">{t!("preview-show")}</button>
                    </div>
                }
            </form>
            if let Some(request) = request {
                <Answer {request} />
            }
        </>
    }
}
