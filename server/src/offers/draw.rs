//! Reads what the selector needs, and has the contract drawn up. It writes nothing.

use hangar_api::contract::{MAX_FILES, Road, Snapshot, Trigger, UnitKind, UnitRef};
use hangar_api::programs::AgentProgram;
use hangar_api::refusal::RefusalCode;
use hangar_memory::continuation::Binding;
use hangar_memory::contract::{self, Hindrance, Offer, RENDER_VERSION, Terms};
use hangar_memory::limit::Limit;
use hangar_memory::select::{self, Archive, RANKING_VERSION, Request};
use hangar_memory::unit::Unit;
use hangar_memory::{place, untrusted};
use jiff::Timestamp;

use super::context::Context;
use super::generation;
use super::setting::Setting;
use crate::authorship::{self, Family};
use crate::capture::Consents;
use crate::database::sql::Sql;
use crate::forgetting::Standing;
use crate::http::error::{ApiError, ApiResult};
use crate::{commitments, criteria, decisions, notes};

/// Who asks, and where.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    pub family: &'a Family,
    pub slug: &'a str,
    pub road: Road,
    /// None over MCP.
    pub program: Option<AgentProgram>,
    pub audience: &'a str,
    pub setting: Setting<'a>,
    pub standing: Standing,
}

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// What bears on a piece of work.
    Work {
        files: &'a [String],
        task: &'a str,
        continuation: Option<&'a str>,
    },
    /// What a search found, in its order.
    Found(&'a [&'a str]),
    /// The same, in half the room, since the rest of a case goes with it.
    Case(&'a [&'a str]),
    One {
        id: &'a str,
        revision: Option<u32>,
    },
}

pub fn checked_files<'a>(typed: impl Iterator<Item = &'a str>) -> ApiResult<Vec<String>> {
    let refused = |cause| ApiError::invalid("files", cause).with_hint("Correct it and call again");
    let file = |typed| {
        place::relative_path(typed)
            .map_err(|fault| refused(format!("`{}`: {fault}", untrusted::inline(typed))))
    };
    match typed.map(file).collect::<ApiResult<Vec<_>>>()? {
        files if files.len() > MAX_FILES => Err(refused(format!("it takes at most {MAX_FILES}"))),
        files => Ok(files),
    }
}

