//! What Hangar itself keeps: the room that memory takes, its export, backups and deletions.

mod backups;
mod banner;
mod project;
mod quarantine;
mod restore;
mod transfer;
mod usage;

use strum::{Display, EnumString, VariantArray};
use yew::prelude::*;
use yew_router::Routable;

use self::backups::Backups;
pub use self::banner::banner;
pub use self::project::ProjectStorage;
pub use self::quarantine::QuarantineScreen;
use self::transfer::Transfer;
use self::usage::Usage;
use crate::access::use_is_operator;
use crate::forgetting::Receipts;
use crate::i18n::t;
use crate::navigation::{use_parameters, with_query};
use crate::route::Route;
use crate::ui;

/// In order. A view's name in snake case is the `view` of its address.
#[derive(Debug, Clone, Copy, Default, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum View {
    #[default]
    Memory,
    /// For an operator only.
    Backups,
    Deletions,
}

impl View {
    fn name(self) -> String {
        match self {
            Self::Memory => t!("tab-memory"),
            Self::Backups => t!("backups-title"),
            Self::Deletions => t!("deletions-title"),
        }
    }

    pub fn address(self) -> String {
        let view = (self != Self::default()).then(|| self.to_string());
        with_query(&Route::Storage.to_path(), &[("view", view)])
    }
}

#[component]
pub fn StorageScreen() -> Html {
    let is_operator = use_is_operator();
    let is_offered = |view: &View| is_operator || *view != View::Backups;
    let current = use_parameters().get("view").filter(is_offered).unwrap_or_default();
    let links = View::VARIANTS.iter().copied().filter(is_offered);
    let links = links.map(|view| ui::view_link(view.name(), view.address(), view == current));
    let content = match current {
        View::Memory => html! {
            <>
                <Usage />
                if is_operator {
                    <Transfer />
                }
            </>
        },
        View::Backups => html! { <Backups /> },
        View::Deletions => html! { <Receipts /> },
    };
    html! {
        <div class="stack memory storage">
            {ui::heading(t!("storage-title"), t!("storage-about"))}
            <nav class="segmented views" aria-label={t!("storage-title")}>{for links}</nav>
            {content}
        </div>
    }
}
