//! Writes a decision, or revises one into its successor.

use std::rc::Rc;

use hangar_api::decisions::{Decision, DecisionChange, MAX_PART_CHARS, NewDecision, Part, Parts};
use hangar_api::predicates::Predicates;
use hangar_api::refusal::RefusalCode;
use strum::VariantArray;
use yew::prelude::*;

use super::history::in_force;
use super::part_name;
use crate::api::{self, ApiError, use_action, use_remote};
use crate::i18n::t;
use crate::predicates::{Edit, PredicateEditor};
use crate::ui::{self, Draft, use_draft};

const FOLDED: [Part; 7] = [
    Part::Conditions,
    Part::Exceptions,
    Part::Goal,
    Part::Context,
    Part::Constraints,
    Part::Alternatives,
    Part::Outcome,
];

#[derive(Clone, Default)]
struct Written {
    parts: Parts,
    until: String,
    everywhere: bool,
    predicates: Predicates,
}

impl Written {
    fn of(decision: &Decision) -> Self {
        Self {
            parts: decision.parts.clone(),
            until: decision.valid_until.map(|day| day.to_string()).unwrap_or_default(),
            everywhere: decision.everywhere,
            predicates: decision.predicates.clone(),
        }
    }

    fn length(&self, part: Part) -> usize {
        self.parts.get(part).map_or(0, |text| text.trim().chars().count())
    }

    async fn send(
        self,
        slug: String,
        original: Option<Rc<Decision>>,
    ) -> Result<Decision, ApiError> {
        let Self { mut parts, until, everywhere, predicates } = self;
        let Some(original) = original else {
            let project = (!everywhere).then_some(slug);
            let valid_until = Some(until).filter(|day| !day.is_empty());
            return api::write_decision(NewDecision {
                parts,
                project,
                everywhere,
                valid_until,
                predicates,
            })
            .await;
        };
        // A part that is absent would stay as it was.
        for part in Part::VARIANTS {
            parts.get_mut(*part).get_or_insert_default();
        }
        let change = DecisionChange {
            revision: Some(original.revision),
            parts,
            valid_until: Some(until),
            everywhere: Some(everywhere),
            predicates: Some(predicates),
        };
        api::revise_decision(&original.id, change).await
    }
}

#[derive(Properties, PartialEq)]
pub struct DecisionFormProps {
    pub slug: String,
    /// The one to revise, as the owner saw it.
    pub original: Option<Rc<Decision>>,
    pub onclose: Callback<()>,
}

