//! The Handoff screen. What was said in a conversation is never in an address or stored.

mod choice;
mod counts;
mod dialog;
mod list;
mod outcome;
mod receipts;
mod search;
mod silence;

use std::cmp::Reverse;
use std::rc::Rc;

use hangar_api::handoff::ConversationSummary;
use hangar_api::jobs::JobKind;
use hangar_api::machines::Machine;
use hangar_api::projects::Project;
use yew::prelude::*;
use yew_router::Routable;

use self::dialog::HandoffDialog;
use self::list::Conversations;
use self::receipts::Receipts;
use self::search::Search;
use crate::api::{self, Remote, use_once};
use crate::i18n::t;
use crate::inquiry::{self, ProjectFilter, Scope, use_scope};
use crate::jobs::Obstacle;
use crate::machines::{in_service, is_online};
use crate::navigation::{self, with_query};
use crate::route::Route;
use crate::shell::use_portfolio;
use crate::ui::{self, Icon, Select};

/// A conversation, and where it was listed.
#[derive(PartialEq)]
struct Chosen {
    machine: String,
    project: Option<String>,
    conversation: ConversationSummary,
}

#[component]
pub fn HandoffScreen() -> Html {
    let (scope, portfolio) = (use_scope(), use_portfolio());
    let project = use_once(scope.project.clone(), |slug| async move {
        match slug {
            Some(slug) => api::project(&slug).send().await.map(Some),
            None => Ok(None),
        }
    });
    let search = use_state_eq(|| None::<String>);
    // Here, so that the dialog outlasts a machine that goes offline.
    let chosen = use_state(|| None::<Rc<Chosen>>);
    let round = use_state(|| 0_u32);
    let ask_again = {
        let round = round.clone();
        Callback::from(move |()| round.set(round.wrapping_add(1)))
    };
    let onsearch = {
        let (search, ask_again) = (search.setter(), ask_again.clone());
        Callback::from(move |text| {
            search.set(text);
            ask_again.emit(());
        })
    };
    let onchoose = use_callback(chosen.setter(), |next, chosen| chosen.set(next));

    let machines = portfolio.machine_list();
    let machine = match &scope.machine {
        Some(name) => portfolio.machine(name),
        None => likeliest(machines, project.ready().and_then(|it| it.as_ref().as_ref())),
    };
    let placeholder = ui::skeleton("rows", 4);
    let list = ui::loaded(&portfolio.machines, placeholder.clone(), |_| {
        match machine {
        _ if matches!(project, Remote::Loading) && scope.project.is_some() => placeholder,
        None => no_machine(scope.machine.as_deref()),
        Some(machine) => hindrance(machine).unwrap_or_else(|| {
            let (machine, project, search) =
                (machine.name.clone(), scope.project.clone(), (*search).clone());
            // Keyed, so that the answer to one question never stands in for another's.
            let key = format!("{:?}", (&machine, &project, &search));
            let onchoose = onchoose.reform(Some);
            html! { <Conversations {key} {machine} {project} {search} round={*round} {onchoose} onretry={&ask_again} /> }
        }),
    }
    });
    let by_project = {
        let machine = scope.machine.clone();
        Callback::from(move |project| go(&Scope { project, machine: machine.clone() }))
    };
    let reload = html! {
        <button type="button" id="list-again" class="button" onclick={ask_again.reform(|_| ())}>
            {Icon::Refresh.view()}<span>{t!("handoff-list-again")}</span>
        </button>
    };
    html! {
        <>
            {ui::heading(t!("handoff-title"), t!("handoff-about"))}
            <div class="two-columns handoff">
                <div class="stack">
                    <Search {onsearch} />
                    <div class="chips" role="group" aria-label={t!("filters")}>
                        {machine_menu(machines, machine, &scope)}
                        <ProjectFilter chosen={scope.project.clone()} onchange={by_project} />
                        {reload}
                    </div>
                    {list}
                </div>
                <Receipts project={scope.project.clone()} />
            </div>
            if let Some(chosen) = &*chosen {
                <HandoffDialog {chosen} oncopied={ask_again} onclose={onchoose.reform(|()| None)} />
            }
        </>
    }
}

fn go(scope: &Scope) {
    navigation::go(&with_query(&Route::Handoff.to_path(), scope));
}

/// One that has the project, then one that would answer, then one that could be made to.
fn likeliest<'a>(machines: &'a [Machine], project: Option<&Project>) -> Option<&'a Machine> {
    let checkouts = project.map_or(&[][..], |project| &project.checkouts);
    in_service(machines).min_by_key(|machine| {
        let has_project = checkouts.iter().any(|checkout| checkout.machine == machine.name);
        let is_willing = Obstacle::on(machine, JobKind::Conversations).is_none();
        Reverse((has_project, is_online(machine), is_willing, machine.worker.is_some()))
    })
}

fn machine_menu(machines: &[Machine], shown: Option<&Machine>, scope: &Scope) -> Html {
    let name = |machine: &Machine| match is_online(machine) {
        true => machine.name.clone(),
        false => t!("handoff-machine-offline", machine = &machine.name),
    };
    let options = Vec::from_iter(in_service(machines).map(|it| (it.name.clone(), name(it))));
    let project = scope.project.clone();
    let onchange = move |name| go(&Scope { project: project.clone(), machine: Some(name) });
    html! {
        if let Some(value) = shown.map(|it| it.name.clone()).or(scope.machine.clone()) {
            <Select id="handoff-machine" class="chip on" label={t!("filter-machine")} {options} {value} {onchange} />
        }
    }
}

/// Why it would not answer, with the next step.
fn hindrance(machine: &Machine) -> Option<Html> {
    let obstacle = Obstacle::on(machine, JobKind::Conversations);
    let cause = match obstacle {
        Some(obstacle) => obstacle.view(&machine.name),
        None if is_online(machine) => return None,
        None => inquiry::offline(&machine.name),
    };
    Some(html! {
        <section class="card alert" role="status">
            <h2>{t!("inquiry-unable", count = 1, machines = &machine.name)}</h2>
            if matches!(obstacle, Some(Obstacle::Blocked(_))) {
                {ui::note(t!("handoff-needs-write"))}
            }
            {cause}
        </section>
    })
}

fn no_machine(named: Option<&str>) -> Html {
    let title = match named {
        Some(machine) => t!("handoff-unknown-machine", machine = machine),
        None => t!("handoff-no-machine"),
    };
    let machines =
        html! { <a class="button" href={Route::Machines.to_path()}>{t!("machines-title")}</a> };
    ui::empty(Icon::Machine, title, t!("handoff-no-machine-hint"), machines)
}
