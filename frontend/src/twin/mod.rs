//! The Twin: the owner's taste, learned once and read by every agent.

mod criteria;
mod critic;
mod form;
mod observations;
mod project_field;
mod publishing;
mod questions;
mod rail;
mod steps;

use strum::{Display, EnumString, VariantArray};
use yew::prelude::*;
use yew_router::Routable;

pub use self::criteria::CriterionText;
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::jobs;
use crate::navigation::use_parameters;
use crate::route::Route;
use crate::ui;

#[derive(Clone, Copy, Default, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
enum View {
    #[default]
    Taste,
    Questions,
    Lab,
    Critic,
}

impl View {
    fn name(self) -> String {
        match self {
            Self::Taste => t!("twin-view-taste"),
            Self::Questions => t!("twin-view-questions"),
            Self::Lab => t!("twin-view-lab"),
            Self::Critic => t!("twin-view-critic"),
        }
    }

    fn address(self) -> String {
        match self {
            Self::Taste => Route::Twin.to_path(),
            view => format!("{}?view={view}", Route::Twin.to_path()),
        }
    }
}

#[component]
pub fn TwinScreen() -> Html {
    let (twin, view) =
        (use_remote(api::twin::status()), use_parameters().get::<View>("view").unwrap_or_default());
    let links = View::VARIANTS.iter().map(|it| ui::view_link(it.name(), it.address(), *it == view));
    let body = ui::loaded(&twin, ui::skeleton("rows", 4), |twin| match view {
        View::Taste => html! {
            <>
                {rail::view(twin)}
                <steps::Steps {twin} />
                <criteria::Criteria />
            </>
        },
        View::Questions => html! { <questions::Asked figures={twin.ask} /> },
        View::Lab => html! { <questions::Lab /> },
        View::Critic => html! { <critic::Critic /> },
    });
    html! {
        <div class="stack memory twin">
            {ui::heading(t!("twin-title"), t!("twin-about"))}
            <nav class="tabs" aria-label={t!("twin-title")}>{for links}</nav>
            {body}
        </div>
    }
}

/// A control, and beside it whether it costs anything.
fn priced(control: Html, calls_a_model: bool) -> Html {
    html! { <div class="priced">{control}{crate::finding::cost_tag(calls_a_model)}</div> }
}

#[derive(Properties, PartialEq)]
struct AwaitedProps {
    job: Option<i64>,
}

/// Why an answer is not there yet.
#[component]
fn Awaited(AwaitedProps { job }: &AwaitedProps) -> Html {
    match job {
        Some(id) => html! { <AwaitedJob id={*id} /> },
        None => ui::note(t!("twin-awaits-model")),
    }
}

#[derive(Properties, PartialEq)]
struct JobProps {
    id: i64,
}

#[component]
fn AwaitedJob(JobProps { id }: &JobProps) -> Html {
    use_remote(api::job(*id)).ready().map(|job| jobs::state(job, true)).unwrap_or_default()
}
