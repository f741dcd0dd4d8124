//! How to pick a project up again. Nothing in it is guessed.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Runbook {
    /// By folder, the project's top first, and then by purpose.
    pub commands: Vec<RunCommand>,
    pub runtimes: Vec<Runtime>,
    /// One for each folder with an example file.
    pub environments: Vec<Environment>,
}

words! {
    pub enum Purpose {
        Install,
        Start,
        Test,
        Build,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RunCommand {
    pub purpose: Purpose,
    /// Such as `pnpm run dev`.
    pub command: String,
    /// Where to run it, relative to the project; empty at its top.
    #[serde(default)]
    pub folder: String,
    /// The file that calls for it; null if the owner wrote it.
    pub source: Option<String>,
    /// The command for that machine's shell, after a quoted `cd`.
    #[serde(default)]
    pub line: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Runtime {
    /// Such as `Node.js`.
    pub name: String,
    /// As the file gives it, such as `>=22`.
    pub version: String,
    pub source: String,
}

/// The variables that an example file names, against the real file. Values are never kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Environment {
    /// Such as `.env.example`.
    pub example_file: String,
    /// Such as `.env`; null if there is none, and then every variable is missing.
    pub file: Option<String>,
    /// How many variables the example names.
    pub expected: u32,
    /// Null if `file` could not be read.
    pub missing: Option<Vec<String>>,
}
