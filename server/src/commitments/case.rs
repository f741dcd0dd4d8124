//! A task's case: what was asked, decided, declared and checked. It is never stored.

use axum::Json;
use axum::extract::State;
use hangar_api::commitments::{Case, Declared};
use hangar_api::contract::Road;
use hangar_api::decisions::Decision;
use hangar_api::tasks::ProjectTask;
use hangar_memory::likeness;
use hangar_memory::select::Request;
use hangar_memory::unit::Unit;

use super::stored;
use crate::access::Reader;
use crate::authorship::Family;
use crate::catalog::slugs;
use crate::database::sql::{Conditions, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Path;
use crate::{Server, decisions, journal, tasks};

const MOST_DECISIONS: usize = 50;
const MOST_ENTRIES: usize = 50;

/// Read a task's case
#[utoipa::path(get, path = "/api/tasks/{id}/case", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = Case)))]
pub async fn get_case(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<Case>> {
    let db = server.database.connection().await?;
    of_task(&db, tasks::find(&db, &id, None).await?.task).await.map(Json)
}

pub async fn of_task(db: &impl Sql, task: ProjectTask) -> ApiResult<Case> {
    let family = Family::of(db, slugs::follow(db, &task.project.slug).await?).await?;
    let mut linked = Conditions::default();
    linked.add_if("task_id = ?", Some(task.id.clone()));
    linked.add("state NOT IN ('withdrawn', 'purged')");

    let mut written = Family::conditions(Some(&family), "journal");
    let about = "
        EXISTS (SELECT FROM tasks WHERE tasks.id = ? AND journal.at >= tasks.created_at AND (
            strpos(concat(summary, details), tasks.id) > 0
            OR (holder_id = agent_id AND journal.at >= coalesce(claimed_at, tasks.created_at)
                AND journal.at <= CASE WHEN state = 'in_progress' THEN held_at + interval '1 day' ELSE changed_at END)))";
    written.add_if(about, Some(task.id.clone()));
    Ok(Case {
        decided: decided(db, &family, &task).await?,
        declared: Declared {
            entries: journal::newest(db, written, None, MOST_ENTRIES).await?,
            result: task.result.clone().filter(|_| task.holder.is_some()),
        },
        checked: stored::load(db, &linked).await?,
        asked: task,
    })
}

async fn decided(db: &impl Sql, family: &Family, task: &ProjectTask) -> ApiResult<Vec<Decision>> {
    let words = format!("{} {}", task.title, task.description.as_deref().unwrap_or_default());
    let sieve = Request { road: Road::Mcp, files: &[], task: &words, offered: &[] }.sieve();
    let newest = decisions::newest_ids(db, family, MOST_DECISIONS).await?;
    let found = decisions::active(db, family, sieve, newest).await?;
    let (decisions, units): (Vec<_>, Vec<_>) =
        found.into_iter().filter_map(|it| Unit::of_decision(&it).map(|unit| (it, unit))).unzip();
    let likenesses = likeness::measure(&words, units.iter().map(Unit::words), units.len());
    let mut ranked: Vec<_> = decisions.into_iter().zip(likenesses).collect();
    ranked.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
    Ok(ranked.into_iter().map(|(decision, _)| decision).take(MOST_DECISIONS).collect())
}
