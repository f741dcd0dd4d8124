//! The Overview tab.

use hangar_api::projects::Project;
use yew::prelude::*;

use super::labels::{NEUTRAL, language_color};
use super::{Tab, activity, checkouts, live_git, repository};
use crate::i18n::{format, t};
use crate::ui::charts::{self, Slice};
use crate::{risk, ui};

const MOST_LANGUAGES: usize = 6;

pub fn view(project: &Project) -> Html {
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
    html! {
        <>
            {checkouts::unbacked_work(project)}
            <div class="two-columns">
                <div class="stack">
                    {ui::card(t!("weeks-title"), pulse)}
                    {checkouts::problems(project)}
                    {ui::card(t!("checkouts-title"), checkouts::list(project))}
                </div>
                <div class="stack">
                    {ui::card(t!("languages-title"), languages(project))}
                    {git.and_then(activity::agents)}
                    {git.map(|git| ui::card(t!("repository-title"), repository::facts(git)))}
                </div>
            </div>
        </>
    }
}

/// The overview in brief, for a narrow panel.
pub fn digest(project: &Project) -> Html {
    let live_and_safe = project.checkouts.first().filter(|live| live.risks.is_empty());
    html! {
        <>
            for checkout in live_and_safe.into_iter().chain(checkouts::at_risk(project)) {
                <div class="risk-names">
                    {ui::path(&checkout.path)}
                    {for checkout.risks.iter().map(risk::heading)}
                </div>
            }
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
        return html! { <p class="blank">{text}</p> };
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
