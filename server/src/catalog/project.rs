//! One project's page.

use axum::Json;
use axum::extract::State;
use hangar_api::projects::{Project, ProjectCheckout, Snapshot};
use hangar_api::refusal::RefusalCode;
use hangar_catalog::activity::{self, WEEKS_IN_A_YEAR};
use hangar_catalog::state;
use jiff::Timestamp;

use super::checkouts::{self, StoredCheckout};
use super::icon;
use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;

/// Read a project
#[utoipa::path(get, path = "/api/projects/{slug}", tag = "catalog", security(("token" = ["operator", "viewer"])),
    params(("slug" = String, Path)), responses((status = OK, body = Project)))]
pub async fn get_project(
    _: Reader,
    State(server): State<Server>,
    Path(slug): Path<String>,
) -> ApiResult<Json<Project>> {
    let db = server.database.connection().await?;
    let query = "
        SELECT id, created_at, live_checkout_id, touched_at
        FROM projects JOIN listings ON project_id = id WHERE projects.slug = $1";
    let row = db.row(query, &[&slug]).await?.ok_or_else(|| no_such_project(&slug))?;
    let live_id: i64 = row.try_get("live_checkout_id")?;
    let mut checkouts = checkouts::of_project(&db, row.try_get("id")?).await?;
    checkouts.sort_by_key(|checkout| (checkout.id != live_id, !checkout.is_present()));
    let live = checkouts.first().ok_or_else(|| no_such_project(&slug))?;
    let now = Timestamp::now();
    let weeks = live.facts.git.as_ref().and_then(|git| git.activity.as_ref());
    Ok(Json(Project {
        name: live.facts.name.clone(),
        description: live.facts.description.clone(),
        description_file: live.facts.description_file.clone(),
        icon: icon::address(&slug, live),
        state: state::state(&live.facts, now),
        touched_at: row.try_get("touched_at")?,
        added_at: row.try_get("created_at")?,
        languages: live.facts.languages.clone(),
        activity: weeks.and_then(|weeks| activity::up_to(weeks, now, WEEKS_IN_A_YEAR)),
        history: history(&db, live_id).await?,
        checkouts: checkouts
            .into_iter()
            .map(|checkout| project_checkout(checkout, live_id))
            .collect(),
        slug,
    }))
}

fn no_such_project(slug: &str) -> ApiError {
    ApiError::new(
        RefusalCode::NotFound,
        format!("No project has the slug `{slug}`"),
        "`hangar list` shows them all",
    )
}

fn project_checkout(stored: StoredCheckout, live_id: i64) -> ProjectCheckout {
    let StoredCheckout { id, machine, os, scanned_at, missing_since, facts, .. } = stored;
    ProjectCheckout {
        id,
        machine,
        os,
        path: facts.path,
        live: id == live_id,
        scanned_at,
        missing_since,
        files: facts.files,
        git: facts.git,
        git_skipped: facts.git_skipped,
        backup: facts.backup,
        risks: facts.risks,
        problems: facts.problems,
    }
}

async fn history(db: &impl Sql, checkout_id: i64) -> ApiResult<Vec<Snapshot>> {
    let rows = db
        .rows("SELECT * FROM snapshots WHERE checkout_id = $1 ORDER BY id DESC", &[&checkout_id])
        .await?;
    rows.iter()
        .map(|row| {
            Ok(Snapshot {
                taken_at: row.try_get("taken_at")?,
                commits: row.optional_count("commits")?,
                unpushed: row.optional_count("unpushed")?,
                uncommitted: row.optional_count("uncommitted")?,
                untracked: row.optional_count("untracked")?,
            })
        })
        .collect()
}
