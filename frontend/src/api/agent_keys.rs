//! Agents' keys. One is revoked as any token is.

use hangar_api::agent_keys::{AgentKey, AgentKeyList, CreatedAgentKey, KeyScopes, NewAgentKey};

use super::{ApiError, Get, client};

pub fn agent_keys() -> Get<AgentKeyList> {
    Get::new("/api/agent-keys")
}

pub async fn create_agent_key(wanted: NewAgentKey) -> Result<CreatedAgentKey, ApiError> {
    client::post("/api/agent-keys", &wanted).await
}

pub async fn set_agent_key_scopes(id: i64, scopes: KeyScopes) -> Result<AgentKey, ApiError> {
    client::submit(client::Method::PUT, &format!("/api/agent-keys/{id}/scopes"), &scopes).await
}
