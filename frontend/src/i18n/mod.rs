//! The app's words. Every sentence is a Fluent message in `locales/`, reached through [`t!`].

#[cfg(test)]
mod completeness;
pub mod format;
mod language;

use std::cell::RefCell;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};
use gloo::utils::document_element;

pub use self::language::{Language, on_language_change};

/// A message in the current language: `t!("commits", count = 3)`.
///
/// The id must be a literal, so that a test can check it and its variables.
macro_rules! t {
    ($id:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::i18n::translate($id, &[$((stringify!($name), $value.into())),*])
    };
}
pub(crate) use t;

thread_local! {
    static MESSAGES: RefCell<FluentBundle<FluentResource>> = RefCell::default();
}

/// Makes `language` the one that messages, numbers and dates are written in.
pub fn activate(language: Language) {
    let mut bundle = FluentBundle::new(language.code().parse().into_iter().collect());
    // A test proves that the sources parse.
    let source = FluentResource::try_new(language.messages().into());
    bundle.add_resource_overriding(source.unwrap_or_else(|(partial, _)| partial));
    bundle.set_use_isolating(false);
    bundle.set_formatter(Some(|value, _| match value {
        FluentValue::Number(number) => Some(format::number(number.value)),
        _ => None,
    }));
    MESSAGES.set(bundle);
    format::use_locale(&language.locale());
    let _ = document_element().set_attribute("lang", language.code());
}

/// A name written right to left must not reorder the sentence around it. Fluent's own isolation
/// would put invisible marks around every number and plain word too.
fn isolated<'a>(value: &FluentValue<'a>) -> FluentValue<'a> {
    match value {
        FluentValue::String(text) if !text.is_ascii() => format!("\u{2068}{text}\u{2069}").into(),
        other => other.clone(),
    }
}

pub fn translate(id: &str, variables: &[(&str, FluentValue)]) -> String {
    let variables: FluentArgs =
        variables.iter().map(|(name, value)| (*name, isolated(value))).collect();
    MESSAGES.with_borrow(|bundle| match bundle.get_message(id).and_then(|found| found.value()) {
        Some(pattern) => bundle.format_pattern(pattern, Some(&variables), &mut Vec::new()).into(),
        None => id.to_owned(),
    })
}
