//! All that is kept of one session.

use std::rc::Rc;

use hangar_api::facts::{
    CapturedSession, CommandFamily, EditChange, Fact, FailureCause, Happening, Lifecycle,
    TestOutcome, ToolKind,
};
use yew::prelude::*;

use super::{paths, title};
use crate::api::{self, use_paged};
use crate::i18n::{format, t};
use crate::project::short_id;
use crate::ui;

#[derive(Properties, PartialEq)]
pub struct FactsProps {
    pub session: Rc<CapturedSession>,
    pub onclose: Callback<()>,
}

#[component]
pub fn Facts(FactsProps { session, onclose }: &FactsProps) -> Html {
    let paged = use_paged(api::session_facts(&session.id));
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 4), |list| {
        html! { <ul class="entries events happenings">{for list.items.iter().map(|it| row(it))}</ul> }
    });
    let body = html! { <>{ui::note(t!("session-about"))}{list}{ui::load_more(&paged)}</> };
    ui::sheet(title(session), onclose.clone(), body)
}

fn row(fact: &Fact) -> Html {
    let tone = match fact.what {
        Happening::TestResult { outcome: TestOutcome::Pass, .. } => Some("good"),
        Happening::TestResult { outcome: TestOutcome::Fail, .. } => Some("bad"),
        Happening::Failure { .. } | Happening::Gap { .. } => Some("warn"),
        _ => None,
    };
    html! {
        <li>
            <div class="grow"><p class={tone}>{name(&fact.what)}</p>{particulars(&fact.what)}</div>
            if let Some(at) = fact.at {
                <time class="note" datetime={format::iso(at)}>{format::day_time(at)}</time>
            }
        </li>
    }
}

fn name(what: &Happening) -> String {
    match what {
        Happening::Read { tool: ToolKind::Search, .. } => t!("did-search"),
        Happening::Read { .. } => t!("did-read"),
        Happening::Edit { change: EditChange::Create, .. } => t!("did-create"),
        Happening::Edit { .. } => t!("did-edit"),
        Happening::Command { family } => command_name(*family),
        Happening::TestResult { outcome: TestOutcome::Pass, .. } => t!("did-tests-pass"),
        Happening::TestResult { outcome: TestOutcome::Fail, .. } => t!("did-tests-fail"),
        Happening::TestResult { .. } => t!("did-tests-end"),
        Happening::Failure { cause: FailureCause::ToolError, .. } => t!("did-fail"),
        Happening::Failure { cause: FailureCause::Interrupted, .. } => t!("did-interrupt"),
        Happening::Commit { .. } => t!("did-commit"),
        Happening::Lifecycle { stage } => stage_name(*stage),
        Happening::ReceiptSeen { .. } => t!("did-receive"),
        Happening::Gap { bytes } => t!("did-gap", size = format::bytes(*bytes)),
        Happening::Other => t!("unknown"),
    }
}

fn particulars(what: &Happening) -> Html {
    match what {
        Happening::Read { paths: touched, outside, .. }
        | Happening::Edit { paths: touched, outside, .. } => html! {
            <>
                {paths(touched)}
                if *outside {
                    {ui::note(t!("did-outside"))}
                }
            </>
        },
        Happening::TestResult { passed, failed, skipped, .. } => {
            let counts = [
                passed.map(|count| t!("tests-passed", count = count)),
                failed.map(|count| t!("tests-failed", count = count)),
                skipped.map(|count| t!("tests-skipped", count = count)),
            ];
            html! {
                <p class="note facts">
                    for count in counts.into_iter().flatten() {
                        <span>{count}</span>
                    }
                </p>
            }
        }
        Happening::Commit { id } => ui::path(short_id(id)),
        _ => Html::default(),
    }
}

fn command_name(family: CommandFamily) -> String {
    match family {
        CommandFamily::Build => t!("ran-build"),
        CommandFamily::Test => t!("ran-test"),
        CommandFamily::Lint => t!("ran-lint"),
        CommandFamily::Typecheck => t!("ran-typecheck"),
        CommandFamily::Install => t!("ran-install"),
        CommandFamily::Git => t!("ran-git"),
        CommandFamily::Run => t!("ran-program"),
        CommandFamily::Format => t!("ran-format"),
        CommandFamily::Other => t!("ran-other"),
    }
}

fn stage_name(stage: Lifecycle) -> String {
    match stage {
        Lifecycle::Start => t!("stage-start"),
        Lifecycle::Resume => t!("stage-resume"),
        Lifecycle::Compact => t!("stage-compact"),
        Lifecycle::End => t!("stage-end"),
        Lifecycle::SubagentStart => t!("stage-subagent-start"),
        Lifecycle::SubagentStop => t!("stage-subagent-stop"),
    }
}
