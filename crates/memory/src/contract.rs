//! Draws up a contract: as many whole units as fit, an account of the rest, and the hashes.

mod wording;

use std::ops::Range;

use hangar_api::contract::{
    Applicability, Contract, ContractItem, ContractStatus, Coverage, Omission, OmissionReason,
    Presentation, Road, Snapshot, UnitSpan,
};
use serde_json::json;

use self::wording::Layout;
use crate::continuation::Binding;
use crate::limit::Limit;
use crate::marker::{self, sha256};
use crate::select::{Choice, Selection};
use crate::untrusted::defuse;
use crate::visible::visible_line;

pub const RENDER_VERSION: u32 = 1;

#[derive(Debug, Clone)]
pub struct Terms {
    pub id: String,
    pub road: Road,
    pub limit: Limit,
    pub snapshot: Snapshot,
    /// For a road on which the agent can ask for more, with how many were on earlier pages.
    pub paging: Option<(Binding, usize)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    pub contract: Contract,
    /// The part of its text that is the same in every offer of the same content.
    pub shared: Range<usize>,
}

pub fn draw_up(selection: &Selection<'_>, terms: Terms) -> Offer {
    let mut room = terms.limit.bytes;
    let rendered =
        selection.chosen.iter().map(|choice| choice.unit.rendered()).take_while(|text| {
            let fits = text.len() <= room;
            room = room.saturating_sub(text.len());
            fits
        });
    let rendered: Vec<String> = rendered.collect();
    let draft = |units, places| Draft { selection, terms: &terms, units, places, hindrance: None };
    let fits = |draft: &Draft<'_>| {
        terms.limit.holds(&draft.layout(&rendered).framed(&terms, &sha256("")).0)
    };
    // Units go from the end, and the list of other paths gets only the room that they leave.
    let units = (0..=rendered.len()).rev().find(|units| fits(&draft(*units, 0))).unwrap_or(0);
    let most_places = selection.other_places.len().min(wording::MOST_PLACES);
    let places = (0..=most_places).rev().find(|places| fits(&draft(units, *places))).unwrap_or(0);
    draft(units, places).seal(&rendered)
}

/// Why nothing can be offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hindrance {
    /// Memory changed twice while it was being read.
    Changing,
    Quarantine,
}

pub fn unavailable(terms: Terms, hindrance: Hindrance) -> Offer {
    let selection = &Selection::default();
    Draft { selection, terms: &terms, units: 0, places: 0, hindrance: Some(hindrance) }.seal(&[])
}

struct Draft<'a> {
    selection: &'a Selection<'a>,
    terms: &'a Terms,
    /// How many of the chosen units it holds, and how many other paths it names.
    units: usize,
    places: usize,
    hindrance: Option<Hindrance>,
}

fn count(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

impl<'a> Draft<'a> {
    fn is_available(&self) -> bool {
        self.hindrance.is_none()
    }

    fn delivered(&self) -> &'a [Choice<'a>] {
        &self.selection.chosen[..self.units]
    }

    fn left_out(&self) -> &'a [Choice<'a>] {
        &self.selection.chosen[self.units..]
    }

    fn missing_core(&self) -> usize {
        self.left_out().iter().filter(|choice| choice.is_required()).count()
    }

    /// The candidates that are neither here nor on an earlier page.
    fn remaining(&self) -> usize {
        let skipped = self.terms.paging.as_ref().map_or(0, |(_, skipped)| *skipped);
        self.selection.candidates.saturating_sub(skipped + self.units)
    }

    fn continuation(&self) -> Option<String> {
        let (binding, skipped) = self.terms.paging.as_ref()?;
        // Past a unit that fits on no page, or the same page would come for ever.
        (self.remaining() > 0).then(|| binding.token(skipped + self.units.max(1)))
    }

    fn status(&self) -> ContractStatus {
        if !self.is_available() {
            ContractStatus::Unavailable
        } else if self.missing_core() > 0 {
            ContractStatus::Incomplete
        } else if self.selection.conflicting > 0 {
            ContractStatus::Conflict
        } else if self.delivered().iter().any(|choice| choice.unit.is_conditional()) {
            ContractStatus::RequiresCheck
        } else {
            ContractStatus::Ready
        }
    }

    fn layout(&self, rendered: &[String]) -> Layout {
        Layout::of(self, &rendered[..self.units])
    }

    fn omissions(&self) -> Vec<Omission> {
        let (selection, missing_core) = (self.selection, self.missing_core());
        [
            (OmissionReason::ChannelLimit, self.remaining().saturating_sub(missing_core), false),
            (OmissionReason::IncompleteCore, missing_core, true),
            (OmissionReason::NotApplicable, selection.not_applicable, false),
            (OmissionReason::UnresolvedScope, selection.unresolved, false),
            (OmissionReason::Conflict, selection.conflicting, false),
        ]
        .into_iter()
        .filter(|(_, number, _)| *number > 0)
        .map(|(reason, number, required)| Omission { reason, count: count(number), required })
        .collect()
    }

    fn seal(&self, rendered: &[String]) -> Offer {
        let (terms, layout) = (self.terms, self.layout(rendered));
        let mut contract = Contract {
            contract_id: terms.id.clone(),
            content_hash: String::new(),
            status: self.status(),
            items: self.delivered().iter().map(item).collect(),
            checks: self.delivered().iter().flat_map(checks).collect(),
            coverage: Coverage {
                search_complete: self.is_available() && self.selection.limits_hit.is_empty(),
                required_complete: self.is_available() && self.missing_core() == 0,
                source_readable: self.is_available(),
                limits_hit: self.selection.limits_hit.clone(),
                candidates: count(self.selection.candidates),
            },
            omissions: self.omissions(),
            manifest: self.left_out().iter().map(|choice| choice.unit.reference.clone()).collect(),
            snapshot: terms.snapshot.clone(),
            continuation: self.continuation(),
            presentation: Presentation {
                profile: terms.road,
                text: layout.framed(terms, &sha256("")).0,
                rendered_hash: String::new(),
                spans: Vec::new(),
            },
        };
        contract.content_hash = content_hash(&contract);
        let (text, shared) = layout.framed(terms, &contract.content_hash);
        let span = |unit: &Range<usize>| {
            let (start, end) = (shared.start + unit.start, shared.start + unit.end);
            UnitSpan { start: count(start), end: count(end), hash: sha256(&text[start..end]) }
        };
        contract.presentation = Presentation {
            profile: terms.road,
            rendered_hash: sha256(&text),
            spans: layout.units.iter().map(span).collect(),
            text,
        };
        Offer { contract, shared }
    }
}

