//! The owner's say in what the catalog shows, and in which checkouts are one project.

mod hidden;
mod merge;

use hangar_api::curation::MarksPatch;
use hangar_api::projects::Project;
use yew::prelude::*;
use yew_router::Routable;

pub use self::hidden::HiddenScreen;
pub use self::merge::Merge;
use crate::i18n::t;
use crate::route::{Route, project_address};
use crate::ui::{self, ActionButton, Change, Confirm, DialogButton, Icon};
use crate::{api, navigation};

fn marking(slug: &str, patch: MarksPatch) -> Change {
    ui::change(slug.to_owned(), move |slug| api::mark(slug, patch))
}

pub fn set_hidden(slug: &str, hidden: bool) -> Change {
    marking(slug, MarksPatch { hidden: Some(hidden), favourite: None })
}

pub fn set_favourite(slug: &str, favourite: bool) -> Change {
    marking(slug, MarksPatch { favourite: Some(favourite), hidden: None })
}

/// A favourite's mark, for one who cannot change it.
pub fn star() -> Html {
    html! { <span class="star on" role="img" aria-label={t!("favourite")}>{Icon::Star.view()}</span> }
}

/// Says on its page that a project is hidden.
pub fn hidden_notice(project: &Project, is_operator: bool) -> Html {
    html! {
        if project.hidden {
            <div class="card kinship is-hidden">
                {Icon::Hidden.emblem()}
                <p class="grow">{t!("hidden-notice")}</p>
                if is_operator {
                    <ActionButton class="button small" change={set_hidden(&project.slug, false)}>
                        {t!("restore")}
                    </ActionButton>
                }
            </div>
        }
    }
}

pub fn confirm_exclusion(project: &Project, onclose: Callback<()>) -> Html {
    let question = t!("exclude-question", name = &project.name);
    // Its page is gone, and that screen has the way back.
    let change = ui::change(project.slug.clone(), |slug| async {
        api::exclude(slug).await.inspect(|()| navigation::go(&Route::Hidden.to_path()))
    });
    html! {
        <Confirm {question} verb={t!("exclude")} is_grave=true {change} {onclose}>
            <p>{t!("exclude-effect")}</p>
        </Confirm>
    }
}

/// A button that makes a checkout a project of its own, and goes there.
pub fn split(name: String, slug: &str, checkout: i64, path: &str) -> Html {
    let change = ui::change(slug.to_owned(), move |slug| async move {
        api::split(slug, checkout).await.inspect(|new| navigation::go(&project_address(&new.slug)))
    });
    let path = path.to_owned();
    let dialog = move |onclose: Callback<()>| {
        html! {
            <Confirm question={t!("split-question")} verb={t!("split")} change={&change} {onclose}>
                <p>{t!("split-effect")}</p>
                {ui::path(&path)}
            </Confirm>
        }
    };
    html! { <DialogButton class="button small split" {dialog}>{name}</DialogButton> }
}
