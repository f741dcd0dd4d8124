//! One project's own settings, which beat those for all.

use hangar_api::consent::{Grant, SourceConsent};
use hangar_api::notes::ProjectName;
use yew::prelude::*;

use super::TurnGrants;
use super::setting::{Setting, level_name};
use crate::access::use_is_operator;
use crate::agents::AgentsView;
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::project::TabProps;
use crate::ui;

#[component]
pub fn ProjectConsent(TabProps { project }: &TabProps) -> Html {
    let consent = use_remote(api::consent());
    let is_operator = use_is_operator();
    let name = ProjectName { slug: project.slug.clone(), name: project.name.clone() };
    let row = |source: &SourceConsent| {
        let level = source.capture_in(&name.slug);
        html! {
            <li key={source.agent.to_string()} class={source.agent.to_string()}>
                <div class="grow">
                    <p class="named">
                        <strong>{source.agent.name()}</strong>
                        <span class={classes!("tag", (level > 0).then_some("good"))}>{level_name(level)}</span>
                    </p>
                    {ui::note(t!("consent-for-all", level = level_name(source.capture)))}
                </div>
                if is_operator {
                    <Setting source={source.clone()} project={name.clone()} />
                }
            </li>
        }
    };
    let list = ui::loaded(&consent, ui::skeleton("rows", 4), |list| {
        html! { <div class="card"><ul class="entries histories">{for list.items.iter().map(row)}</ul></div> }
    });
    let link = html! {
        if is_operator {
            <a class="more" href={AgentsView::History.address()}>{t!("consent-see-all")}</a>
        }
    };
    html! {
        <>
            {ui::topic(t!("consent-project-title"), t!("consent-project-about"), link, list)}
            {for Grant::OF_TURNS.map(|grant| html! { <TurnGrants {grant} project={name.slug.clone()} /> })}
        </>
    }
}
