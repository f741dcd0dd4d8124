//! The backups that the server keeps.

use hangar_api::backups::{BackupKind, KeptBackup};
use yew::prelude::*;

use super::restore::Restore;
use crate::api::{self, use_action, use_remote};
use crate::i18n::{format, t};
use crate::ui::{self, Confirm, DialogButton, Icon};

#[component]
pub fn Backups() -> Html {
    let backups = use_remote(api::backups());
    let adding = use_action::<KeptBackup>();
    let (taking, uploading) = (adding.clone(), adding.clone());
    let upload = Callback::from(move |file| uploading.run(api::upload_backup(file)));
    let buttons = html! {
        <>
            {ui::file_button("upload-backup", t!("backup-upload"), adding.is_running(), upload)}
            <button
                type="button"
                id="take-backup"
                class="button primary"
                aria-busy={adding.is_running().to_string()}
                onclick={move |_| taking.run(api::take_backup())}
            >
                {t!("backup-take")}
            </button>
        </>
    };
    let list = ui::loaded(&backups, ui::skeleton("rows", 3), |list| {
        html! {
            <>
                <div class="card">
                    if list.items.is_empty() {
                        {ui::blank(t!("backups-none"))}
                    } else {
                        <ul id="backups" class="entries memory-rows">{for list.items.iter().map(row)}</ul>
                    }
                </div>
                <p class="note">
                    {match (&list.folder, list.kept) {
                        (None, _) => t!("backups-no-folder"),
                        (Some(folder), 0) => t!("backups-unscheduled", folder = folder),
                        (Some(folder), kept) => t!("backups-scheduled", folder = folder, kept = kept),
                    }}
                </p>
            </>
        }
    });
    let body = html! {
        <>
            <div class="progress-of" role="status">
                if adding.is_running() {
                    {ui::callout(None, Icon::Clock, t!("job-running"))}
                } else if let Some(added) = adding.outcome() {
                    {ui::callout(Some("good"), Icon::Check, t!("backup-kept", name = &added.name))}
                }
            </div>
            {ui::inline_error(adding.error())}
            {list}
        </>
    };
    ui::topic(t!("backups-title"), t!("backups-about"), buttons, body)
}

fn kind_name(kind: BackupKind) -> String {
    match kind {
        BackupKind::Nightly => t!("backup-nightly"),
        BackupKind::Upgrade => t!("backup-upgrade"),
        BackupKind::Replaced => t!("backup-replaced"),
        BackupKind::Uploaded => t!("backup-uploaded"),
        BackupKind::Manual => t!("backup-manual"),
    }
}

fn row(backup: &KeptBackup) -> Html {
    let (name, restored) = (backup.name.clone(), backup.clone());
    let restore = move |onclose| html! { <Restore backup={restored.clone()} {onclose} /> };
    let delete = move |onclose| {
        let change = ui::change(name.clone(), api::delete_backup);
        html! {
            <Confirm question={t!("backup-delete-question")} verb={t!("backup-delete")} is_grave=true {change} {onclose}>
                <p>{t!("backup-delete-effect")}</p>
                <p>{ui::path(&name)}</p>
            </Confirm>
        }
    };
    html! {
        <li key={backup.name.as_str()} class={backup.kind.to_string()}>
            <div class="grow">
                <p class="named">
                    <strong>{format::date_time(backup.kept_at)}</strong>
                    {ui::tag(None, kind_name(backup.kind))}
                    if backup.foreign {
                        {ui::tag(Some("warn"), t!("backup-foreign"))}
                    }
                </p>
                <p class="facts note"><span>{format::bytes(backup.bytes)}</span><span>{ui::path(&backup.name)}</span></p>
            </div>
            <div class="actions">
                <a class="button small download" href={api::backup_address(&backup.name)} download={backup.name.clone()}>
                    {t!("download")}
                </a>
                <DialogButton class="button small restore" dialog={restore}>{t!("backup-restore")}</DialogButton>
                <DialogButton class="button small delete" dialog={delete}>{t!("backup-delete")}</DialogButton>
            </div>
        </li>
    }
}
