//! The advisories that were dismissed or snoozed, with the reasons.

use std::collections::BTreeSet;
use std::rc::Rc;

use hangar_api::advisories::{Advisory, AdvisoryDismissal, ProjectRef, VulnerablePackage};
use yew::prelude::*;

use super::entry;
use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::i18n::{format, t};
use crate::ui::{self, ActionButton, Icon};

#[derive(Properties, PartialEq)]
pub struct DismissedProps {
    /// What dismissals keep out of the list.
    pub packages: Vec<Rc<VulnerablePackage>>,
    /// Whether that is all of it, so that a dismissal which covers none of it covers nothing.
    pub is_whole: bool,
}

/// An advisory that a dismissal holds for, in one package and project.
struct Covered<'a> {
    package: &'a str,
    advisory: &'a Advisory,
    project: &'a ProjectRef,
}

#[component]
pub fn Dismissed(DismissedProps { packages, is_whole }: &DismissedProps) -> Html {
    let dismissals = use_remote(api::advisory_dismissals());
    let is_operator = use_is_operator();
    ui::loaded(&dismissals, ui::skeleton("rows", 3), |list| {
        let rows: Vec<_> = (list.items.iter())
            .map(|dismissal| (dismissal, covered(dismissal, packages)))
            .filter(|(_, covered)| *is_whole || !covered.is_empty())
            .map(|(dismissal, covered)| row(dismissal, &covered, is_operator))
            .collect();
        if rows.is_empty() {
            let (title, hint) = (t!("dismissed-none"), t!("dismissed-none-hint"));
            return ui::empty(Icon::Hidden, title, hint, Html::default());
        }
        html! { <div class="card"><ul id="dismissals" class="entries">{for rows}</ul></div> }
    })
}

fn covered<'a>(
    dismissal: &AdvisoryDismissal,
    packages: &'a [Rc<VulnerablePackage>],
) -> Vec<Covered<'a>> {
    let is_named = |advisory: &&Advisory| {
        advisory.id == dismissal.advisory || advisory.aliases.contains(&dismissal.advisory)
    };
    let mut covered = Vec::new();
    for package in packages {
        for version in &package.versions {
            let Some(advisory) = version.advisories.iter().find(is_named) else { continue };
            covered.extend(
                (version.uses.iter())
                    .filter(|used| used.advisories.contains(&advisory.id))
                    .map(|used| Covered {
                        package: &package.name,
                        advisory,
                        project: &used.project,
                    })
                    .filter(|one| dismissal.project.iter().all(|slug| *slug == one.project.slug)),
            );
        }
    }
    covered
}

fn row(dismissal: &AdvisoryDismissal, covered: &[Covered], is_operator: bool) -> Html {
    let first = covered.first();
    let packages: BTreeSet<_> = covered.iter().map(|one| one.package).collect();
    let scope = match &dismissal.project {
        Some(slug) => {
            t!("dismissal-only-in", project = first.map_or(slug, |one| &one.project.name))
        }
        None => t!("dismissal-everywhere"),
    };
    let verdict = match dismissal.until {
        Some(until) => t!("snoozed-until", date = format::date(until)),
        None => t!("dismissal-made", when = format::relative(dismissal.dismissed_at)),
    };
    html! {
        <li key={dismissal.id} class="advisory">
            <div class="grow">
                if let Some(Covered { advisory, .. }) = first {
                    {entry::headline(advisory)}
                } else {
                    <p>{&dismissal.advisory}</p>
                }
                <p class="note facts">
                    if let Some(Covered { advisory, .. }) = first {
                        <strong class="fix"><bdi>{format::list(packages)}</bdi></strong>
                        {entry::link(advisory)}
                    } else {
                        <span>{t!("dismissal-idle")}</span>
                    }
                    <span>{scope}</span>
                </p>
                <p class="reason">
                    {ui::tag(None, verdict)}{" "}<bdi>{dismissal.reason.clone()}</bdi>
                </p>
            </div>
            if is_operator {
                <ActionButton class="button small undo" change={ui::change(dismissal.id, api::restore_advisory)}>
                    {Icon::Undo.view()}{t!("dismissal-undo")}
                </ActionButton>
            }
        </li>
    }
}
