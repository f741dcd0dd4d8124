//! Adds, changes and removes checks, each with its audit row. The caller holds `Lock::Memory`.

use deadpool_postgres::Transaction;
use hangar_api::audit::AuditRow;
use hangar_api::checks::{Check, CheckChange, CheckPurpose, Expectation, MAX_CHECKS, NewCheck};
use hangar_api::contract::UnitKind;
use hangar_api::refusal::RefusalCode;
use hangar_memory::check;
use serde_json::json;
use tokio_postgres::types::Json;

use super::stored;
use super::unit::CheckedUnit;
use crate::audit::chain;
use crate::authorship;
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::offers::generation;

pub fn checked(expect: Expectation, is_trial: bool) -> ApiResult<Expectation> {
    let expect = check::checked(expect, is_trial)
        .map_err(|fault| ApiError::invalid_check(format!("expect.{}", fault.field), fault.cause))?;
    if check::typed(&expect).into_iter().any(|text| hangar_secrets::redact_keys(text) != text) {
        return Err(ApiError::invalid_check("expect", "it holds what looks like a key")
            .with_hint("Hangar stores no keys. `hangar secrets` looks for them"));
    }
    Ok(expect)
}

pub struct Writer<'a> {
    pub db: &'a Transaction<'a>,
    pub actor: &'a str,
}

impl Writer<'_> {
    /// Under the next free number, unless one is given.
    pub async fn add(
        &self,
        unit: &CheckedUnit,
        number: Option<u32>,
        NewCheck { purpose, expect }: NewCheck,
        automatic: bool,
    ) -> ApiResult<AuditRow> {
        let others = stored::load(self.db, &[&unit.id]).await?;
        let last = others.iter().map(|other| other.number).max().unwrap_or(0);
        let number = number.unwrap_or(last.saturating_add(1));
        if others.iter().any(|other| other.number == number) {
            return Err(ApiError::invalid_check("number", "another check has it"));
        }
        let check = Check {
            id: authorship::new_id('k')?,
            unit: unit.id.clone(),
            number,
            revision: 1,
            purpose,
            expect: checked(expect, false)?,
            automatic,
            muted: false,
            latest: Vec::new(),
        };
        check_fit(unit, &check, &others)?;
        self.record("check.add", unit, &check).await
    }

    /// The owner's own checks of `from`, under the same numbers.
    pub async fn copy(&self, from: &str, to: &CheckedUnit) -> ApiResult<()> {
        let checks = stored::load(self.db, &[from]).await?;
        for check in
            checks.into_iter().filter(|it| !it.automatic && it.expect != Expectation::Other)
        {
            let copy = Check {
                id: authorship::new_id('k')?,
                unit: to.id.clone(),
                revision: 1,
                ..check.clone()
            };
            self.record("check.add", to, &copy).await?;
            // Or a failure that has had its incident would get another.
            let inherit = "
                INSERT INTO latest_observations
                SELECT $2, checkout_id, observation, seen_at, NULL, is_mainline, has_passed, has_raised
                FROM latest_observations WHERE check_id = $1";
            self.db.run(inherit, &[&check.id, &copy.id]).await?;
        }
        Ok(())
    }

    /// It becomes the owner's own, and what it saw so far no longer counts.
    pub async fn change(&self, id: &str, change: CheckChange) -> ApiResult<AuditRow> {
        let old = stored::find(self.db, id).await?;
        if change.revision.is_some_and(|seen| seen != old.revision) {
            let error = format!("The check `{id}` has changed: it is at revision {}", old.revision);
            let hint = "Look at it again. Nothing was changed";
            return Err(ApiError::new(RefusalCode::StaleRevision, error, hint));
        }
        let unit = CheckedUnit::find_to_change(self.db, &old.unit).await?;
        let check = Check {
            revision: old.revision.saturating_add(1),
            purpose: change.purpose.unwrap_or(old.purpose),
            expect: checked(change.expect.unwrap_or_else(|| old.expect.clone()), false)?,
            automatic: false,
            muted: false,
            ..old
        };
        check_fit(&unit, &check, &stored::load(self.db, &[&unit.id]).await?)?;
        self.db.run("DELETE FROM latest_observations WHERE check_id = $1", &[&id]).await?;
        self.record("check.change", &unit, &check).await
    }

    pub async fn remove(&self, id: &str) -> ApiResult<AuditRow> {
        let check = stored::find(self.db, id).await?;
        let unit = CheckedUnit::find_to_change(self.db, &check.unit).await?;
        if unit.predicates.checks().any(|number| number == check.number) {
            let error = format!("A condition of `{}` depends on this check", unit.id);
            return Err(ApiError::new(RefusalCode::Conflict, error, "Change that condition first"));
        }
        self.db.run("DELETE FROM checks WHERE id = $1", &[&id]).await?;
        generation::advance(self.db, unit.scope).await?;
        chain::append(self.db, self.actor, "check.remove", id, &json!({ "unit": unit.id })).await
    }

    async fn record(
        &self,
        operation: &str,
        unit: &CheckedUnit,
        check: &Check,
    ) -> ApiResult<AuditRow> {
        let save = "
            INSERT INTO checks VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id) DO UPDATE
            SET (revision, purpose, expect, is_automatic, is_muted, decided_by) = ($4, $5, $6, $7, $8, $9)";
        let params: &[&dyn Param] = &[
            &check.id,
            &check.unit,
            &i64::from(check.number),
            &i64::from(check.revision),
            &check.purpose.to_string(),
            &Json(&check.expect),
            &check.automatic,
            &check.muted,
            &self.actor,
        ];
        self.db.run(save, params).await?;
        generation::advance(self.db, unit.scope).await?;
        chain::append(self.db, self.actor, operation, &check.id, &stored::audit_details(check))
            .await
    }
}

fn check_fit(unit: &CheckedUnit, check: &Check, others: &[Check]) -> ApiResult<()> {
    let is_criterion = |check: &Check| check.purpose == CheckPurpose::Completion;
    let others = || others.iter().filter(|other| other.id != check.id);
    let (field, cause, hint) = if is_criterion(check) && unit.kind != UnitKind::Commitment {
        ("purpose", "only a commitment is completed".to_owned(), "Choose another purpose")
    } else if check.purpose == CheckPurpose::Grounds && unit.scope.is_none() {
        let hint = "Use `applicability`, which leaves it out only where the check fails";
        ("purpose", "no one project can disprove what holds for all".to_owned(), hint)
    } else if others().any(|other| (other.purpose, &other.expect) == (check.purpose, &check.expect))
    {
        ("expect", format!("`{}` has that check already", unit.id), "Leave it as it is")
    } else if others().filter(|other| is_criterion(other) == is_criterion(check)).count()
        >= MAX_CHECKS
    {
        (
            "purpose",
            format!("`{}` has {MAX_CHECKS} such checks, which is the most", unit.id),
            "Remove one first",
        )
    } else {
        return Ok(());
    };
    Err(ApiError::invalid_check(field, cause).with_hint(hint))
}
