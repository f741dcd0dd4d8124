//! The part of a form in which conditions are put together.

use hangar_api::checks::Check;
use hangar_api::predicates::{Predicate, Predicates};
use strum::VariantArray;
use yew::prelude::*;

use super::tree::{Change, Edit, Kind, Place, Side};
use super::{leaf, sentence};
use crate::api::{ApiError, use_checks};
use crate::i18n::t;
use crate::ui::{self, Icon};

#[derive(Properties, PartialEq)]
pub struct EditorProps {
    pub predicates: Predicates,
    /// The id of the note or decision, once it has one.
    pub unit: Option<String>,
    /// The slug that a new condition on the project starts with.
    pub project: String,
    /// The form's last refusal.
    pub error: Option<ApiError>,
    pub onedit: Callback<Edit>,
}

#[component]
pub fn PredicateEditor(props: &EditorProps) -> Html {
    let checks = use_checks(props.unit.clone());
    let starts_open = *use_state(|| !props.predicates.is_empty());
    // The button that adds or removes a condition may go, so the focus is sent somewhere else.
    let focus_next = use_mut_ref(|| None::<String>);
    use_effect({
        let focus_next = focus_next.clone();
        move || focus_next.take().iter().for_each(|id| ui::focus(id))
    });
    let editor = Editor {
        props,
        checks: checks.ready().map_or(&[], |list| &list.items),
        focus: Callback::from(move |id| *focus_next.borrow_mut() = Some(id)),
    };
    html! {
        <details class="fold predicate-editor" open={starts_open}>
            <summary>{t!("predicates-title")}</summary>
            <div class="stack">
                {ui::note(t!("predicates-about"))}
                {editor.side(Side::Applies, t!("applies-when"), props.predicates.applies_when.as_ref())}
                {editor.side(Side::Except, t!("except-when"), props.predicates.except_when.as_ref())}
            </div>
        </details>
    }
}

fn kind_name(kind: Kind) -> String {
    match kind {
        Kind::Path => t!("condition-path"),
        Kind::Operation => t!("condition-operation"),
        Kind::Environment => t!("condition-environment"),
        Kind::Task => t!("condition-task"),
        Kind::Project => t!("condition-project"),
        Kind::Check => t!("condition-check"),
        Kind::All => t!("condition-all"),
        Kind::Any => t!("condition-any"),
        Kind::Not => t!("condition-not"),
    }
}

struct Editor<'a> {
    props: &'a EditorProps,
    checks: &'a [Check],
    focus: Callback<String>,
}

impl Editor<'_> {
    fn side(&self, side: Side, name: String, root: Option<&Predicate>) -> Html {
        let place = Place { side, trail: Vec::new() };
        let fault = self.props.error.as_ref().and_then(ApiError::field);
        let is_refused = fault.is_some_and(|field| field.contains(&format!("{side}_when")));
        html! {
            <fieldset class={classes!("conditions", side.to_string(), is_refused.then_some("refused"))}>
                <legend>{name}</legend>
                if let Some(root) = root {
                    {self.node(root, &place)}
                }
                if !matches!(root, Some(Predicate::All(_) | Predicate::Any(_))) {
                    {self.add(&place, if root.is_some() { place.child(1) } else { place.clone() })}
                }
            </fieldset>
        }
    }

    fn press(&self, edit: Edit, then_focus: String) -> Callback<MouseEvent> {
        let (onedit, focus) = (self.props.onedit.clone(), self.focus.clone());
        Callback::from(move |_| {
            focus.emit(then_focus.clone());
            onedit.emit(edit.clone());
        })
    }

    fn add(&self, place: &Place, added: Place) -> Html {
        let edit = Edit(place.clone(), Change::Add);
        if !edit.fits(&self.props.predicates) {
            return ui::note(t!("condition-no-room"));
        }
        let onclick = self.press(edit, format!("{}-kind", added.id()));
        html! {
            <button type="button" id={format!("{}-add", place.id())} class="button small" {onclick}>
                {Icon::Plus.view()}{t!("condition-add")}
            </button>
        }
    }

    fn kinds(&self, node: &Predicate, place: &Place) -> Html {
        let (old, project) = (node.clone(), self.props.project.clone());
        let (place, check) = (place.clone(), self.checks.first().map(|check| check.number));
        let id = format!("{}-kind", place.id());
        let turn_into = move |kind: Kind| {
            let new = kind.in_place_of(&old, &project, check.unwrap_or_default());
            Edit(place.clone(), Change::Set(new))
        };
        let is_offered = |kind: &Kind| {
            let has_subject = *kind != Kind::Check || check.is_some();
            *kind == Kind::of(node)
                || (has_subject && turn_into(*kind).fits(&self.props.predicates))
        };
        let kinds = Kind::VARIANTS.iter().copied().filter(is_offered);
        let kinds: Vec<_> = kinds.map(|kind| (kind, kind_name(kind))).collect();
        let onchange = self.props.onedit.reform(turn_into);
        ui::menu(id, t!("condition-kind"), kinds, Kind::of(node), onchange)
    }

    fn node(&self, node: &Predicate, place: &Place) -> Html {
        let set = {
            let place = place.clone();
            self.props.onedit.reform(move |leaf| Edit(place.clone(), Change::Set(leaf)))
        };
        let remove = self.press(Edit(place.clone(), Change::Remove), format!("{}-add", place.side));
        let members = node.children().iter().enumerate();
        html! {
            <div class={classes!("condition", node.is_leaf().then_some("leaf"))}>
                {self.kinds(node, place)}
                {leaf::value(node, format!("{}-value", place.id()), kind_name(Kind::of(node)), self.checks, set)}
                <button
                    type="button"
                    id={format!("{}-remove", place.id())}
                    class="icon-button"
                    aria-label={t!("condition-remove", condition = sentence(node))}
                    onclick={remove}
                >
                    {Icon::Cross.view()}
                </button>
                if !node.is_leaf() {
                    <div class="members" role="group" aria-label={kind_name(Kind::of(node))}>
                        {for members.map(|(index, member)| self.node(member, &place.child(index)))}
                        if Kind::of(node) != Kind::Not {
                            {self.add(place, place.child(node.children().len()))}
                        }
                    </div>
                }
            </div>
        }
    }
}
