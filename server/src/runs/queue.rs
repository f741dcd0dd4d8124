//! Chooses each project's target version, and queues its run on its live checkout.

use std::collections::HashMap;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use deadpool_postgres::Object;
use hangar_api::dependencies::Ecosystem;
use hangar_api::jobs::Task;
use hangar_api::packages::CheckedDependency;
use hangar_api::refusal::RefusalCode;
use hangar_api::runs::{NewRuns, QueuedRuns, RunReport, RunVerdict, SkippedRun, Upgrade};
use hangar_catalog::upgrade::{self, LATEST, Skip};
use hangar_registry::Services;
use jiff::Timestamp;
use tokio_postgres::types::Json as Jsonb;

use super::{REPORT_FORMAT, read};
use crate::Server;
use crate::access::Operator;
use crate::catalog::slugs;
use crate::changes::Changed;
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::jobs::create::{Order, enqueue};
use crate::packages::{IS_SHOWN, dependencies};

/// For each checkout, beside the proposals that wait.
const MOST_KEPT: usize = 50;

struct Plan {
    slug: String,
    checkout: i64,
    upgrade: Option<Upgrade>,
    /// The use of the package that it starts from.
    used: Option<CheckedDependency>,
    skip: Option<Skip>,
}

/// Queue an upgrade, or a check of the build
///
/// A machine does one run at a time. A project with nothing to do is among `skipped`.
#[utoipa::path(post, path = "/api/runs", tag = "runs", security(("token" = ["operator"])),
    request_body = NewRuns, responses((status = CREATED, body = QueuedRuns)))]
pub async fn create_runs(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewRuns>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<QueuedRuns>)> {
    check(&wanted)?;
    let mut plans = plan(&server.database.connection().await?, &wanted).await?;
    hold_back_fresh(&server, &mut plans, wanted.force).await;
    let (mut db, mut ids, mut skipped) =
        (server.database.connection().await?, Vec::new(), Vec::new());
    for mut plan in plans {
        let Skip { verdict, detail } = match plan.skip.take() {
            Some(skip) => skip,
            None => match queue(&mut db, &plan, &wanted).await {
                Ok(id) => {
                    ids.push(id);
                    continue;
                }
                Err(ApiError(it))
                    if wanted.all && it.code != RefusalCode::Internal && !it.retryable =>
                {
                    Skip::because(RunVerdict::Fault, format!("{}. {}", it.error, it.hint))
                }
                Err(error) => return Err(error),
            },
        };
        skipped.push(SkippedRun { project: plan.slug, verdict, detail, upgrade: plan.upgrade });
    }
    let items = read::outlines(&db, ids).await?;
    Ok((StatusCode::CREATED, Extension(Changed::Machines), Json(QueuedRuns { items, skipped })))
}

fn check(wanted: &NewRuns) -> ApiResult<()> {
    let is_version = |to: &String| to == LATEST || upgrade::is_plain_version(to);
    Err(match &wanted.package {
        _ if wanted.all == wanted.project.is_some() => {
            ApiError::invalid("project", "give it, or else `all`")
        }
        None if wanted.all || wanted.to.is_some() => {
            ApiError::invalid("package", "an upgrade needs one")
        }
        Some(name) if !upgrade::is_plain_name(name) => ApiError::invalid(
            "package",
            "no package of npm, pub, Cargo, Go or Python has such a name",
        ),
        _ if !wanted.to.as_ref().is_none_or(is_version) => {
            ApiError::invalid("to", "it takes one exact version, or `latest`")
        }
        _ => return Ok(()),
    })
}

async fn plan(db: &impl Sql, wanted: &NewRuns) -> ApiResult<Vec<Plan>> {
    let project = match &wanted.project {
        Some(slug) => Some(slugs::find(db, slug).await?.project_id),
        None => None,
    };
    let select = format!(
        "SELECT slug, live_checkout_id FROM listings
         WHERE project_id = $1 OR ($1 IS NULL AND {IS_SHOWN} AND live_checkout_id IN (
             SELECT checkout_id FROM dependencies WHERE package_id = ANY ($2))) ORDER BY slug"
    );
    let packages = packages_named(db, wanted).await?;
    let mut plans = Vec::new();
    for row in db.rows(&select, &[&project, &packages]).await? {
        let checkout = row.try_get("live_checkout_id")?;
        let mut plan =
            Plan { slug: row.try_get("slug")?, checkout, upgrade: None, used: None, skip: None };
        if wanted.package.is_some() {
            let uses = dependencies::uses_in(db, checkout, packages.clone()).await?;
            match upgrade::choose(&uses, wanted.to.as_deref()) {
                Ok(chosen) => {
                    let has_failed = !wanted.force && has_failed(db, checkout, &chosen).await?;
                    plan.skip = has_failed.then(|| RunVerdict::FailedEarlier.into());
                    plan.used = uses.into_iter().find(|it| it.dependency.version == chosen.from);
                    plan.upgrade = Some(chosen);
                }
                Err(skip) => plan.skip = Some(skip),
            }
        }
        plans.push(plan);
    }
    Ok(plans)
}

