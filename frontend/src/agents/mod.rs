//! The Agents screen: their keys and settings, their hooks, and what is read of their histories.

mod form;
mod projects;
mod scopes;
mod settings;

use std::rc::Rc;

use hangar_agents::Program;
use hangar_api::agent_keys::{AgentKey, CreatedAgentKey};
use strum::{Display, EnumString, VariantArray};
use yew::prelude::*;
use yew_router::Routable;

use self::form::NewKey;
use self::settings::Settings;
use crate::api::{self, use_remote};
use crate::consent::Histories;
use crate::hooks::Hooks;
use crate::i18n::{format, t};
use crate::navigation::{use_parameters, with_query};
use crate::route::{Route, project_address};
use crate::ui::{self, Command, Confirm, DialogButton, Icon, Title};

/// In order. A view's name in snake case is the `view` of its address.
#[derive(Debug, Clone, Copy, Default, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum AgentsView {
    #[default]
    Keys,
    Hooks,
    History,
}

impl AgentsView {
    fn name(self) -> String {
        match self {
            Self::Keys => t!("connect-keys"),
            Self::Hooks => t!("hooks-tab"),
            Self::History => t!("consent-tab"),
        }
    }

    pub fn address(self) -> String {
        let view = (self != Self::default()).then(|| self.to_string());
        with_query(&Route::Agents.to_path(), &[("view", view)])
    }
}

#[component]
pub fn AgentsScreen() -> Html {
    let current: AgentsView = use_parameters().get("view").unwrap_or_default();
    let keys = use_remote(api::agent_keys());
    // On the page and not in the dialog, where a stray click would lose the key.
    let created = use_state(|| None::<Rc<CreatedAgentKey>>);
    let add = keys.ready().map(|list| {
        let (list, oncreated) = (list.clone(), created.setter());
        let oncreated = Callback::from(move |key| oncreated.set(Some(key)));
        let dialog = move |onclose: Callback<()>| {
            html! { <NewKey existing={list.clone()} oncreated={&oncreated} {onclose} /> }
        };
        html! {
            <DialogButton class="button primary add-agent" {dialog}>
                {Icon::Plus.view()}{t!("connect-add")}
            </DialogButton>
        }
    });
    let fresh = created.as_ref().zip(keys.ready()).map(|(key, list)| {
        let dismiss = created.setter();
        let ondone = move |()| dismiss.set(None);
        html! { <Settings key={key.key.id} created={key.clone()} url={list.mcp_url.clone()} {ondone} /> }
    });
    let list = ui::loaded(&keys, ui::skeleton("rows", 3), |list| {
        if list.items.is_empty() {
            let (title, hint) = (t!("connect-none"), t!("connect-none-hint"));
            return ui::empty(Icon::Spark, title, hint, Html::default());
        }
        let rows = list.items.iter().map(row);
        let body = html! {
            <>
                <ul id="agent-keys" class="entries">{for rows}</ul>
                {ui::callout(None, Icon::Swap, t!("connect-handoff-about"))}
            </>
        };
        ui::card(t!("connect-keys"), body)
    });
    let content = match current {
        AgentsView::Keys => {
            let body = html! {
                <>
                    {fresh}
                    <div class="two-columns even agents">
                        {list}
                        {ui::card(t!("connect-terminal"), html! { <FromTerminal /> })}
                    </div>
                </>
            };
            ui::topic(t!("connect-keys-title"), t!("connect-about"), add.unwrap_or_default(), body)
        }
        AgentsView::Hooks => html! { <Hooks has_totals=true /> },
        AgentsView::History => html! { <Histories /> },
    };
    let links = (AgentsView::VARIANTS.iter())
        .map(|view| ui::view_link(view.name(), view.address(), *view == current));
    html! {
        <>
            <Title text={t!("connect-title")} />
            <header class="heading"><h1>{t!("connect-title")}</h1></header>
            <nav class="tabs" aria-label={t!("connect-title")}>{for links}</nav>
            {content}
        </>
    }
}

fn row(key: &AgentKey) -> Html {
    let last_use = match key.last_used_at {
        Some(at) => t!("connect-used", when = format::relative(at)),
        None => t!("connect-unused"),
    };
    let (id, question) = (key.id, t!("token-revoke-question", label = &key.label));
    let dialog = move |onclose: Callback<()>| {
        let change = ui::change(id, api::revoke_token);
        html! {
            <Confirm question={question.clone()} verb={t!("token-revoke")} is_grave=true {change} {onclose}>
                <p>{t!("connect-revoke-effect")}</p>
            </Confirm>
        }
    };
    html! {
        <li key={id}>
            {Icon::Spark.emblem()}
            <div class="grow">
                <div class="named">
                    <strong><bdi>{&key.agent.name}</bdi></strong>
                    if key.projects.is_empty() {
                        {ui::tag(None, t!("connect-all-projects"))}
                    }
                    for slug in &key.projects {
                        <a class="tag" href={project_address(slug)}><bdi>{slug}</bdi></a>
                    }
                </div>
                <p class="note facts">
                    <bdi>{key.agent.machine.clone().unwrap_or_else(|| t!("connect-any-machine"))}</bdi>
                    <span>{t!("connect-created", date = format::date(key.created_at))}</span>
                    <span>{last_use}</span>
                </p>
                {scopes::switches(key)}
            </div>
            <DialogButton class="button small revoke" label={t!("token-revoke-named", label = &key.label)} {dialog}>
                {t!("token-revoke")}
            </DialogButton>
        </li>
    }
}

/// A button for each program, and one for any other if `other` names it.
fn program_choice(
    id: &str,
    chosen: &UseStateHandle<Option<Program>>,
    other: Option<String>,
) -> Html {
    let known = Program::ALL.map(|program| (Some(program), program.name().to_owned()));
    let buttons = known.into_iter().chain(other.map(|name| (None, name))).map(|(program, name)| {
        let (id, setter) =
            (format!("{id}-{}", program.map_or("other", Program::id)), chosen.setter());
        ui::segment(id, name.into(), program == **chosen, move || setter.set(program))
    });
    html! {
        <div class="segmented programs" role="group" aria-label={t!("connect-program")}>{for buttons}</div>
    }
}

#[component]
fn FromTerminal() -> Html {
    let program = use_state(|| Some(Program::ClaudeCode));
    let id = program.map_or("", Program::id);
    html! {
        <div class="stack connect-steps">
            {ui::note(t!("connect-terminal-about"))}
            {program_choice("install", &program, None)}
            <Command text={format!("hangar agent-key {id} --install")} />
            {ui::note(t!("connect-terminal-check"))}
            <Command text="hangar doctor" />
        </div>
    }
}
