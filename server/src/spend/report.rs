//! What has been spent, and which machines can spend.

use std::iter::successors;

use axum::Json;
use axum::extract::State;
use hangar_api::spend::{
    CallFamily, DaySpend, FamilySpend, HISTORY_DAYS, ModelMachine, ModelSpend, Spend,
};
use jiff::Timestamp;
use strum::VariantArray;
use tokio_postgres::Row;

use super::ledger::IS_COUNTED;
use super::settings::Settings;
use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::machines::worker::{CAN_CALL_MODEL, IS_ONLINE};

/// Read today's use of each cap, and 30 days of calls
#[utoipa::path(get, path = "/api/spend", tag = "models", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = Spend)))]
pub async fn get_spend(_: Reader, State(server): State<Server>) -> ApiResult<Json<Spend>> {
    read(&server.database.connection().await?).await.map(Json)
}

pub(super) async fn read(db: &impl Sql) -> ApiResult<Spend> {
    let settings = Settings::load(db).await?;
    let today = settings.today();
    let mut dates =
        Vec::from_iter(successors(Some(today), |day| day.yesterday().ok()).take(HISTORY_DAYS));
    dates.reverse();
    let starts: Vec<_> =
        dates.iter().map(|day| settings.start_of(*day)).collect::<ApiResult<_>>()?;
    let by_day = format!(
        "SELECT width_bucket(reserved_at, $1)::bigint AS day, family, count(*) AS calls FROM model_calls
         WHERE reserved_at >= ($1)[1] AND {IS_COUNTED} GROUP BY 1, 2"
    );
    let (mut days, mut used) =
        (Vec::from_iter(dates.iter().map(|&date| DaySpend { date, calls: 0 })), Vec::new());
    for row in db.rows(&by_day, &[&starts]).await? {
        let (number, calls) = (row.count("day")? as usize, row.count("calls")?);
        if let Some(day) = days.get_mut(number.wrapping_sub(1)) {
            day.calls += calls;
            if day.date == today {
                used.push((row.try_get::<_, String>("family")?, calls));
            }
        }
    }
    let families = CallFamily::VARIANTS.iter().map(|&family| {
        let (cap, set_by) = settings.cap(family);
        let used = used.iter().find(|(word, _)| *word == family.to_string()).map_or(0, |it| it.1);
        FamilySpend { family, used, cap, set_by, own_cap: settings.own_cap(family) }
    });
    Ok(Spend {
        paused: settings.is_paused,
        time_zone: settings.zone.iana_name().unwrap_or("UTC").to_owned(),
        resets_at: settings.next_day_at()?,
        families: families.collect(),
        days,
        models: models(db, &settings, starts.first().copied().unwrap_or(settings.now)).await?,
        machines: machines(db).await?,
    })
}

async fn models(
    db: &impl Sql,
    settings: &Settings,
    since: Timestamp,
) -> ApiResult<Vec<ModelSpend>> {
    let totals = format!(
        "SELECT model, count(*) AS calls, count(*) FILTER (WHERE NOT is_metered) AS unmetered,
                (sum(input_tokens) FILTER (WHERE is_metered))::bigint AS input,
                (sum(output_tokens) FILTER (WHERE is_metered))::bigint AS output
         FROM model_calls, LATERAL (SELECT input_tokens + output_tokens IS NOT NULL AS is_metered) AS own
         WHERE reserved_at >= $1 AND {IS_COUNTED} GROUP BY model ORDER BY calls DESC, model"
    );
    let total = |row: &Row| {
        let tokens =
            |column| row.try_get::<_, Option<i64>>(column).map(|it| it.map(i64::unsigned_abs));
        let (model, input_tokens, output_tokens): (String, _, _) =
            (row.try_get("model")?, tokens("input")?, tokens("output")?);
        let rate = settings.rates.get(&model).copied();
        let cost = rate.zip(input_tokens.zip(output_tokens));
        Ok(ModelSpend {
            model,
            calls: row.count("calls")?,
            unmetered: row.count("unmetered")?,
            input_tokens,
            output_tokens,
            rate,
            cost: cost.map(|(rate, (input, output))| {
                (input as f64 * rate.input + output as f64 * rate.output) / 1e6
            }),
        })
    };
    db.rows(&totals, &[&since]).await?.iter().map(total).collect()
}

/// Those that can call a model, by name.
pub async fn machines(db: &impl Sql) -> ApiResult<Vec<ModelMachine>> {
    let select = format!(
        "SELECT name, {IS_ONLINE} AS is_online, model FROM machines JOIN workers ON machine_id = id
         WHERE retired_at IS NULL AND {CAN_CALL_MODEL} ORDER BY name"
    );
    let machine = |row: &Row| {
        Ok(ModelMachine {
            name: row.try_get("name")?,
            online: row.try_get("is_online")?,
            connected: row.json("model")?,
        })
    };
    db.rows(&select, &[]).await?.iter().map(machine).collect()
}
