//! Who may do what: tokens, sign-in links, browser sessions and machines' codes.

mod address;
mod agent_keys;
mod attempts;
mod caller;
mod cookie;
mod login;
mod secret;
mod signin;
mod tokens;
mod visitor;

pub(crate) use address::is_loopback;
pub use address::{LinkBase, lan_url};
pub(crate) use agent_keys::{find_or_add_agent, revoke_agent_keys};
pub(crate) use attempts::WINDOW_SECONDS;
pub(crate) use caller::{
    AgentCaller, Approver, Caller, Observer, Operator, OwnMachine, Reader, Reporter,
};
pub(crate) use secret::{random_bytes, random_text};
pub use signin::SIGNIN_LINK_LIFETIME;
pub use tokens::EnsuredToken;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;

pub(crate) fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(signin::create_signin_link))
        .routes(routes!(signin::sign_in))
        .routes(routes!(signin::sign_out))
        .routes(routes!(signin::get_session))
        .routes(routes!(login::create_machine_code))
        .routes(routes!(login::log_in))
        .routes(routes!(tokens::list_tokens, tokens::create_token))
        .routes(routes!(agent_keys::list_agent_keys, agent_keys::create_agent_key))
        .routes(routes!(agent_keys::set_agent_key_scopes))
        .routes(routes!(tokens::revoke_token))
        .routes(routes!(tokens::revoke_own_token))
}
