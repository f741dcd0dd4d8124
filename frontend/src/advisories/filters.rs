//! Narrowing and ordering the advisories.

use hangar_api::advisories::{AdvisoryQuery, AdvisorySeverity, AdvisorySort};
use hangar_api::dependencies::Ecosystem;
use yew::prelude::*;

use super::summary::urgent;
use super::{address, severity};
use crate::i18n::t;
use crate::packages::ecosystem_menu;
use crate::project::use_project_names;
use crate::ui::{self, Filtered};

#[derive(Properties, PartialEq)]
pub struct FiltersProps {
    pub view: Filtered<AdvisoryQuery>,
    pub ecosystems: Vec<Ecosystem>,
    /// How many packages the filters leave.
    pub listed: Option<u32>,
    pub dismissed: u32,
}

#[component]
pub fn Filters(FiltersProps { view, ecosystems, listed, dismissed }: &FiltersProps) -> Html {
    let projects = use_project_names();
    let query = &view.query;
    let all =
        AdvisoryQuery { severity: None, dev: None, active: None, dismissed: None, ..query.clone() };
    let set_aside = AdvisoryQuery { dismissed: Some(true), ..all.clone() };
    let is_set_aside = query.dismissed.is_some();
    let pressing = urgent(all.clone());
    let severities = [
        (AdvisorySeverity::Critical, severity::name(AdvisorySeverity::Critical)),
        (AdvisorySeverity::High, t!("filter-high-up")),
        (AdvisorySeverity::Medium, t!("filter-medium-up")),
    ];
    let depths = [(true, t!("packages-direct")), (false, t!("packages-transitive"))];
    let uses = [(false, t!("packages-not-dev")), (true, t!("packages-dev"))];
    let activities = [(true, t!("filter-active")), (false, t!("filter-inactive"))];
    let owners = [(true, t!("filter-mine")), (false, t!("filter-not-mine"))];
    let orders =
        [(AdvisorySort::Urgency, t!("sort-urgency")), (AdvisorySort::Clears, t!("sort-clears"))];
    html! {
        <div class="toolbar advisory-filters">
            <div class="chips" role="group" aria-label={t!("filters")}>
                {ui::chip_link(t!("filter-all"), None, address(&all), all == *query)}
                {ui::chip_link(t!("triage-urgent"), None, address(&pressing), pressing == *query)}
                {ui::chip_link(t!("filter-dismissed"), (*dismissed > 0).then_some(*dismissed), address(&set_aside), is_set_aside)}
            </div>
            <div class="chips menus" role="group" aria-label={t!("filters-more")}>
                {view.menu(t!("filter-severity"), t!("filter-any-severity"), severities, |query| &mut query.severity)}
                {view.menu(t!("filter-depth"), t!("filter-any-depth"), depths, |query| &mut query.direct)}
                {view.menu(t!("packages-use"), t!("packages-any-use"), uses, |query| &mut query.dev)}
                {view.menu(t!("summary-states"), t!("filter-any-activity"), activities, |query| &mut query.active)}
                {view.menu(t!("filter-owner"), t!("filter-any-owner"), owners, |query| &mut query.mine)}
                {view.menu(t!("filter-project"), t!("filter-any-project"), projects, |query| &mut query.project)}
                {ecosystem_menu(view, ecosystems, |query| &mut query.ecosystem)}
            </div>
            if !is_set_aside {
                <div class="arrangement">
                    <span class="note" role="status">
                        {listed.filter(|count| *count > 0).map(|count| t!("packages", count = count))}
                    </span>
                    {view.sort(orders, |query| &mut query.sort)}
                </div>
            }
        </div>
    }
}
