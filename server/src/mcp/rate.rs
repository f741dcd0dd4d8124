//! Limits each key's calls a minute, across all replicas.

use hangar_api::refusal::RefusalCode;

use crate::Server;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};

pub async fn count(server: &Server, token_id: i64) -> ApiResult<()> {
    let count = "
        INSERT INTO mcp_calls AS old VALUES ($1, now(), 1) ON CONFLICT (token_id) DO UPDATE
        SET calls = CASE WHEN old.since > now() - interval '1 minute' THEN old.calls + 1 ELSE 1 END,
            since = CASE WHEN old.since > now() - interval '1 minute' THEN old.since ELSE now() END
        RETURNING calls";
    let calls: i64 = server.database.connection().await?.value(count, &[&token_id]).await?;
    let most = server.memory.calls_per_minute;
    if calls > most.get().into() {
        return Err(ApiError::new(
            RefusalCode::RateLimited,
            format!("This key has made more than {most} calls in a minute"),
            "Wait a minute. The owner sets the limit with HANGAR_MCP_RATE_LIMIT on the server",
        ));
    }
    Ok(())
}
