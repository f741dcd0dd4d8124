//! Uncommitted and untracked counts in everyday and awkward states of a work tree.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::sandbox::{Folder, Sandbox};

#[test]
fn edits_deletions_and_new_files() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.has_status(0, 0);
    repository.write("a.txt", "9\n").remove("b.txt").touch("new/one new/two").folder("empty");
    repository.has_status(2, 2);
    repository.git("add a.txt");
    repository.write("a.txt", "staged, then edited again").has_status(2, 2);
    assert_eq!(repository.project().files.unwrap().count, 4);
}

#[test]
fn renames_intents_and_removals_from_the_index() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.touch("later.txt").git("mv a.txt z.txt; add -N later.txt; rm --cached b.txt");
    repository.has_status(4, 1);
}

#[test]
fn a_merge_conflict_counts_each_path_once() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.git("switch -c theirs");
    repository.write("a.txt", "theirs").write("new", "theirs").remove("b.txt").commit();
    repository.git("switch main");
    repository.write("a.txt", "ours").write("new", "ours").write("b.txt", "ours").commit();
    assert!(!repository.try_git("merge theirs").status.success());
    repository.has_status(3, 0);
}

#[test]
fn a_file_and_a_folder_swap_places() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.remove("a.txt").remove("src").touch("a.txt/inner src").has_status(2, 2);
    repository.git("add -A");
    repository.has_status(4, 0);
}

#[cfg(unix)]
#[test]
fn modes_and_links() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.link("latest", "a.txt").commit().has_status(0, 0);
    std::fs::set_permissions(repository.path.join("a.txt"), PermissionsExt::from_mode(0o755))
        .unwrap();
    repository.remove("latest").link("latest", "b.txt").has_status(2, 0);
    repository.git("config core.fileMode false; mv src moved; reset");
    repository.link("src", "moved").has_status(2, 2);
}

#[test]
fn files_that_git_is_told_to_overlook() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.git("update-index --skip-worktree a.txt; update-index --assume-unchanged b.txt");
    repository.write("a.txt", "local").write("b.txt", "local").has_status(0, 0);
}

#[test]
fn sparse_checkouts() {
    for flags in ["--no-sparse-index src", "--sparse-index src", "--no-cone /src/ /a.txt"] {
        let sandbox = Sandbox::new();
        let repository = sandbox.repository("kestrel");
        repository.write(".gitignore", "*.log").touch("far/one far/deep/two").commit();
        repository.git(&format!("sparse-checkout set {flags}"));
        repository.touch("src/run.log").has_status(0, 0);
        repository.write("a.txt", "staged").git("add a.txt");
        repository.write("far/one", "came back").touch("far/new").has_status(2, 1);
    }
}

#[test]
fn other_forms_of_index() {
    for form in ["--split-index", "--index-version 4", "--untracked-cache"] {
        let sandbox = Sandbox::new();
        let repository = sandbox.repository("kestrel");
        repository.git(&format!("config splitIndex.maxPercentChange 100; update-index {form}"));
        repository.write("a.txt", "new").touch("d e").git("add a.txt d; rm b.txt");
        repository.has_status(3, 1);
        repository.commit().has_status(0, 0);
    }
}

#[test]
fn converted_line_ends_are_no_change() {
    for (attributes, autocrlf) in [("", true), ("*.txt text eol=crlf", false)] {
        let sandbox = Sandbox::new();
        let repository = sandbox.repository("kestrel");
        repository.write(".gitattributes", attributes).commit().remove("a.txt").remove("b.txt");
        repository
            .git(&format!("config core.autocrlf {autocrlf}; config core.safecrlf true; restore ."));
        assert_eq!(std::fs::read(repository.path.join("a.txt")).unwrap(), b"a\r\n");
        repository.backdate("a.txt").write("b.txt", "B\r\n").has_status(1, 0);
    }
}

