//! The branch that a run left: how to merge it, and discarding it.

use std::rc::Rc;

use hangar_api::jobs::{JobKind, JobQuery, JobState, Task};
use hangar_api::runs::{ProposalState, Run};
use yew::prelude::*;

use super::words;
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::jobs::{self, Obstacle};
use crate::shell::use_portfolio;
use crate::ui::{self, Command, Confirm, DialogButton, Icon};

#[derive(Properties, PartialEq)]
pub struct ProposalProps {
    pub run: Rc<Run>,
    pub state: ProposalState,
}

#[component]
pub fn Proposal(ProposalProps { run, state }: &ProposalProps) -> Html {
    let (machine, branch) = (&run.job.machine, run.report.branch.clone().unwrap_or_default());
    // Looked up, and not kept from the reply, so that a reload still tells of a branch that stayed.
    let project = run.job.checkout.as_ref().map(|checkout| checkout.slug.clone());
    let query = JobQuery { project, machine: Some(machine.clone()), ..JobQuery::default() };
    let latest = use_remote(api::jobs(&query));
    let deletion = (latest.ready().into_iter().flat_map(|page| &page.items))
        .filter(|job| *state == ProposalState::Discarded && job.id > run.id)
        .find(|job| matches!(&job.task, Task::DropBranch { branch: it, .. } if *it == branch));
    let has_stayed =
        deletion.is_some_and(|job| matches!(job.state, JobState::Failed | JobState::Cancelled));
    let about = match state {
        ProposalState::Waiting => t!("run-merge", machine = machine),
        ProposalState::Applied => t!("run-applied-about"),
        ProposalState::Superseded => t!("run-superseded-about"),
        ProposalState::Discarded if has_stayed => t!("run-branch-stayed", machine = machine),
        ProposalState::Discarded => t!("run-discarded-about"),
    };
    let obstacle =
        use_portfolio().machine(machine).and_then(|it| Obstacle::on(it, JobKind::DropBranch));
    let dialog = {
        let (id, machine, branch) = (run.id, machine.clone(), branch.clone());
        move |onclose: Callback<()>| {
            html! {
                <Confirm
                    question={t!("run-discard-question")}
                    verb={t!("run-discard")}
                    is_grave=true
                    is_ready={obstacle.is_none()}
                    change={ui::change(id, api::discard_run)}
                    {onclose}
                >
                    <p>{t!("run-discard-effect", branch = &branch, machine = &machine)}</p>
                    {obstacle.map(|obstacle| obstacle.view(&machine))}
                </Confirm>
            }
        }
    };
    html! {
        <section id="proposal" class="card">
            <h2>{t!("run-proposal")}</h2>
            <p class="named">{ui::path(&branch)}{ui::tag(None, words::proposal(*state))}</p>
            <p>{about}</p>
            if let (ProposalState::Waiting, Some(text)) = (state, run.report.merge.clone()) {
                <Command {text} />
            }
            <div class="sent" role="status">
                if let Some(job) = deletion {
                    <ul class="entries">{jobs::row(job, true, None)}</ul>
                }
            </div>
            if has_stayed || matches!(state, ProposalState::Waiting | ProposalState::Superseded) {
                <DialogButton class="button discard-run" {dialog}>{Icon::Bin.view()}{t!("run-discard")}</DialogButton>
            }
        </section>
    }
}
