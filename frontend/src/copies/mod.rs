//! Copies of one project: how they are told on its page, and the Copies screen.

mod screen;

use hangar_api::families::{CopyReason, FamilyQuery, Likeness};
use hangar_api::projects::CopyOf;
use yew::prelude::*;
use yew_router::Routable;

pub use self::screen::CopiesScreen;
use crate::api::{self, use_remote};
use crate::i18n::{format, t};
use crate::navigation::with_query;
use crate::project::TabProps;
use crate::route::{Route, project_address};
use crate::ui::{self, Icon};

fn address(query: &FamilyQuery) -> String {
    with_query(&Route::Copies.to_path(), query)
}

fn likeness(likeness: &Likeness) -> Html {
    let reason = match likeness.reason {
        CopyReason::SameHistory => t!("copy-same-history"),
        CopyReason::SameRemote => t!("copy-same-remote"),
        CopyReason::SameDependencies => t!("copy-same-dependencies"),
        CopyReason::SameNames => t!("copy-same-names"),
    };
    let age = match likeness.days_behind {
        None => t!("copy-age-unknown"),
        Some(0) => t!("copy-level"),
        Some(days @ 1..) => t!("copy-behind", days = days),
        Some(days) => t!("copy-newer", days = days.unsigned_abs()),
    };
    html! {
        <p class="note facts">
            <span>{reason}</span>
            <span>{t!("confidence", share = format::percent(likeness.confidence))}</span>
            <span>{age}</span>
            <span>{t!("copy-size", size = format::bytes(likeness.redundant_bytes))}</span>
        </p>
    }
}

/// What a checkout is a copy of.
pub fn original(copy_of: &CopyOf) -> Html {
    html! {
        <>
            <p>
                {t!("copy-of")}{" "}
                <a class="link" href={project_address(&copy_of.slug)}>{ui::path(&copy_of.path)}</a>
            </p>
            {likeness(&copy_of.likeness)}
        </>
    }
}

/// Says that a project is a copy, or that it has some.
#[component]
pub fn Kinship(TabProps { project }: &TabProps) -> Html {
    let query = FamilyQuery { project: Some(project.slug.clone()), ..FamilyQuery::default() };
    let families = use_remote(api::copies(&query));
    let count: usize = (families.ready().into_iter().flat_map(|page| &page.items))
        .filter(|family| family.live.slug == project.slug)
        .map(|family| family.copies.len())
        .sum();
    let text = match project.checkouts.first().and_then(|live| live.copy_of.as_ref()) {
        Some(copy_of) => original(copy_of),
        None if count > 0 => html! { <p>{t!("copies-of-live", count = count)}</p> },
        None => return Html::default(),
    };
    html! {
        <div class="card kinship">
            {Icon::Copy.emblem()}
            <div class="grow">{text}</div>
            <a class="more" href={address(&query)}>{t!("copies-compare")}</a>
        </div>
    }
}
