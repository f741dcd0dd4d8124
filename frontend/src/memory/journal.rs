//! A project's Journal tab.

use hangar_api::journal::{EntryKind, JournalEntry, JournalQuery};
use strum::VariantArray;
use yew::prelude::*;

use super::{agent_name, or_purged};
use crate::access::use_is_operator;
use crate::api::{self, use_paged};
use crate::forgetting;
use crate::i18n::t;
use crate::navigation::use_parameters;
use crate::project::{Tab, TabProps, tab_address};
use crate::ui::{self, Filtered, Icon};

fn kind_name(kind: EntryKind) -> String {
    match kind {
        EntryKind::Change => t!("entry-change"),
        EntryKind::Decision => t!("entry-decision"),
        EntryKind::Note => t!("entry-note"),
        EntryKind::Blocker => t!("entry-blocker"),
    }
}

#[component]
pub fn Journal(TabProps { project }: &TabProps) -> Html {
    let parameters = use_parameters();
    let query =
        JournalQuery { q: parameters.get("q"), kind: parameters.get("kind"), ..Default::default() };
    // An opening quote is typed before any word is.
    let q = query.q.clone().filter(|typed| typed.contains(char::is_alphanumeric));
    let is_narrowed = q.is_some() || query.kind.is_some();
    let asked = JournalQuery { project: Some(project.slug.clone()), q, ..query.clone() };
    let paged = use_paged(api::journal(&asked));
    let is_operator = use_is_operator();
    let list = Filtered { path: tab_address(&project.slug, Tab::Journal), query };
    let kinds = EntryKind::VARIANTS.iter().map(|kind| (*kind, kind_name(*kind)));

    let entries = ui::loaded(&paged.list, ui::skeleton("rows", 4), |list| match list.total {
        0 if is_narrowed => {
            ui::empty(Icon::Search, t!("journal-no-match"), t!("journal-no-match-about"), html! {})
        }
        0 => ui::empty(Icon::Chat, t!("journal-empty"), t!("journal-empty-about"), html! {}),
        _ => html! {
            for session in list.items.chunk_by(|a, b| a.session == b.session) {
                <section class="card">
                    <h2 dir="auto">{agent_name(&session[0].agent)}</h2>
                    <ul class="entries memory-rows journal-rows">{for session.iter().map(|it| entry(it, is_operator))}</ul>
                </section>
            }
        },
    });
    html! {
        <div class="stack memory">
            <div class="toolbar">
                {list.search(t!("journal-search"), t!("journal-search-hint"), |query| &mut query.q)}
                <div class="chips">
                    {list.menu(t!("entry-kind"), t!("entry-any-kind"), kinds, |query| &mut query.kind)}
                </div>
            </div>
            <div class="results" aria-busy={paged.is_stale.to_string()}>{entries}</div>
            {ui::load_more(&paged)}
        </div>
    }
}

fn entry(entry: &JournalEntry, is_operator: bool) -> Html {
    html! {
        <li key={entry.id.clone()}>
            <div class="grow">
                <p class="summary-line" dir="auto">{or_purged(&entry.summary)}</p>
                <div class="named">
                    <span class={classes!("tag", (entry.kind == EntryKind::Blocker).then_some("bad"))}>
                        {kind_name(entry.kind)}
                    </span>
                    <span class="note">{ui::time(entry.at)}</span>
                </div>
                if entry.details.is_some() || !entry.files.is_empty() {
                    <details class="fold">
                        <summary>{t!("entry-details")}</summary>
                        if let Some(details) = &entry.details {
                            <p class="written" dir="auto">{details}</p>
                        }
                        <ul>
                            for file in &entry.files {
                                <li>{ui::path(file)}</li>
                            }
                        </ul>
                    </details>
                }
            </div>
            if is_operator {
                {forgetting::item_button(&entry.id, &entry.summary, false)}
            }
        </li>
    }
}
