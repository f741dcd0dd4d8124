//! Agents' memory: the Inbox, a project's notes, decisions, journal and tasks, and the audit log.

mod audit;
mod budget;
mod decisions;
mod history;
mod inbox;
mod journal;
mod keys;
mod note_form;
mod notes;
mod preview;
mod proposal;
mod rule;
mod tab;
mod task_form;
mod tasks;

use hangar_api::agent_keys::Agent;
use hangar_api::contract::UnitKind;
use hangar_api::notes::{Authority, Note, NoteState, Room};
use yew::prelude::*;

pub use self::audit::AuditScreen;
pub use self::inbox::InboxScreen;
pub use self::journal::Journal;
pub use self::rule::{kind_name, rules};
pub use self::tab::{Memory, View};
pub use self::tasks::{Tasks, standing as task_standing};
use crate::checks::{self, Unit};
use crate::i18n::t;
use crate::ui;

pub fn agent_name(agent: &Agent) -> String {
    match &agent.machine {
        Some(machine) => t!("agent-on-machine", agent = &agent.name, machine = machine),
        None => agent.name.clone(),
    }
}

/// Only a purge leaves a text empty.
pub fn or_purged(text: &str) -> Html {
    match text.is_empty() {
        true => html! { <span class="unknown">{t!("text-purged")}</span> },
        false => text.into(),
    }
}

/// What a note, a decision or a commitment says.
pub fn words(text: &str) -> Html {
    html! { <p class="note-text" dir="auto">{or_purged(text)}</p> }
}

/// `project` is where a check of a note for all projects is tried.
fn note_checks(note: &Note, project: &str, is_operator: bool) -> Html {
    let unit = Unit {
        kind: UnitKind::Note,
        id: note.id.clone(),
        text: note.text.clone(),
        project: project.to_owned(),
        everywhere: note.everywhere,
        is_current: matches!(note.state, NoteState::Approved | NoteState::Challenged),
    };
    checks::button(unit, note.checks, is_operator)
}

fn state_name(state: NoteState) -> String {
    match state {
        NoteState::Proposed => t!("note-proposed"),
        NoteState::Approved => t!("note-approved"),
        NoteState::Superseded => t!("note-superseded"),
        NoteState::Discarded => t!("note-discarded"),
        NoteState::Challenged => t!("note-challenged"),
        NoteState::Withdrawn => t!("note-withdrawn"),
        NoteState::Purged => t!("note-purged"),
        NoteState::Other => t!("unknown"),
    }
}

/// The part of the room that a note with a path, or one without, would take.
fn usage(room: Room, sleeps: bool) -> String {
    match sleeps {
        true => t!("room-sleeping", used = room.sleeping, most = room.most_sleeping),
        false => t!("room-characters", used = room.characters, most = room.most_characters),
    }
}

/// Whose it is, and where and until when it holds.
fn note_facts(note: &Note) -> Html {
    html! {
        <p class="facts note">
            <span>
                {match &note.proposed_by {
                    Some(agent) => t!("note-by-agent", agent = agent_name(agent)),
                    None if note.authority == Authority::OwnerInstruction => t!("note-by-owner"),
                    None => t!("note-by-hangar"),
                }}
            </span>
            <span>{ui::time(note.created_at)}</span>
            if let Some(place) = &note.place {
                <span>{t!("note-wakes")}{" "}{ui::path(place)}</span>
            }
            if let Some(day) = note.valid_until {
                <span>{t!("note-until", day = day.to_string())}</span>
            }
        </p>
    }
}
