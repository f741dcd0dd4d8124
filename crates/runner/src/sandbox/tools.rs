//! The folders in which toolchains are installed. A hardened step may read them, even in the home.

use std::env;
use std::path::{Path, PathBuf};

use super::search_path;

/// Those that the managers start, beside the managers themselves.
const HELPERS: [&str; 8] = ["node", "npm", "corepack", "python3", "rustc", "cc", "git", "make"];

/// Each version manager's variable, and its usual folder in the home.
const VERSION_MANAGERS: [(&str, &str); 7] = [
    ("RUSTUP_HOME", ".rustup"),
    ("PYENV_ROOT", ".pyenv"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("VOLTA_HOME", ".volta"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python"),
    ("GOROOT", "sdk/go"),
];

pub struct Tools {
    pub folders: Vec<PathBuf>,
    /// By which each version manager finds its folder from another home.
    pub variables: Vec<(&'static str, PathBuf)>,
}

impl Tools {
    /// None of the folders is, or holds, one of `hidden`.
    pub fn find(programs: &[&str], hidden: &[PathBuf]) -> Self {
        let home =
            env::home_dir().and_then(|home| dunce::canonicalize(home).ok()).unwrap_or_default();
        let managers = VERSION_MANAGERS.into_iter().map(|(name, usual)| {
            (name, env::var_os(name).map_or_else(|| home.join(usual), PathBuf::from))
        });
        let variables =
            Vec::from_iter(managers.filter(|(_, folder)| folder.is_absolute() && folder.is_dir()));
        let found = programs.iter().chain(&HELPERS).filter_map(|it| which::which(it).ok());
        // Where it is found, and where that leads.
        let found = found.flat_map(|it| {
            let place = it.parent().and_then(|folder| dunce::canonicalize(folder).ok());
            [place.map(|folder| folder.join("program")), dunce::canonicalize(&it).ok()]
                .into_iter()
                .flatten()
        });
        let mut folders = search_path();
        folders.extend(found.flat_map(|program| installation(&program, &home)));
        folders.extend(variables.iter().map(|(_, folder)| folder.clone()));
        let is_safe = |folder: &Path| !hidden.iter().any(|it| it.starts_with(folder));
        folders
            .retain(|it| is_safe(it) && dunce::canonicalize(it).is_ok_and(|real| is_safe(&real)));
        // Each after those that hold it, which then make it needless.
        folders.sort();
        folders.dedup_by(|later, earlier| later.starts_with(earlier));
        Self { folders, variables }
    }
}

fn installation(program: &Path, home: &Path) -> Vec<PathBuf> {
    let Some(folder) = program.parent() else { return Vec::new() };
    let packages = program.ancestors().filter(|it| it.ends_with("node_modules")).last();
    // Such as `~/.cargo` and `~/.local`, which hold credentials and data too.
    let is_shared = |prefix: &Path| {
        prefix == home
            || prefix
                .strip_prefix(home)
                .is_ok_and(|it| it.iter().count() == 1 && it.to_string_lossy().starts_with('.'))
    };
    match (packages, folder.parent().filter(|_| folder.ends_with("bin"))) {
        (Some(packages), _) => vec![packages.to_owned()],
        (None, Some(prefix)) if is_shared(prefix) => vec![folder.to_owned(), prefix.join("lib")],
        (None, Some(prefix)) => vec![prefix.to_owned()],
        (None, None) => vec![folder.to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_toolchain_in_the_home_brings_its_own_files_and_no_others() {
        let of = |program: &str| {
            installation(&Path::new("/home/dev").join(program), "/home/dev".as_ref())
        };
        let at = |folders: &[&str]| {
            Vec::from_iter(folders.iter().map(|it| Path::new("/home/dev").join(it)))
        };
        assert_eq!(of(".cargo/bin/rustup"), at(&[".cargo/bin", ".cargo/lib"]));
        assert_eq!(of("bin/go"), at(&["bin", "lib"]));
        assert_eq!(of(".nvm/versions/node/v22/bin/node"), at(&[".nvm/versions/node/v22"]));
        assert_eq!(
            of(".npm-global/lib/node_modules/pnpm/bin/pnpm.cjs"),
            at(&[".npm-global/lib/node_modules"])
        );
    }
}
