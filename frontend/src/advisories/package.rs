//! A package with advisories, which opens to its versions.

use std::rc::Rc;

use hangar_api::advisories::{Advisory, VulnerablePackage, VulnerableVersion};
use yew::prelude::*;

use super::entry::{self, Entry};
use super::severity;
use crate::i18n::{format, t};
use crate::packages::labels::{self, ecosystem_name};
use crate::project::labels::state_name;
use crate::runs::Candidate;
use crate::ui::{self, Disclosure};

const ADVISORIES_UNFOLDED: usize = 4;
const PROJECTS_UNFOLDED: usize = 6;

#[derive(Properties, PartialEq)]
pub struct PackageProps {
    pub package: Rc<VulnerablePackage>,
    /// The project that the list is narrowed to.
    pub project: Option<String>,
    pub starts_open: bool,
}

#[component]
pub fn Package(PackageProps { package, project, starts_open }: &PackageProps) -> Html {
    let body = {
        let (package, project) = (package.clone(), project.clone());
        move |()| package.versions.iter().map(|one| version(&package, one, &project)).collect()
    };
    let worst = package.versions.first().and_then(|version| version.advisories.first());
    html! {
        <li>
            <Disclosure class="vulnerable-row" {starts_open} {body}>
                {severity::tag(package.severity, None)}
                <span class="what">
                    <span class="named">
                        <bdi class="package direct">{&package.name}</bdi>
                        <span class="note facts">
                            <span>{ecosystem_name(package.ecosystem)}</span>
                            <span>{t!("advisories", count = package.advisories)}</span>
                        </span>
                    </span>
                    <span class="note gist" lang="en">{worst.map(|worst| worst.summary.clone())}</span>
                </span>
                <span class="where">{most_urgent_use(package)}</span>
                {remedy(package)}
            </Disclosure>
        </li>
    }
}

/// What earned it its place in the list.
fn most_urgent_use(package: &VulnerablePackage) -> Option<Html> {
    let used = package.versions.first()?.uses.first()?;
    Some(html! {
        <>
            <span class="gist">
                <bdi>{&used.project.name}</bdi>
                if package.projects > 1 {
                    {" "}<span class="note">{t!("and-more", count = package.projects - 1)}</span>
                }
            </span>
            <span class="note facts">
                <span>{labels::depth(used.direct)}</span>
                if used.dev == Some(true) {
                    <span>{t!("package-dev")}</span>
                }
                <span>{state_name(used.project.state).to_lowercase()}</span>
            </span>
        </>
    })
}

fn remedy(package: &VulnerablePackage) -> Html {
    match package.versions.as_slice() {
        [only] => entry::upgrade(only.upgrade.as_deref(), &only.advisories),
        _ if package.clears == 0 => entry::upgrade(None, &[]),
        versions => html! {
            <span class="upgrade good">
                {ui::Icon::Upgrade.view()}
                {t!("upgrades-clear", versions = versions.len(), count = package.clears, total = package.findings)}
            </span>
        },
    }
}

fn version(
    package: &VulnerablePackage,
    version: &VulnerableVersion,
    project: &Option<String>,
) -> Html {
    let entry = |advisory: &Advisory| {
        let affected = version.uses.iter().filter(|used| used.advisories.contains(&advisory.id));
        let projects: Rc<[_]> = affected.map(|used| used.project.clone()).collect();
        html! {
            <Entry key={advisory.id.as_str()} advisory={advisory.clone()} {projects} project={project.clone()} />
        }
    };
    let advisories = ui::folded(&version.advisories, ADVISORIES_UNFOLDED, |advisories| {
        html! { <ul class="entries">{for advisories.iter().map(entry)}</ul> }
    });
    let users = ui::folded(&version.uses, PROJECTS_UNFOLDED, |uses| {
        let users = uses.iter().map(|used| {
            let (count, total) = (used.advisories.len(), version.advisories.len());
            let share = html! {
                if count < total {
                    <span>{t!("shown-of-total", shown = count, total = total)}</span>
                }
            };
            labels::user(
                &package.name,
                &used.project,
                used.direct,
                used.dev,
                share,
                Candidate::vulnerable(package, version),
            )
        });
        html! { <ul class="users">{for users}</ul> }
    });
    html! {
        <div key={version.version.as_str()} class="exposed">
            <div class="exposed-head">
                <h2><code dir="ltr">{&version.version}</code></h2>
                {entry::upgrade(version.upgrade.as_deref(), &version.advisories)}
                <span class="note facts">
                    if let Some(latest) = &package.latest {
                        <span>{t!("latest")}{" "}{latest}</span>
                    }
                    <span>{t!("advisories-checked", when = format::relative(version.checked_at))}</span>
                </span>
            </div>
            <div class="exposed-users">{users}</div>
            <div class="exposed-advisories">{advisories}</div>
        </div>
    }
}
