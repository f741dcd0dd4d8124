//! Memory's checks, on real folders.

use std::time::{Duration, Instant};

use hangar_api::checks::CheckReason::{self, *};
use hangar_api::patrol::{BeatReport, DueCheck, DueUnit};
use hangar_scanner::checks::patrol;
use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, ways_to_save};

fn unit(expect: Value) -> DueUnit {
    let expect = serde_json::from_value(expect).unwrap();
    let check = DueCheck { id: "k".into(), revision: 1, expect, wants_history: true };
    DueUnit { checks: vec![check], ..DueUnit::default() }
}

fn look(folder: &Folder, unit: DueUnit) -> BeatReport {
    patrol(&folder.path, &[unit], Instant::now() + Duration::from_secs(600))
}

fn reason(folder: &Folder, expect: Value) -> CheckReason {
    look(folder, unit(expect)).units[0].checks[0].finding.reason
}

fn exists(path: &str) -> Value {
    json!({ "kind": "path_exists", "path": path })
}

fn holds(path: &str, text: &str) -> Value {
    json!({ "kind": "text_present", "path": path, "text": text })
}

fn key(path: &str, keys: &[&str], value: Option<&str>) -> Value {
    json!({ "kind": "structured_key", "path": path, "keys": keys, "value": value })
}

fn script(path: &str, name: &str, definition: Option<&str>) -> Value {
    json!({ "kind": "manifest_script", "path": path, "name": name, "definition": definition })
}

fn dependency(ecosystem: &str, name: &str, version: Option<&str>) -> Value {
    json!({ "kind": "direct_dependency", "ecosystem": ecosystem, "name": name, "version": version })
}

/// Each kind that reads the file at `path`.
fn readers(path: &str) -> [Value; 5] {
    [
        json!({ "kind": "file_hash", "path": path, "sha256": "0" }),
        holds(path, "x"),
        json!({ "kind": "text_absent", "path": path, "text": "x" }),
        script(path, "x", None),
        key(path, &["x"], None),
    ]
}

#[track_caller]
fn expect_all(folder: &Folder, cases: impl IntoIterator<Item = (Value, CheckReason)>) {
    for (expect, wanted) in cases {
        assert_eq!(reason(folder, expect.clone()), wanted, "{expect}");
    }
}

