use std::fs;

use hangar_tests::{Machine, Output, binary};
use serde_json::json;

use super::{Desk, diagnosis, reported_state, status};
use crate::documents::column;

#[tokio::test]
async fn each_agent_that_is_found_gets_hooks_and_the_server_is_told() {
    let Desk { server, laptop, .. } = Desk::new().await;
    let (claude, gemini) = (laptop.home.join(".claude"), laptop.home.join(".gemini"));
    for folder in [&claude, &gemini, &laptop.home.join(".codex")] {
        fs::create_dir(folder).unwrap();
    }
    let own = "{\n  \"model\": \"large\"\n}\n";
    fs::write(claude.join("settings.json"), own).unwrap();
    fs::write(gemini.join("settings.json"), "{ broken").unwrap();

    let report =
        laptop.hangar(&["hooks", "--install", "--json"]).failure(1, "not valid JSON").json();
    let states = ["installed", "awaiting_trust", "blocked", "not_installed"];
    assert_eq!(column(&report["items"], "state"), states);
    assert_eq!(fs::read_to_string(gemini.join("settings.json")).unwrap(), "{ broken");
    assert!(
        !laptop.home.join(".config").exists() && !laptop.home.join(".codex/config.toml").exists()
    );
    assert_eq!(reported_state(&server, "codex").await, "awaiting_trust");
    assert!(
        laptop.hangar(&["hooks"]).success().stdout.contains("Codex skips hooks until you trust")
    );
    assert!(diagnosis(&laptop, "hooks").contains("awaiting your trust"));

    laptop.json(&["hooks", "--remove", "--agent", "claude"]);
    assert_eq!(fs::read_to_string(claude.join("settings.json")).unwrap(), own);
    assert_eq!(reported_state(&server, "claude-code").await, json!("not_installed"));
}

#[test]
fn a_program_in_a_temporary_folder_is_refused_and_a_moved_one_is_reported() {
    let machine = Machine::default();
    let name = binary().file_name().unwrap().to_owned();
    let (passing, lasting) = (machine.home.join("_npx").join(&name), machine.home.join(&name));
    fs::create_dir(machine.home.join("_npx")).unwrap();
    // A file that this process had open for writing could be busy in another test's child.
    let copy = if cfg!(windows) { "xcopy" } else { "cp" };
    Output::of(machine.command(copy).arg(binary()).arg(passing.parent().unwrap())).success();
    let install = |program| {
        Output::of(machine.command(program).args(["hooks", "--install", "--agent", "opencode"]))
    };
    install(&passing).failure(2, "temporary folder");
    assert_eq!(status(&machine, "opencode")["state"], "not_installed");

    fs::rename(&passing, &lasting).unwrap();
    install(&lasting).success();
    assert_eq!(status(&machine, "opencode")["state"], "installed");
    fs::remove_file(&lasting).unwrap();
    let said = diagnosis(&machine, "hooks");
    assert!(said.contains("failed") && said.contains("is gone"), "{said}");
}

#[cfg(unix)]
#[tokio::test]
async fn an_installed_command_works_with_no_path_and_for_another_home() {
    let Desk { laptop, project, server: _server } = Desk::new().await;
    fs::rename(laptop.home.join(".hangar"), laptop.home.join("Zoë's home")).unwrap();
    laptop.json(&["hooks", "--install", "--agent", "claude-code", "--home", "Zoë's home"]);
    let settings = fs::read(laptop.home.join(".claude/settings.json")).unwrap();
    let settings: serde_json::Value = serde_json::from_slice(&settings).unwrap();
    let line = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap();
    let mut shell = laptop.command("/bin/sh");
    shell.args(["-c", line]).env("PATH", "").env("HANGAR_TOKEN", "someone's").current_dir("/");
    let printed = super::feed(&mut shell, super::at(&project, "one").to_string().as_bytes());
    assert!(super::added(&printed).unwrap().contains("Tuesdays"));
}

#[test]
fn the_commit_hook_follows_hooks_path_and_leaves_anothers_alone() {
    let machine = Machine::default();
    let project = machine.repository("kestrel", &[("src/a.js", "")]);
    let git = |action| machine.hangar(&["hooks", action, "--git", "code/kestrel/src", "--json"]);
    machine.json(&["hooks", "--install", "--agent", "codex"]);
    assert_eq!(git("--status").success().json()["git"]["state"], "not_installed");

    let theirs = project.join(".git/hooks/post-commit");
    fs::create_dir_all(theirs.parent().unwrap()).unwrap();
    fs::write(&theirs, "#!/bin/sh\nmake notify\n").unwrap();
    git("--install").failure(2, "Add this line to it");
    assert_eq!(git("--remove").success().json()["git"]["state"], "blocked");
    assert_eq!(fs::read_to_string(&theirs).unwrap(), "#!/bin/sh\nmake notify\n");

    machine.git(&project, &["config", "core.hooksPath", "tools/hooks"]);
    let ours = project.join("tools").join("hooks").join("post-commit");
    for _ in 0..2 {
        let report = git("--install").success().json();
        assert_eq!(report["git"], json!({ "state": "installed", "file": ours, "problem": null }));
    }
    git("--remove").success();
    assert!(!ours.exists() && theirs.exists());
    machine.hangar(&["hooks", "--install", "--git"]).failure(2, "no repository");
}
