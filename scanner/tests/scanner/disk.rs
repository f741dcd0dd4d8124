//! Sizes, regenerable folders and worktrees.

use std::path::Path;
use std::sync::Mutex;

use hangar_api::disk::{Ground, ProjectDisk};
use hangar_api::risk::Backup;
use hangar_api::scan::ProblemCode;
use hangar_scanner::{Scope, disk};

use crate::sandbox::{Folder, Sandbox};

/// Sorted by path.
fn measure(folder: &Folder) -> Vec<ProjectDisk> {
    let (roots, options) = ([folder.path.clone()], folder.options());
    let projects = Mutex::new(Vec::new());
    let scope = Scope { roots: &roots, only: None, options: &options };
    assert_eq!(disk::run(&scope, &|project| projects.lock().unwrap().push(project)), []);
    let mut projects = projects.into_inner().unwrap();
    projects.sort_by(|one, other| one.path.cmp(&other.path));
    projects
}

fn regenerable(project: &Folder) -> String {
    let folders = disk::regenerable_folders(&project.path, &project.options());
    let inner = |it: &Path| it.strip_prefix(&project.path).unwrap().to_string_lossy().into_owned();
    folders.iter().map(|it| inner(it).replace('\\', "/")).collect::<Vec<_>>().join(" ")
}

fn own_bytes(project: &ProjectDisk) -> u64 {
    project.bytes - project.git_bytes
}

#[test]
fn a_row_gives_bytes_tool_command_and_evidence() {
    let sandbox = Sandbox::new();
    let app = sandbox.repository("app");
    app.write(".gitignore", "dist\n").touch("pnpm-lock.yaml web/package.json").commit();
    app.write("web/node_modules/a/dist/a.js", [0; 9000]).write("dist/b.js", [0; 70]);
    let project = &measure(&app)[0];
    let [installed, built] = &project.regenerable[..] else { panic!("{project:?}") };
    assert_eq!((installed.bytes, installed.ground), (9000, Ground::Name));
    assert_eq!(installed.restore.as_deref(), Some("pnpm install"));
    assert_eq!(installed.evidence.as_deref(), Some("pnpm-lock.yaml"));
    assert_eq!((built.bytes, built.ground, &built.restore), (70, Ground::Ignored, &None));
    assert_eq!(own_bytes(project), 9000 + 70 + 6 + 5 + 3);
}

#[test]
fn output_counts_only_where_git_ignores_that_very_folder() {
    let sandbox = Sandbox::new();
    let app = sandbox.repository("app");
    app.write(".gitignore", "/dist\n*.p12\nnotes\n").write("new/.gitignore", "target/\n");
    app.touch("dist/a build/key.p12 src/dist/a notes/out/essay new/target/debug/build/a");
    assert_eq!(regenerable(&app), "dist new/target");

    let plain = sandbox.code.folder("plain");
    plain.write(".gitignore", "dist\n").touch("dist/a node_modules/a");
    assert_eq!(regenerable(&plain), "node_modules");
}

#[test]
fn a_tracked_file_keeps_its_folder_in_any_letter_case() {
    for flags in ["", "--object-format=sha256"] {
        let sandbox = Sandbox::new();
        let app = sandbox.repository_with("app", flags);
        app.touch("build/release.sh node_modules/patched.js Src2/DIST/kept.js").commit();
        app.write(".gitignore", "build\ndist\nnode_modules\n").remove("Src2");
        app.touch("src2/dist/kept.js build/__pycache__/a.pyc");
        assert_eq!(regenerable(&app), "build/__pycache__");
    }
}

#[test]
fn a_submodule_answers_for_its_own_files() {
    let sandbox = Sandbox::new();
    let library = sandbox.repository("library");
    library.touch("node_modules/patched.js").write(".gitignore", "out\n").commit();
    let app = sandbox.repository("app");
    app.git("submodule add ../library lib");
    app.write(".gitignore", "dist\n").commit().touch("lib/out/a lib/dist/a");
    assert_eq!(regenerable(&app), "lib/out");
    assert_eq!(measure(&app).len(), 1);
}

#[test]
fn a_repository_of_any_kind_keeps_the_folder_around_it() {
    let sandbox = Sandbox::new();
    let app = sandbox.repository("app");
    app.folder("node_modules/a/b/c/d/e/f/fork").git("init");
    app.folder("Pods/mirror").git("init --bare");
    app.touch(".next/old/.hg/requires .turbo/log Podfile");
    assert_eq!(regenerable(&app), ".turbo");
}

#[test]
fn a_folder_named_like_a_tools_needs_that_tools_file_beside_it() {
    let sandbox = Sandbox::new();
    let app = sandbox.repository("app");
    app.touch("src/Pods/List.tsx Carthage/chapter.md ios/Pods/a.m ios/Podfile");
    assert_eq!(regenerable(&app), "ios/Pods");
}

