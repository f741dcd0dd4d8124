//! Why a file was not written.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("`{file}` has a marker of the managed block with no partner, on line {line}")]
    BrokenBlock { file: String, line: u32 },
    #[error("`{file}` leaves a code fence or a backtick open, which would swallow the block")]
    OpenCode { file: String },
    #[error("`{file}` could not be read: {cause}")]
    Unreadable { file: String, cause: String },
    #[error("`{file}` is a link to a file outside the project")]
    LinkedOutside { file: String },
    #[error("The block would be incomplete, since `{file}` could not be read")]
    UnknownFacts { file: String },
    #[error("The project has changed since the preview")]
    Outdated,
    #[error("`{file}` is read-only")]
    ReadOnly { file: String },
    #[error("`{file}` could not be written: {cause}")]
    Unwritable { file: String, cause: String },
}

impl Error {
    pub fn hint(&self) -> &'static str {
        match self {
            Self::BrokenBlock { .. } => crate::block::BROKEN_HINT,
            Self::OpenCode { .. } => "Close it, and try again",
            Self::Unreadable { .. } => "Make it a text file that you can read, or remove it",
            Self::LinkedOutside { .. } => {
                "Other projects may share that file. Replace the link with a file that imports it"
            }
            Self::UnknownFacts { .. } => "`hangar scan` names the fault. Correct it, and try again",
            Self::Outdated => "Check it again, and look at the new preview",
            Self::ReadOnly { .. } => "Make it writable, and try again",
            Self::Unwritable { .. } => "Check the folder's permissions and the free space",
        }
    }
}
