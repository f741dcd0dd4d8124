//! The count of calls that a study would take, and then its jobs.

use std::rc::Rc;

use hangar_api::studies::{StudyPlan, StudyPurpose, StudyRequest};
use yew::prelude::*;

use super::study_name;
use crate::api::{self, use_action, use_once, use_remote};
use crate::i18n::t;
use crate::jobs::Followed;
use crate::{spend, ui};

#[derive(Properties, PartialEq)]
pub struct StudyProps {
    pub purpose: StudyPurpose,
    pub onclose: Callback<()>,
}

#[component]
pub fn StudyDialog(StudyProps { purpose, onclose }: &StudyProps) -> Html {
    let wanted = StudyRequest { purpose: *purpose, project: None, most_calls: None, dry_run: true };
    let (estimate, spend) = (use_once(wanted.clone(), api::study), use_remote(api::spend()));
    let asking = use_action::<StudyPlan>();
    let body = ui::settled(&estimate, |plan| {
        let agreed = StudyRequest { most_calls: Some(plan.calls_now), dry_run: false, ..wanted };
        let action = asking.clone();
        let agree = (plan.calls_now > 0)
            .then(|| Callback::from(move |_| action.run(api::study(agreed.clone()))));
        html! {
            if let Some(queued) = asking.outcome() {
                <div class="stack" role="status">
                    for job in &queued.jobs {
                        <Followed key={job.id} job={Rc::new(job.clone())} />
                    }
                </div>
                {ui::close_action(onclose)}
            } else if spend.ready().is_some_and(|it| it.machines.is_empty()) {
                {spend::how_to_connect()}
                {ui::close_action(onclose)}
            } else if plan.calls == 0 {
                <p class="estimate">{t!("study-nothing")}</p>
                {ui::close_action(onclose)}
            } else {
                <dl class="lines estimate">
                    {ui::fact(t!("study-unread"), ui::count(Some(plan.records)))}
                    {ui::fact(t!("study-calls"), ui::count(Some(plan.calls)))}
                    {ui::fact(t!("study-left"), ui::count(Some(plan.calls_left)))}
                </dl>
                {ui::inline_error(asking.error())}
                {ui::final_actions(t!("study-pay", count = plan.calls_now), false, asking.is_running(), agree, onclose)}
            }
        }
    });
    ui::sheet(study_name(*purpose), onclose.clone(), body)
}
