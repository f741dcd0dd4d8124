//! Jobs on a project's checkouts: choosing where, and following them.

use std::collections::BTreeSet;

use hangar_api::jobs::{Job, JobQuery, NewJob, Task};
use hangar_api::projects::{Project, ProjectCheckout};
use yew::prelude::*;

use crate::api::{self, use_action, use_remote};
use crate::i18n::t;
use crate::jobs::{self, Obstacle};
use crate::machines::is_online;
use crate::shell::Portfolio;
use crate::ui::{self, Icon};

/// A task, and the ids of the checkouts to do it on.
type Order = (Task, Vec<i64>);

pub struct Errands {
    pub send: Callback<Order>,
    /// The jobs under way, and the outcome of those that this page sent or saw under way.
    pub view: Html,
}

#[hook]
pub fn use_errands(slug: &str) -> Errands {
    let query = JobQuery { project: Some(slug.to_owned()), ..JobQuery::default() };
    let listed = use_remote(api::jobs(&query));
    let followed = use_mut_ref(BTreeSet::new);
    let redraw = use_force_update();
    let create = use_action::<()>();

    // The others are followed where they were sent from.
    let all: Vec<&Job> = (listed.ready().into_iter().flat_map(|page| &page.items))
        .filter(|job| matches!(job.task, Task::Rescan | Task::Open { .. }))
        .collect();
    followed
        .borrow_mut()
        .extend(all.iter().filter(|job| !job.state.is_finished()).map(|job| job.id));
    let shown: Vec<&Job> =
        all.into_iter().filter(|job| followed.borrow().contains(&job.id)).collect();

    let send = Callback::from({
        let (create, followed) = (create.clone(), followed.clone());
        move |(task, checkouts): Order| {
            let followed = followed.clone();
            create.run(async move {
                // Older outcomes make way. What is still under way is found again.
                followed.borrow_mut().clear();
                for checkout in checkouts {
                    let job =
                        NewJob { task: task.clone(), machine: None, checkout: Some(checkout) };
                    let id = api::create_job(job).await?.id;
                    followed.borrow_mut().insert(id);
                }
                Ok(())
            });
        }
    });
    let dismiss = Callback::from(move |id| {
        followed.borrow_mut().remove(&id);
        redraw.force_update();
    });
    let view = html! {
        <>
            {ui::inline_error(create.error())}
            if !shown.is_empty() {
                <div class="card">
                    <ul class="entries jobs">
                        {for shown.iter().map(|job| jobs::row(job, true, Some(&dismiss)))}
                    </ul>
                </div>
            }
        </>
    };
    Errands { send, view }
}

/// Those that are there or, if none is, all of them: a drive may have been plugged in since.
fn candidates(project: &Project) -> Vec<&ProjectCheckout> {
    let is_present = |checkout: &ProjectCheckout| checkout.missing_since.is_none();
    let has_any = project.checkouts.iter().any(is_present);
    project.checkouts.iter().filter(|checkout| is_present(checkout) || !has_any).collect()
}

fn obstacle(checkout: &ProjectCheckout, task: &Task, portfolio: &Portfolio) -> Option<Obstacle> {
    Obstacle::on(portfolio.machine(&checkout.machine)?, task.kind()?)
}

/// Where to do the task, unless there is something to choose or to explain first.
pub fn obvious_checkouts(
    project: &Project,
    task: &Task,
    portfolio: &Portfolio,
) -> Option<Vec<i64>> {
    let checkouts = candidates(project);
    let is_clear = checkouts.iter().all(|checkout| obstacle(checkout, task, portfolio).is_none());
    (is_clear && (checkouts.len() == 1 || *task == Task::Rescan))
        .then(|| checkouts.iter().map(|checkout| checkout.id).collect())
}

pub fn choices(
    project: &Project,
    task: &Task,
    portfolio: &Portfolio,
    send: &Callback<Order>,
) -> Html {
    let checkouts = candidates(project);
    let choice = |checkout: &&ProjectCheckout| {
        let obstacle = obstacle(checkout, task, portfolio);
        let order = (task.clone(), vec![checkout.id]);
        let waits = portfolio.machine(&checkout.machine).is_some_and(|machine| !is_online(machine));
        html! {
            <li key={checkout.id}>
                {Icon::Machine.emblem()}
                <div class="grow">
                    <p class="named">
                        <strong><bdi>{&checkout.machine}</bdi></strong>
                        if checkout.live && checkouts.len() > 1 {
                            {ui::tag(Some("good"), t!("checkout-live"))}
                        }
                    </p>
                    {ui::path(&checkout.path)}
                    if let Some(obstacle) = obstacle {
                        {obstacle.view(&checkout.machine)}
                    } else if waits {
                        {ui::note(t!("rescan-will-wait", machine = &checkout.machine))}
                    }
                </div>
                if obstacle.is_none() {
                    <button
                        type="button"
                        class="button small primary"
                        onclick={send.reform(move |_| order.clone())}
                    >
                        {if *task == Task::Rescan { t!("rescan") } else { t!("open") }}
                    </button>
                }
            </li>
        }
    };
    html! { <ul class="entries">{for checkouts.iter().map(choice)}</ul> }
}
