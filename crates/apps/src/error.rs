use hangar_api::jobs::JobFailureCode;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("No app has the id `{0}`")]
    Unknown(String),
    #[error("The app is not ready on this machine")]
    NotReady { next_step: String },
    #[error("The app is at work")]
    Busy,
    #[error("There is no earlier version to go back to")]
    NoPrevious,
    #[error("No voice has been chosen")]
    NoVoice,
    #[error("The archive's SHA-256 is {0}, which is not the one that was given")]
    Checksum(String),
    #[error("The archive was refused: {0}")]
    Archive(String),
    #[error("The app's manifest was refused: {0}")]
    Manifest(String),
    #[error("The app did not answer as it must: {0}")]
    Child(String),
    /// In the app's own words.
    #[error("{error}")]
    Failed { error: String, hint: String },
    #[error("That file is no longer on its machine")]
    Gone,
    #[error(transparent)]
    Home(#[from] hangar_local::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    pub fn hint(&self) -> String {
        match self {
            Self::NotReady { next_step: hint } | Self::Failed { hint, .. } => hint,
            Self::Home(error) => return error.hint().to_string(),
            Self::Unknown(_) => "`hangar apps` lists them",
            Self::Busy => "Wait, or cancel its job with `hangar jobs cancel ID`",
            Self::NoPrevious => "Install one from its archive, with --archive and --sha256",
            Self::NoVoice => "Choose one there with `hangar apps voice video`",
            Self::Checksum(_) => "Download it again. Nothing was changed",
            Self::Archive(_) | Self::Manifest(_) => {
                "Use an archive that `hangar apps pack` made. Nothing was changed"
            }
            Self::Child(_) => {
                "`hangar apps install` puts the version that came with Hangar in place"
            }
            Self::Gone => "Make the video again",
            Self::Io(_) => "Check that the disk has room, and that Hangar's home can be written to",
        }
        .to_owned()
    }

    pub fn code(&self) -> JobFailureCode {
        match self {
            Self::Unknown(_)
            | Self::NotReady { .. }
            | Self::Busy
            | Self::NoPrevious
            | Self::NoVoice => JobFailureCode::AppNotReady,
            _ => JobFailureCode::AppFailed,
        }
    }
}
