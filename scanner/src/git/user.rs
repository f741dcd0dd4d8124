//! Whose git configuration applies to a scan.

use std::path::{Path, PathBuf};

use gix::open::{Options, Permissions};

#[derive(Debug, Clone)]
pub struct User {
    pub(super) home: Option<PathBuf>,
    /// Whether this is the process's own user, whose environment may move git's files.
    pub is_current: bool,
}

impl User {
    pub fn new(home: Option<&Path>) -> Self {
        let current = std::env::home_dir();
        let real = |folder: &Path| dunce::canonicalize(folder).ok();
        let is_current = home.is_none_or(|home| real(home) == current.as_deref().and_then(real));
        Self { home: home.map(Path::to_owned).or(current), is_current }
    }

    pub(super) fn open_options(&self) -> Options {
        let options = match &self.home {
            Some(home) if !self.is_current => {
                let mut permissions = Permissions::isolated();
                permissions.config.system = true;
                permissions.config.includes = true;
                Options::default()
                    .permissions(permissions)
                    .system_config_path(home.join(".gitconfig"))
            }
            _ => {
                let mut permissions = Permissions::all();
                // Git for Windows sets `core.autocrlf` in its installation's own file.
                permissions.config.git_binary = cfg!(windows);
                Options::default().permissions(permissions)
            }
        };
        // The copy ignores `GIT_INDEX_FILE` and the like, which a scan run from a hook inherits.
        // Another user's configuration is safe to trust, because nothing that it names is run.
        options.clone_without_trust().with_enforced_trust(gix::sec::Trust::Full)
    }

    /// The ignore file that git reads when `core.excludesFile` is not set.
    pub(super) fn default_ignore_file(&self) -> Option<PathBuf> {
        let moved =
            std::env::var_os("XDG_CONFIG_HOME").filter(|it| self.is_current && !it.is_empty());
        let config = moved.map(PathBuf::from).or_else(|| Some(self.home.as_ref()?.join(".config")));
        Some(config?.join("git").join("ignore"))
    }
}
