//! How bad an advisory is.

use hangar_api::advisories::AdvisorySeverity;
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::project::labels::NEUTRAL;

pub fn name(severity: AdvisorySeverity) -> String {
    match severity {
        AdvisorySeverity::Critical => t!("severity-critical"),
        AdvisorySeverity::High => t!("severity-high"),
        AdvisorySeverity::Medium => t!("severity-medium"),
        AdvisorySeverity::Unknown => t!("severity-unrated"),
        AdvisorySeverity::Low => t!("severity-low"),
    }
}

pub fn tone(severity: AdvisorySeverity) -> Option<&'static str> {
    match severity {
        AdvisorySeverity::Critical | AdvisorySeverity::High => Some("bad"),
        AdvisorySeverity::Medium | AdvisorySeverity::Unknown => Some("warn"),
        AdvisorySeverity::Low => None,
    }
}

pub fn color(severity: AdvisorySeverity) -> AttrValue {
    AttrValue::Static(match severity {
        AdvisorySeverity::Critical => "#c62f3e",
        AdvisorySeverity::High => "#ee7445",
        AdvisorySeverity::Medium => "#e5a82e",
        AdvisorySeverity::Unknown => return NEUTRAL,
        AdvisorySeverity::Low => "#8b94a3",
    })
}

pub fn tag(severity: AdvisorySeverity, score: Option<f64>) -> Html {
    let solid = (severity == AdvisorySeverity::Critical).then_some("solid");
    html! {
        <span class={classes!("tag", "severity", solid, tone(severity))} title={score.map(|_| "CVSS")}>
            {name(severity)}
            if let Some(score) = score {
                {" "}{format::number(score)}
            }
        </span>
    }
}
