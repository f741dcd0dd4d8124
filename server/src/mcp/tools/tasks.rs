//! The four tools for tasks.

use hangar_api::commitments::Commitment;
use hangar_api::tasks::MAX_BODY_CHARS;
use hangar_memory::brief::MOST_CHARS;
use hangar_memory::untrusted::{WARNING, inline};
use hangar_memory::work;

use super::Call;
use crate::database::sql::{Conditions, Sql};
use crate::http::error::ApiResult;
use crate::mcp::arguments::{Arguments, refused};
use crate::{commitments, tasks};

const PAGE_SIZE: usize = 50;
const BODY_CHARS: usize = 2400;
const MOST_COMMITMENTS: usize = 20;
const MAX_ID_CHARS: usize = 128;

pub async fn list(call: &Call<'_>) -> ApiResult<String> {
    let project = call.project().await?;
    let (is_closed, cursor) = (call.given.flag("closed"), call.given.text("cursor"));
    let found =
        tasks::first(&call.db, Some(&project.family), is_closed, cursor, PAGE_SIZE + 1).await?;
    let which = if is_closed { "Closed" } else { "Unfinished" };
    let mut text = format!("{which} tasks in {}: {}.", inline(&project.slug), found.total);
    text.push_str(&open_commitments(&commitments::open(&call.db, &project.family).await?));
    text.extend((!found.items.is_empty()).then(|| format!(" {WARNING}")));
    for (index, task) in found.items.iter().enumerate() {
        let next = work::task(task, BODY_CHARS);
        if index == PAGE_SIZE
            || (index > 0 && text.chars().chain(next.chars()).count() > MOST_CHARS)
        {
            let last = &found.items[index - 1].id;
            return Ok(format!("{text}\nThere are more: call again with cursor \"{last}\"."));
        }
        text = format!("{text}\n{next}");
    }
    Ok(text)
}

/// A sentence that names them, or nothing.
fn open_commitments(open: &[Commitment]) -> String {
    let ids: Vec<&str> = open.iter().take(MOST_COMMITMENTS).map(|it| &*it.id).collect();
    match open.len() {
        0 => String::new(),
        all => format!(
            " Open commitments: {all} ({}). hangar_recall with memoryId reads one; only the owner or its criteria close it.",
            ids.join(", ")
        ),
    }
}

async fn commitments_of(db: &impl Sql, task: &str) -> ApiResult<String> {
    let mut conditions = Conditions::default();
    conditions.add_if("state = 'open' AND task_id = ?", Some(task.to_owned()));
    let mut open = commitments::load(db, &conditions).await?;
    open.retain(|commitment| !commitment.unverified);
    Ok(open_commitments(&open))
}

pub async fn create(call: &mut Call<'_>) -> ApiResult<String> {
    let project = call.project().await?;
    let Call { db, agent, given, .. } = call;
    let (title, description) = (given.required("title"), given.text("description"));
    let id = tasks::add(db, &project.family, Some(agent.id), title, description).await?;
    Ok(format!("Created task {id} in {}.", inline(&project.slug)))
}

fn task_id(given: &Arguments) -> ApiResult<&str> {
    let id = given.required("taskId");
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.:-".contains(c);
    if id.len() > MAX_ID_CHARS || !id.chars().all(is_allowed) {
        return Err(refused("taskId", "it takes 1 to 128 letters, digits and `_.:-`"));
    }
    Ok(id)
}

pub async fn claim(Call { db, agent, given, .. }: &mut Call<'_>) -> ApiResult<String> {
    let task = tasks::claim(db, agent, task_id(given)?).await?;
    Ok(format!(
        "Claimed. Close it with hangar_complete_task. The claim lapses after a day without a \
         hangar_log.{}\n{WARNING}\n{}",
        commitments_of(db, &task.id).await?,
        work::task(&task, MAX_BODY_CHARS)
    ))
}

pub async fn complete(Call { db, agent, given, .. }: &mut Call<'_>) -> ApiResult<String> {
    let id = task_id(given)?;
    tasks::complete(db, agent, id, given.text("result")).await?;
    Ok(format!("Closed task {id} as done.{}", commitments_of(db, id).await?))
}