#[component]
pub fn DecisionForm(props: &DecisionFormProps) -> Html {
    let original = use_state(|| props.original.clone());
    let draft = use_draft(|| original.as_deref().map(Written::of).unwrap_or_default());
    let action = use_action::<()>();
    let starts_open = *use_state(|| FOLDED.iter().any(|part| draft.length(*part) > 0));
    use_effect_with((), |()| ui::focus("part-decision"));

    let onsubmit = {
        let (draft, original, action) = (draft.clone(), original.clone(), action.clone());
        let (slug, onclose) = (props.slug.clone(), props.onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            action.run_then((*draft).clone().send(slug.clone(), (*original).clone()), &onclose);
        }
    };
    let fault = action.error().and_then(ApiError::field).and_then(|field| field.rsplit('.').next());
    let field = |part: Part| part_field(&draft, part, fault == Some(part.into()));
    let is_overtaken =
        |error: &ApiError| error.is(RefusalCode::StaleRevision) || error.is(RefusalCode::Conflict);
    let overtaken = original.as_ref().filter(|_| action.error().is_some_and(is_overtaken));
    let onchoose = {
        let (original, action) = (original.setter(), action.clone());
        move |current| {
            original.set(current);
            action.reset();
            ui::focus("part-decision");
        }
    };
    let title = if original.is_some() { t!("decision-revise-title") } else { t!("decision-write") };
    let form = html! {
        <form class="stack note-form decision-form" {onsubmit}>
            {field(Part::Decision)}
            {field(Part::Rationale)}
            <details class="fold" open={starts_open}>
                <summary>{t!("decision-more")}</summary>
                <div class="stack">{for FOLDED.map(field)}</div>
            </details>
            <PredicateEditor
                predicates={draft.predicates.clone()}
                unit={original.as_ref().map(|it| it.id.clone())}
                project={props.slug.clone()}
                error={action.error().cloned()}
                onedit={draft.edit(|draft, edit: Edit| edit.apply(&mut draft.predicates))}
            />
            <div class="form-row">
                <label class="field">
                    {t!("note-last-day")}
                    <input
                        id="decision-until"
                        class="input"
                        type="date"
                        aria-invalid={(fault == Some("valid_until")).then_some("true")}
                        value={draft.until.clone()}
                        oninput={draft.typed(|draft, until| draft.until = until)}
                    />
                </label>
                <label class="note-reach">
                    <input
                        id="decision-everywhere"
                        type="checkbox"
                        checked={draft.everywhere}
                        disabled={original.as_ref().is_some_and(|it| it.project.is_none())}
                        onchange={draft.edit(|draft, _| draft.everywhere = !draft.everywhere)}
                    />
                    {t!("note-for-all")}
                </label>
            </div>
            if let Some(original) = overtaken {
                <Overtaken id={original.id.clone()} {onchoose} />
            } else {
                {ui::inline_error(action.error())}
            }
            {ui::form_actions(t!("save"), action.is_running(), &props.onclose)}
        </form>
    };
    ui::sheet(title, props.onclose.clone(), form)
}

/// It has no `maxlength`, which would cut a pasted text without a word.
fn part_field(draft: &Draft<Written>, part: Part, is_refused: bool) -> Html {
    let length = draft.length(part);
    let is_too_long = length > MAX_PART_CHARS;
    let hint = match part {
        Part::Decision => Some(t!("part-decision-hint")),
        Part::Rationale => Some(t!("part-rationale-hint")),
        Part::Conditions => Some(t!("part-conditions-hint")),
        _ => None,
    };
    html! {
        <label class="field">
            <span class="chart-caption">
                {part_name(part)}
                if length > 0 {
                    <span class={classes!("note", is_too_long.then_some("bad"))}>
                        {t!("note-length", used = length, most = MAX_PART_CHARS)}
                    </span>
                }
            </span>
            <textarea
                id={format!("part-{part}")}
                class="input"
                dir="auto"
                rows="2"
                placeholder={hint}
                required={part == Part::Decision && draft.length(Part::Goal) == 0}
                aria-invalid={(is_refused || is_too_long).then_some("true")}
                value={draft.parts.get(part).unwrap_or_default().to_owned()}
                oninput={draft.typed(move |draft, text| *draft.parts.get_mut(part) = Some(text))}
            />
        </label>
    }
}

#[derive(Properties, PartialEq)]
struct OvertakenProps {
    id: String,
    /// Gives the decision to revise in its place, or none if a new one is to be written.
    onchoose: Callback<Option<Rc<Decision>>>,
}

/// What became of a decision while it was being revised, and the way to keep what was typed.
#[component]
fn Overtaken(OvertakenProps { id, onchoose }: &OvertakenProps) -> Html {
    let history = use_remote(api::decision(id));
    ui::loaded(&history, ui::skeleton("rows", 1), |history| {
        let current = in_force(history).cloned().map(Rc::new);
        let (text, verb) = match &current {
            Some(it) => {
                (t!("decision-overtaken", text = it.parts.headline()), t!("decision-revise-that"))
            }
            None => (t!("decision-gone"), t!("decision-write-anew")),
        };
        html! {
            <div class="inline-error overtaken" role="alert">
                <p>{text}</p>
                <button type="button" class="button small" onclick={onchoose.reform(move |_| current.clone())}>
                    {verb}
                </button>
            </div>
        }
    })
}
