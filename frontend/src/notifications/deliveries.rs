//! What became of each message.

use hangar_api::notifications::{
    Delivery, DeliveryFailure, DeliveryKind, DeliveryState, FailureReason,
};
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::ui;

const UNFOLDED: usize = 8;

pub fn list(deliveries: &[Delivery]) -> Html {
    if deliveries.is_empty() {
        return ui::blank(t!("deliveries-none"));
    }
    ui::folded(deliveries, UNFOLDED, |deliveries| {
        html! { <ul class="entries deliveries">{for deliveries.iter().map(entry)}</ul> }
    })
}

pub fn state(delivery: &Delivery) -> Html {
    let (tone, text) = match delivery.state {
        DeliveryState::Sent => (Some("good"), t!("delivery-sent")),
        DeliveryState::Failed => (Some("bad"), t!("delivery-failed")),
        DeliveryState::Sending => (None, t!("delivery-sending")),
        DeliveryState::Waiting if delivery.failure.is_some() => {
            (Some("warn"), t!("delivery-retrying"))
        }
        DeliveryState::Waiting => (None, t!("delivery-waiting")),
    };
    ui::tag(tone, text)
}

fn entry(delivery: &Delivery) -> Html {
    let kind = match delivery.kind {
        DeliveryKind::Summary => t!("delivery-summary"),
        DeliveryKind::News => t!("delivery-news"),
        DeliveryKind::Brief => t!("delivery-brief"),
        DeliveryKind::Test => t!("delivery-test"),
    };
    html! {
        <li key={delivery.id}>
            <div class="grow">
                <p><bdi>{&delivery.title}</bdi></p>
                <p class="note facts">
                    <bdi>{&delivery.channel}</bdi>
                    <span>{kind}</span>
                    {ui::time(delivery.finished_at.unwrap_or(delivery.created_at))}
                    if delivery.attempts > 1 {
                        <span>{t!("delivery-attempts", count = delivery.attempts)}</span>
                    }
                    if let Some(at) = delivery.next_attempt_at.filter(|at| !format::is_past(*at)) {
                        <span>{t!("delivery-next", when = format::day_time(at))}</span>
                    }
                </p>
                if let Some(failed) = &delivery.failure {
                    <p class="note bad">{failure(failed)}</p>
                }
            </div>
            {state(delivery)}
        </li>
    }
}

/// The cause and the next step, then the server's own words.
pub fn failure(failure: &DeliveryFailure) -> Html {
    let cause = match failure.reason {
        FailureReason::Offline => t!("undelivered-offline"),
        FailureReason::Unreachable => t!("undelivered-unreachable"),
        FailureReason::Timeout => t!("undelivered-timeout"),
        FailureReason::Tls => t!("undelivered-tls"),
        FailureReason::Unauthorized => t!("undelivered-unauthorized"),
        FailureReason::Redirected => t!("undelivered-redirected"),
        FailureReason::RateLimited => t!("lookup-rate-limited"),
        FailureReason::Unavailable => t!("lookup-server-error"),
        FailureReason::Rejected => t!("undelivered-rejected"),
        FailureReason::Other => t!("undelivered-other"),
    };
    html! { <>{cause}{ui::untranslated(&failure.error)}</> }
}
