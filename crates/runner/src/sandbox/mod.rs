//! The three levels of isolation, and the step down from one that cannot be had.

pub mod container;
mod environment;
mod hardened;
mod registries;
mod tools;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

pub use container::Container;
use hangar_api::runs::{Downgrade, DowngradeCause, Isolation};
pub use hardened::Hardened;

use crate::process::MARK;
use crate::recipe::{Invocation, Recipe, WORK};
use crate::scratch::{ENVIRONMENT, HOME, Scratch, TREE};

pub enum Sandbox {
    Local,
    Hardened(Hardened),
    Container(Container),
}

fn downgrade(
    from: Isolation,
    cause: DowngradeCause,
    detail: impl Into<Option<String>>,
) -> Downgrade {
    Downgrade { from, cause, detail: detail.into() }
}

impl Sandbox {
    pub fn level(&self) -> Isolation {
        match self {
            Self::Local => Isolation::Local,
            Self::Hardened(_) => Isolation::Hardened,
            Self::Container(_) => Isolation::Container,
        }
    }

    pub fn program(&self) -> Option<&str> {
        match self {
            Self::Local => None,
            Self::Hardened(_) => Some(hardened::PROGRAM),
            Self::Container(container) => Some(container.engine),
        }
    }

    pub fn has(&self, program: &str, scratch: &Scratch) -> bool {
        match self {
            Self::Local => which::which(program).is_ok(),
            Self::Hardened(hardened) => hardened.can_start(program, scratch),
            Self::Container(container) => container.programs.iter().any(|it| it == program),
        }
    }

    /// How to name a program that it lacks.
    pub fn describe_missing(&self, program: &str) -> String {
        match self {
            Self::Container(container) => format!("{program}, in {}", container.image),
            Self::Hardened(_) if which::which(program).is_ok() => {
                format!("{program}, where the sandbox can start it")
            }
            _ => program.to_owned(),
        }
    }

    /// Gives a fresh throwaway home what a package manager needs of the real one.
    pub fn furnish(&self, scratch: &Scratch) -> io::Result<()> {
        let home = scratch.work().join(HOME);
        fs_err::create_dir_all(home.join("bin"))?;
        if self.level() != Isolation::Local {
            registries::copy_settings(&home)?;
            environment::copy_certificates(&home)?;
        }
        Ok(())
    }

    pub fn command(
        &self,
        step: &Invocation,
        recipe: &Recipe,
        scratch: &Scratch,
    ) -> io::Result<Command> {
        let work = match self {
            Self::Container(_) => container::MOUNT.to_owned(),
            _ => scratch.work().to_string_lossy().into_owned(),
        };
        let words = Vec::from_iter(step.words.iter().map(|word| word.replace(WORK, &work)));
        let mut variables = match self {
            Self::Local => Vec::new(),
            _ => environment::allowed(&work),
        };
        variables.extend(
            recipe
                .variables
                .iter()
                .map(|(name, value)| (name.to_string(), value.replace(WORK, &work))),
        );
        variables.extend(
            [(MARK, &*scratch.id), ("CI", "true"), ("NO_COLOR", "1")]
                .map(|(a, b)| (a.into(), b.into())),
        );
        let folder = format!("{work}/{TREE}/{}", step.folder);
        let mut command = match self {
            Self::Container(container) => {
                return Ok(container.command(
                    &words,
                    &folder,
                    &variables,
                    step.may_use_network(),
                    scratch,
                ));
            }
            Self::Hardened(hardened) => hardened.command(scratch),
            Self::Local => {
                // On Windows this finds `npm.cmd`, which the system's own search does not.
                let program = words
                    .first()
                    .and_then(|it| which::which_in(it, Some(path(scratch)), &folder).ok());
                let mut command = Command::new(program.ok_or(io::ErrorKind::NotFound)?);
                environment::withhold(&mut command);
                command
            }
        };
        let arguments = words.iter().skip(usize::from(self.level() == Isolation::Local));
        command.args(arguments).current_dir(folder).envs(variables).env("PATH", path(scratch));
        Ok(command)
    }
}

/// The run's own programs come first.
fn path(scratch: &Scratch) -> OsString {
    let own = [
        Path::new(ENVIRONMENT).join(if cfg!(windows) { "Scripts" } else { "bin" }),
        Path::new(HOME).join("bin"),
    ];
    env::join_paths(own.map(|it| scratch.work().join(it)).into_iter().chain(search_path()))
        .unwrap_or_default()
}

/// Without links, which a sandbox may not show, or a relative entry, which would find the
/// project's own files.
fn search_path() -> Vec<PathBuf> {
    let all = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&all)
        .filter(|it| it.is_absolute())
        .filter_map(|it| dunce::canonicalize(it).ok())
        .collect()
}
