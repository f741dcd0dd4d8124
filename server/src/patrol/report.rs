//! Takes what a worker saw in one checkout, and draws the consequences.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::Transaction;
use hangar_api::checks::{CheckPurpose, CheckResult};
use hangar_api::contract::UnitKind;
use hangar_api::patrol::{BeatReport, CheckReport, UnitReport};
use hangar_api::refusal::RefusalCode;
use hangar_memory::check::is_sha256;
use hangar_memory::grounds::Failure;

use super::record::{Recorded, record, result};
use crate::access::OwnMachine;
use crate::changes::Changed;
use crate::checks::{self, CheckedUnit};
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::{Server, audit, commitments, forgetting, incidents, notes};

/// Report what checks saw in a checkout
///
/// What has changed since it was planned is passed over.
#[utoipa::path(put, path = "/api/worker/patrol", tag = "worker", security(("token" = ["machine"])),
    request_body = BeatReport, responses((status = NO_CONTENT)))]
pub async fn report_beat(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(report): Body<BeatReport>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    if !report.units.iter().all(|unit| is_sha256(&unit.environment)) {
        return Err(ApiError::invalid("units", "an environment takes 64 hex digits"));
    }
    let mut connection = server.database.connection().await?;
    forgetting::standing(&server, &mut connection).await?.require_clear()?;
    let db = connection.transaction().await?;
    // Most reports can change no unit, and need not hold up a hook.
    let may_decide = report.units.iter().any(may_decide);
    if may_decide { db.lock(Lock::Memory).await } else { db.share(Lock::Memory).await }?;

    let mut visit = Visit::begin(&db, &machine, &report).await?;
    for unit in &report.units {
        visit.take(unit).await?;
    }
    let Visit { changed, has_decided, .. } = visit;
    db.commit().await?;
    if has_decided {
        audit::anchor_last(&server, &mut connection).await;
    }
    Ok((StatusCode::NO_CONTENT, Extension(changed)))
}

fn may_decide(unit: &UnitReport) -> bool {
    unit.existing.is_some()
        || unit.id.starts_with("c-")
        || unit.checks.iter().any(|check| result(check) == CheckResult::Fail)
}

struct Visit<'a> {
    db: &'a Transaction<'a>,
    report: &'a BeatReport,
    actor: String,
    project_id: i64,
    is_live: bool,
    is_stand_in: bool,
    is_behind: bool,
    changed: Changed,
    /// Whether the audit log has grown.
    has_decided: bool,
}

