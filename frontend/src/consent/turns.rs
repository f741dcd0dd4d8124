//! Whether the owner's own turns go to a model, for each agent, in all projects or in one.

use hangar_api::consent::{ConsentAction, ConsentChange, Grant, SourceConsent};
use yew::prelude::*;

use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::finding::cost_tag;
use crate::i18n::t;
use crate::ui::{self, Confirm, DialogButton};

#[derive(Properties, PartialEq, Clone)]
pub struct TurnProps {
    pub grant: Grant,
    /// A slug. Without it, the setting for all.
    #[prop_or_default]
    pub project: Option<String>,
    /// Whether it stands inside a card that has said what it is for.
    #[prop_or_default]
    pub is_bare: bool,
}

#[component]
pub fn TurnGrants(props: &TurnProps) -> Html {
    let (consent, is_operator) = (use_remote(api::consent()), use_is_operator());
    let list = ui::loaded(&consent, ui::skeleton("rows", 2), |list| {
        let rows = list.items.iter().filter_map(|source| row(props, source, is_operator));
        html! { <ul class={classes!("entries", "turn-grants", format!("for-{}", props.grant))}>{for rows}</ul> }
    });
    let (title, about) = match props.grant {
        _ if props.is_bare => return list,
        Grant::Twin => (t!("twin-grant-title"), t!("twin-grant-about")),
        _ => (t!("extract-title"), t!("extract-about")),
    };
    ui::topic(title, about, cost_tag(true), html! { <div class="card">{list}</div> })
}

fn row(
    TurnProps { grant, project, is_bare }: &TurnProps,
    source: &SourceConsent,
    is_operator: bool,
) -> Option<Html> {
    let (setting, slug) = (source.turns.iter().find(|it| it.grant == *grant)?, project.as_deref());
    let is_captured = slug.map_or(source.capture, |slug| source.capture_in(slug)) > 0;
    let (agent, is_on) = (source.agent, setting.is_on(slug));
    let button = |action, name: String, turns_on: bool| {
        let (grant, project) = (*grant, project.clone());
        let wanted =
            ConsentChange { action, agent, grant, all: project.is_none(), project, notice: None };
        let verb = name.clone();
        let dialog = move |onclose| confirm(wanted.clone(), verb.clone(), turns_on, onclose);
        html! { <DialogButton class={classes!("button", "small", action.to_string())} {dialog}>{name}</DialogButton> }
    };
    let others = if setting.all { &setting.off } else { &setting.on };
    Some(html! {
        <li key={agent.to_string()} data-agent={agent.to_string()}>
            <div class="grow">
                <p class="named">
                    <strong>{agent.name()}</strong>
                    if is_on && is_captured {
                        {ui::tag(Some("good"), t!("turns-on"))}
                    } else {
                        {ui::tag(None, t!("turns-off"))}
                    }
                </p>
                if !is_captured {
                    {ui::note(t!("turns-need-capture"))}
                }
                if slug.is_none() && !others.is_empty() {
                    {ui::note(t!("turns-except", projects = others.join(", ")))}
                }
            </div>
            if is_operator {
                <div class="actions">
                    if slug.is_some_and(|slug| setting.own(slug).is_some()) {
                        {button(ConsentAction::Inherit, t!("consent-follow"), setting.all)}
                    }
                    if is_on {
                        {button(ConsentAction::Revoke, t!("consent-turn-off"), false)}
                    } else if is_captured {
                        {button(ConsentAction::Allow, t!("consent-allow"), true)}
                        {is_bare.then(|| cost_tag(true))}
                    }
                </div>
            }
        </li>
    })
}

fn confirm(wanted: ConsentChange, verb: String, turns_on: bool, onclose: Callback<()>) -> Html {
    let (agent, grant) = (wanted.agent.name(), wanted.grant);
    let question = if turns_on {
        t!("turns-question", agent = agent)
    } else {
        t!("turns-off-question", agent = agent)
    };
    html! {
        <Confirm {question} {verb} change={ui::change(vec![wanted], api::change_consent)} {onclose}>
            if turns_on {
                {notice(grant)}
            } else {
                <p>{t!("turns-off-effect")}</p>
            }
        </Confirm>
    }
}

fn notice(grant: Grant) -> Html {
    let (to_model, to_server, cost, kept) = match grant {
        Grant::Twin => {
            (t!("twin-to-model"), t!("twin-to-server"), t!("twin-cost"), t!("twin-kept"))
        }
        _ => {
            (t!("extract-to-model"), t!("extract-to-server"), t!("extract-cost"), t!("turns-kept"))
        }
    };
    html! {
        <dl class="details consent-notice" tabindex="-1" autofocus=true>
            {ui::fact(t!("notice-read"), t!("turns-read").into())}
            {ui::fact(t!("turns-to-model"), to_model.into())}
            {ui::fact(t!("notice-sent"), to_server.into())}
            {ui::fact(t!("notice-never"), t!("turns-never").into())}
            {ui::fact(t!("notice-cost"), cost.into())}
            {ui::fact(t!("notice-kept"), kept.into())}
            {ui::fact(t!("notice-revoke"), t!("notice-revoke-text").into())}
        </dl>
    }
}
