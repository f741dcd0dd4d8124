//! The machines that report to the catalog.

use std::cmp::Reverse;

use hangar_api::machines::Machine;
use hangar_api::scan::Os;
use yew::prelude::*;
use yew_router::Routable;

use crate::i18n::{format, t};
use crate::problems;
use crate::route::Route;
use crate::ui::{self, Icon};

pub fn os_name(os: Os) -> Option<&'static str> {
    match os {
        Os::Linux => Some("Linux"),
        Os::Macos => Some("macOS"),
        Os::Windows => Some("Windows"),
        Os::Other => None,
    }
}

fn last_scan(machine: &Machine) -> String {
    match machine.last_scan_at {
        Some(at) => t!("scanned", when = format::relative(at)),
        None => t!("machine-never-scanned"),
    }
}

/// For the foot of the sidebar, the last to scan first.
pub fn summary(machines: &[Machine]) -> Html {
    const MOST: usize = 4;
    let mut machines: Vec<_> = machines.iter().collect();
    machines.sort_by_key(|machine| Reverse(machine.last_scan_at));
    let roots =
        |machine: &Machine| format::list(machine.roots.iter().map(|root| root.path.as_str()));
    html! {
        if !machines.is_empty() {
            <a class="machines" href={Route::Settings.to_path()}>
                <span class="overline">{t!("machines-title")}</span>
                for machine in machines.iter().take(MOST) {
                    <span class="machine">
                        {Icon::Machine.view()}
                        <strong dir="auto">{&machine.name}</strong>
                        <span>{last_scan(machine)}</span>
                        if let Some((root, others)) = machine.roots.split_first() {
                            <span class="roots" title={roots(machine)}>
                                <bdi dir="ltr">
                                    {&root.path}
                                    if !others.is_empty() {
                                        {format!(" +{}", others.len())}
                                    }
                                </bdi>
                            </span>
                        }
                    </span>
                }
                if machines.len() > MOST {
                    <span>{t!("and-more", count = machines.len() - MOST)}</span>
                }
            </a>
        }
    }
}

pub fn details(machines: &[Machine]) -> Html {
    if machines.is_empty() {
        return html! { <p class="blank">{t!("machines-none")}</p> };
    }
    html! { <ul id="machines" class="entries">{for machines.iter().map(entry)}</ul> }
}

fn entry(machine: &Machine) -> Html {
    html! {
        <li>
            <span class="emblem">{Icon::Machine.view()}</span>
            <div class="grow">
                <div class="named">
                    <strong><bdi>{&machine.name}</bdi></strong>
                    if let Some(os) = os_name(machine.os) {
                        <span class="tag">{os}</span>
                    }
                </div>
                <p class="note facts">
                    <span>{t!("machine-checkouts", count = machine.checkouts)}</span>
                    <span>{last_scan(machine)}</span>
                </p>
                for root in &machine.roots {
                    <div class="root">
                        {ui::path(&root.path)}
                        <span class="note">{ui::time(root.scanned_at)}</span>
                        {problems::list(&root.problems)}
                    </div>
                }
            </div>
        </li>
    }
}

/// Says where the last scans could not look, since projects there are not in the catalog.
pub fn unread_folders(machines: &[Machine]) -> Html {
    let roots = || {
        machines.iter().flat_map(|machine| machine.roots.iter().map(move |root| (machine, root)))
    };
    let count: usize = roots().map(|(_, root)| root.problems.len()).sum();
    html! {
        if count > 0 {
            <details class="notice">
                <summary>{Icon::Warning.view()}{t!("unread-folders", count = count)}</summary>
                for (machine, root) in roots().filter(|(_, root)| !root.problems.is_empty()) {
                    <div>
                        <p class="note facts"><bdi>{&machine.name}</bdi>{ui::path(&root.path)}</p>
                        {problems::list(&root.problems)}
                    </div>
                }
            </details>
        }
    }
}

/// A filter by machine, offered only when there is a choice to make or to undo.
pub fn filter(
    machines: &[Machine],
    chosen: Option<&str>,
    onchange: Callback<Option<String>>,
) -> Html {
    let machines: Vec<_> = machines.iter().filter(|machine| machine.checkouts > 0).collect();
    if machines.len() < 2 && chosen.is_none() {
        return Html::default();
    }
    let names = machines.iter().map(|machine| (machine.name.clone(), machine.name.clone()));
    ui::chip_menu(t!("filter-machine"), t!("filter-any-machine"), names.collect(), chosen, onchange)
}
