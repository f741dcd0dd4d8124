//! Roles, tokens and browser sign-in.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The header that a change made with the session cookie must carry, with any value.
///
/// A page of another origin cannot set it without a preflight, which the server never grants.
pub const CSRF_HEADER: &str = "x-hangar-csrf";

words! {
    pub enum Role {
        /// May do everything.
        Operator,
        /// May read the catalog.
        Viewer,
        /// May report its own machine's checkouts.
        Machine,
        /// A coding agent.
        Agent,
    }
}

/// A token or a sign-in code. It has no `Display`, and `Debug` masks it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewToken {
    pub role: Role,
    /// Unique among the tokens in force.
    pub label: String,
    /// The machine that a `machine` token speaks for; the label by default.
    #[serde(default)]
    pub machine: Option<String>,
}

/// A token in force, without its secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TokenInfo {
    pub id: i64,
    pub label: String,
    pub role: Role,
    pub machine: Option<String>,
    /// Whether it stands for a signed-in browser.
    pub browser: bool,
    /// What that browser said it is, such as `Safari · iPhone`.
    #[serde(default)]
    pub device: Option<String>,
    pub created_at: Timestamp,
    /// Accurate to five minutes.
    pub last_used_at: Option<Timestamp>,
}

/// A new token. Its secret is shown this once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CreatedToken {
    pub token: Secret,
    #[serde(flatten)]
    pub info: TokenInfo,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TokenList {
    pub items: Vec<TokenInfo>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewSigninLink {
    /// `operator` or `viewer`.
    pub role: Role,
    /// Also revoke every older link, and sign out the browsers that used one.
    #[serde(default)]
    pub rotate: bool,
    /// Whether it is for another device, and so needs an address that is not loopback.
    #[serde(default)]
    pub other_device: bool,
}

/// A way to sign one browser in, once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SigninLink {
    /// `<server>/signin#<code>`. A browser never sends the fragment, so no log holds it.
    pub link: Secret,
    pub code: Secret,
    pub role: Role,
    pub expires_at: Timestamp,
    /// Whether its address works only on the server's own machine, for want of a better one.
    #[serde(default)]
    pub local_only: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewMachineCode {
    /// A known machine that the one that logs in replaces. Its older tokens are then revoked.
    #[serde(default)]
    pub machine: Option<String>,
    /// Whether an edit of TASTE.md there is the owner's word.
    #[serde(default)]
    pub personal: bool,
}

/// A way to join one machine to the catalog, once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MachineCode {
    /// The line to paste on that machine: `hangar setup URL --code CODE`.
    pub command: Secret,
    pub url: String,
    pub code: Secret,
    pub expires_at: Timestamp,
    /// Whether `url` works only on the server's own machine, for want of a better address.
    pub local_only: bool,
}

/// Trades a machine's code, or an operator's sign-in code, for tokens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Login {
    pub code: Secret,
    /// The name that this machine would like.
    pub machine: String,
    /// If another machine has that name, refuse. Otherwise a number is added to it.
    #[serde(default)]
    pub exact_name: bool,
    /// The machine token from an earlier login here. The machine keeps its name, and the token is revoked.
    #[serde(default)]
    pub previous_token: Option<Secret>,
    /// The names of up to ten agents on this machine, each to get a key for all projects.
    #[serde(default)]
    pub agents: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LoggedIn {
    /// The name that it was given.
    pub machine: String,
    pub machine_token: Secret,
    /// Only for an operator's code.
    pub operator_token: Option<Secret>,
    /// By the names in `agents`. They revoke no earlier key.
    #[serde(default)]
    pub agent_keys: BTreeMap<String, Secret>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Signin {
    /// Case, spaces and hyphens do not matter.
    pub code: Secret,
}

/// Who the caller is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Session {
    pub token_id: i64,
    pub label: String,
    pub role: Role,
    pub machine: Option<String>,
}