#[test]
fn each_kind_passes_and_fails() {
    let sandbox = Sandbox::new();
    let shop = sandbox.repository("shop");
    shop.write(
        "package.json",
        r#"{"scripts": {"seed": "node seed.js"}, "dependencies": {"react": "^19.0.0"}}"#,
    )
    .write("ci.yml", "jobs:\n  - name: test\n    node: 22\n    strict: true\n")
    .write(
        "Cargo.toml",
        "[package]\nname = \"shop\"\nedition = \"2024\"\n[dependencies]\nserde_json = \"1\"\n",
    )
    .write("Makefile", ".PHONY: lint\nX := a:b\nlint test: build\n\truff .\n\tmypy\n# gone: x\n")
    .write("justfile", "alias s := serve\n@serve port='80':\n  run {{port}}\n");
    let a = "87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7";
    let absent = |text| json!({ "kind": "text_absent", "path": "ci.yml", "text": text });
    let avoided = |name| json!({ "kind": "direct_dependency", "ecosystem": "npm", "name": name, "expected": false });
    expect_all(
        &shop,
        [
            (exists("src"), AsExpected),
            (exists("src/gone.txt"), PathMissing),
            (exists("a.txt/below"), PathMissing),
            (json!({ "kind": "path_exists", "path": "a.txt", "expected": false }), PathExists),
            (json!({ "kind": "file_hash", "path": "a.txt", "sha256": a }), AsExpected),
            (json!({ "kind": "file_hash", "path": "b.txt", "sha256": a }), OtherHash),
            (holds("ci.yml", "test\n    node"), AsExpected),
            (holds("ci.yml", "t.st"), TextMissing),
            (absent(".*"), AsExpected),
            (absent("strict"), TextFound),
            (script("package.json", "seed", Some("node seed.js")), AsExpected),
            (script("package.json", "seed", Some("node")), OtherDefinition),
            (script("package.json", "react", None), ScriptMissing),
            (script("Makefile", "test", Some("ruff .\nmypy")), AsExpected),
            (script("Makefile", "gone", None), ScriptMissing),
            (script("Makefile", "X", None), ScriptMissing),
            (script("justfile", "serve", None), AsExpected),
            (script("justfile", "s", None), AsExpected),
            (key("ci.yml", &["jobs", "0", "node"], Some("22")), AsExpected),
            (key("ci.yml", &["jobs", "0", "strict"], Some("false")), OtherValue),
            (key("Cargo.toml", &["package", "edition"], Some("2024")), AsExpected),
            (key("package.json", &["scripts", "build"], None), KeyMissing),
            (dependency("npm", "react", Some("^19.0.0")), AsExpected),
            (dependency("npm", "react", Some("19")), VersionUnknown),
            (dependency("cargo", "serde-json", None), AsExpected),
            (dependency("npm", "vue", None), DependencyMissing),
            (dependency("go", "x", None), FileMissing),
            (avoided("vue"), AsExpected),
            (avoided("react"), DependencyFound),
        ],
    );
    let lock = r#"{"lockfileVersion": 3, "packages": {"": {"dependencies": {"react": "^19.0.0"}},
        "node_modules/react": {"version": "19.1.0"}, "node_modules/scheduler": {"version": "1.0.0"}}}"#;
    shop.write("package-lock.json", lock).write("Makefile", "include more.mk\n");
    expect_all(
        &shop,
        [
            (dependency("npm", "react", Some("19")), AsExpected),
            (dependency("npm", "react", Some("1")), OtherVersion),
            (dependency("npm", "scheduler", None), DependencyMissing),
            (script("Makefile", "gone", None), Unsupported),
        ],
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let shop = sandbox.code.folder("shop");
    for bytes in ways_to_save(
        "{\n  // año\n  \"scripts\": {\"año\": \"x\"},\n  \"dependencies\": {\"a\": \"1\"},\n}\n",
    ) {
        shop.write("package.json", bytes);
        let checks =
            [holds("package.json", "{\n  // año"), script("package.json", "año", Some("x"))];
        expect_all(
            &shop,
            checks.into_iter().chain([dependency("npm", "a", None)]).map(|it| (it, AsExpected)),
        );
    }
}

#[test]
fn what_cannot_be_read_is_unknown_and_a_missing_file_fails_only_path_exists() {
    let sandbox = Sandbox::new();
    let shop = sandbox.repository("shop");
    shop.write("big.json", " ".repeat((1 << 20) + 1))
        .write("edge.txt", "x".repeat(1 << 20))
        .write(".env", "x=1");
    for (path, wanted) in [
        ("gone.json", FileMissing),
        ("big.json", TooLarge),
        ("src", Unreadable),
        (".env", Private),
        (".git/config", Private),
    ] {
        expect_all(&shop, readers(path).map(|expect| (expect, wanted)));
    }
    assert_eq!(reason(&shop, holds("edge.txt", "x")), AsExpected);
    for broken in ["{\"scripts\": ", "", "<<<<<<< HEAD\n{}\n=======\n", &"[".repeat(200_000)] {
        shop.write("package.json", broken);
        let checks = [
            script("package.json", "x", None),
            key("package.json", &["x"], None),
            dependency("npm", "x", None),
        ];
        expect_all(&shop, checks.map(|expect| (expect, Malformed)));
    }

    let unplugged = sandbox.code.folder("drive");
    for _ in ["empty", "gone"] {
        assert_eq!(reason(&unplugged, exists("a.txt")), RootMissing);
        assert!(!look(&unplugged, unit(exists("a.txt"))).is_mainline);
        std::fs::remove_dir(&unplugged.path).ok();
    }
    shop.commit().git("sparse-checkout set --no-cone /a.txt");
    assert_eq!(reason(&shop, exists("src/c.txt")), FileMissing);
}

