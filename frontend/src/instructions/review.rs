//! A model's review of a checkout's instruction files.

use hangar_api::jobs::{JobKind, Task};
use hangar_api::reviews::{RemarkKind, Review};
use yew::prelude::*;

use crate::i18n::t;
use crate::jobs::use_checkout_jobs;
use crate::project::describe::language;
use crate::ui::{self, Confirm, DialogButton, Icon};

#[derive(Properties, PartialEq)]
pub struct ReviewerProps {
    pub checkout: i64,
}

#[component]
pub fn Reviewer(&ReviewerProps { checkout }: &ReviewerProps) -> Html {
    let reviews = use_checkout_jobs(JobKind::Review);
    let change = reviews.send(checkout, Task::Review { language: language() });
    let dialog = move |onclose: Callback<()>| {
        html! {
            <Confirm question={t!("review")} verb={t!("review-now")} change={change.clone()} {onclose}>
                <p>{t!("review-sends")}</p>
            </Confirm>
        }
    };
    html! {
        <>
            <p><DialogButton class="button small review" {dialog}>{Icon::Spark.view()}{t!("review")}</DialogButton></p>
            {reviews.view(checkout)}
        </>
    }
}

pub fn reviewed(review: &Review, is_open: bool) -> Html {
    let kind = |kind| match kind {
        RemarkKind::Contradiction => t!("remark-contradiction"),
        RemarkKind::Vague => t!("remark-vague"),
        RemarkKind::Outdated => t!("remark-outdated"),
        RemarkKind::Redundant => t!("remark-redundant"),
        RemarkKind::Other => t!("remark-other"),
    };
    html! {
        <details class="fold reviewed" open={is_open}>
            <summary>{t!("review-remarks", count = review.remarks.len())}</summary>
            <ul class="quotes">
                for it in &review.remarks {
                    <li>
                        <p class="named">{ui::tag(Some("warn"), kind(it.kind))}{ui::path(&format!("{}:{}", it.file, it.line))}</p>
                        <q dir="auto">{&it.quote}</q>
                        <p dir="auto">{&it.advice}</p>
                    </li>
                }
            </ul>
            <p class="note">
                {t!("review-by", model = &review.model)}
                if review.is_cut {
                    {" "}{t!("review-cut")}
                }
            </p>
        </details>
    }
}
