//! Has a model judge a screenshot against the criteria. The picture is kept only until then.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use base64::prelude::{BASE64_STANDARD, Engine};
use hangar_api::Page;
use hangar_api::critiques::{Critique, CritiqueQuery, Flaw, FlawChoice, Picture, ScreenshotQuery};
use hangar_api::refusal::RefusalCode;
use hangar_api::scan::IconType;
use hangar_api::studies::{Findings, KnownRule, StudyPurpose};
use hangar_api::tasks::MAX_TITLE_CHARS;
use hangar_catalog::text::{one_line, shorten};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use tokio_postgres::Row;
use tokio_postgres::types::Json as Jsonb;

use super::questions::grounds;
use crate::access::{Operator, OwnMachine, Reader};
use crate::audit::chain;
use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::catalog::{icon, slugs};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{OptionalBody, Path, Query};
use crate::http::paging::{Order, Paging};
use crate::studies::{self, Window};
use crate::{Server, tasks};

const MOST_WAITING: i64 = 20;
const FLAW_CHARS: usize = 500;
const NAME_CHARS: usize = 120;

#[derive(Debug, Serialize, Deserialize)]
struct StoredFlaw {
    text: String,
    criterion: String,
    task: Option<String>,
}

fn columns() -> String {
    format!(
        "critiques.id, critiques.name, findings, citations, model, job_id, at, {PROJECT_COLUMNS}"
    )
}

fn from() -> String {
    format!("critiques {}", authorship::join_project("critiques"))
}

async fn read(db: &impl Sql, row: &Row) -> ApiResult<Critique> {
    let cited = super::cited(db, &row.try_get("citations")?).await?;
    let flaw = |StoredFlaw { text, criterion, task }| {
        Some(Flaw { text, criterion: cited.iter().find(|it| it.id == criterion)?.clone(), task })
    };
    let findings: Option<Vec<StoredFlaw>> = row.optional_json("findings")?;
    Ok(Critique {
        id: row.try_get("id")?,
        project: authorship::project_name(row)?,
        name: row.try_get("name")?,
        findings: findings.map(|all| all.into_iter().filter_map(flaw).collect()),
        model: row.try_get("model")?,
        job: row.try_get("job_id")?,
        at: row.try_get("at")?,
    })
}

async fn find(db: &impl Sql, id: &str) -> ApiResult<Critique> {
    let select = format!(
        "SELECT {} FROM {} WHERE critiques.id = $1 AND NOT is_withdrawn",
        columns(),
        from()
    );
    let missing = || {
        ApiError::new(
            RefusalCode::NotFound,
            format!("No screenshot has the id `{id}`"),
            "`hangar twin critic` lists them",
        )
    };
    read(db, &db.row(&select, &[&id]).await?.ok_or_else(missing)?).await
}

/// List the screenshots that were judged or wait to be, newest first
#[utoipa::path(get, path = "/api/twin/critiques", tag = "twin", security(("token" = ["operator", "viewer"])),
    params(CritiqueQuery), responses((status = OK, body = Page<Critique>)))]
pub async fn list_critiques(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<CritiqueQuery>,
) -> ApiResult<Json<Page<Critique>>> {
    let order = Order::by("critiques", "-serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let (db, mut conditions) =
        (server.database.connection().await?, Family::conditions(None, "critiques"));
    conditions.add("NOT is_withdrawn");
    let total = db.count("critiques", &conditions).await?;
    let select = paging.select(&columns(), &from(), &mut conditions);
    let rows = db.rows(&select, &conditions.params()).await?;
    paging.page_by_lookup(&rows, total, |row| read(&db, row)).await.map(Json)
}

/// Read a screenshot's judgement
#[utoipa::path(get, path = "/api/twin/critiques/{id}", tag = "twin", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = Critique)))]
pub async fn get_critique(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<Critique>> {
    find(&server.database.connection().await?, &id).await.map(Json)
}

/// Have a screenshot judged
///
/// The body is a PNG, JPEG or WebP of at most 3.5 MB. Against the same criteria, it is judged once.
#[utoipa::path(post, path = "/api/twin/critiques", tag = "twin", security(("token" = ["operator"])),
    params(ScreenshotQuery), request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = Critique)))]
pub async fn judge_screenshot(
    _: Operator,
    State(server): State<Server>,
    Query(query): Query<ScreenshotQuery>,
    image: Result<Bytes, BytesRejection>,
) -> ApiResult<Json<Critique>> {
    let id = take(&server, query, image, false).await?;
    find(&server.database.connection().await?, &id).await.map(Json)
}

/// Offer a screenshot that was put into the machine's folder for them
///
/// Each picture is judged once, within the automatic share.
#[utoipa::path(post, path = "/api/worker/screenshots", tag = "worker", security(("token" = ["machine"])),
    params(ScreenshotQuery), request_body(content = String, content_type = "application/octet-stream"),
    responses((status = NO_CONTENT)))]
pub async fn offer_screenshot(
    _: OwnMachine,
    State(server): State<Server>,
    Query(query): Query<ScreenshotQuery>,
    image: Result<Bytes, BytesRejection>,
) -> ApiResult<StatusCode> {
    take(&server, query, image, true).await.map(|_| StatusCode::NO_CONTENT)
}

fn media_type(image: &[u8]) -> Option<&'static str> {
    let kind = icon::type_of(image)?;
    matches!(kind, IconType::Png | IconType::Jpeg | IconType::Webp).then(|| kind.into())
}

