//! Has a model find rules and decisions, and keeps only what it can quote.

mod judge;
mod prompt;

use hangar_api::spend::HeldJob;
use hangar_api::studies::{Findings, KnownRule, Record, StudyBrief, StudyPurpose};
use hangar_client::Client;
use hangar_memory::likeness;
use hangar_memory::untrusted::{self, defuse};

use crate::{Charge, Error, Model};

/// Of the rules that a model is told about.
const KNOWN_CHARS: usize = 4000;
const KNOWN_RULE_CHARS: usize = 300;
/// A dash, an id and a label.
const AROUND_A_RULE: usize = 30;

/// Exactly what a model is sent, so that its answer can be held against it.
#[derive(Debug)]
pub struct Material {
    purpose: StudyPurpose,
    records: Vec<Record>,
    facts: Vec<String>,
    files: Vec<String>,
    known: Vec<KnownRule>,
}

impl Material {
    /// `turns` are those of the brief that the machine has found.
    pub fn new(purpose: StudyPurpose, brief: StudyBrief, turns: Vec<Record>) -> Self {
        let StudyBrief { records, facts, files, known, .. } = brief;
        let records =
            records.into_iter().chain(turns).map(|it| Record { text: defuse(&it.text), ..it });
        let records = Vec::from_iter(records);
        let said = String::from_iter(records.iter().flat_map(|it| [&*it.text, "\n"]));
        let scores =
            likeness::measure(&said, known.iter().map(|it| [&*it.text].into_iter()), known.len());
        let mut ranked = Vec::from_iter(known.iter().zip(scores));
        ranked.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let mut taken = 0;
        let known = ranked.into_iter().map_while(|(rule, _)| {
            let text = untrusted::cut(&defuse(&rule.text), KNOWN_RULE_CHARS);
            taken += text.chars().count() + AROUND_A_RULE;
            (taken <= KNOWN_CHARS).then(|| KnownRule { text, ..rule.clone() })
        });
        Self { purpose, known: known.collect(), records, facts, files }
    }

    /// With nothing to read, it makes no call.
    pub async fn study(
        &self,
        model: &Model,
        ledger: &Client,
        charge: impl Into<Charge>,
    ) -> Result<Findings, Error> {
        if self.records.is_empty() {
            return Ok(Findings::default());
        }
        let answer = model.ask(ledger, charge, &self.prompt()).await?;
        Ok(Findings { model: model.label(), ..self.judge(answer) })
    }

    pub fn charge(&self, job: HeldJob) -> Charge {
        Charge { job: Some(job), ..self.purpose.family().into() }
    }
}
