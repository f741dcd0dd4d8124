//! After any sequence of edits, a scan with the cache equals one without.

use std::fs;

use hangar_scanner::Options;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::cache::settle;
use crate::sandbox::{Folder, Sandbox};

/// Each file, and its content with `#` for a digit, so that most edits keep its size.
const FILES: &[(&str, &str)] = &[
    ("package.json", r#"{"name": "kestrel#", "dependencies": {"react": "1#.0.0"}}"#),
    ("package.json", r#"{"name": "kestrel#", "scripts": {"dev": "vite"#),
    (
        "package-lock.json",
        r#"{"lockfileVersion": 3, "packages": {"node_modules/react": {"version": "1#.0.0"}}}"#,
    ),
    ("api/requirements.txt", "flask==#.0\n"),
    ("README.md", "# Heron\n\nReads the tide tables of # harbours.\n"),
    ("docs/other.md", "Counts the waves at # beaches.\n"),
    ("src/main.rs", "fn main() {} // #\n"),
    ("build/out.py", "print(#)\n"),
    ("logo.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" id="a#"/>"#),
    (".env.example", "KEY_0=\nKEY_1=\nKEY_#=\n"),
    (".env", "KEY_#=value\n"),
    (".env.local", "KEY_#=value\n"),
    (".gitignore", ".env*\n!.env.example\nsrc\n"),
    (".git/info/exclude", "README.md\n"),
    ("../../.config/git/ignore", "*.svg\napi\n"),
];

/// Any of these may fail, as for a branch that does not exist.
const GIT: &[&str] = &[
    "add -A",
    "add -A; commit -m Work",
    "add -f build; commit -m Output",
    "commit --allow-empty --amend -m Amended",
    "rm -r --cached .",
    "reset --hard HEAD~",
    "stash -u",
    "stash pop",
    "switch -c idea",
    "switch main",
    "switch --detach",
    "branch -D idea",
    "push -fu origin HEAD",
    "push -f ../../kestrel.git HEAD:main; fetch",
    "fetch --depth 1",
    "remote remove origin",
    "repack -ad; pack-refs --all",
    "replace -f --graft HEAD",
    "replace -d HEAD",
    "config user.email other@example.com",
    "config core.excludesFile .env.example",
    "worktree add --detach ../second",
];

#[derive(Debug, Clone)]
enum Edit {
    Write {
        file: (&'static str, &'static str),
        digit: u8,
        keeps_date: bool,
    },
    Remove(&'static str),
    Rename(&'static str, &'static str),
    #[cfg(unix)]
    Link(&'static str, &'static str),
    #[cfg(unix)]
    Permit(&'static str, u32),
    Git(&'static str),
    /// Removes the file of a commit, if it has one.
    Lose(&'static str),
}

impl Edit {
    fn any() -> impl Strategy<Value = Self> {
        let file = || select(FILES).prop_map(|(file, _)| file);
        let write = (select(FILES), 0..3u8, any::<bool>()).prop_map(|(file, digit, backdate)| {
            Self::Write { file, digit, keeps_date: backdate && cfg!(unix) }
        });
        let portable = prop_oneof![
            16 => write,
            2 => file().prop_map(Self::Remove),
            2 => (file(), file()).prop_map(|(from, to)| Self::Rename(from, to)),
            14 => select(GIT).prop_map(Self::Git),
            1 => select(&["HEAD~", "idea", "origin/main"][..]).prop_map(Self::Lose),
        ];
        #[cfg(unix)]
        let portable = prop_oneof![
            16 => portable,
            1 => (file(), file()).prop_map(|(link, target)| Self::Link(link, target)),
            1 => (file(), select(&[0, 0o644, 0o755][..])).prop_map(|(it, to)| Self::Permit(it, to)),
        ];
        portable
    }

    /// An edit that cannot be made, such as to a file that is gone, changes nothing.
    fn apply(&self, project: &Folder) -> std::io::Result<()> {
        let path = |file: &str| project.path.join(file);
        match *self {
            Self::Write { file: (file, content), digit, keeps_date } => {
                fs::create_dir_all(path(file).parent().unwrap())?;
                fs::write(path(file), fill(content, digit))?;
                if keeps_date {
                    project.backdate(file);
                }
            }
            Self::Remove(file) => fs::remove_file(path(file))?,
            Self::Rename(from, to) => fs::rename(path(from), path(to))?,
            #[cfg(unix)]
            Self::Link(link, target) => {
                fs::remove_file(path(link)).ok();
                std::os::unix::fs::symlink(path(target), path(link))?;
            }
            #[cfg(unix)]
            Self::Permit(file, mode) => {
                fs::set_permissions(
                    path(file),
                    std::os::unix::fs::PermissionsExt::from_mode(mode),
                )?;
            }
            Self::Git(commands) => commands.split(';').for_each(|it| _ = project.try_git(it)),
            Self::Lose(revision) => {
                let id = project.try_git(&format!("rev-parse --verify -q {revision}")).stdout;
                let id = String::from_utf8_lossy(id.trim_ascii());
                let (folder, file) = id.split_at_checked(2).unwrap_or(("no", "commit"));
                fs::remove_file(path(&format!(".git/objects/{folder}/{file}")))?;
            }
        }
        Ok(())
    }
}

fn fill(content: &str, digit: u8) -> String {
    content
        .rsplit_once('#')
        .map_or(content.to_owned(), |(start, end)| format!("{start}{digit}{end}"))
}

fn project(sandbox: &Sandbox) -> Folder {
    let project = sandbox.pushed("kestrel");
    for (file, content) in FILES.iter().rev().filter(|(file, _)| !file.contains("git")) {
        project.write(file, fill(content, 0)).backdate(file);
    }
    project.write(".gitignore", ".env\n.env.local\nbuild\n").commit();
    project
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        max_shrink_iters: 64,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_edits_make_the_cache_differ(
        steps in prop::collection::vec((Edit::any(), prop::bool::weighted(0.7), prop::bool::weighted(0.9)), 24),
    ) {
        let sandbox = Sandbox::new();
        let project = project(&sandbox);
        settle();
        sandbox.undated_scan(&sandbox.cached());
        for (edit, waits, read_git) in steps {
            edit.apply(&project).ok();
            if waits {
                settle();
            }
            let cached = sandbox.undated_scan(&Options { read_git, ..sandbox.cached() });
            let uncached = sandbox.undated_scan(&Options { read_git, ..sandbox.code.options() });
            prop_assert_eq!(cached, uncached, "after {:?}", edit);
        }
    }
}
