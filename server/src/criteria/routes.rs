//! The routes by which the owner reads, teaches, signs and vetoes.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hangar_api::Page;
use hangar_api::criteria::{
    Criterion, CriterionChange, CriterionQuery, CriterionState, NewCriterion,
};
use hangar_api::notes::Seen;
use hangar_api::refusal::RefusalCode;
use hangar_memory::taste::same_words;

use super::pen::{Pen, checked_text, checked_topic};
use super::standing::{Bar, characters};
use super::stored::{self, IS_LIVE, StoredCriterion};
use crate::access::{Approver, Reader};
use crate::authorship::Family;
use crate::database::sql::{Conditions, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, OptionalBody, Path, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, audit, checks};

/// List criteria, newest first
#[utoipa::path(get, path = "/api/twin/criteria", tag = "twin", security(("token" = ["operator", "viewer"])),
    params(CriterionQuery), responses((status = OK, body = Page<Criterion>)))]
pub async fn list_criteria(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<CriterionQuery>,
) -> ApiResult<Json<Page<Criterion>>> {
    let order = Order::by("criteria", "-serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let mut conditions = match Family::named(&db, query.project.as_deref()).await? {
        Some(family) => Family::reaching(Some(&family), "criteria"),
        None => Family::conditions(None, "criteria"),
    };
    conditions.add_if(&format!("({IS_LIVE}) <> ?"), Some(query.past == Some(true)));
    let total = db.count("criteria", &conditions).await?;
    let select = paging.select(&stored::columns(), &stored::from(), &mut conditions);
    let page = paging.page(
        &db.rows(&select, &conditions.params()).await?,
        total,
        StoredCriterion::read,
    )?;
    let (bar, mut items) = (Bar::load(&db).await?, Vec::new());
    for mut stored in page.items {
        bar.weigh(&db, &mut stored).await?;
        items.push(stored.criterion);
    }
    Ok(Json(Page { items, total: page.total, next: page.next }))
}

/// Read a criterion
#[utoipa::path(get, path = "/api/twin/criteria/{id}", tag = "twin", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = Criterion)))]
pub async fn get_criterion(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<Criterion>> {
    weighed(&server.database.connection().await?, &id).await
}

async fn weighed(db: &impl Sql, id: &str) -> ApiResult<Json<Criterion>> {
    let mut stored = stored::find(db, id).await?;
    Bar::load(db).await?.weigh(db, &mut stored).await?;
    Ok(Json(stored.criterion))
}

/// Teach a criterion, which is signed at once
///
/// Teaching one that is there already signs that one.
#[utoipa::path(post, path = "/api/twin/criteria", tag = "twin", security(("token" = ["operator"])),
    request_body = NewCriterion, responses((status = CREATED, body = Criterion)))]
pub async fn teach_criterion(
    owner: Approver,
    State(server): State<Server>,
    Body(wanted): Body<NewCriterion>,
) -> ApiResult<(StatusCode, Json<Criterion>)> {
    Ok((StatusCode::CREATED, act(&server, &owner, Step::Teach(wanted)).await?))
}

/// Sign a criterion, as it is or with changes
///
/// With other words or another project, the reply is its successor. A vetoed one can be signed too.
#[utoipa::path(post, path = "/api/twin/criteria/{id}/sign", tag = "twin", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<CriterionChange>, responses((status = OK, body = Criterion)))]
pub async fn sign_criterion(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(change): OptionalBody<CriterionChange>,
) -> ApiResult<Json<Criterion>> {
    act(&server, &owner, Step::Sign(id, change)).await
}

/// Veto a criterion
#[utoipa::path(post, path = "/api/twin/criteria/{id}/veto", tag = "twin", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<Seen>, responses((status = OK, body = Criterion)))]
pub async fn veto_criterion(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(seen): OptionalBody<Seen>,
) -> ApiResult<Json<Criterion>> {
    act(&server, &owner, Step::Veto(id, seen)).await
}

enum Step {
    Teach(NewCriterion),
    Sign(String, CriterionChange),
    Veto(String, Seen),
}

