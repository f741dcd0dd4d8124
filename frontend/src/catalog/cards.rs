//! The projects, as tiles or as rows.

use std::collections::HashSet;
use std::rc::Rc;

use hangar_api::agents::agent_name;
use hangar_api::origin::OriginKind;
use hangar_api::projects::ProjectCard;
use hangar_api::risk::Backup;
use yew::prelude::*;

use super::listing::Layout;
use super::preview::Preview;
use crate::access::use_is_operator;
use crate::api::Listed;
use crate::i18n::t;
use crate::packages::labels::marks;
use crate::project::labels::language_color;
use crate::project::{description, health};
use crate::route::project_address;
use crate::ui::{self, ActionButton, Avatar, Icon, Roving, charts, use_roving};
use crate::{curation, risk};

const MOST_CHIPS: usize = 4;

#[derive(Properties, PartialEq)]
pub struct CardsProps {
    pub list: Rc<Listed<ProjectCard>>,
    pub layout: Layout,
}

#[component]
pub fn Cards(CardsProps { list, layout }: &CardsProps) -> Html {
    // A project that moves while pages are being read can be on two of them.
    let mut seen = HashSet::new();
    let items: Vec<_> = list.items.iter().filter(|card| seen.insert(&card.slug)).collect();
    let Roving { list: node, current, select, onkeydown } =
        use_roving(items.iter().map(|card| card.slug.as_str()).collect());
    let is_operator = use_is_operator();
    let cards = items.iter().enumerate().map(|(index, card)| {
        html! {
            <Card
                key={card.slug.as_str()}
                card={(*card).clone()}
                layout={*layout}
                {is_operator}
                is_current={index == current}
                select={&select}
            />
        }
    });
    let is_list = *layout == Layout::List;
    html! {
        <div class={is_list.then_some("with-preview")}>
            <ul
                id="projects"
                ref={node}
                class={if is_list { "project-rows" } else { "grid" }}
                {onkeydown}
            >
                {for cards}
            </ul>
            if let Some(card) = items.get(current).filter(|_| is_list) {
                <Preview card={(*card).clone()} />
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct CardProps {
    card: Rc<ProjectCard>,
    layout: Layout,
    is_operator: bool,
    is_current: bool,
    select: Callback<String>,
}

#[component]
fn Card(props: &CardProps) -> Html {
    let CardProps { card, layout, is_operator, is_current, select } = props;
    let is_row = *layout == Layout::List;
    let slug = card.slug.clone();
    let select = select.reform(move |()| slug.clone());
    html! {
        <li>
            <a
                class={if is_row { "project-row" } else { "card tile" }}
                href={project_address(&card.slug)}
                tabindex={if *is_current { "0" } else { "-1" }}
                onfocus={select.reform(|_| ())}
                onmousemove={is_row.then(|| select.reform(|_| ()))}
            >
                {identity(card)}
                {stack(card, MOST_CHIPS)}
                {marks(card.packages)}
                if is_row {
                    {status(card)}
                    <span class="note touched">{card.touched_at.map(ui::time)}</span>
                } else {
                    <div class="tile-foot">{status(card)}{pulse(card)}</div>
                }
            </a>
            if *is_operator {
                // The list stays one tab stop: the keyboard has the star on the project's page.
                <ActionButton
                    class="star"
                    label={t!("favourite-named", name = &card.name)}
                    is_pressed={card.favourite}
                    tabindex="-1"
                    change={curation::set_favourite(&card.slug, !card.favourite)}
                >
                    {Icon::Star.view()}
                </ActionButton>
            } else if card.favourite {
                {curation::star()}
            }
        </li>
    }
}

pub fn identity(card: &ProjectCard) -> Html {
    html! {
        <div class="identity">
            <Avatar name={card.name.clone()} image={card.icon.clone()} />
            <div class="grow">
                <div class="title">
                    <h3 dir="auto">{&card.name}</h3>
                    if card.is_copy {
                        {ui::tag(Some("warn"), t!("copy-mark"))}
                    } else if card.copies > 0 {
                        {ui::tag(None, t!("copies", count = card.copies))}
                    }
                    if card.origin == OriginKind::Foreign {
                        {ui::tag(None, t!("card-foreign"))}
                    }
                </div>
                {description::view(card.description.as_deref(), None, card.summary.as_ref())}
            </div>
            {health::ring(card.health)}
        </div>
    }
}

/// Its technologies or, when it has none, its languages.
pub fn stack(card: &ProjectCard, most: usize) -> Html {
    // The agent's chip is one of them, so that the row seldom wraps.
    let most = most.saturating_sub(usize::from(!card.agents.is_empty()));
    html! {
        <div class="chips">
            for technology in card.technologies.iter().take(most) {
                <span class="chip">{&technology.name}</span>
            }
            if card.technologies.is_empty() {
                for language in card.languages.iter().take(most) {
                    <span class="chip">{charts::dot(language_color(language))}{language}</span>
                }
            }
            if let Some((agent, others)) = card.agents.split_first() {
                <span
                    class="chip"
                    title={t!("card-agent", agent = agent_name(&agent.id), count = agent.commits)}
                >
                    {Icon::Spark.view()}
                    {agent_name(&agent.id)}
                    if !others.is_empty() {
                        {format!(" +{}", others.len())}
                    }
                </span>
            }
        </div>
    }
}

/// The one thing most worth knowing about the project.
fn status(card: &ProjectCard) -> Html {
    let (tone, text) = match (&card.risk, card.backup) {
        _ if card.checkouts == 0 => (Some("warn"), t!("card-missing")),
        (Some(worst), Backup::Unbacked) => (risk::tone(worst.level), risk::brief(worst)),
        _ if card.problems > 0 => (Some("warn"), t!("card-problems", count = card.problems)),
        (_, Backup::Unknown | Backup::Unbacked) => (None, t!("backup-unknown")),
        (Some(behind), Backup::Pushed) => (None, risk::brief(behind)),
        (None, Backup::Pushed) => (None, t!("backup-pushed")),
    };
    html! {
        <span class="status note facts">
            <span class={tone}>{text}</span>
            if let Some(at) = card.touched_at.filter(|_| tone.is_none()) {
                {ui::time(at)}
            }
        </span>
    }
}

fn pulse(card: &ProjectCard) -> Option<Html> {
    let weeks = card.pulse.as_ref()?;
    let commits: u64 = weeks.iter().copied().map(u64::from).sum();
    Some(charts::sparkline(weeks, t!("commits-in-weeks", count = commits, weeks = weeks.len())))
}
