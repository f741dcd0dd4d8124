//! Repositories in every state come back as they were.

use std::fs;
use std::path::PathBuf;

use hangar_tests::Machine;

use super::{contents, left_out, rescue, restore, round_trip, sh, steps};
use crate::documents::column;

const FILES: [(&str, &str); 4] =
    [("a.txt", "a\n"), ("b.txt", "b\n"), ("app/main.go", "go\n"), ("docs/guide.md", "guide\n")];

fn scripted(machine: &Machine, script: &str) -> PathBuf {
    let project = machine.pushed_repository("kestrel", &FILES);
    sh(machine, &project, script);
    project
}

/// A clone, made with `flags`, of a remote with three commits.
fn cloned(machine: &Machine, flags: &str) -> PathBuf {
    let remote = machine.root.join("remotes/kestrel.git");
    scripted(machine, "for n in 1 2; do echo $n > a.txt; git commit -qam $n; done; git push -q");
    machine.git(&remote, &["config", "uploadpack.allowFilter", "true"]);
    let script = format!(
        "git clone -q {flags} 'file://{}' clone; cd clone
        echo mine > b.txt; git commit -qam Mine; echo more >> a.txt; git stash -q; echo new > new",
        remote.display()
    );
    sh(machine, &machine.code, &script);
    machine.code.join("clone")
}

#[test]
fn a_messy_repository_comes_back_whole() {
    let machine = Machine::default();
    let project = scripted(
        &machine,
        r#"printf '*.bat eol=crlf\n*.id ident\n*.auto text=auto\n' > .gitattributes
        printf '.env\nnode_modules/\n' > .gitignore; echo private >> .git/info/exclude
        echo x > gone; echo x > moved; echo x > run.sh; mkdir was; echo x > was/folder
        git add .; git commit -qm Unpushed; git tag light; git tag -am Release v1; git notes add -m Note
        git remote set-head origin main; git remote set-url origin https://dev:hunter2@example.com/k.git
        git switch -qc "fix/it's"; echo fix > a.txt; git commit -qam Fix; git switch -q main
        echo one > a.txt; git stash push -qm 'The "first" $(one)'
        echo two > b.txt; echo loose > loose; git stash push -qum Second
        echo staged > a.txt; git add a.txt; echo unstaged >> a.txt
        rm gone; git mv moved renamed; chmod +x run.sh; rm -r was; ln -s docs was; ln -s nowhere link
        printf 'lf\nonly\n' > x.bat; printf '$Id$\n' > x.id; printf 'mixed\r\nends\n\377' > x.auto
        echo odd > "$(printf 'new\nline "q" \\ é')"; echo dash > ./-rf; cp b.txt same-as-tracked
        mkdir -p node_modules/left; echo x > node_modules/left/i.js; echo KEY=1 > .env; echo x > private
        git config core.autocrlf true"#,
    );
    let (restored, printed) = round_trip(&machine, &project, &[".env", "node_modules", "private"]);
    assert!(
        printed.contains("2 branches, 2 tags, 2 stashes, 6 uncommitted files, 8 untracked files"),
        "{printed}"
    );
    assert!(printed.contains("ignored by git: .env, node_modules, private\n"), "{printed}");
    assert!(!printed.contains("hunter2"));
    assert_eq!(
        machine.git(&restored, &["remote", "get-url", "origin"]),
        "https://example.com/k.git"
    );
    assert_eq!(machine.git(&restored, &["rev-parse", "--abbrev-ref", "@{u}"]), "origin/main");
    assert_eq!(machine.git(&restored, &["show", "stash@{0}^3:loose"]), "loose");
    assert_eq!(sh(&machine, &restored, "git check-attr eol x.bat"), "x.bat: eol: crlf\n");
    sh(&machine, &machine.home, "git clone -q the*/*.bundle plain && test -f plain/gone");
}

