//! One project's memory as a whole: its size, its export and its deletion.

use hangar_api::forgetting::DeletionTarget;
use yew::prelude::*;

use super::transfer::Transfer;
use super::{View, usage};
use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::forgetting::Subject;
use crate::i18n::{format, t};
use crate::project::TabProps;
use crate::ui::{self, DialogButton, Icon};

#[component]
pub fn ProjectStorage(TabProps { project }: &TabProps) -> Html {
    let quota = use_remote(api::quota());
    let is_operator = use_is_operator();
    let room = ui::loaded(&quota, ui::skeleton("rows", 2), |quota| {
        let own = quota.projects.iter().find(|it| it.project.slug == project.slug);
        html! {
            <div class="card">
                if let Some(own) = own {
                    {usage::meter(html! { <strong>{t!("room-project")}</strong> }, &own.usage)}
                    {usage::parts(&own.usage)}
                } else {
                    {ui::blank(t!("quota-unlisted", limit = format::binary_bytes(quota.project_limit)))}
                }
            </div>
        }
    });
    let limits = html! { <a class="more" href={View::Memory.address()}>{t!("quota-see")}</a> };
    let target = DeletionTarget::Project { slug: project.slug.clone() };
    let dialog = Subject::new(target, t!("forget-project-name", project = &project.name)).dialog();
    let forget = html! {
        <DialogButton class="button forget-project" {dialog}>{Icon::Bin.view()}{t!("forget-button")}</DialogButton>
    };
    html! {
        <>
            {ui::topic(t!("quota-title"), t!("quota-about"), limits, room)}
            if is_operator {
                <Transfer project={project.slug.clone()} />
                {ui::topic(t!("forget-project"), t!("forget-project-about"), forget, html! {})}
            }
        </>
    }
}
