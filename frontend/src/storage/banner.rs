//! What every screen says while memory is in quarantine, or short of room.

use hangar_api::notes::ProposalTotals;
use hangar_api::quota::QuotaLevel;
use yew::prelude::*;
use yew_router::Routable;

use crate::i18n::t;
use crate::route::Route;
use crate::ui::Icon;

pub fn banner(totals: ProposalTotals, here: &Route) -> Html {
    let (tone, text, way, route) = match totals.quota {
        _ if totals.quarantined => {
            ("bad", t!("quarantine-banner"), t!("quarantine-see"), Route::Quarantine)
        }
        Some(QuotaLevel::Full) => ("bad", t!("quota-full"), t!("quota-see"), Route::Storage),
        Some(QuotaLevel::Warning) => ("warn", t!("quota-warning"), t!("quota-see"), Route::Storage),
        Some(QuotaLevel::Fine) | None => return Html::default(),
    };
    html! {
        if *here != Route::Quarantine {
            <p class={classes!("callout", "banner", tone)} role="status">
                {Icon::Warning.view()}
                <span>
                    {text}
                    if *here != route {
                        {" "}<a href={route.to_path()}>{way}</a>
                    }
                </span>
            </p>
        }
    }
}
