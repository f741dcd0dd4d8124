//! Who may do what: tokens, sign-in links and browser sessions.

mod caller;
mod cookie;
mod secret;
mod signin;
mod tokens;

pub(crate) use caller::{Operator, Reader, Reporter};
pub use signin::{LinkBase, SIGNIN_LINK_LIFETIME};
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
        .routes(routes!(tokens::list_tokens, tokens::create_token))
        .routes(routes!(tokens::revoke_token))
}
