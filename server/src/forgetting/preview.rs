//! Says what a deletion would do, and what it would leave. It writes nothing.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::forgetting::{
    DeletionPreview, DeletionRequest, DeletionTarget, RetainedItem, Retention, Unreachable,
};
use jiff::{SignedDuration, Timestamp};

use super::scope::{self, ITEMS, Scope, named_item};
use crate::access::Operator;
use crate::authorship::Family;
use crate::catalog::slugs;
use crate::changes::Changed;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Body;
use crate::{Server, backups};

pub const PLAN_LIFETIME: SignedDuration = SignedDuration::from_mins(10);
const MOST_ITEMS: usize = 20;
const MOST_RETAINED: usize = 50;
/// Shorter words are everywhere.
const LEAST_TELLING_CHARS: usize = 12;

/// Preview a withdrawal or a purge
#[utoipa::path(post, path = "/api/deletions/preview", tag = "memory", security(("token" = ["operator"])),
    request_body = DeletionRequest, responses((status = OK, body = DeletionPreview)))]
pub async fn preview_deletion(
    _: Operator,
    State(server): State<Server>,
    Body(request): Body<DeletionRequest>,
) -> ApiResult<(Extension<Changed>, Json<DeletionPreview>)> {
    let db = server.database.connection().await?;
    let scope = Scope::of(&db, &request).await?;
    let (ids, expires_at) = (&scope.ids, Timestamp::now() + PLAN_LIFETIME);
    let first = format!(
        "SELECT id, kind, headline FROM {ITEMS} WHERE id = ANY ($1)
         ORDER BY array_position(ARRAY['note', 'criterion', 'decision', 'commitment', 'task', 'entry'], kind), id LIMIT {MOST_ITEMS}"
    );
    let items =
        db.rows(&first, &[ids]).await?.iter().map(named_item).collect::<ApiResult<Vec<_>>>()?;
    let delivered = "
        SELECT count(*) AS delivered, array_remove(array_agg(DISTINCT machine) FILTER (WHERE road = 'start'), NULL) AS machines
        FROM offers WHERE attempt <> 'failed' AND serial IN (SELECT offer FROM offer_units WHERE unit_id = ANY ($1))";
    let delivered = db.one(delivered, &[ids]).await?;
    let counts = scope::counts(&db, ids).await?;
    let preview = DeletionPreview {
        plan: (!ids.is_empty()).then(|| scope.plan(&request, expires_at)),
        expires_at,
        counts,
        retained: retained(&db, &request.target, ids, items.iter().map(|item| &*item.id).collect())
            .await?,
        items,
        unreachable: Unreachable {
            delivered: delivered.count("delivered")?,
            transcripts: counts.sessions,
            backups: backups::count_own(&server, &db).await?,
        },
        cached_on: delivered.try_get::<_, Option<_>>("machines")?.unwrap_or_default(),
    };
    Ok((Extension(Changed::Nothing), Json(preview)))
}

/// Only the words of the `first` are looked for elsewhere.
async fn retained(
    db: &impl Sql,
    target: &DeletionTarget,
    ids: &Vec<String>,
    first: Vec<&str>,
) -> ApiResult<Vec<RetainedItem>> {
    let (versions, projects) = match target {
        DeletionTarget::Item { id, .. } => (scope::versions(db, id).await?, Vec::new()),
        DeletionTarget::Project { slug } => {
            (Vec::new(), Family::of(db, slugs::follow(db, slug).await?).await?.ids)
        }
        DeletionTarget::Source { .. } => (Vec::new(), Vec::new()),
    };
    let select = format!(
        "WITH words AS (SELECT array(SELECT headline FROM {ITEMS} WHERE id = ANY ($4) AND kind <> 'session' AND length(headline) >= {LEAST_TELLING_CHARS}) AS list)
         SELECT * FROM (
             SELECT id, kind, headline, CASE
                 WHEN id = ANY ($2) THEN 'other_version'
                 WHEN everywhere AND project_id = ANY ($3) THEN 'all_projects'
                 WHEN id IN (SELECT unit_id FROM quotes WHERE source = ANY ($1)
                             UNION SELECT id FROM criteria WHERE citations && $1
                             UNION SELECT successor FROM quotes JOIN decisions ON id = unit_id WHERE source = ANY ($1)
                             UNION SELECT successor FROM quotes JOIN notes ON id = unit_id WHERE source = ANY ($1)) THEN 'other_support'
                 WHEN EXISTS (SELECT FROM unnest(list) AS word WHERE strpos(body, word) > 0) THEN 'same_words' END AS because
             FROM {ITEMS}, words WHERE id NOT IN (SELECT unnest($1)) AND id NOT IN (SELECT id FROM forgotten WHERE is_purged)
         ) AS related WHERE because IS NOT NULL ORDER BY because, id LIMIT {MOST_RETAINED}"
    );
    let rows = db.rows(&select, &[ids, &versions, &projects, &first]).await?;
    let item = |row: &tokio_postgres::Row| {
        let because: Retention = row.word("because")?;
        Ok(RetainedItem { item: named_item(row)?, because })
    };
    rows.iter().map(item).collect()
}
