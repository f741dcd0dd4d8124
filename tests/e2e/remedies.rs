//! Pasting a remedy into a shell backs work up, and harms nothing.

use std::fs;
use std::path::Path;

use hangar_tests::{Machine, Output};
use serde_json::{Value, json};

use crate::documents::column;

fn projects(machine: &Machine) -> Value {
    machine.json(&["scan", "code"])["projects"].clone()
}

/// Runs every remedy, and again for the risks that those lead to.
fn follow_remedies(machine: &Machine) {
    for round in 0..3 {
        for (index, project) in projects(machine).as_array().unwrap().iter().enumerate() {
            for risk in project["risks"].as_array().unwrap() {
                let remote = machine.empty_remote(&format!("{round}-{index}"));
                let command =
                    risk["remedy"]["command"].as_str().unwrap().replace("REMOTE_URL", &remote);
                Output::of(machine.command("sh").args(["-c", &command])).success();
            }
        }
    }
}

fn remote_of(machine: &Machine, repository: &Path) -> String {
    machine.git(repository, &["remote", "get-url", "origin"])
}

fn subjects_at(machine: &Machine, remote: &str) -> String {
    machine.git(Path::new(remote), &["log", "--all", "--format=%s"])
}

#[test]
fn following_the_remedies_backs_everything_up() {
    let machine = Machine::default();
    machine.write("it's loose", &[("go.mod", "module loose\n")]);
    machine.git(&machine.write("unborn", &[("a.py", "")]), &["init", "-q"]);
    machine.repository("no remote", &[("a.py", "")]);

    let messy = machine.pushed_repository("messy", &[("a.py", "")]);
    let single =
        ["clone", "-q", "--depth=1", "--no-local", &remote_of(&machine, &messy), "single branch"];
    machine.git(&machine.code, &single);
    machine.git(&machine.code.join("single branch"), &["switch", "-qc", "fix"]);
    machine.commit("single branch", &[("fix.py", "")], "A fix");

    machine.git(&messy, &["switch", "-qc", "+idea;$(exit)"]);
    machine.commit("messy", &[("b.py", "")], "An idea");
    machine.git(&messy, &["switch", "-q", "--detach"]);
    machine.commit("messy", &[("c.py", "")], "On no branch");
    for file in ["new.py", "b.py"] {
        machine.git(&machine.write("messy", &[(file, "put aside")]), &["stash", "-qu"]);
    }
    machine.write("messy", &[("a.py", "changed")]);

    follow_remedies(&machine);
    assert_eq!(column(&projects(&machine), "backup"), ["pushed"; 5]);
    assert!(subjects_at(&machine, &remote_of(&machine, &messy)).contains("untracked files on"));
}

#[test]
fn a_first_commit_leaves_keys_and_packages_out() {
    let machine = Machine::default();
    let files = [
        ("package.json", "{}"),
        (".env", "A=1"),
        ("api/.env.local", "A=1"),
        ("node_modules/a/index.js", ""),
    ];
    let loose = machine.write("loose", &files);
    follow_remedies(&machine);
    assert_eq!(machine.git(&loose, &["ls-files"]), "package.json");
    assert_eq!(column(&projects(&machine)[0]["risks"], "kind"), ["untracked"]);
}

#[test]
fn no_remedy_rewrites_history_settles_a_conflict_or_pushes_elsewhere() {
    let machine = Machine::default();
    let amended = machine.pushed_repository("amended", &[("a.py", "")]);
    machine.git(&amended, &["commit", "-q", "--amend", "-m", "Reworded"]);

    let (forked, fork) =
        (machine.pushed_repository("forked", &[("a.py", "")]), machine.empty_remote("fork"));
    machine.git(&forked, &["remote", "add", "mine", &fork]);
    machine.git(&forked, &["switch", "-qc", "feature"]);
    machine.git(&forked, &["push", "-qu", "mine", "feature"]);
    machine.commit("forked", &[], "For the fork");

    let merging = machine.pushed_repository("merging", &[("a.py", "")]);
    machine.git(&merging, &["switch", "-qc", "other"]);
    machine.commit("merging", &[("a.py", "theirs")], "Theirs");
    machine.git(&merging, &["switch", "-q", "main"]);
    machine.commit("merging", &[("a.py", "ours")], "Ours");
    assert_eq!(
        Output::of(machine.command("git").current_dir(&merging).args(["merge", "other"])).code,
        Some(1)
    );

    follow_remedies(&machine);
    assert_eq!(machine.git(&amended, &["log", "--format=%s"]), "Reworded");
    let kept = subjects_at(&machine, &remote_of(&machine, &amended));
    assert!(kept.contains("Reworded") && kept.contains("Start amended"), "{kept}");
    assert!(subjects_at(&machine, &fork).contains("For the fork"));
    assert!(!subjects_at(&machine, &remote_of(&machine, &forked)).contains("For the fork"));
    assert_eq!(machine.git(&merging, &["status", "--short"]), "UU a.py");
}

#[test]
fn work_in_a_submodule_is_its_projects() {
    let machine = Machine::default();
    let library = machine.pushed_repository("library", &[("lib.py", "")]);
    let address = remote_of(&machine, &library);
    fs::remove_dir_all(library).unwrap();
    let app = machine.pushed_repository("app", &[("a.py", "")]);
    machine.git(
        &app,
        &["-c", "protocol.file.allow=always", "submodule", "add", "-q", &address, "libs/one"],
    );
    machine.commit("app/libs/one", &[("lib.py", "better")], "Only here");
    machine.commit("app", &[], "Use the better library");
    machine.git(&app, &["push", "-q"]);

    let project = &projects(&machine)[0];
    assert_eq!(
        (&project["git"]["unpushed"], &project["risks"][0]["count"]),
        (&json!(0), &json!(1))
    );
    follow_remedies(&machine);
    assert!(subjects_at(&machine, &address).contains("Only here"));
    assert_eq!(column(&projects(&machine), "backup"), ["pushed"]);
}

#[test]
fn a_fetched_tag_is_no_risk_and_a_vanished_remote_is_no_backup() {
    let machine = Machine::default();
    let source = machine.repository("source", &[("a.py", "")]);
    machine.git(&source, &["tag", "v1"]);
    machine.commit("source", &[], "Later");
    machine.git(
        &machine.code,
        &["clone", "-q", "--depth=1", "--no-local", "-b", "v1", "source", "release"],
    );
    let release = &projects(&machine)[0];
    assert_eq!((&release["git"]["unpushed"], &release["backup"]), (&json!(1), &json!("pushed")));

    fs::remove_dir_all(source).unwrap();
    let release = &projects(&machine)[0];
    assert_eq!(release["backup"], "unknown");
    assert!(release["problems"][0]["message"].as_str().unwrap().contains("last copy"));
}
