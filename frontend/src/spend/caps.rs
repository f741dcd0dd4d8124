//! Today's calls, against their caps.

use hangar_api::spend::{CallFamily, CapSource, FamilySpend, Spend};
use yew::prelude::*;

use super::setting::{self, Setting};
use crate::i18n::{format, t};
use crate::ui::{self, charts};

pub fn view(spend: &Spend, is_operator: bool) -> Html {
    html! {
        <>
            <div class="card" id="caps">
                {for spend.families.iter().map(|it| meter(it, is_operator))}
            </div>
            <p class="named note" id="day">
                {t!("spend-resets", when = format::relative(spend.resets_at), zone = &spend.time_zone)}
                if is_operator {
                    {setting::button(Setting::TimeZone(spend.time_zone.clone()))}
                }
            </p>
        </>
    }
}

fn meter(it: &FamilySpend, is_operator: bool) -> Html {
    let set_by = match it.set_by {
        CapSource::Pause => t!("cap-by-pause"),
        CapSource::Environment => t!("cap-by-environment", variable = it.family.variable()),
        CapSource::Owner => t!("cap-by-owner"),
        CapSource::Factory => t!("cap-by-factory"),
    };
    html! {
        <div class="usage" id={format!("cap-{}", it.family)}>
            <p class="named">
                <strong>{family_name(it.family)}</strong>
                <code>{it.family.to_string()}</code>
                if it.cap == 0 {
                    {ui::tag(None, t!("cap-off"))}
                } else if it.used >= it.cap {
                    {ui::tag(Some("warn"), t!("cap-reached"))}
                }
                <span class="figure">{t!("cap-used", used = it.used, cap = it.cap)}</span>
            </p>
            {charts::gauge(it.used.min(it.cap), it.cap.max(1))}
            <p class="named note">
                {set_by}
                if let Some((all, each)) = it.family.automatic_share(it.cap) {
                    {". "}{t!("cap-share", all = all, each = each)}
                }
                if is_operator {
                    {setting::button(Setting::Cap(it.family, it.own_cap))}
                }
            </p>
        </div>
    }
}

fn family_name(family: CallFamily) -> String {
    match family {
        CallFamily::Memory => t!("family-memory"),
        CallFamily::Rehearse => t!("family-rehearse"),
        CallFamily::Episodes => t!("family-episodes"),
        CallFamily::Card => t!("family-card"),
        CallFamily::Handoff => t!("family-handoff"),
        CallFamily::Read => t!("family-read"),
        CallFamily::Look => t!("family-look"),
        CallFamily::Ask => t!("family-ask"),
        CallFamily::App => t!("family-app"),
    }
}
