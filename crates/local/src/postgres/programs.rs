//! One installation of PostgreSQL's programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::account::Account;
use super::installed;

/// The oldest major version that a new cluster is made with.
pub const OLDEST_MAJOR: u32 = 14;

#[derive(Debug, Clone)]
pub struct Programs {
    folder: PathBuf,
    major: u32,
    account: Account,
}

impl Programs {
    /// The first of `folders` whose programs `account` can run, of the `wanted` major version or
    /// else of any that is supported.
    pub(super) fn among(
        folders: impl IntoIterator<Item = PathBuf>,
        wanted: Option<u32>,
        account: &Account,
    ) -> Option<Self> {
        folders.into_iter().find_map(|folder| {
            let mut command = account.command(installed::program(&folder, "postgres"));
            let output = command.arg("--version").output().ok()?;
            let major = parse_major(&String::from_utf8_lossy(&output.stdout))?;
            let fits = wanted.map_or(major >= OLDEST_MAJOR, |wanted| major == wanted);
            fits.then(|| Self { folder, major, account: account.clone() })
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn major(&self) -> u32 {
        self.major
    }

    pub(super) fn command(&self, name: &str) -> Command {
        self.account.command(installed::program(&self.folder, name))
    }
}

fn parse_major(version_line: &str) -> Option<u32> {
    let (_, version) = version_line.split_once(") ")?;
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The command that installs PostgreSQL on this system.
pub fn install_command(major: Option<u32>) -> String {
    let has = |manager: &str| {
        ["/usr/bin", "/sbin"].iter().any(|bin| Path::new(bin).join(manager).exists())
    };
    let versioned =
        |separator| major.map(|major| format!("{separator}{major}")).unwrap_or_default();
    let chosen = major.unwrap_or(super::download::DEFAULT_MAJOR);
    if cfg!(windows) {
        format!("winget install PostgreSQL.PostgreSQL.{chosen}")
    } else if cfg!(target_os = "macos") {
        format!("brew install postgresql@{chosen}")
    } else if has("dnf") || has("zypper") {
        let manager = if has("dnf") { "dnf" } else { "zypper" };
        format!("sudo {manager} install postgresql{}-server", versioned(""))
    } else if has("pacman") {
        "sudo pacman -S postgresql".into()
    } else if has("apk") {
        format!("sudo apk add postgresql{}", versioned(""))
    } else {
        format!("sudo apt-get install postgresql{}", versioned("-"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_major_version_is_read_from_any_build() {
        assert_eq!(parse_major("postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)\n"), Some(15));
        assert_eq!(parse_major("postgres (PostgreSQL) 19beta1\r\n"), Some(19));
        assert_eq!(parse_major(""), None);
    }
}