#[test]
fn nothing_that_a_repository_names_is_run() {
    let machine = Machine::default();
    let project = scripted(
        &machine,
        r#"echo x > a.txt; git stash -q; echo '* filter=note' > .gitattributes; echo y > b.txt
        printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" > .git/note; chmod +x .git/note
        for hook in post-index-change reference-transaction; do cp .git/note .git/hooks/$hook; done
        for key in core.fsmonitor filter.note.clean filter.note.process core.pager gpg.program; do
            git config $key "$PWD/.git/note"
        done; git config log.showSignature true"#,
    );
    assert_eq!(rescue(&machine, &project, &["--json"]).json()["saved"][0]["format"], "bundle");
    assert!(!project.join("ran").exists());
}

#[test]
fn a_repository_without_commits_comes_back() {
    let machine = Machine::default();
    let project = machine.write("new", &FILES);
    sh(&machine, &project, "git init -qb trunk; git add a.txt; git add -N b.txt");
    round_trip(&machine, &project, &[]);
}

#[test]
fn sha256_a_detached_head_and_a_split_index_come_back() {
    let machine = Machine::default();
    let project = machine.write("modern", &FILES);
    let script = "git init -q --object-format=sha256; git add .; git commit -qm One
        git switch -q --detach; echo two > a.txt; git commit -qam Two; echo three > a.txt
        git update-index --split-index; git update-index --assume-unchanged b.txt; echo hid > b.txt";
    sh(&machine, &project, script);
    round_trip(&machine, &project, &[]);
}

#[test]
fn a_conflict_comes_back_and_can_be_finished() {
    for (operation, commits) in [("merge", "4"), ("rebase", "3")] {
        let machine = Machine::default();
        let script = format!(
            "git switch -qc side; echo side > a.txt; git commit -qam Side; git switch -q main
            echo main > a.txt; git commit -qam Main; git {operation} side || git branch -qD side"
        );
        let (restored, _) = round_trip(&machine, &scripted(&machine, &script), &[]);
        let finish =
            format!("echo both > a.txt; git add .; GIT_EDITOR=true git {operation} --continue");
        sh(&machine, &restored, &finish);
        assert_eq!(machine.git(&restored, &["rev-list", "--count", "main"]), commits);
    }
}

#[test]
fn a_sparse_checkout_stays_sparse() {
    for flag in ["--sparse-index", "--no-sparse-index"] {
        let machine = Machine::default();
        let script = format!("git sparse-checkout set --cone {flag} app; echo edit > app/main.go");
        let (restored, printed) = round_trip(&machine, &scripted(&machine, &script), &[]);
        assert!(printed.contains("1 uncommitted file."), "{printed}");
        sh(
            &machine,
            &restored,
            "test ! -e docs; git sparse-checkout disable; test -f docs/guide.md",
        );
    }
}

#[test]
fn a_shallow_clone_comes_back_without_its_remote() {
    let machine = Machine::default();
    let project = cloned(&machine, "--depth 1");
    sh(&machine, &machine.root, "mv remotes away");
    let (restored, printed) = round_trip(&machine, &project, &[]);
    assert!(printed.contains("never fetched"), "{printed}");
    sh(&machine, &machine.root, "mv away remotes");
    let count = sh(&machine, &restored, "git fetch -q --unshallow; git rev-list --count HEAD");
    assert_eq!(count, "4\n");
}

#[test]
fn a_partial_clone_comes_back_and_fetches_the_rest_later() {
    for flags in ["--filter=blob:none", "--filter=tree:0", "--filter=blob:none --sparse"] {
        let machine = Machine::default();
        let project = cloned(&machine, flags);
        sh(&machine, &machine.root, "mv remotes away");
        let (restored, printed) = round_trip(&machine, &project, &[]);
        assert!(printed.contains("never fetched"), "{printed}");
        sh(&machine, &machine.root, "mv away remotes");
        assert_eq!(machine.git(&restored, &["show", "HEAD~2:a.txt"]), "1");
    }
}

