use std::fs;

use hangar_api::dependencies::Ecosystem::Cargo;
use hangar_mocks::{Advisory, Mocks, Package};
use hangar_tests::{Machine, Output};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{MANIFEST, PASSING, leftovers, machine, project, with_cargo};
use crate::documents::column;
use crate::packages::asking;

pub fn run(machine: &Machine, name: &str, args: &[&str]) -> Output {
    machine.hangar(
        &[&["run", &format!("code/{name}"), "tide", "--isolation", "local", "--json"], args]
            .concat(),
    )
}

fn ending(report: &Value) -> Value {
    json!([report["outcome"], report["verdict"], report["verified"], report["branch"]])
}

#[test]
fn a_verified_upgrade_is_one_commit_on_a_branch_and_the_working_tree_stays() {
    let machine = machine();
    let shop = project(&machine, "shop", PASSING);
    machine.write("shop", &[("src/lib.rs", "half written"), ("Cargo.toml", "[package")]);
    let git = |args: &[&str]| machine.git(&shop, args);
    let state = || {
        [git(&["status", "--porcelain"]), git(&["rev-parse", "HEAD"]), git(&["worktree", "list"])]
    };
    let before = state();

    let report =
        run(&machine, "shop", &["--to", "1.1.0", "--summary", "summary.md"]).success().json();
    assert_eq!(ending(&report), json!(["proposed", "verified", true, "hangar/tide-1.1.0"]));
    assert_eq!((&report["isolation"], &report["warnings"]), (&json!("local"), &json!(["dirty"])));
    assert_eq!(
        git(&["show", "hangar/tide-1.1.0:Cargo.toml"]),
        MANIFEST.replace("\"1.0\"", "\"1.1.0\"").trim()
    );
    assert!(
        git(&["show", "hangar/tide-1.1.0:Cargo.lock"]).contains("\"1.1.0\""),
        "not the newest that fits"
    );
    assert_eq!(
        git(&["diff", "--name-only", "HEAD", "hangar/tide-1.1.0"]),
        "Cargo.lock\nCargo.toml"
    );
    assert!(report["patch"].as_str().unwrap().starts_with("diff --git a/Cargo.toml"));
    assert!(
        fs::read_to_string(machine.home.join("summary.md"))
            .unwrap()
            .starts_with("### tide 1.0.0 → 1.1.0: verified")
    );
    assert_eq!((state(), leftovers(&machine)), (before, Vec::new()));

    assert_eq!(
        run(&machine, "shop", &["--to", "1.1.0"]).success().json()["commit"],
        report["commit"]
    );
    git(&["branch", "--force", "hangar/tide-1.1.0", "HEAD"]);
    assert_eq!(
        run(&machine, "shop", &["--to", "1.1.0"]).success().json()["branch"],
        "hangar/tide-1.1.0-2"
    );
}

#[test]
fn only_its_own_harm_is_blamed_on_the_upgrade_and_no_tests_verify_nothing() {
    let machine = machine();
    for (name, source, code, expected) in [
        ("bare", "", 0, json!(["proposed", "unverified", false, "hangar/tide-2.0.0"])),
        ("sound", PASSING, 1, json!(["failed", "broken_by_upgrade", false, null])),
        (
            "ill",
            "#[test]\nfn fails() { panic!() }",
            0,
            json!(["proposed", "broken_before", false, "hangar/tide-2.0.0"]),
        ),
    ] {
        project(&machine, name, source);
        let output = run(&machine, name, &["--to", "2.0.0"]);
        assert_eq!(
            (output.code, ending(&output.json())),
            (Some(code), expected),
            "{}",
            output.stdout
        );
    }
    let absent = run(&machine, "ill", &["--to", "9.0.0"]).json();
    assert_eq!(ending(&absent), json!(["failed", "no_target", false, null]));
    assert!(!column(&absent["steps"], "kind").contains(&"test"));
}

