//! Restoring a backup, once it has been checked and the owner has read what follows.

use hangar_api::backups::{BackupContents, KeptBackup, Restored};
use yew::prelude::*;
use yew_router::Routable;

use super::quarantine::fault_name;
use crate::api::{self, use_action, use_once};
use crate::i18n::{format, t};
use crate::route::Route;
use crate::ui::{self, Command, Icon};

#[derive(Properties, PartialEq)]
pub struct RestoreProps {
    pub backup: KeptBackup,
    pub onclose: Callback<()>,
}

#[component]
pub fn Restore(RestoreProps { backup, onclose }: &RestoreProps) -> Html {
    let contents = use_once(backup.name.clone(), api::backup_contents);
    let restore = use_action::<Restored>();
    let confirm = contents.ready().map(|_| {
        let (restore, name) = (restore.clone(), backup.name.clone());
        Callback::from(move |_| restore.run(api::restore_backup(name.clone())))
    });
    let body = match restore.outcome() {
        Some(restored) => html! { <>{outcome(restored)}{ui::close_action(onclose)}</> },
        None => html! {
            <>
                <div class="stack" aria-live="polite">
                    {ui::settled(&contents, |contents| effects(contents, backup.foreign))}
                    if restore.is_running() {
                        {ui::callout(None, Icon::Clock, t!("restore-running"))}
                    }
                </div>
                {ui::inline_error(restore.error())}
                {ui::final_actions(t!("restore-confirm"), true, restore.is_running(), confirm, onclose)}
            </>
        },
    };
    ui::sheet(t!("restore-title"), onclose.clone(), body)
}

fn effects(contents: &BackupContents, is_foreign: bool) -> Html {
    html! {
        <>
            {ui::callout(Some("good"), Icon::Shield, t!("restore-sound"))}
            <dl class="lines contents">
                {ui::fact(t!("restore-taken"), format::date_time(contents.taken_at).into())}
                {ui::fact(t!("catalog-title"), format::number(contents.projects).into())}
                {ui::fact(t!("restore-release"), format!("Hangar {}", contents.release).into())}
            </dl>
            <p>{t!("restore-replaces")}</p>
            if is_foreign {
                {ui::warning(t!("restore-foreign"))}
            } else {
                <p>{t!("restore-replays")}</p>
            }
            <p>{t!("restore-signs-out")}</p>
            <Command text="hangar signin" />
        </>
    }
}

fn outcome(restored: &Restored) -> Html {
    let taken = format::date_time(restored.backup.taken_at);
    html! {
        <>
            <p class="callout good" role="alert">{Icon::Check.view()}{t!("restore-done", taken = taken)}</p>
            <p>{t!("restore-kept", name = &restored.replaced.name)}</p>
            if restored.replayed > 0 {
                <p>{t!("restore-replayed", count = restored.replayed)}</p>
            }
            if let Some(fault) = restored.quarantine {
                {ui::callout(Some("bad"), Icon::Warning, t!("restore-quarantined", fault = fault_name(fault)))}
                <a class="more" href={Route::Quarantine.to_path()}>{t!("quarantine-see")}</a>
            }
        </>
    }
}
