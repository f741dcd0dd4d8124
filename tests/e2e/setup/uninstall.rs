//! A machine with everything installed: a new binary takes it over, and `uninstall` clears it.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use hangar_tests::{Output, binary, eventually, is_listening};
use serde_json::Value;

use super::service::{Managers, worker_of};
use crate::documents::column;
use crate::lifecycle::installation::Installation;

const SETTINGS: &str = "{\n  \"model\": \"large\"\n}\n";
const INSTRUCTIONS: &str = "# Kestrel\r\n\r\nAsk before you deploy.\r\n";

/// In this order, so that the stand-ins stop their worker while the machine is still there.
fn equipped() -> (Installation, Managers) {
    let mut it = Installation::new();
    let managers = Managers::on(&mut it.machine);
    it.machine
        .set("HANGAR_HOOK_DEADLINE", "120")
        .repository("kestrel", &[("AGENTS.md", INSTRUCTIONS)]);
    fs::create_dir(it.machine.home.join(".claude")).unwrap();
    fs::write(it.machine.home.join(".claude/settings.json"), SETTINGS).unwrap();
    it.binary = it.machine.home.join("hangar");
    replace_binary(&it);
    it.up().success();
    for command in [
        "service install --manager systemd",
        "hooks --install --agent claude-code --git code/kestrel",
        "agent-key codex --install",
        "agent-key gemini --install --project code/kestrel",
        "md init code/kestrel",
        "notes add Tuesdays --project kestrel",
    ] {
        it.hangar(&Vec::from_iter(command.split(' '))).success();
    }
    (it, managers)
}

/// As the installer does it: beside the old one, and then in its place.
fn replace_binary(it: &Installation) {
    let new = it.binary.with_extension("new");
    Output::of(it.machine.command("cp").arg(binary()).arg(&new)).success();
    fs::rename(new, &it.binary).unwrap();
}

#[test]
fn an_upgrade_keeps_the_hooks_and_the_service_working() {
    let (it, _managers) = equipped();
    let old = worker_of(&it.machine, "service")["pid"].take();
    replace_binary(&it);
    it.up().success();
    eventually("a new worker", || (worker_of(&it.machine, "service")["pid"] != old).then_some(()));

    let settings: Value =
        fs::read_to_string(it.machine.home.join(".claude/settings.json")).unwrap().parse().unwrap();
    let mut hook = it.program("sh");
    hook.args([
        "-c",
        settings["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap(),
    ]);
    let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(
        hook.stdin.take().unwrap(),
        "{}",
        crate::hooks::at(&it.machine.code.join("kestrel"), "one")
    )
    .unwrap();
    assert!(
        String::from_utf8(hook.wait_with_output().unwrap().stdout).unwrap().contains("Tuesdays")
    );
}

#[test]
fn uninstall_previews_then_removes_all_but_the_data() {
    let (it, managers) = equipped();
    let read = |file: &str| fs::read_to_string(it.machine.home.join(file)).unwrap();
    let kinds = ["service", "hooks", "mcp_entry", "mcp_entry", "commit_hook", "managed_block"];
    for args in [&["uninstall", "--json"][..], &["uninstall", "--json", "--yes", "--dry-run"]] {
        let preview = it.hangar(args).success().json();
        assert_eq!(
            (column(&preview["items"], "kind"), &preview["dry_run"]),
            (kinds.into(), &Value::Bool(true))
        );
    }
    assert!(is_listening(it.port) && read("code/kestrel/AGENTS.md").contains("hangar:begin"));

    assert!(
        it.hangar(&["uninstall", "--yes"]).success().stdout.contains("data is kept in ~/.hangar")
    );
    managers.assert_called(&["systemctl --user enable", "systemctl --user disable"]);
    assert_eq!(
        (&*read(".claude/settings.json"), &*read("code/kestrel/AGENTS.md")),
        (SETTINGS, INSTRUCTIONS)
    );
    assert!(
        !(read(".codex/config.toml") + read("code/kestrel/.gemini/settings.json").as_str())
            .contains("hangar")
    );
    assert!(!it.machine.code.join("kestrel/.git/hooks/post-commit").exists());
    it.assert_nothing_ran();
    assert_eq!(
        it.hangar(&["uninstall", "--yes", "--json"]).success().json()["items"],
        Value::Array(Vec::new())
    );

    it.up().success();
    assert!(
        it.hangar(&["notes", "list", "--project", "kestrel"]).success().stdout.contains("Tuesdays")
    );
    assert_eq!(
        it.hangar(&["agent-keys", "--json"]).success().json()["items"],
        Value::Array(Vec::new())
    );
}

#[test]
fn what_cannot_be_removed_is_named_and_holds_nothing_else_up() {
    let it = Installation::new();
    let block = "<!-- hangar:begin -->\n<!-- hangar:end -->\n";
    let broken = it.machine.repository("broken", &[("CLAUDE.md", "<!-- hangar:begin -->\nMine\n")]);
    let linked = it.machine.repository("linked", &[("AGENTS.md", block)]);
    symlink("AGENTS.md", linked.join("CLAUDE.md")).unwrap();
    it.machine
        .write("linked", &[(".git/hooks/pre-commit", "#!/bin/sh\nexec hangar secrets --staged\n")]);
    it.up().success();
    it.hangar(&["agent-key", "codex", "--install"]).success();
    it.down();

    let output = it.hangar(&["uninstall", "--yes"]);
    assert_eq!(output.code, Some(1), "{output:#?}");
    for left in
        ["~/code/broken/CLAUDE.md: ", "pre-commit: This hook is your own", "key is still in force"]
    {
        assert!(output.stdout.contains(left), "{output:#?}");
    }
    assert!(fs::read_to_string(broken.join("CLAUDE.md")).unwrap().contains("Mine"));
    assert!(linked.join("CLAUDE.md").is_symlink());
    assert_eq!(fs::read_to_string(linked.join("CLAUDE.md")).unwrap(), "");
}
