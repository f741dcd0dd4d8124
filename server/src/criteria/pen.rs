//! Teaches, signs and vetoes. Each change is stored with its snapshot and its audit row.

use deadpool_postgres::Transaction;
use hangar_api::contract::UnitKind;
use hangar_api::criteria::{CriterionState, MAX_CRITERION_CHARS};
use hangar_api::export::ExportedCriterion;
use hangar_api::notes::Authority;
use hangar_api::refusal::RefusalCode;
use hangar_api::taste::TASTE_CHARS;
use hangar_memory::{taste, untrusted};

use super::standing::{characters, settle};
use super::stored::{self, StoredCriterion};
use crate::audit::chain;
use crate::checks::{self, CheckedUnit};
use crate::http::error::{ApiError, ApiResult};
use crate::offers::generation;
use crate::{authorship, studies};

/// Exactly as an agent will read it, and as it reads back from TASTE.md.
pub fn checked_text(typed: &str) -> ApiResult<String> {
    let text =
        authorship::line("text", &taste::harmless(&untrusted::defuse(typed)), MAX_CRITERION_CHARS)?;
    if taste::scoped(&text).0.is_some() {
        let refused =
            ApiError::invalid("text", "TASTE.md would take its start, `only in …:`, for a project");
        return Err(refused.with_hint("Give the project apart, or start it in other words"));
    }
    match text.contains(char::is_alphanumeric) {
        true => Ok(text),
        false => Err(ApiError::invalid("text", "it has no word")),
    }
}

pub fn checked_topic(typed: &str) -> ApiResult<String> {
    taste::topic_of(typed)
        .ok_or_else(|| ApiError::invalid("topic", "it takes a word, such as design"))
}

pub struct Pen<'a> {
    pub db: &'a Transaction<'a>,
    pub actor: &'a str,
}

impl Pen<'_> {
    /// Stores it as its next revision.
    pub async fn record(&self, operation: &str, stored: &mut StoredCriterion) -> ApiResult<()> {
        stored.criterion.revision =
            authorship::next_revision(self.db, "criterion", stored.id()).await?;
        stored.criterion.decided_by = self.actor.to_owned();
        let operation = format!("criterion.{operation}");
        chain::append(self.db, self.actor, &operation, stored.id(), &stored.audit_details())
            .await?;
        stored.save(self.db).await?;
        generation::advance(self.db, stored.home_id).await
    }

    /// A new one is taught, and one that was a model's guess is confirmed.
    pub async fn sign(&self, stored: &mut StoredCriterion) -> ApiResult<()> {
        let it = &mut stored.criterion;
        let operation = if it.revision == 0 { "teach" } else { "sign" };
        it.authority = match it.authority {
            Authority::Inference if it.revision == 0 => Authority::OwnerInstruction,
            Authority::Inference => Authority::OwnerConfirmation,
            own => own,
        };
        (it.state, it.served, it.successor, it.doubted_on) =
            (CriterionState::Signed, true, None, None);
        self.record(operation, stored).await
    }

    pub async fn veto(&self, stored: &mut StoredCriterion) -> ApiResult<()> {
        let it = &mut stored.criterion;
        (it.state, it.served, it.doubted_on) = (CriterionState::Vetoed, false, None);
        self.record("veto", stored).await
    }

    /// `new` takes over its conditions and checks, and has yet to be recorded.
    pub async fn retire(
        &self,
        old: &mut StoredCriterion,
        new: &mut StoredCriterion,
    ) -> ApiResult<()> {
        if new.criterion.predicates.is_empty() && new.criterion.checks == 0 {
            let unit = CheckedUnit::new(new.id(), UnitKind::Criterion, new.home_id);
            checks::Writer { db: self.db, actor: self.actor }.copy(old.id(), &unit).await?;
            (new.criterion.predicates, new.criterion.checks) =
                (old.criterion.predicates.clone(), old.criterion.checks);
        }
        let it = &mut old.criterion;
        (it.state, it.served, it.successor) =
            (CriterionState::Retired, false, Some(new.id().to_owned()));
        self.record("retire", old).await
    }

    /// One with other words or for another project, in the place of `old`. It has yet to be signed.
    pub async fn succeed(
        &self,
        old: &mut StoredCriterion,
        text: String,
        scope: Option<i64>,
    ) -> ApiResult<StoredCriterion> {
        let mut new = StoredCriterion::draft(text, old.criterion.topic.clone(), scope)?;
        // What was said in one project does not follow it into all.
        if scope.is_some() || old.home_id.is_none() {
            new.citations = old.citations.clone();
        }
        self.retire(old, &mut new).await?;
        Ok(new)
    }

    /// Retires the one that a proposal was made for, if that still stands.
    pub async fn make_way_for(&self, proposal: &mut StoredCriterion) -> ApiResult<()> {
        let is_proposed = proposal.criterion.state == CriterionState::Proposed;
        let Some(id) = proposal.criterion.replaces.clone().filter(|_| is_proposed) else {
            return Ok(());
        };
        let mut old = stored::find(self.db, &id).await?;
        if old.is_live() { self.retire(&mut old, proposal).await } else { Ok(()) }
    }

    /// Ends an action of the owner's. `before` is how much of TASTE.md was taken.
    pub async fn conclude(&self, before: u32) -> ApiResult<()> {
        let after = characters(self.db).await?;
        // A merge can leave it over, and the owner must be able to shorten it.
        if after > TASTE_CHARS.max(before) {
            return Err(ApiError::new(
                RefusalCode::TasteFull,
                format!("The criteria would take {after} of their {TASTE_CHARS} characters"),
                "Veto or shorten one, or limit one to a project. Nothing was changed",
            ));
        }
        studies::void_syntheses(self.db, false).await?;
        settle(self.db).await
    }

    pub async fn import(
        &self,
        project_id: Option<i64>,
        id: &str,
        exported: ExportedCriterion,
    ) -> ApiResult<()> {
        let before = characters(self.db).await?;
        let mut new = StoredCriterion::draft(
            checked_text(&exported.text)?,
            checked_topic(&exported.topic)?,
            project_id,
        )?;
        new.criterion.predicates =
            checks::checked_predicates(self.db, id, exported.predicates).await?;
        new.criterion.id = id.to_owned();
        self.sign(&mut new).await?;
        self.conclude(before).await
    }
}
