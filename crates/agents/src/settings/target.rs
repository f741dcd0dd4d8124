//! Putting Hangar into one program's settings, and taking it out.

use std::path::PathBuf;

use super::change::{Action, Change};
use super::disk::{self, Mode};
use super::file::{Draft, SettingsFile, save_all};
use super::{Entry, Error, InGit, entry, git};
use crate::{Connection, ENTRY, Program, Route};

/// One program's settings, for the user or for one project.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub program: Program,
    /// The file that holds the entry, and so the key.
    pub file: PathBuf,
    /// The project's. `None` for the user's own settings.
    pub folder: Option<PathBuf>,
    /// Where Claude Code keeps the leave to call a server's tools, which the others take in the entry.
    pub permissions: Option<PathBuf>,
}

impl Target {
    pub fn entry(&self) -> Result<Option<Entry>, Error> {
        Ok(entry::read(self.program, &SettingsFile::open(&self.file)?.settings))
    }

    /// Whether a file that cannot be parsed may still be of concern.
    pub fn mentions_hangar(&self) -> bool {
        disk::read(&self.file).ok().flatten().is_some_and(|text| text.contains(ENTRY))
    }

    /// Fails as [`Self::install`] would, and writes nothing. A new key ends the old one, so this
    /// comes before asking for it.
    pub fn rehearse(&self, connection: &Connection) -> Result<(), Error> {
        self.drafts(connection)?.iter().try_for_each(Draft::rehearse)
    }

    pub fn install(&self, connection: &Connection) -> Result<(), Error> {
        save_all(|| self.drafts(connection))
    }

    pub fn remove(&self) -> Result<(), Error> {
        save_all(|| {
            let file = SettingsFile::open(&self.file)?;
            let removed = file.draft(&[entry::removal(self.program)], Mode::Kept)?;
            Ok([removed].into_iter().chain(self.permitted(Action::Exclude)?).collect())
        })
    }

    /// Whether other accounts may read the file.
    pub fn is_shared(&self) -> bool {
        disk::is_shared(&self.file)
    }

    /// How git would come by the file, if it would.
    pub fn in_git(&self) -> Option<InGit> {
        git::exposure(&self.file)
    }

    fn drafts(&self, connection: &Connection) -> Result<Vec<Draft>, Error> {
        if matches!(connection.route, Route::Http { .. }) && !self.program.speaks_http() {
            return Err(Error::NoHttp(self.program));
        }
        let file = SettingsFile::open(&self.file)?;
        let changes = entry::changes(self.program, &file.settings, connection);
        let installed = file.draft(&changes, Mode::Private)?;
        Ok([installed].into_iter().chain(self.permitted(Action::Include)?).collect())
    }

    fn permitted(&self, action: fn(String) -> Action) -> Result<Option<Draft>, Error> {
        let Some(path) = &self.permissions else { return Ok(None) };
        let tools = Change::new(&["permissions"], "allow", action(format!("mcp__{ENTRY}")));
        // A project's server otherwise waits to be approved.
        let server = (self.folder.as_ref())
            .map(|_| Change::new(&[], "enabledMcpjsonServers", action(ENTRY.into())));
        let changes = Vec::from_iter([tools].into_iter().chain(server));
        SettingsFile::open(path)?.draft(&changes, Mode::Kept).map(Some)
    }
}
