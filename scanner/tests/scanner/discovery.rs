//! Which folders are projects.

use std::sync::Mutex;

use hangar_scanner::{Options, Progress};

use crate::sandbox::Sandbox;

/// The projects found among `files`, in which `x/.git` makes a repository and `x=y` gives a content.
fn projects(files: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    for file in files.split_whitespace() {
        match (file.strip_suffix("/.git"), file.split_once('=')) {
            (Some(folder), _) => drop(sandbox.code.folder(folder).git("init")),
            (_, Some((file, content))) => _ = sandbox.code.write(file, content),
            _ => _ = sandbox.code.touch(file),
        }
    }
    sandbox.found()
}

#[test]
fn repositories_manifests_and_deployed_code_are_projects() {
    assert_eq!(
        projects(
            "notes/.git go/go.mod lock/yarn.lock net/App.csproj ios/App.xcodeproj/project.pbxproj \
             page/index.html page/css/a.css scraps/a.py image/Dockerfile saved/index.html"
        ),
        ["go", "ios", "lock", "net", "notes", "page"]
    );
}

#[test]
fn hidden_installed_and_built_folders_are_passed_by_unless_they_are_repositories() {
    assert_eq!(
        projects(
            ".dotfiles/.git build/.git .cache/a/go.mod node_modules/a/.git dist/go.mod env/a/go.mod"
        ),
        [".dotfiles", "build", "env/a"]
    );
}

#[test]
fn a_stray_manifest_hides_nothing() {
    let below = "tides/Cargo.toml kestrel/.git api/go.mod";
    for stray in [
        r#"package.json={"dependencies":{"tides":"1"}} package-lock.json README.md"#,
        "requirements.txt=tides",
        "docker-compose.yml=services:{tides:{image:postgres}}",
        "Dockerfile=FROM:tides",
        "index.html scratch.js",
    ] {
        assert_eq!(projects(&format!("{stray} {below}")), ["api", "kestrel", "tides"], "{stray}");
    }
    assert_eq!(projects("package.json only/go.mod"), ["only"]);
    assert_eq!(projects("package.json apps/a/.git apps/b/go.mod"), ["apps/a", "apps/b"]);
}

#[test]
fn a_stray_with_code_of_its_own_is_one_more_project() {
    let sandbox = Sandbox::new();
    sandbox.code.touch("requirements.txt scratch.py tides/Cargo.toml tides/main.rs api/go.mod");
    assert_eq!(sandbox.found(), ["", "api", "tides"]);
    assert_eq!(sandbox.code.project().files.unwrap().count, 2);
}

#[test]
fn a_monorepo_without_git_is_one_project() {
    for files in [
        r#"package.json={"workspaces":["birds/*"]} birds/a/package.json birds/b/package.json odd/go.mod"#,
        r#"package.json={"workspaces":["*"]} one/package.json two/package.json"#,
        "pnpm-workspace.yaml packages/a/package.json apps/b/package.json",
        r#"Cargo.toml=workspace.members=["one","two"] one/Cargo.toml two/Cargo.toml"#,
        "go.work=use(./one) one/go.mod",
        "settings.gradle=include(':one',':two') one/build.gradle two/build.gradle",
        r#"All.sln="One\One.csproj" One/One.csproj"#,
        "pom.xml=<module>one</module> one/pom.xml",
        "CMakeLists.txt=add_subdirectory(one) one/CMakeLists.txt",
        "docker-compose.yml frontend/package.json backend/requirements.txt",
        "pubspec.yaml lib/main.dart android/build.gradle ios/A.xcodeproj/x web/index.html web/a.js",
        "requirements.txt app.py templates/index.html templates/base.html",
        "package.json src/index.js codegen/package.json",
    ] {
        assert_eq!(projects(files), [""], "{files}");
    }
}

#[test]
fn inside_a_project_only_a_repository_is_a_new_one() {
    assert_eq!(
        projects(
            "a/.git a/.gitignore=ignored*/ a/member/go.mod a/nested/.git a/nested/deeper/.git \
             a/ignored/.git a/ignored-too/far/.git a/ignored-too/plain/go.mod a/vendor/x/.git \
             b/go.mod b/main.go b/themes/dark/.git"
        ),
        [
            "a",
            "a/ignored",
            "a/ignored-too/far",
            "a/nested",
            "a/nested/deeper",
            "b",
            "b/themes/dark"
        ]
    );
}

