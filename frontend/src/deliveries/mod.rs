//! The memory that went to agents, and whether their own records show that it arrived.

mod arrival;
mod detail;
mod text;

use hangar_api::contract::Road;
use hangar_api::deliveries::{Delivery, DeliveryQuery};
use hangar_api::hooks::HookEvent;
use yew::prelude::*;

pub use self::arrival::{last_delivery, receipts};
pub use self::detail::Detail;
pub use self::text::{exact_text, left_out, status};
use crate::api::{self, use_paged, use_remote};
use crate::i18n::{format, t};
use crate::memory::View;
use crate::project::TabProps;
use crate::ui::{self, DialogButton, Icon};

const MOST_OF_A_RULE: u32 = 5;

#[component]
pub fn Deliveries(TabProps { project }: &TabProps) -> Html {
    let slug = Some(project.slug.clone());
    let query = DeliveryQuery { project: slug.clone(), ..DeliveryQuery::default() };
    let paged = use_paged(api::memory_deliveries(&query));
    let status = use_remote(api::memory_status(slug));
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 4), |list| {
        if list.total == 0 {
            let next_step = View::Setup.button(&project.slug, t!("deliveries-see-hooks"));
            return ui::empty(
                Icon::Mail,
                t!("deliveries-empty"),
                t!("deliveries-empty-about"),
                next_step,
            );
        }
        html! {
            <>
                {status.ready().and_then(|status| receipts(status.receipts))}
                <div class="card">
                    <ul id="delivered" class="entries">{for list.items.iter().map(|it| row(it))}</ul>
                </div>
            </>
        }
    });
    html! { <>{list}{ui::load_more(&paged)}</> }
}

#[derive(Properties, PartialEq)]
pub struct RuleDeliveriesProps {
    /// A note's or a decision's.
    pub id: AttrValue,
}

/// The latest that held one rule, in any project.
#[component]
pub fn RuleDeliveries(RuleDeliveriesProps { id }: &RuleDeliveriesProps) -> Html {
    let (unit, limit) = (Some(id.to_string()), Some(MOST_OF_A_RULE));
    let latest =
        use_remote(api::memory_deliveries(&DeliveryQuery { unit, limit, ..Default::default() }));
    let list = ui::loaded(&latest, ui::skeleton("rows", 1), |page| {
        html! {
            if page.items.is_empty() {
                {ui::blank(t!("delivered-never"))}
            } else {
                <ul class="entries rule-deliveries">{for page.items.iter().map(row)}</ul>
            }
        }
    });
    html! { <>{ui::overline(t!("deliveries-recent"))}{list}</> }
}

fn recipient(delivery: &Delivery) -> String {
    match &delivery.machine {
        Some(machine) => t!("agent-on-machine", agent = &delivery.agent, machine = machine),
        None => delivery.agent.clone(),
    }
}

fn occasion(delivery: &Delivery) -> String {
    match (delivery.road, delivery.event) {
        (Road::Mcp, _) => t!("occasion-asked"),
        (Road::Edit, _) => t!("occasion-edit"),
        (Road::Start, Some(HookEvent::Resume)) => t!("occasion-resume"),
        (Road::Start, Some(HookEvent::Clear)) => t!("occasion-clear"),
        (Road::Start, Some(HookEvent::Compact)) => t!("occasion-compact"),
        (Road::Start, _) => t!("occasion-start"),
        (Road::Other, _) => t!("unknown"),
    }
}

fn row(delivery: &Delivery) -> Html {
    let id = delivery.id.clone();
    let dialog = move |onclose| html! { <Detail id={id.clone()} {onclose} /> };
    html! {
        <li key={delivery.id.as_str()}>
            <div class="grow">
                <p class="named"><strong>{recipient(delivery)}</strong>{arrival::tag(delivery.reception)}</p>
                <p class="note facts">
                    <span>{occasion(delivery)}</span>
                    <span>{ui::time(delivery.at)}</span>
                    <span>{t!("delivery-rules", count = delivery.units)}</span>
                    <span>{format::bytes(delivery.bytes.into())}</span>
                </p>
                if let Some(reason) = arrival::reason(delivery, delivery.reception) {
                    {ui::note(reason)}
                }
            </div>
            <DialogButton class="button small show-delivery" {dialog}>{t!("entry-details")}</DialogButton>
        </li>
    }
}
