//! What a deletion would cover, what it would leave, and what it cannot reach.

use hangar_api::forgetting::{
    DeletionAction, DeletionCounts, DeletionPreview, ItemKind, NamedItem, RetainedItem, Retention,
};
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::memory::or_purged;
use crate::ui::{self, Icon};

const UNFOLDED: usize = 4;

pub fn kind_name(kind: ItemKind) -> String {
    match kind {
        ItemKind::Note => t!("note-text"),
        ItemKind::Decision => t!("part-decision"),
        ItemKind::Commitment => t!("commitment"),
        ItemKind::Entry => t!("item-entry"),
        ItemKind::Task => t!("item-task"),
        ItemKind::Session => t!("item-session"),
        ItemKind::Criterion => t!("criterion"),
        ItemKind::Observation => t!("item-observation"),
        ItemKind::Question => t!("twin-question"),
        ItemKind::Critique => t!("item-critique"),
        ItemKind::Other => t!("unknown"),
    }
}

/// Such as "2 notes and 1 check".
pub fn counted(counts: DeletionCounts) -> String {
    let parts = [
        (counts.notes, t!("count-notes", count = counts.notes)),
        (counts.decisions, t!("count-decisions", count = counts.decisions)),
        (counts.commitments, t!("count-commitments", count = counts.commitments)),
        (counts.criteria, t!("count-criteria", count = counts.criteria)),
        (counts.observations, t!("count-observations", count = counts.observations)),
        (counts.questions, t!("count-questions", count = counts.questions)),
        (counts.entries, t!("count-entries", count = counts.entries)),
        (counts.tasks, t!("count-tasks", count = counts.tasks)),
        (counts.sessions, t!("count-sessions", count = counts.sessions)),
        (counts.facts, t!("count-facts", count = counts.facts)),
        (counts.checks, t!("count-checks", count = counts.checks)),
        (counts.incidents, t!("count-incidents", count = counts.incidents)),
        (counts.deliveries, t!("count-deliveries", count = counts.deliveries)),
    ];
    format::list(parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text))
}

pub fn view(preview: &DeletionPreview, action: DeletionAction) -> Html {
    if preview.plan.is_none() {
        return ui::callout(None, Icon::Check, t!("forget-nothing"));
    }
    let covered =
        |items: &[NamedItem]| html! { <ul>{for items.iter().map(|it| item(it, None))}</ul> };
    let retained = |items: &[RetainedItem]| {
        html! { <ul>{for items.iter().map(|it| item(&it.item, Some(it.because)))}</ul> }
    };
    let beyond = beyond_reach(preview, action);
    html! {
        <>
            <section class="reach covered">
                {ui::overline(t!("forget-covers"))}
                <p><strong>{counted(preview.counts)}</strong></p>
                {ui::folded(&preview.items, UNFOLDED, covered)}
            </section>
            if !preview.retained.is_empty() {
                <section class="reach retained">
                    {ui::overline(t!("forget-retains"))}
                    {ui::folded(&preview.retained, UNFOLDED, retained)}
                </section>
            }
            if !beyond.is_empty() {
                <section class="reach beyond">
                    {ui::overline(t!("forget-beyond"))}
                    <ul>
                        for text in beyond {
                            <li>{text}</li>
                        }
                    </ul>
                </section>
            }
        </>
    }
}

fn item(item: &NamedItem, because: Option<Retention>) -> Html {
    let reason = because.map(|because| match because {
        Retention::OtherVersion => t!("retained-version"),
        Retention::SameWords => t!("retained-same-words"),
        Retention::AllProjects => t!("retained-all-projects"),
        Retention::OtherSupport => t!("retained-other-support"),
        Retention::Other => t!("retained-other"),
    });
    html! {
        <li>
            {ui::tag(None, kind_name(item.kind))}{" "}<bdi>{or_purged(&item.excerpt)}</bdi>
            if let Some(reason) = reason {
                <small class="detail">{reason}</small>
            }
        </li>
    }
}

fn beyond_reach(preview: &DeletionPreview, action: DeletionAction) -> Vec<String> {
    let (copies, machines) = (&preview.unreachable, &preview.cached_on);
    let is_purge = action == DeletionAction::Purge;
    let lines = [
        (copies.delivered > 0, t!("beyond-delivered", count = copies.delivered)),
        (copies.transcripts > 0, t!("beyond-transcripts", count = copies.transcripts)),
        (is_purge && copies.backups > 0, t!("beyond-backups", count = copies.backups)),
        (is_purge, t!("beyond-files")),
        (!machines.is_empty(), t!("beyond-machines", machines = format::list(machines))),
    ];
    lines.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect()
}
