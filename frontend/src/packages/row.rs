//! One package of the catalog, which opens to its projects.

use std::rc::Rc;

use hangar_api::packages::{CatalogPackage, Gap, PackageUse, VersionInUse};
use yew::prelude::*;

use super::labels::{self, ecosystem_name};
use crate::advisories::{self, severity};
use crate::api::{self, use_paged};
use crate::i18n::{format, t};
use crate::runs::{Candidate, UpgradeButton};
use crate::ui::{self, Disclosure, Icon};

const MOST_VERSIONS: usize = 4;

#[derive(Properties, PartialEq)]
pub struct RowProps {
    pub package: Rc<CatalogPackage>,
    pub starts_open: bool,
}

#[component]
pub fn Row(RowProps { package, starts_open }: &RowProps) -> Html {
    let body = {
        let package = package.clone();
        move |()| html! { <Users package={package.clone()} /> }
    };
    let (versions, latest) = (&package.versions, &package.package);
    let worst = versions.iter().filter_map(|used| used.severity).max();
    let is_unchecked = labels::is_public(latest.lookup) && versions.iter().any(awaits_advisories);
    html! {
        <li>
            <Disclosure class="package-row" {starts_open} {body}>
                <span class="what">
                    <span class="named">
                        <bdi class="package direct">{&package.name}</bdi>
                        {labels::deprecated(latest)}
                        if let Some(worst) = worst {
                            <span class={classes!("tag", severity::tone(worst))}>
                                {t!("package-vulnerable")}
                            </span>
                        } else if is_unchecked {
                            {labels::unchecked(t!("advisories-not-checked"))}
                        }
                    </span>
                    <span class="note facts">
                        <span>{ecosystem_name(package.ecosystem)}</span>
                        <span>{t!("projects", count = package.projects)}</span>
                        if package.direct_projects > 0 {
                            <span>{t!("package-direct-in", count = package.direct_projects)}</span>
                        }
                    </span>
                </span>
                <span class="chips in-use">
                    {for versions.iter().take(MOST_VERSIONS).map(chip)}
                    if versions.len() > MOST_VERSIONS {
                        <span class="note">{t!("and-more", count = versions.len() - MOST_VERSIONS)}</span>
                    }
                </span>
                <span class="newest">
                    {labels::unanswered(latest.lookup)}
                    if let Some(version) = &latest.latest {
                        <span class="note">{t!("latest")}</span>{" "}<code dir="ltr">{version}</code>
                    }
                </span>
            </Disclosure>
        </li>
    }
}

fn awaits_advisories(used: &VersionInUse) -> bool {
    used.version.is_some() && used.standing.advisories_checked_at.is_none()
}

fn number(used: &VersionInUse) -> Html {
    match &used.version {
        Some(version) => html! { <code dir="ltr">{version}</code> },
        None => html! { <span class="unknown">{t!("package-unpinned")}</span> },
    }
}

fn chip(used: &VersionInUse) -> Html {
    let (icon, tone) = match (used.severity, used.standing.gap) {
        (Some(worst), _) => (Some(Icon::Alarm), severity::tone(worst)),
        _ if used.standing.yanked => (Some(Icon::Ban), Some("bad")),
        (_, Some(Gap::Current)) => (Some(Icon::Check), Some("good")),
        (_, Some(Gap::Major)) => (Some(Icon::Upgrade), Some("warn")),
        (_, Some(_)) => (Some(Icon::Upgrade), None),
        (_, None) => (None, None),
    };
    html! {
        <span class={classes!("chip", tone)}>
            {icon.map(Icon::view)}
            {number(used)}
            if used.projects > 1 {
                <span class="figure">{format!("×{}", format::number(used.projects))}</span>
            }
        </span>
    }
}

#[derive(Properties, PartialEq)]
struct UsersProps {
    package: Rc<CatalogPackage>,
}

#[component]
fn Users(UsersProps { package }: &UsersProps) -> Html {
    let uses = use_paged(api::package_uses(package.id));
    let versions = ui::loaded(&uses.list, ui::skeleton("rows", 1), |list| {
        let versions = package.versions.iter().map(|used| version(package, used, &list.items));
        html! { <ul class="entries versions">{for versions}</ul> }
    });
    html! {
        <>
            {labels::deprecation_notice(&package.package)}
            {versions}
            {ui::load_more(&uses)}
            <UpgradeButton package={Candidate::everywhere(package)} />
            if let Some(at) = package.package.latest_checked_at {
                {ui::note(t!("latest-checked", when = format::relative(at)))}
            }
        </>
    }
}

fn version(package: &CatalogPackage, used: &VersionInUse, uses: &[Rc<PackageUse>]) -> Html {
    let users = uses.iter().filter(|one| one.version == used.version).map(|one| {
        let constraint = one.constraint.as_deref().map(ui::path).unwrap_or_default();
        labels::user(
            &package.name,
            &one.project,
            one.direct,
            one.dev,
            constraint,
            Candidate::in_use(package, used),
        )
    });
    html! {
        <li>
            <p class="named">
                <strong>{number(used)}</strong>
                {used.standing.gap.map(labels::gap)}
                {labels::yanked(used.standing.yanked)}
                if let Some(worst) = used.severity {
                    <a
                        class={classes!("link", "note", severity::tone(worst))}
                        href={advisories::address_of(package.ecosystem, &package.name)}
                    >
                        {t!("advisories", count = used.advisories)}
                    </a>
                } else if used.standing.advisories_checked_at.is_some() {
                    <span class="note">{t!("advisories-none-known")}</span>
                } else if labels::is_public(package.package.lookup) {
                    {labels::unchecked(t!("advisories-not-checked"))}
                }
            </p>
            <ul class="users">{for users}</ul>
        </li>
    }
}
