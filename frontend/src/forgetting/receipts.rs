//! The deletions that were done.

use hangar_api::forgetting::{Deletion, DeletionAction, DeletionTarget};
use yew::prelude::*;

use super::preview::counted;
use crate::api::{self, use_paged};
use crate::i18n::t;
use crate::storage::View;
use crate::ui::{self, Icon};

#[component]
pub fn Receipts() -> Html {
    let paged = use_paged(api::deletions());
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 3), |list| match list.total {
        0 => ui::empty(Icon::Bin, t!("deletions-none"), t!("deletions-none-about"), html! {}),
        _ => html! {
            <div class="card"><ul id="deletions" class="entries">{for list.items.iter().map(|it| row(it))}</ul></div>
        },
    });
    html! { <>{list}{ui::load_more(&paged)}</> }
}

fn headline(Deletion { action, counts, .. }: &Deletion) -> String {
    let things = Some(counted(*counts)).filter(|things| !things.is_empty());
    let things = things.unwrap_or_else(|| t!("deletion-of-nothing"));
    match action {
        DeletionAction::Withdraw => t!("deletion-withdrew", things = things),
        DeletionAction::Purge => t!("deletion-purged", things = things),
    }
}

fn row(deletion: &Deletion) -> Html {
    let target = match &deletion.target {
        DeletionTarget::Item { id, all_versions: false } => ui::path(id),
        DeletionTarget::Item { id, .. } => t!("deletion-versions", id = id).into(),
        DeletionTarget::Project { slug } => t!("forget-project-name", project = slug).into(),
        DeletionTarget::Source { agent } => t!("forget-source-name", agent = agent.name()).into(),
    };
    html! {
        <li key={deletion.id.as_str()}>
            <div class="grow">
                <p class="named">
                    <strong>{headline(deletion)}</strong>
                    if deletion.replayed {
                        <span class="tag">{t!("deletion-replayed")}</span>
                    }
                </p>
                <p class="facts note">
                    <span>{target}</span><span>{&deletion.actor}</span><span>{ui::time(deletion.at)}</span>
                </p>
            </div>
        </li>
    }
}

/// What takes the place of the preview.
pub fn done(deletion: &Deletion, onclose: &Callback<()>) -> Html {
    html! {
        <>
            <p class="callout good" role="alert">{Icon::Check.view()}{headline(deletion)}</p>
            <a class="more" href={View::Deletions.address()}>{t!("deletions-see")}</a>
            {ui::close_action(onclose)}
        </>
    }
}
