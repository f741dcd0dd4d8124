//! How the look-ups of latest versions and advisories stand, and asking for more.

mod sources;

use hangar_api::dependencies::Ecosystem;
use hangar_api::enrichment::{Enrichment, PassProgress, SourceStatus};
use yew::prelude::*;

use crate::access::use_is_operator;
use crate::api::{self, Remote, is_looking_up, use_action};
use crate::i18n::{format, t};
use crate::ui::{self, DialogButton, Icon};

/// The ecosystems that the catalog uses.
pub fn ecosystems(state: &Remote<Enrichment>) -> Vec<Ecosystem> {
    let sources = state.ready().into_iter().flat_map(|state| &state.sources);
    sources.filter_map(|source| source.ecosystem).collect()
}

#[derive(Properties, PartialEq)]
pub struct LookupsProps {
    pub state: Remote<Enrichment>,
    /// The registries that matter here; without it, all.
    #[prop_or_default]
    pub only: Option<Vec<Ecosystem>>,
}

#[component]
pub fn Lookups(LookupsProps { state, only }: &LookupsProps) -> Html {
    let is_operator = use_is_operator();
    // Its outcome is whether the pass was forced.
    let pass = use_action::<bool>();
    let state = match state {
        Remote::Loading => return html! { <div class="lookups" /> },
        Remote::Failed(error) => return ui::inline_error(Some(error)),
        Remote::Ready(state) => state,
    };
    let matters = |source: &&SourceStatus| {
        let is_used =
            only.as_ref().zip(source.ecosystem).is_none_or(|(only, it)| only.contains(&it));
        source.wanted > 0 && is_used
    };
    let sources: Vec<_> = state.sources.iter().filter(matters).cloned().collect();
    if sources.is_empty() {
        return Html::default();
    }
    let is_running = is_looking_up(state);
    let may_ask = is_operator && sources.iter().any(|source| source.address.is_some());
    let check = Callback::from({
        let pass = pass.clone();
        move |force| {
            if !is_running {
                pass.run(async move { api::request_pass(force).await.map(|()| force) });
            }
        }
    });
    let dialog = {
        let (sources, state) = (sources.clone(), state.clone());
        let force = (may_ask && !is_running).then(|| check.reform(|()| true));
        move |close| sources::sheet(&state, &sources, force.clone(), close)
    };
    html! {
        <section id="lookups" class="lookups" aria-label={t!("lookups-title")}>
            <div class="lookups-line">
                <p class="standing" role="status">
                    if is_running {
                        <span class="turning">{Icon::Refresh.view()}</span>
                        <strong>{t!("lookups-running")}</strong>
                    } else {
                        {standing(&sources)}
                    }
                </p>
                {state.progress.filter(|progress| progress.total > 0).map(progress)}
                <div class="actions">
                    <DialogButton class="button small sources" {dialog}>
                        {t!("lookups-sources")}
                    </DialogButton>
                    if may_ask {
                        <button
                            type="button"
                            id="check-now"
                            class="button small"
                            aria-busy={(is_running || pass.is_running()).to_string()}
                            onclick={check.reform(|_| false)}
                        >
                            {Icon::Refresh.view()}{t!("lookups-check")}
                        </button>
                    }
                </div>
            </div>
            if !is_running && pass.outcome().is_some_and(|was_forced| !**was_forced) {
                <p class="note">
                    {t!("lookups-kept")}{" "}
                    <button
                        type="button"
                        id="check-again"
                        class="text-button"
                        onclick={check.reform(|_| {
                            ui::focus("check-now");
                            true
                        })}
                    >
                        {t!("lookups-force")}
                    </button>
                </p>
            }
            {ui::inline_error(pass.error())}
            {sources::troubles(&sources)}
        </section>
    }
}

/// It goes by the oldest answer: a pass that has just ended may have learnt nothing.
fn standing(sources: &[SourceStatus]) -> Html {
    let oldest = sources.iter().filter_map(|source| source.oldest_checked_at).min();
    let is_whole = sources.iter().all(|source| source.answered >= source.wanted);
    let is_sound = sources.iter().all(|source| source.failed == 0 && source.address.is_some());
    let (tone, text) = match oldest.map(format::relative) {
        None => (None, t!("not-checked")),
        Some(when) if is_whole => {
            (Some(if is_sound { "good" } else { "warn" }), t!("lookups-checked", when = when))
        }
        Some(when) => (Some("warn"), t!("lookups-partly", when = when)),
    };
    html! {
        <><span class={classes!("lamp", tone.map(|_| "lit"), tone)} /><span>{text}</span></>
    }
}

fn progress(PassProgress { done, total }: PassProgress) -> Html {
    html! {
        <>
            <progress aria-label={t!("lookups-title")} max={total.to_string()} value={done.to_string()} />
            <span class="figure">{t!("shown-of-total", shown = done, total = total)}</span>
        </>
    }
}
