//! The tools that an app offers over MCP. Each answers with structured content.
//!
//! An app holds no key and calls no provider. It ends a call with what it needs, and is resumed with that.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hangar_api::descriptions::WritingLanguage;
use hangar_api::videos::{Production, VideoOrder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const PROTOCOL: u32 = 1;
/// Answers with a [`Probe`].
pub const PROBE: &str = "probe";
/// Takes a [`Commission`], and answers with a [`Step`]. A progress notice's message names the stage.
pub const PRODUCE: &str = "produce";
/// Takes a [`Help`], and answers with a [`Step`].
pub const RESUME: &str = "resume";

#[derive(Debug, Serialize, Deserialize)]
pub struct Probe {
    pub protocol: u32,
    /// The version of each requirement, or null if none of use is there.
    pub found: BTreeMap<String, Option<String>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Commission {
    pub order: VideoOrder,
    /// Only to be read.
    pub project: PathBuf,
    /// Deleted after the job. The files that the result names are taken from it.
    pub scratch: PathBuf,
    pub may_write: bool,
    pub may_speak: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    Write { instructions: String, material: String },
    Speak { language: WritingLanguage, lines: Vec<String> },
    Done { production: Production },
    Failed { error: String, hint: String },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "help", rename_all = "snake_case")]
pub enum Help {
    Written {
        model: String,
        answer: Value,
    },
    /// A WAV file for each line.
    Spoken {
        files: Vec<PathBuf>,
    },
    Refused {
        cause: String,
    },
}
