//! Assets that no source refers to: a screen for every checkout, and the same for one project.

use std::rc::Rc;

use hangar_api::assets::{Asset, AssetKind, AssetTotals, ProjectAssets};
use hangar_api::inquiries::Answer;
use hangar_api::jobs::{JobKind, Task};
use yew::prelude::*;
use yew_router::Routable;

use crate::access::use_is_operator;
use crate::api::{self, use_inquirer, use_paged, use_remote};
use crate::i18n::{format, t};
use crate::inquiry::{self, Filters, Scope, Status, use_scope};
use crate::navigation::with_query;
use crate::route::Route;
use crate::ui::{self, Icon, Title};

const FILES_UNFOLDED: usize = 6;

#[component]
pub fn AssetsScreen() -> Html {
    let scope = use_scope();
    html! { <><Title text={t!("assets-title")} /><Assets {scope} is_screen=true /></> }
}

#[derive(Properties, PartialEq)]
pub struct AssetsProps {
    pub scope: Scope,
    /// Otherwise it is part of a project's page.
    pub is_screen: bool,
}

#[component]
pub fn Assets(AssetsProps { scope, is_screen }: &AssetsProps) -> Html {
    let is_operator = use_is_operator();
    let inquirer = use_inquirer();
    let totals = use_remote(api::asset_totals(scope));
    let answers = use_paged(api::assets(scope));
    let content = ui::loaded(&answers.list, ui::skeleton("blocks", 2), |list| {
        if list.items.is_empty() {
            let hint = if is_operator { t!("assets-none-hint") } else { t!("ask-an-operator") };
            return ui::empty(Icon::Picture, t!("not-checked"), hint, Html::default());
        }
        let (notable, quiet): (Vec<_>, Vec<_>) = inquiry::distinct(&list.items).partition(|one| {
            scope.project.is_some()
                || !one.found.unused.is_empty()
                || !one.found.problems.is_empty()
        });
        html! {
            <>
                {notable.into_iter().map(card).collect::<Html>()}
                if !quiet.is_empty() {
                    <details class="fold quiet">
                        <summary>{t!("assets-quiet", count = quiet.len())}</summary>
                        <div class="results">{quiet.into_iter().map(card).collect::<Html>()}</div>
                    </details>
                }
                {ui::load_more(&answers)}
            </>
        }
    });
    let check = is_operator.then(|| {
        inquiry::button("check-assets", t!("assets-check"), Task::Assets, scope, &inquirer)
    });
    let totals = totals
        .ready()
        .filter(|totals| totals.checked > 0 && (*is_screen || totals.checked < totals.checkouts));
    html! {
        <>
            {inquiry::title(*is_screen, t!("assets-title"), t!("assets-about"), check)}
            {totals.map(|totals| summary(totals))}
            {Status::of(&inquirer, JobKind::Assets, scope)}
            if *is_screen {
                <div class="chips" role="group" aria-label={t!("filters")}>
                    <Filters
                        scope={scope.clone()}
                        address={|scope| with_query(&Route::Assets.to_path(), &scope)}
                    />
                </div>
            }
            <div id="assets" class="results" aria-busy={answers.is_stale.to_string()}>{content}</div>
        </>
    }
}

fn summary(totals: &AssetTotals) -> Html {
    let unchecked = totals.checkouts.saturating_sub(totals.checked);
    let checked = t!("shown-of-total", shown = totals.checked, total = totals.checkouts);
    html! {
        <section id="asset-totals" class="card">
            <dl class="totals">
                {ui::fact(t!("assets-unused"), format::number(totals.unused).into())}
                {ui::fact(t!("assets-size"), format::bytes(totals.unused_bytes).into())}
                {ui::fact(t!("assets-checked-checkouts"), checked.into())}
            </dl>
            if unchecked > 0 {
                {ui::warning(t!("unchecked-checkouts", count = unchecked))}
            }
        </section>
    }
}

fn card(answer: &Rc<Answer<ProjectAssets>>) -> Html {
    let Answer { checkout, at, found } = &**answer;
    let age = t!("assets-checked", when = format::relative(*at));
    let size = html! {
        if !found.unused.is_empty() {
            <strong class="size">{format::bytes(found.unused_bytes())}</strong>
        }
    };
    html! {
        <article key={checkout.id} class="card answer">
            {inquiry::heading(checkout, Some(age), size)}
            if !found.unused.is_empty() {
                {ui::folded(&found.unused, FILES_UNFOLDED, |assets| html! {
                    <ul class="entries unused">{for assets.iter().map(entry)}</ul>
                })}
            }
            <p class="note facts">
                if found.checked > 0 {
                    <span>{t!("assets-tally", unused = found.unused.len(), count = found.checked)}</span>
                } else {
                    <span>{t!("assets-no-assets")}</span>
                }
                {inquiry::skipped(&found.skipped)}
            </p>
            if !found.exempt_folders.is_empty() {
                <details class="fold exempt">
                    <summary>{t!("assets-exempt", count = found.exempt_folders.len())}</summary>
                    {ui::note(t!("assets-exempt-why"))}
                    <ul>
                        for folder in &found.exempt_folders {
                            <li>{ui::path(if folder.is_empty() { "." } else { folder })}</li>
                        }
                    </ul>
                </details>
            }
            {inquiry::unread(&found.problems)}
        </article>
    }
}

fn entry(asset: &Asset) -> Html {
    let kind = match asset.kind {
        AssetKind::Image => t!("asset-image"),
        AssetKind::Audio => t!("asset-audio"),
        AssetKind::Video => t!("asset-video"),
        AssetKind::Font => t!("asset-font"),
        AssetKind::Animation => t!("asset-animation"),
        AssetKind::Model => t!("asset-model"),
        AssetKind::Other => t!("asset-other"),
    };
    html! {
        <li>
            <span class="grow named">{ui::path(&asset.file)}{ui::tag(None, kind)}</span>
            <span class="figure">{format::bytes(asset.bytes)}</span>
        </li>
    }
}
