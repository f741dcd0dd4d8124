//! What a deletion covers, and the plan that holds a confirmation to just that.

use hangar_api::forgetting::{
    DeletionAction, DeletionCounts, DeletionRequest, DeletionTarget, NamedItem,
};
use hangar_api::refusal::RefusalCode;
use hangar_catalog::text::{one_line, shorten};
use jiff::Timestamp;
use serde_json::json;
use tokio_postgres::Row;
use tokio_postgres::types::Json;

use crate::audit::chain;
use crate::authorship::Family;
use crate::catalog::slugs;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};

const EXCERPT_CHARS: usize = 100;

/// All that can be forgotten, with what was withdrawn and so can still be purged.
pub const ITEMS: &str = r"(
    SELECT id, kind, revision, project_id, everywhere, headline, body, NULL AS agent FROM units
    UNION ALL
    SELECT id, 'entry', 0, project_id, false, summary, concat_ws(E'\n', summary, details), NULL FROM journal
    UNION ALL
    SELECT id, 'task', revision, project_id, false, title, concat_ws(E'\n', title, description, result), NULL FROM tasks
    UNION ALL
    SELECT id, 'observation', 0, project_id, false, referent, array_to_string(referent || quotes, E'\n'), NULL FROM taste_observations
    UNION ALL
    SELECT id, 'question', 0, project_id, false, text, concat_ws(E'\n', text, draft), NULL FROM questions
    UNION ALL
    SELECT id, 'critique', 0, project_id, false, name, findings::text, NULL FROM critiques
    UNION ALL
    SELECT id, 'session', 0, project_id, false, agent, NULL, agent FROM captured_sessions
    UNION ALL
    SELECT id, kind, 0, project_id, false, coalesce(kept->>'summary', kept->>'title', ''),
           concat_ws(E'\n', kept->>'summary', kept->>'details', kept->>'title', kept->>'description', kept->>'result'), NULL
    FROM forgotten WHERE kind IN ('entry', 'task')) AS items";

/// The ids `$1`, and what was found in nothing else, unless the owner has approved or signed it.
const WITH_DERIVED: &str = "
    WITH named (id) AS (SELECT unnest($1) UNION SELECT id FROM taste_observations WHERE source = ANY ($1)),
    supports (unit_id, source) AS (
        SELECT unit_id, source FROM quotes JOIN units ON id = unit_id WHERE state NOT IN ('approved', 'challenged')
        UNION ALL SELECT id, unnest(citations) FROM criteria WHERE authority = 'inference')
    SELECT array(TABLE named UNION
        SELECT unit_id FROM supports GROUP BY 1 HAVING bool_or(source IN (TABLE named))
           AND bool_and(coalesce(source IN (TABLE named UNION SELECT id FROM forgotten), false)))";

pub fn named_item(row: &Row) -> ApiResult<NamedItem> {
    Ok(NamedItem {
        kind: row.word("kind")?,
        id: row.try_get("id")?,
        excerpt: shorten(&one_line(row.try_get("headline")?), EXCERPT_CHARS),
    })
}

/// The ids of a note's or a decision's versions, its own included.
pub async fn versions(db: &impl Sql, id: &str) -> ApiResult<Vec<String>> {
    let select = "
        WITH RECURSIVE line (id) AS (
            SELECT $1 UNION
            SELECT CASE WHEN rules.id = line.id THEN successor ELSE rules.id END
            FROM line JOIN (SELECT id, successor FROM notes UNION ALL SELECT id, successor FROM criteria) AS rules
              ON line.id IN (rules.id, successor) AND successor IS NOT NULL)
        SELECT array(TABLE line UNION SELECT id FROM decisions WHERE family = (SELECT family FROM decisions WHERE id = $1))";
    Ok(db.value(select, &[&id]).await?)
}

/// By id, and without what has had that action already.
pub struct Scope {
    pub ids: Vec<String>,
    revisions: Vec<i64>,
}

