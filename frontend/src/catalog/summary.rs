//! The totals above the list.

use hangar_api::agents::agent_name;
use hangar_api::projects::{Overview, ProjectState};
use yew::prelude::*;
use yew_router::Routable;

use super::brief::BriefCard;
use super::listing::{Layout, Listing};
use crate::i18n::{format, t};
use crate::project::labels::{agent_color, language_color, state_color, state_name};
use crate::route::Route;
use crate::ui;
use crate::ui::charts::{self, Slice};

pub fn view(overview: &Overview, layout: Layout) -> Html {
    let all = Listing { layout, ..Listing::default() };
    html! {
        <div class="summary">
            <BriefCard />
            {states(overview, &all)}
            {unbacked(overview)}
            {agents(overview, &all)}
            {languages(overview, &all)}
        </div>
    }
}

fn headline(figure: String, tone: Option<&'static str>, caption: String) -> Html {
    html! {
        <p class="headline"><strong class={tone}>{figure}</strong>{" "}<span>{caption}</span></p>
    }
}

fn states(overview: &Overview, all: &Listing) -> Html {
    let slices = overview.states.iter().map(|total| Slice {
        name: state_name(total.state),
        amount: total.projects.into(),
        figure: format::number(total.projects),
        color: state_color(total.state),
        link: Some(all.with(|query| query.state = Some(total.state))),
    });
    let active = overview.states.iter().find(|total| total.state == ProjectState::Active);
    let active = active.map_or(0, |total| total.projects);
    let body = html! {
        <>
            {headline(format::number(active), None, t!("summary-active", count = active))}
            {charts::breakdown(&slices.collect::<Vec<_>>())}
        </>
    };
    ui::card(t!("summary-states"), body)
}

fn unbacked(overview: &Overview) -> Html {
    let count = overview.unbacked;
    // With something unread, a zero is no reason for green.
    let tone = match (count, overview.attention) {
        (0, 0) => Some("good"),
        (0, _) => None,
        _ => Some("warn"),
    };
    let body = html! {
        <>
            {headline(format::number(count), tone, t!("summary-unbacked", count = count))}
            if overview.attention > 0 {
                <a class="more" href={Route::AtRisk.to_path()}>{t!("summary-see-risks")}</a>
            }
        </>
    };
    ui::card(t!("summary-unbacked-title"), body)
}

fn agents(overview: &Overview, all: &Listing) -> Html {
    let slices = overview.agents.iter().take(3).map(|agent| Slice {
        name: agent_name(&agent.id).to_owned(),
        amount: agent.commits as f64,
        figure: format::number(agent.commits as f64),
        color: agent_color(&agent.id),
        link: Some(all.with(|query| query.agent = Some(agent.id.clone()))),
    });
    let signed = format::number(overview.agent_commits as f64);
    let body = html! {
        if overview.commits == 0 {
            {ui::blank(t!("summary-no-commits"))}
        } else {
            {headline(signed, None, t!("summary-agent-commits", total = overview.commits))}
            {charts::legend(&slices.collect::<Vec<_>>())}
        }
    };
    ui::card(t!("summary-agents"), body)
}

fn languages(overview: &Overview, all: &Listing) -> Html {
    let slices: Vec<_> = (overview.languages.iter().take(4))
        .map(|language| Slice {
            name: language.name.clone(),
            amount: language.projects.into(),
            figure: format::number(language.projects),
            color: language_color(&language.name),
            link: Some(all.with(|query| query.language = Some(language.name.clone()))),
        })
        .collect();
    let body = match slices.first() {
        Some(commonest) => charts::ranking(&slices, commonest.amount),
        None => ui::blank(t!("languages-none")),
    };
    ui::card(t!("summary-languages"), body)
}
