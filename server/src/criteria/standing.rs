//! Which inferences may be served unsigned, and why the others are not.

use std::collections::BTreeSet;

use deadpool_postgres::Transaction;
use hangar_api::criteria::{
    Criterion, CriterionState, Holdback, Observation, ObservationKind, Support,
};
use hangar_api::taste::TASTE_CHARS;
use hangar_memory::gist::Gist;
use hangar_memory::taste;
use jiff::tz::TimeZone;

use super::observations;
use super::pen::Pen;
use super::stored::{self, StoredCriterion};
use crate::audit::chain::{self, Link};
use crate::authorship::Family;
use crate::database::sql::{Conditions, Sql};
use crate::http::error::ApiResult;
use crate::spend::Settings;

/// The target of the audit rows that give the standing permission, and take it back.
const PERMISSION: &str = "twin";
const MOST_SHOWN: usize = 5;

/// The audit log is its only record, so that no change in SQL gives it.
pub async fn has_permission(db: &impl Sql) -> ApiResult<bool> {
    let last = db
        .row(
            "SELECT * FROM audit_log WHERE target = $1 ORDER BY sequence DESC LIMIT 1",
            &[&PERMISSION],
        )
        .await?;
    Ok(last
        .as_ref()
        .map(Link::read)
        .transpose()?
        .is_some_and(|it| it.is_intact() && it.row.operation == "twin.permit"))
}

pub async fn set_permission(db: &Transaction<'_>, actor: &str, is_on: bool) -> ApiResult<()> {
    let operation = if is_on { "twin.permit" } else { "twin.forbid" };
    chain::append(db, actor, operation, PERMISSION, &serde_json::json!({})).await?;
    settle(db).await
}

async fn served_texts(db: &impl Sql) -> ApiResult<Vec<(Option<i64>, String)>> {
    let select = "SELECT coalesce(merged_into, projects.id), text FROM criteria LEFT JOIN projects ON projects.id = project_id WHERE is_served";
    db.rows(select, &[]).await?.iter().map(|row| Ok((row.try_get(0)?, row.try_get(1)?))).collect()
}

/// How much of TASTE.md is taken.
pub async fn characters(db: &impl Sql) -> ApiResult<u32> {
    Ok(taste::taken(served_texts(db).await?.iter().map(|(scope, text)| (*scope, &**text))))
}

/// How many wait for the owner.
pub async fn waiting(db: &impl Sql) -> ApiResult<i64> {
    let mut conditions = Family::conditions(None, "criteria");
    conditions.add("((state IN ('inferred', 'proposed') AND NOT is_served) OR (is_served AND doubted_on IS NOT NULL))");
    Ok(db.count("criteria", &conditions).await?)
}

/// Those that the owner has turned down, in one way or another.
pub async fn rejected(db: &impl Sql) -> ApiResult<Vec<StoredCriterion>> {
    let mut conditions = Conditions::default();
    conditions.add("state IN ('vetoed', 'withdrawn', 'purged')");
    stored::load(db, &conditions).await
}

pub struct Bar {
    has_permission: bool,
    zone: TimeZone,
    rejected: Vec<(Gist, StoredCriterion)>,
    served: Vec<(Option<i64>, String)>,
}

impl Bar {
    pub async fn load(db: &impl Sql) -> ApiResult<Self> {
        Ok(Self {
            has_permission: has_permission(db).await?,
            zone: Settings::load(db).await?.zone,
            rejected: rejected(db)
                .await?
                .into_iter()
                .map(|it| (Gist::of(&it.criterion.text), it))
                .collect(),
            served: served_texts(db).await?,
        })
    }

    /// Fills in its support, its evidence and what holds it back.
    pub async fn weigh(&self, db: &impl Sql, stored: &mut StoredCriterion) -> ApiResult<()> {
        let mut cited = observations::cited(db, &stored.citations).await?;
        stored.criterion.support = self.support(&cited);
        cited.truncate(MOST_SHOWN);
        stored.criterion.evidence = cited;
        stored.criterion.holdback = self.holdback(stored);
        Ok(())
    }

    fn support(&self, cited: &[Observation]) -> Support {
        let distinct = |key: &dyn Fn(&Observation) -> String| {
            let cases = cited.iter().filter(|it| it.kind != ObservationKind::Counterexample);
            BTreeSet::from_iter(cases.map(key)).len().try_into().unwrap_or(u32::MAX)
        };
        Support {
            conversations: distinct(&|it| it.session.clone()),
            days: distinct(&|it| self.zone.to_datetime(it.at).date().to_string()),
            projects: distinct(&|it| it.project.slug.clone()),
        }
    }

    fn holdback(&self, stored: &StoredCriterion) -> Option<Holdback> {
        let Criterion { state, served, support, text, topic, .. } = &stored.criterion;
        let gist = Gist::of(text);
        // No test of words can tell a paraphrase, so this errs far on the side of asking.
        let is_near = |(other_gist, other): &(Gist, StoredCriterion)| {
            other.criterion.topic == *topic
                || other_gist.touches(&gist)
                || other.citations.iter().any(|id| stored.citations.contains(id))
        };
        let texts = self.served.iter().map(|(scope, text)| (*scope, &**text));
        let obstacles = [
            (!served && self.rejected.iter().any(is_near), Holdback::NearVeto),
            (!support.is_enough(), Holdback::ThinSupport),
            (!self.has_permission, Holdback::NoPermission),
            (
                !served && taste::taken(texts.chain([(stored.home_id, &**text)])) > TASTE_CHARS,
                Holdback::NoRoom,
            ),
        ];
        obstacles.into_iter().find(|it| it.0 && *state == CriterionState::Inferred).map(|it| it.1)
    }
}

/// Serves each inference that nothing holds back, and no other.
pub async fn settle(db: &Transaction<'_>) -> ApiResult<()> {
    let mut conditions = Conditions::default();
    conditions.add("state = 'inferred'");
    let inferred = stored::load(db, &conditions).await?;
    if inferred.is_empty() {
        return Ok(());
    }
    let (mut bar, pen) = (Bar::load(db).await?, Pen { db, actor: "the standing permission" });
    for mut stored in inferred.into_iter().filter(|it| !it.criterion.unverified) {
        bar.weigh(db, &mut stored).await?;
        let may_serve = stored.criterion.holdback.is_none();
        if may_serve != std::mem::replace(&mut stored.criterion.served, may_serve) {
            pen.record(if may_serve { "publish" } else { "unpublish" }, &mut stored).await?;
            bar.served = served_texts(db).await?;
        }
    }
    Ok(())
}
