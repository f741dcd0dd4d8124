//! The machines that report to the catalog.

mod actions;
mod card;
mod events;
mod join;
mod screen;
mod status;

use hangar_api::machines::Machine;
use hangar_api::scan::Os;
use yew::prelude::*;

pub use self::screen::MachinesScreen;
pub use self::status::{Absence, is_online, summary, watched};
use crate::i18n::t;
use crate::problems;
use crate::ui::{self, Icon};

pub fn os_name(os: Os) -> Option<&'static str> {
    match os {
        Os::Linux => Some("Linux"),
        Os::Macos => Some("macOS"),
        Os::Windows => Some("Windows"),
        Os::Other => None,
    }
}

/// Those that are not retired.
pub fn in_service(machines: &[Machine]) -> impl Iterator<Item = &Machine> {
    machines.iter().filter(|machine| machine.retired_at.is_none())
}

/// Says where the last scans could not look, since projects there are not in the catalog.
pub fn unread_folders(machines: &[Machine]) -> Html {
    let roots = || {
        in_service(machines)
            .flat_map(|machine| machine.roots.iter().map(move |root| (machine, root)))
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
