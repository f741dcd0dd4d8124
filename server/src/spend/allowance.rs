//! What is left of a family's calls today. It binds only under `Lock::Spend`.

use hangar_api::refusal::RefusalCode;
use hangar_api::spend::{CallFamily, CapSource};

use super::Settings;
use super::ledger::IS_COUNTED;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};

pub struct Allowance {
    family: CallFamily,
    cap: u32,
    set_by: CapSource,
    pub left: u32,
    is_share_spent: bool,
}

impl Allowance {
    /// `share_scope` is set for work that no one asked for.
    pub async fn of(
        db: &impl Sql,
        settings: &Settings,
        family: CallFamily,
        share_scope: Option<i64>,
    ) -> ApiResult<Self> {
        let count = format!(
            "SELECT count(*) AS used, count(share_scope) AS automatic, count(*) FILTER (WHERE share_scope = $3) AS in_scope
             FROM model_calls WHERE family = $1 AND reserved_at >= $2 AND {IS_COUNTED}"
        );
        let today = settings.start_of(settings.today())?;
        let row = db.one(&count, &[&family.to_string(), &today, &share_scope]).await?;
        let (cap, set_by) = settings.cap(family);
        let (automatic, in_scope) = (row.count("automatic")?, row.count("in_scope")?);
        let share = share_scope.and(family.automatic_share(cap));
        let is_share_spent = share.is_some_and(|(all, each)| automatic >= all || in_scope >= each);
        Ok(Self {
            family,
            cap,
            set_by,
            left: cap.saturating_sub(row.count("used")?),
            is_share_spent,
        })
    }

    /// One call, and room for those that are to follow it.
    pub fn admit(&self, following: u32) -> ApiResult<()> {
        let Self { family, cap, set_by, left, is_share_spent } = *self;
        let error = match (set_by, cap, left) {
            (CapSource::Pause, ..) => "Calls to models are paused".to_owned(),
            (_, 0, _) => format!("`{family}` calls are switched off"),
            (.., 0) => format!("Today's cap on `{family}` calls, {cap}, is reached"),
            _ if left <= following => {
                format!(
                    "It takes {} `{family}` calls, and today's cap leaves {left}",
                    u64::from(following) + 1
                )
            }
            _ if is_share_spent => {
                let error = format!(
                    "Work that no one asked for has had its share of today's `{family}` calls"
                );
                let hint = "It goes on tomorrow, or now with `hangar jobs retry ID`";
                return Err(ApiError::new(RefusalCode::CapReached, error, hint));
            }
            _ => return Ok(()),
        };
        let hint = match set_by {
            CapSource::Pause => "`hangar spend resume` allows them again".to_owned(),
            CapSource::Environment => format!("{} sets that on the server", family.variable()),
            CapSource::Owner | CapSource::Factory => {
                format!("`hangar spend cap {family} N` changes that")
            }
        };
        Err(ApiError::new(RefusalCode::CapReached, error, hint))
    }
}
