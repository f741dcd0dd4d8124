//! The Overview tab.

use std::rc::Rc;

use hangar_api::projects::Project;
use yew::prelude::*;

use super::dependencies::standing;
use super::labels::{NEUTRAL, language_color};
use super::stack::Technologies;
use super::{
    Tab, activity, checkouts, describe, health, live_git, origin, repository, runbook, shipping,
};
use crate::copies::Kinship;
use crate::i18n::{format, t};
use crate::packages::labels::marks;
use crate::runs::BuildCard;
use crate::ui::charts::{self, Slice};
use crate::{risk, ui};

const MOST_LANGUAGES: usize = 6;

pub fn view(project: &Rc<Project>, is_operator: bool) -> Html {
    let git = live_git(project);
    let commits = git.map_or(&[][..], |git| &git.recent_commits);
    let pulse = html! {
        <>
            {activity::weeks(project)}
            if !commits.is_empty() {
                {activity::commits(commits, 5)}
                <a class="more" href={Tab::Activity.address(project)}>{t!("see-activity")}</a>
            }
        </>
    };
    let stack = html! {
        <>
            if !project.technologies.is_empty() {
                <Technologies technologies={project.technologies.clone()} />
            }
            {languages(project)}
        </>
    };
    let places = ui::card(t!("checkouts-title"), checkouts::list(project, is_operator));
    let is_spread = project.checkouts.len() > 1;
    let stack_title =
        if project.technologies.is_empty() { t!("languages-title") } else { t!("stack-title") };
    html! {
        <>
            <Kinship {project} />
            <checkouts::UnbackedWork {project} />
            {standing::alert(project)}
            <div class="two-columns overview">
                <div class="stack">
                    {describe::card(project)}
                    {runbook::card(&project.runbook)}
                    <BuildCard slug={project.slug.clone()} />
                    if is_spread {
                        {places.clone()}
                    }
                    {ui::card(t!("weeks-title"), pulse)}
                    {git.and_then(activity::agents)}
                    {checkouts::problems(project)}
                    if !is_spread {
                        {places}
                    }
                    {git.map(|git| ui::card(t!("repository-title"), repository::facts(git)))}
                </div>
                <div class="stack">
                    {ui::card(stack_title, stack)}
                    {health::card(project)}
                    {origin::card(&project.origin)}
                    {shipping::targets(&project.targets)}
                    {shipping::links(&project.links)}
                </div>
            </div>
        </>
    }
}

/// The overview in brief, for a narrow panel.
pub fn digest(project: &Project) -> Html {
    let live_and_safe = project.checkouts.first().filter(|live| live.risks.is_empty());
    let live_and_safe = live_and_safe.map(|live| (live, Vec::new()));
    html! {
        <>
            for (checkout, risks) in live_and_safe.into_iter().chain(checkouts::at_risk(project)) {
                <div class="risk-names">
                    {ui::path(&checkout.path)}
                    {for risks.iter().map(risk::heading)}
                </div>
            }
            {marks(project.packages)}
            <div>{languages(project)}</div>
            <div>{activity::weeks(project)}</div>
            {live_git(project).map(|git| activity::commits(&git.recent_commits, 3))}
        </>
    }
}

fn languages(project: &Project) -> Html {
    if project.languages.is_empty() {
        let is_unread = project.checkouts.first().is_none_or(|live| live.files.is_none());
        let text = if is_unread { t!("languages-unknown") } else { t!("languages-none") };
        return ui::blank(text);
    }
    let slice = |name, amount, color| Slice {
        name,
        amount,
        figure: format::percent(amount),
        color,
        link: None,
    };
    let (named, others) = project.languages.split_at(project.languages.len().min(MOST_LANGUAGES));
    let mut slices: Vec<_> = (named.iter())
        .map(|language| {
            slice(language.name.clone(), language.share, language_color(&language.name))
        })
        .collect();
    if !others.is_empty() {
        let share = others.iter().map(|language| language.share).sum();
        slices.push(slice(t!("languages-other"), share, NEUTRAL));
    }
    charts::breakdown(&slices)
}