impl Occasion<'_> {
    /// As things stand now. They are read before the units, so that a change in between shows.
    pub async fn terms(&self, db: &impl Sql, context: Option<&Context>) -> ApiResult<Terms> {
        let publication_generation = generation::read(db, self.family).await?;
        let notice = match self.program {
            Some(program) => Consents::load(db).await?.allowed(program, self.family.id).notice,
            None => 0,
        };
        let snapshot = Snapshot {
            audience: self.audience.to_owned(),
            project: self.slug.to_owned(),
            context_id: context.map(|context| context.id.clone()),
            context_generation: context.and_then(|context| context.generation),
            publication_generation,
            deletion_generation: self.standing.generation,
            grants: Vec::from_iter((notice > 0).then(|| format!("capture:{notice}"))),
            ranking_version: RANKING_VERSION,
            render_version: RENDER_VERSION,
            at: Timestamp::now(),
        };
        let (id, limit) = (authorship::new_id('o')?, Limit::of(self.road, self.program));
        Ok(Terms { id, road: self.road, limit, snapshot, paging: None })
    }

    /// `offered` is what the edit hook has given in this context already.
    pub async fn draw(
        &self,
        db: &impl Sql,
        wanted: Wanted<'_>,
        offered: &[UnitRef],
        mut terms: Terms,
    ) -> ApiResult<Offer> {
        if self.standing.is_quarantined {
            return Ok(contract::unavailable(terms, Hindrance::Quarantine));
        }
        let (units, trigger) = match wanted {
            Wanted::Work { files, task, continuation } => {
                let request = Request { road: self.road, files, task, offered };
                let mut archive = self.archive(db, &request).await?;
                let (units, ruled_out) =
                    self.setting.settle(db, self.family, (files, task), archive.units).await?;
                (archive.units, archive.ruled_out) = (units, ruled_out.len());
                let skipped = self.page(&request, &ruled_out, continuation, &mut terms)?;
                return Ok(contract::draw_up(&select::select(&archive, &request, skipped), terms));
            }
            Wanted::Found(ids) => (self.units(db, ids).await?, Trigger::Words),
            Wanted::Case(ids) => {
                terms.limit.bytes /= 2;
                (self.units(db, ids).await?, Trigger::Words)
            }
            Wanted::One { id, revision } => (vec![self.unit(db, id, revision).await?], Trigger::Id),
        };
        let (units, _) = self.setting.settle(db, self.family, (&[], ""), units).await?;
        if trigger == Trigger::Id && units.is_empty() {
            return Err(ApiError::not_in_project());
        }
        Ok(contract::draw_up(&select::recalled(&units, trigger), terms))
    }

    /// How many candidates were on earlier pages.
    fn page(
        &self,
        request: &Request<'_>,
        ruled_out: &[String],
        token: Option<&str>,
        terms: &mut Terms,
    ) -> ApiResult<usize> {
        if self.road != Road::Mcp {
            return Ok(0);
        }
        // A unit also leaves when its last day ends or a check fails, and comes with a merge.
        let (generation, today) = (terms.snapshot.publication_generation, authorship::today());
        let revisions = format!("{generation} {today} {:?} {ruled_out:?}", self.family.ids);
        let binding = Binding::new(request, self.audience, &revisions);
        let skipped = token.map_or(Ok(0), |token| binding.skipped(token)).map_err(|_| {
            let error = "The continuation is stale: the memory or the request has changed";
            ApiError::new(RefusalCode::StaleCursor, error, "Call again without it")
        })?;
        terms.paging = Some((binding, skipped));
        Ok(skipped)
    }

    /// Every note and criterion, and the decisions that could match. The others are only counted.
    async fn archive(&self, db: &impl Sql, request: &Request<'_>) -> ApiResult<Archive> {
        let ids = request.names().into_iter().filter(|name| name.starts_with("d-"));
        let ids = ids.filter(|id| !id.contains('\0')).map(str::to_owned).collect();
        let tally = async {
            match request.road {
                Road::Edit => Ok(decisions::Tally::default()),
                _ => decisions::tally(db, self.family).await,
            }
        };
        let taste = async {
            match request.road {
                Road::Edit => Ok(Vec::new()),
                _ => criteria::served(db, Some(self.family)).await,
            }
        };
        let (taste, notes, matching, tally) = tokio::try_join!(
            taste,
            notes::in_force(db, Some(self.family)),
            decisions::active(db, self.family, request.sieve(), ids),
            tally,
        )?;
        let loaded = matching.iter().filter(|decision| !decision.conflict).count();
        let units = notes.iter().map(Unit::of_note).chain(matching.iter().map(Unit::of_decision));
        Ok(Archive {
            units: units.chain(taste.iter().map(Unit::of_criterion)).flatten().collect(),
            unmatched: tally.all.saturating_sub(tally.conflicting + loaded),
            conflicting: tally.conflicting,
            ruled_out: 0,
        })
    }

    /// Those of `ids` that an agent may get here.
    async fn units(&self, db: &impl Sql, ids: &[&str]) -> ApiResult<Vec<Unit>> {
        let owned = ids.iter().map(|id| (*id).to_owned()).collect();
        let (taste, notes, decisions, commitments) = tokio::try_join!(
            criteria::served(db, Some(self.family)),
            notes::in_force(db, Some(self.family)),
            decisions::active(db, self.family, None, owned),
            commitments::open(db, self.family),
        )?;
        let notes = notes.iter().map(Unit::of_note).chain(taste.iter().map(Unit::of_criterion));
        let all = notes.chain(decisions.iter().map(Unit::of_decision));
        let all: Vec<Unit> =
            all.chain(commitments.iter().map(Unit::of_commitment)).flatten().collect();
        let unit = |id: &&str| all.iter().find(|unit| unit.reference.id == *id).cloned();
        Ok(ids.iter().filter_map(unit).collect())
    }

    async fn unit(&self, db: &impl Sql, id: &str, revision: Option<u32>) -> ApiResult<Unit> {
        let current = self.units(db, &[id]).await?.pop().ok_or_else(ApiError::not_in_project)?;
        let Some(revision) = revision.filter(|it| *it != current.reference.revision) else {
            return Ok(current);
        };
        let earlier = match current.reference.kind {
            UnitKind::Note => notes::earlier(db, self.family, id, revision)
                .await?
                .and_then(|it| Unit::of_note(&it)),
            UnitKind::Decision => decisions::was_active(db, id, revision).await?.then_some(current),
            UnitKind::Commitment | UnitKind::Criterion | UnitKind::Other => None,
        };
        let mut earlier = earlier.ok_or_else(ApiError::not_in_project)?;
        (earlier.reference.revision, earlier.is_historical) = (revision, true);
        Ok(earlier)
    }
}