impl<'a> Visit<'a> {
    async fn begin(
        db: &'a Transaction<'a>,
        machine: &OwnMachine,
        report: &'a BeatReport,
    ) -> ApiResult<Self> {
        // While the real checkout is on a drive that is away, a stale clone is the live one.
        let select = "
            SELECT project_id, id = live_checkout_id AND missing_since IS NULL AS is_live,
                   away.is_ahead IS TRUE AS is_stand_in,
                   coalesce(facts #> '{git,upstream,behind}' > '0' OR away.is_level, false) AS is_behind
            FROM checkouts AS own JOIN listings USING (project_id), LATERAL (
                SELECT bool_or(theirs > ours) AS is_ahead, bool_or(theirs >= ours) AS is_level
                FROM checkouts AS other, LATERAL (SELECT
                    ((other.facts #>> '{git,last_commit_at}')::timestamptz, other.facts #> '{git,commits}') AS theirs,
                    ((own.facts #>> '{git,last_commit_at}')::timestamptz, own.facts #> '{git,commits}') AS ours) AS tips
                WHERE other.project_id = own.project_id AND other.missing_since IS NOT NULL
                  AND other.facts #>> '{git,worktree_of}' IS NULL AND other.facts #>> '{git,head}' IS NOT NULL) AS away
            WHERE id = $1 AND machine_id = $2";
        let row = db.row(select, &[&report.checkout, &machine.id]).await?.ok_or_else(|| {
            let error = format!("This machine has no checkout with the id {}", report.checkout);
            ApiError::new(RefusalCode::NotFound, error, "Take it from POST /api/worker/patrol")
        })?;
        Ok(Self {
            db,
            report,
            actor: format!("patrol on {}", machine.name),
            project_id: row.try_get("project_id")?,
            is_live: row.try_get("is_live")?,
            is_stand_in: row.try_get("is_stand_in")?,
            is_behind: row.try_get("is_behind")?,
            changed: Changed::Nothing,
            has_decided: false,
        })
    }

    /// A stale clone, an old branch or an agent's worktree is not.
    fn is_decisive(&self) -> bool {
        self.is_live && !self.is_stand_in && self.report.is_mainline
    }

    fn note_decision(&mut self) {
        (self.has_decided, self.changed) = (true, Changed::Everything);
    }

    async fn take(&mut self, seen: &UnitReport) -> ApiResult<()> {
        let is_as_planned = |unit: &CheckedUnit| {
            unit.is_patrolled
                && unit.revision == seen.revision
                && unit.scope.is_none_or(|scope| scope == self.project_id)
        };
        let unit = CheckedUnit::look_up(self.db, &seen.id).await?;
        let Some(unit) = unit.filter(is_as_planned) else { return Ok(()) };
        if let Some(existing) = seen.existing.as_ref().filter(|_| self.is_live) {
            let writer = checks::Writer { db: self.db, actor: &self.actor };
            let BeatReport { checkout, is_mainline, .. } = *self.report;
            checks::adopt_grounds(&writer, &unit, existing, checkout, is_mainline).await?;
            self.note_decision();
        }
        let (mut failures, mut met) = (Vec::new(), Vec::new());
        for check in &seen.checks {
            let Some(recorded) = record(self.db, self.report, seen, check).await? else { continue };
            if recorded.is_news {
                self.changed = Changed::Everything;
            }
            match result(check) {
                CheckResult::Fail => failures.push((check, recorded)),
                CheckResult::Pass if self.is_decisive() => {
                    if recorded.is_muted {
                        self.db
                            .run("UPDATE checks SET is_muted = false WHERE id = $1", &[&check.id])
                            .await?;
                    }
                    met.push(&*check.id);
                }
                CheckResult::Pass | CheckResult::Unknown => {}
            }
        }
        self.pursue(&unit, &failures).await?;
        let is_open = unit.kind == UnitKind::Commitment && unit.state == "open";
        if is_open && commitments::fulfil_if_met(self.db, &self.actor, &unit.id, met).await? {
            self.note_decision();
        }
        Ok(())
    }

    async fn pursue(
        &mut self,
        unit: &CheckedUnit,
        failures: &[(&CheckReport, Recorded)],
    ) -> ApiResult<()> {
        let counting =
            failures.iter().filter(|(check, recorded)| self.counts(unit, check, recorded));
        let mut challenge = None;
        for (check, recorded) in counting.collect::<Vec<_>>() {
            if recorded.purpose == CheckPurpose::Grounds && unit.kind == UnitKind::Note {
                challenge.get_or_insert(recorded.observation);
            } else if !recorded.has_raised {
                incidents::open(self.db, recorded.observation, false).await?;
                let raised = "UPDATE latest_observations SET has_raised = true WHERE check_id = $1 AND checkout_id = $2";
                self.db.run(raised, &[&check.id, &self.report.checkout]).await?;
                self.changed = Changed::Everything;
            }
        }
        if let Some(observation) = challenge
            && notes::challenge(self.db, &self.actor, &unit.id).await?
        {
            incidents::open(self.db, observation, true).await?;
            self.note_decision();
        }
        Ok(())
    }

    fn counts(&self, unit: &CheckedUnit, check: &CheckReport, recorded: &Recorded) -> bool {
        let failure = Failure {
            reason: check.finding.reason,
            has_passed: recorded.has_passed,
            is_in_history: check.is_in_history,
            is_behind: self.is_behind,
        };
        let disproves = self.is_decisive() && failure.counts();
        match recorded.purpose {
            _ if unit.state == "challenged" => false,
            CheckPurpose::Grounds => disproves && !recorded.is_muted && unit.scope.is_some(),
            CheckPurpose::Completion => disproves && unit.state == "fulfilled",
            // In an old copy, only a rule that it once kept can be broken.
            CheckPurpose::Violation => {
                (self.is_live && !self.is_stand_in) || recorded.has_ever_passed
            }
            CheckPurpose::Applicability => false,
        }
    }
}
