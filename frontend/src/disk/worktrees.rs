//! Linked worktrees, and whether each can go.

use hangar_api::agents::agent_name;
use hangar_api::disk::Worktree;
use hangar_api::risk::Backup;
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::project::labels::agent_color;
use crate::ui::{self, Command, charts};

pub fn list(worktrees: &[Worktree]) -> Html {
    html! { <ul class="entries">{for worktrees.iter().map(entry)}</ul> }
}

fn entry(tree: &Worktree) -> Html {
    let (tone, backup) = match tree.backup {
        Backup::Pushed => (Some("good"), t!("worktree-safe")),
        Backup::Unknown => (None, t!("backup-unknown")),
        Backup::Unbacked => (Some("warn"), t!("backup-unbacked")),
    };
    let some = |count: Option<u32>| count.filter(|count| *count > 0);
    let facts = [
        some(tree.unpushed).map(|count| t!("risk-unpushed", count = count)),
        some(tree.uncommitted).map(|count| t!("risk-uncommitted", count = count)),
        some(tree.untracked).map(|count| t!("risk-untracked", count = count)),
        tree.touched_at.map(|at| t!("touched", when = format::relative(at))),
    ];
    html! {
        <li>
            <div class="grow worktree">
                <p class="named">
                    <strong><bdi>{tree.branch.clone().unwrap_or_else(|| t!("detached-head"))}</bdi></strong>
                    if let Some(agent) = &tree.agent {
                        <span class="chip">{charts::dot(agent_color(agent))}{agent_name(agent)}</span>
                    }
                    {ui::tag(tone, backup)}
                    <span class="figure">
                        {tree.bytes.map_or_else(|| t!("worktree-gone"), format::bytes)}
                    </span>
                </p>
                {ui::path(&tree.path)}
                <p class="note facts">
                    for fact in facts.into_iter().flatten() {
                        <span>{fact}</span>
                    }
                </p>
                if let Some(command) = &tree.remove {
                    <Command text={command.clone()} />
                }
            </div>
        </li>
    }
}
