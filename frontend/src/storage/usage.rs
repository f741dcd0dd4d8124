//! The room that memory takes, and its two limits.

use std::rc::Rc;

use hangar_api::quota::{MemoryUsage, Quota, QuotaChange, QuotaLevel};
use yew::prelude::*;

use crate::access::use_is_operator;
use crate::api::{self, ApiError, use_action, use_remote};
use crate::i18n::{format, t};
use crate::memory::View;
use crate::ui::{self, DialogButton, charts, use_draft};

const MEBIBYTE: f64 = 1_048_576.0;

/// How much of its limit it takes.
pub fn meter(name: Html, usage: &MemoryUsage) -> Html {
    const STEPS: u32 = 1000;
    let share = usage.used() as f64 / usage.limit.max(1) as f64;
    let (used, limit) = (format::binary_bytes(usage.used()), format::binary_bytes(usage.limit));
    html! {
        <div class="usage">
            <p class="named">
                {name}
                {match usage.level {
                    QuotaLevel::Fine => html! {},
                    QuotaLevel::Warning => ui::tag(Some("warn"), t!("quota-nearly-full")),
                    QuotaLevel::Full => ui::tag(Some("bad"), t!("quota-is-full")),
                }}
                <span class="figure">{t!("quota-used", used = used, limit = limit)}</span>
            </p>
            {charts::gauge((share * f64::from(STEPS)).ceil() as u32, STEPS)}
        </div>
    }
}

pub fn parts(usage: &MemoryUsage) -> Html {
    html! {
        <dl class="lines">
            {ui::fact(t!("quota-snapshots"), format::binary_bytes(usage.snapshots).into())}
            {ui::fact(t!("quota-offers"), format::binary_bytes(usage.offers).into())}
            {ui::fact(t!("quota-facts"), format::binary_bytes(usage.facts).into())}
        </dl>
    }
}

#[component]
pub fn Usage() -> Html {
    let quota = use_remote(api::quota());
    let is_operator = use_is_operator();
    let change = quota.ready().filter(|_| is_operator).cloned().map(|quota| {
        let dialog = move |onclose| html! { <Limits quota={&quota} {onclose} /> };
        html! { <DialogButton class="button change-limits" {dialog}>{t!("quota-change")}</DialogButton> }
    });
    let cards = ui::loaded(&quota, ui::skeleton("rows", 3), |quota| {
        let limit = format::binary_bytes(quota.project_limit);
        html! {
            <>
                <div class="card" id="catalog-usage">
                    {meter(html! { <strong>{t!("quota-catalog")}</strong> }, &quota.catalog)}
                    {parts(&quota.catalog)}
                </div>
                <div class="card" id="project-usage">
                    {ui::note(t!("quota-each-project", limit = limit))}
                    for it in &quota.projects {
                        {meter(
                            html! { <a class="link" href={View::Storage.address(&it.project.slug)}><bdi>{&it.project.name}</bdi></a> },
                            &it.usage,
                        )}
                    }
                </div>
            </>
        }
    });
    ui::topic(t!("quota-title"), t!("quota-about"), change.unwrap_or_default(), cards)
}

fn in_mebibytes(bytes: u64) -> String {
    ((bytes as f64 / MEBIBYTE * 1e6).round() / 1e6).to_string()
}

/// None if it was left as it was. What is no number is sent as zero, which the server refuses.
fn changed(typed: &str, before: u64) -> Option<u64> {
    let bytes = (typed.parse::<f64>().unwrap_or_default() * MEBIBYTE).round() as u64;
    (typed != in_mebibytes(before)).then_some(bytes)
}

#[derive(Properties, PartialEq)]
struct LimitsProps {
    quota: Rc<Quota>,
    onclose: Callback<()>,
}

#[component]
fn Limits(LimitsProps { quota, onclose }: &LimitsProps) -> Html {
    let before = *use_state(|| [quota.catalog.limit, quota.project_limit]);
    let draft = use_draft(|| before.map(in_mebibytes));
    let action = use_action::<()>();
    use_effect_with((), |()| ui::focus("catalog_limit"));
    let onsubmit = {
        let (draft, action, onclose) = (draft.clone(), action.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let [catalog_limit, project_limit] = [0, 1].map(|it| changed(&draft[it], before[it]));
            let request = api::change_quota(QuotaChange { catalog_limit, project_limit });
            action.run_then(request, &onclose);
        }
    };
    let field = |index: usize, id: &'static str, label: String| {
        html! {
            <label class="field">
                {label}
                <input
                    {id}
                    class="input"
                    type="number"
                    min="0"
                    step="any"
                    required=true
                    aria-invalid={(action.error().and_then(ApiError::field) == Some(id)).then_some("true")}
                    value={draft[index].clone()}
                    oninput={draft.typed(move |draft, text| draft[index] = text)}
                />
            </label>
        }
    };
    let form = html! {
        <form class="stack" {onsubmit}>
            {field(0, "catalog_limit", t!("quota-catalog-limit"))}
            {field(1, "project_limit", t!("quota-project-limit"))}
            {ui::inline_error(action.error())}
            {ui::form_actions(t!("save"), action.is_running(), onclose)}
        </form>
    };
    ui::sheet(t!("quota-change"), onclose.clone(), form)
}
