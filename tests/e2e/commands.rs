//! `scan`, `list`, `show` and `risks`, on real folders.

use std::fs;

use hangar_tests::{Machine, Output, TestServer, binary};
use serde_json::{Value, json};

use crate::documents::column;

const BY_CLAUDE: &str = "Add the invoice preview\n\nCo-Authored-By: Claude <noreply@anthropic.com>";

fn fill(machine: &Machine) {
    let manifest =
        r#"{"name": "@dev/kestrel", "description": "Shift planner for small restaurants"}"#;
    machine.pushed_repository(
        "kestrel",
        &[("package.json", manifest), ("app.ts", "export const shifts = [];")],
    );
    machine.commit("kestrel", &[("invoice.ts", "export {};")], BY_CLAUDE);
    machine.pushed_repository("kestrel-docs", &[("build.py", "print()")]);
    machine.write("oven timer", &[("requirements.txt", "flask\n"), ("timer.py", "print()")]);
}

fn project<'a>(scan: &'a Value, name: &str) -> &'a Value {
    scan["projects"].as_array().unwrap().iter().find(|project| project["name"] == name).unwrap()
}

#[test]
fn the_table_says_what_each_project_is_and_what_is_unbacked() {
    let machine = Machine::default();
    fill(&machine);
    let output = machine.hangar(&["scan", "code", "--out", "scan.json"]).success();
    let row = output.stdout.lines().find(|line| line.starts_with("kestrel ")).unwrap();
    for fact in ["Shift planner", "TypeScript", "Claude 50%", "1 unpushed"] {
        assert!(row.contains(fact), "{row}");
    }
    for fact in
        ["git push origin main", "Not under version control", "3 projects", "2 with unbacked work"]
    {
        assert!(output.stdout.contains(fact), "{}", output.stdout);
    }
    assert_eq!(output.stderr, "", "no progress without a terminal");

    let written: Value =
        serde_json::from_slice(&fs::read(machine.home.join("scan.json")).unwrap()).unwrap();
    assert_eq!(written["projects"], machine.json(&["scan", "code"])["projects"]);
    assert!(
        machine
            .hangar(&["scan", "code", "-v"])
            .success()
            .stdout
            .contains("main → origin/main · 1 ahead")
    );
    let unread = machine.json(&["scan", "code", "--no-git"]);
    assert_eq!(
        (&project(&unread, "kestrel")["backup"], &project(&unread, "kestrel")["risks"]),
        (&json!("unknown"), &json!([]))
    );
    assert!(
        machine
            .hangar(&["scan", "code", "--depth", "0"])
            .success()
            .stdout
            .starts_with("No project in")
    );
}

#[test]
fn a_worktree_answers_for_its_own_branch_unless_no_other_checkout_can() {
    let machine = Machine::default();
    let main = machine.pushed_repository("app", &[("a.py", "")]);
    for name in ["busy", "idle"] {
        machine.git(&main, &["worktree", "add", "-q", &format!("../app-{name}")]);
    }
    machine.commit("app-busy", &[("b.py", "")], "An agent's work");
    machine.git(&machine.write("app", &[("a.py", "put aside")]), &["stash", "-q"]);
    let bare = machine.root.join("hub.git");
    machine.git(&main, &["clone", "-q", "--bare", ".", bare.to_str().unwrap()]);
    machine
        .git(&bare, &["worktree", "add", "-q", machine.code.join("hub").to_str().unwrap(), "main"]);

    let scan = machine.json(&["scan", "code"]);
    let counts = |project: &Value| {
        Vec::from_iter(
            project["risks"].as_array().unwrap().iter().map(|risk| risk["count"].clone()),
        )
    };
    let found: Vec<_> = scan["projects"].as_array().unwrap().iter().map(counts).collect();
    // app: unpushed and stashed. app-busy: unpushed. app-idle: nothing. hub: both branches of its repository.
    assert_eq!(json!(found), json!([[1, 1], [1], [], [2]]));
    assert_eq!(scan["projects"][2]["backup"], "pushed");
    assert!(
        machine.hangar(&["scan", "code"]).success().stdout.contains("2 projects · 2 worktrees")
    );
}

