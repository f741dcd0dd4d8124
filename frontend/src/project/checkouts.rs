//! The folders that hold a project, and what is wrong in each.

use std::collections::HashSet;

use hangar_api::jobs::JobKind;
use hangar_api::projects::{Project, ProjectCheckout};
use hangar_api::risk::{Risk, RiskKind};
use yew::prelude::*;

use super::TabProps;
use crate::i18n::{format, t};
use crate::jobs::use_checkout_jobs;
use crate::machines::{Absence, os_name};
use crate::ui::{self, Icon};
use crate::{copies, curation, problems, risk};

/// Checkouts with a risk, and those risks. A folder that is gone has nothing left to rescue.
pub fn at_risk(project: &Project) -> impl Iterator<Item = (&ProjectCheckout, Vec<Risk>)> {
    present(project)
        .map(|checkout| (checkout, own_risks(project, checkout)))
        .filter(|(_, risks)| !risks.is_empty())
}

fn present(project: &Project) -> impl Iterator<Item = &ProjectCheckout> {
    project.checkouts.iter().filter(|checkout| checkout.missing_since.is_none())
}

/// A linked worktree leaves the risks of the whole repository to the checkout that holds it.
fn own_risks(project: &Project, checkout: &ProjectCheckout) -> Vec<Risk> {
    // Its submodules are its own, and their work is part of its counts.
    let git = checkout.git.as_ref().filter(|git| git.submodules.is_empty());
    let home = git.and_then(|git| git.worktree_of.as_ref());
    let main = present(project)
        .find(|other| other.machine == checkout.machine && Some(&other.path) == home);
    // Commits on a detached head are on none of the repository's branches.
    let is_on_branch = git.is_some_and(|git| git.branch.is_some());
    let is_repeated = |risk: &Risk| {
        let is_shared = match risk.kind {
            RiskKind::NoRemote | RiskKind::Stashes => true,
            RiskKind::Unpushed => is_on_branch,
            _ => false,
        };
        is_shared && main.is_some_and(|main| main.risks.iter().any(|shown| shown.kind == risk.kind))
    };
    checkout.risks.iter().filter(|risk| !is_repeated(risk)).cloned().collect()
}

#[component]
pub fn UnbackedWork(TabProps { project }: &TabProps) -> Html {
    let rescues = use_checkout_jobs(JobKind::Rescue);
    let alerts = at_risk(project).map(|(checkout, risks)| {
        let is_unbacked = risk::is_unbacked(&risks);
        let title = if is_unbacked {
            t!("unbacked-on", machine = &checkout.machine)
        } else {
            t!("behind-on", machine = &checkout.machine)
        };
        html! {
            <section class={classes!("card", "unbacked", is_unbacked.then_some("alert"))}>
                <header><h2>{title}</h2>{ui::path(&checkout.path)}</header>
                {risk::remedies(&risks, &checkout.unpushed_branches, checkout.second_copy.as_ref())}
                if is_unbacked {
                    <risk::Rescue
                        checkout={checkout.id}
                        machine={checkout.machine.clone()}
                        rescues={rescues.clone()}
                    />
                }
            </section>
        }
    });
    alerts.collect()
}

pub fn problems(project: &Project) -> Option<Html> {
    let troubled: Vec<_> =
        project.checkouts.iter().filter(|checkout| !checkout.problems.is_empty()).collect();
    let body = html! {
        <>
            for checkout in &troubled {
                <div>
                    if project.checkouts.len() > 1 {
                        <p class="note facts">
                            <bdi>{&checkout.machine}</bdi>
                            {ui::path(&checkout.path)}
                        </p>
                    }
                    {problems::list(&checkout.problems)}
                </div>
            }
            {ui::note(t!("problems-note"))}
        </>
    };
    (!troubled.is_empty()).then(|| ui::card(t!("problems-title"), body))
}

pub fn list(project: &Project, is_operator: bool) -> Html {
    // A repository and its worktrees are never parted.
    let repositories: HashSet<_> = (project.checkouts.iter())
        .map(|checkout| {
            let main = checkout.git.as_ref().and_then(|git| git.worktree_of.as_ref());
            (&checkout.machine, main.unwrap_or(&checkout.path))
        })
        .collect();
    let can_split = is_operator && repositories.len() > 1;
    let entries = project.checkouts.iter().map(|checkout| entry(project, checkout, can_split));
    html! { <ul id="checkouts" class="entries">{for entries}</ul> }
}

fn entry(project: &Project, checkout: &ProjectCheckout, can_split: bool) -> Html {
    let git = checkout.git.as_ref();
    let files = match checkout.files {
        Some(files) if files.truncated => t!("files-at-least", count = files.count),
        Some(files) => t!("files", count = files.count),
        None => t!("files-unknown"),
    };
    html! {
        <li key={checkout.id}>
            {Icon::Folder.emblem()}
            <div class="grow">
                <div class="named">
                    <strong><bdi>{&checkout.machine}</bdi></strong>
                    if checkout.missing_since.is_some() {
                        {ui::tag(Some("warn"), t!("checkout-missing"))}
                    } else if checkout.live && checkout.copy_of.is_none() {
                        <span class="tag good" title={t!("checkout-live-note")}>
                            {t!("checkout-live")}
                        </span>
                    }
                    if checkout.copy_of.is_some() {
                        {ui::tag(Some("warn"), t!("copy-mark"))}
                    }
                    if git.is_some_and(|git| git.worktree_of.is_some()) {
                        {ui::tag(None, t!("checkout-worktree"))}
                    }
                    if git.is_some_and(|git| git.shallow) {
                        <span class="tag" title={t!("shallow-note")}>{t!("checkout-shallow")}</span>
                    }
                    if checkout.git_skipped {
                        {ui::tag(None, t!("checkout-git-skipped"))}
                    }
                </div>
                {ui::path(&checkout.path)}
                <p class="note facts">
                    if let Some(branch) = git.and_then(|git| git.branch.as_ref()) {
                        <span>{Icon::Branch.view()}<bdi>{branch}</bdi></span>
                    }
                    <span>{files}</span>
                    if let Some(os) = os_name(checkout.os) {
                        <span>{os}</span>
                    }
                    <span>{t!("scanned", when = format::relative(checkout.scanned_at))}</span>
                    <Absence machine={checkout.machine.clone()} />
                </p>
                if let Some(second) = checkout.second_copy.as_ref().filter(|_| checkout.missing_since.is_none()) {
                    {risk::second_copy(second)}
                }
                if let Some(main) = git.and_then(|git| git.worktree_of.as_ref()) {
                    {ui::note(t!("checkout-worktree-of", path = main))}
                }
                if let Some(copy_of) = checkout.copy_of.as_ref().filter(|_| !checkout.live) {
                    <div class="note">{copies::original(copy_of)}</div>
                }
                if let Some(since) = checkout.missing_since {
                    <p class="note warn">
                        {t!("checkout-missing-since", date = format::date(since))}
                    </p>
                }
            </div>
            if can_split {
                {curation::split(t!("split"), &project.slug, checkout.id, &checkout.path)}
            }
        </li>
    }
}
