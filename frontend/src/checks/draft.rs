//! An expectation while it is being written.

use hangar_api::checks::Expectation;
use hangar_api::dependencies::Ecosystem;
use strum::{Display, EnumString, VariantArray};

use crate::ui::filled;

#[derive(Debug, Clone, Copy, Default, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    #[default]
    PathExists,
    FileHash,
    TextPresent,
    TextAbsent,
    ManifestScript,
    DirectDependency,
    StructuredKey,
}

/// Every kind's fields, so that choosing another kind loses nothing that was typed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Expected {
    pub kind: Kind,
    pub path: String,
    pub is_absent: bool,
    pub sha256: String,
    pub text: String,
    pub name: String,
    pub definition: String,
    pub ecosystem: Option<Ecosystem>,
    pub version: String,
    /// One on each line, since a key may hold a dot.
    pub keys: String,
    pub value: String,
}

pub type Edit = Box<dyn FnOnce(&mut Expected)>;

pub const USUAL_MANIFEST: &str = "package.json";

impl Expected {
    pub fn of(expect: &Expectation) -> Self {
        let mut draft = Self { path: expect.path().unwrap_or_default().into(), ..Self::default() };
        draft.kind = match expect.clone() {
            Expectation::PathExists { expected, .. } => {
                draft.is_absent = !expected;
                Kind::PathExists
            }
            Expectation::FileHash { sha256, .. } => {
                draft.sha256 = sha256;
                Kind::FileHash
            }
            Expectation::TextPresent { text, .. } => {
                draft.text = text;
                Kind::TextPresent
            }
            Expectation::TextAbsent { text, .. } => {
                draft.text = text;
                Kind::TextAbsent
            }
            Expectation::ManifestScript { name, definition, .. } => {
                (draft.name, draft.definition) = (name, definition.unwrap_or_default());
                Kind::ManifestScript
            }
            Expectation::DirectDependency { ecosystem, name, version, expected } => {
                (draft.ecosystem, draft.is_absent) = (Some(ecosystem), !expected);
                (draft.name, draft.version) = (name, version.unwrap_or_default());
                Kind::DirectDependency
            }
            Expectation::StructuredKey { keys, value, .. } => {
                (draft.keys, draft.value) = (keys.join("\n"), value.unwrap_or_default());
                Kind::StructuredKey
            }
            Expectation::Other => Kind::default(),
        };
        draft
    }

    pub fn ecosystem(&self) -> Ecosystem {
        self.ecosystem.unwrap_or(Ecosystem::Npm)
    }

    pub fn expectation(&self) -> Expectation {
        let (path, name) = (self.path.trim().to_owned(), self.name.trim().to_owned());
        let (text, expected) = (self.text.clone(), !self.is_absent);
        match self.kind {
            Kind::PathExists => Expectation::PathExists { path, expected },
            Kind::FileHash => Expectation::FileHash { path, sha256: self.sha256.trim().into() },
            Kind::TextPresent => Expectation::TextPresent { path, text },
            Kind::TextAbsent => Expectation::TextAbsent { path, text },
            Kind::ManifestScript => Expectation::ManifestScript {
                path: filled(&path).unwrap_or_else(|| USUAL_MANIFEST.into()),
                name,
                definition: filled(&self.definition),
            },
            Kind::DirectDependency => Expectation::DirectDependency {
                ecosystem: self.ecosystem(),
                name,
                version: filled(&self.version),
                expected,
            },
            Kind::StructuredKey => Expectation::StructuredKey {
                path,
                keys: self.keys.lines().filter_map(filled).collect(),
                value: filled(&self.value),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_kind_comes_out_of_the_form_as_it_went_in() {
        let expectations = json!([
            { "kind": "path_exists", "path": ".env", "expected": false },
            { "kind": "file_hash", "path": "a", "sha256": "00ff" },
            { "kind": "text_present", "path": "a", "text": "  two\nlines " },
            { "kind": "text_absent", "path": "a", "text": "TODO" },
            { "kind": "manifest_script", "path": "justfile", "name": "dev", "definition": "vite" },
            { "kind": "direct_dependency", "ecosystem": "cargo", "name": "yew", "version": "0.23" },
            { "kind": "structured_key", "path": "a.json", "keys": ["editor.tabs", "0"] },
        ]);
        for expect in serde_json::from_value::<Vec<Expectation>>(expectations).unwrap() {
            assert_eq!(Expected::of(&expect).expectation(), expect);
        }
    }
}
