//! One machine, on the Machines screen.

use hangar_api::VERSION;
use hangar_api::jobs::JobClass;
use hangar_api::machines::{Machine, Side, Worker};
use hangar_api::scan::Os;
use hangar_api::watch::{RootState, WatcherState};
use jiff::Timestamp;
use strum::VariantArray;
use yew::prelude::*;
use yew_router::Routable;

use super::status::{is_online, last_scan, watcher_name, watcher_tone};
use super::{actions, os_name};
use crate::api::Snoozable;
use crate::i18n::{format, t};
use crate::jobs::Obstacle;
use crate::navigation::with_query;
use crate::notifications::Snoozer;
use crate::problems;
use crate::route::Route;
use crate::ui::{self, Command, Icon};

pub fn view(machine: &Machine, snoozed_until: Option<Timestamp>, is_operator: bool) -> Html {
    let worker = machine.worker.as_ref();
    let subject = Snoozable::Machine(machine.name.clone());
    let snoozer = html! { <Snoozer {subject} name={machine.name.clone()} until={snoozed_until} /> };
    html! {
        <article key={machine.name.as_str()} class="card machine-card" aria-label={machine.name.clone()}>
            <header class="identity">
                {Icon::Machine.emblem()}
                <div class="grow">
                    <div class="named">
                        <h2 dir="auto">{&machine.name}</h2>
                        {presence(machine)}
                    </div>
                    <p class="note facts">
                        if let Some(os) = os_name(machine.os) {
                            <span>{os}</span>
                        }
                        if let Some(worker) = worker {
                            <span>{format!("Hangar {}", worker.version)}</span>
                            if !worker.online {
                                <span>{t!("machine-seen", when = format::relative(worker.seen_at))}</span>
                            }
                        }
                        <span>{last_scan(machine)}</span>
                    </p>
                </div>
            </header>
            <div class="chips counts">{counts(machine)}</div>
            <div class="stack">{advice(machine)}</div>
            if snoozed_until.is_some() {
                {snoozer.clone()}
            }
            <dl class="details">
                if let Some(worker) = worker {
                    {ui::fact(t!("watcher"), watcher(worker))}
                }
                {ui::fact(t!("machine-roots"), roots(machine))}
                if let Some(worker) = worker {
                    {ui::fact(t!("machine-classes"), classes(&worker.classes))}
                }
            </dl>
            if is_operator {
                <div class="actions">
                    <actions::Rescan machine={machine.clone()} />
                    {actions::reconnect(machine)}
                    if snoozed_until.is_none() && worker.is_some_and(|worker| !worker.online) {
                        {snoozer}
                    }
                    {actions::retire(machine)}
                </div>
            }
        </article>
    }
}

fn presence(machine: &Machine) -> Html {
    let (tone, text) = match &machine.worker {
        None => (None, t!("machine-no-worker")),
        Some(worker) if worker.online => (Some("good"), t!("machine-online")),
        Some(_) => (Some("warn"), t!("machine-offline")),
    };
    ui::tag(tone, text)
}

fn counts(machine: &Machine) -> Html {
    let only_its = |route: Route| with_query(&route.to_path(), &[("machine", &machine.name)]);
    let count = machine.unfinished_jobs;
    html! {
        <>
            <a class="chip" href={only_its(Route::Catalog)}>
                {t!("machine-checkouts", count = machine.checkouts)}
            </a>
            if machine.unbacked > 0 {
                <a class="chip warn" href={only_its(Route::AtRisk)}>
                    {t!("machine-unbacked", count = machine.unbacked)}
                </a>
            }
            if count > 0 {
                <a class="chip" href="#jobs">
                    if is_online(machine) {
                        {t!("machine-jobs", count = count)}
                    } else {
                        {t!("machine-jobs-waiting", count = count)}
                    }
                </a>
            }
        </>
    }
}

/// What its owner should do about it.
fn advice(machine: &Machine) -> Html {
    let Some(worker) = &machine.worker else {
        return Obstacle::NoWorker.view(&machine.name);
    };
    let update = worker.older.map(|side| match side {
        Side::Worker => t!("update-worker", machine = &machine.name, version = VERSION),
        Side::Server => t!("update-server", version = &worker.version),
    });
    html! {
        if let Some(update) = update {
            <p class={classes!("callout", (!worker.compatible).then_some("warn"))}>
                {Icon::Warning.view()}
                <span>
                    {update}
                    if !worker.compatible {
                        {" "}{t!("update-until-then")}
                    }
                </span>
            </p>
        }
    }
}

