//! The account that runs PostgreSQL, which refuses to run as root.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::Error;

#[derive(Debug, Clone)]
pub enum Account {
    /// The one that runs Hangar. On Windows `pg_ctl` sheds an administrator's rights by itself.
    Own,
    #[cfg(unix)]
    Unprivileged(nix::unistd::User),
}

pub fn is_root() -> bool {
    #[cfg(unix)]
    return nix::unistd::geteuid().is_root();
    #[cfg(windows)]
    return false;
}

impl Account {
    /// Under root: the owner of `folder`, or for a new one `postgres`, else `nobody`.
    #[cfg(unix)]
    pub fn for_folder(folder: &Path) -> Result<Self, Error> {
        use std::os::unix::fs::MetadataExt;

        use nix::unistd::User;

        if !is_root() {
            return Ok(Self::Own);
        }
        let owner = folder.metadata().map(|metadata| metadata.uid()).ok().filter(|&uid| uid != 0);
        owner
            .and_then(|uid| User::from_uid(uid.into()).ok()?)
            .or_else(|| {
                ["postgres", "nobody"].iter().find_map(|name| User::from_name(name).ok()?)
            })
            .map(Self::Unprivileged)
            .ok_or(Error::NoAccount)
    }

    #[cfg(windows)]
    pub fn for_folder(_folder: &Path) -> Result<Self, Error> {
        Ok(Self::Own)
    }

    /// A command run by this account, which the user's own PostgreSQL settings do not affect.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"PG") {
                command.env_remove(name);
            }
        }
        command.env_remove("DATABASE_URL").env_remove("HANGAR_TOKEN");
        // On macOS the server aborts without a valid locale.
        command.env("LC_ALL", "C").stdin(Stdio::null());
        #[cfg(unix)]
        if let Self::Unprivileged(user) = self {
            use std::os::unix::process::CommandExt;
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw()).current_dir("/");
        }
        command
    }

    /// Refuses a folder that this account cannot get into.
    pub fn check_reach(&self, folder: &Path) -> Result<(), Error> {
        #[cfg(unix)]
        if let Self::Unprivileged(user) = self {
            let mut enter = self.command("/bin/sh");
            enter.args(["-c", r#"cd "$0""#]).arg(folder);
            if !enter.output()?.status.success() {
                return Err(Error::OutOfReach {
                    account: user.name.clone(),
                    folder: folder.into(),
                });
            }
        }
        #[cfg(windows)]
        let _ = folder;
        Ok(())
    }

    /// Makes this account the owner of `path`.
    pub fn take(&self, path: &Path) -> io::Result<()> {
        #[cfg(unix)]
        if let Self::Unprivileged(user) = self {
            fs_err::os::unix::fs::lchown(path, Some(user.uid.as_raw()), Some(user.gid.as_raw()))?;
        }
        #[cfg(windows)]
        let _ = path;
        Ok(())
    }
}
