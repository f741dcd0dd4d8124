//! The folder that holds this machine's Hangar files.

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

use hangar_api::access::Secret;
use sha2::{Digest, Sha256};

use crate::postgres::{self, Cluster};
use crate::{Config, DatabaseKind, Error, Notify, Policy, files, process};

const LOCK_FILE: &str = "up.lock";
/// Marks a home that a scan has made, and in which `up` may never have run.
const MARK_FILE: &str = ".hangar-home";
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

/// What a file manager or a new volume leaves in a folder that is otherwise empty.
const LITTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"];

#[derive(Debug, Clone)]
pub struct Home {
    path: PathBuf,
}

/// The sole right to start and stop a home's processes. It ends when dropped, or with the process.
#[derive(Debug)]
pub struct HomeLock {
    _file: File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenFile {
    Operator,
    Machine,
}

impl TokenFile {
    pub const ALL: [Self; 2] = [Self::Operator, Self::Machine];

    pub fn name(self) -> &'static str {
        match self {
            Self::Operator => "operator-token",
            Self::Machine => "machine-token",
        }
    }
}

impl Home {
    /// The given folder, else `~/.hangar`. Creates nothing.
    pub fn locate(flag: Option<PathBuf>) -> Result<Self, Error> {
        let path = match flag.filter(|path| !path.as_os_str().is_empty()) {
            Some(path) => path,
            None => env::home_dir().ok_or(Error::NoHomeFolder)?.join(".hangar"),
        };
        Ok(Self { path: std::path::absolute(path)? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is the one that commands use when given none.
    pub fn is_default(&self) -> bool {
        let is_same =
            |usual: Self| usual.path == self.path || files::is_same(&usual.path, &self.path);
        Self::locate(None).is_ok_and(is_same)
    }

    /// Whether more than a scan has worked in this folder.
    pub fn exists(&self) -> bool {
        let marks = [LOCK_FILE, TokenFile::Operator.name(), TokenFile::Machine.name()];
        marks.iter().any(|name| self.path.join(name).exists()) || self.cluster().is_recorded()
    }

    /// Refuses a folder that holds the user's own things, or another account's home.
    pub fn check_usable(&self) -> Result<(), Error> {
        // A worker may write to its cache once more after its home was deleted.
        let leftover = self.path.join("cache/scan").is_dir().then_some("cache");
        let is_harmless = |name: &OsStr| LITTER.into_iter().chain(leftover).any(|it| name == it);
        let is_occupied = match fs_err::read_dir(&self.path) {
            Ok(entries) => entries.flatten().any(|entry| !is_harmless(&entry.file_name())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            Err(error) => return Err(error.into()),
        };
        if is_occupied && !self.exists() && !self.path.join(MARK_FILE).exists() {
            return Err(Error::NotAHome(self.path.clone()));
        }
        if [LOCK_FILE, MARK_FILE].iter().any(|name| files::is_foreign(&self.path.join(name))) {
            return Err(Error::ForeignHome(self.path.clone()));
        }
        Ok(())
    }

    /// Creates the home if need be, locks it, and hides it from git.
    pub fn lock(&self, notify: Notify) -> Result<HomeLock, Error> {
        self.create()?;
        let file = files::open_append(&self.path.join(LOCK_FILE))?.into_file();
        let try_lock = || files::try_lock(&file);
        try_lock()
            .or_else(|| {
                notify("Waiting for another `hangar` command to finish");
                process::poll(LOCK_PATIENCE, try_lock)
            })
            .ok_or_else(|| Error::Busy(self.path.clone()))??;
        self.hide_from_git()?;
        Ok(HomeLock { _file: file })
    }

    /// The same in a home that exists, unless another has it.
    pub(crate) fn try_lock(&self) -> Result<Option<HomeLock>, Error> {
        let file = files::open_append(&self.path.join(LOCK_FILE))?.into_file();
        Ok(files::try_lock(&file).transpose()?.map(|()| HomeLock { _file: file }))
    }

    /// The private folder for what can be worked out again, made along with the home if need be.
    /// None where that cannot or must not be done, and the caller then does without.
    pub fn cache(&self) -> Option<PathBuf> {
        self.private_folder("cache")
    }

    /// The same, for what a server keeps outside its database.
    pub fn state(&self) -> Option<PathBuf> {
        self.private_folder("state")
    }

    /// The same, for the records and copies of runs.
    pub fn runs(&self) -> Option<PathBuf> {
        self.private_folder("runs")
    }

    fn private_folder(&self, name: &str) -> Option<PathBuf> {
        // Under `sudo`, root would make a home that its owner could not use.
        let nearest = self.path.ancestors().find(|folder| folder.exists())?;
        if postgres::is_root() && files::is_foreign(nearest) {
            return None;
        }
        self.claim().ok()?;
        let folder = self.path.join(name);
        files::create_folder(&folder, 0o700).ok()?;
        Some(folder)
    }

    /// Makes the folder a home, without making it look set up.
    pub(crate) fn claim(&self) -> Result<(), Error> {
        self.create()?;
        // First of all, so that another process never takes a half-made home for the user's folder.
        files::open_append(&self.path.join(MARK_FILE))?;
        Ok(self.hide_from_git()?)
    }

    fn create(&self) -> Result<(), Error> {
        self.check_usable()?;
        // Root's database runs as another account, which must pass through.
        Ok(files::create_folder(&self.path, if postgres::is_root() { 0o711 } else { 0o700 })?)
    }

    pub fn is_hidden_from_git(&self) -> bool {
        let rules = files::read_text(&self.path.join(".gitignore"));
        rules.ok().flatten().is_some_and(|rules| rules.lines().next_back() == Some("*"))
    }

    fn hide_from_git(&self) -> io::Result<()> {
        if self.is_hidden_from_git() {
            return Ok(());
        }
        let path = self.path.join(".gitignore");
        let rules = files::read_text(&path)?.map(|rules| rules + "\n").unwrap_or_default();
        files::write_line(&path, &(rules + "*"))
    }

    pub fn config_path(&self) -> PathBuf {
        self.path.join("config.json")
    }

    /// `None` until something has been set.
    pub fn config(&self) -> Result<Option<Config>, Error> {
        if self.exists() { files::read_json(&self.config_path()) } else { Ok(None) }
    }

    pub fn save_config(&self, config: &Config, _lock: &HomeLock) -> Result<(), Error> {
        Ok(files::write_json(&self.config_path(), config)?)
    }

    /// Changes the config under the home's lock, and returns it as saved.
    pub fn change_config(
        &self,
        notify: Notify,
        change: impl FnOnce(&mut Config),
    ) -> Result<Config, Error> {
        let lock = self.lock(notify)?;
        let mut config = self.config()?.unwrap_or_else(Config::blank);
        change(&mut config);
        self.save_config(&config, &lock)?;
        Ok(config)
    }

    /// Adds to the folders that are watched. Given none, it neither locks nor writes.
    pub fn remember_roots(&self, paths: &[PathBuf], notify: Notify) -> Result<(), Error> {
        if !paths.is_empty() {
            let mut added = Ok(());
            self.change_config(notify, |config| added = config.add_roots(paths, notify))?;
            added?;
        }
        Ok(())
    }

    /// Read anew on each call, so that a running worker follows a change.
    pub fn policy(&self) -> Result<Policy, Error> {
        Ok(self.config()?.unwrap_or_else(Config::blank).policy())
    }

    /// The address of the server that this machine has joined, or else of the one that `up` runs.
    pub fn server_url(&self) -> Result<Option<String>, Error> {
        Ok(self.config()?.and_then(|config| config.server_url()))
    }

    /// Tells this home's tokens from those of another home on the same host and database.
    pub fn short_id(&self) -> String {
        let path = dunce::canonicalize(self.path()).unwrap_or_else(|_| self.path().to_owned());
        hex::encode(&Sha256::digest(path.as_os_str().as_encoded_bytes())[..2])
    }

    pub fn token_path(&self, file: TokenFile) -> PathBuf {
        self.path.join(file.name())
    }

    /// `None` if the file is missing or empty.
    pub fn read_token(&self, file: TokenFile) -> Result<Option<Secret>, Error> {
        Ok(files::read_text(&self.token_path(file))?.map(Secret::from))
    }

    /// Whether other accounts may read the token.
    pub fn is_token_exposed(&self, file: TokenFile) -> bool {
        files::is_shared(&self.token_path(file))
    }

    pub fn save_token(&self, file: TokenFile, token: &Secret, _: &HomeLock) -> Result<(), Error> {
        Ok(files::write_line(&self.token_path(file), token.expose())?)
    }

    /// The private PostgreSQL, which may not exist yet.
    pub fn cluster(&self) -> Cluster {
        Cluster::at(self.path.join("postgres"))
    }

    /// The connection string of the private PostgreSQL, if this home keeps its catalog there.
    pub fn database_url(&self) -> Result<Option<Secret>, Error> {
        if self.config()?.is_some_and(|config| {
            config.joined.is_some() || config.database == DatabaseKind::External
        }) {
            return Ok(None);
        }
        self.cluster().url(postgres::DATABASE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scratch() -> (tempfile::TempDir, Home) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::locate(Some(folder.path().into())).unwrap();
        (folder, home)
    }

    #[test]
    fn a_folder_of_the_users_is_left_alone() {
        let (folder, home) = scratch();
        fs_err::write(folder.path().join("config.json"), "[1]").unwrap();
        assert!(matches!(home.lock(&|_| ()), Err(Error::NotAHome(_))));
        assert_eq!(home.config().unwrap(), None);
        assert_eq!(home.cache(), None);
        assert_eq!(fs_err::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_home_made_for_the_cache_is_private_hidden_and_not_yet_set_up() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::locate(Some(folder.path().join("new/home"))).unwrap();
        let cache = home.cache().unwrap();
        assert!(cache.is_dir() && !files::is_shared(&cache) && !files::is_shared(home.path()));
        assert!(home.is_hidden_from_git() && !home.exists());
        drop(home.lock(&|_| ()).unwrap());
        assert_eq!(home.cache(), Some(cache));
    }

    #[test]
    fn a_home_that_cannot_be_made_has_no_cache() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!(Home::locate(Some(file.path().join("home"))).unwrap().cache(), None);
    }

    #[test]
    fn a_rule_that_exposes_a_token_is_overruled_and_kept() {
        let (folder, home) = scratch();
        drop(home.lock(&|_| ()).unwrap());
        let rules = folder.path().join(".gitignore");
        fs_err::write(&rules, "*\n!operator-token\n").unwrap();
        home.lock(&|_| ()).unwrap();
        assert_eq!(fs_err::read_to_string(rules).unwrap(), "*\n!operator-token\n*\n");
    }

    #[test]
    fn remembering_a_root_sets_up_no_server_and_allows_only_reading() {
        let (folder, home) = scratch();
        home.remember_roots(&[folder.path().into()], &|_| ()).unwrap();
        let policy = home.policy().unwrap();
        assert_eq!(policy.roots, [dunce::canonicalize(folder.path()).unwrap()]);
        assert_eq!(policy.classes, [hangar_api::jobs::JobClass::Read].into());
        assert_eq!(home.server_url().unwrap(), None);
    }

    #[test]
    fn what_a_newer_release_wrote_survives_a_change() {
        let (folder, home) = scratch();
        drop(home.lock(&|_| ()).unwrap());
        let newer = r#"{"format": 1, "classes": {"teleport": true}, "colour": ["red"]}"#;
        fs_err::write(home.config_path(), newer).unwrap();
        home.remember_roots(&[folder.path().into()], &|_| ()).unwrap();
        let config = home.config().unwrap().unwrap();
        assert_eq!(config.classes.get("teleport"), Some(&true));
        assert_eq!(config.unknown.keys().collect::<Vec<_>>(), ["colour"]);
    }

    #[test]
    fn a_config_is_read_by_its_format() {
        let (_folder, home) = scratch();
        let lock = home.lock(&|_| ()).unwrap();
        let config = Config { port: 5000, roots: vec!["/código".into()], ..Config::default() };
        home.save_config(&config, &lock).unwrap();
        assert_eq!(home.config().unwrap(), Some(config));

        let read = |text: &str| {
            fs_err::write(home.config_path(), text).unwrap();
            home.config()
        };
        assert_eq!(read("\0\0\n").unwrap(), None);
        assert_eq!(read("\u{feff}{\"format\": 1}").unwrap(), Some(Config::default()));
        assert!(matches!(read(r#"{"format": 2, "port": []}"#), Err(Error::NewerFormat { .. })));
        assert!(matches!(read(r#"{"format": 1, "port": []}"#), Err(Error::InvalidFile { .. })));
    }
}