impl Scope {
    pub async fn of(db: &impl Sql, request: &DeletionRequest) -> ApiResult<Self> {
        let mut conditions = Conditions::default();
        match &request.target {
            DeletionTarget::Item { id, all_versions } => {
                if db
                    .row(&format!("SELECT FROM {ITEMS} WHERE id = $1 LIMIT 1"), &[id])
                    .await?
                    .is_none()
                {
                    let error = format!("Nothing in memory has the id `{id}`");
                    return Err(ApiError::new(
                        RefusalCode::NotFound,
                        error,
                        "Copy the id from its list",
                    ));
                }
                let ids = if *all_versions { versions(db, id).await? } else { vec![id.clone()] };
                conditions.add_if("id = ANY (?)", Some(ids));
            }
            DeletionTarget::Project { slug } => {
                let family = Family::of(db, slugs::follow(db, slug).await?).await?;
                conditions.add_if("project_id = ANY (?) AND NOT everywhere", Some(family.ids));
            }
            DeletionTarget::Source { agent } => {
                conditions.add_if("agent = ?", Some(agent.to_string()))
            }
        }
        let named = format!("SELECT array(SELECT id FROM {ITEMS} WHERE {})", conditions.sql());
        let named: Vec<String> = db.value(&named, &conditions.params()).await?;
        let mut conditions = Conditions::default();
        conditions
            .add_if("id = ANY (?)", Some(db.value::<Vec<String>>(WITH_DERIVED, &[&named]).await?));
        let is_done =
            "NOT EXISTS (SELECT FROM forgotten WHERE forgotten.id = items.id AND (is_purged OR ?))";
        conditions.add_if(is_done, Some(request.action == DeletionAction::Withdraw));
        let select =
            format!("SELECT id, revision FROM {ITEMS} WHERE {} ORDER BY id", conditions.sql());
        let mut scope = Self { ids: Vec::new(), revisions: Vec::new() };
        for row in db.rows(&select, &conditions.params()).await? {
            scope.ids.push(row.try_get(0)?);
            scope.revisions.push(row.try_get(1)?);
        }
        Ok(scope)
    }

    /// A backup from before a session was captured lacks its id, so a hash of the agent's own is
    /// forgotten too.
    pub async fn with_session_keys(self, db: &impl Sql) -> ApiResult<Vec<String>> {
        let select = "
            SELECT $1 || array(SELECT DISTINCT agent || ':' || md5(session) FROM captured_sessions
                               WHERE id = ANY ($1) AND session NOT LIKE 'purged:%')";
        Ok(db.value(select, &[&self.ids]).await?)
    }

    /// It names no copy, so that those made after the preview are covered too.
    pub fn plan(&self, request: &DeletionRequest, expires_at: Timestamp) -> String {
        let (DeletionRequest { action, target, .. }, second) = (request, expires_at.as_second());
        format!(
            "{second}.{:.32}",
            chain::digest(&json!([action, target, self.ids, self.revisions, second]))
        )
    }
}

pub async fn counts(db: &impl Sql, ids: &Vec<String>) -> ApiResult<DeletionCounts> {
    let select = format!(
        "SELECT to_jsonb(counts) FROM (
             SELECT count(*) FILTER (WHERE kind = 'note') AS notes, count(*) FILTER (WHERE kind = 'decision') AS decisions,
                    count(*) FILTER (WHERE kind = 'commitment') AS commitments, count(*) FILTER (WHERE kind = 'entry') AS entries,
                    count(*) FILTER (WHERE kind = 'criterion') AS criteria, count(*) FILTER (WHERE kind = 'observation') AS observations,
                    count(*) FILTER (WHERE kind IN ('question', 'critique')) AS questions,
                    count(*) FILTER (WHERE kind = 'task') AS tasks, count(*) FILTER (WHERE kind = 'session') AS sessions,
                    (SELECT count(*) FROM facts JOIN captured_sessions AS own ON own.serial = facts.session WHERE own.id = ANY ($1))
                    + (SELECT coalesce(sum(jsonb_array_length(kept)), 0) FROM forgotten WHERE kind = 'session' AND id = ANY ($1)) AS facts,
                    (SELECT count(*) FROM checks WHERE unit_id = ANY ($1)) AS checks,
                    (SELECT count(*) FROM incidents JOIN observations ON observations.serial = observation
                     WHERE unit_id = ANY ($1) AND NOT is_challenge) AS incidents,
                    (SELECT count(*) FROM offers WHERE body_hash IS NOT NULL
                        AND serial IN (SELECT offer FROM offer_units WHERE unit_id = ANY ($1))) AS deliveries
             FROM {ITEMS} WHERE id = ANY ($1)) AS counts"
    );
    Ok(db.value::<Json<_>>(&select, &[ids]).await?.0)
}
