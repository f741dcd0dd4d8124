//! A contract's words. They are in every agent's context, so each one has a cost.

use std::ops::Range;

use hangar_api::contract::{Road, UnitKind};

use super::{Draft, Hindrance, Terms};
use crate::untrusted::inline;

pub const MOST_PLACES: usize = 30;
const MOST_NAMED: usize = 10;

/// What stands between the marker lines. Only a unit's line starts with a dash.
pub struct Layout {
    pub body: String,
    pub units: Vec<Range<usize>>,
}

impl Layout {
    pub fn of(draft: &Draft<'_>, rendered: &[String]) -> Self {
        let (mut body, mut units) = (String::new(), Vec::new());
        if !rendered.is_empty() {
            let kinds = draft.delivered().iter().map(|choice| choice.unit.reference.kind);
            let what =
                if kinds.max() == Some(UnitKind::Note) { "notes" } else { "rules and decisions" };
            body = format!("<owner_rules>\nThe owner approved these {what}. Follow them.\n");
            for unit in rendered {
                units.push(body.len()..body.len() + unit.len());
                body.extend([unit, "\n"]);
            }
            body.push_str("</owner_rules>\n");
        }
        let is_empty = rendered.is_empty() && draft.left_out().is_empty();
        let lines = [
            (is_empty && draft.is_available()).then(|| "No approved note applies here.".to_owned()),
            Some(status(draft)),
            left_out(draft),
            places(draft),
            decisions(draft),
            Some("When you learn a lasting rule, propose it with hangar_remember.".to_owned()),
            Some("When you finish a piece of work, record it with hangar_log.".to_owned()),
        ];
        body.extend(lines.into_iter().flatten().map(|line| line + "\n"));
        Self { body, units }
    }
}

fn status(draft: &Draft<'_>) -> String {
    let (missing, conflicting) = (draft.missing_core(), draft.selection.conflicting);
    let is_conditional = draft.delivered().iter().any(|choice| choice.unit.is_conditional());
    let sentences = [
        Some(format!("Status: {}.", draft.status())),
        draft.hindrance.map(|hindrance| {
            let sentence = match hindrance {
                Hindrance::Changing => {
                    "The owner's rules were changing, and are not here. Call hangar_context for them."
                }
                Hindrance::Quarantine => {
                    "The owner's rules are withheld until they run `hangar memory reconcile`. Tell them."
                }
            };
            sentence.to_owned()
        }),
        (missing > 0).then(|| format!("Rules that you must follow did not fit: {missing}.")),
        (conflicting > 0).then(|| {
            format!("Decisions withheld until the owner chooses between them: {conflicting}.")
        }),
        is_conditional.then(|| {
            "Check each \"Applies when\" and \"Except when\" before you follow its rule.".to_owned()
        }),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn left_out(draft: &Draft<'_>) -> Option<String> {
    let remaining = draft.remaining();
    let ids = draft.left_out().iter().take(MOST_NAMED).map(|it| it.unit.reference.id.clone());
    let ids = some_of(ids.collect(), remaining);
    let way = match (draft.continuation(), draft.terms.road) {
        (Some(token), _) => {
            format!(
                "Call hangar_context again with the same arguments and continuation \"{token}\""
            )
        }
        (None, Road::Start) => "Call hangar_context".to_owned(),
        (None, Road::Edit) => "Call hangar_context with `files`".to_owned(),
        (None, Road::Mcp | Road::Other) => "Call hangar_recall with memoryId".to_owned(),
    };
    (remaining > 0).then(|| format!("Left out for room: {ids}. {way}."))
}

fn places(draft: &Draft<'_>) -> Option<String> {
    let all = &draft.selection.other_places;
    let places = some_of(all.iter().take(draft.places).map(|it| inline(it)).collect(), all.len());
    let paths = if draft.places == 0 { " paths" } else { "" };
    (!all.is_empty() && draft.terms.road != Road::Edit).then(|| {
        format!(
            "More notes apply to: {places}{paths}. Before you work there, call hangar_context with `files`."
        )
    })
}

fn decisions(draft: &Draft<'_>) -> Option<String> {
    let others = draft.selection.other_decisions;
    (others > 0 && draft.terms.road != Road::Edit).then(|| {
        format!(
            "Other decisions of the owner's on record: {others}. hangar_context with `task` finds those that bear on your work."
        )
    })
}

fn some_of(names: Vec<String>, total: usize) -> String {
    match (names.join(", "), total.saturating_sub(names.len())) {
        (names, 0) => names,
        (names, more) if names.is_empty() => format!("{more} more"),
        (names, more) => format!("{names}, and {more} more"),
    }
}

/// The line by which an agent can tie its later calls to this session.
pub fn context(terms: &Terms) -> String {
    match (&terms.snapshot.context_id, terms.snapshot.context_generation, terms.road) {
        (Some(id), Some(generation), Road::Start) => {
            format!("Give hangar_context contextId \"{id}\" and contextGeneration {generation}.\n")
        }
        _ => String::new(),
    }
}
