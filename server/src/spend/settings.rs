//! Caps, rates, the pause, and where the owner's day begins.

use std::collections::BTreeMap;
use std::env;

use axum::Json;
use axum::extract::State;
use hangar_api::jobs::JobFailureCode;
use hangar_api::spend::{CallFamily, CapSource, MAX_CAP, Rate, Spend, SpendChange};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::json;
use tokio_postgres::types::Json as Jsonb;

use super::report;
use crate::access::Approver;
use crate::audit::chain;
use crate::database::sql::{Columns, Lock, Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::notifications::daily::zone;
use crate::{Server, audit, studies};

pub const MAX_NAME_CHARS: usize = 200;
const MAX_RATE: f64 = 1e9;

pub struct Settings {
    pub is_paused: bool,
    pub zone: TimeZone,
    pub caps: BTreeMap<String, u32>,
    pub rates: BTreeMap<String, Rate>,
    /// By the database's clock, which every replica shares.
    pub now: Timestamp,
}

impl Settings {
    pub async fn load(db: &impl Sql) -> ApiResult<Self> {
        let row = db.row("SELECT *, clock_timestamp() AS now FROM spend_settings", &[]).await?;
        let row = row.ok_or_else(|| ApiError::internal("`spend_settings` has no row"))?;
        Ok(Self {
            is_paused: row.try_get("is_paused")?,
            zone: row
                .try_get::<_, Option<&str>>("time_zone")?
                .and_then(zone)
                .unwrap_or(TimeZone::UTC),
            caps: row.json("caps")?,
            rates: row.json("rates")?,
            now: row.try_get("now")?,
        })
    }

    pub fn own_cap(&self, family: CallFamily) -> Option<u32> {
        self.caps.get(&family.to_string()).copied()
    }

    pub fn cap(&self, family: CallFamily) -> (u32, CapSource) {
        let set = env::var(family.variable()).ok().filter(|it| !it.trim().is_empty());
        match (set, self.own_cap(family)) {
            _ if self.is_paused => (0, CapSource::Pause),
            // A mistyped limit must not become a higher one.
            (Some(set), _) => {
                (set.trim().parse().unwrap_or(0).min(MAX_CAP), CapSource::Environment)
            }
            (_, Some(own)) => (own, CapSource::Owner),
            _ => (family.factory_cap(), CapSource::Factory),
        }
    }

    pub fn today(&self) -> Date {
        self.now.to_zoned_datetime(self.zone.clone()).date()
    }

    pub fn next_day_at(&self) -> ApiResult<Timestamp> {
        self.start_of(
            self.today().tomorrow().map_err(|_| ApiError::internal("a day is out of range"))?,
        )
    }

    pub fn start_of(&self, day: Date) -> ApiResult<Timestamp> {
        let start = day.at(0, 0, 0, 0).to_zoned_datetime(self.zone.clone());
        Ok(start.map_err(|_| ApiError::internal("a day is out of range"))?.timestamp())
    }
}

/// Change caps, rates, the pause or the time zone
#[utoipa::path(patch, path = "/api/spend", tag = "models", security(("token" = ["operator"])),
    request_body = SpendChange, responses((status = OK, body = Spend)))]
pub async fn change_spend(
    Approver(actor): Approver,
    State(server): State<Server>,
    Body(change): Body<SpendChange>,
) -> ApiResult<Json<Spend>> {
    check(&change)?;
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Spend).await?;
    let update = "
        UPDATE spend_settings SET is_paused = coalesce($1, is_paused), time_zone = coalesce($2, time_zone),
                                  caps = jsonb_strip_nulls(caps || $3), rates = jsonb_strip_nulls(rates || $4)";
    let values: &[&dyn Param] =
        &[&change.paused, &change.time_zone, &Jsonb(&change.caps), &Jsonb(&change.rates)];
    db.run(update, values).await?;
    // As text, because the log's hash must survive the database's way of writing a fraction.
    let written = |rate: &Rate| format!("{} / {}", rate.input, rate.output);
    let rates = BTreeMap::from_iter(
        change.rates.iter().map(|(model, rate)| (model, rate.as_ref().map(written))),
    );
    let details = json!({ "paused": change.paused, "time_zone": change.time_zone, "caps": change.caps, "rates": rates });
    let row = chain::append(&db, &actor, "spend.change", "spend", &details).await?;
    db.commit().await?;
    audit::anchor(&server, &mut connection, &row).await;
    studies::wake(&connection, None, JobFailureCode::CapReached).await?;
    report::read(&connection).await.map(Json)
}

fn check(SpendChange { time_zone, caps, rates, .. }: &SpendChange) -> ApiResult<()> {
    let is_price = |price: f64| (0.0..=MAX_RATE).contains(&price);
    let (field, cause) = if time_zone.as_deref().is_some_and(|name| zone(name).is_none()) {
        ("time_zone", "it takes a name such as Europe/Madrid")
    } else if caps.keys().any(|family| family.parse::<CallFamily>().is_err()) {
        ("caps", "no family has that name")
    } else if caps.values().flatten().any(|cap| *cap > MAX_CAP) {
        ("caps", "a cap is from 0 to 100,000")
    } else if rates.keys().any(|model| !(1..=MAX_NAME_CHARS).contains(&model.chars().count())) {
        ("rates", "a model's name has 1 to 200 characters")
    } else if rates.values().flatten().any(|rate| !is_price(rate.input) || !is_price(rate.output)) {
        ("rates", "a price is from 0 to a thousand million")
    } else {
        return Ok(());
    };
    Err(ApiError::invalid(field, cause))
}
