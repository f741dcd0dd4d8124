mod deny_rules;
mod formats;
#[cfg(unix)]
mod links;

use std::fs;
use std::path::Path;

use serde_json::Value as Json;
use tempfile::TempDir;

use super::file::SettingsFile;
use super::{Entry, Error, Places, Target};
use crate::{Connection, Program, Route};

fn account() -> (TempDir, Places) {
    let home = tempfile::tempdir().unwrap();
    let places = Places::new(home.path(), |_| None);
    (home, places)
}

/// A program's settings for the user, which hold `text`.
fn holding(program: Program, text: impl AsRef<[u8]>) -> (TempDir, Target) {
    let (home, places) = account();
    let target = places.for_user(program);
    write(&target.file, text);
    (home, target)
}

fn write(file: &Path, text: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

fn text(file: &Path) -> String {
    fs::read_to_string(file).unwrap()
}

fn settings(file: &Path) -> Json {
    SettingsFile::open(file).unwrap().settings
}

fn bridge(key: &str) -> Connection {
    let variables = vec![("HANGAR_HOME".into(), r"C:\Users\Zoë's\.hangar".into())];
    let route = Route::Bridge { command: "/opt/my tools/hangar".into(), variables };
    Connection { route, key: key.to_owned().into() }
}

fn http(key: &str) -> Connection {
    let route = Route::Http { url: "https://hangar.example.com/mcp".into() };
    Connection { route, key: key.to_owned().into() }
}

#[test]
fn an_install_writes_what_the_snippet_shows_and_reads_it_back() {
    for program in Program::ALL {
        let (_home, places) = account();
        let target = places.for_user(program);
        assert_eq!(target.entry().unwrap(), None);
        // Each replaces the one before, and nothing of the other route is left.
        let connections = [bridge("one"), http("hangar_two"), bridge("three")];
        for connection in connections.iter().step_by(if program.speaks_http() { 1 } else { 2 }) {
            target.install(connection).unwrap();
            assert_eq!(target.entry().unwrap(), Some(Entry::Own(connection.clone())));
            let (_other, pasted) = holding(program, connection.snippet(program));
            assert_eq!(settings(&target.file), settings(&pasted.file), "{program:?}");
            assert!(!target.is_shared() && text(&target.file).ends_with('\n'));
        }
        target.remove().unwrap();
        assert_eq!(target.entry().unwrap(), None);
    }
}

#[test]
fn a_rehearsal_leaves_nothing_behind() {
    let (home, places) = account();
    for program in Program::ALL {
        places.for_user(program).rehearse(&bridge("one")).unwrap();
    }
    let refused = places.for_user(Program::ClaudeDesktop).rehearse(&http("hangar_one"));
    assert!(matches!(refused, Err(Error::NoHttp(_))));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
}

#[test]
fn claude_code_is_given_leave_to_call_the_tools_or_nothing_is_written() {
    let (home, _) = account();
    let target = Places::for_project(Program::ClaudeCode, home.path()).unwrap();
    let permissions = home.path().join(".claude/settings.local.json");
    write(&permissions, r#"{"permissions": {"allow": "everything"}}"#);
    assert!(target.install(&bridge("one")).unwrap_err().to_string().contains("`allow`"));
    assert!(!target.file.exists());

    write(&permissions, r#"{"permissions": {"allow": ["Bash(ls)"]}}"#);
    target.install(&bridge("one")).unwrap();
    target.install(&bridge("two")).unwrap();
    let allowed = || settings(&permissions)["permissions"]["allow"].to_string();
    assert_eq!(allowed(), r#"["Bash(ls)","mcp__hangar"]"#);
    assert_eq!(settings(&permissions)["enabledMcpjsonServers"][0], "hangar");
    target.remove().unwrap();
    assert_eq!(allowed(), r#"["Bash(ls)"]"#);
}

#[test]
fn variables_move_the_files() {
    let places = Places::new(Path::new("/home"), |name| Some(Path::new("/moved").join(name)));
    for (program, file) in [
        (Program::ClaudeCode, "CLAUDE_CONFIG_DIR/.claude.json"),
        (Program::Codex, "CODEX_HOME/config.toml"),
        (Program::Gemini, "GEMINI_CLI_HOME/.gemini/settings.json"),
        (Program::OpenCode, "XDG_CONFIG_HOME/opencode/opencode.json"),
    ] {
        assert_eq!(places.for_user(program).file, Path::new("/moved").join(file));
    }
}

#[test]
fn opencode_keeps_to_the_file_that_is_in_use() {
    let (home, _) = account();
    let file = || Places::for_project(Program::OpenCode, home.path()).unwrap().file;
    write(&home.path().join("opencode.jsonc"), "{}");
    assert!(file().ends_with("opencode.jsonc"));
    write(&home.path().join("opencode.json"), http("hangar_one").snippet(Program::OpenCode));
    assert!(file().ends_with("opencode.json"));
}
