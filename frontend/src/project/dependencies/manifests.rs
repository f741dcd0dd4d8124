//! The files that declare and lock dependencies, and how much they tell.

use hangar_api::dependencies::{LockState, Manifest};
use hangar_api::projects::Project;
use hangar_api::scan::Problem;
use yew::prelude::*;

use crate::api;
use crate::i18n::{format, t};
use crate::{problems, ui};

const MANIFESTS_UNFOLDED: usize = 3;

fn live_problems(project: &Project) -> impl Iterator<Item = &Problem> {
    project.checkouts.iter().take(1).flat_map(|live| &live.problems)
}

pub fn unreadable_locks(project: &Project) -> Option<Html> {
    let files: Vec<_> = (project.manifests.iter())
        .filter(|manifest| manifest.lock == LockState::Unreadable)
        .map(|manifest| manifest.lockfile.as_ref().unwrap_or(&manifest.file))
        .collect();
    let causes: Vec<_> =
        live_problems(project).filter(|problem| files.contains(&&problem.file)).cloned().collect();
    (!files.is_empty()).then(|| {
        html! {
            <section class="card alert">
                <header><h2>{t!("lock-alert")}</h2></header>
                {problems::list(&causes)}
                <p>{t!("lock-alert-note")}</p>
            </section>
        }
    })
}

pub fn counts(project: &Project) -> Html {
    let counts = project.dependencies;
    let figure = |count: u32, is_partial: bool| match count {
        0 if is_partial => ui::unknown(),
        _ if is_partial => t!("at-least", count = count).into(),
        _ => format::number(count).into(),
    };
    let hides_direct = live_problems(project)
        .any(|problem| project.manifests.iter().any(|manifest| manifest.file == problem.file));
    let hides_transitive = hides_direct || counts.partial;
    let file = format!("{}.cdx.json", project.slug);
    html! {
        <>
            <dl id="dependency-counts" class="totals">
                {ui::fact(t!("packages-direct"), figure(counts.direct, hides_direct))}
                {ui::fact(t!("packages-transitive"), figure(counts.transitive, hides_transitive))}
            </dl>
            <a id="sbom" class="more" href={api::sbom_address(&project.slug)} download={file}>
                {t!("packages-sbom")}
            </a>
        </>
    }
}

pub fn list(manifests: &[Manifest]) -> Html {
    ui::folded(manifests, MANIFESTS_UNFOLDED, |manifests| {
        html! { <ul class="entries manifests">{for manifests.iter().map(entry)}</ul> }
    })
}

fn entry(manifest: &Manifest) -> Html {
    let (tone, state) = match manifest.lock {
        LockState::Read => (Some("good"), t!("lock-read")),
        LockState::Absent => (Some("warn"), t!("lock-absent")),
        LockState::Unreadable => (Some("bad"), t!("lock-unreadable")),
        LockState::NotNeeded => (None, t!("lock-not-needed")),
    };
    html! {
        <li>
            <div class="grow">
                <code dir="ltr">{&manifest.file}</code>
                <p class="note facts">
                    <span>{&manifest.manager}</span>
                    {manifest.lockfile.as_deref().map(ui::path)}
                </p>
            </div>
            {ui::tag(tone, state)}
        </li>
    }
}
