//! What Hangar may read of each agent's history.

mod backfill;
mod notice;
mod project;
mod setting;
mod turns;

use hangar_api::consent::{ConsentAction, ConsentChange, FACTS_NOTICE, Grant, SourceConsent};
use hangar_api::deliveries::AgentStanding;
use hangar_api::forgetting::DeletionTarget;
use hangar_api::programs::AgentProgram;
use yew::prelude::*;

use self::backfill::Backfill;
pub use self::project::ProjectConsent;
use self::setting::{Setting, level_name, set_level};
pub use self::turns::TurnGrants;
use crate::api::{self, use_remote};
use crate::forgetting::Subject;
use crate::i18n::{format, t};
use crate::memory::View;
use crate::ui::{self, Confirm, DialogButton, Icon};

/// Each agent's setting for all projects. It is for an operator.
#[component]
pub fn Histories() -> Html {
    let consent = use_remote(api::consent());
    let status = use_remote(api::memory_status(None));
    let standings = status.ready().map_or(&[][..], |status| &status.agents);
    let sources = consent.ready().map_or(&[][..], |list| &list.items);
    let agents = |is_wanted: &dyn Fn(&SourceConsent) -> bool| {
        Vec::from_iter(sources.iter().filter(|it| is_wanted(it)).map(|it| it.agent))
    };
    let allowable =
        agents(&|it| it.capture < FACTS_NOTICE && !histories(standings, it.agent).is_empty());
    let allowed = agents(&is_read);
    let (can_allow, can_backfill) = (!allowable.is_empty(), !allowed.is_empty());
    let allow = move |onclose| allow_all(&allowable, onclose);
    let buttons = html! {
        <>
            if can_backfill {
                {backfill_button(allowed)}
            }
            if can_allow {
                <DialogButton class="button primary allow-all" dialog={allow}>{t!("consent-allow-all")}</DialogButton>
            }
        </>
    };
    let list = ui::loaded(&consent, ui::skeleton("rows", 4), |list| {
        let rows = list.items.iter().map(|source| row(source, standings));
        html! { <div class="card"><ul class="entries histories">{for rows}</ul></div> }
    });
    html! {
        <>
            {ui::topic(t!("consent-title"), t!("consent-about"), buttons, list)}
            {for Grant::OF_TURNS.map(|grant| html! { <TurnGrants {grant} /> })}
        </>
    }
}

pub fn backfill_button(agents: Vec<AgentProgram>) -> Html {
    let dialog = move |onclose| html! { <Backfill agents={agents.clone()} {onclose} /> };
    html! { <DialogButton class="button backfill" {dialog}>{Icon::Clock.view()}{t!("backfill")}</DialogButton> }
}

/// Whether its history is read in any project.
pub fn is_read(source: &SourceConsent) -> bool {
    source.capture > 0 || source.projects.iter().any(|own| own.capture > 0)
}

/// Its size on each machine that has any.
fn histories(standings: &[AgentStanding], agent: AgentProgram) -> Vec<String> {
    let size = |it: &AgentStanding| {
        let history = it.history.filter(|history| it.agent == agent && history.files > 0)?;
        let (size, files) = (format::bytes(history.bytes), t!("files", count = history.files));
        Some(t!("consent-size", size = size, files = files, machine = &it.machine))
    };
    standings.iter().filter_map(size).collect()
}

fn row(source: &SourceConsent, standings: &[AgentStanding]) -> Html {
    let (agent, sizes) = (source.agent, histories(standings, source.agent));
    let name = t!("forget-source-name", agent = agent.name());
    let forget = Subject::new(DeletionTarget::Source { agent }, name).dialog();
    html! {
        <li key={agent.to_string()} class={agent.to_string()}>
            <div class="grow">
                <div class="named">
                    <strong>{agent.name()}</strong>
                    if let Some(since) = source.allowed_at {
                        {ui::tag(Some("good"), t!("consent-since", date = format::date(since)))}
                        <DialogButton
                            class="text-button revoke"
                            label={t!("consent-revoke-for", agent = agent.name())}
                            dialog={move |onclose| revoke(agent, onclose)}
                        >
                            {t!("token-revoke")}
                        </DialogButton>
                    } else {
                        {ui::tag(None, t!("consent-not-allowed"))}
                    }
                </div>
                if sizes.is_empty() {
                    {ui::note(t!("consent-no-history"))}
                }
                for size in sizes {
                    {ui::note(size)}
                }
                <DialogButton class="text-button forget-source" label={t!("forget-source-label", agent = agent.name())} dialog={forget}>
                    {t!("forget-source")}
                </DialogButton>
            </div>
            <div class="settings-of">
                <Setting source={source.clone()} />
                if !source.projects.is_empty() {
                    <p class="note named own-settings">
                        {t!("consent-except")}
                        for own in &source.projects {
                            <a class="link" href={View::Setup.address(&own.project.slug)}>
                                <bdi>{&own.project.name}</bdi>{format!(" ({})", level_name(own.capture))}
                            </a>
                        }
                    </p>
                }
            </div>
        </li>
    }
}

pub fn allow_all(agents: &[AgentProgram], onclose: Callback<()>) -> Html {
    let changes = Vec::from_iter(agents.iter().map(|agent| set_level(*agent, None, FACTS_NOTICE)));
    let names = format::list(agents.iter().map(|agent| agent.name()));
    let question = t!("consent-question-all", agent = names);
    let change = ui::change(changes, api::change_consent);
    html! {
        <Confirm {question} verb={t!("consent-allow")} {change} {onclose}>
            {notice::view(FACTS_NOTICE)}
        </Confirm>
    }
}

fn revoke(agent: AgentProgram, onclose: Callback<()>) -> Html {
    let revocation = ConsentChange {
        action: ConsentAction::Revoke,
        agent,
        grant: Grant::Source,
        project: None,
        all: false,
        notice: None,
    };
    let question = t!("consent-revoke-question", agent = agent.name());
    let change = ui::change(vec![revocation], api::change_consent);
    html! {
        <Confirm {question} verb={t!("token-revoke")} is_grave=true {change} {onclose}>
            <p>{t!("consent-revoke-effect")}</p>
        </Confirm>
    }
}
