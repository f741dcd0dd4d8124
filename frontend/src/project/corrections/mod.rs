//! The Corrections tab: the operator's word over the scanner's.

mod draft;
mod field;
mod icon;
mod technologies;

use std::collections::BTreeMap;

use hangar_api::corrections::CorrectionPatch;
use hangar_api::origin::OriginKind;
use hangar_api::projects::Project;
use hangar_api::runbook::Purpose;
use strum::VariantArray;
use yew::prelude::*;

use self::draft::{Draft, editor};
use self::field::{Field, Text};
use self::icon::IconPicker;
use super::runbook::purpose_name;
use super::{TabProps, origin};
use crate::api::{self, ApiError, use_action, use_remote};
use crate::i18n::t;
use crate::ui::{self, Select};

#[component]
pub fn Corrections(TabProps { project }: &TabProps) -> Html {
    let draft = use_reducer(Draft::default);
    let known = use_remote(api::technologies());
    let save = use_action::<()>();
    let is_changed = draft.0 != CorrectionPatch::default();
    let error = save.error().filter(|_| is_changed);
    use_effect_with(error.and_then(ApiError::field).map(str::to_owned), |refused| {
        refused.as_deref().into_iter().for_each(ui::focus);
    });
    let onsubmit = {
        let (slug, draft, save) = (project.slug.clone(), draft.clone(), save.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            if !is_changed {
                return;
            }
            let (slug, sent, draft) = (slug.clone(), draft.0.clone(), draft.dispatcher());
            save.run(async move {
                api::correct(&slug, &sent).await?;
                draft.dispatch(Box::new(move |patch| {
                    // What was typed in the meantime is still to be saved.
                    if *patch == sent {
                        *patch = CorrectionPatch::default();
                    }
                }));
                Ok(())
            });
        }
    };
    let form = Form { project, draft: &draft, error };
    let technologies = ui::loaded(&known, ui::skeleton("rows", 1), |known| {
        technologies::view(project, &known.items, &draft)
    });
    let has_own_field = |field: &str| {
        ["name", "description", "icon"].contains(&field) || field.starts_with("commands.")
    };
    let status = match error {
        Some(error) if error.field().is_some_and(has_own_field) => t!("corrections-refused"),
        _ if is_changed => t!("corrections-unsaved"),
        _ if save.outcome().is_some() => t!("corrections-saved"),
        _ => t!("corrections-about"),
    };
    html! {
        <form id="corrections" class="stack" {onsubmit}>
            <div class="two-columns even">
                <div class="stack">{ui::card(t!("corrections-identity"), form.identity())}</div>
                <div class="stack">
                    {ui::card(t!("corrections-technologies"), technologies)}
                    {ui::card(t!("corrections-commands"), form.commands())}
                </div>
            </div>
            <div class={classes!("card", "save-bar", is_changed.then_some("pending"))}>
                <div class="grow">
                    <p role="status">{status}</p>
                    {ui::inline_error(error.filter(|error| !error.field().is_some_and(has_own_field)))}
                </div>
                <button
                    id="save"
                    class="button primary"
                    aria-disabled={(!is_changed).to_string()}
                    aria-busy={save.is_running().to_string()}
                >
                    {t!("save")}
                </button>
            </div>
        </form>
    }
}

fn put<K: Ord, V>(edits: &mut BTreeMap<K, V>, key: K, edit: Option<V>) {
    match edit {
        Some(edit) => edits.insert(key, edit),
        None => edits.remove(&key),
    };
}

struct Form<'a> {
    project: &'a Project,
    draft: &'a UseReducerHandle<Draft>,
    error: Option<&'a ApiError>,
}

impl Form<'_> {
    fn identity(&self) -> Html {
        let Self { project, draft, error } = *self;
        let name = Field {
            id: "name".into(),
            label: t!("field-name"),
            is_corrected: project.corrections.name.is_some(),
            edit: draft.0.name.clone(),
            onedit: editor(draft, |patch, edit| patch.name = edit),
            error,
        };
        let description = Field {
            id: "description".into(),
            label: t!("field-description"),
            is_corrected: project.corrections.description.is_some(),
            edit: draft.0.description.clone(),
            onedit: editor(draft, |patch, edit| patch.description = edit),
            error,
        };
        let icon = Field {
            id: "icon".into(),
            label: t!("field-icon"),
            is_corrected: project.corrections.icon.is_some(),
            edit: draft.0.icon.clone(),
            onedit: editor(draft, |patch, edit| patch.icon = edit),
            error,
        };
        let described = project.description.as_deref().unwrap_or_default();
        html! {
            <>
                {name.text(Text::Line, &project.name, String::new())}
                {description.text(Text::Paragraph, described, t!("no-description"))}
                {icon.view(html! {
                    <IconPicker
                        name={project.name.clone()}
                        icon={project.icon.clone()}
                        edit={icon.edit.clone()}
                        onedit={icon.onedit.clone()}
                    />
                })}
                {self.origin()}
            </>
        }
    }

    fn origin(&self) -> Html {
        let field = Field {
            id: "origin".into(),
            label: t!("origin-title"),
            is_corrected: self.project.corrections.origin.is_some(),
            edit: self.draft.0.origin,
            onedit: editor(self.draft, |patch, edit| patch.origin = edit),
            error: None,
        };
        let shown = self.project.origin.kind;
        let chosen = field.edit.unwrap_or(Some(shown));
        let kinds = OriginKind::VARIANTS.iter();
        let options: Vec<_> = (kinds.map(|kind| (kind.to_string(), origin::kind_name(*kind))))
            .chain(chosen.is_none().then(|| (String::new(), t!("field-resetting-hint"))))
            .collect();
        let value = chosen.map(|kind| kind.to_string()).unwrap_or_default();
        let onchange = (field.onedit).reform(move |value: String| {
            Some(value.parse().ok()).filter(|kind| *kind != Some(shown))
        });
        field.view(html! {
            <Select
                id="origin"
                class="input"
                label={t!("origin-title")}
                {options}
                {value}
                {onchange}
            />
        })
    }

    fn commands(&self) -> Html {
        let fields = Purpose::VARIANTS.iter().map(|&purpose| {
            let field = Field {
                id: format!("commands.{purpose}"),
                label: purpose_name(purpose),
                is_corrected: self.project.corrections.commands.contains_key(&purpose),
                edit: self.draft.0.commands.get(&purpose).cloned(),
                onedit: editor(self.draft, move |patch, edit| {
                    put(&mut patch.commands, purpose, edit)
                }),
                error: self.error,
            };
            // A correction runs at the project's top, so a command from a folder is only a hint.
            match self.project.runbook.commands.iter().find(|found| found.purpose == purpose) {
                Some(found) if !found.folder.is_empty() => {
                    let hint = t!("command-in", command = &found.command, folder = &found.folder);
                    field.text(Text::Command, "", hint)
                }
                found => {
                    let shown = found.map_or("", |found| &found.command);
                    field.text(Text::Command, shown, t!("command-none"))
                }
            }
        });
        html! { <>{for fields}{ui::note(t!("corrections-commands-note"))}</> }
    }
}
