//! Memory that Hangar finds: asking for it, what came of that, and the quotes behind it.

mod adopt;
mod study;

use hangar_api::adoption::Adopted;
use hangar_api::jobs::Task;
use hangar_api::provenance::{FindingMethod, Provenance, Relation};
use hangar_api::studies::{StudyOutcome, StudyPurpose};
use yew::prelude::*;
use yew_router::Routable;

pub use self::study::StudyDialog;
use crate::i18n::t;
use crate::route::Route;
use crate::ui::{self, DialogButton, Icon};

pub fn study_name(purpose: StudyPurpose) -> String {
    match purpose {
        StudyPurpose::Distil => t!("study-distil"),
        StudyPurpose::Extract => t!("study-extract"),
        StudyPurpose::Episodes => t!("study-episodes"),
        StudyPurpose::Observe => t!("study-observe"),
        StudyPurpose::Synthesise => t!("study-synthesise"),
        StudyPurpose::Ask => t!("study-ask"),
        StudyPurpose::Rehearse => t!("study-rehearse"),
        StudyPurpose::Critique => t!("study-critique"),
        StudyPurpose::Other => t!("job-other"),
    }
}

pub fn cost_tag(calls_a_model: bool) -> Html {
    html! {
        if calls_a_model {
            {ui::tag(Some("warn"), t!("cost-model"))}
        } else {
            {ui::tag(Some("good"), t!("cost-free"))}
        }
    }
}

/// The three ways to have memory found. It is for an operator.
pub fn ways() -> Html {
    let way = |class: &'static str,
               name: String,
               about: String,
               is_paid,
               dialog: Callback<Callback<()>, Html>| {
        html! {
            <li>
                <div class="grow">
                    <p class="named"><strong>{&name}</strong>{cost_tag(is_paid)}</p>
                    {ui::note(about)}
                </div>
                <DialogButton class={classes!("button", "small", class)} label={format!("{}: {name}", t!("finding-start"))} {dialog}>{t!("finding-start")}</DialogButton>
            </li>
        }
    };
    let study =
        |purpose| Callback::from(move |onclose| html! { <StudyDialog {purpose} {onclose} /> });
    let adopt = Callback::from(|onclose| html! { <adopt::AdoptDialog {onclose} /> });
    let ways = html! {
        <div class="card">
            <ul class="entries">
                {way("adopt", t!("adopt"), t!("adopt-about"), false, adopt)}
                {way("extract", t!("study-extract"), t!("study-extract-about"), true, study(StudyPurpose::Extract))}
                {way("episodes", t!("study-episodes"), t!("study-episodes-about"), true, study(StudyPurpose::Episodes))}
            </ul>
        </div>
    };
    ui::topic(t!("finding-title"), t!("finding-about"), Html::default(), ways)
}

fn tally(proposed: u32, others: [(u32, String); 2]) -> Html {
    html! {
        <p class="note facts">
            if proposed > 0 {
                <a class="link" href={Route::Inbox.to_path()}>{t!("found-proposed", count = proposed)}</a>
            } else {
                <span>{t!("found-nothing")}</span>
            }
            for (_, text) in others.into_iter().filter(|it| it.0 > 0) {
                <span>{text}</span>
            }
        </p>
    }
}

pub fn studied(task: &Task, StudyOutcome { proposed, repeats, dropped }: StudyOutcome) -> Html {
    if matches!(task, Task::Study { purpose, .. } if !purpose.proposes()) {
        return ui::note(t!("found-count", count = proposed));
    }
    tally(
        proposed,
        [
            (repeats, t!("found-repeats", count = repeats)),
            (dropped, t!("found-dropped", count = dropped)),
        ],
    )
}

pub fn adopted(Adopted { proposed, repeats, left, .. }: Adopted) -> Html {
    tally(
        proposed,
        [(repeats, t!("found-repeats", count = repeats)), (left, t!("found-left", count = left))],
    )
}

pub fn provenance(provenance: Option<&Provenance>) -> Html {
    let Some(Provenance { method, model, relation, target, quotes }) = provenance else {
        return Html::default();
    };
    let model = model.as_deref().unwrap_or_default();
    let title = match method {
        FindingMethod::File => t!("found-in-file"),
        FindingMethod::Extraction => t!("found-in-words", model = model),
        FindingMethod::Distiller => t!("found-in-journal", model = model),
        _ => t!("found-by-model", model = model),
    };
    html! {
        <>
            <div class="similar">
                {ui::note(title)}
                <ul class="quotes">
                    for it in quotes {
                        <li>
                            if *method == FindingMethod::File {
                                {ui::path(&it.place)}
                            } else {
                                <q dir="auto">{&it.text}</q>
                                <span class="note facts"><bdi>{&it.place}</bdi>{it.at.map(ui::time)}</span>
                            }
                        </li>
                    }
                </ul>
            </div>
            if let Some(target) = target {
                <p class="callout warn">
                    {Icon::Swap.view()}
                    {match relation {
                        Relation::Conflict => t!("found-conflicts", text = &target.text),
                        _ => t!("found-revises", text = &target.text),
                    }}
                </p>
            }
        </>
    }
}
