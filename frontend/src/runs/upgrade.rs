//! The button beside an outdated or vulnerable package.

use hangar_api::advisories::ProjectRef;
use yew::prelude::*;

use super::Candidate;
use super::dialog::RunDialog;
use crate::access::use_is_operator;
use crate::i18n::t;
use crate::ui::DialogButton;

#[derive(Properties, PartialEq)]
pub struct UpgradeButtonProps {
    /// None if there is nothing to offer.
    pub package: Option<Candidate>,
    /// Without one, it is for every project.
    #[prop_or_default]
    pub project: Option<ProjectRef>,
}

#[component]
pub fn UpgradeButton(UpgradeButtonProps { package, project }: &UpgradeButtonProps) -> Html {
    let is_operator = use_is_operator();
    let Some(package) = package.clone().filter(|_| is_operator) else { return Html::default() };
    let (class, text, label) = match project {
        Some(project) => (
            "upgrade-one",
            t!("upgrade"),
            Some(t!("upgrade-in", package = &package.name, project = &project.name)),
        ),
        None => ("upgrade-all", t!("upgrade-everywhere"), None),
    };
    let project = project.as_ref().map(|project| project.slug.clone());
    let dialog = move |onclose| {
        html! { <RunDialog project={project.clone()} package={package.clone()} {onclose} /> }
    };
    html! { <DialogButton class={classes!("button", "small", class)} {label} {dialog}>{text}</DialogButton> }
}
