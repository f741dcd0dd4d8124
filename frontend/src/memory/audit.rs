//! The audit log, and its verification.

use hangar_api::audit::{AuditFault, AuditFaultKind, AuditRow, Verification};
use yew::prelude::*;

use super::decisions::DecisionHistory;
use super::history::History;
use crate::api::{self, use_action, use_paged};
use crate::i18n::{format, t};
use crate::ui::{self, DialogButton, Icon, Title};

#[component]
pub fn AuditScreen() -> Html {
    let paged = use_paged(api::audit_log());
    let verification = use_action::<Verification>();
    let onclick = {
        let verification = verification.clone();
        move |_| verification.run(api::verify_audit_log())
    };
    let rows = ui::loaded(&paged.list, ui::skeleton("rows", 5), |list| match list.total {
        0 => ui::empty(Icon::Shield, t!("audit-empty"), t!("audit-empty-about"), html! {}),
        _ => html! {
            <div class="card"><ul class="entries audit-rows">{for list.items.iter().map(|it| row(it))}</ul></div>
        },
    });
    html! {
        <div class="stack memory">
            <Title text={t!("audit-title")} />
            <header class="heading with-actions">
                <h1>{t!("audit-title")}</h1>
                <p>{t!("audit-about")}</p>
                <div class="actions">
                    <button type="button" id="verify" class="button primary" aria-busy={verification.is_running().to_string()} {onclick}>
                        {Icon::Shield.view()}{t!("audit-verify")}
                    </button>
                </div>
            </header>
            {ui::inline_error(verification.error())}
            if let Some(verification) = verification.outcome() {
                {verdict(verification)}
            }
            {rows}
            {ui::load_more(&paged)}
        </div>
    }
}

fn verdict(Verification { rows, findings, anchored, anchor_problem }: &Verification) -> Html {
    let is_sound = findings.iter().all(|fault| fault.sequence.is_none());
    html! {
        <div class="stack" id="verdict" role="status">
            for found in findings {
                {ui::callout(Some("bad"), Icon::Warning, fault(found))}
            }
            if is_sound {
                {ui::callout(Some("good"), Icon::Check, t!("audit-sound", count = *rows))}
            }
            if anchor_problem.is_some() || (is_sound && anchored.unwrap_or(0) < *rows) {
                <p class="callout warn">
                    {Icon::Warning.view()}
                    <span>{t!("audit-unanchored")}<small class="detail" lang="en">{anchor_problem.clone().unwrap_or_default()}</small></span>
                </p>
            }
        </div>
    }
}

fn fault(fault: &AuditFault) -> String {
    let row = fault.sequence.unwrap_or_default();
    match fault.kind {
        AuditFaultKind::Altered | AuditFaultKind::Other => t!("audit-altered", row = row),
        AuditFaultKind::Missing => t!("audit-missing", row = row),
        AuditFaultKind::Reordered => t!("audit-reordered", row = row),
        AuditFaultKind::CutOff => t!("audit-cut-off", row = row),
        AuditFaultKind::UnverifiedNote => match fault.note.as_deref().unwrap_or_default() {
            id if id.starts_with("d-") => t!("audit-decision", id = id),
            id if id.starts_with("c-") => t!("audit-commitment", id = id),
            id => t!("audit-note", id = id),
        },
    }
}

fn operation_name(operation: &str) -> String {
    match operation {
        "note.approve" => t!("audit-approve"),
        "note.reject" => t!("audit-reject"),
        "note.write" => t!("audit-write"),
        "note.change" => t!("audit-change"),
        "note.supersede" => t!("audit-supersede"),
        "note.discard" => t!("audit-discard"),
        "note.undo" => t!("audit-undo"),
        "decision.write" => t!("audit-decision-write"),
        "decision.propose" => t!("audit-decision-propose"),
        "decision.revise" => t!("audit-decision-revise"),
        "decision.dismiss" => t!("audit-decision-dismiss"),
        "decision.restore" => t!("audit-decision-restore"),
        "criterion.teach" | "criterion.sign" => t!("audit-criterion-sign"),
        "criterion.infer" | "criterion.propose" => t!("audit-criterion-propose"),
        "criterion.publish" => t!("criterion-published"),
        "criterion.unpublish" => t!("audit-criterion-unpublish"),
        "criterion.veto" => t!("audit-criterion-veto"),
        "criterion.retire" | "criterion.move" => t!("audit-criterion-change"),
        "twin.permit" | "twin.forbid" | "twin.digest" | "twin.personal" => t!("audit-twin"),
        "note.challenge" => t!("audit-note-challenge"),
        "note.import" => t!("audit-note-import"),
        "check.add" => t!("audit-check-add"),
        "check.change" => t!("audit-check-change"),
        "check.remove" => t!("audit-check-remove"),
        "incident.judge" => t!("audit-incident-judge"),
        "commitment.write" => t!("audit-commitment-write"),
        "commitment.fulfil" => t!("audit-commitment-fulfil"),
        "commitment.cancel" => t!("audit-commitment-cancel"),
        "memory.withdraw" => t!("audit-memory-withdraw"),
        "memory.purge" => t!("audit-memory-purge"),
        "memory.import" => t!("audit-memory-import"),
        "memory.reconcile" => t!("audit-memory-reconcile"),
        "spend.change" => t!("audit-spend-change"),
        "quota.change" => t!("audit-quota-change"),
        "restored" => t!("audit-restored"),
        "note.withdraw" | "decision.withdraw" | "criterion.withdraw" => t!("note-withdrawn"),
        "note.purge" | "decision.purge" | "criterion.purge" => t!("note-purged"),
        "commitment.withdraw" => t!("commitment-withdrawn"),
        "commitment.purge" => t!("commitment-purged"),
        "consent.allow" => t!("audit-consent-allow"),
        "consent.revoke" => t!("audit-consent-revoke"),
        "consent.inherit" => t!("audit-consent-inherit"),
        "queue.list" => t!("audit-list"),
        "credential.unknown" => t!("audit-unknown-token"),
        "credential.wrong_role" => t!("audit-wrong-role"),
        other => other.to_owned(),
    }
}

fn row(row: &AuditRow) -> Html {
    let id = row.target.clone();
    let is_decision = row.operation.starts_with("decision.");
    let dialog = move |onclose| match is_decision {
        true => html! { <DecisionHistory id={id.clone()} {onclose} /> },
        false => html! { <History id={id.clone()} {onclose} /> },
    };
    html! {
        <li key={row.sequence}>
            <span class="figure" title={row.hash.clone()}>{format::number(row.sequence as f64)}</span>
            <div class="grow">
                <p class="named">
                    <strong class={classes!(row.operation.starts_with("credential.").then_some("warn"))}>
                        {operation_name(&row.operation)}
                    </strong>
                    if is_decision || row.operation.starts_with("note.") {
                        <DialogButton class="text-button" {dialog}>{&row.target}</DialogButton>
                    } else {
                        {ui::path(&row.target)}
                    }
                </p>
                <p class="facts note"><span>{&row.actor}</span><span>{ui::time(row.at)}</span></p>
            </div>
        </li>
    }
}
