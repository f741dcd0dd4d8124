//! Whose a project is, and why Hangar thinks so.

use hangar_api::origin::{Origin, OriginCode, OriginEvidence, OriginKind};
use yew::prelude::*;

use crate::i18n::t;
use crate::{owner, ui};

pub fn kind_name(kind: OriginKind) -> String {
    match kind {
        OriginKind::Own => t!("origin-own"),
        OriginKind::Forked => t!("origin-forked"),
        OriginKind::Foreign => t!("origin-foreign"),
        OriginKind::Template => t!("origin-template"),
        OriginKind::NoSignals => t!("origin-no-signals"),
    }
}

/// A few words for the header, unless nothing is known.
pub fn brief(origin: &Origin) -> Option<String> {
    match (origin.kind, &origin.started_by) {
        (OriginKind::NoSignals, _) => None,
        (OriginKind::Forked, Some(who)) => Some(t!("origin-fork-of", who = who)),
        (kind, _) => Some(kind_name(kind)),
    }
}

pub fn card(origin: &Origin) -> Html {
    let body = html! {
        <>
            <p id="origin" class="facts">
                <strong>{kind_name(origin.kind)}</strong>
                if let Some(who) = &origin.started_by {
                    <span>{t!("origin-started-by", who = who)}</span>
                }
            </p>
            <ul class="reasons">
                for evidence in &origin.evidence {
                    <li>{reason(evidence)}</li>
                }
            </ul>
            <a class="more" href={owner::address()}>{t!("owner-title")}</a>
        </>
    };
    ui::card(t!("origin-title"), body)
}

fn reason(OriginEvidence { code, value }: &OriginEvidence) -> String {
    match code {
        OriginCode::OthersAccount => t!("origin-others-account", value = value),
        OriginCode::OwnAccount => t!("origin-own-account", value = value),
        OriginCode::OthersFirstCommit => t!("origin-others-first-commit", value = value),
        OriginCode::OwnFirstCommit => t!("origin-own-first-commit", value = value),
        OriginCode::OthersLicence => t!("origin-others-licence", value = value),
        OriginCode::RestartedHistory => t!("origin-restarted-history", value = value),
        OriginCode::OwnerShare => t!("origin-owner-share", value = value),
        OriginCode::Generator => t!("origin-generator", value = value),
        OriginCode::TutorialWording => t!("origin-tutorial-wording", value = value),
        OriginCode::ArchiveSuffix => t!("origin-archive-suffix", value = value),
        OriginCode::Correction => t!("evidence-correction"),
    }
}
