use std::fs;
use std::path::{Path, PathBuf};

use hangar_api::programs::AgentProgram::{ClaudeCode, Codex, Gemini, Opencode};
use hangar_catalog::shell::Shell;
use serde_json::{Value as Json, json};
use strum::VariantArray;
use tempfile::TempDir;

use super::runner::is_temporary;
use super::*;
use crate::settings::file::SettingsFile;

struct Account {
    home: TempDir,
    runner: Runner,
}

impl Account {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let runner =
            Runner { program: home.path().join("Zoë's tools").join("hangar"), home: None };
        write(&runner.program, "");
        Self { home, runner }
    }

    fn hooks(&self, agent: AgentProgram) -> AgentHooks {
        AgentHooks::new(&Places::new(self.home.path(), |_| None), agent)
    }

    fn installed(&self, agent: AgentProgram, before: &str) -> AgentHooks {
        let hooks = self.hooks(agent);
        if !before.is_empty() {
            write(&hooks.file, before);
        }
        hooks.install(&self.runner).unwrap();
        hooks
    }

    fn problem(&self, hooks: &AgentHooks, state: HookState) -> String {
        let status = hooks.status(&self.runner);
        assert_eq!(status.state, state, "{status:?}");
        status.problem.unwrap_or_default()
    }
}

fn write(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

fn text(hooks: &AgentHooks) -> String {
    fs::read_to_string(&hooks.file).unwrap()
}

fn settings(hooks: &AgentHooks) -> Json {
    SettingsFile::open(&hooks.file).unwrap().settings
}

const FOREIGN: &str = r#"{
  // Mine.
  "theme": "dark",
  "hooks": {
    "SessionStart": [
      { "hooks": [{ "type": "command", "command": "echo hangar hook session-start" }] } // Kept.
    ]
  }
}
"#;

#[test]
fn installing_twice_changes_nothing_and_removing_leaves_the_rest() {
    for agent in [ClaudeCode, Codex, Gemini] {
        let account = Account::new();
        let hooks = account.installed(agent, FOREIGN);
        let once = text(&hooks);
        assert!(once.contains("// Mine.") && once.contains("// Kept."), "{once}");
        assert_eq!(once.matches("# hangar-hooks session-end").count(), 1);
        hooks.install(&account.runner).unwrap();
        assert_eq!(text(&hooks), once);
        hooks.remove().unwrap();
        assert_eq!(text(&hooks), FOREIGN);
        account.problem(&hooks, HookState::NotInstalled);
    }
}

#[test]
fn a_list_that_holds_only_a_comment_outlasts_the_hooks() {
    let account = Account::new();
    let before = "{\n  \"hooks\": {\n    // Mine.\n    \"SessionStart\": [\n      // Off for now.\n    ]\n  }\n}\n";
    let hooks = account.installed(Gemini, before);
    hooks.remove().unwrap();
    let after = text(&hooks);
    assert!(after.contains("// Mine.") && after.contains("// Off for now."), "{after}");
    assert_eq!(settings(&hooks), json!({ "hooks": { "SessionStart": [] } }));
}

#[test]
fn removing_what_was_never_installed_makes_no_file() {
    let account = Account::new();
    for &agent in AgentProgram::VARIANTS {
        account.hooks(agent).remove().unwrap();
        assert!(!account.hooks(agent).status(&account.runner).found);
    }
}

#[test]
fn a_moved_program_is_reported_and_then_replaced_in_place() {
    for &agent in AgentProgram::VARIANTS {
        let mut account = Account::new();
        let hooks = account.installed(agent, "");
        let (before, moved) = (text(&hooks), account.runner.program.with_file_name("other"));
        fs::rename(&account.runner.program, &moved).unwrap();
        account.runner.program = moved;
        assert!(account.problem(&hooks, HookState::Broken).contains("hangar` is gone"));
        hooks.install(&account.runner).unwrap();
        assert_eq!(text(&hooks).lines().count(), before.lines().count());
        let state = if agent == Codex { HookState::AwaitingTrust } else { HookState::Installed };
        account.problem(&hooks, state);

        account.runner.home = Some(account.home.path().join("second"));
        assert!(account.problem(&hooks, HookState::Broken).contains("another Hangar home"));
    }
}

#[test]
fn strays_and_doubles_are_mended_and_their_neighbours_kept() {
    let account = Account::new();
    let ours = |verb: &str| json!({ "command": format!("/old hook # hangar-hooks {verb}") });
    let theirs = json!({ "command": "lint" });
    let before = json!({ "hooks": {
        "PreToolUse": [{ "matcher": "Bash", "hooks": [ours("edit"), theirs, ours("edit")] }],
        "Stop": [{ "hooks": [ours("stop")] }, { "hooks": [ours("stop")] }, { "hooks": [ours("x")] }],
    }});
    let hooks = account.hooks(ClaudeCode);
    write(&hooks.file, &before.to_string());
    assert!(account.problem(&hooks, HookState::Broken).contains("`SessionStart` is missing"));
    hooks.install(&account.runner).unwrap();
    account.problem(&hooks, HookState::Installed);
    assert_eq!(text(&hooks).matches(MARKER).count(), 4);
    hooks.remove().unwrap();
    let left = json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [theirs] }] } });
    assert_eq!(settings(&hooks), left);
}

