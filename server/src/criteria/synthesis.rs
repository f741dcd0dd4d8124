//! Takes in what a model inferred. It never changes what the owner has signed.

use std::collections::BTreeSet;

use deadpool_postgres::Transaction;
use hangar_api::criteria::{CriterionState, Observation};
use hangar_api::studies::Candidate;
use hangar_memory::gist::Gist;

use super::pen::{Pen, checked_text};
use super::stored::{self, IS_LIVE, StoredCriterion};
use super::{observations, standing};
use crate::catalog::slugs;
use crate::database::sql::{Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};

/// Returns whether it made a criterion. `read` are the ids of the observations that were sent.
pub async fn keep_inference(
    db: &Transaction<'_>,
    candidate: &Candidate,
    read: &[String],
) -> ApiResult<bool> {
    let cited = observations::cited(db, &candidate.cites).await?;
    let Some(first) = cited.first().filter(|_| candidate.cites.iter().all(|id| read.contains(id)))
    else {
        return Err(ApiError::invalid("cites", "it takes some of the observations that were read"));
    };
    let text = checked_text(&candidate.text)?;
    let gist = Gist::of(&text);
    let is_target = |it: &StoredCriterion| candidate.target.as_deref() == Some(it.id());
    let is_alike = |it: &StoredCriterion| Gist::of(&it.criterion.text).repeats(&gist);
    let is_back = |vetoed: &StoredCriterion| {
        let is_same = is_target(vetoed)
            || is_alike(vetoed)
            || cited.iter().all(|it| vetoed.citations.contains(&it.id));
        is_same && cited.iter().all(|it| it.at <= vetoed.criterion.changed_at)
    };
    if standing::rejected(db).await?.iter().any(is_back) {
        return Ok(false);
    }

    let mut conditions = Conditions::default();
    conditions.add(IS_LIVE);
    let live = stored::load(db, &conditions).await?;
    let scope = scope_of(db, &cited).await?;
    let mut new = StoredCriterion::draft(text, first.topic.clone(), scope)?;
    new.citations = candidate.cites.clone();
    let pen = Pen { db, actor: "a model" };
    let reaches = |it: &&StoredCriterion| it.home_id.is_none() || it.home_id == scope;
    let is_inferred = |it: &&StoredCriterion| it.criterion.state == CriterionState::Inferred;
    let alike = || live.iter().filter(|it| is_alike(it));
    if let Some(same) = alike().find(reaches) {
        let update = "UPDATE criteria SET citations = $2 WHERE id = $1";
        db.run(update, &[&same.id(), &joined(same, &new)]).await?;
        return Ok(false);
    }
    match alike().find(is_inferred).or(live.iter().find(|it| is_target(it))) {
        Some(old) if is_inferred(&old) => {
            let citations = joined(old, &new);
            let scope = scope_of(db, &observations::cited(db, &citations).await?).await?;
            (new.project_id, new.home_id, new.citations) = (scope, scope, citations);
            pen.retire(&mut old.clone(), &mut new).await?;
        }
        Some(old) if old.criterion.state == CriterionState::Signed => {
            (new.criterion.state, new.criterion.replaces) =
                (CriterionState::Proposed, Some(old.id().to_owned()));
            (new.project_id, new.home_id) = (old.project_id, old.home_id);
        }
        // Another wording of a proposal must not go out by itself, beside what that would replace.
        Some(_) => return Ok(false),
        None => {}
    }
    pen.record("infer", &mut new).await.map(|()| true)
}

fn joined(one: &StoredCriterion, other: &StoredCriterion) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(one.citations.iter().chain(&other.citations).cloned()))
}

/// What was said in one project only is that project's.
async fn scope_of(db: &impl Sql, cited: &[Observation]) -> ApiResult<Option<i64>> {
    match Vec::from_iter(BTreeSet::from_iter(cited.iter().map(|it| &it.project.slug)))[..] {
        [only] => slugs::follow(db, only).await.map(Some),
        _ => Ok(None),
    }
}
