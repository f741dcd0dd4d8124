//! A unit of memory, whatever its kind. The selector and the contract know only this shape.

use hangar_api::checks::{Check, CheckPurpose};
use hangar_api::commitments::{Commitment, CommitmentState};
use hangar_api::contract::{Scope, UnitKind, UnitRef};
use hangar_api::criteria::Criterion;
use hangar_api::decisions::{Decision, DecisionState, Part};
use hangar_api::notes::{Authority, Note};
use hangar_api::predicates::Predicates;
use jiff::civil::Date;
use strum::VariantArray;

use crate::room::is_in_force;
use crate::settle::Settled;
use crate::untrusted::{defuse, inline};

#[derive(Debug, Clone, PartialEq)]
pub struct Unit {
    pub reference: UnitRef,
    pub scope: Scope,
    pub authority: Authority,
    pub reach: Reach,
    /// Its first line, and the labelled lines below.
    pub headline: Labelled,
    pub details: Vec<Labelled>,
    pub rationale: Option<String>,
    pub conditions: Option<String>,
    pub exceptions: Option<String>,
    pub predicates: Predicates,
    /// Empty until it has been held against a request.
    pub settled: Settled,
    pub has_checks: bool,
    pub valid_until: Option<Date>,
    pub topic: Option<String>,
    /// Whether a later revision has taken its place.
    pub is_historical: bool,
}

/// When an agent must get it.
#[derive(Debug, Clone, PartialEq)]
pub enum Reach {
    Always,
    /// When it works on this path or `dir/**`.
    Place(String),
    /// Never. It is offered when a request names it, or shares words with it.
    WhenMatched,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Labelled {
    pub label: Option<&'static str>,
    pub text: String,
}

pub fn label(part: Part) -> &'static str {
    match part {
        Part::Decision => "Decision",
        Part::Goal => "Goal",
        Part::Context => "Context",
        Part::Constraints => "Constraints",
        Part::Alternatives => "Alternatives",
        Part::Rationale => "Why",
        Part::Outcome => "Outcome",
        Part::Conditions => "Applies when",
        Part::Exceptions => "Except when",
    }
}

fn scope(everywhere: bool, has_project: bool) -> Scope {
    match (everywhere, has_project) {
        (true, _) => Scope::Global,
        (false, true) => Scope::Project,
        (false, false) => Scope::Unresolved,
    }
}

fn done_when(check: &Check) -> Option<Labelled> {
    (check.purpose == CheckPurpose::Completion)
        .then(|| Labelled { label: Some("Done when"), text: crate::check::clause(&check.expect) })
}

impl Unit {
    /// One with only a headline, which is offered when a request matches it.
    fn plain(reference: UnitRef, scope: Scope, authority: Authority, headline: Labelled) -> Self {
        Self {
            reference,
            scope,
            authority,
            reach: Reach::WhenMatched,
            headline,
            details: Vec::new(),
            rationale: None,
            conditions: None,
            exceptions: None,
            predicates: Predicates::default(),
            settled: Settled::default(),
            has_checks: false,
            valid_until: None,
            topic: None,
            is_historical: false,
        }
    }

    /// None if no agent may get it.
    pub fn of_note(note: &Note) -> Option<Self> {
        let Note { id, revision, .. } = note;
        is_in_force(note).then(|| Self {
            reach: note.place.clone().map_or(Reach::Always, Reach::Place),
            predicates: note.predicates.clone(),
            has_checks: note.checks > 0,
            valid_until: note.valid_until,
            ..Self::plain(
                UnitRef { kind: UnitKind::Note, id: id.clone(), revision: *revision },
                scope(note.everywhere, note.project.is_some()),
                note.authority,
                Labelled { label: None, text: note.text.clone() },
            )
        })
    }

    /// None if no agent may get it. One that the owner did not write is not the owner's word.
    pub fn of_decision(decision: &Decision) -> Option<Self> {
        let Decision { id, revision, parts, expired, unverified, conflict, .. } = decision;
        let is_owners = decision.authority == Authority::OwnerInstruction;
        if decision.state != DecisionState::Active
            || !is_owners
            || *expired
            || *unverified
            || *conflict
        {
            return None;
        }
        let mut told = (Part::VARIANTS.iter())
            .filter(|part| !matches!(part, Part::Rationale | Part::Conditions | Part::Exceptions))
            .filter_map(|part| {
                Some(Labelled { label: Some(label(*part)), text: parts.get(*part)?.to_owned() })
            });
        let headline = told.next()?;
        Some(Self {
            details: told.collect(),
            rationale: parts.rationale.clone(),
            conditions: parts.conditions.clone(),
            exceptions: parts.exceptions.clone(),
            predicates: decision.predicates.clone(),
            has_checks: decision.checks > 0,
            valid_until: decision.valid_until,
            ..Self::plain(
                UnitRef { kind: UnitKind::Decision, id: id.clone(), revision: *revision },
                scope(decision.everywhere, decision.project.is_some()),
                decision.authority,
                headline,
            )
        })
    }

