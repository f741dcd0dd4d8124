//! Words and marks for what is known of a package. What is not known has a mark of its own.

use hangar_api::advisories::ProjectRef;
use hangar_api::dependencies::Ecosystem;
use hangar_api::packages::{Gap, Latest, Lookup, PackageTally};
use yew::prelude::*;

use crate::i18n::t;
use crate::navigation::with_query;
use crate::project::labels::{state_color, state_name};
use crate::project::{Tab, tab_address};
use crate::runs::{Candidate, UpgradeButton};
use crate::ui::{self, Icon, charts};

pub fn ecosystem_name(ecosystem: Ecosystem) -> &'static str {
    match ecosystem {
        Ecosystem::Npm => "npm",
        Ecosystem::Pub => "pub",
        Ecosystem::Pypi => "PyPI",
        Ecosystem::Go => "Go",
        Ecosystem::Cargo => "Cargo",
        Ecosystem::Rubygems => "RubyGems",
        Ecosystem::Composer => "Composer",
        Ecosystem::Maven => "Maven",
        Ecosystem::Nuget => "NuGet",
    }
}

pub fn unchecked(text: String) -> Html {
    html! { <span class="tag unchecked">{text}</span> }
}

/// Why there is no latest version.
pub fn unanswered(lookup: Lookup) -> Option<Html> {
    Some(unchecked(match lookup {
        Lookup::Found => return None,
        Lookup::Absent => t!("latest-absent"),
        Lookup::NotChecked => t!("latest-not-checked"),
        Lookup::Private => t!("latest-private"),
        Lookup::NotFromRegistry => t!("latest-not-from-registry"),
    }))
}

/// Whether its name may be sent to a registry and to OSV.
pub fn is_public(lookup: Lookup) -> bool {
    !matches!(lookup, Lookup::Private | Lookup::NotFromRegistry)
}

pub fn gap(gap: Gap) -> Html {
    let (tone, text) = match gap {
        Gap::Current => (Some("good"), t!("gap-current")),
        Gap::Prerelease => (None, t!("gap-prerelease")),
        Gap::Patch => (None, t!("gap-patch")),
        Gap::Minor => (None, t!("gap-minor")),
        Gap::Major => (Some("warn"), t!("gap-major")),
    };
    html! { <span class={classes!("tag", "gap", tone)}>{text}</span> }
}

pub fn deprecated(package: &Latest) -> Option<Html> {
    let notice = package.deprecated.clone()?;
    Some(html! { <span class="tag warn" title={notice}>{t!("package-deprecated")}</span> })
}

/// The registry's own words.
pub fn deprecation_notice(package: &Latest) -> Option<Html> {
    let notice = package.deprecated.as_ref().filter(|notice| !notice.is_empty())?;
    Some(html! { <span class="note deprecation" lang="en" title={notice.clone()}>{notice}</span> })
}

pub fn yanked(is_yanked: bool) -> Option<Html> {
    is_yanked.then(|| ui::tag(Some("bad"), t!("package-yanked")))
}

pub fn depth(is_direct: bool) -> String {
    if is_direct { t!("package-direct") } else { t!("package-transitive") }
}

/// A project that uses a package, and how. It leads to that package among its dependencies.
pub fn user(
    package: &str,
    project: &ProjectRef,
    direct: bool,
    dev: Option<bool>,
    more: Html,
    upgrade: Option<Candidate>,
) -> Html {
    let href = with_query(&tab_address(&project.slug, Tab::Dependencies), &[("q", package)]);
    html! {
        <li key={project.slug.as_str()} class="user">
            <a class="link" {href}><bdi>{&project.name}</bdi></a>
            <span class="note facts">
                <span>{depth(direct)}</span>
                if let Some(dev) = dev {
                    <span>{if dev { t!("package-dev") } else { t!("package-runtime") }}</span>
                }
                <span>
                    {charts::dot(state_color(project.state))}{state_name(project.state).to_lowercase()}
                </span>
                {more}
            </span>
            <UpgradeButton package={upgrade} project={project.clone()} />
        </li>
    }
}

/// A project's advisories and outdated packages, if it is known to have any.
pub fn marks(tally: PackageTally) -> Html {
    let PackageTally { advisories, serious, outdated, major, .. } = tally;
    html! {
        if advisories > 0 || outdated > 0 {
            <span class="marks">
                if advisories > 0 {
                    <span
                        class={if serious > 0 { "bad" } else { "warn" }}
                        title={t!("advisories-serious", count = serious)}
                    >
                        {Icon::Alarm.view()}{t!("advisories", count = advisories)}
                    </span>
                }
                if outdated > 0 {
                    <span title={t!("outdated-major", count = major)}>
                        {Icon::Upgrade.view()}{t!("outdated", count = outdated)}
                    </span>
                }
            </span>
        }
    }
}
