//! One checkout's size, and what it is made of.

use std::rc::Rc;

use hangar_api::disk::{Ground, ProjectDisk, Regenerable};
use hangar_api::inquiries::Answer;
use hangar_api::risk::Backup;
use yew::prelude::*;

use super::{clean, worktrees};
use crate::i18n::{format, t};
use crate::inquiry;
use crate::jobs::CheckoutJobs;
use crate::ui::{self, charts, charts::Slice};

const FOLDERS_UNFOLDED: usize = 8;

/// The bar is as long as the checkout's part of `largest`. With `cleans`, it can be cleaned.
pub fn card(
    answer: &Rc<Answer<ProjectDisk>>,
    largest: u64,
    is_open: bool,
    cleans: Option<&CheckoutJobs>,
) -> Html {
    let Answer { checkout, at, found } = &**answer;
    let size = match format::bytes(found.bytes) {
        size if found.problems.is_empty() => size,
        size => t!("at-least", count = size),
    };
    let age = t!("disk-measured", when = format::relative(*at));
    let slices = slices(found);
    let unbacked = found.worktrees.iter().filter(|tree| tree.backup == Backup::Unbacked).count();
    html! {
        <article key={checkout.id} class="card answer">
            {inquiry::heading(checkout, Some(age), html! { <strong class="size">{size}</strong> })}
            {charts::stacked(&slices, largest as f64)}
            <div class="toolbar">
                {charts::legend(&slices)}
                if let Some(cleans) = cleans.filter(|_| !found.regenerable.is_empty()) {
                    {clean::button(answer, cleans)}
                }
            </div>
            {cleans.map(|cleans| cleans.view(checkout.id))}
            if !found.regenerable.is_empty() {
                <details class="fold regenerable" open={is_open}>
                    <summary>{t!("disk-folders", count = found.regenerable.len())}</summary>
                    {ui::folded(&found.regenerable, FOLDERS_UNFOLDED, |folders| html! {
                        <ul class="entries">
                            for one in folders {
                                <li>{folder(one, &found.path)}</li>
                            }
                        </ul>
                    })}
                </details>
            }
            if !found.worktrees.is_empty() {
                <details class="fold worktrees" open={is_open}>
                    <summary>
                        {t!("worktrees", count = found.worktrees.len())}
                        if unbacked > 0 {
                            {" "}{ui::tag(Some("warn"), t!("worktrees-unbacked", count = unbacked))}
                        }
                    </summary>
                    {worktrees::list(&found.worktrees)}
                </details>
            }
            {inquiry::unread(&found.problems)}
        </article>
    }
}

fn slices(disk: &ProjectDisk) -> Vec<Slice> {
    let regenerable = disk.regenerable_bytes();
    let rest = disk.bytes.saturating_sub(regenerable).saturating_sub(disk.git_bytes);
    [
        (t!("disk-regenerable"), regenerable, "var(--chart)"),
        (t!("disk-git"), disk.git_bytes, "var(--dim)"),
        (t!("disk-rest"), rest, "var(--faint)"),
    ]
    .into_iter()
    .filter(|(_, bytes, _)| *bytes > 0)
    .map(|(name, bytes, color)| Slice {
        name,
        amount: bytes as f64,
        figure: format::bytes(bytes),
        color: color.into(),
        link: None,
    })
    .collect()
}

/// A folder inside `project`, with what makes it again.
pub fn folder(folder: &Regenerable, project: &str) -> Html {
    let inner = folder.path.strip_prefix(project).and_then(|rest| rest.strip_prefix(['/', '\\']));
    html! {
        <>
            <span class="grow folder">
                <span class="named" title={folder.path.clone()}>
                    {ui::path(inner.unwrap_or(&folder.path))}
                    if let Some(tool) = &folder.tool {
                        <span class="tag" title={folder.evidence.clone()}>{tool}</span>
                    }
                </span>
                <span class="note facts">
                    if let Some(command) = &folder.restore {
                        <span>{t!("disk-restore")}{" "}<code dir="ltr">{command}</code></span>
                    } else {
                        <span>{t!("disk-restore-unknown")}</span>
                    }
                    if folder.ground == Ground::Ignored {
                        <span>{t!("disk-ignored")}</span>
                    }
                </span>
            </span>
            <span class="figure">{format::bytes(folder.bytes)}</span>
        </>
    }
}
