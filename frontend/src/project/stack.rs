//! A project's technologies, each with its evidence.

use hangar_api::stack::{Evidence, EvidenceKind, Technology, TechnologyKind};
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::ui;

#[derive(Properties, PartialEq)]
pub struct TechnologiesProps {
    pub technologies: Vec<Technology>,
}

#[component]
pub fn Technologies(TechnologiesProps { technologies }: &TechnologiesProps) -> Html {
    let selected = use_state(|| None::<String>);
    let open = technologies.iter().find(|technology| selected.as_ref() == Some(&technology.id));
    let chips = technologies.iter().map(|technology| {
        let is_open = open == Some(technology);
        let (selected, next) = (selected.setter(), (!is_open).then(|| technology.id.clone()));
        html! {
            <button
                type="button"
                class={classes!("chip", is_open.then_some("on"))}
                aria-expanded={is_open.to_string()}
                aria-controls="evidence"
                onclick={move |_| selected.set(next.clone())}
            >
                {&technology.name}
            </button>
        }
    });
    html! {
        <div>
            <div id="technologies" class="chips">{for chips}</div>
            <div id="evidence" aria-live="polite">{open.map(evidence)}</div>
        </div>
    }
}

fn evidence(technology: &Technology) -> Html {
    let confidence = format::percent(technology.confidence);
    html! {
        <div class="evidence">
            <p class="named">
                <strong>{&technology.name}</strong>
                {technology.version.as_deref().map(ui::path)}
            </p>
            <p class="note facts">
                <span>{kind_name(technology.kind)}</span>
                <span>{t!("confidence", share = confidence)}</span>
            </p>
            <ul class="reasons">
                for evidence in &technology.evidence {
                    <li>{reason(evidence)}</li>
                }
            </ul>
        </div>
    }
}

fn reason(Evidence { kind, value, file, .. }: &Evidence) -> String {
    let file = file.clone().unwrap_or_else(|| t!("evidence-some-file"));
    match kind {
        EvidenceKind::File => t!("evidence-file", value = value),
        EvidenceKind::Folder => t!("evidence-folder", value = value),
        EvidenceKind::Content => t!("evidence-content", file = file, value = value),
        EvidenceKind::Dependency => t!("evidence-dependency", file = file, value = value),
        EvidenceKind::Script => t!("evidence-script", file = file, value = value),
        EvidenceKind::Language => t!("evidence-language", value = value),
        EvidenceKind::Correction => t!("evidence-correction"),
    }
}

fn kind_name(kind: TechnologyKind) -> String {
    match kind {
        TechnologyKind::Framework => t!("technology-framework"),
        TechnologyKind::Language => t!("technology-language"),
        TechnologyKind::Database => t!("technology-database"),
        TechnologyKind::Model => t!("technology-model"),
        TechnologyKind::Platform => t!("technology-platform"),
        TechnologyKind::Runtime => t!("technology-runtime"),
        TechnologyKind::Tool => t!("technology-tool"),
        TechnologyKind::PackageManager => t!("technology-package-manager"),
    }
}
