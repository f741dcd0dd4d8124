//! What a job did, where one line cannot say it.

use hangar_api::disk::Cleaned;
use hangar_api::rescue::{LeftOut, LeftOutReason, RescueFormat, Rescued};
use hangar_api::scan::Os;
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::shell::use_portfolio;
use crate::ui::{self, Command};

const PATHS_UNFOLDED: usize = 5;

pub fn examined(checkouts: u32, unreached: &[String], unreached_total: u32) -> Html {
    let unnamed = (unreached_total as usize).saturating_sub(unreached.len());
    html! {
        <>
            {ui::note(t!("job-examined", count = checkouts))}
            if unreached_total > 0 {
                <p class="note warn">{t!("job-unreached", count = unreached_total)}</p>
                {ui::folded(unreached, PATHS_UNFOLDED, |paths| html! {
                    <ul>
                        for path in paths {
                            <li>{ui::path(path)}</li>
                        }
                    </ul>
                })}
                if unnamed > 0 {
                    {ui::note(t!("and-more", count = unnamed))}
                }
            }
        </>
    }
}

pub fn cleaned(cleaned: &Cleaned) -> Html {
    let size = format::bytes(cleaned.freed_bytes);
    html! {
        <>
            {ui::note(t!("clean-freed", size = size, count = cleaned.removed.len()))}
            if !cleaned.kept.is_empty() {
                <p class="note warn">{t!("clean-kept", count = cleaned.kept.len())}</p>
                {ui::folded(&cleaned.kept, PATHS_UNFOLDED, |kept| html! {
                    <ul class="kept">
                        for folder in kept {
                            <li>
                                {ui::path(&folder.path)}
                                {ui::untranslated(&folder.cause)}
                            </li>
                        }
                    </ul>
                })}
            }
        </>
    }
}

pub fn rescued(saved: &Rescued, machine: &str, is_open: bool) -> Html {
    let size = format::bytes(saved.bytes);
    let summary = match saved.format {
        RescueFormat::Bundle => t!("rescued-bundle", size = size),
        RescueFormat::Archive => t!("rescued-archive", size = size),
        RescueFormat::Other => t!("rescued-other", size = size),
    };
    html! {
        <div class="rescued">
            {ui::note(summary)}
            {ui::path(&saved.file)}
            <details class="fold" open={is_open}>
                <summary>{t!("rescued-details")}</summary>
                <dl>
                    {ui::fact(t!("rescued-holds"), holds(saved).into())}
                    if !saved.left_out.is_empty() {
                        {ui::fact(t!("rescued-left-out"), left_out(&saved.left_out))}
                    }
                    {ui::fact(t!("rescued-restore"), html! {
                        <Restore steps={saved.restore.clone()} machine={machine.to_owned()} />
                    })}
                </dl>
            </details>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct RestoreProps {
    steps: Vec<String>,
    machine: String,
}

/// It is copied as one block for that machine's shell, which stops at the first step that fails.
#[component]
fn Restore(RestoreProps { steps, machine }: &RestoreProps) -> Html {
    let os = use_portfolio().machine(machine).map(|machine| machine.os);
    let text = if os == Some(Os::Windows) {
        format!("& {{\n{}\n}}", steps.join("; if (!$?) { return }\n"))
    } else {
        steps.join(" &&\n")
    };
    html! { <Command {text} lines={steps.clone()} /> }
}

fn holds(saved: &Rescued) -> String {
    let holds = saved.holds;
    let files = match saved.format {
        RescueFormat::Bundle => t!("risk-untracked", count = holds.files),
        RescueFormat::Archive | RescueFormat::Other => t!("files", count = holds.files),
    };
    let parts: Vec<_> = [
        (holds.branches, t!("rescued-branches", count = holds.branches)),
        (holds.tags, t!("rescued-tags", count = holds.tags)),
        (holds.stashes, t!("risk-stashes", count = holds.stashes)),
        (holds.uncommitted, t!("risk-uncommitted", count = holds.uncommitted)),
        (holds.files, files),
    ]
    .into_iter()
    .filter_map(|(count, text)| (count > 0).then_some(text))
    .collect();
    if parts.is_empty() { t!("files", count = 0) } else { format::list(parts) }
}

fn left_out(paths: &[LeftOut]) -> Html {
    ui::folded(paths, PATHS_UNFOLDED, |paths| {
        html! {
            <ul class="left-out">
                for LeftOut { path, reason } in paths {
                    <li class="facts">{ui::path(path)}<span class="note">{reason_name(*reason)}</span></li>
                }
            </ul>
        }
    })
}

fn reason_name(reason: LeftOutReason) -> String {
    match reason {
        LeftOutReason::Ignored => t!("disk-ignored"),
        LeftOutReason::Regenerable => t!("left-out-regenerable"),
        LeftOutReason::Repository => t!("left-out-repository"),
        LeftOutReason::NotFetched => t!("left-out-not-fetched"),
        LeftOutReason::LargeFileStorage => t!("left-out-lfs"),
        LeftOutReason::Special => t!("left-out-special"),
        LeftOutReason::Placeholder => t!("skip-placeholder"),
        LeftOutReason::Unreadable => t!("skip-unreadable"),
        LeftOutReason::Other => t!("skip-other"),
    }
}
