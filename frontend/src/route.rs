//! The app's addresses, and the screen that each one shows.

use yew::prelude::*;
use yew_router::Routable;

use crate::advisories::AdvisoriesScreen;
use crate::agents::AgentsScreen;
use crate::apps::AppsScreen;
use crate::assets::AssetsScreen;
use crate::bridge::BridgeScreen;
use crate::catalog::CatalogScreen;
use crate::copies::CopiesScreen;
use crate::curation::HiddenScreen;
use crate::disk::DiskScreen;
use crate::handoff::HandoffScreen;
use crate::i18n::t;
use crate::inquiry::for_operators;
use crate::machines::MachinesScreen;
use crate::memory::{AuditScreen, InboxScreen};
use crate::notifications::NotificationsScreen;
use crate::packages::PackagesScreen;
use crate::project::{ProjectScreen, Tab};
use crate::risk::RiskScreen;
use crate::runs::{RunScreen, RunsScreen};
use crate::search::SearchScreen;
use crate::secrets::SecretsScreen;
use crate::settings::SettingsScreen;
use crate::spend::SpendScreen;
use crate::storage::{QuarantineScreen, StorageScreen};
use crate::twin::TwinScreen;
use crate::ui;

#[derive(Debug, Clone, PartialEq, Routable)]
pub enum Route {
    #[at("/")]
    Catalog,
    #[at("/projects/:slug")]
    Project { slug: String },
    #[at("/projects/:slug/:tab")]
    ProjectTab { slug: String, tab: Tab },
    #[at("/inbox")]
    Inbox,
    #[at("/audit-log")]
    AuditLog,
    #[at("/at-risk")]
    AtRisk,
    #[at("/advisories")]
    Advisories,
    #[at("/packages")]
    Packages,
    #[at("/runs")]
    Runs,
    #[at("/runs/:id")]
    Run { id: i64 },
    #[at("/search")]
    Search,
    #[at("/secrets")]
    Secrets,
    #[at("/disk")]
    Disk,
    #[at("/unused-assets")]
    Assets,
    #[at("/copies")]
    Copies,
    #[at("/machines")]
    Machines,
    #[at("/twin")]
    Twin,
    #[at("/apps")]
    Apps,
    #[at("/bridge")]
    Bridge,
    #[at("/agents")]
    Agents,
    #[at("/handoff")]
    Handoff,
    #[at("/notifications")]
    Notifications,
    #[at("/hidden")]
    Hidden,
    #[at("/spend")]
    Spend,
    #[at("/storage")]
    Storage,
    #[at("/quarantine")]
    Quarantine,
    #[at("/settings")]
    Settings,
    #[not_found]
    #[at("/404")]
    NotFound,
}

impl Route {
    pub fn screen(self, is_operator: bool) -> Html {
        match self {
            Self::Catalog => html! { <CatalogScreen /> },
            Self::Project { slug } => html! { <ProjectScreen {slug} tab={Tab::Overview} /> },
            Self::ProjectTab { slug, tab } => html! { <ProjectScreen {slug} {tab} /> },
            Self::Inbox => html! { <InboxScreen /> },
            Self::AuditLog if is_operator => html! { <AuditScreen /> },
            Self::AuditLog => for_operators(t!("audit-title")),
            Self::AtRisk => html! { <RiskScreen /> },
            Self::Advisories => html! { <AdvisoriesScreen /> },
            Self::Packages => html! { <PackagesScreen /> },
            Self::Runs => html! { <RunsScreen /> },
            Self::Run { id } if is_operator => html! { <RunScreen key={id} {id} /> },
            Self::Run { .. } => for_operators(t!("runs-title")),
            Self::Search if is_operator => html! { <SearchScreen /> },
            Self::Search => for_operators(t!("search-title")),
            Self::Secrets if is_operator => html! { <SecretsScreen /> },
            Self::Secrets => for_operators(t!("secrets-title")),
            Self::Disk => html! { <DiskScreen /> },
            Self::Assets => html! { <AssetsScreen /> },
            Self::Copies => html! { <CopiesScreen /> },
            Self::Machines => html! { <MachinesScreen /> },
            Self::Twin => html! { <TwinScreen /> },
            Self::Apps => html! { <AppsScreen /> },
            Self::Bridge => html! { <BridgeScreen /> },
            Self::Agents if is_operator => html! { <AgentsScreen /> },
            Self::Agents => for_operators(t!("connect-title")),
            Self::Handoff if is_operator => html! { <HandoffScreen /> },
            Self::Handoff => for_operators(t!("handoff-title")),
            Self::Notifications if is_operator => html! { <NotificationsScreen /> },
            Self::Notifications => for_operators(t!("notifications-title")),
            Self::Hidden => html! { <HiddenScreen /> },
            Self::Spend => html! { <SpendScreen /> },
            Self::Storage => html! { <StorageScreen /> },
            Self::Quarantine => html! { <QuarantineScreen /> },
            Self::Settings => html! { <SettingsScreen /> },
            Self::NotFound => ui::not_found(t!("not-found-page")),
        }
    }

    /// The destination that the navigation marks while this route is shown.
    pub fn section(&self) -> Self {
        match self {
            Self::Project { .. } | Self::ProjectTab { .. } => Self::Catalog,
            Self::AuditLog => Self::Inbox,
            Self::Run { .. } => Self::Runs,
            Self::Quarantine => Self::Storage,
            other => other.clone(),
        }
    }
}

pub fn project_address(slug: &str) -> String {
    Route::Project { slug: slug.to_owned() }.to_path()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_in_any_script_survives_its_address() {
        let route = Route::ProjectTab { slug: "日記-ñ".into(), tab: Tab::Activity };
        assert!(route.to_path().is_ascii());
        assert_eq!(Route::recognize(&route.to_path()), Some(route));
    }

    #[test]
    fn the_address_of_a_projects_notes_leads_to_its_memory() {
        let route = Route::recognize("/projects/kestrel/notes").unwrap_or_default();
        assert_eq!(route.to_path(), "/projects/kestrel/memory");
    }

    #[test]
    fn an_unknown_tab_is_not_found() {
        let route = Route::recognize("/projects/kestrel/nonsense");
        assert_eq!(route.unwrap_or_default(), Route::NotFound);
    }
}
