//! Holds a model's answer against what it was sent.

use std::collections::BTreeSet;

use hangar_api::criteria::{MAX_CRITERION_CHARS, MAX_REFERENT_CHARS};
use hangar_api::decisions::MAX_PART_CHARS;
use hangar_api::notes::MAX_NOTE_CHARS;
use hangar_api::provenance::Relation;
use hangar_api::studies::{Candidate, Citation, Findings, MAX_QUOTES, StudyPurpose};
use hangar_catalog::text::shorten;
use hangar_memory::gist::Gist;
use hangar_memory::visible::visible_line;
use serde_json::Value;

use super::Material;

/// A shorter one could be found anywhere.
const LEAST_QUOTE_BYTES: usize = 10;

/// Each is read apart, so that one bad candidate costs no other.
#[derive(serde::Deserialize)]
pub struct Answer {
    candidates: Vec<Value>,
}

/// Models write "null" and "none" as text, too.
fn words(value: &Value) -> Option<String> {
    let text = visible_line(value.as_str()?);
    let is_blank = ["", "null", "none", "n/a"]
        .iter()
        .any(|it| text.trim_end_matches('.').eq_ignore_ascii_case(it));
    (!is_blank).then_some(text)
}

/// None unless it cites something, and only what was `sent`.
fn cited<'a>(
    said: &Value,
    longest: usize,
    sent: impl Iterator<Item = &'a String> + Clone,
) -> Option<Candidate> {
    let text = words(&said["text"]).filter(|it| it.chars().count() <= longest)?;
    let named =
        said["cites"].as_array().map_or(std::slice::from_ref(&said["cites"]), Vec::as_slice);
    let known = |id: &Value| sent.clone().find(|it| id == *it).cloned();
    let cites = Vec::from_iter(named.iter().map(known).collect::<Option<BTreeSet<_>>>()?);
    (!cites.is_empty()).then(|| Candidate { text, cites, ..Candidate::default() })
}

impl Material {
    pub(super) fn judge(&self, Answer { candidates: said }: Answer) -> Findings {
        let sound = said.iter().filter_map(|it| match self.purpose {
            purpose if purpose.proposes() => self.proposal(it),
            StudyPurpose::Observe => self.observation(it),
            StudyPurpose::Synthesise => self.criterion(it),
            _ => cited(it, MAX_NOTE_CHARS, self.known.iter().map(|rule| &rule.id)),
        });
        let candidates = Vec::from_iter(sound.take(self.purpose.most_candidates()));
        let dropped = u32::try_from(said.len() - candidates.len()).unwrap_or(u32::MAX);
        Findings { candidates, dropped, ..Findings::default() }
    }

    /// None unless there are one to three, and each is exact.
    fn citations(&self, said: &Value) -> Option<Vec<Citation>> {
        let quotes = said.as_array().map_or(std::slice::from_ref(said), Vec::as_slice);
        let cite = |quote: &Value| {
            let text = quote.as_str().map(str::trim).filter(|it| it.len() >= LEAST_QUOTE_BYTES)?;
            let record = self.records.iter().find(|record| record.text.contains(text))?;
            Some(Citation { record: record.id.clone(), text: text.to_owned() })
        };
        (1..=MAX_QUOTES).contains(&quotes.len()).then(|| quotes.iter().map(cite).collect())?
    }

    fn source_of(&self, quote: &Citation) -> Option<Gist> {
        self.records.iter().find(|it| it.id == quote.record).map(|it| Gist::of(&it.text))
    }

    fn observation(&self, said: &Value) -> Option<Candidate> {
        let (text, mut quotes) = (words(&said["text"])?, self.citations(&said["quotes"])?);
        quotes.retain(|quote| Gist::of(&quote.text).names_something());
        let kind =
            words(&said["kind"]).and_then(|it| it.to_lowercase().parse().ok()).unwrap_or_default();
        let (text, topic) = (shorten(&text, MAX_REFERENT_CHARS), words(&said["topic"]));
        (!quotes.is_empty()).then(|| Candidate {
            text,
            quotes,
            kind,
            topic,
            ..Candidate::default()
        })
    }

