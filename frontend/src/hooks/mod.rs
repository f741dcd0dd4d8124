//! Hooks: what is verified of each agent's on each machine, and installing them.

mod commit;
mod machine;
mod standing;

use std::collections::BTreeSet;

use hangar_api::hooks::{HookAction, HookState, HookStatus};
use hangar_api::programs::AgentProgram;
use yew::prelude::*;

pub use self::commit::CommitHooks;
use self::machine::MachineHooks;
use crate::api::{self, use_remote};
use crate::consent::is_read;
use crate::deliveries::receipts;
use crate::i18n::t;
use crate::machines::in_service;
use crate::shell::use_portfolio;
use crate::ui::{self, Select};

#[derive(Properties, PartialEq)]
pub struct HooksProps {
    /// Whether to count the deliveries of all projects too.
    #[prop_or_default]
    pub has_totals: bool,
}

#[component]
pub fn Hooks(&HooksProps { has_totals }: &HooksProps) -> Html {
    let status = use_remote(api::memory_status(None));
    let consent = use_remote(api::consent());
    let portfolio = use_portfolio();
    let sources = consent.ready().into_iter().flat_map(|list| &list.items);
    let unread: BTreeSet<_> =
        sources.filter(|source| !is_read(source)).map(|source| source.agent).collect();
    let machines = Vec::from_iter(in_service(portfolio.machine_list()));
    let tables = ui::loaded(&status, ui::skeleton("rows", 3), |status| {
        let tables = machines.iter().map(|&machine| {
            let agents = status.agents.iter().filter(|it| it.machine == machine.name);
            let (agents, unread) = (Vec::from_iter(agents.cloned()), unread.clone());
            html! { <MachineHooks key={machine.name.as_str()} machine={machine.clone()} {agents} {unread} /> }
        });
        html! {
            <>
                {receipts(status.receipts).filter(|_| has_totals)}
                if machines.is_empty() && portfolio.machines.ready().is_some() {
                    <p class="callout">{t!("hooks-no-machine")}</p>
                }
                {for tables}
            </>
        }
    });
    ui::topic(t!("hooks-title"), t!("hooks-about"), Html::default(), tables)
}

pub fn agent_menu(
    id: &'static str,
    agents: &[AgentProgram],
    chosen: AgentProgram,
    onchange: Callback<AgentProgram>,
) -> Html {
    let options = Vec::from_iter(agents.iter().map(|it| (it.to_string(), it.name().to_owned())));
    let onchange = move |id: String| id.parse().into_iter().for_each(|agent| onchange.emit(agent));
    html! {
        <label class="field">
            {t!("connect-program")}
            <Select {id} class="input" label={t!("connect-program")} {options} value={chosen.to_string()} {onchange} />
        </label>
    }
}

pub fn task_name(action: HookAction, agent: Option<AgentProgram>) -> String {
    match (action, agent.map(AgentProgram::name)) {
        (HookAction::Install, Some(agent)) => t!("hooks-install-for", agent = agent),
        (HookAction::Remove, Some(agent)) => t!("hooks-remove-for", agent = agent),
        (HookAction::Install, None) => t!("hooks-install-all"),
        (HookAction::Remove, None) => t!("hooks-remove-all"),
    }
}

pub fn commit_task_name(action: HookAction) -> String {
    match action {
        HookAction::Install => t!("commit-hook-install"),
        HookAction::Remove => t!("commit-hook-remove"),
    }
}

fn verb(action: HookAction) -> String {
    match action {
        HookAction::Install => t!("hooks-install"),
        HookAction::Remove => t!("hooks-remove"),
    }
}

fn state_name(state: HookState) -> String {
    match state {
        HookState::NotInstalled => t!("hook-not-installed"),
        HookState::Installed => t!("hook-installed"),
        HookState::Broken => t!("hook-broken"),
        HookState::AwaitingTrust => t!("hook-awaiting-trust"),
        HookState::Disabled => t!("hook-disabled"),
        HookState::Blocked => t!("hook-blocked"),
        HookState::Other => t!("unknown"),
    }
}

/// How a job left the hooks of one agent, or of git.
pub fn outcome(owner: &str, state: HookState, problem: Option<&str>) -> Html {
    let is_amiss = !matches!(state, HookState::Installed | HookState::NotInstalled);
    html! {
        <p class={classes!("note", is_amiss.then_some("warn"))}>
            {format!("{owner}: {}", state_name(state))}
            if let Some(problem) = problem {
                {ui::untranslated(problem)}
            }
        </p>
    }
}

pub fn outcomes(items: &[HookStatus]) -> Html {
    let relevant = items.iter().filter(|it| it.found || it.state != HookState::NotInstalled);
    let lines = Vec::from_iter(
        relevant.map(|it| outcome(it.agent.name(), it.state, it.problem.as_deref())),
    );
    html! {
        if lines.is_empty() {
            {ui::note(t!("hooks-none-found"))}
        } else {
            {for lines}
        }
    }
}
