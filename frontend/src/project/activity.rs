//! The Activity tab: when commits were made, and by whom.

use hangar_api::agents::agent_name;
use hangar_api::git::{Activity, Author, Commit, GitFacts};
use hangar_api::projects::{Project, ProjectState};
use jiff::Timestamp;
use jiff::tz::Offset;
use yew::prelude::*;

use super::labels::{NEUTRAL, agent_color};
use super::{history, live_git};
use crate::i18n::{format, t};
use crate::ui::charts::{self, Column, Slice};
use crate::ui::{self, Avatar, Icon};

const WEEK_SECONDS: i64 = 7 * 86_400;
const AUTHORS_UNFOLDED: usize = 8;

pub fn view(project: &Project) -> Html {
    let git = live_git(project);
    html! {
        <>
            {ui::card(t!("weeks-title"), weeks(project))}
            <div class="two-columns">
                <div class="stack">
                    if let Some(git) = git.filter(|git| !git.recent_commits.is_empty()) {
                        {ui::card(t!("commits-title"), commits(&git.recent_commits, usize::MAX))}
                    }
                    {ui::card(t!("history-title"), history::view(project))}
                </div>
                <div class="stack">
                    {git.and_then(agents)}
                    if let Some(git) = git.filter(|git| !git.authors.is_empty()) {
                        {ui::card(t!("authors-title"), authors(&git.authors))}
                    }
                </div>
            </div>
        </>
    }
}

pub fn weeks(project: &Project) -> Html {
    let activity = match (project.state, &project.activity) {
        (ProjectState::NoGit, _) => return ui::blank(t!("weeks-no-git")),
        (ProjectState::NoCommits, _) => return ui::blank(t!("weeks-no-commits")),
        (_, None) => return ui::blank(t!("weeks-unknown")),
        (_, Some(activity)) => activity,
    };
    let total: u64 = activity.commits.iter().copied().map(u64::from).sum();
    let summary = t!("commits-in-weeks", count = total, weeks = activity.commits.len());
    let busiest = activity.commits.iter().copied().max().unwrap_or(0);
    html! {
        <>
            <p class="chart-caption">
                <strong>{&summary}</strong>
                if busiest > 0 {
                    <span class="note">{t!("weeks-busiest", count = busiest)}</span>
                }
            </p>
            if total > 0 {
                {charts::columns(&week_columns(activity), summary)}
            }
            if live_git(project).is_some_and(|git| git.shallow) {
                {ui::note(t!("shallow-note"))}
            }
        </>
    }
}

fn week_columns(activity: &Activity) -> Vec<Column> {
    let last = Offset::UTC.to_timestamp(activity.last_week.into()).unwrap_or_default();
    let column = |(count, weeks_ago): (&u32, usize)| {
        let seconds = last.as_second() - weeks_ago as i64 * WEEK_SECONDS;
        let monday = Timestamp::from_second(seconds).unwrap_or_default();
        // A name under the last two columns would run off the chart.
        let opens_month = Offset::UTC.to_datetime(monday).day() <= 7 && weeks_ago >= 2;
        Column {
            count: *count,
            description: t!("week-commits", count = *count, date = format::utc_date(monday)),
            tick: opens_month.then(|| format::utc_month(monday)),
        }
    };
    activity.commits.iter().zip((0..activity.commits.len()).rev()).map(column).collect()
}

pub fn commits(commits: &[Commit], most: usize) -> Html {
    html! {
        <ul class="commits">
            for commit in commits.iter().take(most) {
                <li>
                    <div class="grow">
                        <p class="subject" dir="auto">{&commit.subject}</p>
                        <p class="note facts">
                            <bdi title={commit.email.clone()}>{&commit.author}</bdi>
                            {ui::time(commit.at)}
                            {for commit.agents.iter().map(|agent| maker(agent, commit.credited))}
                        </p>
                    </div>
                    <code class="note" title={commit.id.clone()}>{short_id(&commit.id)}</code>
                </li>
            }
        </ul>
    }
}

fn maker(agent: &str, is_credited: bool) -> Html {
    let name = agent_name(agent);
    html! {
        if is_credited {
            <span class="signature credited" title={t!("commit-credited-about")}>
                {Icon::Terminal.view()}{t!("commit-credited", agent = name)}
            </span>
        } else {
            <span class="signature">{Icon::Spark.view()}{name}</span>
        }
    }
}

pub fn short_id(id: &str) -> &str {
    id.get(..7).unwrap_or(id)
}

/// A card, unless there is no commit to attribute.
pub fn agents(git: &GitFacts) -> Option<Html> {
    let body = match git.commits.zip(git.agent_commits) {
        Some((0, _)) => return None,
        None => ui::blank(t!("weeks-unknown")),
        Some((total, 0)) => ui::blank(t!("agents-none", total = total)),
        Some((total, signed)) => {
            let slice = |name, commits: u32, color| Slice {
                name,
                amount: commits.into(),
                figure: format::number(commits),
                color,
                link: None,
            };
            let slices: Vec<_> = (git.agents.iter())
                .map(|agent| {
                    slice(agent_name(&agent.id).into(), agent.commits, agent_color(&agent.id))
                })
                .chain(
                    (total > signed).then(|| slice(t!("agents-unsigned"), total - signed, NEUTRAL)),
                )
                .collect();
            let share = format::percent(f64::from(signed) / f64::from(total));
            html! {
                <>
                    <p class="chart-caption">
                        <strong>{t!("agents-share", share = share, total = total)}</strong>
                    </p>
                    {charts::ranking(&slices, total.into())}
                    {ui::note(t!("agents-unsigned-note"))}
                </>
            }
        }
    };
    Some(ui::card(t!("agents-title"), body))
}

fn authors(authors: &[Author]) -> Html {
    let list =
        |authors: &[Author]| html! { <ul class="authors">{for authors.iter().map(author)}</ul> };
    html! {
        <>
            {ui::folded(authors, AUTHORS_UNFOLDED, list)}
            {ui::note(t!("authors-note"))}
        </>
    }
}

fn author(author: &Author) -> Html {
    html! {
        <li>
            <Avatar name={author.name.clone()} />
            <bdi title={author.email.clone()}>{&author.name}</bdi>
            if let Some(agent) = &author.agent {
                <span class="signature note">{Icon::Spark.view()}{agent_name(agent)}</span>
            }
            <span class="figure">{format::number(author.commits)}</span>
        </li>
    }
}