#[test]
fn a_later_hook_keeps_the_index_by_which_codex_trusts_it() {
    let account = Account::new();
    let hooks = account.installed(Codex, "");
    let (mut all, theirs) = (settings(&hooks), json!({ "hooks": [{ "command": "lint" }] }));
    all["hooks"]["Stop"].as_array_mut().unwrap().push(theirs.clone());
    write(&hooks.file, &all.to_string());
    hooks.remove().unwrap();
    assert_eq!(settings(&hooks), json!({ "hooks": { "Stop": [{ "hooks": [] }, theirs] } }));
}

#[test]
fn a_file_that_cannot_be_understood_is_left_untouched() {
    for (agent, before, words) in [
        (ClaudeCode, "{ \"hooks\": ", "not valid JSON"),
        (Gemini, "[1]", "a table"),
        (Codex, r#"{"hooks": {"Stop": "x"}}"#, "a list"),
        (Opencode, "export const Mine = 1\n", "not Hangar's"),
    ] {
        let account = Account::new();
        let hooks = account.hooks(agent);
        write(&hooks.file, before);
        let refusal = hooks.install(&account.runner).unwrap_err().with_hint();
        assert!(refusal.contains(words) && !refusal.contains("connect"), "{refusal}");
        hooks.remove().ok();
        assert_eq!(text(&hooks), before);
    }
}

#[test]
fn a_switch_in_the_agents_own_settings_is_named() {
    for (agent, before, switch) in [
        (ClaudeCode, r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        (Gemini, r#"{"hooksConfig": {"enabled": false}}"#, "hooksConfig.enabled"),
        (Gemini, r#"{"hooksConfig": {"disabled": ["hangar-edit"]}}"#, "hooksConfig.disabled"),
        (Codex, "", "features.hooks"),
    ] {
        let account = Account::new();
        write(&account.home.path().join(".codex/config.toml"), "[features]\nhooks = false\n");
        let hooks = account.installed(agent, before);
        assert!(account.problem(&hooks, HookState::Disabled).contains(switch));
    }
}

#[test]
fn variables_move_the_files() {
    let moved = Places::new("/home".as_ref(), |name| Some(Path::new("/to").join(name)));
    for (agent, file) in [
        (ClaudeCode, "/to/CLAUDE_CONFIG_DIR/settings.json"),
        (Codex, "/to/CODEX_HOME/hooks.json"),
        (Gemini, "/to/GEMINI_CLI_HOME/.gemini/settings.json"),
        (Opencode, "/to/XDG_CONFIG_HOME/opencode/plugins/hangar.js"),
    ] {
        assert_eq!(AgentHooks::new(&moved, agent).file, Path::new(file));
    }
}

#[test]
fn a_path_is_quoted_for_its_shell_and_read_back() {
    let runner = Runner { program: r"C:\it's $x’\hangar".into(), home: Some("/a b".into()) };
    let command = |shell| runner.command(shell, Verb::Stop, Some(Codex)).unwrap();
    let rest = |guard| format!("hook stop --agent codex --home '/a b'{guard} # hangar-hooks stop");
    let (posix, windows) = (rest(" 2>/dev/null || true"), rest("; exit 0"));
    assert_eq!(command(Shell::Posix), format!(r"'C:\it'\''s $x’\hangar' {posix}"));
    assert_eq!(command(Shell::PowerShell), format!(r"& 'C:\it''s $x’’\hangar' {windows}"));
    for shell in [Shell::Posix, Shell::PowerShell] {
        assert_eq!(runner.as_in(&command(shell), shell).program, runner.program);
    }
    assert!(runner.command(Shell::Posix, Verb::Stop, Some(Gemini)).is_err());
    let split = Runner { program: "/a\nb".into(), home: None };
    assert!(split.command(Shell::Posix, Verb::Stop, None).is_err());
}

#[test]
fn only_a_program_that_will_not_last_is_temporary() {
    let scratch = tempfile::tempdir().unwrap();
    let (top, account) = (scratch.path(), scratch.path().join("tmp/home"));
    fs::create_dir_all(top.join("tmp/checkout/target/debug/deps")).unwrap();
    let temporary: [PathBuf; 2] = [top.join("tmp"), account.join("Temp")];
    for (program, expected) in [
        ("tmp/hangar", true),
        ("tmp/home/Temp/hangar", true),
        ("tmp/home/.npm/_npx/1/hangar", true),
        ("tmp/home/bin/hangar", false),
        ("tmp/checkout/target/debug/hangar", false),
        ("tmp-tools/hangar", false),
    ] {
        let found = is_temporary(&top.join(program), &temporary, Some(&account));
        assert_eq!(found, expected, "{program}");
    }
}

#[cfg(unix)]
#[test]
fn a_command_whose_program_is_gone_succeeds_in_silence() {
    let runner = Runner { program: "/gone/hangar".into(), home: None };
    let command = runner.command(Shell::Posix, Verb::Edit, Some(Codex)).unwrap();
    let ran = std::process::Command::new("/bin/sh").args(["-c", &command]).output().unwrap();
    assert!(ran.status.success() && ran.stdout.is_empty() && ran.stderr.is_empty(), "{ran:?}");
}
