//! Agents' questions, drafted in shadow, and the owner's own in the Lab. Neither is ever evidence.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::{Object, Transaction};
use hangar_api::Page;
use hangar_api::questions::{Grade, MAX_QUESTION_CHARS, Question, QuestionQuery, Rehearsal};
use hangar_api::refusal::RefusalCode;
use hangar_api::studies::{Findings, KnownRule, StudyPurpose};
use hangar_memory::unit::Unit;
use tokio_postgres::Row;

use crate::access::{Operator, Reader};
use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path, Query};
use crate::http::paging::{Order, Paging};
use crate::studies::{self, Window};
use crate::{Server, criteria, decisions};

const MOST_WAITING: i64 = 20;
const MOST_DECISIONS: usize = 100;
const DRAFT_CHARS: usize = 500;

fn columns() -> String {
    format!(
        "questions.*, {PROJECT_COLUMNS}, agents.name AS agent_name, agents.machine AS agent_machine"
    )
}

fn from() -> String {
    format!(
        "questions {} LEFT JOIN agents ON agents.id = agent_id",
        authorship::join_project("questions")
    )
}

async fn read(db: &impl Sql, row: &Row) -> ApiResult<Question> {
    Ok(Question {
        id: row.try_get("id")?,
        text: row.try_get("text")?,
        project: row
            .try_get::<_, Option<i64>>("home_id")?
            .map(|_| authorship::project_name(row))
            .transpose()?,
        asked_by: authorship::agent(row, "agent")?,
        state: row.word("state")?,
        draft: row.try_get("draft")?,
        model: row.try_get("model")?,
        citations: super::cited(db, &row.try_get("citations")?).await?,
        agreed: row.try_get("is_agreed")?,
        job: row.try_get("job_id")?,
        at: row.try_get("at")?,
    })
}

async fn find(db: &impl Sql, id: &str) -> ApiResult<Json<Question>> {
    let select = format!(
        "SELECT {} FROM {} WHERE questions.id = $1 AND NOT is_withdrawn",
        columns(),
        from()
    );
    let missing = || {
        ApiError::new(
            RefusalCode::NotFound,
            format!("No question has the id `{id}`"),
            "`hangar twin questions` lists them",
        )
    };
    read(db, &db.row(&select, &[&id]).await?.ok_or_else(missing)?).await.map(Json)
}

/// List questions with their drafts, newest first
#[utoipa::path(get, path = "/api/twin/questions", tag = "twin", security(("token" = ["operator", "viewer"])),
    params(QuestionQuery), responses((status = OK, body = Page<Question>)))]
pub async fn list_questions(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<QuestionQuery>,
) -> ApiResult<Json<Page<Question>>> {
    let order = Order::by("questions", "-serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let (db, mut conditions) =
        (server.database.connection().await?, Family::conditions(None, "questions"));
    conditions
        .add_if("NOT is_withdrawn AND (agent_id IS NULL) = ?", Some(query.rehearsed == Some(true)));
    let total = db.count("questions", &conditions).await?;
    let select = paging.select(&columns(), &from(), &mut conditions);
    let rows = db.rows(&select, &conditions.params()).await?;
    paging.page_by_lookup(&rows, total, |row| read(&db, row)).await.map(Json)
}

/// Read a question
#[utoipa::path(get, path = "/api/twin/questions/{id}", tag = "twin", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = Question)))]
pub async fn get_question(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<Question>> {
    find(&server.database.connection().await?, &id).await
}

/// Rehearse a question against the criteria and the decisions
///
/// It takes one call, or none if there is nothing to answer from.
#[utoipa::path(post, path = "/api/twin/questions", tag = "twin", security(("token" = ["operator"])),
    request_body = Rehearsal, responses((status = CREATED, body = Question)))]
pub async fn rehearse(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<Rehearsal>,
) -> ApiResult<(StatusCode, Json<Question>)> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let family = Family::named(&db, wanted.project.as_deref()).await?;
    let reader = studies::require_reader(&db, StudyPurpose::Rehearse).await?;
    let id = insert(&db, family.as_ref(), None, &checked_text(&wanted.question)?).await?;
    queue(&db, &id, family.as_ref(), StudyPurpose::Rehearse, reader).await?;
    db.commit().await?;
    Ok((StatusCode::CREATED, find(&connection, &id).await?))
}

/// Say whether a draft is what you would have answered
#[utoipa::path(post, path = "/api/twin/questions/{id}/grade", tag = "twin", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Grade, responses((status = OK, body = Question)))]
pub async fn grade_draft(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<String>,
    Body(Grade { agreed }): Body<Grade>,
) -> ApiResult<Json<Question>> {
    let db = server.database.connection().await?;
    let grade = "UPDATE questions SET is_agreed = $2 WHERE id = $1 AND state = 'drafted' AND agent_id IS NOT NULL";
    let (is_graded, question) = (db.run(grade, &[&id, &agreed]).await? > 0, find(&db, &id).await?);
    let refused = || {
        ApiError::new(
            RefusalCode::Conflict,
            format!("`{id}` has no draft to grade"),
            "Only a draft for an agent is graded",
        )
    };
    is_graded.then_some(question).ok_or_else(refused)
}

/// Remove a question
///
/// It no longer counts in any figure.
#[utoipa::path(delete, path = "/api/twin/questions/{id}", tag = "twin", security(("token" = ["operator"])),
    params(("id" = String, Path)), responses((status = NO_CONTENT)))]
