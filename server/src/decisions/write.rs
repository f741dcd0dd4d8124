//! Writes, revises, dismisses and restores. Each is stored with its snapshots and its audit rows.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::Transaction;
use hangar_api::audit::AuditRow;
use hangar_api::contract::UnitKind;
use hangar_api::decisions::{
    Decision, DecisionChange, DecisionState, MAX_PART_CHARS, MAX_UNIT_BYTES, NewDecision, Part,
    Parts,
};
use hangar_api::export::ExportedDecision;
use hangar_api::notes::{Authority, Seen};
use hangar_api::refusal::RefusalCode;
use hangar_memory::predicate::Situation;
use hangar_memory::settle::settle;
use hangar_memory::unit::Unit;
use jiff::Timestamp;
use jiff::civil::Date;
use strum::VariantArray;

use super::stored::{self, StoredDecision};
use crate::Server;
use crate::access::Approver;
use crate::audit::{self, chain};
use crate::authorship::{self, checked_day};
use crate::catalog::slugs;
use crate::checks::{self, CheckedUnit};
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, OptionalBody, Path};
use crate::offers::generation;

/// Write a decision
#[utoipa::path(post, path = "/api/decisions", tag = "memory", security(("token" = ["operator"])),
    request_body = NewDecision, responses((status = CREATED, body = Decision)))]
pub async fn write_decision(
    owner: Approver,
    State(server): State<Server>,
    Body(wanted): Body<NewDecision>,
) -> ApiResult<(StatusCode, Json<Decision>)> {
    let written = make(&server, &owner, Step::Write(wanted)).await?;
    Ok((StatusCode::CREATED, written))
}

/// Revise a decision
///
/// The reply is its successor. The original is dismissed in the same step. An empty change approves
/// one that a model found.
#[utoipa::path(post, path = "/api/decisions/{id}/revise", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = DecisionChange, responses((status = OK, body = Decision)))]
pub async fn revise_decision(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    Body(change): Body<DecisionChange>,
) -> ApiResult<Json<Decision>> {
    make(&server, &owner, Step::Revise(id, change)).await
}

/// Dismiss a decision
#[utoipa::path(post, path = "/api/decisions/{id}/dismiss", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<Seen>, responses((status = OK, body = Decision)))]
pub async fn dismiss_decision(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(seen): OptionalBody<Seen>,
) -> ApiResult<Json<Decision>> {
    make(&server, &owner, Step::Dismiss(id, seen)).await
}

/// Restore a dismissed decision
///
/// It is refused while another of its family is active.
#[utoipa::path(post, path = "/api/decisions/{id}/restore", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<Seen>, responses((status = OK, body = Decision)))]
pub async fn restore_decision(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(seen): OptionalBody<Seen>,
) -> ApiResult<Json<Decision>> {
    make(&server, &owner, Step::Restore(id, seen)).await
}

enum Step {
    Write(NewDecision),
    Revise(String, DecisionChange),
    Dismiss(String, Seen),
    Restore(String, Seen),
}

async fn make(
    server: &Server,
    Approver(actor): &Approver,
    step: Step,
) -> ApiResult<Json<Decision>> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let writer = Writer { db: &db, actor };
    let last_row = match step {
        Step::Write(wanted) => writer.write(wanted).await,
        Step::Revise(id, change) => writer.revise(&id, change).await,
        Step::Dismiss(id, seen) => writer.dismiss(&id, seen).await,
        Step::Restore(id, seen) => writer.restore(&id, seen).await,
    }?;
    let decision = stored::find(&db, &last_row.target).await?.decision;
    db.commit().await?;
    audit::anchor(server, &mut connection, &last_row).await;
    Ok(Json(decision))
}

/// A decision from an export. The caller holds `Lock::Memory`.
pub async fn import(
    db: &Transaction<'_>,
    actor: &str,
    project_id: Option<i64>,
    id: &str,
    ExportedDecision { parts, valid_until, predicates, .. }: ExportedDecision,
) -> ApiResult<()> {
    let wanted = NewDecision {
        parts,
        predicates,
        everywhere: project_id.is_none(),
        ..NewDecision::default()
    };
    let whose = (project_id, Authority::OwnerInstruction);
    Writer { db, actor }.create(id.to_owned(), whose, valid_until, wanted).await.map(drop)
}

