//! The tokens that are revoked and the consent that stands. An older backup must give neither back.

use deadpool_postgres::Transaction;
use hangar_api::backups::BackupContents;
use serde_json::Value;
use tokio_postgres::types::Json;

use crate::criteria;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

pub const FIRST_WITH_THE_TWIN: i32 = 14;

/// Each statement, with the first schema that has its tables.
const KEEPING: [(i32, &str); 4] = [
    (1, "UPDATE tokens SET revoked_at = later.revoked_at
         FROM jsonb_to_recordset($1->'tokens') AS later (id bigint, created_at timestamptz, revoked_at timestamptz)
         WHERE (tokens.id, tokens.created_at) = (later.id, later.created_at) AND tokens.revoked_at IS NULL"),
    (9, "WITH allowed AS (SELECT * FROM jsonb_to_recordset($1->'sources') AS later (agent text, allowed_at timestamptz)),
         closed AS (DELETE FROM sources WHERE agent NOT IN (SELECT agent FROM allowed))
         INSERT INTO sources TABLE allowed ON CONFLICT (agent) DO UPDATE SET allowed_at = excluded.allowed_at"),
    (9, "INSERT INTO grant_settings (agent, purpose, project_id, notice, at)
         SELECT agent, purpose, project_id, notice, at FROM jsonb_to_recordset($1->'grants')
             AS later (serial bigint, agent text, purpose text, project_id bigint, notice smallint, at timestamptz, created_at timestamptz)
         WHERE project_id IS NULL OR (project_id, created_at) IN (SELECT id, created_at FROM projects) ORDER BY serial"),
    (FIRST_WITH_THE_TWIN, "INSERT INTO taste_digests SELECT id, is_on
          FROM jsonb_to_recordset($1->'digests') AS later (id bigint, created_at timestamptz, is_on boolean) JOIN projects USING (id, created_at)
          ON CONFLICT (project_id) DO UPDATE SET is_on = excluded.is_on"),
];

pub struct Limits {
    rows: Json<Value>,
    may_twin_publish: bool,
}

impl Limits {
    pub async fn set_since(db: &impl Sql, backup: &BackupContents) -> ApiResult<Self> {
        let select = "
            SELECT jsonb_build_object(
                'tokens', array(SELECT jsonb_build_object('id', id, 'created_at', created_at, 'revoked_at', revoked_at)
                                FROM tokens WHERE revoked_at IS NOT NULL),
                'digests', array(SELECT jsonb_build_object('id', id, 'created_at', created_at, 'is_on', is_on)
                                 FROM taste_digests JOIN projects ON id = project_id),
                'sources', array(SELECT sources FROM sources),
                'grants', array(SELECT to_jsonb(grant_settings) || jsonb_build_object('created_at', projects.created_at)
                                FROM grant_settings LEFT JOIN projects ON projects.id = project_id WHERE at > $1))";
        let rows = db.value(select, &[&backup.taken_at]).await?;
        Ok(Self { rows, may_twin_publish: criteria::has_permission(db).await? })
    }

    /// Sets them again, in a database of that `schema`.
    pub async fn keep(&self, db: &impl Sql, schema: i32) -> ApiResult<()> {
        for (_, statement) in KEEPING.iter().filter(|(since, _)| *since <= schema) {
            db.run(statement, &[&self.rows]).await?;
        }
        Ok(())
    }

    /// Its standing permission is a row of the audit log, so this follows the restore's own row.
    pub async fn keep_twin_forbidden(
        &self,
        db: &Transaction<'_>,
        schema: i32,
        actor: &str,
    ) -> ApiResult<()> {
        if schema >= FIRST_WITH_THE_TWIN
            && !self.may_twin_publish
            && criteria::has_permission(db).await?
        {
            criteria::set_permission(db, actor, false).await?;
        }
        Ok(())
    }
}
