use std::io;
use std::path::PathBuf;

use crate::Program;

const BY_HAND: &str = "`hangar connect --print CLIENT` shows the entry, to add by hand";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("This account has no home folder")]
    NoHome,
    #[error("{} has no settings for a single project", .0.name())]
    NoProjectSettings(Program),
    #[error("{} cannot be given an address in its settings file", .0.name())]
    NoHttp(Program),
    #[error("{} has no deny rules", .0.name())]
    NoDenyRules(Program),
    #[error("Codex keeps a file from its commands only under a permission profile, and `{}` names none that Hangar can add to", .0.display())]
    NoProfile(PathBuf),
    #[error("`{}` {fault}", .file.display())]
    File { file: PathBuf, fault: Fault },
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("is not a file")]
    NotAFile,
    #[error("is not UTF-8 text")]
    NotUtf8,
    #[error("is not valid {format}: {cause}")]
    Invalid { format: &'static str, cause: String },
    #[error("has {place} as something other than {expected}")]
    Shape { place: String, expected: &'static str },
    #[error("cannot be changed without disturbing its other settings")]
    Entangled,
    #[error("is read-only")]
    ReadOnly,
    #[error("cannot be written: {0}")]
    Unwritable(io::Error),
    #[error("was changed by another program just now")]
    Moving,
}

impl Error {
    pub fn hint(&self) -> String {
        match self {
            Self::NoHome => "Set HOME".into(),
            Self::NoProjectSettings(_) => {
                "Leave out --project. `--only PROJECT` limits the key instead".into()
            }
            Self::NoHttp(_) => "Leave out --http".into(),
            Self::NoDenyRules(_) => {
                "Leave out --protect, and give it no tool that reads your home folder".into()
            }
            Self::NoProfile(_) => "Put `default_permissions = \":workspace\"` or `\":read-only\"` \
                 on its first line, in place of any `sandbox_mode`, then run `hangar connect \
                 --protect codex`"
                .into(),
            Self::File { fault, .. } => format!("{}. {BY_HAND}", fault.step()),
        }
    }
}

impl Fault {
    pub(crate) fn step(&self) -> &'static str {
        match self {
            Self::Unreadable(_) | Self::Unwritable(_) | Self::ReadOnly => {
                "Check its permissions, its folder's and the free space, and run this again"
            }
            Self::NotAFile => "Move it away, and run this again",
            Self::NotUtf8 => "Save it as UTF-8, and run this again",
            Self::Invalid { .. } | Self::Shape { .. } => "Correct it, and run this again",
            Self::Entangled => "Look for a name that stands twice, or a table that is split up",
            Self::Moving => "Close the agent, and run this again",
        }
    }
}
