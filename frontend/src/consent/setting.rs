//! How much of one agent's history is read, in all projects or in one.

use hangar_api::consent::{
    ConsentAction, ConsentChange, FACTS_NOTICE, Grant, RECEIPTS_NOTICE, SourceConsent,
};
use hangar_api::notes::ProjectName;
use hangar_api::programs::AgentProgram;
use yew::prelude::*;

use super::notice;
use crate::api;
use crate::i18n::t;
use crate::ui::{self, Confirm};

const OFF: u8 = 0;

/// A notice's number, or `OFF`. None follows the setting for all projects.
type Choice = Option<u8>;

pub fn level_name(level: u8) -> String {
    match level {
        OFF => t!("level-off"),
        RECEIPTS_NOTICE => t!("level-receipts"),
        _ => t!("level-activity"),
    }
}

fn own_choice(source: &SourceConsent, slug: &str) -> Choice {
    source.projects.iter().find(|own| own.project.slug == slug).map(|own| own.capture)
}

pub fn set_level(agent: AgentProgram, project: Option<String>, level: u8) -> ConsentChange {
    let notice = Some(level).filter(|level| *level != OFF);
    let action = if notice.is_some() { ConsentAction::Allow } else { ConsentAction::Revoke };
    ConsentChange { action, agent, grant: Grant::Capture, all: project.is_none(), project, notice }
}

#[derive(Properties, PartialEq)]
pub struct SettingProps {
    pub source: SourceConsent,
    /// Without it, the setting for all.
    #[prop_or_default]
    pub project: Option<ProjectName>,
}

#[component]
pub fn Setting(props: &SettingProps) -> Html {
    let SettingProps { source, project } = props;
    let wanted = use_state(|| None::<Choice>);
    let current = project.as_ref().map_or(Some(source.capture), |it| own_choice(source, &it.slug));
    let follow = project.as_ref().map(|_| None);
    let choices = follow.into_iter().chain([OFF, RECEIPTS_NOTICE, FACTS_NOTICE].map(Some));
    let buttons = choices.map(|choice| {
        let id =
            format!("{}-{}", source.agent, choice.map_or("follow".into(), |it| it.to_string()));
        let name = choice.map_or_else(|| t!("level-follow"), level_name);
        let wanted = wanted.setter();
        let choose = move || wanted.set((choice != current).then_some(choice));
        ui::segment(id, name.into(), choice == current, choose)
    });
    let label = match project {
        Some(_) => t!("level-label-project", agent = source.agent.name()),
        None => t!("level-label-all", agent = source.agent.name()),
    };
    let close = wanted.setter();
    html! {
        <>
            <div class="segmented levels" role="group" aria-label={label}>{for buttons}</div>
            if let Some(choice) = *wanted {
                {confirm(props, choice, Callback::from(move |()| close.set(None)))}
            }
        </>
    }
}

/// Whatever leaves the history read shows its notice first, following the setting for all too.
fn confirm(
    SettingProps { source, project }: &SettingProps,
    choice: Choice,
    onclose: Callback<()>,
) -> Html {
    let level = choice.unwrap_or(source.capture);
    let mut wanted = set_level(source.agent, project.as_ref().map(|it| it.slug.clone()), level);
    if choice.is_none() {
        (wanted.action, wanted.notice) = (ConsentAction::Inherit, None);
    }
    let change = ui::change(vec![wanted], api::change_consent);
    let agent = source.agent.name();
    let question = match (project, level) {
        (Some(it), OFF) => t!("consent-off-project", agent = agent, project = &it.name),
        (Some(it), _) => t!("consent-question-project", agent = agent, project = &it.name),
        (None, OFF) => t!("consent-off-all", agent = agent),
        (None, _) => t!("consent-question-all", agent = agent),
    };
    let verb = match choice {
        None => t!("consent-follow"),
        Some(OFF) => t!("consent-turn-off"),
        Some(_) => t!("consent-allow"),
    };
    html! {
        <Confirm {question} {verb} {change} {onclose}>
            if level == OFF {
                <p>{t!("consent-off-effect")}</p>
            } else {
                {notice::view(level)}
            }
            if project.is_none() && !source.projects.is_empty() {
                <p class="callout">{t!("consent-own-stay")}</p>
            }
        </Confirm>
    }
}