#[test]
fn a_projects_text_cannot_drive_the_terminal() {
    let machine = Machine::default();
    machine.repository(
        "app",
        &[(
            "package.json",
            r#"{"name": "a\u001b[2Jb", "description": "Sets the \u001b]0;title\u0007 bar"}"#,
        )],
    );
    machine.commit("app", &[], "Hide \u{1b}[8m this \u{9b}2J");
    for flags in [&["scan", "code"][..], &["scan", "code", "-v"]] {
        // With colour forced on, nothing strips escapes on the way out.
        let printed = Output::of(machine.command(binary()).args(flags).env("CLICOLOR_FORCE", "1"))
            .success()
            .stdout;
        assert!(printed.contains("\u{1b}[1m"), "{printed:?}");
        for planted in ["\u{1b}[2J", "\u{1b}]0", "\u{1b}[8m", "\u{9b}", "\u{7}"] {
            assert!(!printed.contains(planted), "{printed:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_costs_only_itself() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;

    let machine = Machine::default();
    fill(&machine);
    let corrupt = machine.repository("corrupt", &[("main.go", "package main")]);
    fs::remove_dir_all(corrupt.join(".git/objects")).unwrap();
    fs::create_dir(corrupt.join(".git/objects")).unwrap();
    symlink("loop", machine.code.join("loop")).unwrap();
    let locked = [
        machine.write("locked", &[("go.mod", "")]),
        machine.write("kestrel-docs/private", &[("new.py", "")]),
    ];
    let set_mode = |mode| {
        locked.iter().for_each(|folder| {
            fs::set_permissions(folder, PermissionsExt::from_mode(mode)).unwrap()
        })
    };
    set_mode(0o000);

    // Root reads everything, so the scan runs as nobody, from a copy that nobody can reach.
    let mut command = machine.command(binary());
    if hangar_tests::is_root() {
        let copy = machine.root.join("hangar");
        fs::hard_link(binary(), &copy).or_else(|_| fs::copy(binary(), &copy).map(drop)).unwrap();
        command = machine.command(copy);
        command.uid(65534).gid(65534);
    }
    let output = Output::of(command.args(["scan", "code", "--json"]));
    set_mode(0o755);
    let scan = output.success().json();

    let mut in_root = column(&scan["roots"][0]["problems"], "code");
    in_root.sort_unstable();
    assert_eq!(in_root, ["symlink_loop", "unreadable_folder"]);
    assert_eq!(project(&scan, "kestrel")["git"]["unpushed"], 1);
    let corrupt = project(&scan, "corrupt");
    assert_eq!(
        (&corrupt["git"]["commits"], &corrupt["languages"][0]["name"]),
        (&Value::Null, &json!("Go"))
    );
    assert_eq!(corrupt["problems"][0]["code"], "unreadable_repository");
    let partly_read = project(&scan, "kestrel-docs");
    assert_eq!(
        (&partly_read["backup"], &partly_read["git"]["commits"]),
        (&json!("unknown"), &json!(1))
    );
    assert_eq!(partly_read["problems"][0]["file"], "private");
}

#[tokio::test]
async fn a_saved_scan_is_listed_and_shown() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    fill(&laptop);
    assert!(
        laptop
            .hangar(&["scan", "code", "--save"])
            .success()
            .stderr
            .contains("Saved as laptop: 3 added")
    );
    assert!(laptop.hangar(&["scan", "code", "--save"]).success().stderr.contains("3 unchanged"));
    laptop.hangar(&["list"]).failure(2, "`machine` may not");

    let read =
        |args: &[&str]| laptop.hangar(&[args, &["--token", &server.operator_token]].concat());
    let listed =
        read(&["list", "--language", "python", "--sort", "name", "--json"]).success().json();
    assert_eq!(column(&listed["items"], "slug"), ["kestrel-docs", "oven-timer"]);
    assert!(read(&["list", "--limit", "2"]).success().stdout.contains("2 of 3 projects"));
    assert!(read(&["risks", "--level", "high"]).success().stdout.contains("git push origin main"));

    for (typed, slug) in [
        ("kestrel", "kestrel"),
        ("Oven Timer", "oven-timer"),
        ("docs", "kestrel-docs"),
        ("code/kestrel/app.ts", "kestrel"),
    ] {
        assert_eq!(read(&["show", typed, "--json"]).success().json()["slug"], slug, "{typed}");
    }
    let shown = read(&["show", "kestrel"]).success().stdout;
    assert!(
        shown.contains("Add the invoice preview · Dev · Claude") && shown.contains("on laptop"),
        "{shown}"
    );
    assert!(
        read(&["show", "kes"]).failure(2, "matches 2 projects").stderr.contains("kestrel-docs")
    );
    read(&["show", "absent"]).failure(2, "No project matches");

    fs::remove_dir_all(laptop.code.join("oven timer")).unwrap();
    assert!(laptop.hangar(&["scan", "code", "--save"]).success().stderr.contains("1 now missing"));
    assert!(read(&["list", "oven"]).success().stdout.contains("folder missing"));
}

#[tokio::test]
async fn a_scan_too_large_for_one_request_arrives_whole() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let logo = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="{}"/></svg>"#,
        "M0 0h9v9z".repeat(2200)
    );
    for index in 0..70 {
        laptop.write(&format!("app{index}"), &[("package.json", "{}"), ("logo.svg", &logo)]);
    }
    assert!(laptop.hangar(&["scan", "code", "--save"]).success().stderr.contains("70 added"));
    assert!(server.log().matches("POST /api/ingest").count() > 1);
    fs::remove_dir_all(laptop.code.join("app0")).unwrap();
    assert!(
        laptop
            .hangar(&["scan", "code", "--save"])
            .success()
            .stderr
            .contains("69 unchanged, 1 now missing")
    );
}

#[test]
fn a_server_that_is_down_costs_no_scan() {
    let machine = Machine::default();
    fill(&machine);
    machine.hangar(&["list"]).failure(3, "hangar up");
    let closed = format!("127.0.0.1:{}", hangar_tests::free_port());
    let output = machine
        .hangar(&["scan", "code", "--save", "--json", "--server", &closed])
        .failure(3, "did not answer");
    assert_eq!(output.json()["projects"].as_array().unwrap().len(), 3);
}