#[test]
fn every_source_of_ignore_rules_applies() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    sandbox.home.write(".config/git/ignore", "*.bak").write("ignores", "*.swp");
    repository
        .write(".git/info/exclude", "/private")
        .write(".gitignore", "\u{feff}*.log\r\nout/\r\n");
    repository.write("src/.gitignore", "!keep.log\n/local").touch("out/kept").git("add -f out");
    repository.commit().touch("a.bak a.swp private a.log local out/new out/.gitignore");
    repository.touch("src/keep.log src/local src/private node_modules/x/index.js").has_status(0, 5);
    repository.git("config core.excludesFile ~/ignores; config status.showUntrackedFiles no");
    repository.touch("b.bak").write("out/kept", "edited").has_status(1, 6);
}

#[test]
fn a_name_in_another_case_is_tracked_where_case_is_ignored() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.git("config core.ignoreCase true");
    std::fs::rename(repository.path.join("a.txt"), repository.path.join("A.txt")).unwrap();
    assert_eq!(repository.agrees_with_git().untracked, Some(0));
}

#[test]
fn a_nested_repository_is_one_untracked_entry() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    sandbox.repository("kestrel/nested");
    repository.touch("hollow/one hollow/two").folder("hollow/.git");
    repository.has_status(0, 3);
}

#[test]
fn a_submodule_is_one_path_however_it_changed() {
    let sandbox = Sandbox::new();
    let (_library, repository) = (sandbox.repository("library"), sandbox.repository("kestrel"));
    repository.git("submodule add ../library lib");
    let submodule = repository.folder("lib");
    repository.commit().has_status(0, 0);
    submodule.touch("new");
    repository.has_status(1, 0);
    repository.git("config submodule.lib.ignore untracked");
    repository.has_status(0, 0);
    submodule.write("a.txt", "edited");
    repository.has_status(1, 0);
    submodule.commit();
    repository.has_status(1, 0);
    repository.git("submodule deinit -f lib");
    repository.has_status(0, 0);
}

#[test]
fn an_lfs_file_is_compared_with_its_pointer() {
    const SHA256_OF_HELLO: &str =
        "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824";
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    // A stand-in for Git LFS, which writes the pointer that it would.
    let clean = format!("cat >/dev/null; echo oid sha256:{SHA256_OF_HELLO}; echo size 5");
    crate::sandbox::succeed(repository.command("config filter.lfs.clean").arg(clean));
    repository.write(".gitattributes", "*.bin filter=lfs").write("big.bin", "hello").commit();
    repository.backdate("big.bin").has_status(0, 0);
    assert_eq!(repository.write("big.bin", "HELLO").project().git.unwrap().uncommitted, Some(1));
}

#[test]
fn what_only_a_filter_could_tell_is_unknown() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.git("config filter.order.clean sort");
    repository.write(".gitattributes", "list filter=order").write("list", "b\na\n").commit();
    repository.has_status(0, 0);
    let project = repository.backdate("list").project();
    assert_eq!(project.git.unwrap().uncommitted, None);
    assert!(project.problems[0].message.contains("`list`: only the `order` filter"));
    repository.git("status");
    repository.has_status(0, 0);
}

fn act(repository: &Folder, action: usize, path: &str) {
    let target = repository.path.join(path);
    let git = |arguments: &str| drop(repository.try_git(arguments));
    // A step that the state does not allow is skipped.
    match action {
        0..=2 => {
            let _ = std::fs::create_dir_all(target.parent().unwrap());
            let _ = std::fs::write(target, format!("{action}\n"));
        }
        3 => drop(std::fs::remove_file(&target).or_else(|_| std::fs::remove_dir_all(&target))),
        4 => git(&format!("add {path}")),
        5 => git(&format!("add -N {path}")),
        6 => git(&format!("rm -r --cached {path}")),
        7 => git("commit -m Step"),
        8 => git("stash"),
        _ => git("reset --soft HEAD~"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_sequence_of_edits_counts_as_in_git(steps in prop::collection::vec(
        (0..10_usize, prop::sample::select(&["a.txt", "a.txt/x", "src", "src.x", "src/c.txt", "src/d/e", "src0"][..])),
        1..24,
    )) {
        let sandbox = Sandbox::new();
        let repository = sandbox.repository("kestrel");
        for (action, path) in steps {
            act(&repository, action, path);
        }
        repository.agrees_with_git();
    }
}
