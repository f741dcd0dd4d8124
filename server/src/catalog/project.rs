//! One project's page.

use axum::Json;
use axum::extract::State;
use deadpool_postgres::Object;
use hangar_api::projects::{Project, ProjectCheckout, Snapshot};
use hangar_catalog::activity::{self, WEEKS_IN_A_YEAR};
use hangar_catalog::second_copy::{self, Holdings};
use hangar_catalog::{risk, state};
use jiff::Timestamp;
use tokio_postgres::IsolationLevel;

use super::holdings;
use super::slugs::{self, Listed};
use super::stored::{StoredCheckout, StoredProject};
use crate::access::Reader;
use crate::database::plans;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Path;
use crate::{Server, dependencies, descriptions};

/// Read a project
///
/// A merged project's slug gives the project that it is now part of. An excluded one is not found,
/// and the refusal says so.
#[utoipa::path(get, path = "/api/projects/{slug}", tag = "catalog", security(("token" = ["operator", "viewer"])),
    params(("slug" = String, Path)), responses((status = OK, body = Project)))]
pub async fn get_project(
    _: Reader,
    State(server): State<Server>,
    Path(slug): Path<String>,
) -> ApiResult<Json<Project>> {
    plans::keeping(page(&mut server.database.connection().await?, &slug)).await.map(Json)
}

pub async fn page(db: &mut Object, slug: &str) -> ApiResult<Project> {
    // One view for all the queries, so that a merge cannot take the checkouts in between.
    let db = db.build_transaction().isolation_level(IsolationLevel::RepeatableRead).start().await?;
    let Listed { project_id, live_checkout_id, touched_at } = slugs::find(&db, slug).await?;
    let project = StoredProject::load(&db, project_id, Some(live_checkout_id)).await?;
    let (icon, live_id, now) = (project.icon_address(), project.live().id, Timestamp::now());
    let StoredProject { slug, added_at, shown, checkouts, corrections, marks, packages, .. } =
        project;
    let unpushed = checkouts.iter().filter(|checkout| second_copy::is_wanted(&checkout.facts));
    let unpushed = unpushed.map(|checkout| checkout.id).collect();
    let (holdings, dependencies, model_descriptions, history) = tokio::try_join!(
        holdings::load(&db, &unpushed),
        dependencies::count(&db, live_id, &shown.manifests),
        descriptions::of_project(&db, project_id),
        history(&db, live_id),
    )?;
    let weeks = shown.git.as_ref().and_then(|git| git.activity.as_ref());
    Ok(Project {
        slug,
        icon,
        touched_at,
        added_at,
        corrections,
        packages,
        favourite: marks.favourite,
        hidden: marks.hidden,
        state: state::state(&shown, now),
        activity: weeks.and_then(|weeks| activity::up_to(weeks, now, WEEKS_IN_A_YEAR)),
        dependencies,
        model_descriptions,
        history,
        checkouts: checkouts
            .into_iter()
            .map(|checkout| project_checkout(checkout, live_id, &holdings))
            .collect(),
        name: shown.name,
        description: shown.description,
        description_file: shown.description_file,
        summary: shown.summary,
        languages: shown.languages,
        technologies: shown.technologies,
        categories: shown.categories,
        runbook: shown.runbook,
        targets: shown.targets,
        links: shown.links,
        manifests: shown.manifests,
        health: shown.health,
        origin: shown.origin,
    })
}

fn project_checkout(stored: StoredCheckout, live_id: i64, holdings: &Holdings) -> ProjectCheckout {
    let StoredCheckout { id, machine, os, scanned_at, missing_since, copy_of, facts, .. } = stored;
    let second_copy = holdings.second_copy(&machine, &facts);
    ProjectCheckout {
        id,
        machine,
        os,
        path: facts.path,
        live: id == live_id,
        scanned_at,
        missing_since,
        copy_of,
        files: facts.files,
        unpushed_branches: facts
            .git
            .as_ref()
            .map(|git| risk::answered_for(git).unpushed_branches)
            .unwrap_or_default(),
        second_copy,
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
                health: row.try_get::<_, Option<i16>>("health")?.map(|score| score as u8),
                commits: row.optional_count("commits")?,
                unpushed: row.optional_count("unpushed")?,
                uncommitted: row.optional_count("uncommitted")?,
                untracked: row.optional_count("untracked")?,
            })
        })
        .collect()
}
