//! Agents' keys. One is revoked as any token is.

use hangar_api::agent_keys::{AgentKeyList, CreatedAgentKey, NewAgentKey};

use super::{ApiError, Get, client};

pub fn agent_keys() -> Get<AgentKeyList> {
    Get::new("/api/agent-keys")
}

pub async fn create_agent_key(wanted: NewAgentKey) -> Result<CreatedAgentKey, ApiError> {
    client::post("/api/agent-keys", &wanted).await
}