#[test]
fn a_check_cannot_read_outside_its_project() {
    let sandbox = Sandbox::new();
    let shop = sandbox.repository("shop");
    sandbox.code.write("outside/secret.json", r#"{"x": 1}"#);
    let absolute = sandbox.code.path.join("outside/secret.json");
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut paths =
        vec!["../outside/secret.json", "src/../../outside/secret.json", absolute.to_str().unwrap()];
    #[cfg(unix)]
    {
        shop.link("door", "../outside").link("file.json", &absolute).link("dangling", "../nowhere");
        shop.link("inner", "src").link("alias.txt", ".env").write(".env", "x");
        paths.extend(["door/secret.json", "door/absent", "file.json", "dangling"]);
        expect_all(
            &shop,
            [(holds("inner/c.txt", "c"), AsExpected), (holds("alias.txt", "x"), Private)],
        );
    }
    for path in paths {
        expect_all(
            &shop,
            readers(path).into_iter().chain([exists(path)]).map(|it| (it, OutsideProject)),
        );
    }
}

#[cfg(unix)]
#[test]
fn a_check_runs_nothing_and_waits_on_no_pipe() {
    let sandbox = Sandbox::new();
    let shop = sandbox.repository("shop");
    shop.write("Makefile", "X := $(shell touch ran)\nlint:\n\ttouch ran\n")
        .write(".gitattributes", "* filter=x\n");
    shop.write(
        ".git/config",
        "[core]\nfsmonitor = touch ran\n[filter \"x\"]\nclean = touch ran\nsmudge = touch ran\n",
    );
    crate::sandbox::succeed(std::process::Command::new("mkfifo").arg(shop.path.join("pipe")));
    expect_all(
        &shop,
        [
            (script("Makefile", "lint", None), AsExpected),
            (holds("pipe", "x"), Unreadable),
            (exists("gone/x"), PathMissing),
        ],
    );
    assert!(!shop.path.join("ran").exists());
}

#[test]
fn a_check_that_is_not_reached_in_time_is_not_reported() {
    let sandbox = Sandbox::new();
    assert!(
        patrol(&sandbox.repository("shop").path, &[unit(exists("a.txt"))], Instant::now())
            .units
            .is_empty()
    );
}

#[test]
fn the_environment_follows_the_folder_its_head_and_the_files_that_were_read() {
    let sandbox = Sandbox::new();
    let shop = sandbox.repository("shop");
    sandbox.code.git("clone shop twin");
    let environment =
        |folder: &Folder| look(folder, unit(holds("a.txt", "a"))).units.remove(0).environment;
    let first = environment(&shop);
    assert_eq!(environment(shop.write("b.txt", "unread")), first);
    assert_ne!(environment(&sandbox.code.folder("twin")), first);
    assert_ne!(environment(shop.write("a.txt", "aa")), first);
    assert_ne!(environment(shop.write("a.txt", "a\n").commit()), first);
}

#[test]
fn only_the_default_branch_of_a_main_work_tree_at_rest_is_the_mainline() {
    let sandbox = Sandbox::new();
    let shop = sandbox.pushed("shop");
    let is_mainline = |folder: &Folder| look(folder, unit(exists("a.txt"))).is_mainline;
    assert!(
        is_mainline(&shop)
            && is_mainline(&shop.folder("src"))
            && is_mainline(sandbox.code.folder("plain").touch("a"))
    );
    assert!(!is_mainline(shop.write(".git/index.lock", "")));
    shop.remove(".git/index.lock").git("switch --detach");
    assert!(!is_mainline(&shop));
    shop.git("switch -c next; worktree add ../tree main");
    assert!(!is_mainline(&shop) && !is_mainline(&sandbox.code.folder("tree")));
    shop.git("push origin next; remote set-head origin next");
    assert!(is_mainline(&shop));
    assert!(!is_mainline(shop.write(".git/HEAD", "damaged")));
}

#[test]
fn a_path_that_is_gone_is_told_from_one_that_never_was() {
    let sandbox = Sandbox::new();
    let shop = sandbox.repository("shop");
    let approved_on = Some(shop.git("rev-parse HEAD").trim().to_owned());
    shop.remove("src/c.txt").commit().commit();
    let was_there = |path| look(&shop, unit(exists(path))).units[0].checks[0].is_in_history;
    assert!(was_there("src/c.txt") && !was_there("src/never.txt"));

    let candidates = ["a.txt", "src/c.txt", "and/or"].map(str::to_owned).to_vec();
    let existing = |approved_on| {
        let unit = DueUnit { candidates: candidates.clone(), approved_on, ..DueUnit::default() };
        look(&shop, unit).units.remove(0).existing.unwrap()
    };
    assert_eq!(existing(approved_on), ["a.txt", "src/c.txt"]);
    assert_eq!(existing(None), ["a.txt"]);
}