async fn act(
    server: &Server,
    Approver(actor): &Approver,
    step: Step,
) -> ApiResult<Json<Criterion>> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let (pen, before) = (Pen { db: &db, actor }, characters(&db).await?);
    let stored = match step {
        Step::Teach(wanted) => teach(&pen, wanted).await?,
        Step::Sign(id, change) => {
            sign(&pen, take(&db, &id, change.revision).await?, change).await?
        }
        Step::Veto(id, seen) => {
            let mut stored = take(&db, &id, seen.revision).await?;
            if stored.is_live() {
                pen.veto(&mut stored).await?;
            }
            stored
        }
    };
    pen.conclude(before).await?;
    db.commit().await?;
    audit::anchor_last(server, &mut connection).await;
    weighed(&connection, stored.id()).await
}

async fn scope(db: &impl Sql, slug: Option<&str>) -> ApiResult<Option<i64>> {
    Ok(Family::named(db, slug.filter(|it| !it.is_empty())).await?.map(|family| family.id))
}

/// The live one that says so already.
async fn twin_of(
    db: &impl Sql,
    text: &str,
    scope: Option<i64>,
) -> ApiResult<Option<StoredCriterion>> {
    let all = stored::load(db, &Conditions::default()).await?;
    Ok(all
        .into_iter()
        .find(|it| it.is_live() && it.home_id == scope && same_words(&it.criterion.text, text)))
}

async fn teach(pen: &Pen<'_>, wanted: NewCriterion) -> ApiResult<StoredCriterion> {
    let (text, scope) =
        (checked_text(&wanted.text)?, scope(pen.db, wanted.project.as_deref()).await?);
    let stored = match twin_of(pen.db, &text, scope).await? {
        Some(twin) => twin,
        None => StoredCriterion::draft(text, "other".to_owned(), scope)?,
    };
    let predicates = Some(wanted.predicates).filter(|it| !it.is_empty());
    sign(
        pen,
        stored,
        CriterionChange { topic: wanted.topic, predicates, ..CriterionChange::default() },
    )
    .await
}

async fn sign(
    pen: &Pen<'_>,
    mut stored: StoredCriterion,
    change: CriterionChange,
) -> ApiResult<StoredCriterion> {
    let text = change.text.as_deref().map_or(Ok(stored.criterion.text.clone()), checked_text)?;
    let scope = match &change.project {
        Some(slug) => scope(pen.db, Some(slug)).await?,
        None => stored.home_id,
    };
    if let Some(twin) = twin_of(pen.db, &text, scope)
        .await?
        .filter(|it| it.criterion.served && it.id() != stored.id())
    {
        let error = format!("`{}` says that already", twin.id());
        return Err(ApiError::new(RefusalCode::Conflict, error, "Veto one of the two"));
    }
    pen.make_way_for(&mut stored).await?;
    if (&text, scope) != (&stored.criterion.text, stored.home_id) {
        stored = pen.succeed(&mut stored, text, scope).await?;
    }
    if let Some(topic) = &change.topic {
        stored.criterion.topic = checked_topic(topic)?;
    }
    if let Some(predicates) = change.predicates.filter(|it| *it != stored.criterion.predicates) {
        stored.criterion.predicates =
            checks::checked_predicates(pen.db, stored.id(), predicates).await?;
    }
    pen.sign(&mut stored).await?;
    Ok(stored)
}

/// One that is live or vetoed, if it is as the owner saw it.
async fn take(db: &impl Sql, id: &str, seen: Option<u32>) -> ApiResult<StoredCriterion> {
    let stored = stored::find(db, id).await?;
    let Criterion { revision, state, .. } = stored.criterion;
    if seen.is_some_and(|seen| seen != revision) {
        let error = format!("`{id}` has changed: it is {state}, at revision {revision}");
        Err(ApiError::new(
            RefusalCode::StaleRevision,
            error,
            "Look at it again, then decide. Nothing was changed",
        ))
    } else if stored.is_live() || state == CriterionState::Vetoed {
        Ok(stored)
    } else {
        Err(ApiError::new(
            RefusalCode::Conflict,
            format!("The criterion `{id}` is {state}"),
            "Teach it anew if you want it",
        ))
    }
}
