//! Holds a unit's predicates and checks against a request.

use hangar_api::checks::CheckResult;
use hangar_api::contract::Evidence;
use hangar_api::predicates::Predicate;

use crate::predicate::{self, KnownCheck, Situation, Truth};
use crate::unit::Unit;

/// How a unit's predicates read, and what of them a request leaves open.
#[derive(Debug, Clone, PartialEq)]
pub struct Settled {
    pub applies_when: Option<String>,
    pub except_when: Option<String>,
    /// Each condition that the agent must still find out.
    pub open: Vec<String>,
    pub evidence: Evidence,
}

impl Default for Settled {
    fn default() -> Self {
        let evidence = Evidence::Unchecked;
        Self { applies_when: None, except_when: None, open: Vec::new(), evidence }
    }
}

/// None if a condition is false, or an exception true.
pub fn settle(unit: Unit, situation: &Situation, checks: &[KnownCheck]) -> Option<Unit> {
    let (when, except) = (conditions(&unit, checks), &unit.predicates.except_when);
    let truth = |predicate: &Option<Predicate>| {
        predicate.as_ref().map(|it| predicate::evaluate(it, situation, checks))
    };
    if truth(&when) == Some(Truth::False) || truth(except) == Some(Truth::True) {
        return None;
    }
    let clause = |predicate| predicate::clause(predicate, checks);
    let open = when.iter().chain(except).flat_map(|it| predicate::unsettled(it, situation, checks));
    let has = |result| checks.iter().any(|check| check.result == result);
    let settled = Settled {
        applies_when: when.as_ref().map(clause),
        except_when: except.as_ref().map(clause),
        open: open.map(clause).collect(),
        evidence: match checks {
            [] => Evidence::Unchecked,
            _ if has(CheckResult::Fail) => Evidence::Failing,
            _ if has(CheckResult::Unknown) => Evidence::Unknown,
            _ => Evidence::Passing,
        },
    };
    Some(Unit { settled, ..unit })
}

/// Each applicability check must pass too, unless a predicate says what to make of it.
fn conditions(unit: &Unit, checks: &[KnownCheck]) -> Option<Predicate> {
    let is_named = |check: &KnownCheck| unit.predicates.checks().any(|it| it == check.number);
    let implied = checks.iter().filter(|check| check.is_applicability && !is_named(check));
    let implied =
        implied.map(|it| Predicate::CheckResultIs { check: it.number, result: CheckResult::Pass });
    let mut all: Vec<_> = unit.predicates.applies_when.iter().cloned().chain(implied).collect();
    if all.len() > 1 { Some(Predicate::All(all)) } else { all.pop() }
}

#[cfg(test)]
mod tests {
    use hangar_api::checks::Expectation;
    use hangar_api::predicates::{Operation, Predicates};

    use super::*;
    use crate::examples::{decision, note};

    #[test]
    fn a_unit_is_served_left_out_or_conditional() {
        let predicates = Predicates {
            applies_when: Some(Predicate::PathUnder("src".into())),
            except_when: Some(Predicate::OperationIs(Operation::Read)),
        };
        let is_conditional = |unit: &Unit, file: Option<&str>, operation| {
            let files = Vec::from_iter(file.map(str::to_owned));
            let unit = Unit { predicates: predicates.clone(), ..unit.clone() };
            let situation = Situation { files, operation, ..Situation::default() };
            settle(unit, &situation, &[]).map(|unit| unit.is_conditional())
        };
        let rule = Unit::of_note(&note("n", "Tabs", None)).unwrap();
        let (edit, read) = (Some(Operation::Edit), Some(Operation::Read));
        assert_eq!(is_conditional(&rule, Some("src/a"), edit), Some(false));
        assert_eq!(is_conditional(&rule, Some("doc/a"), None), None);
        assert_eq!(is_conditional(&rule, None, read), None);
        assert_eq!(is_conditional(&rule, None, edit), Some(true));
        assert_eq!(is_conditional(&rule, Some("src/a"), None), Some(true));

        let mut in_prose = decision("d", "Cents");
        in_prose.parts.conditions = Some("It is money".into());
        let in_prose = Unit::of_decision(&in_prose).unwrap();
        assert_eq!(is_conditional(&in_prose, Some("src/a"), edit), Some(true));
    }

    #[test]
    fn an_applicability_check_is_a_condition_unless_a_predicate_names_it() {
        let settled = |result, except_when| {
            let expect = Expectation::PathExists { path: "a/b".into(), expected: true };
            let mut unit = Unit::of_note(&note("n", "Tabs", None)).unwrap();
            unit.predicates.except_when = except_when;
            let check = KnownCheck { number: 1, is_applicability: true, expect, result };
            settle(unit, &Situation::default(), &[check]).map(|unit| unit.rendered())
        };
        let served = "- Tabs (n)\n  Applies when: `a/b` exists";
        assert_eq!(settled(CheckResult::Pass, None).as_deref(), Some(served));
        assert_eq!(settled(CheckResult::Fail, None), None);
        let named = Predicate::CheckResultIs { check: 1, result: CheckResult::Pass };
        let served = "- Tabs (n)\n  Except when: `a/b` exists";
        assert_eq!(settled(CheckResult::Fail, Some(named)).as_deref(), Some(served));
    }
}
