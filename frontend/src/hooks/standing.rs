//! The three things that are found out about an agent's hooks. None of them implies another.

use hangar_api::deliveries::{AgentStanding, AgentVersion};
use hangar_api::hooks::{HookState, HookStatus};
use jiff::Timestamp;
use yew::prelude::*;

use super::state_name;
use crate::i18n::{format, t};
use crate::ui::{self, Icon};

const MOST_VERSIONS: usize = 3;

pub fn head(has_actions: bool) -> Html {
    html! {
        <thead>
            <tr>
                <th scope="col">{t!("connect-program")}</th>
                <th scope="col">{t!("verified-installed")}</th>
                <th scope="col">{t!("verified-calling")}</th>
                <th scope="col">{t!("verified-arrival")}</th>
                if has_actions {
                    <th scope="col"><span class="offstage">{t!("actions")}</span></th>
                }
            </tr>
        </thead>
    }
}

/// A `<tbody>`: the agent's row and, under it, whatever is amiss.
pub fn row(standing: &AgentStanding, is_unread: bool, buttons: Option<Html>) -> Html {
    let hooks = standing.hooks.as_ref();
    html! {
        <tbody key={standing.agent.to_string()} class={standing.agent.to_string()}>
            <tr>
                <th scope="row">{standing.agent.name()}</th>
                <td data-label={t!("verified-installed")}>{installed(hooks)}</td>
                <td data-label={t!("verified-calling")}><div>{calling(standing)}</div></td>
                <td data-label={t!("verified-arrival")}><div>{arrival(standing, is_unread)}</div></td>
                if let Some(buttons) = &buttons {
                    <td><div class="actions">{buttons.clone()}</div></td>
                }
            </tr>
            if let Some(troubles) = hooks.and_then(troubles) {
                <tr class="troubles"><td colspan={if buttons.is_some() { "5" } else { "4" }}>{troubles}</td></tr>
            }
        </tbody>
    }
}

fn mark(icon: Icon, tone: &'static str, text: Html) -> Html {
    html! { <p class={classes!("mark", tone)}>{icon.view()}<span>{text}</span></p> }
}

fn installed(hooks: Option<&HookStatus>) -> Html {
    let Some(HookStatus { state, file, .. }) = hooks else {
        return mark(Icon::Question, "blank", t!("hook-unreported").into());
    };
    let (icon, tone) = match state {
        HookState::Installed => (Icon::Check, "good"),
        HookState::NotInstalled => (Icon::Cross, "blank"),
        HookState::AwaitingTrust | HookState::Disabled => (Icon::Warning, "warn"),
        HookState::Broken | HookState::Blocked => (Icon::Warning, "bad"),
        HookState::Other => (Icon::Question, "blank"),
    };
    mark(icon, tone, html! { <span title={file.clone()}>{state_name(*state)}</span> })
}

fn calling(standing: &AgentStanding) -> Html {
    if standing.versions.iter().all(|it| it.version.is_none()) {
        return seen(standing.invoked_at, None);
    }
    by_version(&standing.versions, |version| version.invoked_at)
}

fn arrival(standing: &AgentStanding, is_unread: bool) -> Html {
    let versions = &standing.versions;
    let is_verified = versions.iter().any(|it| it.verified_at.is_some());
    let unknowable = |text: String, reason: String| {
        mark(Icon::Ban, "blank", html! { <>{text}<small class="detail">{reason}</small></> })
    };
    if !standing.agent.has_receipt_site() {
        unknowable(t!("verified-impossible"), t!("doubt-no-site"))
    } else if is_unread && !is_verified {
        unknowable(t!("verified-unchecked"), t!("doubt-not-allowed"))
    } else if versions.iter().all(|it| it.version.is_none()) {
        seen(versions.first().and_then(|it| it.verified_at), None)
    } else {
        by_version(versions, |version| version.verified_at)
    }
}

/// What one version did says nothing of the next.
fn by_version(versions: &[AgentVersion], at: fn(&AgentVersion) -> Option<Timestamp>) -> Html {
    ui::folded(versions, MOST_VERSIONS, |versions| {
        let line = |it: &AgentVersion| {
            let version = match &it.version {
                Some(version) => t!("agent-version", version = version),
                None => t!("agent-version-unknown"),
            };
            seen(at(it), Some(version))
        };
        versions.iter().map(line).collect()
    })
}

fn seen(at: Option<Timestamp>, version: Option<String>) -> Html {
    let version = version.map(|version| html! { <small class="detail">{version}</small> });
    match at {
        Some(at) => mark(Icon::Check, "good", html! { <>{ui::time(at)}{version}</> }),
        None => mark(Icon::Clock, "blank", html! { <>{t!("verified-not-yet")}{version}</> }),
    }
}

fn troubles(hooks: &HookStatus) -> Option<Html> {
    let advice = match hooks.state {
        HookState::AwaitingTrust => Some(t!("hook-trust-about", agent = hooks.agent.name())),
        HookState::Broken => Some(t!("hook-broken-about")),
        HookState::Disabled => Some(t!("hook-disabled-about")),
        HookState::Blocked => Some(t!("hook-blocked-about")),
        _ => None,
    };
    // The advice on trust says all that the machine does.
    let problem = hooks.problem.as_ref().filter(|_| hooks.state != HookState::AwaitingTrust);
    let misses = hooks.last_miss_at.filter(|_| hooks.misses > 0);
    let misses =
        misses.map(|at| t!("hook-misses", count = hooks.misses, when = format::relative(at)));
    (advice.is_some() || problem.is_some() || misses.is_some()).then(|| {
        html! {
            <div class="callout warn">
                {Icon::Warning.view()}
                <div>
                    <p>{advice}</p>
                    if let Some(problem) = problem {
                        {ui::untranslated(problem)}
                    }
                    <p>{misses}</p>
                </div>
            </div>
        }
    })
}
