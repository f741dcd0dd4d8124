//! Where a project is set up to ship, and the services that it uses.

use hangar_api::stack::{LinkKind, ServiceLink, Target, TargetKind};
use yew::prelude::*;

use super::repository::is_web;
use crate::i18n::t;
use crate::ui::{self, Icon};

pub fn target_name(kind: TargetKind) -> String {
    match kind {
        TargetKind::Web => t!("target-web"),
        TargetKind::Desktop => t!("target-desktop"),
        TargetKind::Cli => t!("target-cli"),
        TargetKind::AppStore => "App Store".into(),
        TargetKind::PlayStore => "Google Play".into(),
        TargetKind::Docker => "Docker".into(),
        TargetKind::Npm => "npm".into(),
    }
}

pub fn targets(targets: &[Target]) -> Option<Html> {
    let body = html! {
        <>
            <dl class="lines explained">
                for target in targets {
                    {ui::fact(target_name(target.kind), ui::path(&target.source))}
                }
            </dl>
            {ui::note(t!("targets-note"))}
        </>
    };
    (!targets.is_empty()).then(|| ui::card(t!("targets-title"), body))
}

pub fn links(links: &[ServiceLink]) -> Option<Html> {
    let mut links: Vec<_> = links.iter().filter(|link| is_web(&link.url)).collect();
    links.sort_by_key(|link| link.kind);
    let body = html! { <ul class="entries services">{for links.iter().copied().map(link)}</ul> };
    (!links.is_empty()).then(|| ui::card(t!("services-title"), body))
}

fn link(link: &ServiceLink) -> Html {
    let (tone, kind) = match link.kind {
        LinkKind::Deep => (Some("good"), t!("service-deep")),
        LinkKind::Console => (None, t!("service-console")),
    };
    html! {
        <li>
            <div class="grow">
                <a class="link" href={link.url.clone()} target="_blank" rel="noopener noreferrer">
                    {&link.service}{Icon::External.view()}
                </a>
                <p class="note facts">
                    if let Some(detail) = &link.detail {
                        <bdi>{detail}</bdi>
                    }
                    {ui::path(&link.source)}
                </p>
            </div>
            {ui::tag(tone, kind)}
        </li>
    }
}
