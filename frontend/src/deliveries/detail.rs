//! One delivery: its exact text, and which of its rules arrived.

use hangar_api::contract::ContractStatus;
use hangar_api::deliveries::DeliveryDetail;
use yew::prelude::*;

use super::text::{exact_text, left_out, status};
use super::{arrival, occasion, recipient};
use crate::api::{self, use_remote};
use crate::i18n::{format, t};
use crate::memory::rules;
use crate::ui::{self, Icon};

#[derive(Properties, PartialEq)]
pub struct DetailProps {
    pub id: AttrValue,
    pub onclose: Callback<()>,
}

#[component]
pub fn Detail(DetailProps { id, onclose }: &DetailProps) -> Html {
    let detail = use_remote(api::memory_delivery(id));
    let body = ui::loaded(&detail, ui::skeleton("rows", 3), |detail| {
        let DeliveryDetail { delivery, text, items, account, .. } = &**detail;
        html! {
            <>
                <div>
                    <p class="named"><strong>{recipient(delivery)}</strong>{arrival::tag(delivery.reception)}</p>
                    <p class="note facts">
                        <bdi>{&delivery.project.name}</bdi>
                        <span>{occasion(delivery)}</span>
                        <span>{format::date_time(delivery.at)}</span>
                        if let Some(latency) = delivery.latency_ms {
                            <span>{t!("delivery-latency", milliseconds = latency)}</span>
                        }
                    </p>
                </div>
                if let Some(reason) = arrival::reason(delivery, delivery.reception) {
                    {ui::callout(None, Icon::Question, reason)}
                }
                if delivery.status != ContractStatus::Ready {
                    {status(delivery.status)}
                }
                if !items.is_empty() {
                    {ui::overline(t!("delivery-rules", count = items.len()))}
                    {rules(items.iter().map(|it| (it.unit.clone(), arrival::tag(it.reception))).collect())}
                }
                if !account.omissions.is_empty() {
                    {ui::overline(t!("preview-left-out"))}
                    {left_out(&account.omissions, &account.coverage, &account.manifest)}
                }
                {ui::overline(t!("exact-text"))}
                if let Some(text) = text {
                    {exact_text(text)}
                } else {
                    {ui::blank(t!("delivery-text-gone"))}
                }
            </>
        }
    });
    ui::sheet(t!("delivery-title"), onclose.clone(), body)
}