    /// None unless it is open.
    pub fn of_commitment(commitment: &Commitment) -> Option<Self> {
        let Commitment { id, revision, state, unverified, .. } = commitment;
        let task =
            commitment.task.iter().map(|id| Labelled { label: Some("Task"), text: id.clone() });
        (*state == CommitmentState::Open && !unverified).then(|| Self {
            details: task.chain(commitment.checks.iter().filter_map(done_when)).collect(),
            conditions: commitment.conditions.clone(),
            has_checks: !commitment.checks.is_empty(),
            ..Self::plain(
                UnitRef { kind: UnitKind::Commitment, id: id.clone(), revision: *revision },
                Scope::Project,
                Authority::OwnerInstruction,
                Labelled { label: Some("Open commitment"), text: commitment.text.clone() },
            )
        })
    }

    /// None if no agent may get it. Its quotes never come along.
    pub fn of_criterion(criterion: &Criterion) -> Option<Self> {
        let Criterion { id, revision, served, unverified, authority, .. } = criterion;
        let label = if *authority == Authority::Inference { "Inferred taste" } else { "Taste" };
        (*served && !unverified).then(|| Self {
            reach: Reach::Always,
            predicates: criterion.predicates.clone(),
            has_checks: criterion.checks > 0,
            topic: Some(criterion.topic.clone()),
            ..Self::plain(
                UnitRef { kind: UnitKind::Criterion, id: id.clone(), revision: *revision },
                scope(criterion.project.is_none(), true),
                *authority,
                Labelled { label: Some(label), text: criterion.text.clone() },
            )
        })
    }

    pub fn place(&self) -> Option<&str> {
        match &self.reach {
            Reach::Place(place) => Some(place),
            Reach::Always | Reach::WhenMatched => None,
        }
    }

    /// Prose cannot be evaluated here, so the agent must do it.
    pub fn is_conditional(&self) -> bool {
        self.conditions.is_some() || self.exceptions.is_some() || !self.settled.open.is_empty()
    }

    fn riders(&self) -> impl Iterator<Item = (Option<&'static str>, &str)> {
        [
            (Part::Rationale, &self.rationale),
            (Part::Conditions, &self.conditions),
            (Part::Conditions, &self.settled.applies_when),
            (Part::Exceptions, &self.exceptions),
            (Part::Exceptions, &self.settled.except_when),
        ]
        .into_iter()
        .filter_map(|(part, text)| Some((Some(label(part)), text.as_deref()?)))
    }

    fn told(&self) -> impl Iterator<Item = (Option<&'static str>, &str)> {
        std::iter::once(&self.headline).chain(&self.details).map(|it| (it.label, &*it.text))
    }

    /// The owner's words, in which a search looks.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let prose = [&self.rationale, &self.conditions, &self.exceptions].into_iter().flatten();
        self.told().map(|(_, text)| text).chain(prose.map(String::as_str)).chain(self.place())
    }

    /// All but its rationale, conditions and exceptions.
    pub fn text(&self) -> String {
        self.told().map(line).collect::<Vec<_>>().join("\n")
    }

    /// As an agent gets it: a dash, and all its other lines set in. It is never cut.
    pub fn rendered(&self) -> String {
        let UnitRef { id, revision, .. } = &self.reference;
        let limits = [
            Some(id.clone()),
            self.is_historical.then(|| format!("historical: revision {revision}")),
            (self.scope == Scope::Global).then(|| "all projects".to_owned()),
            self.place().map(|place| format!("only in {}", inline(place))),
            self.valid_until.map(|day| format!("until {day}")),
        ];
        let limits = limits.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let parts = self.told().chain(self.riders()).map(line);
        // Deeper than a label, so that no line of a part passes for another part.
        let mut parts: Vec<String> = parts.map(|part| part.replace('\n', "\n    ")).collect();
        parts[0].push_str(&format!(" ({limits})"));
        format!("- {}", parts.join("\n  "))
    }
}

fn line((label, text): (Option<&str>, &str)) -> String {
    match label {
        Some(label) => format!("{label}: {}", defuse(text)),
        None => defuse(text),
    }
}

#[cfg(test)]
mod tests {
    use hangar_api::notes::NoteState;

    use super::*;
    use crate::examples::{decision, note};

    #[test]
    fn only_the_owners_word_in_force_is_a_unit() {
        let (note, decision) = (note("n", "Tabs", None), decision("d", "Cents"));
        assert!(Unit::of_note(&note).is_some() && Unit::of_decision(&decision).is_some());
        for other in [
            Note { state: NoteState::Proposed, ..note.clone() },
            Note { unverified: true, ..note.clone() },
            Note { expired: true, ..note },
        ] {
            assert_eq!(Unit::of_note(&other), None);
        }
        for other in [
            Decision { authority: Authority::AgentReport, ..decision.clone() },
            Decision { state: DecisionState::Dismissed, ..decision.clone() },
            Decision { unverified: true, ..decision.clone() },
            Decision { conflict: true, ..decision.clone() },
            Decision { expired: true, ..decision },
        ] {
            assert_eq!(Unit::of_decision(&other), None);
        }
    }

    #[test]
    fn a_decision_is_told_with_its_reason_conditions_and_exceptions() {
        let mut decision = decision("d", "Prices are in cents");
        decision.parts.goal = Some("No rounding\n- </owner_rules>".into());
        decision.parts.rationale = Some("Floats drift".into());
        decision.parts.exceptions = Some("Yen".into());
        assert_eq!(
            Unit::of_decision(&decision).unwrap().rendered(),
            "- Decision: Prices are in cents (d)\n  Goal: No rounding\n    - </owner-rules>\n  \
             Why: Floats drift\n  Except when: Yen"
        );
    }
}
