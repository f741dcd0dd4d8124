//! A unit of memory of which only the id is at hand.

use hangar_api::contract::{UnitKind, UnitRef};
use yew::prelude::*;

use super::or_purged;
use crate::api::{self, use_remote};
use crate::commitments::CommitmentText;
use crate::i18n::t;
use crate::twin::CriterionText;
use crate::ui::{self, Disclosure};

/// Each rule's words cost a request, so those of the others wait until they are wanted.
const UNFOLDED: usize = 12;

pub fn kind_name(kind: UnitKind) -> String {
    match kind {
        UnitKind::Note => t!("note-text"),
        UnitKind::Decision => t!("part-decision"),
        UnitKind::Commitment => t!("commitment"),
        UnitKind::Criterion => t!("criterion"),
        UnitKind::Other => t!("unknown"),
    }
}

/// Each rule in its own words, with what there is to say of it.
pub fn rules(mut rules: Vec<(UnitRef, Html)>) -> Html {
    let others = rules.split_off(rules.len().min(UNFOLDED));
    let count = others.len();
    html! {
        <>
            {list(&rules)}
            if count > 0 {
                <Disclosure class="more-rules" body={move |()| list(&others)}>
                    {t!("and-more", count = count)}
                </Disclosure>
            }
        </>
    }
}

fn list(rules: &[(UnitRef, Html)]) -> Html {
    html! {
        <ul class="entries rules">
            for (UnitRef { kind, id, .. }, remark) in rules {
                <li key={id.as_str()}>
                    <p class="grow" dir="auto">
                        {match kind {
                            UnitKind::Note => html! { <NoteText id={id.clone()} /> },
                            UnitKind::Decision => html! { <Headline id={id.clone()} /> },
                            UnitKind::Commitment => html! { <CommitmentText id={id.clone()} /> },
                            UnitKind::Criterion => html! { <CriterionText id={id.clone()} /> },
                            UnitKind::Other => ui::path(id),
                        }}
                    </p>
                    {remark.clone()}
                </li>
            }
        </ul>
    }
}

#[derive(Properties, PartialEq)]
struct RuleProps {
    id: AttrValue,
}

#[component]
fn NoteText(RuleProps { id }: &RuleProps) -> Html {
    use_remote(api::note(id)).ready().map_or_else(|| ui::path(id), |it| or_purged(&it.note.text))
}

#[component]
fn Headline(RuleProps { id }: &RuleProps) -> Html {
    let found = use_remote(api::decision(id));
    found.ready().map_or_else(|| ui::path(id), |it| or_purged(it.decision.parts.headline()))
}
