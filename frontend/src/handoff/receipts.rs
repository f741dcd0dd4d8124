//! The handoffs that were made, on every machine.

use hangar_api::handoff::{HandoffReceipt, HandoffReceiptQuery, HandoffTarget};
use yew::prelude::*;

use super::choice::tier_name;
use super::counts;
use crate::api::{self, use_paged};
use crate::i18n::t;
use crate::route::project_address;
use crate::ui;

const PAGE_SIZE: u32 = 20;

#[derive(Properties, PartialEq)]
pub struct ReceiptsProps {
    pub project: Option<String>,
}

#[component]
pub fn Receipts(ReceiptsProps { project }: &ReceiptsProps) -> Html {
    let (project, limit) = (project.clone(), Some(PAGE_SIZE));
    let paged =
        use_paged(api::handoffs(&HandoffReceiptQuery { project, limit, ..Default::default() }));
    let placeholder = ui::skeleton("rows", 2);
    let list = ui::loaded(&paged.list, placeholder.clone(), |list| match list.total {
        _ if paged.is_stale => placeholder,
        0 => ui::blank(t!("handoff-no-receipts")),
        _ => {
            html! { <ul id="handoffs" class="entries">{for list.items.iter().map(|it| row(it))}</ul> }
        }
    });
    ui::card(t!("handoff-receipts"), html! { <>{list}{ui::load_more(&paged)}</> })
}

fn row(receipt: &HandoffReceipt) -> Html {
    let record = &receipt.record;
    let (source, secrets) = (record.source_agent.name(), record.left_behind.secrets);
    let headline = match record.target {
        HandoffTarget::Bundle => t!("handoff-receipt-bundle", source = source),
        target => t!("handoff-receipt", source = source, target = target.name()),
    };
    html! {
        <li key={receipt.id}>
            <div class="grow">
                <p class="named">
                    <strong>{headline}</strong>
                    {ui::tag(None, tier_name(record.tier))}
                </p>
                <p class="note facts">
                    <span>{ui::time(receipt.at)}</span>
                    <bdi>{&receipt.machine}</bdi>
                    if let Some(slug) = &receipt.project {
                        <span><a class="link" href={project_address(slug)}><bdi>{slug}</bdi></a></span>
                    }
                    if let Some(agent) = &receipt.requested_by {
                        <span>{t!("handoff-asked-by", agent = agent)}</span>
                    }
                </p>
                <p class="note facts">
                    <span>{counts::travels(record.carried)}</span>
                    if secrets > 0 {
                        <span>{t!("handoff-secrets-masked", count = secrets)}</span>
                    }
                </p>
                if let Some(id) = &record.copy_id {
                    <p class="note">{t!("handoff-copy-id")}{" "}{ui::path(id)}</p>
                }
            </div>
        </li>
    }
}
