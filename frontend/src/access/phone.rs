//! Signing a phone in with a QR code.

use hangar_api::access::{NewSigninLink, Role, SigninLink};
use yew::prelude::*;

use super::invitation::{arrived, out_of_reach, use_invitation};
use super::role_name;
use crate::api;
use crate::i18n::t;
use crate::ui::{self, Command, DialogButton, Icon};

pub fn add_phone() -> Html {
    let dialog = |onclose: Callback<()>| {
        ui::sheet(t!("phone-add"), onclose.clone(), html! { <PhoneSignin {onclose} /> })
    };
    html! {
        <DialogButton class="button add-phone" {dialog}>
            {Icon::Phone.view()}{t!("phone-add")}
        </DialogButton>
    }
}

#[derive(Properties, PartialEq)]
struct PhoneProps {
    onclose: Callback<()>,
}

#[component]
fn PhoneSignin(PhoneProps { onclose }: &PhoneProps) -> Html {
    let chosen = use_state_eq(|| Role::Viewer);
    let role = *chosen;
    let invitation = use_invitation(role, move |role| {
        api::create_signin_link(NewSigninLink { role, rotate: false, other_device: true })
    });
    if let Some(phone) = invitation.newcomers.iter().find(|token| token.browser) {
        let device = phone.device.as_ref().unwrap_or(&phone.label);
        let text = t!("phone-arrived-hint", role = role_name(phone.role));
        return arrived(t!("phone-arrived", device = device), text, onclose);
    }
    let roles = [Role::Viewer, Role::Operator].map(|option| {
        let chosen = chosen.setter();
        ui::segment(
            format!("phone-{option}"),
            role_name(option).into(),
            option == role,
            move || {
                chosen.set(option);
            },
        )
    });
    let code = invitation.view(|link| {
        html! {
            if link.local_only {
                {out_of_reach(t!("phone-out-of-reach"))}
            } else {
                {ways_in(link)}
                {invitation.expiry(link.expires_at)}
            }
        }
    });
    html! {
        <>
            <div class="phone-role">
                <div class="segmented" role="group" aria-label={t!("role")}>{for roles}</div>
                <p class="note">
                    {if role == Role::Viewer { t!("phone-viewer") } else { t!("phone-operator") }}
                </p>
            </div>
            {code}
        </>
    }
}

fn ways_in(link: &SigninLink) -> Html {
    let whole = link.link.expose();
    let address = whole.split_once("/signin#").map_or(whole, |(address, _)| address);
    html! {
        <div class="ways-in">
            {ui::qr_code(whole, t!("phone-qr"))}
            <div class="stack">
                <p>{t!("phone-scan")}</p>
                {ui::note(t!("phone-type"))}
                <Command text={address.to_owned()} />
                <Command text={link.code.expose().to_owned()} />
            </div>
        </div>
    }
}
