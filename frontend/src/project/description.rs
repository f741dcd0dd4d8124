//! A project's own words or, when it has none, a sentence made from its facts.

use hangar_api::agents::agent_name;
use hangar_api::stack::{ProjectKind, Summary};
use yew::prelude::*;

use super::shipping::target_name;
use crate::i18n::{format, t};
use crate::ui;

pub fn view(own: Option<&str>, file: Option<&str>, summary: Option<&Summary>) -> Html {
    match (own, summary.filter(|summary| **summary != Summary::default())) {
        (Some(text), _) => html! {
            <p dir="auto" title={file.map(|file| t!("description-from", file = file))}>{text}</p>
        },
        (None, Some(summary)) => html! {
            <p class="composed" title={t!("composed-note")}>
                {ui::tag(None, t!("composed-mark"))}{" "}{compose(summary)}
            </p>
        },
        (None, None) => html! { <p class="unknown">{t!("no-description")}</p> },
    }
}

fn compose(summary: &Summary) -> String {
    let list = |names: &[String]| {
        (!names.is_empty()).then(|| format::list(names.iter().map(String::as_str)))
    };
    let kind = kind_name(summary.kind);
    let stores: Vec<_> = summary.stores.iter().copied().map(target_name).collect();
    let sentences = [
        Some(match list(&summary.technologies) {
            Some(names) => t!("composed-built-with", kind = kind, names = names),
            None => t!("composed-kind", kind = kind),
        }),
        list(&summary.services).map(|names| t!("composed-services", names = names)),
        list(&stores).map(|names| t!("composed-stores", names = names)),
        summary.agent.as_ref().map(|id| t!("composed-agent", agent = agent_name(id))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn kind_name(kind: ProjectKind) -> String {
    match kind {
        ProjectKind::MobileApp => t!("kind-mobile-app"),
        ProjectKind::DesktopApp => t!("kind-desktop-app"),
        ProjectKind::WebApp => t!("kind-web-app"),
        ProjectKind::Cli => t!("kind-cli"),
        ProjectKind::Package => t!("kind-package"),
        ProjectKind::Backend => t!("kind-backend"),
        ProjectKind::Container => t!("kind-container"),
        ProjectKind::Project => t!("kind-project"),
    }
}