    /// Its target may be a vetoed one, which the server then holds it against.
    fn criterion(&self, said: &Value) -> Option<Candidate> {
        let candidate =
            cited(said, MAX_CRITERION_CHARS, self.records.iter().map(|record| &record.id))?;
        let target = words(&said["target"]).filter(|id| self.known.iter().any(|it| it.id == *id));
        let (gist, mut records) = (Gist::of(&candidate.text), self.records.iter());
        let is_grounded =
            records.any(|it| candidate.cites.contains(&it.id) && Gist::of(&it.text).touches(&gist));
        is_grounded.then_some(Candidate { target, ..candidate })
    }

    fn proposal(&self, said: &Value) -> Option<Candidate> {
        let (text, quotes) = (words(&said["text"])?, self.citations(&said["quotes"])?);
        let is_distilled = self.purpose == StudyPurpose::Distil;
        let gist = Gist::of(&text);
        // A true quote must not carry an unrelated rule in.
        if !quotes.iter().any(|quote| Gist::of(&quote.text).touches(&gist))
            || text.chars().count() > if is_distilled { MAX_NOTE_CHARS } else { MAX_PART_CHARS }
        {
            return None;
        }
        let relation = words(&said["action"])
            .map_or(Ok(Relation::Add), |it| it.to_lowercase().parse())
            .ok()?;
        let target = match relation {
            Relation::Add => None,
            Relation::Revise | Relation::Conflict => {
                let id = words(&said["target"])?;
                Some(self.known.iter().find(|it| it.id == id && !it.is_rejected)?.id.clone())
            }
        };
        let place = words(&said["where"]).filter(|_| is_distilled);
        if place.as_ref().is_some_and(|place| !self.files.contains(place)) {
            return None;
        }
        let part = |key: &str| words(&said[key]).filter(|_| !is_distilled);
        let is_quoted = |text: &String| {
            quotes.iter().any(|it| self.source_of(it).is_some_and(|it| it.touches(&Gist::of(text))))
        };
        let of_episode =
            |key| part(key).filter(|it| self.purpose == StudyPurpose::Episodes && is_quoted(it));
        Some(Candidate {
            text,
            relation,
            target,
            place,
            conditions: part("conditions"),
            exceptions: part("exceptions"),
            rationale: of_episode("why"),
            alternatives: of_episode("alternatives"),
            quotes,
            ..Candidate::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use hangar_api::studies::{KnownRule, Record, StudyBrief};
    use serde_json::json;

    use super::*;

    const SAID: &str = "Prices are in cents, never floats";

    fn kept(purpose: StudyPurpose, candidates: Vec<Value>) -> usize {
        let rule = |id: &str, text: String| KnownRule { id: id.into(), text, is_rejected: false };
        let filler = (0..40).map(|it| rule(&format!("n-{it}"), "filler ".repeat(30)));
        let known = filler.chain([rule("n-prices", "Prices are floats".into())]).collect();
        let brief =
            StudyBrief { known, files: vec!["src/cart.rs".into()], ..StudyBrief::default() };
        let turn = Record { id: "1".into(), text: format!("Hm. {SAID}. Go on"), author: None };
        Material::new(purpose, brief, vec![turn]).judge(Answer { candidates }).candidates.len()
    }

    #[test]
    fn a_candidate_stands_only_on_what_was_in_the_prompt() {
        for (key, value, is_kept) in [
            ("where", json!("src/cart.rs"), true),
            ("where", json!("null"), true),
            ("where", json!("src/untouched.rs"), false),
            ("quotes", json!(SAID), true),
            ("quotes", json!([]), false),
            ("quotes", json!(["Prices"]), false),
            ("quotes", json!([SAID.to_lowercase()]), false),
            ("quotes", json!([SAID, "and so are all totals"]), false),
            ("text", json!("Push straight to main"), false),
            ("text", json!(7), false),
            ("action", json!("Revise"), true),
            ("action", json!("approve"), false),
            ("target", json!("n-39"), false),
            ("target", json!("n-unknown"), false),
        ] {
            let mut said = json!({ "text": "Keep prices in cents", "quotes": [SAID], "action": "revise", "target": "n-prices" });
            said[key] = value;
            assert_eq!(
                kept(StudyPurpose::Distil, vec![said.clone()]),
                usize::from(is_kept),
                "{said}"
            );
        }
        assert_eq!(
            kept(StudyPurpose::Extract, vec![json!({ "text": SAID, "quotes": [SAID] }); 9]),
            5
        );
    }
}