#[test]
fn a_partial_clone_whose_remote_was_added_again_is_still_one() {
    let machine = Machine::default();
    let project = cloned(&machine, "--filter=blob:none");
    let script = "url=$(git remote get-url origin); git remote remove origin
        git remote add origin \"$url\"; git config --unset extensions.partialClone || true";
    sh(&machine, &project, script);
    round_trip(&machine, &project, &[]);
}

#[test]
fn a_link_with_a_new_time_is_no_change() {
    let machine = Machine::default();
    let script = "ln -s a.txt link; git add .; git commit -qm Link; touch -ht 200101010000 link";
    let report = rescue(&machine, &scripted(&machine, script), &["--json"]).json();
    assert_eq!(report["saved"][0]["holds"]["uncommitted"], 0);
}

#[test]
fn a_linked_worktree_comes_back_as_a_repository() {
    let machine = Machine::default();
    scripted(&machine, "git worktree add -q ../linked; cd ../linked; echo x > a.txt; git add .");
    round_trip(&machine, &machine.code.join("linked"), &[]);
}

#[test]
fn a_folder_of_a_larger_repository_takes_its_history_along() {
    let machine = Machine::default();
    let top = scripted(&machine, "echo x > app/main.go; echo x > app/go.mod; echo x > docs/new");
    let report = rescue(&machine, &top.join("app"), &["--json"]).json();
    assert_eq!(left_out(&report["saved"][0], "other"), ["../docs/new"]);
    let restored = restore(&machine, &steps(&report["saved"][0]));
    assert_eq!(contents(&restored, &[".git"]), contents(&top, &[".git", "docs/new"]));
}

#[test]
fn repositories_inside_get_files_of_their_own() {
    let machine = Machine::default();
    machine.pushed_repository("library", &FILES);
    let project = scripted(
        &machine,
        "for name in edited tidy; do
            git -c protocol.file.allow=always submodule -q add ../library.git $name
        done
        echo .agents > .gitignore; git add .; git commit -qm Submodules; echo mine > edited/a.txt
        git init -q nested; echo x > nested/x; git worktree add -q .agents/one; echo x > .agents/one/x",
    );
    let report = rescue(&machine, &project, &["--json"]).json();
    let saved = &report["saved"];
    assert_eq!(left_out(&saved[0], "repository"), [".agents/one", "edited", "nested", "tidy"]);
    let prefix = project.to_str().unwrap();
    let projects = column(saved, "project").into_iter().map(|path| path.replace(prefix, ""));
    assert_eq!(Vec::from_iter(projects), ["", "/.agents/one", "/edited", "/nested"]);
    assert_eq!(column(saved, "format"), ["bundle"; 4]);
    let restored = restore(&machine, &steps(&saved[2]));
    assert_eq!(fs::read_to_string(restored.join("a.txt")).unwrap(), "mine\n");
}

#[test]
fn a_damaged_repository_is_archived_as_it_is() {
    let machine = Machine::default();
    let project = scripted(&machine, "echo junk > .git/index");
    let output = rescue(&machine, &project, &["--json"]);
    assert!(
        output.stderr.contains("Git could not read") && output.stderr.contains("index"),
        "{output:?}"
    );
    let restored = restore(&machine, &steps(&output.json()["saved"][0]));
    assert_eq!(contents(&restored, &[]), contents(&project, &[]));
}

#[test]
fn files_in_a_submodule_that_is_not_checked_out_are_named_as_left_out() {
    let machine = Machine::default();
    machine.pushed_repository("library", &FILES);
    let project = scripted(
        &machine,
        "for name in empty used; do
            git -c protocol.file.allow=always submodule -q add ../library.git $name
        done
        git commit -qm Submodules; git submodule -q deinit --all; echo mine > used/notes.txt",
    );
    let report = rescue(&machine, &project, &["--json"]).json();
    assert_eq!(column(&report["saved"][0]["left_out"], "path"), ["used"]);
    assert_eq!(left_out(&report["saved"][0], "unreadable"), ["used"]);
}