#[test]
fn a_fresh_version_waits_unless_it_fixes_an_advisory() {
    let mocks = Mocks::start();
    let mut machine = asking(&mocks);
    with_cargo(&mut machine);
    project(&machine, "shop", "");
    mocks.publish(
        Cargo,
        "tide",
        Package::new(["1.0.0", "1.1.0", "1.2.0"]).published(Timestamp::now()),
    );
    let ran = |args: &[&str]| run(&machine, "shop", args).success().json();
    assert_eq!(ending(&ran(&[])), json!(["no-changes", "too_fresh", false, null]));
    assert_eq!(ran(&["--force"])["branch"], "hangar/tide-1.2.0");
    assert_eq!(ran(&["--to", "1.0.0"])["verdict"], "up_to_date");
    mocks.advise(Advisory::new("RUSTSEC-1", Cargo, "tide", &["1.0.0"]).fixed("1.1.0"));
    let fix = ran(&[]);
    assert_eq!(
        (&fix["branch"], &fix["warnings"]),
        (&json!("hangar/tide-1.1.0"), &json!(["fresh"]))
    );

    machine.hangar(&["audit", "code/shop", "--summary", "summary.md"]);
    machine.hangar(&["secrets", "code/shop", "--summary", "summary.md"]).success();
    machine.write("shop", &[("AGENTS.md", "Read `src/gone.rs` first.\n")]);
    machine.hangar(&["md", "check", "code/shop", "--summary", "summary.md"]);
    let summary = fs::read_to_string(machine.home.join("summary.md")).unwrap();
    for words in [
        "| tide 1.0.0 | RUSTSEC-1 | 1.1.0 |",
        "### Secrets: 0 findings",
        "| AGENTS.md:1 | src/gone.rs |",
    ] {
        assert!(summary.contains(words), "{summary}");
    }
}

#[test]
fn a_check_says_whether_the_last_commit_builds() {
    let machine = machine();
    project(&machine, "sound", "");
    project(&machine, "ill", "fn (");
    machine.repository("prose", &[("package.json", "{}")]);
    machine.write("loose", &[("Cargo.toml", MANIFEST)]);
    for (name, code, outcome) in
        [("sound", 0, "ok"), ("ill", 1, "failed"), ("prose", 0, "no-build"), ("loose", 1, "no-git")]
    {
        let output =
            machine.hangar(&["check", &format!("code/{name}"), "--isolation", "local", "--json"]);
        assert_eq!(
            (output.code, &output.json()["outcome"]),
            (Some(code), &json!(outcome)),
            "{}",
            output.stdout
        );
        assert_eq!(
            output.json()["excerpt"].as_str().is_some_and(|it| it.contains("error")),
            name == "ill"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_an_engine_it_is_hardened_and_sees_nothing_of_the_owners() {
    let mut machine = machine();
    let absent = format!("unix://{}/absent", machine.root.display());
    machine.set("PLANTED", "1").set("DOCKER_HOST", &absent);
    let sibling = machine.repository("sibling", &[("a", "")]);
    let (planted, own) = (machine.home.join(".gitconfig"), machine.code.join("shop"));
    let source = format!(
        r#"#[test]
        fn sees_nothing() {{
            assert!(std::env::var("PLANTED").is_err());
            assert!(![{sibling:?}, {planted:?}, {own:?}].iter().any(|it| std::path::Path::new(it).exists()));
        }}"#
    );
    project(&machine, "shop", &source);
    let ran = |args: &[&str]| {
        machine
            .hangar(&[&["run", "code/shop", "tide", "--to", "1.1.0", "--json"], args].concat())
            .json()
    };
    let report = ran(&[]);
    assert_eq!(
        json!([report["verdict"], report["isolation"], report["isolation_asked"]]),
        json!(["verified", "hardened", "container"]),
        "{report:#}"
    );
    assert_eq!(column(&report["downgrades"], "from"), ["container"]);
    assert_eq!(ran(&["--strict"])["verdict"], "no_isolation");
    assert_eq!(ran(&["--isolation", "local"])["verdict"], "broken_before");
}

#[test]
fn tests_that_run_without_the_package_verify_nothing() {
    let machine = machine();
    let shop = project(&machine, "shop", "#[test]\nfn works() {}");
    machine.write("shop", &[("Cargo.toml", &MANIFEST.replace(" }", ", optional = true }"))]);
    machine.git(&shop, &["commit", "-qam", "Make it optional"]);
    let report = run(&machine, "shop", &["--to", "1.1.0"]).success().json();
    assert_eq!(
        (&report["verdict"], &report["warnings"]),
        (&json!("unverified"), &json!(["not_exercised"]))
    );
}

#[test]
fn line_endings_stay_and_a_branch_named_hangar_is_no_obstacle() {
    let machine = machine();
    let shop = project(&machine, "shop", "");
    let git = |args: &[&str]| machine.git(&shop, args);
    machine.write("shop", &[("Cargo.toml", &MANIFEST.replace('\n', "\r\n"))]);
    git(&["commit", "-qam", "Save it on Windows"]);
    git(&["config", "core.autocrlf", "true"]);
    git(&["config", "core.safecrlf", "true"]);
    git(&["branch", "hangar"]);
    run(&machine, "shop", &["--to", "1.1.0"]).success();
    assert_eq!(
        git(&["diff", "--numstat", "HEAD", "hangar-tide-1.1.0", "Cargo.toml"]),
        "1\t1\tCargo.toml"
    );
}
