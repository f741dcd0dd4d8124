//! Videos of projects. The files stay on the machine that made them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::descriptions::WritingLanguage;

pub const MAX_BRIEF_CHARS: usize = 2000;
/// Of one piece of a file, on its way through the server.
pub const CHUNK_BYTES: u32 = 1 << 20;

words! {
    #[derive(Default)]
    pub enum VideoGoal {
        /// About 20 seconds. Of a project with no web page, it is `facts`.
        #[default]
        Promo,
        /// Shorter and quicker.
        Trailer,
        /// One page, at leisure.
        Spotlight,
        /// How to run it.
        Tutorial,
        /// Up to six pages.
        Sitetour,
        /// What its files and its history say. Nothing is started.
        Facts,
        /// Each that the project can have.
        All,
    }

    #[derive(Default)]
    pub enum VideoFormat {
        /// 9:16
        #[default]
        V,
        /// 16:9
        H,
        /// 1:1
        S,
    }

    #[derive(Default)]
    pub enum VideoUntil {
        /// Only the scripts.
        Plan,
        /// One cut of each, 720 pixels on its short side.
        #[default]
        Preview,
        /// Each language and format, 1,080 pixels on its short side.
        Final,
    }

    #[derive(Default)]
    pub enum VideoTheme {
        #[default]
        Dark,
        Light,
    }

    pub enum VideoStage {
        /// Reading the project.
        Scout,
        /// Installing and starting its copy.
        Serve,
        Tour,
        Plan,
        Narrate,
        Record,
        Render,
        #[serde(other)]
        Review,
    }
}

impl VideoFormat {
    pub fn ratio(self) -> &'static str {
        match self {
            Self::V => "9:16",
            Self::H => "16:9",
            Self::S => "1:1",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VideoOrder {
    pub goal: VideoGoal,
    /// Without it, a preview is `v`, and a final has all three.
    pub format: Option<VideoFormat>,
    /// English by default. A preview has only the first.
    pub langs: Vec<WritingLanguage>,
    pub until: VideoUntil,
    /// Film this address on the machine's loopback, and start nothing.
    pub url: Option<String>,
    pub theme: VideoTheme,
    /// For the model, if that writes the script.
    pub creative_brief: Option<String>,
    /// Have the model write again, even if nothing has changed.
    pub new_story: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VideoRequest {
    pub order: VideoOrder,
    /// By default, one that has the project and the app.
    pub machine: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Production {
    pub id: String,
    /// On its machine.
    pub folder: String,
    pub scripts: Vec<Script>,
    pub cuts: Vec<Cut>,
    /// What was skipped or done otherwise, and why, in English.
    pub notes: Vec<String>,
    /// How many scripts and spoken lines were paid for, from the family `app`.
    pub calls: u32,
}

impl Production {
    pub fn files(&self) -> impl Iterator<Item = &ProducedFile> {
        self.cuts.iter().flat_map(|cut| [&cut.video, &cut.poster, &cut.captions])
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Script {
    pub goal: VideoGoal,
    pub language: WritingLanguage,
    /// The model that wrote it, if one did.
    pub model: Option<String>,
    /// One for each scene.
    pub lines: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Cut {
    pub goal: VideoGoal,
    pub format: VideoFormat,
    pub language: WritingLanguage,
    pub width: u32,
    pub height: u32,
    pub seconds: f64,
    pub narrated: bool,
    pub video: ProducedFile,
    pub poster: ProducedFile,
    /// WebVTT.
    pub captions: ProducedFile,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProducedFile {
    pub name: String,
    pub bytes: u64,
}
