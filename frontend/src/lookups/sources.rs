//! The registries and OSV: how much each has answered, and why not more.

use std::collections::BTreeMap;

use hangar_api::enrichment::{Enrichment, LookupFailureKind, SourceStatus};
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::packages::labels::ecosystem_name;
use crate::ui::{self, Icon};

fn name(source: &SourceStatus) -> &'static str {
    source.ecosystem.map_or("OSV", ecosystem_name)
}

fn trouble(source: &SourceStatus) -> Option<LookupFailureKind> {
    match source.address {
        None => Some(LookupFailureKind::Offline),
        Some(_) => source.failure.as_ref().map(|failure| failure.kind),
    }
}

fn cause(kind: LookupFailureKind) -> String {
    match kind {
        LookupFailureKind::Offline => t!("lookup-offline"),
        LookupFailureKind::Unreachable => t!("lookup-unreachable"),
        LookupFailureKind::TimedOut => t!("lookup-timed-out"),
        LookupFailureKind::RateLimited => t!("lookup-rate-limited"),
        LookupFailureKind::ServerError => t!("lookup-server-error"),
        LookupFailureKind::Refused => t!("lookup-refused"),
        LookupFailureKind::TooLarge => t!("lookup-too-large"),
        LookupFailureKind::BadReply => t!("lookup-bad-reply"),
    }
}

/// One line for each cause, since a cut network fails every source alike.
pub fn troubles(sources: &[SourceStatus]) -> Html {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for source in sources {
        if let Some(kind) = trouble(source) {
            by_cause.entry(kind).or_default().push(source);
        }
    }
    let lines = by_cause.into_iter().map(|(kind, sources)| {
        let failed: u32 = sources.iter().map(|source| source.failed).sum();
        html! {
            <p class="callout warn">
                {Icon::Unplugged.view()}
                <span>
                    <strong>{format::list(sources.iter().map(|source| name(source)))}{": "}</strong>
                    {cause(kind)}
                    if failed > 0 && kind != LookupFailureKind::Offline {
                        {" "}{t!("lookups-failed", count = failed)}
                    }
                </span>
            </p>
        }
    });
    lines.collect()
}

pub fn sheet(
    state: &Enrichment,
    sources: &[SourceStatus],
    force: Option<Callback<()>>,
    close: Callback<()>,
) -> Html {
    let force = force.map(|force| {
        let close = close.clone();
        Callback::from(move |_| {
            force.emit(());
            close.emit(());
        })
    });
    let body = html! {
        <>
            {ui::note(t!("lookups-about"))}
            <ul class="entries">{for sources.iter().map(entry)}</ul>
            <p class="note facts">
                if let Some(at) = state.finished_at {
                    <span>{t!("lookups-last", when = format::relative(at))}</span>
                }
                if !format::is_past(state.next_pass_at) {
                    <span>{t!("lookups-next", when = format::relative(state.next_pass_at))}</span>
                }
            </p>
            if let Some(onclick) = force {
                <div class="actions">
                    <button type="button" class="button" {onclick}>
                        {Icon::Refresh.view()}{t!("lookups-force")}
                    </button>
                </div>
            }
        </>
    };
    ui::sheet(t!("lookups-sources"), close, body)
}

fn entry(source: &SourceStatus) -> Html {
    let is_whole = source.answered >= source.wanted;
    html! {
        <li>
            <div class="grow">
                <p class="named">
                    <strong>{name(source)}</strong>
                    {source.address.as_deref().map(ui::path)}
                </p>
                if let Some(at) = source.oldest_checked_at {
                    {ui::note(t!("lookups-oldest", when = format::relative(at)))}
                }
                if let Some(kind) = trouble(source) {
                    <p class="note warn">{cause(kind)}</p>
                }
                if let Some(failure) = &source.failure {
                    {ui::untranslated(&failure.message)}
                }
            </div>
            <span class={classes!("figure", (!is_whole).then_some("warn"))}>
                {t!("shown-of-total", shown = source.answered, total = source.wanted)}
            </span>
        </li>
    }
}
