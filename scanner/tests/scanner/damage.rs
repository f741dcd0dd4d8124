//! A damaged part costs only the facts that depend on it, and a repository's config runs nothing.

use hangar_api::risk::Backup;
use hangar_api::scan::ProblemCode;

use crate::sandbox::{Folder, Sandbox, counts, succeed};

/// Which of commits, unpushed, uncommitted, untracked and stashes are still known after `damage`.
fn known_after(damage: impl FnOnce(&Folder)) -> [bool; 5] {
    let sandbox = Sandbox::new();
    let repository = sandbox.pushed("kestrel");
    repository.write("package.json", r#"{"name": "falcon"}"#).commit().git("push");
    damage(&repository);
    let project = repository.project();
    assert_eq!((project.name.as_str(), project.backup), ("falcon", Backup::Unknown));
    assert_eq!(project.problems[0].code, ProblemCode::UnreadableRepository);
    assert!(!format!("{:?}", project.problems).contains("hunter2"));
    counts(&project.git.unwrap()).map(|count| count.is_some())
}

fn garble(file: &'static str) -> impl FnOnce(&Folder) {
    move |repository| _ = repository.write(file, "[garbage https://dev:hunter2@example.com\n")
}

fn lose(revision: &'static str) -> impl FnOnce(&Folder) {
    move |repository| {
        let id = repository.git(&format!("rev-parse {revision}"));
        repository.git("rm --cached a.txt; add a.txt");
        repository.remove(&format!(".git/objects/{}/{}", &id[..2], &id[2..]));
    }
}

#[test]
fn only_the_counts_that_need_a_damaged_part_are_unknown() {
    assert_eq!(known_after(garble(".git/index")), [true, true, false, false, true]);
    assert_eq!(known_after(|it| _ = it.write(".git/index", "")), [true, true, false, false, true]);
    assert_eq!(known_after(garble(".git/refs/heads/idea")), [true, false, true, true, true]);
    assert_eq!(known_after(garble(".git/refs/heads/main")), [false, false, false, true, true]);
    assert_eq!(known_after(garble(".git/refs/stash")), [true, true, true, true, false]);
    assert_eq!(known_after(lose("HEAD~")), [false, false, true, true, true]);
    assert_eq!(known_after(lose("HEAD^{tree}")), [true, true, false, true, true]);
    assert_eq!(known_after(garble(".git/config")), [false; 5]);
    assert_eq!(known_after(|it| _ = it.remove(".git/HEAD")), [false; 5]);
    assert_eq!(known_after(|it| _ = it.remove(".git").write(".git", "gitdir: gone")), [false; 5]);
}

#[test]
fn a_damaged_index_is_called_so_and_its_remedy_works() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    for garbage in ["", "DIRC", &"garbage ".repeat(20)] {
        repository.write(".git/index", garbage);
        let message = &repository.project().problems[0].message;
        assert!(message.starts_with("The index could not be read: it is damaged"), "{message}");
    }
    repository.write("a.txt", "kept").remove(".git/index").git("reset");
    repository.has_status(1, 0);
}

#[test]
fn a_repositorys_configuration_runs_nothing() {
    for flags in ["", "--ref-format=reftable"] {
        let sandbox = Sandbox::new();
        let is_supported = sandbox.home.try_git(&format!("init {flags} probe")).status.success();
        let _library = sandbox.repository("library");
        let repository = sandbox.repository_with("kestrel", if is_supported { flags } else { "" });
        repository.write("a.txt", "stashed").git("stash; submodule add ../library lib");
        let marker = sandbox.home.path.join("ran");
        for folder in [repository.folder("lib"), repository.folder("")] {
            folder.write(".gitattributes", "*.txt filter=mark diff=mark").commit();
        }
        for folder in [repository.folder("lib"), repository.folder("")] {
            for key in "filter.mark.clean diff.mark.textconv core.fsmonitor core.pager gpg.program"
                .split(' ')
            {
                let touch = format!("touch '{}'; cat", marker.display());
                succeed(folder.command("config").args([key, &touch]));
            }
            folder.backdate("a.txt");
        }
        assert_eq!(repository.project().git.unwrap().uncommitted, Some(0));
        assert!(!marker.exists());
        repository.git("status");
        assert!(marker.exists(), "git itself does run them");
    }
}

#[cfg(unix)]
#[test]
fn pipes_are_never_opened() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    let plain = sandbox.code.folder("plain");
    let stuck = sandbox.repository("stuck");
    plain.touch("go.mod");
    stuck.remove(".git/config");
    repository.remove("b.txt").backdate("a.txt");
    let pipes = "README.md package.json logo.png .gitignore .gitattributes b.txt";
    for (folder, pipes) in [(&repository, pipes), (&plain, pipes), (&stuck, ".git/config")] {
        succeed(
            std::process::Command::new("mkfifo").current_dir(&folder.path).args(pipes.split(' ')),
        );
    }
    assert_eq!(sandbox.found(), ["kestrel", "plain", "stuck"]);
    assert_eq!(plain.project().files.unwrap().count, 1);
    assert!(stuck.project().problems[0].message.contains("`config` is not a regular file"));
}

#[cfg(unix)]
#[test]
fn a_link_loop_is_a_problem_and_other_links_are_skipped() {
    let sandbox = Sandbox::new();
    let project = sandbox.code.folder("kestrel");
    project.touch("go.mod").link("itself", "itself").link("dangling", "nowhere");
    sandbox.code.link("up", "..").link("alias", "kestrel");
    let document = sandbox.code.scan();
    assert_eq!(sandbox.code.relative(&document), ["kestrel"]);
    let ([outer], [inner]) = (&document.roots[0].problems[..], &document.projects[0].problems[..])
    else {
        panic!("{document:?}");
    };
    assert_eq!(Some(outer.file.as_str()), sandbox.code.path.join("up").to_str());
    assert_eq!((inner.code, inner.file.as_str()), (ProblemCode::SymlinkLoop, "itself"));
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_are_escaped() {
    use std::os::unix::ffi::OsStrExt;
    let name = std::ffi::OsStr::from_bytes;
    let sandbox = Sandbox::new();
    let repository = sandbox.code.folder(name(b"caf\xe9"));
    repository.write(name(b"a\xf1o/main.rs"), "fn main() {}").git("init");
    repository.commit().write(name(b"nuev\xf3"), "");
    let project = &sandbox.code.scan().projects[0];
    assert!(project.path.ends_with(r"/code/caf\xe9"));
    assert_eq!((project.name.as_str(), project.languages[0].bytes), (r"caf\xe9", 12));
    assert_eq!(counts(project.git.as_ref().unwrap()), [1, 1, 0, 1, 0].map(Some));
}

#[test]
fn a_missing_root_is_a_problem() {
    let sandbox = Sandbox::new();
    let gone = sandbox.code.folder("unplugged");
    sandbox.code.remove("unplugged");
    let root = &gone.scan().roots[0];
    assert_eq!(
        (root.problems[0].code, &root.problems[0].file),
        (ProblemCode::UnreadableFolder, &root.path)
    );
}
