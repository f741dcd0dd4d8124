//! The one selector: which units an agent gets for a request, and in what order. It calls no model.

use std::collections::BTreeSet;

use hangar_api::contract::{Road, Scope, SearchLimit, Trigger, UnitRef};

use crate::likeness::{self, Likeness};
use crate::place;
use crate::search::tokens;
use crate::unit::{Reach, Unit};

pub const RANKING_VERSION: u32 = 1;
const MOST_BY_ROUTE: usize = 100;
const MOST_MERGED: usize = 200;

/// A project's eligible units, and those for all projects.
#[derive(Debug, Clone, Default)]
pub struct Archive {
    pub units: Vec<Unit>,
    /// Eligible decisions that were not loaded, because the request has none of their words.
    pub unmatched: usize,
    /// Decisions that are withheld, because another of their family is active too.
    pub conflicting: usize,
    /// Units that their predicates or checks have left out.
    pub ruled_out: usize,
}

/// What an agent is about to do.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub road: Road,
    pub files: &'a [String],
    pub task: &'a str,
    /// What the edit hook has offered in this context already.
    pub offered: &'a [UnitRef],
}

impl Request<'_> {
    /// What could be an id or a path in the task.
    pub fn names(&self) -> BTreeSet<&str> {
        names(self.task).collect()
    }

    /// The text of a `tsquery` that every decision meets which shares a word or a path with this.
    pub fn sieve(&self) -> Option<String> {
        let words = likeness::telling_words(self.task).into_iter();
        let words = words.map(|pair| pair.replace(' ', "' & '"));
        let paths = self.files.iter().map(|file| {
            let words: Vec<String> = tokens(file).into_iter().map(|token| token.word).collect();
            words.join("' & '")
        });
        let terms = words.chain(paths).filter(|term| !term.is_empty());
        let terms: Vec<String> = terms.map(|term| format!("('{term}')")).collect();
        (self.road != Road::Edit && !terms.is_empty()).then(|| terms.join(" | "))
    }
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    let is_between = |c: char| c.is_whitespace() || "`'\"“”,;:".contains(c);
    let names = text.split(is_between).map(|name| {
        let name = name.trim_start_matches('(').trim_end_matches(['.', '!', '?', ')']);
        name.strip_prefix("./").unwrap_or(name)
    });
    names.filter(|name| !name.is_empty())
}

#[derive(Debug, Clone)]
pub struct Choice<'a> {
    pub unit: &'a Unit,
    pub trigger: Trigger,
    pub likeness: Likeness,
}

impl Choice<'_> {
    pub fn is_required(&self) -> bool {
        self.route() == Route::Core
    }

    fn route(&self) -> Route {
        match self.trigger {
            Trigger::Always | Trigger::Place => Route::Core,
            Trigger::Id | Trigger::Path => Route::Exact,
            Trigger::Words => Route::Words,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Route {
    Core,
    Exact,
    Words,
}

#[derive(Debug, Clone, Default)]
pub struct Selection<'a> {
    /// In order. A contract holds as many from the front as fit.
    pub chosen: Vec<Choice<'a>>,
    /// How many matched in all, those of earlier and later pages too.
    pub candidates: usize,
    pub limits_hit: Vec<SearchLimit>,
    /// Units with no bearing on the request.
    pub not_applicable: usize,
    /// The decisions among those, and the places of the notes.
    pub other_decisions: usize,
    pub other_places: BTreeSet<&'a str>,
    pub unresolved: usize,
    pub conflicting: usize,
}

/// The first `skipped` candidates were on earlier pages.
pub fn select<'a>(archive: &'a Archive, request: &Request<'_>, skipped: usize) -> Selection<'a> {
    let (units, unresolved): (Vec<&Unit>, Vec<&Unit>) =
        archive.units.iter().partition(|unit| unit.scope != Scope::Unresolved);
    let mut selection = Selection {
        not_applicable: archive.unmatched + archive.ruled_out,
        other_decisions: archive.unmatched,
        unresolved: unresolved.len(),
        conflicting: archive.conflicting,
        ..Selection::default()
    };
    let total = units.len() + archive.unmatched;
    let likenesses = likeness::measure(request.task, units.iter().map(|unit| unit.words()), total);
    let named = request.names();
    let mut matched = Vec::new();
    for (unit, likeness) in units.into_iter().zip(likenesses) {
        if let Some(trigger) = trigger(unit, request, &named, &likeness) {
            matched.push(Choice { unit, trigger, likeness });
            continue;
        }
        selection.not_applicable += 1;
        selection.other_decisions += usize::from(unit.reach == Reach::WhenMatched);
        selection.other_places.extend(unit.place());
    }
    let score =
        |choice: &Choice<'_>| if choice.is_required() { 0.0 } else { choice.likeness.score };
    matched.sort_by(|a, b| {
        (a.route().cmp(&b.route()))
            .then_with(|| score(b).total_cmp(&score(a)))
            .then_with(|| a.unit.reference.cmp(&b.unit.reference))
    });
    selection.candidates = matched.len();

    // The limits come last, so that they never decide what is searched.
    let mut by_route = [0; 3];
    for choice in matched.into_iter().skip(skipped) {
        let taken = &mut by_route[choice.route() as usize];
        if !choice.is_required() {
            selection.limits_hit.extend((*taken >= MOST_BY_ROUTE).then_some(SearchLimit::Route));
            let is_full = selection.chosen.len() >= MOST_MERGED;
            selection.limits_hit.extend(is_full.then_some(SearchLimit::Merged));
            if !selection.limits_hit.is_empty() {
                break;
            }
        }
        *taken += 1;
        selection.chosen.push(choice);
    }
    selection
}

fn trigger(
    unit: &Unit,
    request: &Request<'_>,
    named: &BTreeSet<&str>,
    likeness: &Likeness,
) -> Option<Trigger> {
    let covers = |file: &str| unit.place().is_some_and(|place| place::covers(place, file));
    let is_woken = request.files.iter().any(|file| covers(file));
    if request.road == Road::Edit {
        return (is_woken && !request.offered.contains(&unit.reference)).then_some(Trigger::Place);
    }
    let names_a_file = || {
        let is_named_in = |text: &str, file: &String| {
            text.contains(&**file) && names(text).any(|name| name == file)
        };
        unit.words().any(|text| request.files.iter().any(|file| is_named_in(text, file)))
    };
    if unit.reach == Reach::Always {
        Some(Trigger::Always)
    } else if is_woken {
        Some(Trigger::Place)
    } else if named.contains(&*unit.reference.id) {
        Some(Trigger::Id)
    } else if named.iter().any(|name| name.contains(['/', '.']) && covers(name)) || names_a_file() {
        Some(Trigger::Path)
    } else {
        (!likeness.words.is_empty()).then_some(Trigger::Words)
    }
}

/// Units that the agent asked for itself, in the order given.
pub fn recalled(units: &[Unit], trigger: Trigger) -> Selection<'_> {
    let units = units.iter().filter(|unit| unit.scope != Scope::Unresolved);
    let chosen: Vec<_> =
        units.map(|unit| Choice { unit, trigger, likeness: Likeness::default() }).collect();
    Selection { candidates: chosen.len(), chosen, ..Selection::default() }
}

#[cfg(test)]
mod tests;
