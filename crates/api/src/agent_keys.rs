//! The keys with which coding agents reach `/mcp`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::Secret;

/// One coding agent on one machine. Its history outlasts its keys.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Agent {
    pub name: String,
    pub machine: Option<String>,
}

words! {
    /// What a key may do only once the owner has allowed it.
    pub enum KeyScope {
        /// List its project's conversations on its machine, and hand one off.
        Handoff,
        /// Have videos of its projects made, which starts their code.
        Video,
    }
}

/// All of a key's scopes. A key that takes another's place keeps them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyScopes {
    pub scopes: Vec<KeyScope>,
}

/// It revokes the key that the same agent has on the same machine for the same projects.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAgentKey {
    /// The agent's name, such as `Claude Code`. Case does not tell two apart.
    pub name: String,
    /// The name of the machine that it runs on, whose folders its paths then mean first.
    #[serde(default)]
    pub machine: Option<String>,
    /// The slugs of the only projects that it may see. Empty for all.
    #[serde(default)]
    pub projects: Vec<String>,
}

/// A key in force, without its secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AgentKey {
    /// Its token's: `DELETE /api/tokens/{id}` revokes it.
    pub id: i64,
    pub label: String,
    pub agent: Agent,
    /// The slugs of the only projects that it may see. Empty for all.
    pub projects: Vec<String>,
    #[serde(default)]
    pub scopes: Vec<KeyScope>,
    pub created_at: Timestamp,
    /// Accurate to five minutes.
    pub last_used_at: Option<Timestamp>,
}

/// A new key. Its secret is shown this once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CreatedAgentKey {
    pub token: Secret,
    #[serde(flatten)]
    pub key: AgentKey,
    /// Whether it took the place of an earlier key.
    pub rotated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AgentKeyList {
    /// By agent.
    pub items: Vec<AgentKey>,
    /// Where other machines reach `/mcp`, as far as the server knows.
    pub mcp_url: String,
}
