//! Turns one question into a job for each machine that has something to look at.

use std::ops::RangeInclusive;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use hangar_api::inquiries::{Inquiry, NewInquiry, Unasked};
use hangar_api::jobs::Task;
use hangar_api::search::{MAX_SEARCH_CHARS, MIN_SEARCH_CHARS, SearchQuery};
use tokio_postgres::types::Json as Jsonb;

use super::{is_question, part, relay};
use crate::access::Operator;
use crate::changes::Changed;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::jobs::create::{self, Order};
use crate::{Server, jobs};

const SEARCH_CHARS: RangeInclusive<usize> = MIN_SEARCH_CHARS..=MAX_SEARCH_CHARS;

/// Put a question to the machines
#[utoipa::path(post, path = "/api/inquiries", tag = "inquiries", security(("token" = ["operator"])),
    request_body = NewInquiry, responses((status = CREATED, body = Inquiry)))]
pub async fn create_inquiry(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewInquiry>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<Inquiry>)> {
    check(&wanted)?;
    let mut db = server.database.connection().await?;
    jobs::end_overdue(&server, &db).await?;
    db.run("DELETE FROM inquiries WHERE created_at < now() - interval '1 day'", &[]).await?;
    let conditions =
        part::conditions(&db, wanted.project.as_deref(), wanted.machine.as_deref()).await?;
    let holders = format!(
        "SELECT machines.id, machines.name, array_agg(checkouts.id ORDER BY checkouts.id) AS checkouts
         FROM {} WHERE {} GROUP BY machines.id ORDER BY machines.id",
        part::CHECKOUTS,
        conditions.sql()
    );
    let holders = db.rows(&holders, &conditions.params()).await?;

    let transaction = db.transaction().await?;
    let (mut job_ids, mut unasked) = (Vec::new(), Vec::new());
    for holder in holders {
        let some: Option<Vec<i64>> =
            wanted.project.as_ref().map(|_| holder.try_get("checkouts")).transpose()?;
        let (checkout, checkouts) = match some.as_deref() {
            Some([only]) => (Some(*only), None),
            _ => (None, some),
        };
        let order =
            Order { checkouts, ..Order::new(&wanted.task, holder.try_get("id")?, checkout) };
        match create::enqueue(&transaction, &order).await {
            Ok(id) => job_ids.push(id),
            Err(error) if error.is_conflict() => {
                unasked.push(Unasked { machine: holder.try_get("name")?, refusal: error.0 })
            }
            Err(error) => return Err(error),
        }
    }
    if let Some(question) = &wanted.search {
        relay::put(&transaction, &job_ids, question).await?;
    }
    let insert = "INSERT INTO inquiries (job_ids, unasked) VALUES ($1, $2) RETURNING id";
    let id = transaction.value(insert, &[&job_ids, &Jsonb(&unasked)]).await?;
    // Read before any worker can answer, so that `settled` never hides hits.
    let inquiry = super::load(&transaction, id).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Extension(Changed::Machines), Json(inquiry)))
}

fn check(wanted: &NewInquiry) -> ApiResult<()> {
    match (&wanted.task, &wanted.search) {
        (task, _) if !is_question(task) => Err(ApiError::invalid(
            "task.kind",
            "an inquiry is a search, secrets, disk, assets or instructions",
        )),
        (Task::Search, Some(query)) => check_search(query),
        (Task::Search, None) => Err(ApiError::invalid("search", "a search needs it")),
        (_, Some(_)) => Err(ApiError::invalid("search", "only a search takes it")),
        (_, None) => Ok(()),
    }
}

fn check_search(query: &SearchQuery) -> ApiResult<()> {
    if !SEARCH_CHARS.contains(&query.text.chars().count()) {
        return Err(ApiError::invalid(
            "search.text",
            format!("it takes {MIN_SEARCH_CHARS} to {MAX_SEARCH_CHARS} characters"),
        ));
    }
    if query.regex
        && let Err(error) = regex::bytes::Regex::new(&query.text)
    {
        // The lines before the last repeat the pattern.
        let message = error.to_string();
        let fault = message.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
        return Err(ApiError::invalid("search.text", fault)
            .with_hint("Correct the regular expression, or search for the text as it is"));
    }
    Ok(())
}
