//! Notes and authors in words. A note is always shown whole: it is what the owner agrees to.

use hangar_api::agent_keys::Agent;
use hangar_api::notes::{Note, NoteState, Room};
use hangar_memory::work::agent_name;

use crate::terminal::{Tone, printable};
use crate::views::words::ago;

pub fn author(agent: Option<&Agent>) -> String {
    agent.map_or_else(|| "you".to_owned(), agent_name)
}

/// Lines of outside text, set in so that none passes for one of Hangar's.
pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("\n  {}", printable(&line.replace('\t', "    ")))).collect()
}

pub fn note(note: &Note) -> String {
    let project = note.project.as_ref().map(|project| project.slug.clone());
    let facts = [
        if note.everywhere { Some("ALL PROJECTS".to_owned()) } else { project },
        note.place.as_ref().map(|place| format!("only in {place}")),
        note.valid_until.map(|day| format!("until {day}")),
        Some(format!("from {}", author(note.proposed_by.as_ref()))),
        Some(ago(note.changed_at)),
    ];
    let mark = match note.state {
        _ if note.unverified => Tone::Bad.paint("  not served: the audit log has no such approval"),
        NoteState::Approved if note.expired => Tone::Warning.paint("  expired"),
        NoteState::Approved | NoteState::Proposed => String::new(),
        state => Tone::Warning.paint(&format!("  {state}")),
    };
    let facts = Tone::Quiet.paint(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    format!("{}  {facts}{mark}{}", Tone::Strong.paint(&note.id), indented(&note.text))
}

pub fn notes(notes: &[Note]) -> String {
    notes.iter().map(note).collect::<Vec<_>>().join("\n\n")
}

pub fn decided(verb: &str, decided: &Note) -> String {
    let undo = Tone::Command.paint(&format!("hangar notes undo {}", decided.id));
    format!("{}\n{verb}. To take it back: {undo}", note(decided))
}

pub fn room(Room { characters, most_characters, sleeping, most_sleeping }: Room) -> String {
    format!(
        "{characters} of {most_characters} characters, {sleeping} of {most_sleeping} notes with a path"
    )
}