fn watcher(Worker { watcher, online, .. }: &Worker) -> Html {
    let about = match watcher.state {
        WatcherState::Off => t!("watcher-off-about"),
        WatcherState::CatchingUp => t!("watcher-catching-up-about"),
        WatcherState::OverLimit => t!("watcher-over-limit-about", count = watcher.polled),
        WatcherState::Failed => t!("watcher-failed-about"),
        WatcherState::Watching | WatcherState::Other => {
            t!("machine-checkouts", count = watcher.checkouts)
        }
    };
    html! {
        <>
            <p class="named">
                <strong class={watcher_tone(watcher.state).filter(|_| *online)}>
                    {watcher_name(watcher.state)}
                </strong>
                <span class="note">{if *online { about } else { t!("watcher-last-reported") }}</span>
            </p>
            if let Some(cause) = &watcher.cause {
                {ui::untranslated(cause)}
            }
        </>
    }
}

/// The folders that it watches, then those that were only scanned.
fn roots(machine: &Machine) -> Html {
    let watched = machine.worker.as_ref().map_or(&[][..], |worker| &worker.roots);
    let only_scanned = (machine.roots.iter())
        .filter(|scanned| watched.iter().all(|root| root.path != scanned.path))
        .map(|scanned| (&scanned.path, None));
    let all = watched.iter().map(|root| (&root.path, Some(root.state))).chain(only_scanned);
    let all: Vec<_> = all.collect();
    if all.is_empty() {
        return ui::blank(t!("machine-no-roots"));
    }
    ui::folded(&all, 4, |roots| {
        roots.iter().map(|(path, state)| root(machine, path, *state)).collect()
    })
}

fn root(machine: &Machine, path: &str, state: Option<RootState>) -> Html {
    let scanned = machine.roots.iter().find(|scanned| scanned.path == path);
    let trouble = match state {
        Some(RootState::Missing) => Some((t!("root-missing"), t!("root-missing-hint"))),
        Some(RootState::Forbidden) if machine.os == Os::Macos => {
            Some((t!("root-forbidden"), t!("root-forbidden-macos")))
        }
        Some(RootState::Forbidden) => Some((t!("root-forbidden"), t!("root-forbidden-hint"))),
        _ => None,
    };
    html! {
        <div class="root">
            <p class="named">
                {ui::path(path)}
                if let Some((name, _)) = &trouble {
                    <span class="tag warn">{name}</span>
                } else if let Some(scanned) = scanned.filter(|_| state.is_none()) {
                    <span class="note">
                        {t!("root-not-watched", when = format::relative(scanned.scanned_at))}
                    </span>
                }
            </p>
            if let Some((_, hint)) = trouble {
                {ui::note(hint)}
            } else if let Some(scanned) = scanned {
                {problems::list(&scanned.problems)}
            }
        </div>
    }
}

fn classes(allowed: &[JobClass]) -> Html {
    let name = |class| match class {
        JobClass::Read => t!("class-read"),
        JobClass::Write => t!("class-write"),
        JobClass::Model => t!("class-model"),
        JobClass::Run => t!("class-run"),
    };
    let denied: Vec<_> =
        JobClass::VARIANTS.iter().filter(|class| !allowed.contains(class)).collect();
    let names: Vec<_> = denied.iter().map(|class| name(**class).to_lowercase()).collect();
    html! {
        <>
            <div class="chips classes">
                for class in allowed {
                    <span class="chip">{Icon::Check.view()}{name(*class)}</span>
                }
            </div>
            if !denied.is_empty() {
                <details class="fold denied">
                    <summary>
                        {t!("classes-denied", classes = format::list(names))}
                    </summary>
                    <div class="stack">
                        {ui::note(t!("classes-denied-hint"))}
                        for class in denied {
                            <Command text={class.allow_command()} />
                        }
                    </div>
                </details>
            }
        </>
    }
}
