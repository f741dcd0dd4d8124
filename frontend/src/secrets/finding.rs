//! Where a key was found, and dismissing it.

use std::rc::Rc;

use hangar_api::secrets::{CatalogSecret, Dismissal, SecretFinding, Severity};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::api::{self, use_action, use_remote};
use crate::i18n::{format, t};
use crate::inquiry;
use crate::ui::{self, ActionButton, DialogButton, Icon};

const SHORT_COMMIT: usize = 8;

/// The findings of one checkout.
pub fn card(findings: &[&Rc<CatalogSecret>]) -> Html {
    let Some(first) = findings.first() else { return Html::default() };
    let twin = |of: &CatalogSecret| {
        findings.iter().map(|other| &other.finding).find(|other| are_twins(other, &of.finding))
    };
    let entries = findings.iter().filter_map(|found| match (&found.finding.commit, twin(found)) {
        (Some(_), Some(_)) => None,
        (_, twin) => Some(entry(found, twin.unwrap_or(&found.finding))),
    });
    html! {
        <article key={first.checkout.id} class="card answer">
            {inquiry::heading(&first.checkout, None, Html::default())}
            <ul class="entries">{for entries}</ul>
        </article>
    }
}

/// Whether they are one key in one file, found there today and in its history.
fn are_twins(one: &SecretFinding, other: &SecretFinding) -> bool {
    one.commit.is_some() != other.commit.is_some()
        && (&one.fingerprint, &one.file) == (&other.fingerprint, &other.file)
}

fn place(finding: &SecretFinding) -> Html {
    match finding.line {
        Some(line) => ui::path(&format!("{}:{line}", finding.file)),
        None => ui::path(&finding.file),
    }
}

/// `origin` names the commit that brought it in, if that is known.
fn entry(found: &Rc<CatalogSecret>, origin: &SecretFinding) -> Html {
    let finding = &found.finding;
    let (tone, severity) = match finding.severity {
        Severity::Critical => (Some("bad"), t!("severity-critical")),
        Severity::High => (Some("warn"), t!("severity-high")),
        Severity::Medium => (None, t!("severity-medium")),
    };
    let dialog = {
        let found = found.clone();
        move |onclose| html! { <Dismiss found={found.clone()} {onclose} /> }
    };
    html! {
        <li class="finding">
            <div class="grow">
                <p class="named">
                    {ui::tag(tone, severity)}
                    <strong lang="en">{&finding.title}</strong>
                </p>
                <p class="place">{place(finding)}</p>
                <p class="note facts">
                    if finding.commit.is_none() {
                        <span>{t!("secret-in-files")}</span>
                    }
                    if let Some(commit) = &origin.commit {
                        <span title={commit.clone()}>
                            {Icon::Branch.view()}
                            <code>{commit.get(..SHORT_COMMIT).unwrap_or(commit)}</code>
                        </span>
                        if let Some(at) = origin.committed_at {
                            <span>{t!("secret-committed", when = format::relative(at))}</span>
                        }
                        {pushed(origin.pushed)}
                    }
                    <span>{t!("secret-found", when = format::relative(found.found_at))}</span>
                </p>
                {found.dismissal.as_ref().map(reason)}
            </div>
            if let Some(dismissal) = &found.dismissal {
                {undo(dismissal)}
            } else {
                <DialogButton class="button small dismiss" {dialog}>{t!("secret-dismiss")}</DialogButton>
            }
        </li>
    }
}

fn pushed(pushed: Option<bool>) -> Html {
    match pushed {
        Some(true) => html! { <strong class="bad">{t!("secret-pushed")}</strong> },
        Some(false) => html! { <span>{t!("secret-not-pushed")}</span> },
        None => html! { <span class="unknown">{t!("secret-pushed-unknown")}</span> },
    }
}

fn reason(dismissal: &Dismissal) -> Html {
    html! {
        <p class="reason">
            <span class="note">
                {t!("secret-dismissed", when = format::relative(dismissal.dismissed_at))}
            </span>
            {" "}<bdi>{&dismissal.reason}</bdi>
        </p>
    }
}

fn undo(dismissal: &Dismissal) -> Html {
    let change = ui::change(dismissal.fingerprint.clone(), api::undismiss);
    html! {
        <ActionButton class="button small undo" {change}>
            {Icon::Undo.view()}{t!("secret-undo")}
        </ActionButton>
    }
}

#[derive(Properties, PartialEq)]
struct DismissProps {
    found: Rc<CatalogSecret>,
    onclose: Callback<()>,
}

#[component]
fn Dismiss(DismissProps { found, onclose }: &DismissProps) -> Html {
    // The list may shift under an open dialog, which must keep to the key that it was opened for.
    let found = use_state(|| found.clone());
    let field = use_node_ref();
    let action = use_action::<()>();
    let onsubmit = {
        let (field, action, onclose) = (field.clone(), action.clone(), onclose.clone());
        let fingerprint = found.finding.fingerprint.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            let reason = field.cast::<HtmlInputElement>().map(|field| field.value());
            let request = api::dismiss(fingerprint.clone(), reason.unwrap_or_default());
            action.run_then(request, &onclose);
        }
    };
    html! {
        <ui::Dialog class="confirm" label={t!("secret-dismiss-question")} {onclose}>
            <h2>{t!("secret-dismiss-question")}</h2>
            <p>{t!("secret-dismiss-effect")}</p>
            <p><strong lang="en">{&found.finding.title}</strong><br />{place(&found.finding)}</p>
            <form class="stack" {onsubmit}>
                <label class="field">
                    {t!("secret-reason")}
                    <input
                        id="dismiss-reason"
                        class="input"
                        ref={field}
                        required=true
                        maxlength="400"
                        autocomplete="off"
                        placeholder={t!("secret-reason-hint")}
                    />
                </label>
                {ui::inline_error(action.error())}
                {ui::form_actions(t!("secret-dismiss"), action.is_running(), onclose)}
            </form>
        </ui::Dialog>
    }
}

#[derive(Properties, PartialEq)]
pub struct VanishedProps {
    /// Every dismissed finding.
    pub found: Vec<Rc<CatalogSecret>>,
}

/// Dismissals of keys that no checkout is known to hold.
#[component]
pub fn Vanished(VanishedProps { found }: &VanishedProps) -> Html {
    let dismissals = use_remote(api::dismissals());
    let vanished: Vec<_> = (dismissals.ready().into_iter().flat_map(|list| &list.items))
        .filter(|one| found.iter().all(|found| found.finding.fingerprint != one.fingerprint))
        .collect();
    html! {
        if !vanished.is_empty() {
            <section class="card">
                <h2>{t!("secrets-vanished")}</h2>
                <ul class="entries">
                    for dismissal in vanished {
                        <li key={dismissal.fingerprint.as_str()}>
                            <div class="grow">{ui::path(&dismissal.fingerprint)}{reason(dismissal)}</div>
                            {undo(dismissal)}
                        </li>
                    }
                </ul>
            </section>
        }
    }
}
