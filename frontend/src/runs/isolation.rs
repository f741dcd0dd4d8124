//! How far a run is kept from its machine: choosing a level, and telling the one that it had.

use hangar_api::runs::{
    Downgrade, DowngradeCause, Isolation, IsolationWish, Protection, RunReport,
};
use yew::prelude::*;

use crate::i18n::t;
use crate::ui::{self, Icon};

fn name(level: Isolation) -> String {
    match level {
        Isolation::Container => t!("isolation-container"),
        Isolation::Hardened => t!("isolation-hardened"),
        Isolation::Local => t!("isolation-local"),
    }
}

fn about(level: Isolation) -> String {
    match level {
        Isolation::Container => t!("isolation-container-about"),
        Isolation::Hardened => t!("isolation-hardened-about"),
        Isolation::Local => t!("isolation-local-about"),
    }
}

pub fn fields(wish: IsolationWish, level: Callback<Isolation>, strict: Callback<bool>) -> Html {
    let levels = [Isolation::Container, Isolation::Hardened, Isolation::Local].map(|it| {
        let choose = level.reform(move |()| it);
        ui::radio("isolation", it.into(), name(it), about(it), it == wish.level, choose)
    });
    html! {
        <fieldset class="options">
            <legend>{t!("isolation")}</legend>
            {for levels}
            if wish.level != Isolation::Local {
                <button
                    type="button"
                    id="isolation-strict"
                    class="switch"
                    aria-pressed={wish.strict.to_string()}
                    onclick={strict.reform(move |_| !wish.strict)}
                >
                    <span>
                        {t!("isolation-strict")}
                        <span class="detail">
                            {if wish.strict { t!("isolation-strict-on") } else { t!("isolation-strict-off") }}
                        </span>
                    </span>
                </button>
            }
        </fieldset>
    }
}

/// One of a line of facts. None if nothing was run.
pub fn mark(report: &RunReport) -> Option<Html> {
    let level = name(report.isolation?);
    let (text, is_less) = if report.isolation < Some(report.isolation_asked) {
        (t!("isolation-lowered", level = level, asked = name(report.isolation_asked)), true)
    } else if !report.failed_protections.is_empty() {
        (t!("isolation-partial", level = level), true)
    } else {
        (level, false)
    };
    Some(html! {
        <span class={classes!(is_less.then_some("warn"))} title={t!("isolation")}>
            {Icon::Shield.view()}{text}
        </span>
    })
}

pub fn card(report: &RunReport) -> Option<Html> {
    (report.isolation.is_some() || !report.downgrades.is_empty()).then(|| {
        html! {
            <section id="isolation" class="card">
                <h2>{t!("isolation")}</h2>
                if let Some(level) = report.isolation {
                    <div>
                        <p class="named">
                            <strong>{name(level)}</strong>
                            {report.isolated_by.as_deref().map(ui::path)}
                        </p>
                        {ui::note(about(level))}
                    </div>
                }
                {for report.downgrades.iter().map(downgrade)}
                {for report.failed_protections.iter().map(|it| ui::warning(failed(*it)))}
            </section>
        }
    })
}

fn downgrade(Downgrade { from, cause, detail }: &Downgrade) -> Html {
    let cause = match cause {
        DowngradeCause::NoEngine => t!("isolation-no-engine"),
        DowngradeCause::NoImage => t!("isolation-no-image"),
        DowngradeCause::ContainerFailed => t!("isolation-container-failed"),
        DowngradeCause::NoSandbox => t!("isolation-no-sandbox"),
        DowngradeCause::SandboxFailed => t!("isolation-sandbox-failed"),
    };
    html! {
        <p class="callout warn">
            {Icon::Warning.view()}
            <span>
                {t!("isolation-downgrade", level = name(*from), cause = cause)}
                if let Some(detail) = detail {
                    {ui::untranslated(detail)}
                }
            </span>
        </p>
    }
}

fn failed(protection: Protection) -> String {
    match protection {
        Protection::NetworkCut => t!("isolation-failed-network"),
        Protection::ReadOnlyRoot => t!("isolation-failed-root"),
        Protection::NoCapabilities => t!("isolation-failed-capabilities"),
        Protection::MemoryLimit => t!("isolation-failed-memory"),
        Protection::ProcessLimit => t!("isolation-failed-processes"),
    }
}
