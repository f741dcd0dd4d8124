//! The deletions that were done.

use hangar_api::forgetting::{Deletion, DeletionAction, DeletionTarget};
use yew::prelude::*;

use super::Subject;
use super::preview::counted;
use crate::access::use_is_operator;
use crate::api::{self, use_paged};
use crate::i18n::t;
use crate::storage::View;
use crate::ui::{self, DialogButton, Icon};

#[component]
pub fn Receipts() -> Html {
    let paged = use_paged(api::deletions());
    let is_operator = use_is_operator();
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 3), |list| match list.total {
        0 => ui::empty(Icon::Bin, t!("deletions-none"), t!("deletions-none-about"), html! {}),
        _ => html! {
            <div class="card"><ul id="deletions" class="entries">{for list.items.iter().map(|it| row(it, is_operator))}</ul></div>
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

fn row(deletion: &Deletion, is_operator: bool) -> Html {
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
                        {ui::tag(None, t!("deletion-replayed"))}
                    }
                </p>
                <p class="facts note">
                    <span>{target}</span><span>{&deletion.actor}</span><span>{ui::time(deletion.at)}</span>
                </p>
            </div>
            if is_operator && deletion.action == DeletionAction::Withdraw {
                {purge_button(&deletion.target)}
            }
        </li>
    }
}

/// A withdrawn task, journal entry or session is in no list, so this is the way to purge it.
fn purge_button(target: &DeletionTarget) -> Html {
    let DeletionTarget::Item { id, all_versions } = target else { return Html::default() };
    let dialog = Subject { has_versions: *all_versions, ..Subject::item(id, id, true) }.dialog();
    html! { <DialogButton class="button small purge" {dialog}>{t!("deletion-purge")}</DialogButton> }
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
