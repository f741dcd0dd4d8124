//! Making a key.

use std::collections::BTreeSet;
use std::rc::Rc;

use hangar_agents::Program;
use hangar_api::agent_keys::{AgentKey, AgentKeyList, CreatedAgentKey, NewAgentKey};
use yew::prelude::*;

use super::program_choice;
use super::projects::ProjectChoice;
use crate::api::{self, use_action};
use crate::i18n::t;
use crate::machines::in_service;
use crate::shell::use_portfolio;
use crate::ui::{self, Icon, Select};

#[derive(Properties, PartialEq)]
pub struct NewKeyProps {
    pub existing: Rc<AgentKeyList>,
    pub oncreated: Callback<Rc<CreatedAgentKey>>,
    pub onclose: Callback<()>,
}

#[component]
pub fn NewKey(NewKeyProps { existing, oncreated, onclose }: &NewKeyProps) -> Html {
    let portfolio = use_portfolio();
    let machines = Vec::from_iter(in_service(portfolio.machine_list()).map(|it| it.name.clone()));
    let program = use_state(|| Some(Program::ClaudeCode));
    let other_name = use_state(String::new);
    // Empty for none.
    let machine = use_state(|| machines.first().cloned().unwrap_or_default());
    // `None` for all.
    let projects = use_state(|| None::<BTreeSet<String>>);
    let create = use_action::<()>();

    let name = {
        let (program, other_name) = (program.clone(), other_name.clone());
        move || program.map_or(other_name.trim(), |program| program.name()).to_owned()
    };
    let wanted = NewAgentKey {
        name: name(),
        machine: (!machine.is_empty()).then(|| (*machine).clone()),
        projects: projects.iter().flatten().cloned().collect(),
    };
    // Sent as it is, an empty list would mean every project.
    let lacks_project = projects.as_ref().is_some_and(BTreeSet::is_empty);
    let is_rotation = !lacks_project && existing.items.iter().any(|key| is_replaced(key, &wanted));
    let onsubmit = {
        let (create, oncreated, onclose) = (create.clone(), oncreated.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            if lacks_project {
                return ui::focus(super::projects::SEARCH);
            }
            let wanted = NewAgentKey { name: name(), ..wanted.clone() };
            let (oncreated, onclose) = (oncreated.clone(), onclose.clone());
            create.run(async move {
                let created = api::create_agent_key(wanted).await?;
                onclose.emit(());
                oncreated.emit(Rc::new(created));
                Ok(())
            });
        }
    };
    let oninput = {
        let name = other_name.setter();
        move |event: InputEvent| name.set(ui::typed_text(event))
    };
    let options = machines.into_iter().map(|name| (name.clone(), name));
    let options = Vec::from_iter(options.chain([(String::new(), t!("connect-any-machine"))]));
    let choose_machine = machine.setter();
    let body = html! {
        <form class="stack connect-steps" {onsubmit}>
            <div class="field">
                {t!("connect-program")}
                {program_choice("new", &program, Some(t!("connect-other")))}
            </div>
            if program.is_none() {
                <label class="field">
                    {t!("connect-name")}
                    <input id="agent-name" class="input" value={(*other_name).clone()} required=true autocomplete="off" {oninput} />
                </label>
            }
            <label class="field">
                {t!("connect-machine")}
                <Select
                    id="agent-machine"
                    class="input"
                    label={t!("connect-machine")}
                    {options}
                    value={(*machine).clone()}
                    onchange={move |name| choose_machine.set(name)}
                />
            </label>
            <ProjectChoice chosen={projects} />
            if is_rotation {
                <p class="callout warn" role="status">{Icon::Warning.view()}{t!("connect-replaces")}</p>
            }
            {ui::inline_error(create.error())}
            {ui::form_actions(t!("connect-create"), create.is_running(), onclose)}
        </form>
    };
    ui::sheet(t!("connect-add"), onclose.clone(), body)
}

fn is_replaced(key: &AgentKey, wanted: &NewAgentKey) -> bool {
    key.agent.name.to_lowercase() == wanted.name.to_lowercase()
        && key.agent.machine == wanted.machine
        && BTreeSet::from_iter(&key.projects) == BTreeSet::from_iter(&wanted.projects)
}
