//! Tasks as they are stored.

use deadpool_postgres::{Object, Transaction};
use hangar_api::refusal::RefusalCode;
use hangar_api::tasks::{MAX_BODY_CHARS, MAX_TITLE_CHARS, ProjectTask};
use hangar_memory::brief::Few;
use tokio_postgres::Row;

use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};

/// A claim lapses by the clock alone, so nothing has to run for it.
pub const HAS_LAPSED: &str = "(state = 'in_progress' AND held_at < now() - interval '1 day')";
const IS_UNFINISHED: &str = "state IN ('open', 'in_progress')";
/// Past it, agents add none to a project. The owner still can.
const MOST_UNFINISHED: i64 = 200;

pub struct StoredTask {
    pub task: ProjectTask,
    pub holder_id: Option<i64>,
}

fn select() -> String {
    format!(
        "SELECT tasks.*, CASE WHEN {HAS_LAPSED} THEN 'open' ELSE state END AS standing, {PROJECT_COLUMNS},
                creator.name AS creator_name, creator.machine AS creator_machine,
                holder.id AS holding_id, holder.name AS holder_name, holder.machine AS holder_machine
         FROM tasks {} LEFT JOIN agents AS creator ON creator.id = creator_id
         LEFT JOIN agents AS holder ON holder.id = holder_id AND NOT {HAS_LAPSED}",
        authorship::join_project("tasks")
    )
}

fn task(row: &Row) -> ApiResult<ProjectTask> {
    Ok(ProjectTask {
        id: row.try_get("id")?,
        revision: row.count("revision")?,
        project: authorship::project_name(row)?,
        state: row.word("standing")?,
        title: row.try_get("title")?,
        description: row.try_get("description")?,
        created_by: authorship::agent(row, "creator")?,
        holder: authorship::agent(row, "holder")?,
        result: row.try_get("result")?,
        created_at: row.try_get("created_at")?,
        changed_at: row.try_get("changed_at")?,
    })
}

/// A task outside `allowed`, if that is given, is not found, just as an unknown one.
pub async fn find(db: &impl Sql, id: &str, allowed: Option<&Vec<i64>>) -> ApiResult<StoredTask> {
    let query = format!(
        "{} WHERE tasks.id = $1 AND home.excluded_at IS NULL AND coalesce(home.id = ANY ($2), true)",
        select()
    );
    let row = db.row(&query, &[&id, &allowed]).await?.ok_or_else(|| {
        let hint = "List the project's tasks, and take the id from there";
        ApiError::new(RefusalCode::NotFound, "No task has that id", hint)
    })?;
    Ok(StoredTask { task: task(&row)?, holder_id: row.try_get("holding_id")? })
}

/// The same, for a writer.
pub async fn find_and_lock(
    transaction: &Transaction<'_>,
    id: &str,
    allowed: Option<&Vec<i64>>,
) -> ApiResult<StoredTask> {
    transaction.run("SELECT FROM tasks WHERE id = $1 FOR UPDATE", &[&id]).await?;
    find(transaction, id, allowed).await
}

/// Unfinished ones oldest first, or closed ones last closed first, from after the task `cursor`.
pub async fn first(
    db: &impl Sql,
    family: Option<&Family>,
    is_closed: bool,
    cursor: Option<&str>,
    most: usize,
) -> ApiResult<Few<ProjectTask>> {
    let (key, follows, order) = match is_closed {
        true => ("changed_at, serial", "<", "changed_at DESC, serial DESC"),
        false => ("serial", ">", "serial"),
    };
    let mut conditions = Family::conditions(family, "tasks");
    conditions.add(format!("({IS_UNFINISHED}) <> {is_closed}"));
    let total = db.count("tasks", &conditions).await?;
    if let Some(cursor) = cursor {
        let allowed = family.map(|family| vec![family.id]);
        find(db, cursor, allowed.as_ref()).await.map_err(|error| match error.0.code {
            RefusalCode::NotFound => ApiError::bad_cursor(),
            _ => error,
        })?;
        let after = format!("({key}) {follows} (SELECT {key} FROM tasks WHERE id = ?)");
        conditions.add_if(&after, Some(cursor.to_owned()));
    }
    let query = format!("{} WHERE {} ORDER BY {order} LIMIT {most}", select(), conditions.sql());
    let rows = db.rows(&query, &conditions.params()).await?;
    let items = rows.iter().map(task).collect::<ApiResult<_>>()?;
    Ok(Few { items, total: usize::try_from(total).unwrap_or_default() })
}

/// Returns its id. Without an `agent_id` it is the owner's.
pub async fn add(
    db: &mut Object,
    family: &Family,
    agent_id: Option<i64>,
    title: &str,
    description: Option<&str>,
) -> ApiResult<String> {
    let transaction = db.transaction().await?;
    let id = add_within(&transaction, family, agent_id, title, description).await?;
    transaction.commit().await?;
    Ok(id)
}

pub async fn add_within(
    transaction: &Transaction<'_>,
    family: &Family,
    agent_id: Option<i64>,
    title: &str,
    description: Option<&str>,
) -> ApiResult<String> {
    let title = authorship::line("title", title, MAX_TITLE_CHARS)?;
    let description = authorship::prose("description", description, MAX_BODY_CHARS)?;
    let id = authorship::new_id('t')?;
    transaction.lock(Lock::NewTask).await?;
    let count =
        format!("SELECT count(*) FROM tasks WHERE project_id = ANY ($1) AND {IS_UNFINISHED}");
    let unfinished: i64 = transaction.value(&count, &[&family.ids]).await?;
    if agent_id.is_some() && unfinished >= MOST_UNFINISHED {
        return Err(ApiError::new(
            RefusalCode::QueueFull,
            format!("This project has {unfinished} unfinished tasks, and takes {MOST_UNFINISHED}"),
            "Complete some, or ask the owner to discard some",
        ));
    }
    let insert = "INSERT INTO tasks (id, project_id, creator_id, title, description) VALUES ($1, $2, $3, $4, $5)";
    transaction.run(insert, &[&id, &family.id, &agent_id, &title, &description]).await?;
    Ok(id)
}