impl Layout {
    /// The whole text, and where the body is in it.
    fn framed(&self, terms: &Terms, content_hash: &str) -> (String, Range<usize>) {
        let opening = marker::begin(&terms.id, content_hash) + "\n";
        let shared = opening.len()..opening.len() + self.body.len();
        let (context, closing) = (wording::context(terms), marker::end(&terms.id));
        (format!("{opening}{}{context}{closing}", self.body), shared)
    }
}

/// Of all but the id, the hash itself, and what repeats them: the marker lines and their offsets.
pub fn content_hash(contract: &Contract) -> String {
    let Presentation { profile, text, .. } = &contract.presentation;
    let inner = text.split_once('\n').and_then(|(_, rest)| rest.rsplit_once('\n'));
    let mut payload = json!(contract);
    if let Some(fields) = payload.as_object_mut() {
        fields.retain(|name, _| !matches!(&**name, "contractId" | "contentHash"));
        let text = inner.map(|(inner, _)| inner);
        fields.insert("presentation".into(), json!({ "profile": profile, "text": text }));
    }
    payload.sort_all_objects();
    sha256(&payload.to_string())
}

fn item(Choice { unit, trigger, likeness }: &Choice<'_>) -> ContractItem {
    ContractItem {
        unit: unit.reference.clone(),
        scope: unit.scope,
        authority: unit.authority,
        applicability: match (unit.is_historical, unit.is_conditional()) {
            (true, _) => Applicability::Historical,
            (false, true) => Applicability::Conditional,
            (false, false) => Applicability::Applies,
        },
        evidence: unit.settled.evidence,
        text: unit.text(),
        rationale: unit.rationale.as_deref().map(defuse),
        conditions: together(&unit.conditions, &unit.settled.applies_when),
        exceptions: together(&unit.exceptions, &unit.settled.except_when),
        valid_until: unit.valid_until,
        trigger: *trigger,
        topic: unit.topic.clone(),
        matched_words: likeness.words.clone(),
    }
}

fn together(prose: &Option<String>, predicate: &Option<String>) -> Option<String> {
    let lines: Vec<String> = prose.iter().chain(predicate).map(|text| defuse(text)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn checks(Choice { unit, .. }: &Choice<'_>) -> Vec<String> {
    let check = |(verb, text): (&str, &Option<String>)| {
        Some(format!("{} {verb}: {}", unit.reference.id, visible_line(&defuse(text.as_deref()?))))
    };
    let both = [("applies only when", &unit.conditions), ("does not apply when", &unit.exceptions)];
    let open =
        unit.settled.open.iter().map(|it| format!("{} depends on whether {it}", unit.reference.id));
    both.into_iter().filter_map(check).chain(open).collect()
}

#[cfg(test)]
mod tests;