#[test]
fn nothing_is_regenerable_without_a_sound_index() {
    let sandbox = Sandbox::new();
    let app = sandbox.repository("app");
    app.touch("node_modules/a").write(".git/index", "DIRC, and then nothing of any use at all");
    let project = &measure(&app)[0];
    assert_eq!(project.regenerable, []);
    assert_eq!(project.problems[0].code, ProblemCode::UnreadableRepository);
    assert_eq!(regenerable(app.remove(".git/index")), "");
    app.remove(".git").git("init");
    assert_eq!(regenerable(&app), "node_modules");
}

#[test]
fn a_venv_must_be_one_and_candidates_lie_five_levels_deep_at_most() {
    let sandbox = Sandbox::new();
    let app = sandbox.repository("app");
    app.touch("venv/notes.md .venv/pyvenv.cfg 1/2/3/4/.turbo/a 1/2/3/4/5/.turbo/a");
    assert_eq!(regenerable(&app), ".venv 1/2/3/4/.turbo");
}

#[test]
fn a_nested_repository_counts_once_whether_or_not_it_is_a_project() {
    let sandbox = Sandbox::new();
    let app = sandbox.repository("app");
    sandbox.repository("app/tools/inner").write("big", vec![1; 1_000_000]);
    sandbox.repository("app/vendor/hidden").write("big", vec![1; 3_000_000]);
    let megabytes: Vec<_> = measure(&app).iter().map(|it| it.bytes / 1_000_000).collect();
    assert_eq!(megabytes, [3, 1]);
}

#[cfg(unix)]
#[test]
fn links_and_holes_promise_no_space() {
    use std::fs;

    let sandbox = Sandbox::new();
    let (app, other) = (sandbox.repository("app"), sandbox.repository("other"));
    app.write("node_modules/own", [1; 1000]).write("node_modules/shared", [1; 600]);
    let inside = |name: &str| app.path.join("node_modules").join(name);
    fs::hard_link(inside("own"), inside("again")).unwrap();
    fs::hard_link(inside("shared"), other.path.join("shared")).unwrap();
    fs::File::create(inside("sparse")).unwrap().set_len(5 << 30).unwrap();
    app.link("node_modules/linked", &other.path).link(".next", &other.path);
    let projects = measure(&sandbox.code);
    assert_eq!(Vec::from_iter(projects[0].regenerable.iter().map(|it| it.bytes)), [1000]);
    assert_eq!(Vec::from_iter(projects.iter().map(own_bytes)), [1306, 306]);
    assert_eq!(own_bytes(&measure(&other)[0]), 606, "no name elsewhere was measured");
}

#[test]
fn an_edit_is_work_and_an_install_is_not() {
    let sandbox = Sandbox::new();
    let app = sandbox.code.folder("app");
    app.git("init");
    app.touch("build/a.sh").backdate("build/a.sh").commit_at(1_650_000_000, "Old");
    app.touch("node_modules/a .DS_Store");
    let touched = || measure(&app)[0].touched_at.unwrap().as_second();
    assert_eq!(touched(), 1_650_000_000);
    app.write("build/a.sh", "edited");
    assert!(touched() > 1_700_000_000);
}

#[test]
fn worktrees_are_listed_wherever_they_are_with_their_unbacked_work() {
    let sandbox = Sandbox::new();
    let app = sandbox.pushed("app");
    app.write(".gitignore", ".env\nnode_modules\n.claude\n").commit().git("push");
    app.git(
        "worktree add --detach ../../.codex/worktrees/1/app; worktree add .claude/worktrees/fox; \
         worktree add -b cursor/gone ../gone; worktree add ../keys",
    );
    sandbox.home.touch(".codex/worktrees/1/app/node_modules/a code/keys/.env");
    app.write(".claude/worktrees/fox/a.txt", "edited").touch(".claude/worktrees/fox/new");
    sandbox.code.folder("gone").commit();
    sandbox.code.remove("gone");

    let projects = measure(&sandbox.code);
    assert_eq!(projects.len(), 3, "the main one, and the two that are under the root");
    assert_eq!(own_bytes(&projects[0]), 6 + 26);
    let seen = projects[0].worktrees.iter().map(|it| {
        let counts = [it.unpushed, it.uncommitted, it.untracked];
        (it.agent.as_deref(), it.backup, counts, it.bytes.is_some(), it.remove.is_some())
    });
    assert_eq!(
        seen.collect::<Vec<_>>(),
        [
            (Some("codex"), Backup::Pushed, [Some(0); 3], true, true),
            (Some("claude"), Backup::Unbacked, [Some(0), Some(1), Some(1)], true, false),
            (Some("cursor"), Backup::Unbacked, [Some(1), None, None], false, false),
            (None, Backup::Pushed, [Some(0); 3], true, false),
        ]
    );
}

#[test]
fn a_worktree_with_edits_that_git_overlooks_is_not_called_safe() {
    for flag in ["--skip-worktree", "--assume-unchanged"] {
        let sandbox = Sandbox::new();
        let app = sandbox.pushed("app");
        app.git("worktree add --detach ../side");
        let side = sandbox.code.folder("side");
        side.git(&format!("update-index {flag} a.txt"));
        side.write("a.txt", "edited");
        let listed = &measure(&app)[0].worktrees[0];
        assert_eq!((listed.backup, &listed.remove), (Backup::Unknown, &None), "{flag}");
    }
}
