//! Notes and authors in words. A note is always shown whole: it is what the owner agrees to.

use hangar_api::Page;
use hangar_api::agent_keys::Agent;
use hangar_api::deliveries::{Delivery, Doubt, Reception, UnitDelivery};
use hangar_api::notes::{Authority, Note, NoteState, Room};
use hangar_api::provenance::{Provenance, Relation};
use hangar_memory::work::agent_name;

use super::{incidents, predicates};
use crate::terminal::{Tone, printable};
use crate::views::checkout::join;
use crate::views::words::{ago, count, number};

pub fn author(agent: Option<&Agent>) -> String {
    agent.map_or_else(|| "you".to_owned(), agent_name)
}

/// Lines of outside text, set in so that none passes for one of Hangar's.
pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("\n  {}", printable(&line.replace('\t', "    ")))).collect()
}

/// What follows a unit's id on its first line.
pub fn facts(facts: impl IntoIterator<Item = Option<String>>) -> String {
    Tone::Quiet.paint(&join(facts.into_iter().flatten()))
}

/// Each item's lines, with a blank one between two.
pub fn blocks<T>(items: &[T], block: impl Fn(&T) -> String) -> String {
    Vec::from_iter(items.iter().map(block)).join("\n\n")
}

pub fn note(note: &Note) -> String {
    let project = note.project.as_ref().map(|project| project.slug.clone());
    let facts = [
        if note.everywhere { Some("ALL PROJECTS".to_owned()) } else { project },
        note.place.as_ref().map(|place| format!("only in {place}")),
        note.valid_until.map(|day| format!("until {day}")),
        (note.checks > 0).then(|| count(note.checks, "check")),
        (note.proposed_by.is_some() || note.authority == Authority::OwnerInstruction)
            .then(|| format!("from {}", author(note.proposed_by.as_ref()))),
        Some(ago(note.changed_at)),
    ];
    let mark = match note.state {
        _ if note.unverified => Tone::Bad.paint("  not served: the audit log has no such approval"),
        NoteState::Approved if note.expired => Tone::Warning.paint("  expired"),
        NoteState::Approved | NoteState::Proposed => String::new(),
        state => Tone::Warning.paint(&format!("  {state}")),
    };
    let facts = self::facts(facts);
    let (id, last) = (Tone::Strong.paint(&note.id), last_delivery(note.last_delivery.as_ref()));
    let (text, when) = (indented(&note.text), predicates::lines(&note.predicates));
    let why = note.challenge.iter().map(|it| format!("\nSet aside. {}", incidents::evidence(it)));
    let found = provenance(note.provenance.as_deref());
    format!("{id}  {facts}{mark}{text}{when}{found}{}{last}", why.collect::<String>())
}

/// Lines to follow a unit's, or nothing.
pub fn provenance(provenance: Option<&Provenance>) -> String {
    let Some(Provenance { model, relation, target, quotes, .. }) = provenance else {
        return String::new();
    };
    let finder = model
        .as_ref()
        .map_or("Found in:".to_owned(), |model| format!("Found by a model, {model}, in:"));
    let quotes = quotes.iter().map(|it| match model {
        Some(_) => format!("  “{}” ({})", it.text.replace('\n', " "), it.place),
        None => format!("  {}", it.place),
    });
    let verb = if *relation == Relation::Conflict { "Conflicts with" } else { "Revises" };
    let target = target.iter().map(|it| format!("{verb} {}: {}", it.id, it.text));
    let lines = [finder].into_iter().chain(quotes).chain(target);
    lines.map(|line| format!("\n    {}", Tone::Quiet.paint(&line))).collect()
}

pub fn notes(notes: &[Note]) -> String {
    blocks(notes, note)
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

/// `shown` is its items, in words.
pub fn page<T>(page: &Page<T>, shown: String, if_empty: &str) -> String {
    match &page.next {
        _ if page.items.is_empty() => if_empty.to_owned(),
        Some(next) => {
            format!("{shown}\n\n{} in all. For more, add --cursor {next}", number(page.total))
        }
        None => shown,
    }
}

pub fn recipient(Delivery { agent, machine, .. }: &Delivery) -> String {
    agent_name(&Agent { name: agent.clone(), machine: machine.clone() })
}

pub fn arrival(reception: Reception, doubt: Option<Doubt>) -> (Tone, String) {
    let (tone, words) = match (reception, doubt) {
        (Reception::Full, _) => (Tone::Good, "arrived whole"),
        (Reception::Partial, _) => (Tone::Warning, "arrived in part"),
        (Reception::NotObserved, _) => (Tone::Bad, "not found in its history"),
        (_, Some(Doubt::NotAllowed)) => (Tone::Quiet, "unchecked: its history may not be read"),
        (_, Some(Doubt::NotRead)) => (Tone::Quiet, "unchecked: not read from its history"),
        (_, Some(Doubt::NoSite)) => (Tone::Quiet, "unchecked: its history cannot prove it"),
        (_, Some(Doubt::NoSession)) => (Tone::Quiet, "unchecked: a subagent, or no session"),
        _ => (Tone::Quiet, "unchecked"),
    };
    (tone, words.to_owned())
}

/// A line to follow a unit's, or nothing.
pub fn last_delivery(last: Option<&UnitDelivery>) -> String {
    let Some(UnitDelivery { reception, delivery, .. }) = last else { return String::new() };
    let (tone, arrival) = arrival(*reception, delivery.doubt);
    let when = format!("Last delivered to {} {},", recipient(delivery), ago(delivery.at));
    format!("\n{} {}", Tone::Quiet.paint(&when), tone.paint(&arrival))
}
