//! What hooks leave for the worker. They are files, so that a hook never waits for it.

use std::io;
use std::path::PathBuf;

use hangar_api::programs::AgentProgram;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Home, files};

/// They pile up while no worker runs.
const MOST_WAITING: usize = 1000;

pub trait Nudge: Serialize + DeserializeOwned {
    const FOLDER: &'static str;

    /// A later one with the same key takes this one's place.
    fn key(&self) -> String;
}

/// A folder in which something was committed or changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FolderNudge {
    pub folder: PathBuf,
    /// Whether an agent works there and the catalog does not have it.
    pub is_unknown: bool,
}

impl Nudge for FolderNudge {
    const FOLDER: &'static str = "folders";

    fn key(&self) -> String {
        format!("{} {}", self.is_unknown, self.folder.display())
    }
}

/// A session whose history has grown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionNudge {
    pub agent: AgentProgram,
    pub session: String,
    /// As the agent named it. It may be wrong, or outside the agent's store.
    pub transcript: Option<PathBuf>,
    /// The agent's working folder.
    pub folder: Option<PathBuf>,
    /// Whether the session has ended, and not only a turn.
    pub has_ended: bool,
    pub at: Timestamp,
}

impl Nudge for SessionNudge {
    const FOLDER: &'static str = "sessions";

    fn key(&self) -> String {
        format!("{} {} {}", self.has_ended, self.agent, self.session)
    }
}

impl Home {
    fn nudges<T: Nudge>(&self) -> PathBuf {
        self.path().join("nudges").join(T::FOLDER)
    }

    pub fn leave_nudge<T: Nudge>(&self, nudge: &T) -> io::Result<()> {
        let folder = self.nudges::<T>();
        if !self.exists() {
            return Err(io::ErrorKind::NotFound.into());
        }
        files::create_folder(&folder, 0o700)?;
        if fs_err::read_dir(&folder)?.count() >= MOST_WAITING {
            return Ok(());
        }
        let name = hex::encode(&Sha256::digest(nudge.key())[..8]);
        files::write_json_in_haste(&folder.join(format!("{name}.json")), nudge)
    }

    /// Each is given once. One that cannot be read is dropped.
    pub fn take_nudges<T: Nudge>(&self) -> Vec<T> {
        let entries = std::fs::read_dir(self.nudges::<T>()).into_iter().flatten().flatten();
        let waiting = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        let take = |path: PathBuf| {
            // Moved first, so that one which is left meanwhile is not deleted unread.
            let taken = path.with_extension("taken");
            fs_err::rename(&path, &taken).ok()?;
            let nudge = files::read_json(&taken);
            fs_err::remove_file(&taken).ok();
            nudge.ok().flatten()
        };
        waiting.collect::<Vec<_>>().into_iter().filter_map(take).collect()
    }
}
