//! A project's Video tab.

use hangar_api::apps::VIDEO_APP;
use hangar_api::jobs::{JobKind, JobQuery};
use yew::prelude::*;

use super::card::AppCard;
use super::order::OrderForm;
use super::production;
use crate::api::{self, use_paged, use_remote};
use crate::i18n::t;
use crate::project::TabProps;
use crate::ui::{self, DialogButton, Icon};

#[component]
pub fn Videos(TabProps { project }: &TabProps) -> Html {
    let query = JobQuery {
        project: Some(project.slug.clone()),
        kind: Some(JobKind::Video),
        limit: Some(6),
        ..JobQuery::default()
    };
    let (jobs, machines) = (use_paged(api::jobs(&query)), use_remote(api::apps::list()));
    let has_it = |machine: &str| {
        project.checkouts.iter().any(|it| it.machine == machine && it.missing_since.is_none())
    };
    let own =
        machines.ready().into_iter().flat_map(|list| &list.items).filter(|it| has_it(&it.machine));
    let apps = Vec::from_iter(
        own.filter_map(|it| Some((&it.machine, it.apps.iter().find(|app| app.id == VIDEO_APP)?))),
    );
    let ready = apps
        .iter()
        .find(|(_, app)| app.next_step().is_none())
        .map(|(machine, app)| ((*machine).clone(), (*app).clone()));
    let create = ready.clone().map(|(machine, app)| {
        let slug = project.slug.clone();
        let dialog = move |onclose| html! { <OrderForm slug={slug.clone()} machine={machine.clone()} app={app.clone()} {onclose} /> };
        html! { <DialogButton class="button primary create-video" {dialog}>{Icon::Plus.view()}{t!("video-create")}</DialogButton> }
    });
    let list = ui::loaded(&jobs.list, ui::skeleton("rows", 2), |list| match list.total {
        0 if ready.is_some() => {
            ui::empty(Icon::Picture, t!("video-none"), t!("video-none-about"), Html::default())
        }
        _ => list.items.iter().map(|job| production::card(job)).collect(),
    });
    let body = html! {
        <>
            if machines.ready().is_some() && apps.is_empty() {
                {ui::callout(None, Icon::Machine, t!("video-no-machine"))}
            }
            for (machine, app) in apps.iter().filter(|_| ready.is_none()) {
                <AppCard key={machine.as_str()} machine={(*machine).clone()} app={(*app).clone()} />
            }
            {list}
            {ui::load_more(&jobs)}
        </>
    };
    html! { <div class="stack apps">{ui::topic(t!("video-title"), t!("video-about"), create.unwrap_or_default(), body)}</div> }
}
