//! What a model says that a project is. It never takes the place of the project's own words.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

words! {
    #[derive(Default)]
    pub enum WritingLanguage {
        #[default]
        En,
        Es,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ModelDescription {
    pub language: WritingLanguage,
    pub text: String,
    pub model: String,
    pub written_at: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DescriptionRequest {
    pub language: WritingLanguage,
    /// Calls the model even if nothing that it would read has changed.
    pub force: bool,
    /// The one whose model writes it. By default, one that is online and has the project.
    pub machine: Option<String>,
}

/// What the catalog gives a worker that is to describe a project.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Dossier {
    /// A line to a fact.
    pub facts: String,
    /// The hash of the prompt that the stored description answers.
    pub answered: Option<String>,
}

/// From that worker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewDescription {
    pub text: String,
    pub model: String,
    pub input_hash: String,
}
