//! The Secrets screen. It shows where keys are; the server never has the keys themselves.

mod finding;

use std::rc::Rc;

use hangar_api::jobs::{JobKind, Task};
use hangar_api::secrets::{CatalogSecret, SecretQuery, SecretTotals};
use yew::prelude::*;
use yew_router::Routable;

use crate::api::{self, use_inquirer, use_paged, use_remote};
use crate::i18n::{format, t};
use crate::inquiry::{self, Filters, Scope, Status, use_scope};
use crate::navigation::{use_parameters, with_query};
use crate::route::Route;
use crate::ui::{self, Icon, Title};

fn address(query: &SecretQuery) -> String {
    with_query(&Route::Secrets.to_path(), query)
}

#[component]
pub fn SecretsScreen() -> Html {
    let (scope, parameters) = (use_scope(), use_parameters());
    let query = SecretQuery {
        project: scope.project.clone(),
        machine: scope.machine.clone(),
        history: parameters.get("history"),
        dismissed: parameters.switch("dismissed"),
        ..SecretQuery::default()
    };
    let inquirer = use_inquirer();
    let totals = use_remote(api::secret_totals(&scope));
    let findings = use_paged(api::secrets(&query));
    let content = ui::loaded(&findings.list, ui::skeleton("blocks", 3), |list| {
        let is_whole = scope == Scope::default() && list.next.is_none() && !findings.is_stale;
        html! {
            <>
                if list.items.is_empty() {
                    {totals.ready().map(|totals| nothing(&query, totals))}
                } else if query.dismissed.is_none() {
                    <p class="callout advice">
                        {Icon::Key.view()}
                        <span><strong>{t!("secrets-rotate")}</strong>{" "}{t!("secrets-rotate-why")}</span>
                    </p>
                }
                {by_checkout(&list.items).iter().map(|found| finding::card(found)).collect::<Html>()}
                {ui::load_more(&findings)}
                if query.dismissed.is_some() && query.history.is_none() && is_whole {
                    <finding::Vanished found={list.items.clone()} />
                }
            </>
        }
    });
    let check =
        |id, name, history| inquiry::button(id, name, Task::Secrets { history }, &scope, &inquirer);
    html! {
        <>
            <Title text={t!("secrets-title")} />
            <header class="heading with-actions">
                <h1>{t!("secrets-title")}</h1>
                <p>{t!("secrets-about")}</p>
                <div class="actions">
                    {check("check-files", t!("secrets-check-files"), false)}
                    {check("check-history", t!("secrets-check-history"), true)}
                </div>
            </header>
            {totals.ready().map(|totals| coverage(totals))}
            {Status::of(&inquirer, JobKind::Secrets, &scope)}
            {filters(&query, &scope, totals.ready().map(|totals| totals.dismissed))}
            <div id="secrets" class="results" aria-busy={findings.is_stale.to_string()}>{content}</div>
        </>
    }
}

/// Worst first, with a project's checkouts together.
fn by_checkout(findings: &[Rc<CatalogSecret>]) -> Vec<Vec<&Rc<CatalogSecret>>> {
    let mut groups: Vec<Vec<&Rc<CatalogSecret>>> = Vec::new();
    for found in findings {
        let checkout = &found.checkout;
        match groups.iter_mut().find(|group| group[0].checkout.id == checkout.id) {
            Some(group) => group.push(found),
            None => {
                let kin = groups.iter().rposition(|group| group[0].checkout.slug == checkout.slug);
                groups.insert(kin.map_or(groups.len(), |at| at + 1), vec![found]);
            }
        }
    }
    groups
}

fn coverage(totals: &SecretTotals) -> Html {
    let share = |count: u32, left_out: u32| {
        let [shown, total] = [count, totals.checkouts].map(|it| it.saturating_sub(left_out));
        Some(t!("shown-of-total", shown = shown, total = total))
    };
    let [files, histories] = [false, true].map(|history| totals.incomplete_in(history));
    let has_looked = totals.checked > 0 || totals.history_checked > 0;
    let unchecked = totals.checkouts.saturating_sub(totals.checked);
    let gaps: Vec<_> = [
        (unchecked, t!("unchecked-checkouts", count = unchecked)),
        (totals.stale, t!("secrets-stale", count = totals.stale)),
        (files, t!("secrets-files-incomplete", count = files)),
        (histories, t!("secrets-history-incomplete", count = histories)),
    ]
    .into_iter()
    .filter_map(|(count, text)| (count > 0).then_some(text))
    .collect();
    html! {
        <section id="coverage" class="card">
            <dl class="totals">
                {inquiry::total(t!("secrets-findings"), has_looked.then(|| format::number(totals.findings)))}
                {inquiry::total(t!("secrets-files-checked"), share(totals.checked, 0))}
                {inquiry::total(t!("secrets-history-checked"), share(totals.history_checked, totals.without_history))}
            </dl>
            if totals.without_history > 0 {
                {ui::note(t!("secrets-without-history", count = totals.without_history))}
            }
            if !gaps.is_empty() {
                {ui::warning(gaps.join(" "))}
            }
        </section>
    }
}

fn filters(query: &SecretQuery, scope: &Scope, dismissed: Option<u32>) -> Html {
    let chip = |name, count, history, dismissed| {
        let chosen = SecretQuery { history, dismissed, ..query.clone() };
        ui::chip_link(name, count, address(&chosen), chosen == *query)
    };
    let rescoped = Callback::from({
        let query = query.clone();
        move |Scope { project, machine }| {
            address(&SecretQuery { project, machine, ..query.clone() })
        }
    });
    html! {
        <div class="chips" role="group" aria-label={t!("filters")}>
            {chip(t!("filter-all"), None, None, None)}
            {chip(t!("secrets-in-files"), None, Some(false), None)}
            {chip(t!("secrets-in-history"), None, Some(true), None)}
            {chip(t!("secrets-dismissed"), dismissed.filter(|count| *count > 0), None, Some(true))}
            <Filters scope={scope.clone()} address={rescoped} />
        </div>
    }
}

fn nothing(query: &SecretQuery, totals: &SecretTotals) -> Html {
    let empty = |icon, title, text| ui::empty(icon, title, text, Html::default());
    let is_history = query.history == Some(true);
    let checked = if is_history { totals.history_checked } else { totals.checked };
    let incomplete = query.history.map_or(totals.incomplete, |it| totals.incomplete_in(it));
    if query.dismissed.is_some() {
        empty(Icon::Hidden, t!("secrets-none-dismissed"), t!("secrets-none-dismissed-hint"))
    } else if checked == 0 {
        let hint = if is_history { t!("secrets-history-hint") } else { t!("secrets-files-hint") };
        empty(Icon::Question, t!("not-checked"), hint)
    } else if is_history && totals.without_history == totals.checkouts {
        empty(Icon::Question, t!("secrets-no-history"), t!("secrets-no-history-hint"))
    } else if checked < totals.checkouts || totals.stale > 0 || incomplete > 0 {
        empty(Icon::Question, t!("secrets-none-so-far"), t!("secrets-none-so-far-hint"))
    } else if query.history == Some(false) || totals.history_checked < totals.checkouts {
        empty(Icon::Shield, t!("secrets-none-in-files"), t!("secrets-history-hint"))
    } else {
        let calm = empty(Icon::Shield, t!("secrets-none"), t!("secrets-none-hint"));
        html! { <div class="calm">{calm}</div> }
    }
}
