//! Adding, removing and restoring a project's technologies.

use std::collections::BTreeMap;

use hangar_api::projects::Project;
use hangar_api::stack::KnownTechnology;
use yew::prelude::*;

use super::draft::{Draft, Edit, editor};
use super::put;
use crate::i18n::t;
use crate::ui::{Icon, Select};

pub fn view(project: &Project, known: &[KnownTechnology], draft: &UseReducerHandle<Draft>) -> Html {
    let (edits, corrected) = (&draft.0.technologies, &project.corrections.technologies);
    let onedit = |id: &str| {
        let id = id.to_owned();
        editor(draft, move |patch, edit| put(&mut patch.technologies, id.clone(), edit))
    };
    let names: BTreeMap<_, _> = (known.iter().map(|one| (&one.id, &one.name)))
        .chain(project.technologies.iter().map(|one| (&one.id, &one.name)))
        .collect();
    let mut listed: Vec<_> = project.technologies.iter().map(|one| &one.id).collect();
    for id in corrected.keys().chain(edits.keys()) {
        if !listed.contains(&id) {
            listed.push(id);
        }
    }
    let chips = listed.iter().map(|id| {
        let name = names.get(id).unwrap_or(id);
        chip(name, corrected.get(*id).copied(), edits.get(*id).copied(), onedit(id))
    });
    let absent = known.iter().filter(|one| !listed.contains(&&one.id));
    let options: Vec<_> = [(String::new(), t!("technology-add"))]
        .into_iter()
        .chain(absent.map(|one| (one.id.clone(), one.name.clone())))
        .collect();
    let draft = draft.dispatcher();
    let onchange = move |id: String| {
        draft.dispatch(Box::new(move |patch| put(&mut patch.technologies, id, Some(Some(true)))));
    };
    html! {
        <div id="corrected-technologies" class="chips">
            {for chips}
            <Select class="chip" label={t!("technology-add")} {options} value="" {onchange} />
        </div>
    }
}

fn chip(
    name: &str,
    correction: Option<bool>,
    edit: Edit<bool>,
    onedit: Callback<Edit<bool>>,
) -> Html {
    let state = match edit.or(correction.map(Some)) {
        Some(Some(true)) => Some(t!("technology-added")),
        Some(Some(false)) => Some(t!("technology-removed")),
        Some(None) => Some(t!("field-resetting")),
        None => None,
    };
    let (icon, verb, next) = match (edit, correction) {
        (Some(_), _) => (Icon::Undo, t!("field-undo"), None),
        (None, Some(_)) => (Icon::Undo, t!("field-reset"), Some(None)),
        (None, None) => (Icon::Cross, t!("technology-remove"), Some(Some(false))),
    };
    let action = format!("{verb}: {name}");
    let is_removed = edit.unwrap_or(correction) == Some(false);
    html! {
        <button
            type="button"
            class="chip"
            title={action.clone()}
            aria-label={state.as_ref().map_or(action.clone(), |state| format!("{action} {state}"))}
            onclick={onedit.reform(move |_| next)}
        >
            <span class={is_removed.then_some("struck")}>{name}</span>
            if let Some(state) = &state {
                {" "}
                <small class={if edit.is_some() { "warn" } else { "good" }}>{state}</small>
            }
            {icon.view()}
        </button>
    }
}
