//! The last 30 days: calls by day, and totals by model.

use hangar_api::spend::{ModelSpend, Spend};
use jiff::tz::TimeZone;
use yew::prelude::*;

use super::setting::{self, Setting};
use crate::i18n::{format, t};
use crate::ui;
use crate::ui::charts::{self, Column};

const DAYS_BETWEEN_TICKS: usize = 11;

pub fn view(spend: &Spend, is_operator: bool) -> Html {
    let total = t!("spend-calls", count = spend.days.iter().map(|day| day.calls).sum::<u32>());
    let columns = Vec::from_iter(spend.days.iter().enumerate().map(|(index, day)| {
        let midnight = TimeZone::UTC.to_timestamp(day.date.at(0, 0, 0, 0));
        let date = midnight.map(format::utc_date).unwrap_or_default();
        Column {
            count: day.calls,
            description: t!("spend-day", date = &date, count = day.calls),
            tick: (index % DAYS_BETWEEN_TICKS == 0).then_some(date),
        }
    }));
    html! {
        <>
            <div class="card" id="calls-by-day">
                <p><strong>{&total}</strong></p>
                {charts::columns(&columns, total.clone())}
            </div>
            {for spend.models.iter().map(|it| model(it, is_operator))}
        </>
    }
}

fn model(it: &ModelSpend, is_operator: bool) -> Html {
    let tokens =
        |count: Option<u64>| count.map_or_else(ui::unknown, |it| format::number(it as f64).into());
    let cost = match it.cost {
        Some(cost) if cost > 0.0 && cost < 0.005 => format!("< {}", format::number(0.01)).into(),
        Some(cost) => format::number((cost * 100.0).round() / 100.0).into(),
        None if it.rate.is_none() => html! { <span class="unknown">{t!("spend-no-rate")}</span> },
        None => ui::unknown(),
    };
    html! {
        <div class="card model-totals" key={it.model.as_str()}>
            <p class="named">
                <strong><bdi>{&it.model}</bdi></strong>
                <span class="note">{t!("spend-calls", count = it.calls)}</span>
                if it.unmetered > 0 {
                    {ui::tag(None, t!("spend-unmetered", count = it.unmetered))}
                }
                if is_operator {
                    {setting::button(Setting::Rate(it.model.clone(), it.rate))}
                }
            </p>
            <dl class="lines">
                {ui::fact(t!("spend-input"), tokens(it.input_tokens))}
                {ui::fact(t!("spend-output"), tokens(it.output_tokens))}
                {ui::fact(t!("spend-cost"), cost)}
            </dl>
        </div>
    }
}
