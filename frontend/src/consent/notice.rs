//! What the owner agrees to. A notice's number stands for these words: to read more, add a notice.

use hangar_api::consent::FACTS_NOTICE;
use yew::prelude::*;

use super::setting::level_name;
use crate::i18n::t;
use crate::ui;

pub fn view(notice: u8) -> Html {
    let sent = html! {
        <ul class="reasons">
            <li>{t!("notice-sent-session")}</li>
            <li>{t!("notice-sent-receipts")}</li>
            if notice >= FACTS_NOTICE {
                <li>{t!("notice-sent-paths")}</li>
                <li>{t!("notice-sent-commands")}</li>
                <li>{t!("notice-sent-results")}</li>
                <li>{t!("notice-sent-commits")}</li>
            }
        </ul>
    };
    html! {
        <>
            // With the focus on its buttons, a small screen would open on the notice's end.
            <p class="notice-title" tabindex="-1" autofocus=true>
                {t!("notice-title", number = notice, level = level_name(notice))}
            </p>
            <dl class="details consent-notice">
                {ui::fact(t!("notice-read"), t!("notice-read-text").into())}
                {ui::fact(t!("notice-sent"), sent)}
                {ui::fact(t!("notice-never"), t!("notice-never-text").into())}
                {ui::fact(t!("notice-cost"), t!("notice-cost-text").into())}
                {ui::fact(t!("notice-kept"), t!("notice-kept-text").into())}
                {ui::fact(t!("notice-revoke"), t!("notice-revoke-text").into())}
            </dl>
        </>
    }
}
