//! What travels, what stays behind, and what to beware of.

use hangar_api::handoff::{Carried, Handoff, HandoffWarning, LeftBehind};
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::ui::{self, Icon};

/// `compact` switches to that tier, while that can still be done.
pub fn view(handoff: &Handoff, compact: Option<&Callback<()>>) -> Html {
    let (carried, left) = (handoff.carried, handoff.left_behind);
    let travels = html! {
        <>
            <span>{travels(carried)}</span>
            <span class="note">{t!("handoff-tokens", count = carried.tokens)}</span>
        </>
    };
    html! {
        <>
            {for handoff.warnings.iter().map(|it| warning(*it, compact))}
            <dl class="details proof">
                {ui::fact(t!("handoff-travels"), travels)}
                if handoff.model_calls > 0 {
                    {ui::fact(t!("notice-cost"), t!("spend-calls", count = handoff.model_calls).into())}
                }
                {ui::fact(t!("handoff-stays"), stays(left).unwrap_or_else(|| t!("handoff-nothing")).into())}
                {ui::fact(t!("handoff-masked"), html! {
                    <>
                        <span>{t!("handoff-secrets", count = left.secrets)}</span>
                        <span class="note">{t!("handoff-masked-about")}</span>
                    </>
                })}
            </dl>
        </>
    }
}

pub fn travels(Carried { turns, tool_calls, summaries, .. }: Carried) -> String {
    let counts = counted([
        (turns, t!("handoff-count-turns", count = turns)),
        (tool_calls, t!("handoff-count-calls", count = tool_calls)),
        (summaries, t!("handoff-count-summaries", count = summaries)),
    ]);
    counts.unwrap_or_else(|| t!("handoff-only-digest"))
}

fn stays(left: LeftBehind) -> Option<String> {
    counted([
        (left.earlier_turns, t!("handoff-count-earlier", count = left.earlier_turns)),
        (left.tool_calls, t!("handoff-count-calls", count = left.tool_calls)),
        (left.shortened, t!("handoff-count-shortened", count = left.shortened)),
        (left.reasoning, t!("handoff-count-reasoning", count = left.reasoning)),
        (left.images, t!("handoff-count-images", count = left.images)),
        (left.subagent_runs, t!("handoff-count-subagents", count = left.subagent_runs)),
        (left.offloaded_outputs, t!("handoff-count-outputs", count = left.offloaded_outputs)),
        (left.abandoned_messages, t!("handoff-count-rewound", count = left.abandoned_messages)),
        (left.unknown_records, t!("handoff-count-unknown", count = left.unknown_records)),
    ])
}

/// None if all are 0.
fn counted<const N: usize>(counts: [(u32, String); N]) -> Option<String> {
    let some = Vec::from_iter(counts.into_iter().filter(|it| it.0 > 0).map(|it| it.1));
    (!some.is_empty()).then(|| format::list(some))
}

fn warning(warning: HandoffWarning, compact: Option<&Callback<()>>) -> Html {
    let text = match warning {
        HandoffWarning::Large => t!("handoff-large"),
        HandoffWarning::StillWriting => t!("handoff-still-writing"),
        HandoffWarning::Forked => t!("handoff-forked"),
        HandoffWarning::OtherCommit => t!("handoff-other-commit"),
        HandoffWarning::UncommittedWork => t!("handoff-uncommitted"),
    };
    html! {
        <p class="callout warn">
            {Icon::Warning.view()}
            <span class="grow">{text}</span>
            if let Some(compact) = compact.filter(|_| warning == HandoffWarning::Large) {
                <button type="button" id="use-compact" class="button small" onclick={compact.reform(|_| ())}>
                    {t!("handoff-use-compact")}
                </button>
            }
        </p>
    }
}
