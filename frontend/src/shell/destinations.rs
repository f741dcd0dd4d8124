//! The screens that the sidebar, the phone's More and the palette lead to.

use crate::i18n::t;
use crate::route::Route;
use crate::ui::Icon;

pub struct Destination {
    pub route: Route,
    pub icon: Icon,
    pub name: String,
}

pub struct Group {
    /// None for the first, which a phone has in its bottom bar.
    pub heading: Option<String>,
    pub screens: Vec<Destination>,
}

pub fn groups(is_operator: bool) -> Vec<Group> {
    let is_offered = |route: &Route| {
        use Route::{Agents, Handoff, Notifications, Search, Secrets};
        is_operator || !matches!(route, Search | Secrets | Notifications | Agents | Handoff)
    };
    let group = |heading, screens: Vec<(Route, Icon, String)>| {
        let offered = screens.into_iter().filter(|(route, ..)| is_offered(route));
        Group {
            heading,
            screens: offered.map(|(route, icon, name)| Destination { route, icon, name }).collect(),
        }
    };
    let main = vec![
        (Route::Catalog, Icon::Grid, t!("catalog-title")),
        (Route::Inbox, Icon::Inbox, t!("inbox-title")),
        (Route::AtRisk, Icon::Warning, t!("risk-title")),
    ];
    let code = vec![
        (Route::Advisories, Icon::Alarm, t!("advisories-title")),
        (Route::Packages, Icon::Package, t!("packages-title")),
        (Route::Runs, Icon::Upgrade, t!("runs-title")),
        (Route::Search, Icon::Code, t!("search-title")),
        (Route::Secrets, Icon::Key, t!("secrets-title")),
    ];
    let tidying = vec![
        (Route::Disk, Icon::Disk, t!("disk-title")),
        (Route::Assets, Icon::Picture, t!("assets-title")),
        (Route::Copies, Icon::Copy, t!("copies-title")),
        (Route::Hidden, Icon::Hidden, t!("hidden-title")),
    ];
    let agents = vec![
        (Route::Bridge, Icon::List, t!("bridge-title")),
        (Route::Agents, Icon::Spark, t!("connect-title")),
        (Route::Twin, Icon::Person, t!("twin-title")),
        (Route::Handoff, Icon::Swap, t!("handoff-title")),
        (Route::Spend, Icon::Gauge, t!("spend-title")),
    ];
    let setup = vec![
        (Route::Machines, Icon::Machine, t!("machines-title")),
        (Route::Apps, Icon::Star, t!("apps-title")),
        (Route::Notifications, Icon::Bell, t!("notifications-title")),
        (Route::Storage, Icon::Archive, t!("storage-title")),
        (Route::Settings, Icon::Sliders, t!("settings-title")),
    ];
    vec![
        group(None, main),
        group(Some(t!("nav-code")), code),
        group(Some(t!("nav-tidying")), tidying),
        group(Some(t!("nav-agents")), agents),
        group(Some(t!("nav-setup")), setup),
    ]
}

pub fn destinations(is_operator: bool) -> Vec<Destination> {
    groups(is_operator).into_iter().flat_map(|group| group.screens).collect()
}
