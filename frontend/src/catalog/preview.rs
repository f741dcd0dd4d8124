//! The panel beside the list, for the row under the pointer or the focus.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use hangar_api::projects::ProjectCard;
use yew::prelude::*;

use super::cards::{identity, stack};
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::route::project_address;
use crate::{project, ui};

/// Rows that the pointer only crosses are not loaded.
const DWELL_MS: u32 = 120;

#[derive(Properties, PartialEq)]
pub struct PreviewProps {
    pub card: Rc<ProjectCard>,
}

#[component]
pub fn Preview(PreviewProps { card }: &PreviewProps) -> Html {
    let shown = use_state_eq(|| card.clone());
    use_effect_with((card.clone(), shown.setter()), |(card, shown)| {
        let (card, shown) = (card.clone(), shown.clone());
        let dwell = Timeout::new(DWELL_MS, move || shown.set(card));
        move || drop(dwell)
    });
    let details = use_remote(api::project(&shown.slug));
    html! {
        <section class="card preview" aria-label={t!("preview")}>
            {identity(&shown)}
            {stack(&shown, usize::MAX)}
            {ui::loaded(&details, ui::skeleton("rows", 4), |details| project::digest(details))}
            <a class="button" href={project_address(&shown.slug)}>{t!("preview-open")}</a>
        </section>
    }
}