/// One that a model found. Returns its id. The caller holds `Lock::Memory`.
pub async fn propose(db: &Transaction<'_>, project_id: i64, parts: Parts) -> ApiResult<String> {
    let (id, whose) = (authorship::new_id('d')?, (Some(project_id), Authority::Inference));
    let wanted = NewDecision { parts, ..NewDecision::default() };
    Ok(Writer { db, actor: "a model" }.create(id, whose, None, wanted).await?.target)
}

struct Writer<'a> {
    db: &'a Transaction<'a>,
    actor: &'a str,
}

impl Writer<'_> {
    async fn write(&self, wanted: NewDecision) -> ApiResult<AuditRow> {
        let project_id = match (&wanted.project, wanted.everywhere) {
            (Some(slug), _) => Some(slugs::follow(self.db, slug).await?),
            (None, true) => None,
            (None, false) => return Err(ApiError::invalid("project", "give it, or `everywhere`")),
        };
        let valid_until = checked_day(wanted.valid_until.as_deref().unwrap_or_default(), None)?;
        self.create(
            authorship::new_id('d')?,
            (project_id, Authority::OwnerInstruction),
            valid_until,
            wanted,
        )
        .await
    }

    async fn create(
        &self,
        id: String,
        (project_id, authority): (Option<i64>, Authority),
        valid_until: Option<Date>,
        wanted: NewDecision,
    ) -> ApiResult<AuditRow> {
        let decision = Decision {
            predicates: checks::checked_predicates(self.db, &id, wanted.predicates).await?,
            checks: 0,
            family: id.clone(),
            id,
            revision: 0,
            state: DecisionState::Active,
            parts: changed(Parts::default(), &wanted.parts)?,
            project: None,
            everywhere: wanted.everywhere,
            valid_until,
            expired: false,
            unverified: false,
            conflict: false,
            authority,
            decided_by: String::new(),
            successor: None,
            created_at: Timestamp::now(),
            changed_at: Timestamp::now(),
            last_delivery: None,
            provenance: None,
        };
        check_size(&decision)?;
        let operation = if decision.is_proposed() { "decision.propose" } else { "decision.write" };
        self.record(operation, StoredDecision { decision, project_id }).await
    }

    async fn revise(&self, id: &str, change: DecisionChange) -> ApiResult<AuditRow> {
        let mut old = self.take(id, DecisionState::Active, change.revision).await?;
        self.check_alone(&old.decision).await?;
        let mut new = StoredDecision {
            decision: Decision {
                id: authorship::new_id('d')?,
                revision: 0,
                parts: changed(old.decision.parts.clone(), &change.parts)?,
                everywhere: change.everywhere.unwrap_or(old.decision.everywhere),
                authority: Authority::OwnerInstruction,
                expired: false,
                unverified: false,
                ..old.decision.clone()
            },
            ..old
        };
        if let Some(day) = &change.valid_until {
            new.decision.valid_until = checked_day(day, old.decision.valid_until)?;
        }
        if !new.decision.everywhere && new.project_id.is_none() {
            return Err(ApiError::invalid("everywhere", "this decision belongs to no project")
                .with_hint("Write a decision for the project, and dismiss this one"));
        }
        let scope = new.project_id.filter(|_| !new.decision.everywhere);
        let unit = CheckedUnit::new(&new.decision.id, UnitKind::Decision, scope);
        checks::Writer { db: self.db, actor: self.actor }.copy(id, &unit).await?;
        if let Some(predicates) = change.predicates.filter(|it| *it != old.decision.predicates) {
            new.decision.predicates =
                checks::checked_predicates(self.db, &unit.id, predicates).await?;
        }
        let substance = |it: &Decision| {
            (it.parts.clone(), it.predicates.clone(), it.everywhere, it.valid_until, it.authority)
        };
        if substance(&new.decision) == substance(&old.decision) && !old.decision.unverified {
            return Err(ApiError::invalid("parts", "nothing would change")
                .with_hint("Give a part in other words, or leave the decision as it is"));
        }
        check_size(&new.decision)?;
        old.decision.state = DecisionState::Dismissed;
        old.decision.successor = Some(new.decision.id.clone());
        self.record("decision.dismiss", old).await?;
        self.record("decision.revise", new).await
    }

    async fn dismiss(&self, id: &str, seen: Seen) -> ApiResult<AuditRow> {
        let mut stored = self.take(id, DecisionState::Active, seen.revision).await?;
        stored.decision.state = DecisionState::Dismissed;
        self.record("decision.dismiss", stored).await
    }

    async fn restore(&self, id: &str, seen: Seen) -> ApiResult<AuditRow> {
        let mut stored = self.take(id, DecisionState::Dismissed, seen.revision).await?;
        self.check_alone(&stored.decision).await?;
        // Or words that were put there in SQL would be approved unread.
        if !stored.was_active(self.db, 1).await? {
            let error = format!("The audit log does not hold `{id}` as it now reads");
            let hint = "Read it with `hangar decisions show ID`, and write it anew if you want it";
            return Err(ApiError::new(RefusalCode::Conflict, error, hint));
        }
        (stored.decision.state, stored.decision.successor) = (DecisionState::Active, None);
        self.record("decision.restore", stored).await
    }

    /// The decision, if it is as the owner saw it.
    async fn take(
        &self,
        id: &str,
        wanted: DecisionState,
        seen: Option<u32>,
    ) -> ApiResult<StoredDecision> {
        let stored = stored::find(self.db, id).await?;
        let Decision { revision, state, .. } = stored.decision;
        if seen.is_some_and(|seen| seen != revision) {
            let error = format!("`{id}` has changed: it is {state}, at revision {revision}");
            let hint = "Look at it again, then decide. Nothing was changed";
            return Err(ApiError::new(RefusalCode::StaleRevision, error, hint));
        }
        if state != wanted {
            let error = format!("The decision `{id}` is {state}, not {wanted}");
            let hint = "`hangar decisions show ID` has its history";
            return Err(ApiError::new(RefusalCode::Conflict, error, hint));
        }
        Ok(stored)
    }

    async fn check_alone(&self, Decision { id, family, .. }: &Decision) -> ApiResult<()> {
        let rival =
            "SELECT id FROM decisions WHERE family = $1 AND id <> $2 AND state = 'active' LIMIT 1";
        let Some(row) = self.db.row(rival, &[family, id]).await? else { return Ok(()) };
        let rival: &str = row.try_get(0)?;
        let error = format!("Another version of `{id}` is active: `{rival}`");
        Err(ApiError::new(RefusalCode::Conflict, error, "Dismiss that one first"))
    }

    /// Stores `stored` as its next revision.
    async fn record(&self, operation: &str, mut stored: StoredDecision) -> ApiResult<AuditRow> {
        stored.decision.revision =
            authorship::next_revision(self.db, "decision", &stored.decision.id).await?;
        stored.decision.decided_by = self.actor.to_owned();
        let (id, details) = (&stored.decision.id, stored.audit_details());
        let row = chain::append(self.db, self.actor, operation, id, &details).await?;
        stored.save(self.db).await?;
        generation::advance(self.db, stored.project_id.filter(|_| !stored.decision.everywhere))
            .await?;
        Ok(row)
    }
}