pub async fn dismiss_question(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<StatusCode> {
    let db = server.database.connection().await?;
    let Json(Question { job, .. }) = find(&db, &id).await?;
    crate::jobs::cancel(&db, &Vec::from_iter(job)).await?;
    db.run("DELETE FROM questions WHERE id = $1", &[&id]).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// As it is stored, and so as it is compared.
fn checked_text(typed: &str) -> ApiResult<String> {
    authorship::line("question", typed, MAX_QUESTION_CHARS)
}

async fn insert(
    db: &impl Sql,
    family: Option<&Family>,
    agent_id: Option<i64>,
    text: &str,
) -> ApiResult<String> {
    let id = authorship::new_id('q')?;
    let insert = "INSERT INTO questions (id, project_id, agent_id, text) VALUES ($1, $2, $3, $4)";
    db.run(insert, &[&id, &family.map(|it| it.id), &agent_id, &text]).await?;
    Ok(id)
}

/// An agent's. The same one is kept once while it waits.
pub async fn record(
    connection: &mut Object,
    family: &Family,
    agent_id: i64,
    typed: &str,
) -> ApiResult<()> {
    let text = checked_text(typed)?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let waiting = "
        SELECT count(*), count(*) FILTER (WHERE text = $2) FROM questions
        WHERE project_id = ANY ($1) AND state = 'waiting' AND agent_id IS NOT NULL AND NOT is_withdrawn";
    let counts = db.one(waiting, &[&family.ids, &text]).await?;
    if counts.try_get::<_, i64>(1)? > 0 {
        return Ok(());
    }
    if counts.try_get::<_, i64>(0)? >= MOST_WAITING {
        let error = format!("Not recorded: {MOST_WAITING} questions wait in this project");
        return Err(ApiError::new(RefusalCode::QueueFull, error, "Ask the owner directly"));
    }
    insert(&db, Some(family), Some(agent_id), &text).await?;
    queue_undrafted(&db).await?;
    Ok(db.commit().await?)
}

pub const UNQUEUED: &str =
    "questions WHERE state = 'waiting' AND job_id IS NULL AND NOT is_withdrawn";

/// Those that came while no machine had a model, too.
pub async fn queue_undrafted(db: &Transaction<'_>) -> ApiResult<()> {
    let Some(reader) = studies::any_reader(db, StudyPurpose::Ask).await? else { return Ok(()) };
    let home = "(SELECT coalesce(merged_into, id) FROM projects WHERE id = project_id)";
    for row in db.rows(&format!("SELECT id, {home} FROM {UNQUEUED} ORDER BY serial"), &[]).await? {
        let family = Family::of(db, row.try_get(1)?).await?;
        queue(db, row.try_get(0)?, Some(&family), StudyPurpose::Ask, reader).await?;
    }
    Ok(())
}

async fn queue(
    db: &Transaction<'_>,
    id: &str,
    family: Option<&Family>,
    purpose: StudyPurpose,
    reader: i64,
) -> ApiResult<()> {
    if grounds(db, family, purpose).await?.is_empty() {
        return Ok(db
            .run("UPDATE questions SET state = 'abstained' WHERE id = $1", &[&id])
            .await
            .map(drop)?);
    }
    let window = Window::of(family.map(|it| it.id), vec![id.to_owned()]);
    let job = window.queue(db, purpose, reader, purpose == StudyPurpose::Ask).await?;
    Ok(db.run("UPDATE questions SET job_id = $2 WHERE id = $1", &[&id, &job]).await.map(drop)?)
}

/// What an answer or a judgement may stand on.
pub async fn grounds(
    db: &impl Sql,
    family: Option<&Family>,
    purpose: StudyPurpose,
) -> ApiResult<Vec<KnownRule>> {
    let mut units =
        Vec::from_iter(criteria::served(db, family).await?.iter().filter_map(Unit::of_criterion));
    if purpose == StudyPurpose::Rehearse {
        // No project has the id 0, so only those for all reach it.
        let family = family.cloned().unwrap_or(Family { id: 0, ids: vec![0] });
        let newest = decisions::newest_ids(db, &family, MOST_DECISIONS).await?;
        units.extend(
            decisions::active(db, &family, None, newest)
                .await?
                .iter()
                .filter_map(Unit::of_decision),
        );
    }
    let rule = |unit: Unit| {
        let text = Vec::from_iter(unit.words()).join("; ");
        KnownRule { id: unit.reference.id, text, is_rejected: false }
    };
    Ok(units.into_iter().map(rule).collect())
}

/// Returns whether there is a draft. Without a citation that still holds, it abstains.
pub async fn keep_draft(
    db: &impl Sql,
    id: &str,
    grounds: &[KnownRule],
    findings: &Findings,
) -> ApiResult<bool> {
    let holds = |id: &String| grounds.iter().any(|rule| rule.id == *id);
    let answer =
        findings.candidates.first().filter(|it| !it.cites.is_empty() && it.cites.iter().all(holds));
    let draft = answer.and_then(|it| {
        Some((authorship::line("draft", &it.text, DRAFT_CHARS).ok()?, it.cites.clone()))
    });
    let (state, (draft, cites)) =
        (if draft.is_some() { "drafted" } else { "abstained" }, draft.unzip());
    let keep =
        "UPDATE questions SET (state, draft, citations, model) = ($2, $3, $4, $5) WHERE id = $1";
    db.run(keep, &[&id, &state, &draft, &cites.unwrap_or_default(), &findings.model]).await?;
    Ok(draft.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_the_same_however_it_is_spaced() {
        assert_eq!(checked_text(" Tabs,\nor  spaces?\0").unwrap(), "Tabs, or spaces?");
    }
}
