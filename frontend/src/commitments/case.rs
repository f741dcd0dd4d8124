//! A task in four columns: asked, decided, declared and checked.

use hangar_api::commitments::{Case, Declared};
use hangar_api::decisions::Decision;
use hangar_api::journal::JournalEntry;
use hangar_api::tasks::ProjectTask;
use yew::prelude::*;

use super::summary;
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::memory::{agent_name, or_purged, task_standing, words};
use crate::ui::{self, DialogButton};

const UNFOLDED: usize = 5;

pub fn case_button(task: &str, name: String) -> Html {
    let task = task.to_owned();
    let dialog = move |onclose| html! { <CaseSheet task={task.clone()} {onclose} /> };
    html! { <DialogButton class="button small show-case" {dialog}>{name}</DialogButton> }
}

#[derive(Properties, PartialEq)]
struct CaseProps {
    task: AttrValue,
    onclose: Callback<()>,
}

#[component]
fn CaseSheet(CaseProps { task, onclose }: &CaseProps) -> Html {
    let case = use_remote(api::case(task));
    let body = ui::loaded(&case, ui::skeleton("rows", 4), |case| {
        let Case { asked: task, decided, declared: report, checked } = &**case;
        html! {
            <>
                {column("asked", t!("case-asked"), t!("case-asked-about"), Some(asked(task)))}
                {column("decided", t!("case-decided"), t!("case-decided-about"), list(decided, decision))}
                {column("declared", t!("case-declared"), t!("case-declared-about"), declared(report))}
                {column("checked", t!("case-checked"), t!("case-checked-about"), list(checked, summary))}
            </>
        }
    });
    ui::sheet(
        t!("case-title"),
        onclose.clone(),
        html! { <div class="case" role="region" aria-label={t!("case-title")} tabindex="0">{body}</div> },
    )
}

fn column(name: &str, title: String, about: String, content: Option<Html>) -> Html {
    html! {
        <section id={format!("case-{name}")}>
            <header><h3>{title}</h3>{ui::note(about)}</header>
            {content.unwrap_or_else(ui::unknown)}
        </section>
    }
}

fn list<T>(items: &[T], view: fn(&T) -> Html) -> Option<Html> {
    let rows = |items: &[T]| {
        html! {
            <ul class="entries">
                for item in items {
                    <li><div class="grow">{view(item)}</div></li>
                }
            </ul>
        }
    };
    (!items.is_empty()).then(|| ui::folded(items, UNFOLDED, rows))
}

fn asked(task: &ProjectTask) -> Html {
    html! {
        <>
            {words(&task.title)}
            <div class="named">{task_standing(task)}</div>
            if let Some(description) = &task.description {
                <p class="verbatim" dir="auto">{description}</p>
            }
        </>
    }
}

fn decision(decision: &Decision) -> Html {
    html! {
        <>
            <p dir="auto">{decision.parts.headline()}</p>
            if let Some(rationale) = &decision.parts.rationale {
                <p class="note" dir="auto">{rationale}</p>
            }
        </>
    }
}

fn declared(Declared { entries, result }: &Declared) -> Option<Html> {
    (result.is_some() || !entries.is_empty()).then(|| {
        html! {
            <>
                if let Some(result) = result {
                    <div>
                        <p class="overline">{t!("task-result")}</p>
                        <p class="verbatim" dir="auto">{result}</p>
                    </div>
                }
                {list(entries, entry)}
            </>
        }
    })
}

fn entry(entry: &JournalEntry) -> Html {
    html! {
        <>
            <p dir="auto">{or_purged(&entry.summary)}</p>
            <p class="facts note"><span>{agent_name(&entry.agent)}</span><span>{ui::time(entry.at)}</span></p>
        </>
    }
}
