use std::path::PathBuf;

use crate::settings;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Settings(#[from] settings::Error),
    #[error("hangar cannot find itself: {0}")]
    Lost(std::io::Error),
    #[error("`{}` is in a temporary folder, so a hook would soon lose it", .0.display())]
    Temporary(PathBuf),
    #[error("`{}` cannot be named in a hook, since it {fault}", .path.display())]
    Unnameable { path: PathBuf, fault: &'static str },
    #[error("`{command}` does not work as a hook: {cause}")]
    Unproven { command: String, cause: String },
    #[error("`{}` is not Hangar's, and is left as it is", .file.display())]
    Foreign { file: PathBuf, step: String },
    #[error("git finds no repository at `{}`: {cause}", .folder.display())]
    NoRepository { folder: PathBuf, cause: String },
    #[error("`core.hooksPath` is `{}`, which is not a folder, so git runs no hook", .0.display())]
    NoHooksFolder(PathBuf),
}

impl Error {
    pub fn hint(&self) -> String {
        match self {
            Self::Settings(settings::Error::File { fault, .. }) => fault.step().into(),
            Self::Settings(other) => other.hint(),
            Self::Lost(_) => "Start it again from where it is installed".into(),
            Self::Temporary(_) => {
                "Move it to a lasting place, such as ~/.local/bin, and run it from there".into()
            }
            Self::Unnameable { .. } => "Move it to a folder with a plainer name".into(),
            Self::Unproven { .. } => "Install Hangar as a program that starts without PATH".into(),
            Self::Foreign { step, .. } => step.clone(),
            Self::NoRepository { .. } => "Name a repository's folder, with git on PATH".into(),
            Self::NoHooksFolder(_) => "Unset it, or name a folder".into(),
        }
    }

    pub fn with_hint(&self) -> String {
        format!("{self}. {}", self.hint())
    }
}