async fn packages_named(db: &impl Sql, wanted: &NewRuns) -> ApiResult<Vec<i32>> {
    let select = "
        SELECT array(SELECT id FROM packages WHERE coalesce(ecosystem = $2, true)
                     AND (name = $1 OR (ecosystem, name) = ('pypi', regexp_replace(lower($1), '[-_.]+', '-', 'g'))))";
    Ok(db.value(select, &[&wanted.package, &wanted.ecosystem.map(|it| it.to_string())]).await?)
}

async fn has_failed(db: &impl Sql, checkout: i64, upgrade: &Upgrade) -> ApiResult<bool> {
    let last = "
        SELECT coalesce((SELECT outline->>'verdict' = 'broken_by_upgrade' FROM runs JOIN jobs ON id = job_id
                         WHERE checkout_id = $1 AND outline->>'verdict' IS NOT NULL
                           AND (task #>> '{upgrade,name}', task #>> '{upgrade,to}') = ($2, $3)
                         ORDER BY id DESC LIMIT 1), false)";
    Ok(db.value(last, &[&checkout, &upgrade.name, &upgrade.to]).await?)
}

/// It holds no connection while it asks the registries.
async fn hold_back_fresh(server: &Server, plans: &mut [Plan], is_forced: bool) {
    let services = Services::new(&server.lookups);
    let mut known: HashMap<(Ecosystem, String), bool> = HashMap::new();
    for Plan { upgrade, used, skip, .. } in plans.iter_mut().filter(|plan| plan.skip.is_none()) {
        let is_public = used.as_ref().is_some_and(|it| !it.dependency.private);
        let Some(upgrade) = upgrade.as_mut().filter(|_| is_public) else { continue };
        let key = (upgrade.ecosystem, upgrade.to.clone());
        upgrade.is_fresh = match known.get(&key) {
            Some(is_fresh) => *is_fresh,
            None => {
                let published =
                    services.published(upgrade.ecosystem, &upgrade.name, &upgrade.to).await;
                *known.entry(key).or_insert(upgrade::is_fresh(published, Timestamp::now()))
            }
        };
        *skip = upgrade::is_held_back(upgrade, is_forced).then(|| RunVerdict::TooFresh.into());
    }
}

/// The same run that is queued already is not queued again.
async fn queue(connection: &mut Object, plan: &Plan, wanted: &NewRuns) -> ApiResult<i64> {
    let db = connection.transaction().await?;
    let machine_id =
        db.value("SELECT machine_id FROM checkouts WHERE id = $1", &[&plan.checkout]).await?;
    let task = &Task::Run { upgrade: plan.upgrade.clone(), isolation: wanted.isolation };
    let id = enqueue(&db, &Order::new(task, machine_id, Some(plan.checkout))).await?;
    let report = RunReport {
        isolation_asked: wanted.isolation.level,
        upgrade: plan.upgrade.clone(),
        ..RunReport::default()
    };
    let used = plan.used.as_ref().map(|it| &it.dependency);
    let insert = format!(
        "WITH old AS (
             DELETE FROM jobs WHERE finished_at IS NOT NULL AND id IN (
                 SELECT job_id FROM run_standings WHERE checkout_id = $7 AND proposal IS DISTINCT FROM 'waiting'
                 ORDER BY job_id DESC OFFSET {MOST_KEPT} - 1))
         INSERT INTO runs (job_id, package_id, version, requirement, report_format, outline, report)
         VALUES ($1, (SELECT id FROM packages WHERE (ecosystem, name) = ($2, $3)), coalesce($4, ''), $5, {REPORT_FORMAT}, $6, $6)
         ON CONFLICT DO NOTHING"
    );
    let params: &[&dyn Param] = &[
        &id,
        &used.map(|it| it.ecosystem.to_string()),
        &used.map(|it| it.name.clone()),
        &used.and_then(|it| it.version.clone()),
        &used.and_then(|it| it.constraint.clone()),
        &Jsonb(report),
        &plan.checkout,
    ];
    db.run(&insert, params).await?;
    db.commit().await?;
    Ok(id)
}
