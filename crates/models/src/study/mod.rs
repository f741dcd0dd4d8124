//! Has a model find rules, decisions and taste, and keeps only what it can quote or cite.

mod judge;
mod prompt;

use hangar_api::critiques::Picture;
use hangar_api::spend::HeldJob;
use hangar_api::studies::{Findings, KnownRule, Record, StudyBrief, StudyPurpose};
use hangar_client::Client;
use hangar_memory::gist::Gist;
use hangar_memory::likeness;
use hangar_memory::untrusted::{self, defuse};

use crate::{Charge, Error, Model};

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
    topics: Vec<String>,
    picture: Option<Picture>,
}

impl Material {
    /// `turns` are those of the brief that the machine has found.
    pub fn new(purpose: StudyPurpose, brief: StudyBrief, turns: Vec<Record>) -> Self {
        let StudyBrief { records, facts, files, known, topics, picture, .. } = brief;
        let known_chars = match purpose {
            StudyPurpose::Synthesise => 20_000,
            StudyPurpose::Ask | StudyPurpose::Rehearse | StudyPurpose::Critique => 5500,
            _ => 4000,
        };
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
            (taken <= known_chars).then(|| KnownRule { text, ..rule.clone() })
        });
        Self { purpose, known: known.collect(), records, facts, files, topics, picture }
    }

    /// With nothing to read but praise, it makes no call.
    pub async fn study(
        &self,
        model: &Model,
        ledger: &Client,
        charge: impl Into<Charge>,
    ) -> Result<Findings, Error> {
        if !self
            .records
            .iter()
            .any(|it| it.author.is_some() || Gist::of(&it.text).names_something())
        {
            return Ok(Findings::default());
        }
        let answer = model.ask(ledger, charge, &self.prompt()).await?;
        Ok(Findings { model: model.label(), ..self.judge(answer) })
    }

    pub fn charge(&self, job: HeldJob) -> Charge {
        Charge { job: Some(job), ..self.purpose.family().into() }
    }
}
