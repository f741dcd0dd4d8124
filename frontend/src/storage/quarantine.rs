//! Why memory is in quarantine, and the ways out.

use hangar_api::forgetting::{JournalFault, JournalStatus};
use yew::prelude::*;

use super::View;
use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::ui::{self, ActionButton, Command, Confirm, DialogButton, Icon, Title};

pub fn fault_name(fault: JournalFault) -> String {
    match fault {
        JournalFault::Missing => t!("quarantine-missing"),
        JournalFault::Corrupt => t!("quarantine-corrupt"),
        JournalFault::Foreign => t!("quarantine-foreign"),
        JournalFault::Lagging => t!("quarantine-lagging"),
        JournalFault::Unreadable => t!("quarantine-unreadable"),
    }
}

#[component]
pub fn QuarantineScreen() -> Html {
    let status = use_remote(api::quarantine());
    let is_operator = use_is_operator();
    let body = ui::loaded(&status, ui::skeleton("rows", 3), |status| {
        let Some(quarantine) = status.quarantine else {
            let receipts = html! { <a class="button" href={View::Deletions.address()}>{t!("deletions-see")}</a> };
            let calm = ui::empty(
                Icon::Shield,
                t!("quarantine-none"),
                t!("quarantine-none-about"),
                receipts,
            );
            return html! { <div class="calm" role="status">{calm}</div> };
        };
        html! {
            <>
                <section class="card" id="quarantine-cause">
                    {ui::callout(Some("bad"), Icon::Warning, t!("quarantine-effect"))}
                    <p>{t!("quarantine-why")}</p>
                    <dl class="details parts">
                        {ui::fact(t!("quarantine-cause"), html! { <strong>{fault_name(quarantine.cause)}</strong> })}
                        {ui::fact(t!("quarantine-since"), ui::time(quarantine.since))}
                        {ui::fact(t!("quarantine-known"), t!("count-deletions", count = status.deletions).into())}
                    </dl>
                </section>
                if !is_operator {
                    {ui::note(t!("quarantine-ask-operator"))}
                } else if let Some(fault) = status.fault {
                    {put_back(status, fault)}
                    {go_on_without()}
                } else {
                    {resume()}
                }
            </>
        }
    });
    html! {
        <div class="stack inbox quarantine">
            <Title text={t!("quarantine-title")} />
            <header class="heading"><h1>{t!("quarantine-title")}</h1></header>
            {body}
        </div>
    }
}

fn put_back(status: &JournalStatus, fault: JournalFault) -> Html {
    html! {
        <section class="card way">
            <h2>{t!("quarantine-put-back")}</h2>
            if let Some(file) = &status.file {
                <p>{t!("quarantine-put-back-about")}</p>
                <Command text={file.clone()} />
            } else {
                <p>{t!("quarantine-no-folder")}</p>
            }
            <p class="note" role="status">{t!("quarantine-now", fault = fault_name(fault))}</p>
            <button type="button" class="button look-again" onclick={|_| api::refresh()}>
                {Icon::Refresh.view()}{t!("quarantine-look-again")}
            </button>
        </section>
    }
}

fn go_on_without() -> Html {
    let dialog = |onclose| {
        let change = ui::change(true, api::reconcile);
        html! {
            <Confirm question={t!("quarantine-accept-question")} verb={t!("quarantine-accept-verb")} is_grave=true {change} {onclose}>
                <p>{t!("quarantine-accept-effect")}</p>
            </Confirm>
        }
    };
    html! {
        <section class="card way">
            <h2>{t!("quarantine-accept")}</h2>
            <p>{t!("quarantine-accept-about")}</p>
            <DialogButton class="button accept-unknown" {dialog}>{t!("quarantine-accept-button")}</DialogButton>
        </section>
    }
}

fn resume() -> Html {
    html! {
        <section class="card way">
            <h2>{t!("quarantine-sound")}</h2>
            <p>{t!("quarantine-sound-about")}</p>
            <ActionButton class="button primary reconcile" change={ui::change(false, api::reconcile)}>
                {t!("quarantine-end")}
            </ActionButton>
        </section>
    }
}
