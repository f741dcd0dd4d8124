//! One dependency, with what was looked up about it.

use std::rc::Rc;

use hangar_api::advisories::{AdvisoryQuery, ProjectRef};
use hangar_api::dependencies::DependencySource;
use hangar_api::packages::{CheckedDependency, Gap};
use yew::prelude::*;

use crate::advisories::entry::{self, Entry};
use crate::advisories::{self, severity};
use crate::i18n::{format, t};
use crate::packages::labels::{self, ecosystem_name};
use crate::runs::{Candidate, UpgradeButton};
use crate::ui::{self, Disclosure};

#[derive(Properties, PartialEq)]
pub struct RowProps {
    pub checked: Rc<CheckedDependency>,
    pub project: ProjectRef,
    pub names_ecosystem: bool,
    pub starts_open: bool,
}

#[component]
pub fn Row(RowProps { checked, project, names_ecosystem, starts_open }: &RowProps) -> Html {
    let cells = html! {
        <>
            {identity(checked, *names_ecosystem)}
            {versions(checked)}
            <span class="exposure">{exposure(checked)}</span>
        </>
    };
    let upgrade = html! { <UpgradeButton package={Candidate::dependency(checked)} project={project.clone()} /> };
    if checked.advisories.is_empty() && checked.dismissed_advisories == 0 {
        return html! { <li><div class="dependency">{cells}</div>{upgrade}</li> };
    }
    let body = {
        let (checked, project) = (checked.clone(), project.clone());
        move |()| details(&checked, &project)
    };
    html! { <li><Disclosure class="dependency" {starts_open} {body}>{cells}</Disclosure>{upgrade}</li> }
}

fn identity(checked: &CheckedDependency, names_ecosystem: bool) -> Html {
    let package = &checked.dependency;
    let tags =
        [(package.dev == Some(true)).then(|| t!("package-dev")), source_name(package.source)];
    html! {
        <span class="what">
            <span class="named">
                <bdi class={classes!("package", package.direct.then_some("direct"))}>
                    {&package.name}
                </bdi>
                for tag in tags.into_iter().flatten() {
                    {ui::tag(None, tag)}
                }
                {labels::deprecated(&checked.package)}
                {labels::yanked(checked.standing.yanked)}
            </span>
            <span class="note facts">
                if names_ecosystem {
                    <span>{ecosystem_name(package.ecosystem)}</span>
                }
                <span>{labels::depth(package.direct)}</span>
                {package.constraint.as_deref().map(ui::path)}
                {package.manifest.as_deref().map(ui::path)}
            </span>
            {labels::deprecation_notice(&checked.package)}
        </span>
    }
}

fn versions(CheckedDependency { dependency, package, standing, .. }: &CheckedDependency) -> Html {
    let age = package.latest_checked_at.map(|at| t!("latest-checked", when = format::relative(at)));
    let newer = package.latest.as_ref().filter(|_| standing.gap != Some(Gap::Current));
    html! {
        <span class="named lag" title={age}>
            if let Some(version) = &dependency.version {
                <code class="version" dir="ltr">{version}</code>
            } else {
                <span class="version note unknown">{t!("package-unpinned")}</span>
            }
            if let Some(latest) = newer {
                <span class="newest">
                    <span class="note">
                        {if standing.gap.is_some() { "→".to_owned() } else { t!("latest") }}
                    </span>
                    {" "}<code dir="ltr">{latest}</code>
                </span>
            }
            {standing.gap.map(labels::gap)}
            {labels::unanswered(package.lookup)}
        </span>
    }
}

fn exposure(checked: &CheckedDependency) -> Html {
    if let Some(worst) = checked.advisories.first() {
        let text = t!("advisories", count = checked.advisories.len());
        return html! { <span class={classes!("tag", severity::tone(worst.severity))}>{text}</span> };
    }
    match (checked.dismissed_advisories, checked.standing.advisories_checked_at) {
        (count @ 1.., _) => ui::tag(None, t!("advisories-set-aside", count = count)),
        (_, Some(at)) => html! {
            <span class="note" title={t!("advisories-checked", when = format::relative(at))}>
                {t!("advisories-none-known")}
            </span>
        },
        (_, None) => labels::unchecked(t!("advisories-not-checked")),
    }
}

fn details(checked: &CheckedDependency, project: &ProjectRef) -> Html {
    let CheckedDependency { dependency, standing, advisories, .. } = checked;
    let projects: Rc<[_]> = Rc::new([project.clone()]);
    let entries = advisories.iter().map(|advisory| {
        html! {
            <Entry
                key={advisory.id.as_str()}
                advisory={advisory.clone()}
                projects={projects.clone()}
                project={project.slug.clone()}
            />
        }
    });
    let set_aside = advisories::address(&AdvisoryQuery {
        project: Some(project.slug.clone()),
        q: Some(dependency.name.clone()),
        dismissed: Some(true),
        ..AdvisoryQuery::default()
    });
    html! {
        <>
            if !advisories.is_empty() {
                <div class="exposed-head">
                    {entry::upgrade(standing.upgrade.as_deref(), advisories)}
                    if let Some(at) = standing.advisories_checked_at {
                        <span class="note">{t!("advisories-checked", when = format::relative(at))}</span>
                    }
                </div>
                <ul class="entries">{for entries}</ul>
            }
            if checked.dismissed_advisories > 0 {
                <a class="more" href={set_aside}>
                    {t!("advisories-see-set-aside", count = checked.dismissed_advisories)}
                </a>
            }
        </>
    }
}

fn source_name(source: DependencySource) -> Option<String> {
    Some(match source {
        DependencySource::Registry => return None,
        DependencySource::Git => "git".into(),
        DependencySource::Url => "URL".into(),
        DependencySource::Sdk => "SDK".into(),
        DependencySource::Path => t!("package-path"),
        DependencySource::Workspace => t!("package-workspace"),
    })
}
