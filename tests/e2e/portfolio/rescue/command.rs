//! Plain folders, choosing what to rescue, and destinations that will not do.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use hangar_tests::{Machine, Output, TestServer, binary};
use serde_json::json;

use super::{contents, left_out, listing, rescue, restore, sh, steps};
use crate::documents::column;

#[test]
fn a_folder_with_odd_names_comes_back_by_the_steps_beside_it() {
    let machine = Machine::default();
    let files = [("package.json", "{}"), ("node_modules/left/index.js", "x"), (".env", "KEY=1")];
    let project = machine.write("-año's $(plan)", &files);
    let script = r#"mkdir empty; mkfifo pipe; long=$(printf 'long%060d' 0); mkdir -p $long/$long
        echo x > "$long/$long/$(printf 'new\nline\\ *')"; echo x > ./--help; chmod +x ./--help
        ln -s $long/$long far; ln -s .. up"#;
    sh(&machine, &project, script);
    #[cfg(target_os = "linux")]
    sh(&machine, &project, r#"echo x > "$(printf 'caf\351')""#);
    let output = rescue(&machine, &project, &["--json"]);
    assert!(output.stderr.contains("same disk"), "{output:?}");
    let saved = &output.json()["saved"][0];
    assert_eq!(left_out(saved, "special"), ["pipe"]);
    assert_eq!(left_out(saved, "regenerable"), ["node_modules"]);
    let before = contents(&project, &["pipe", "node_modules"]);
    fs::remove_dir_all(&project).unwrap();

    let file = saved["file"].as_str().unwrap();
    let notes = format!("{file}.restore.txt");
    assert_eq!([file, &notes].map(|it| fs::metadata(it).unwrap().mode() & 0o777), [0o600; 2]);
    let notes = fs::read_to_string(notes).unwrap();
    let restored = restore(&machine, &notes[notes.find("mkdir").unwrap()..]);
    assert_eq!(contents(&restored, &[]), before);
    assert!(restored.join("empty").is_dir());
}

#[test]
fn a_folder_of_projects_or_all_means_those_with_unbacked_work() {
    let machine = Machine::default();
    let tidy = machine.pushed_repository("tidy", &[("a", "a")]);
    let local = machine.repository("local", &[("a", "a")]);
    let plain = machine.write("plain", &[("go.mod", "module example.com/plain")]);
    machine.hangar(&["rescue", "--all", "--to", "out"]).failure(2, "has no folders");
    machine.json(&["machine", "add-root", "code"]);
    for what in ["code", "--all", "--all"] {
        let report = machine.json(&["rescue", what, "--to", "out"]);
        assert_eq!(
            column(&report["saved"], "project"),
            [&local, &plain].map(|it| it.to_str().unwrap())
        );
        assert_eq!(report["pushed"], json!([tidy]));
    }
    // No rescue replaced an earlier one, and each has its notes.
    assert_eq!(fs::read_dir(machine.home.join("out")).unwrap().count(), 12);
}

#[test]
fn a_destination_inside_the_project_is_refused() {
    let machine = Machine::default();
    let project = machine.repository("kestrel", &[("a", "a")]);
    sh(&machine, &machine.home, "ln -s code/kestrel door");
    for to in ["code/kestrel/new/out", "door/out", "absent/../code/kestrel"] {
        machine.hangar(&["rescue", "code/kestrel", "--to", to]).failure(2, "is inside");
    }
    assert_eq!(fs::read_dir(project).unwrap().count(), 2);
}

#[test]
fn without_git_a_repository_fails_and_a_folder_is_still_saved() {
    let mut machine = Machine::default();
    machine.repository("kestrel", &[("a", "a")]);
    machine.write("plain", &[("a", "a")]);
    machine.set("PATH", "/no/programs");
    let output = machine.hangar(&["rescue", "code/kestrel", "code/plain", "--to", "out", "--json"]);
    let report = output.failure(1, "takes the `git` program").json();
    assert_eq!(column(&report["saved"], "format"), ["archive"]);
    assert!(column(&report["failed"], "project")[0].ends_with("kestrel"));
}

#[test]
fn running_out_of_room_leaves_no_half_file() {
    let machine = Machine::default();
    for project in [machine.repository("kestrel", &[]), machine.write("plain", &[])] {
        sh(&machine, &project, "head -c 400000 /dev/urandom > noise");
    }
    let limited =
        r#"trap '' XFSZ; ulimit -f 100; "$0" rescue code/kestrel code/plain --to out --json"#;
    let output = Output::of(machine.command("sh").args(["-c", limited]).arg(binary()));
    assert_eq!(output.failure(1, "Could not write").json()["saved"], json!([]));
    assert_eq!(Vec::from_iter(listing(&machine.home.join("out")).into_keys()), [Path::new("")]);
}

#[test]
fn a_machine_chooses_its_own_rescue_folder() {
    let machine = Machine::default();
    let chosen = json!(machine.home.join("stick"));
    assert_eq!(machine.json(&["machine", "rescue-folder", "stick"])["rescue_folder"], chosen);
    assert_eq!(machine.json(&["machine", "rescue-folder"])["rescue_folder"], chosen);
    assert!(machine.hangar(&["machine"]).success().stdout.contains("~/stick"));
    machine.hangar(&["machine", "rescue-folder", ".gitconfig"]).failure(2, "cannot be");
    assert!(machine.json(&["machine", "rescue-folder", "--unset"])["rescue_folder"].is_null());
}

#[tokio::test]
async fn a_name_means_this_machines_checkouts() {
    let server = TestServer::start().await;
    let machine = server.console();
    let project = machine.repository("kestrel", &[("a", "a")]);
    machine.json(&["scan", "code", "--save"]);
    let report = machine.json(&["rescue", "kestrel", "--to", "out"]);
    assert_eq!(report["saved"][0]["project"], json!(project));
    machine.hangar(&["rescue", "heron", "--to", "out"]).failure(2, "No project matches");
    machine.hangar(&["rescue", "--all", "--machine", "nas"]).failure(2, "No machine is named");
}

#[test]
fn work_that_git_does_not_show_is_not_passed_over() {
    let machine = Machine::default();
    let tag = "git switch -q --detach; echo b > a; git commit -qam Try; git tag -am Try try
        git switch -q main";
    let submodule = "git -c protocol.file.allow=always submodule -q add ../tidy.git lib
        git commit -qm Add; git push -q; cd lib; git update-index --skip-worktree a; echo b > a";
    let tidy = "git tag -am One v1; git tag blob HEAD:a; git update-index --assume-unchanged a
        git update-index --skip-worktree b; rm b";
    for (name, script) in [
        ("tidy", tidy),
        ("assumed", "git update-index --assume-unchanged a; echo edit > a"),
        ("outer", submodule),
        ("skipped", "git update-index --skip-worktree a; printf b > a"),
        ("tagged", tag),
    ] {
        sh(&machine, &machine.pushed_repository(name, &[("a", "a"), ("b", "b")]), script);
    }
    let report = rescue(&machine, &machine.code, &["--json"]).json();
    let expected = ["assumed", "outer", "skipped", "tagged", "outer/lib"];
    assert_eq!(
        json!(column(&report["saved"], "project")),
        json!(expected.map(|name| machine.code.join(name)))
    );
    assert_eq!(report["pushed"], json!([machine.code.join("tidy")]));
    let [skipped, tagged] = [2, 3].map(|at| restore(&machine, &steps(&report["saved"][at])));
    assert_eq!(fs::read_to_string(skipped.join("a")).unwrap(), "b");
    assert_eq!(machine.git(&tagged, &["show", "try:a"]), "b");
}

#[test]
fn a_pushed_repository_leads_to_its_worktree_outside_the_folder() {
    let machine = Machine::default();
    let project = machine.pushed_repository("kestrel", &[("a", "a")]);
    sh(&machine, &project, "git worktree add -q ../../away; echo mine > ../../away/a");
    let report = rescue(&machine, &machine.code, &["--json"]).json();
    let saved = &report["saved"];
    assert_eq!(json!(column(saved, "project")), json!([project, machine.home.join("away")]));
    let restored = restore(&machine, &steps(&saved[1]));
    assert_eq!(fs::read_to_string(restored.join("a")).unwrap(), "mine\n");
}
