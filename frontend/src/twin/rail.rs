//! The one thing to do next, and what would block it.

use hangar_api::twin::{Twin, TwinAction, TwinBlock};
use yew::prelude::*;
use yew_router::Routable;

use super::View;
use crate::i18n::t;
use crate::route::Route;
use crate::ui::{self, Icon};

pub fn view(twin: &Twin) -> Html {
    let next = match twin.next {
        TwinAction::Allow => t!("twin-next-allow"),
        TwinAction::Talk => t!("twin-next-talk"),
        TwinAction::Observe => t!("twin-next-observe", count = twin.unread_turns),
        TwinAction::Synthesise => t!("twin-next-synthesise", count = twin.new_observations),
        TwinAction::Wait => t!("twin-next-wait"),
        TwinAction::Review => t!("twin-next-review", count = twin.waiting),
        TwinAction::MendFile => t!("twin-next-mend"),
        TwinAction::Grade => t!("twin-next-grade"),
        TwinAction::Rest => t!("twin-next-rest"),
    };
    html! {
        <section class="card rail" id="twin-rail" data-next={twin.next.to_string()}>
            <div class="grow" role="status">
                <h2 class="overline">{t!("twin-next")}</h2>
                if twin.next == TwinAction::Grade {
                    <p><a class="link" href={View::Questions.address()}>{next}</a></p>
                } else {
                    <p>{next}</p>
                }
                if let Some(why) = twin.blocked_by.and_then(block) {
                    <p class="callout warn">
                        {Icon::Warning.view()}<a class="link" href={Route::Spend.to_path()}>{why}</a>
                    </p>
                }
            </div>
            <dl class="totals">
                {ui::fact(t!("twin-served"), ui::count(Some(twin.served)))}
                {ui::fact(t!("twin-waiting"), ui::count(Some(twin.waiting)))}
                {ui::fact(t!("twin-reached"), ui::count(Some(twin.projects_reached)))}
            </dl>
        </section>
    }
}

pub fn block(block: TwinBlock) -> Option<String> {
    match block {
        TwinBlock::NoModel => Some(t!("twin-no-model")),
        TwinBlock::CapReached => Some(t!("twin-cap-reached")),
        TwinBlock::Other => None,
    }
}
