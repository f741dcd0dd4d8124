//! A project's Instructions tab: its AGENTS.md and CLAUDE.md, as its machines last found them.

mod cards;
mod preview;
mod review;

use std::rc::Rc;

use hangar_api::inquiries::Answer;
use hangar_api::instructions::ProjectInstructions;
use hangar_api::jobs::{JobKind, Task};
use hangar_api::projects::Project;
use jiff::SignedDuration;
use yew::prelude::*;

pub use self::preview::{action_name, written};
pub use self::review::reviewed;
use crate::access::use_is_operator;
use crate::api::{self, use_inquirer, use_paged};
use crate::i18n::{format, t};
use crate::inquiry::{self, Scope, Status};
use crate::jobs::{CheckoutJobs, Obstacle, use_checkout_jobs};
use crate::machines::is_online;
use crate::project::TabProps;
use crate::shell::use_portfolio;
use crate::ui::{self, Icon};

/// An older answer is asked for again when an operator opens the tab.
const FRESH_FOR: SignedDuration = SignedDuration::from_mins(5);

type Checked = Rc<Answer<ProjectInstructions>>;

#[component]
pub fn Instructions(TabProps { project }: &TabProps) -> Html {
    let scope = Scope { project: Some(project.slug.clone()), machine: None };
    let (is_operator, portfolio) = (use_is_operator(), use_portfolio());
    let inquirer = use_inquirer();
    let edits = use_checkout_jobs(JobKind::EditInstructions);
    let answers = use_paged(api::instructions(&scope));

    let can_answer = |name: &str| {
        portfolio
            .machine(name)
            .is_some_and(|it| is_online(it) && Obstacle::on(it, JobKind::Instructions).is_none())
    };
    let is_due = answers.list.ready().is_some_and(|list| {
        let mut present = project.checkouts.iter().filter(|it| it.missing_since.is_none());
        present.any(|it| can_answer(&it.machine) && !has_fresh_answer(it.id, &list.items))
    });
    let (ask, wanted) = (inquirer.ask.clone(), inquiry::wanted(Task::Instructions, &scope));
    use_effect_with(is_operator && is_due && inquirer.asked.is_none(), move |should_ask| {
        if *should_ask {
            ask.emit(Some(wanted));
        }
    });

    let content = ui::loaded(&answers.list, ui::skeleton("blocks", 2), |list| {
        let edits = is_operator.then_some(&edits);
        let mut checked = in_order(project, &list.items).into_iter();
        let Some(first) = checked.next() else {
            let hint =
                if is_operator { t!("instructions-unchecked") } else { t!("ask-an-operator") };
            return ui::empty(Icon::List, t!("not-checked"), hint, Html::default());
        };
        html! {
            <>
                {checkout(first, edits)}
                if checked.len() > 0 {
                    <details class="fold quiet">
                        <summary>{t!("instructions-other-checkouts", count = checked.len())}</summary>
                        <div class="results">{for checked.map(|other| checkout(other, edits))}</div>
                    </details>
                }
                {ui::load_more(&answers)}
            </>
        }
    });
    let check = is_operator.then(|| {
        inquiry::button(
            "check-instructions",
            t!("instructions-check"),
            Task::Instructions,
            &scope,
            &inquirer,
        )
    });
    html! {
        <>
            {inquiry::title(false, t!("instructions-title"), t!("instructions-about"), check)}
            {Status::of(&inquirer, JobKind::Instructions, &scope)}
            <div id="instructions" class="results" aria-busy={answers.is_stale.to_string()}>{content}</div>
        </>
    }
}

fn has_fresh_answer(checkout: i64, answers: &[Checked]) -> bool {
    let is_fresh =
        |answer: &Checked| answer.at.checked_add(FRESH_FOR).is_ok_and(|end| !format::is_past(end));
    answers.iter().any(|answer| answer.checkout.id == checkout && is_fresh(answer))
}

/// As the project lists its checkouts, the live one first.
fn in_order<'a>(project: &Project, answers: &'a [Checked]) -> Vec<&'a Checked> {
    let answer = |id| answers.iter().find(|answer| answer.checkout.id == id);
    project.checkouts.iter().filter_map(|checkout| answer(checkout.id)).collect()
}

/// With `edits`, its files can be changed.
fn checkout(answer: &Checked, edits: Option<&CheckoutJobs>) -> Html {
    let Answer { checkout, at, found } = &**answer;
    let age = t!("instructions-checked", when = format::relative(*at));
    html! {
        <div key={checkout.id} class="results">
            <article class="card answer">
                {inquiry::heading(checkout, Some(age), Html::default())}
                {cards::files(found)}
                {inquiry::unread(&found.problems)}
                if let Some(edits) = edits {
                    {preview::buttons(answer, edits)}
                    {edits.view(checkout.id)}
                    if !found.files.is_empty() {
                        <review::Reviewer checkout={checkout.id} />
                    }
                }
            </article>
            <div class="two-columns">
                <div class="results">{cards::findings(found)}{cards::inherited(found)}</div>
                <div class="results">{cards::edits(found)}</div>
            </div>
        </div>
    }
}