#[test]
fn a_submodule_is_no_project_but_an_embedded_repository_is() {
    let sandbox = Sandbox::new();
    let (_library, repository) = (sandbox.repository("library"), sandbox.repository("kestrel"));
    sandbox.repository("kestrel/added");
    sandbox.repository("kestrel/adopted");
    repository.git("submodule add ../library lib; submodule add ./adopted adopted");
    repository.commit().has_status(0, 0);
    assert_eq!(sandbox.found(), ["kestrel", "kestrel/added", "library"]);
}

#[test]
fn linked_worktrees_are_found_anywhere_under_a_root() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    repository.git(
        "worktree add .claude/worktrees/x; worktree add ../.trees/y; worktree add ../../outside",
    );
    repository.has_status(0, 1);
    sandbox.code.git("clone --bare kestrel hub/.bare");
    sandbox.code.folder("hub").write(".git", "gitdir: ./.bare").git("worktree add main");
    assert_eq!(sandbox.found(), [".trees/y", "hub/main", "kestrel", "kestrel/.claude/worktrees/x"]);
    sandbox.code.folder("hub/main").agrees_with_git();
}

#[test]
fn home_is_no_project_and_its_repository_counts_only_for_what_it_tracks() {
    let sandbox = Sandbox::new();
    sandbox.home.touch("package.json index.js code/tracked/go.mod code/loose/go.mod");
    sandbox.home.git("init; add code/tracked; commit -m Dotfiles");
    let document = sandbox.home.scan();
    assert_eq!(sandbox.code.relative(&document), ["loose", "tracked"]);
    assert_eq!(document.projects[0].git, None);
    assert_eq!(document.projects[1].git.as_ref().unwrap().inner_path, "code/tracked");
}

#[test]
fn depth_limits_the_search_inside_projects_too() {
    let sandbox = Sandbox::new();
    sandbox.repository("a");
    sandbox.repository("a/nested");
    sandbox.code.touch("b/c/go.mod");
    let found = |depth| {
        sandbox.code.relative(&sandbox.code.scan_with(&Options { depth, ..sandbox.code.options() }))
    };
    assert_eq!(found(0), [""; 0]);
    assert_eq!(found(1), ["a"]);
    assert_eq!(found(2), ["a", "a/nested", "b/c"]);
}

#[test]
fn overlapping_roots_give_each_project_once_and_progress_ends_complete() {
    let sandbox = Sandbox::new();
    let roots = ["a", "a/nested", "b"].map(|name| sandbox.repository(name).path);
    let roots =
        [&roots[..2], &[sandbox.code.path.join("b/.."), sandbox.code.path.clone()]].concat();
    let reports = Mutex::new(Vec::new());
    let document = hangar_scanner::scan(&roots, &sandbox.code.options(), &|progress| {
        if let Progress::Reading { done, total, .. } = progress {
            reports.lock().unwrap().push((done, total));
        }
    });
    assert_eq!(sandbox.code.relative(&document), ["a", "a/nested", "b"]);
    assert_eq!(document.roots.len(), 3);
    assert_eq!(reports.into_inner().unwrap().into_iter().max(), Some((3, 3)));
}

#[test]
fn without_git_the_same_projects_are_found_and_nothing_is_claimed() {
    let sandbox = Sandbox::new();
    sandbox.repository("a").write(".gitignore", "b.txt");
    sandbox.repository("a/nested");
    let document = sandbox.code.scan_with(&Options { read_git: false, ..sandbox.code.options() });
    assert_eq!(sandbox.code.relative(&document), ["a", "a/nested"]);
    let project = &document.projects[0];
    assert!(project.git.is_none() && project.git_skipped && project.risks.is_empty());
    assert_eq!(project.files.unwrap().count, 3);
}

#[test]
fn a_workspace_whose_manifest_is_damaged_stays_one_project() {
    let sandbox = Sandbox::new();
    let top = sandbox.code.folder("suite");
    top.write("package.json", "{\n<<<<<<< HEAD\n\"workspaces\": [\"parts/*\"]");
    top.write("parts/one/package.json", "{}").write("parts/two/package.json", "{}");
    assert_eq!(sandbox.found(), ["suite"]);
}
