//! Descriptions that a model writes: asking a machine for one, briefing it, and keeping its answer.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use hangar_api::descriptions::{
    DescriptionRequest, Dossier, ModelDescription, NewDescription, WritingLanguage,
};
use hangar_api::jobs::{Job, Task};
use hangar_api::refusal::RefusalCode;
use hangar_api::scan::MAX_DESCRIPTION_CHARS;
use hangar_catalog::text::{one_line, shorten};
use tokio_postgres::Row;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::access::Operator;
use crate::catalog::slugs::{self, Listed};
use crate::catalog::stored::StoredProject;
use crate::changes::Changed;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::jobs::create::{Order, enqueue};
use crate::{Server, jobs, machines, spend};

const MOST_NAMED: usize = 20;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(request_description, remove_descriptions))
}

/// Have a model describe a project
///
/// The job makes no call if nothing that the model would read has changed.
#[utoipa::path(post, path = "/api/projects/{slug}/descriptions", tag = "models", security(("token" = ["operator"])),
    params(("slug" = String, Path)), request_body = DescriptionRequest, responses((status = CREATED, body = Job)))]
async fn request_description(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
    Body(DescriptionRequest { language, force, machine }): Body<DescriptionRequest>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<Job>)> {
    let mut connection = server.database.connection().await?;
    jobs::end_overdue(&server, &connection).await?;
    let db = connection.transaction().await?;
    let Listed { project_id, live_checkout_id, .. } = slugs::find(&db, &slug).await?;
    let project = StoredProject::load(&db, project_id, Some(live_checkout_id)).await?;
    let place_on = |name: &str| {
        project.checkouts.iter().position(|it| it.machine == name && it.missing_since.is_none())
    };
    let able = spend::report::machines(&db).await?;
    let able = able
        .iter()
        .filter(|it| machine.as_ref().is_none_or(|name| it.name.eq_ignore_ascii_case(name)));
    let chosen = able.min_by_key(|it| (!it.online, place_on(&it.name).unwrap_or(usize::MAX)));
    let chosen = chosen.ok_or_else(|| {
        let place = machine.as_ref().map_or("any machine".to_owned(), |name| format!("`{}`", one_line(name)));
        ApiError::new(
            RefusalCode::NoModel,
            format!("No model is connected on {place}"),
            "Run `hangar ai connect PROVIDER` on a machine whose worker runs. `hangar ai` lists the providers",
        )
    })?;
    let task = &Task::Describe { project: project.slug.clone(), language, force };
    let machine_id = machines::find(&db, &chosen.name).await?;
    let checkout = place_on(&chosen.name).map(|at| project.checkouts[at].id);
    let id = enqueue(&db, &Order::new(task, machine_id, checkout)).await?;
    db.commit().await?;
    Ok((
        StatusCode::CREATED,
        Extension(Changed::Machines),
        Json(jobs::read::load(&connection, id).await?),
    ))
}

/// Remove what models wrote of a project
#[utoipa::path(delete, path = "/api/projects/{slug}/descriptions", tag = "models", security(("token" = ["operator"])),
    params(("slug" = String, Path)), responses((status = NO_CONTENT)))]
async fn remove_descriptions(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
) -> ApiResult<StatusCode> {
    let db = server.database.connection().await?;
    let project_id = slugs::find(&db, &slug).await?.project_id;
    db.run("DELETE FROM model_descriptions WHERE project_id = $1", &[&project_id]).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// None once it is excluded, or gone.
async fn still_listed(db: &impl Sql, slug: &str) -> ApiResult<Option<Listed>> {
    match slugs::find(db, slug).await {
        Err(ApiError(refusal)) if refusal.code == RefusalCode::NotFound => Ok(None),
        found => found.map(Some),
    }
}

/// It holds nothing that changes with each commit, or no description would last.
pub async fn dossier(
    db: &impl Sql,
    slug: &str,
    language: WritingLanguage,
) -> ApiResult<Option<Dossier>> {
    let Some(Listed { project_id, live_checkout_id, .. }) = still_listed(db, slug).await? else {
        return Ok(None);
    };
    let shown = StoredProject::load(db, project_id, Some(live_checkout_id)).await?.shown;
    let listed = |mut names: Vec<&str>| {
        names.truncate(MOST_NAMED);
        names.sort_unstable();
        names.join(", ")
    };
    let facts = [
        ("Name", shown.name.clone()),
        ("Says of itself", shown.description.clone().unwrap_or_default()),
        ("Languages", listed(shown.languages.iter().map(|it| &*it.name).collect())),
        ("Technologies", listed(shown.technologies.iter().map(|it| &*it.name).collect())),
    ];
    let facts = facts.iter().filter(|(_, value)| !value.is_empty());
    let answered = "SELECT (SELECT input_hash FROM model_descriptions WHERE project_id = $1 AND language = $2)";
    Ok(Some(Dossier {
        facts: facts.map(|(name, value)| format!("{name}: {value}\n")).collect(),
        answered: db.value(answered, &[&project_id, &language.to_string()]).await?,
    }))
}

/// In the transaction that ends the job.
pub async fn keep(db: &impl Sql, job: i64, written: &NewDescription) -> ApiResult<()> {
    let asked = db.row("SELECT task FROM jobs WHERE id = $1", &[&job]).await?;
    let Some(Task::Describe { project, language, .. }) =
        asked.map(|row| row.json("task")).transpose()?
    else {
        return Ok(());
    };
    let Some(Listed { project_id, .. }) = still_listed(db, &project).await? else { return Ok(()) };
    let [text, model, hash] = [&written.text, &written.model, &written.input_hash]
        .map(|it| shorten(&one_line(it), MAX_DESCRIPTION_CHARS));
    let keep = "
        INSERT INTO model_descriptions VALUES ($1, $2, $3, $4, $5) ON CONFLICT (project_id, language)
        DO UPDATE SET (body, model, input_hash, written_at) = ($3, $4, $5, now())";
    db.run(keep, &[&project_id, &language.to_string(), &text, &model, &hash]).await?;
    Ok(())
}

/// Newest first.
pub async fn of_project(db: &impl Sql, project_id: i64) -> ApiResult<Vec<ModelDescription>> {
    let select = "SELECT * FROM model_descriptions WHERE project_id = $1 ORDER BY written_at DESC";
    let description = |row: &Row| {
        Ok(ModelDescription {
            language: row.word("language")?,
            text: row.try_get("body")?,
            model: row.try_get("model")?,
            written_at: row.try_get("written_at")?,
        })
    };
    db.rows(select, &[&project_id]).await?.iter().map(description).collect()
}
