//! Scores a model at extraction, on made-up conversations whose turns are model-labelled.

use hangar_api::spend::CallFamily;
use hangar_api::studies::{Record, StudyBrief, StudyPurpose};
use hangar_client::Client;
use serde::Serialize;

use crate::study::Material;
use crate::{Error, Model};

const SET: &str = include_str!("../evaluation/conversations.txt");

#[derive(Debug)]
pub struct Conversation {
    pub name: &'static str,
    /// Each with whether it holds a lasting rule.
    turns: Vec<(bool, &'static str)>,
}

/// A turn counts as taken for a rule if a candidate that passed every check quotes it first.
#[derive(Debug, Default, Serialize)]
pub struct Score {
    pub conversations: usize,
    pub rules: usize,
    pub rules_found: usize,
    pub remarks: usize,
    pub remarks_taken: usize,
    /// Candidates that failed a check, and would not have reached the Inbox.
    pub dropped: u32,
    /// Answers that were cut off twice, or were not the JSON that was asked for.
    pub unusable: usize,
}

pub fn conversations() -> Vec<Conversation> {
    let mut all = Vec::<Conversation>::new();
    for (label, text) in SET.lines().filter_map(|line| line.split_once(' ')) {
        match (label, all.last_mut()) {
            ("==", _) => all.push(Conversation { name: text, turns: Vec::new() }),
            ("rule:" | "remark:", Some(it)) => it.turns.push((label == "rule:", text)),
            _ => {}
        }
    }
    all
}

impl Score {
    /// `following` is how many conversations are still to come.
    pub async fn add(
        &mut self,
        model: &Model,
        ledger: &Client,
        Conversation { turns, .. }: &Conversation,
        following: u32,
    ) -> Result<(), Error> {
        let record = |(at, (_, text)): (usize, &(bool, &str))| Record {
            id: at.to_string(),
            text: (*text).to_owned(),
            author: None,
        };
        let records = turns.iter().enumerate().map(record).collect();
        let material = Material::new(StudyPurpose::Extract, StudyBrief::default(), records);
        let charge = crate::Charge { following, ..CallFamily::Rehearse.into() };
        let found = material.study(model, ledger, charge).await;
        self.unusable += usize::from(matches!(found, Err(Error::Unusable(_))));
        let found = if let Err(Error::Unusable(_)) = found { <_>::default() } else { found? };
        for (at, (is_rule, _)) in turns.iter().enumerate() {
            let mut quoted = found.candidates.iter().filter_map(|it| it.quotes.first());
            let (all, taken) = match is_rule {
                true => (&mut self.rules, &mut self.rules_found),
                false => (&mut self.remarks, &mut self.remarks_taken),
            };
            *all += 1;
            *taken += usize::from(quoted.any(|quote| quote.record == at.to_string()));
        }
        self.conversations += 1;
        self.dropped += found.dropped;
        Ok(())
    }
}
