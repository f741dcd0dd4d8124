//! The notice for reading instruction files, and then each machine's job.

use std::rc::Rc;

use hangar_api::jobs::{Job, JobKind, NewJob, Task};
use yew::prelude::*;

use crate::api::{self, use_action, use_remote};
use crate::i18n::{format, t};
use crate::jobs::{Followed, Obstacle};
use crate::machines::in_service;
use crate::ui::{self, use_draft};

#[derive(Properties, PartialEq)]
pub struct AdoptProps {
    pub onclose: Callback<()>,
}

#[component]
pub fn AdoptDialog(AdoptProps { onclose }: &AdoptProps) -> Html {
    let (machines, asking) = (use_remote(api::machines()), use_action::<Vec<Job>>());
    let agent_files = use_draft(|| true);
    let body = ui::settled(&machines, |list| {
        let able = in_service(&list.items).filter(|it| Obstacle::on(it, JobKind::Adopt).is_none());
        let names = Vec::from_iter(able.map(|it| it.name.clone()));
        let (action, asked, choice) = (asking.clone(), names.clone(), agent_files.clone());
        let agree = Callback::from(move |_| {
            let (names, task) = (asked.clone(), Task::Adopt { agent_files: *choice });
            action.run(async move {
                let mut jobs = Vec::new();
                for name in names {
                    jobs.push(
                        api::create_job(NewJob {
                            task: task.clone(),
                            machine: Some(name),
                            checkout: None,
                        })
                        .await?,
                    );
                }
                Ok(jobs)
            });
        });
        html! {
            if let Some(jobs) = asking.outcome() {
                <div class="stack" role="status">
                    for job in jobs.iter() {
                        <Followed key={job.id} job={Rc::new(job.clone())} />
                    }
                </div>
                {ui::close_action(onclose)}
            } else if names.is_empty() {
                <p>{t!("adopt-no-machine")}</p>
                {ui::close_action(onclose)}
            } else {
                <dl class="details consent-notice">
                    {ui::fact(t!("notice-read"), t!("adopt-read", machines = format::list(&names)).into())}
                    {ui::fact(t!("notice-sent"), t!("adopt-sent").into())}
                    {ui::fact(t!("notice-kept"), t!("adopt-kept").into())}
                    {ui::fact(t!("notice-cost"), t!("notice-cost-text").into())}
                </dl>
                <label class="note-reach">
                    <input type="checkbox" checked={*agent_files} onchange={agent_files.edit(|it, _: Event| *it ^= true)} />
                    {t!("adopt-agent-files")}
                </label>
                {ui::inline_error(asking.error())}
                {ui::final_actions(t!("adopt-now"), false, asking.is_running(), Some(agree), onclose)}
            }
        }
    });
    ui::sheet(t!("adopt"), onclose.clone(), body)
}
