//! A note's revisions and deliveries, and the way back from its last change.

use hangar_api::notes::{NoteHistory, NoteRevision, NoteState};
use yew::prelude::*;

use super::{note_facts, or_purged, state_name, words};
use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::deliveries::RuleDeliveries;
use crate::i18n::t;
use crate::incidents::evidence;
use crate::predicates;
use crate::ui::{self, ActionButton, Icon};

#[derive(Properties, PartialEq)]
pub struct HistoryProps {
    pub id: AttrValue,
    pub onclose: Callback<()>,
}

#[component]
pub fn History(HistoryProps { id, onclose }: &HistoryProps) -> Html {
    let history = use_remote(api::note(id));
    let is_operator = use_is_operator();
    let body = ui::loaded(&history, ui::skeleton("rows", 2), |history| {
        let NoteHistory { note, revisions, predecessors } = &**history;
        let can_undo =
            !matches!(note.state, NoteState::Challenged | NoteState::Withdrawn | NoteState::Purged);
        html! {
            <>
                {words(&note.text)}
                {predicates::view(&note.predicates)}
                {note_facts(note)}
                if let Some(incident) = &note.challenge {
                    {evidence(incident)}
                }
                <dl class="lines">{for revisions.iter().map(revision)}</dl>
                if !predecessors.is_empty() {
                    <div class="similar">
                        {ui::overline(t!("note-predecessors"))}
                        <ul>
                            for earlier in predecessors {
                                <li dir="auto">{or_purged(&earlier.text)}</li>
                            }
                        </ul>
                    </div>
                }
                <RuleDeliveries {id} />
                if is_operator && can_undo {
                    <div class="actions">
                        <ActionButton class="button undo" change={ui::change(note.clone(), api::undo_decision)}>
                            {Icon::Undo.view()}{t!("note-undo-last")}
                        </ActionButton>
                    </div>
                }
            </>
        }
    });
    ui::sheet(t!("note-history"), onclose.clone(), body)
}

fn revision(revision: &NoteRevision) -> Html {
    let facts = html! {
        <span class="facts note">
            if revision.everywhere {
                <span>{t!("note-everywhere")}</span>
            }
            if let Some(place) = &revision.place {
                <span>{ui::path(place)}</span>
            }
            if let Some(day) = revision.valid_until {
                <span>{t!("note-until", day = day.to_string())}</span>
            }
            if let Some(token) = &revision.decided_by {
                <span>{token}</span>
            }
            <span>{ui::time(revision.at)}</span>
        </span>
    };
    ui::fact(format!("{}. {}", revision.revision, state_name(revision.state)), facts)
}
