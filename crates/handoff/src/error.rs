use std::io;
use std::path::PathBuf;

use hangar_api::programs::AgentProgram;
use hangar_history::LARGEST_CONVERSATION;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("No conversation was found in this folder")]
    NoneHere,
    #[error("No conversation has the id `{0}`")]
    UnknownId(String),
    #[error("`{typed}` could be any of these conversations: {}", ids.join(", "))]
    Ambiguous { typed: String, ids: Vec<String> },
    #[error("Both {} and {} were active here in the last hour", .0.name(), .1.name())]
    TwoActive(AgentProgram, AgentProgram),
    #[error("The conversation takes {} MiB, and a handoff takes {} at most", .0.div_ceil(1 << 20), LARGEST_CONVERSATION >> 20)]
    TooLarge(u64),
    #[error("Nothing has been said in this conversation yet")]
    Empty,
    #[error("{} keeps this in a format that is too new for this Hangar", .0.name())]
    TooNew(AgentProgram),
    #[error(transparent)]
    Unreadable(#[from] hangar_history::Error),
    #[error("{0}")]
    BadOrder(String),
    #[error("The folder `{}` is not there", .0.display())]
    NoFolder(PathBuf),
    #[error("No checkout of `{0}` was found on this machine")]
    NoCheckout(String),
    #[error("This machine has several checkouts of the project: {}", .0.join(", "))]
    SeveralCheckouts(Vec<String>),
    #[error("OpenCode has no store on this machine yet")]
    NoDatabase,
    #[error("`{}` is there already", .0.display())]
    Exists(PathBuf),
    #[error("`{}` could not be written: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("`{}` is not a bundle that can be read: {cause}", path.display())]
    BadBundle { path: PathBuf, cause: String },
    #[error("The bundle has format {0}, which is too new for this Hangar")]
    NewerBundle(u64),
}

impl Error {
    pub fn hint(&self) -> &'static str {
        match self {
            Self::NoneHere | Self::UnknownId(_) => "`hangar handoff` lists them, with their ids",
            Self::Ambiguous { .. } | Self::TwoActive(..) => "Name the one you mean by its id",
            Self::TooLarge(_) => "Have its agent write a summary, and begin anew from that",
            Self::Empty => "Choose another conversation",
            Self::TooNew(_) | Self::NewerBundle(_) => "Update Hangar on this machine",
            Self::Unreadable(_) => "Check that this account may read it, and try again",
            Self::BadOrder(_) => "Change that, and ask again",
            Self::NoFolder(_) | Self::SeveralCheckouts(_) => {
                "Say where to continue, with `hangar handoff --folder FOLDER`"
            }
            Self::NoCheckout(_) => "Clone it and run this there, or name a folder with --folder",
            Self::NoDatabase => "Start `opencode` once, and try again",
            Self::Exists(_) => "Name another file, or remove that one",
            Self::Unwritable { .. } => {
                "Nothing was left behind. Check its permissions and the disk's space"
            }
            Self::BadBundle { .. } => {
                "Copy it again, or make another with `hangar handoff --to bundle`"
            }
        }
    }

    /// A database without the tables that this release knows is from a later one.
    pub(crate) fn of_store(agent: AgentProgram, error: hangar_history::Error) -> Self {
        if error.is_other_format() { Self::TooNew(agent) } else { Self::Unreadable(error) }
    }
}
