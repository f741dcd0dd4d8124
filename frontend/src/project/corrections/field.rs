//! One thing that can be corrected: its name, its state, and why it was refused.

use yew::prelude::*;

use super::draft::Edit;
use crate::api::ApiError;
use crate::i18n::t;
use crate::ui;

pub struct Field<'a, T> {
    /// As a refusal names it, such as `commands.test`. It is also the control's id.
    pub id: String,
    pub label: String,
    pub is_corrected: bool,
    pub edit: Edit<T>,
    pub onedit: Callback<Edit<T>>,
    /// The form's refusal, whichever field it is about.
    pub error: Option<&'a ApiError>,
}

impl<T: 'static> Field<'_, T> {
    fn own_error(&self) -> Option<&ApiError> {
        self.error.filter(|error| error.field() == Some(self.id.as_str()))
    }

    pub fn view(&self, control: Html) -> Html {
        let (tone, state) = match &self.edit {
            Some(Some(_)) => (Some("warn"), t!("field-changed")),
            Some(None) => (Some("warn"), t!("field-resetting")),
            None if self.is_corrected => (Some("good"), t!("field-corrected")),
            None => (None, t!("field-scanned")),
        };
        let is_edited = self.edit.is_some();
        let verb = if is_edited { t!("field-undo") } else { t!("field-reset") };
        html! {
            <div class="correction" data-field={self.id.clone()}>
                <div class="named">
                    <label for={self.id.clone()}>{&self.label}</label>
                    {ui::tag(tone, state)}
                    if is_edited || self.is_corrected {
                        <button
                            type="button"
                            class="text-button"
                            aria-label={format!("{verb}: {}", self.label)}
                            onclick={self.onedit.reform(move |_| (!is_edited).then_some(None))}
                        >
                            {verb.clone()}
                        </button>
                    }
                </div>
                {control}
                <div id={format!("{}-error", self.id)}>{ui::inline_error(self.own_error())}</div>
            </div>
        }
    }
}

#[derive(PartialEq)]
pub enum Text {
    Line,
    Paragraph,
    Command,
}

impl Field<'_, String> {
    /// `shown` is what the project says now: typing it back is no change.
    pub fn text(&self, kind: Text, shown: &str, hint: String) -> Html {
        let value = self.edit.clone().map_or_else(|| shown.to_owned(), Option::unwrap_or_default);
        let placeholder = if self.edit == Some(None) { t!("field-resetting-hint") } else { hint };
        let shown = shown.to_owned();
        let oninput = self.onedit.reform(move |event: InputEvent| {
            let text = ui::typed_text(event);
            (text != shown).then_some(Some(text))
        });
        let (is_paragraph, is_command) = (kind == Text::Paragraph, kind == Text::Command);
        self.view(html! {
            <@{if is_paragraph { "textarea" } else { "input" }}
                id={self.id.clone()}
                class={classes!("input", is_command.then_some("code"))}
                dir="auto"
                autocomplete="off"
                autocapitalize={(!is_paragraph).then_some("none")}
                spellcheck={is_paragraph.to_string()}
                aria-invalid={self.own_error().map(|_| "true")}
                aria-describedby={format!("{}-error", self.id)}
                {placeholder}
                {value}
                {oninput}
            />
        })
    }
}
