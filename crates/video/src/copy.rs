//! The disposable copy: what git would keep, as it is on disk, with no link and no file of real variables.

use std::ffi::OsStr;
use std::path::Path;

use hangar_scanner::{Options, outline};

use crate::fault::{Fault, Outcome};
use crate::{pattern, tools};

const MOST_BYTES: u64 = 2 << 30;

/// Relative to `project`, whose own links must be resolved.
pub fn files(project: &Path) -> Vec<String> {
    // Reading the index would otherwise run a program that the repository's config names.
    let listing =
        ["-c", "core.fsmonitor=", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    let mut arguments = vec![OsStr::new("-C"), project.as_os_str()];
    arguments.extend(listing.map(OsStr::new));
    let listed = tools::ask("git", &arguments).filter(|it| !it.is_empty());
    let mut files = listed.map_or_else(
        || outline::list(project, &Options::default()).files,
        |it| it.split('\0').map(str::to_owned).collect(),
    );
    let (of_variables, of_examples) =
        (pattern(r"(^|/)\.env[^/]*$"), pattern(r"\.(example|sample|template|dist)$"));
    // A folder above it may be a link, too.
    let is_inside = |file: &String| {
        dunce::canonicalize(project.join(file))
            .is_ok_and(|real| real == project.join(file) && real.is_file())
    };
    files.retain(|it| (!of_variables.is_match(it) || of_examples.is_match(it)) && is_inside(it));
    files
}

pub fn make(project: &Path, files: &[String], tree: &Path) -> Outcome<()> {
    let mut bytes = 0;
    fs_err::create_dir_all(tree)?;
    for file in files {
        let (from, to) = (project.join(file), tree.join(file));
        bytes += fs_err::metadata(&from)?.len();
        if bytes > MOST_BYTES {
            return Err(Fault::new(
                "It is over 2 GiB, too much to copy",
                "Start it yourself and name its address with --url",
            ));
        }
        to.parent().map(fs_err::create_dir_all).transpose()?;
        fs_err::copy(from, to)?;
    }
    std::fs::copy(tree.join(".env.example"), tree.join(".env")).ok();
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;
    use std::{env, fs};

    #[test]
    fn listing_runs_nothing_that_the_repository_names() {
        let scratch = tempfile::tempdir().unwrap();
        let project = dunce::canonicalize(scratch.path()).unwrap();
        fs::write(project.join("index.html"), "").unwrap();
        for arguments in
            [&["init"][..], &["add", "."], &["config", "core.fsmonitor", "touch ran #"]]
        {
            let mut git = Command::new("git");
            git.env_clear().envs(env::var_os("PATH").map(|path| ("PATH", path)));
            assert!(git.args(arguments).current_dir(&project).output().unwrap().status.success());
        }
        assert_eq!(super::files(&project), ["index.html"]);
        assert!(!project.join("ran").exists());
    }
}
