//! The project folders whose agents' settings hold a key, so that those can be found again.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Error, Home, files};

const LIST_FILE: &str = "agent-folders.json";
const LOCK_FILE: &str = "agent-folders.lock";

#[derive(Default, Serialize, Deserialize)]
struct List {
    folders: Vec<PathBuf>,
}

/// The sole right to change agents' settings. Of two installs at once, the one whose key has just
/// been replaced could otherwise be the last to write.
#[derive(Debug)]
pub struct AgentsLock {
    _file: File,
}

impl Home {
    /// Not the home's own lock, which would make it look set up.
    pub fn lock_agents(&self) -> Result<AgentsLock, Error> {
        self.claim()?;
        let file = files::open_append(&self.path().join(LOCK_FILE))?.into_file();
        file.lock()?;
        Ok(AgentsLock { _file: file })
    }

    pub fn agent_folders(&self) -> Result<Vec<PathBuf>, Error> {
        let list: Option<List> = files::read_replaceable_json(&self.path().join(LIST_FILE))?;
        Ok(list.unwrap_or_default().folders)
    }

    pub fn remember_agent_folder(&self, folder: &Path, _: &AgentsLock) -> Result<(), Error> {
        let mut folders = self.agent_folders()?;
        if !folders.iter().any(|known| known == folder) {
            folders.push(folder.into());
            files::write_json(&self.path().join(LIST_FILE), &List { folders })?;
        }
        Ok(())
    }
}
