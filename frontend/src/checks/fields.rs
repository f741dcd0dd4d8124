//! The fields in which an expectation is written.

use hangar_api::dependencies::Ecosystem;
use strum::VariantArray;
use yew::prelude::*;

use super::draft::{Edit, Expected, Kind, USUAL_MANIFEST};
use super::trial::Trial;
use crate::api::ApiError;
use crate::i18n::t;
use crate::packages::labels::ecosystem_name;
use crate::ui;

#[derive(Properties, PartialEq)]
pub struct FieldsProps {
    /// Starts the id of each field.
    pub id: AttrValue,
    /// The slug of the project in which it is tried.
    pub project: AttrValue,
    pub draft: Expected,
    /// The last refusal, if it is about this expectation.
    pub error: Option<ApiError>,
    pub onedit: Callback<Edit>,
}

/// One text of the draft, under the name that the server has for it.
struct Text {
    name: &'static str,
    of: fn(&mut Expected) -> &mut String,
}

const PATH: Text = Text { name: "path", of: |draft| &mut draft.path };
const HASH: Text = Text { name: "sha256", of: |draft| &mut draft.sha256 };
const TEXT: Text = Text { name: "text", of: |draft| &mut draft.text };
const NAME: Text = Text { name: "name", of: |draft| &mut draft.name };
const DEFINITION: Text = Text { name: "definition", of: |draft| &mut draft.definition };
const VERSION: Text = Text { name: "version", of: |draft| &mut draft.version };
const KEYS: Text = Text { name: "keys", of: |draft| &mut draft.keys };
const VALUE: Text = Text { name: "value", of: |draft| &mut draft.value };

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Required,
    Optional,
    Lines,
}

fn kind_name(kind: Kind) -> String {
    match kind {
        Kind::PathExists => t!("check-kind-path"),
        Kind::FileHash => t!("check-kind-hash"),
        Kind::TextPresent => t!("check-kind-text"),
        Kind::TextAbsent => t!("check-kind-no-text"),
        Kind::ManifestScript => t!("check-kind-script"),
        Kind::DirectDependency => t!("check-kind-dependency"),
        Kind::StructuredKey => t!("check-kind-key"),
    }
}

impl FieldsProps {
    fn edit<V: 'static>(&self, set: impl Fn(&mut Expected, V) + Copy + 'static) -> Callback<V> {
        self.onedit.reform(move |value| -> Edit { Box::new(move |draft| set(draft, value)) })
    }

    fn field(&self, Text { name, of }: Text, shape: Shape, label: String, example: &str) -> Html {
        let id = format!("{}-{name}", self.id);
        let fault = self.error.as_ref().and_then(ApiError::field);
        let is_refused = fault.and_then(|field| field.rsplit('.').next()) == Some(name);
        let (invalid, value) = (is_refused.then_some("true"), of(&mut self.draft.clone()).clone());
        let oninput = self.edit(move |draft, text| *of(draft) = text).reform(ui::typed_text);
        let placeholder = example.to_owned();
        html! {
            <label key={name} class="field">
                {label}
                if shape == Shape::Lines {
                    <textarea
                        {id}
                        class="input literal"
                        rows="2"
                        required=true
                        autocapitalize="none"
                        spellcheck="false"
                        aria-invalid={invalid}
                        {placeholder}
                        {value}
                        {oninput}
                    />
                } else {
                    <input
                        {id}
                        class="input literal"
                        required={shape == Shape::Required}
                        autocomplete="off"
                        autocapitalize="none"
                        spellcheck="false"
                        aria-invalid={invalid}
                        {placeholder}
                        {value}
                        {oninput}
                    />
                }
            </label>
        }
    }

    fn presence(&self) -> Html {
        let choices =
            [(false, "present", t!("check-present")), (true, "absent", t!("check-absent"))];
        let choices = choices.map(|(is_absent, word, name)| {
            let choose = self.edit(|draft, is_absent| draft.is_absent = is_absent);
            let (id, is_on) = (format!("{}-{word}", self.id), self.draft.is_absent == is_absent);
            ui::segment(id, name.into(), is_on, move || choose.emit(is_absent))
        });
        html! {
            <div key="presence" class="segmented full" role="group" aria-label={t!("check-presence")}>
                {for choices}
            </div>
        }
    }

    fn ecosystem(&self) -> Html {
        let options = Ecosystem::VARIANTS.iter().map(|it| (*it, ecosystem_name(*it).to_owned()));
        let (id, chosen) = (format!("{}-ecosystem", self.id), self.draft.ecosystem());
        let choose = self.edit(|draft, ecosystem| draft.ecosystem = Some(ecosystem));
        ui::menu_field(id, t!("check-ecosystem"), options, chosen, choose)
    }

    fn of_kind(&self) -> Vec<Html> {
        use Shape::{Lines, Optional, Required};
        let file = |example| self.field(PATH, Required, t!("check-file"), example);
        match self.draft.kind {
            Kind::PathExists => vec![
                self.field(PATH, Required, t!("check-path"), "scripts/deploy.sh"),
                self.presence(),
            ],
            Kind::FileHash => vec![
                file("db/schema.sql"),
                self.field(HASH, Required, t!("check-hash"), &t!("check-hash-hint")),
            ],
            Kind::TextPresent | Kind::TextAbsent => {
                vec![file("src/config.ts"), self.field(TEXT, Lines, t!("check-text"), "")]
            }
            Kind::ManifestScript => vec![
                self.field(PATH, Optional, t!("check-manifest"), USUAL_MANIFEST),
                self.field(NAME, Required, t!("check-script"), "test"),
                self.field(DEFINITION, Optional, t!("check-definition"), "vitest run"),
            ],
            Kind::DirectDependency => vec![
                self.ecosystem(),
                self.field(NAME, Required, t!("check-package"), "react"),
                self.field(VERSION, Optional, t!("check-version"), "19"),
                self.presence(),
            ],
            Kind::StructuredKey => vec![
                file("tsconfig.json"),
                self.field(KEYS, Lines, t!("check-keys"), "compilerOptions\nstrict"),
                self.field(VALUE, Optional, t!("check-value"), "true"),
            ],
        }
    }
}

#[component]
pub fn ExpectationFields(props: &FieldsProps) -> Html {
    let kinds = Kind::VARIANTS.iter().map(|kind| (*kind, kind_name(*kind)));
    let choose = props.edit(|draft, kind| draft.kind = kind);
    html! {
        <div class="stack expectation">
            {ui::menu_field(format!("{}-kind", props.id), t!("check-kind"), kinds, props.draft.kind, choose)}
            <div class="stack">{for props.of_kind()}</div>
            <Trial
                project={&props.project}
                expect={props.draft.expectation()}
                onhash={props.edit(|draft, hash| draft.sha256 = hash)}
            />
        </div>
    }
}
