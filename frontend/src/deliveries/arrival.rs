//! Words for what an agent's own record shows of a delivery.

use hangar_api::contract::Road;
use hangar_api::deliveries::{Attempt, Delivery, Doubt, ReceiptCounts, Reception, UnitDelivery};
use yew::prelude::*;

use super::recipient;
use crate::i18n::{format, t};
use crate::ui::{self, Icon};

fn name(reception: Reception) -> String {
    match reception {
        Reception::Full => t!("arrival-full"),
        Reception::Partial => t!("arrival-partial"),
        Reception::NotObserved => t!("arrival-not-found"),
        Reception::Unknown => t!("arrival-unknown"),
    }
}

fn look(reception: Reception) -> (Icon, Option<&'static str>) {
    match reception {
        Reception::Full => (Icon::Check, Some("good")),
        Reception::Partial => (Icon::Warning, Some("warn")),
        Reception::NotObserved => (Icon::Warning, Some("bad")),
        Reception::Unknown => (Icon::Question, None),
    }
}

pub fn tag(reception: Reception) -> Html {
    html! { <span class={classes!("tag", look(reception).1)}>{name(reception)}</span> }
}

/// Why it is not known to have arrived, where that can be told.
pub fn reason(delivery: &Delivery, reception: Reception) -> Option<String> {
    if delivery.attempt == Attempt::Failed && reception != Reception::Full {
        return Some(t!("doubt-gone"));
    }
    Some(match delivery.doubt.filter(|_| reception == Reception::Unknown)? {
        Doubt::NotAllowed => t!("doubt-not-allowed"),
        Doubt::NotRead => t!("doubt-not-read"),
        Doubt::NoSite if delivery.road == Road::Mcp => t!("doubt-asked"),
        Doubt::NoSite => t!("doubt-no-site"),
        Doubt::NoSession => t!("doubt-no-session"),
        Doubt::Other => return None,
    })
}

/// One rule's. `in_force` is the revision that agents get now, if they get any.
pub fn last_delivery(last: Option<&UnitDelivery>, in_force: Option<u32>) -> Html {
    let Some(UnitDelivery { unit, reception, delivery }) = last else {
        return html! { <p class="note mark delivered">{Icon::Clock.view()}{t!("delivered-never")}</p> };
    };
    let (agent, when) = (recipient(delivery), format::relative(delivery.at));
    let arrival = match reception {
        Reception::Full => t!("delivered-full"),
        Reception::Partial | Reception::NotObserved => t!("delivered-not-found"),
        Reception::Unknown => t!("delivered-unknown"),
    };
    let is_earlier = in_force.is_some_and(|revision| revision != unit.revision);
    let (text, (icon, tone)) = if is_earlier {
        let text = t!("delivered-earlier", agent = agent, when = when, arrival = arrival);
        (text, (Icon::Clock, None))
    } else {
        (t!("delivered-last", agent = agent, when = when, arrival = arrival), look(*reception))
    };
    html! {
        <p class={classes!("note", "mark", "delivered", tone)} title={format::date_time(delivery.at)}>
            {icon.view()}
            <span>{text}{reason(delivery, *reception).map(|reason| format!(" {reason}"))}</span>
        </p>
    }
}

/// A card, unless nothing was delivered.
pub fn receipts(counts: ReceiptCounts) -> Option<Html> {
    let totals = [
        (Reception::Full, counts.full),
        (Reception::Partial, counts.partial),
        (Reception::NotObserved, counts.not_observed),
        (Reception::Unknown, counts.unknown),
    ];
    let totals = totals.map(|(reception, count)| {
        let tone = look(reception).1.filter(|_| count > 0);
        ui::fact(name(reception), html! { <span class={tone}>{format::number(count)}</span> })
    });
    (counts != ReceiptCounts::default()).then(|| {
        html! {
            <div class="card">
                <dl class="totals receipts">{for totals}</dl>
                {ui::note(t!("receipts-about"))}
            </div>
        }
    })
}
