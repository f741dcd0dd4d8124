//! A number that changes whenever what agents may get in a project does, or a grant there.

use crate::authorship::Family;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// Without a project, for all. The caller holds `Lock::Memory`.
pub async fn advance(db: &impl Sql, project_id: Option<i64>) -> ApiResult<()> {
    let advance = "
        INSERT INTO memory_generations VALUES (coalesce($1, 0), 1)
        ON CONFLICT (scope) DO UPDATE SET generation = memory_generations.generation + 1";
    Ok(db.run(advance, &[&project_id]).await.map(drop)?)
}

pub async fn read(db: &impl Sql, family: &Family) -> ApiResult<i64> {
    let read = "SELECT coalesce(sum(generation), 0)::bigint FROM memory_generations WHERE scope = ANY (0::bigint || $1)";
    Ok(db.value(read, &[&family.ids]).await?)
}
