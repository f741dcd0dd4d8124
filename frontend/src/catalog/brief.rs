//! What happened since the last visit.

use hangar_api::agents::agent_name;
use hangar_api::brief::{Brief, BriefProject, JoinedProject};
use hangar_api::git::AgentCommits;
use yew::prelude::*;
use yew_router::Routable;

use crate::api::{Remote, use_brief};
use crate::i18n::{format, t};
use crate::project::commits;
use crate::route::{Route, project_address};
use crate::runs::{RunLink, words};
use crate::ui::{self, Avatar, DialogButton, Icon};

const MOST_ON_CARD: usize = 3;

#[component]
pub fn BriefCard() -> Html {
    let content = match use_brief() {
        Remote::Loading => ui::skeleton("rows", 1),
        Remote::Failed(error) => ui::inline_error(Some(&error)),
        Remote::Ready(brief) => {
            let is_quiet = brief.projects.is_empty() && brief.joined.is_empty();
            let whole = brief.clone();
            let dialog = move |onclose| ui::sheet(title(&whole), onclose, in_full(&whole));
            html! {
                <>
                    <header>
                        <h2>{title(&brief)}</h2>
                        <p class="note facts">{totals(&brief)}</p>
                    </header>
                    <ul>{for highlights(&brief)}</ul>
                    if !is_quiet {
                        <DialogButton class="text-button" {dialog}>{t!("brief-all")}</DialogButton>
                    }
                    {updates(&brief)}
                </>
            }
        }
    };
    html! { <section id="brief" class="card">{content}</section> }
}

fn title(brief: &Brief) -> String {
    t!("brief-since", when = format::day_time(brief.since))
}

fn totals(brief: &Brief) -> Html {
    html! {
        <>
            if brief.incomplete {
                <span>{t!("brief-commits-at-least", count = brief.commits)}</span>
            } else if brief.commits > 0 {
                <span>{t!("commits", count = brief.commits)}</span>
            } else if brief.joined_total == 0 {
                <span>{t!("brief-quiet")}</span>
            }
            if brief.joined_total > 0 {
                <span>{t!("brief-joined-total", count = brief.joined_total)}</span>
            }
        </>
    }
}

/// These wait however long ago they were made.
fn updates(brief: &Brief) -> Html {
    html! {
        if brief.updates_total > 0 {
            <div class="brief-updates">
                <a class="link" href={Route::Runs.to_path()}>{t!("brief-updates", count = brief.updates_total)}</a>
                for update in brief.updates.iter().take(MOST_ON_CARD) {
                    <RunLink key={update.id} id={update.id} class="brief-update">
                        <strong dir="auto">{&update.name}</strong>
                        <bdi>{words::subject(Some(&update.upgrade))}</bdi>
                        {words::tag(update.verdict)}
                    </RunLink>
                }
            </div>
        }
    }
}

fn signatures(agents: &[AgentCommits]) -> Html {
    html! {
        for agent in agents {
            <span class="signature">
                {Icon::Spark.view()}
                {format!("{} {}", agent_name(&agent.id), format::number(agent.commits))}
            </span>
        }
    }
}

fn line(slug: &str, name: &str, icon: Option<&String>, news: Html) -> Html {
    html! {
        <a class="brief-line" href={project_address(slug)}>
            <Avatar name={name.to_owned()} image={icon.cloned()} />
            <strong dir="auto">{name}</strong>
            <span class="note facts">{news}</span>
        </a>
    }
}

fn worked_on(project: &BriefProject) -> Html {
    let news = html! {
        <><span>{t!("commits", count = project.commits)}</span>{signatures(&project.agents)}</>
    };
    line(&project.slug, &project.name, project.icon.as_ref(), news)
}

fn joined(project: &JoinedProject) -> Html {
    let news = html! { <span>{t!("brief-joined", machine = &project.machine)}</span> };
    line(&project.slug, &project.name, project.icon.as_ref(), news)
}

/// The latest work, with a place kept for a project that joined.
fn highlights(brief: &Brief) -> impl Iterator<Item = Html> {
    let busy = &brief.projects[..brief.projects.len().min(MOST_ON_CARD)];
    let mut newcomers = (brief.joined.iter())
        .filter(|new| busy.iter().all(|project| project.slug != new.slug))
        .peekable();
    let room = MOST_ON_CARD - usize::from(newcomers.peek().is_some());
    let lines = busy.iter().take(room).map(worked_on).chain(newcomers.map(joined));
    lines.take(MOST_ON_CARD).map(|line| html! { <li>{line}</li> })
}

fn in_full(brief: &Brief) -> Html {
    let unlisted = |total: u32, listed: usize| {
        let count = (total as usize).saturating_sub(listed);
        (count > 0).then(|| ui::note(t!("and-more", count = count)))
    };
    html! {
        <div class="whole-brief stack">
            <p class="note facts">{totals(brief)}{signatures(&brief.agents)}</p>
            for project in &brief.projects {
                <section key={project.slug.as_str()}>
                    {worked_on(project)}
                    {commits(&project.latest, usize::MAX)}
                </section>
            }
            {unlisted(brief.projects_total, brief.projects.len())}
            if !brief.joined.is_empty() {
                {ui::overline(t!("brief-joined-title"))}
                {for brief.joined.iter().map(joined)}
                {unlisted(brief.joined_total, brief.joined.len())}
            }
        </div>
    }
}
