//! Signing in, and the credentials that an operator hands out.

mod gate;
pub mod invitation;
mod new_token;
mod phone;
mod signin;
mod signin_link;
mod tokens;

use std::rc::Rc;

use hangar_api::access::{Role, Session};
use web_sys::Url;
use yew::prelude::*;

pub use self::gate::Gate;
pub use self::new_token::NewTokenForm;
pub use self::phone::add_phone;
pub use self::signin_link::SigninLinkForm;
pub use self::tokens::Tokens;
use crate::i18n::t;
use crate::ui::{self, Select};

#[hook]
pub fn use_is_operator() -> bool {
    use_context::<Rc<Session>>().is_some_and(|session| session.role == Role::Operator)
}

pub fn role_name(role: Role) -> String {
    match role {
        Role::Operator => t!("role-operator"),
        Role::Viewer => t!("role-viewer"),
        Role::Machine => t!("role-machine"),
        Role::Agent => t!("role-agent"),
    }
}

/// A warning for an address that is about to be carried to another device.
pub fn loopback_note(address: &str) -> Html {
    let host = Url::new(address).map(|url| url.hostname()).unwrap_or_default();
    html! {
        if ["localhost", "127.0.0.1", "[::1]"].contains(&host.as_str()) {
            {ui::note(t!("address-is-local", host = host))}
        }
    }
}

fn role_field(roles: &[Role], chosen: &UseStateHandle<Role>) -> Html {
    let options: Vec<_> = roles.iter().map(|role| (role.to_string(), role_name(*role))).collect();
    let setter = chosen.setter();
    let onchange = move |value: String| value.parse().into_iter().for_each(|role| setter.set(role));
    html! {
        <label class="field">
            {t!("role")}
            <Select
                class="input"
                label={t!("role")}
                {options}
                value={chosen.to_string()}
                {onchange}
            />
        </label>
    }
}
