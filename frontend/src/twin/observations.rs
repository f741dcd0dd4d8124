//! What a model noted in the owner's turns, with their quotes.

use hangar_api::criteria::Observation;
use yew::prelude::*;

use super::form::topic_name;
use crate::access::use_is_operator;
use crate::api::{self, use_paged};
use crate::i18n::t;
use crate::ui::{self, Disclosure};
use crate::{forgetting, memory};

#[component]
pub fn Observations() -> Html {
    html! { <Disclosure class="noted" body={|()| html! { <List /> }}>{t!("twin-see-noted")}</Disclosure> }
}

#[component]
fn List() -> Html {
    let (paged, is_operator) = (use_paged(api::twin::observations()), use_is_operator());
    let row = |it: &Observation| {
        html! {
            <li key={it.id.as_str()}>
                <div class="grow">
                    <p class="named">{memory::or_purged(&it.referent)}{ui::tag(None, topic_name(&it.topic))}</p>
                    {quotes(std::slice::from_ref(it))}
                </div>
                if is_operator {
                    <div class="actions">{forgetting::item_button(&it.id, &it.referent, false)}</div>
                }
            </li>
        }
    };
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 2), |list| {
        html! { <ul class="entries memory-rows observations">{for list.items.iter().map(|it| row(it))}</ul> }
    });
    html! { <>{list}{ui::load_more(&paged)}</> }
}

pub fn quotes(observations: &[Observation]) -> Html {
    html! {
        <ul class="quotes">
            for it in observations {
                <li>
                    for quote in &it.quotes {
                        <q dir="auto">{quote}</q>
                    }
                    <span class="note facts"><span>{it.agent.name()}</span><bdi>{&it.project.name}</bdi>{ui::time(it.at)}</span>
                </li>
            }
        </ul>
    }
}