/// Returns the id of its judgement, which may be an earlier one.
async fn take(
    server: &Server,
    ScreenshotQuery { project, name }: ScreenshotQuery,
    image: Result<Bytes, BytesRejection>,
    is_background: bool,
) -> ApiResult<String> {
    let too_large = |_| {
        ApiError::new(
            RefusalCode::TooLarge,
            "The picture is over 3.5 MB, or did not arrive whole",
            "Crop it, or save it as a JPEG",
        )
    };
    let image = image.map_err(too_large)?.to_vec();
    media_type(&image).ok_or_else(|| {
        ApiError::invalid("body", "it is no PNG, JPEG or WebP").with_hint("Save it as one of those")
    })?;
    let hash = BASE64_STANDARD.encode(Sha256::digest(&image));
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let family = Family::of(&db, slugs::follow(&db, &project).await?).await?;
    let criteria = grounds(&db, Some(&family), StudyPurpose::Critique).await?;
    let criteria_hash = chain::digest(&json!(criteria));
    let earlier = "
        SELECT id FROM critiques WHERE hash = $1 AND ($4 OR (project_id = ANY ($2) AND criteria_hash = $3 AND NOT is_withdrawn
            AND (findings IS NOT NULL OR job_id IN (SELECT id FROM jobs WHERE finished_at IS NULL)))) LIMIT 1";
    if let Some(row) =
        db.row(earlier, &[&hash, &family.ids, &criteria_hash, &is_background]).await?
    {
        return Ok(row.try_get(0)?);
    }
    if criteria.is_empty() {
        let hint = "Teach one first, with `hangar twin teach TEXT`";
        return Err(ApiError::new(
            RefusalCode::Conflict,
            "This project has no criterion to judge by",
            hint,
        ));
    }
    let waiting = "SELECT count(*) FROM jobs JOIN studies ON job_id = id WHERE finished_at IS NULL AND purpose = 'critique'";
    if db.value::<i64>(waiting, &[]).await? >= MOST_WAITING {
        let error = format!("{MOST_WAITING} screenshots wait to be judged");
        return Err(ApiError::new(
            RefusalCode::QueueFull,
            error,
            "Wait, or cancel some with `hangar jobs`",
        ));
    }
    let reader = studies::require_reader(&db, StudyPurpose::Critique).await?;
    let (id, name) = (
        authorship::new_id('v')?,
        shorten(&one_line(name.as_deref().unwrap_or("screenshot")), NAME_CHARS),
    );
    let job = Window::of(Some(family.id), vec![id.clone()])
        .queue(&db, StudyPurpose::Critique, reader, is_background)
        .await?;
    let insert = "INSERT INTO critiques (id, project_id, name, hash, criteria_hash, image, job_id) VALUES ($1, $2, $3, $4, $5, $6, $7)";
    db.run(insert, &[&id, &family.id, &name, &hash, &criteria_hash, &image, &job]).await?;
    db.commit().await?;
    Ok(id)
}

/// Turn findings into tasks
#[utoipa::path(post, path = "/api/twin/critiques/{id}/tasks", tag = "twin", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<FlawChoice>, responses((status = OK, body = Critique)))]
pub async fn make_tasks(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(FlawChoice { finding }): OptionalBody<FlawChoice>,
) -> ApiResult<Json<Critique>> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let Critique { project, name, findings, .. } = find(&db, &id).await?;
    let (family, findings) = (
        Family::of(&db, slugs::follow(&db, &project.slug).await?).await?,
        findings.unwrap_or_default(),
    );
    if finding.is_some_and(|at| at as usize >= findings.len()) {
        return Err(ApiError::invalid(
            "finding",
            format!("there are {}, counted from 0", findings.len()),
        ));
    }
    let mut stored = Vec::new();
    for (at, Flaw { text, criterion, mut task }) in (0..).zip(findings) {
        if task.is_none() && finding.is_none_or(|it| it == at) {
            let description = format!(
                "{text}\n\nA model found this in the screenshot {name}, going by {}.",
                criterion.id
            );
            task = Some(
                tasks::add_within(
                    &db,
                    &family,
                    None,
                    &shorten(&text, MAX_TITLE_CHARS - 1),
                    Some(&description),
                )
                .await?,
            );
        }
        stored.push(StoredFlaw { text, criterion: criterion.id, task });
    }
    db.run(
        "UPDATE critiques SET findings = $2 WHERE id = $1 AND findings IS NOT NULL",
        &[&id, &Jsonb(&stored)],
    )
    .await?;
    db.commit().await?;
    find(&connection, &id).await.map(Json)
}

pub async fn picture(db: &impl Sql, id: &str) -> ApiResult<Option<Picture>> {
    let image: Option<Vec<u8>> =
        db.value("SELECT (SELECT image FROM critiques WHERE id = $1)", &[&id]).await?;
    Ok(image.and_then(|it| {
        Some(Picture { media_type: media_type(&it)?.into(), base64: BASE64_STANDARD.encode(it) })
    }))
}

/// Returns how many findings stand on a criterion that is still served.
pub async fn keep_findings(
    db: &impl Sql,
    id: &str,
    grounds: &[KnownRule],
    findings: &Findings,
) -> ApiResult<usize> {
    let flaws = findings.candidates.iter().filter_map(|it| {
        let criterion =
            it.cites.iter().find(|id| grounds.iter().any(|rule| rule.id == **id))?.clone();
        Some(StoredFlaw {
            text: authorship::line("text", &it.text, FLAW_CHARS).ok()?,
            criterion,
            task: None,
        })
    });
    let flaws = Vec::from_iter(flaws);
    let cited = Vec::from_iter(flaws.iter().map(|it| it.criterion.clone()));
    let keep = "UPDATE critiques SET (findings, citations, model, image) = ($2, $3, $4, NULL) WHERE id = $1";
    db.run(keep, &[&id, &Jsonb(&flaws), &cited, &findings.model]).await?;
    Ok(flaws.len())
}