/// What `change` leaves out stays, and what it gives empty goes.
fn changed(mut parts: Parts, change: &Parts) -> ApiResult<Parts> {
    for part in Part::VARIANTS.iter().copied().filter(|part| change.get(*part).is_some()) {
        *parts.get_mut(part) =
            authorship::prose(&format!("parts.{part}"), change.get(part), MAX_PART_CHARS)?;
    }
    if parts.decision.is_none() && parts.goal.is_none() {
        return Err(ApiError::invalid("parts.decision", "it is empty, and there is no goal")
            .with_hint("Write what was decided, or what it is for"));
    }
    Ok(parts)
}

/// Measured as an agent gets it, so that every unit fits into one answer.
fn check_size(decision: &Decision) -> ApiResult<()> {
    let decision = &Decision { authority: Authority::OwnerInstruction, ..decision.clone() };
    let unit =
        Unit::of_decision(decision).and_then(|unit| settle(unit, &Situation::default(), &[]));
    match unit.map_or(0, |unit| unit.rendered().len()) {
        bytes if bytes > MAX_UNIT_BYTES => {
            let cause = format!("together they take {bytes} bytes, of at most {MAX_UNIT_BYTES}");
            Err(ApiError::invalid("parts", cause).with_hint("Shorten them, or write two decisions"))
        }
        _ => Ok(()),
    }
}
