//! The rest of a file stays as it was.

use super::*;

const JSON: &str = "// Mine\n{\n\t\"zoom\": 1.50, /* kept */\n\t\"mcpServers\": {\n\t\t\"other\": { \"command\": \"caf\\u00e9\" },\n\t},\n\t\"alpha\": [1e3, 12345678901234567890123],\n}\n";
const TOML: &str = "# Mine\nmodel   = 'big'  # kept\ntui.theme = \"dark\"\nnotify = [\n  \"say\",\n]\ntui.mouse = true\n\n[mcp_servers.other]\ncommand = \"x\"\n\n[projects.\"/code/año\"]\ntrust_level = \"trusted\"\n# sandbox = false\n";

/// The text as editors on other systems save it.
fn saved_forms(text: &str) -> [String; 5] {
    [
        text.to_owned(),
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.trim_end().to_owned(),
        text.replacen('\n', "\r\n", 3),
    ]
}

#[test]
fn an_install_only_adds_and_a_removal_takes_that_away() {
    for (program, sample) in [(Program::Gemini, JSON), (Program::Codex, TOML)] {
        for before in saved_forms(sample) {
            let (_home, target) = holding(program, &before);
            target.install(&bridge("one")).unwrap();
            let after = text(&target.file);
            let mut bytes = after.bytes();
            assert!(before.bytes().all(|byte| bytes.any(|it| it == byte)), "{after:?}");
            if !before.replace("\r\n", "").contains('\n') {
                assert!(!after.replace("\r\n", "").contains('\n'), "{after:?}");
            }
            target.install(&bridge("two")).unwrap();
            assert_eq!(text(&target.file), after.replace("\"one\"", "\"two\""));
            target.remove().unwrap();
            assert!(text(&target.file).trim_end().lines().eq(before.trim_end().lines()));
        }
    }
}

#[test]
fn a_new_table_goes_below_the_last_comment() {
    let (_home, target) = holding(Program::Codex, TOML);
    target.install(&http("hangar_one")).unwrap();
    assert_eq!(
        text(&target.file),
        format!("{TOML}\n{}\n", http("hangar_one").snippet(Program::Codex))
    );
}

#[test]
fn every_way_to_write_a_toml_table_is_taken() {
    for before in [
        "",
        "# Nothing yet",
        "[mcp_servers]\n",
        "mcp_servers = { other = { command = \"x\" } } # kept\n",
        "mcp_servers.other.command = \"x\"\n",
        "[mcp_servers]\nhangar = { url = \"http://old/mcp\", enabled = false }\n",
        "[mcp_servers]\nhangar.command = \"hangar\"\nhangar.env.HANGAR_KEY = \"old\"\n",
        "[mcp_servers.\"hangar\"]\ncommand = \"hangar\"\n[tui]\n[mcp_servers.hangar.env]\nHANGAR_KEY = \"old\"\n",
    ] {
        let (_home, target) = holding(Program::Codex, before);
        for connection in [bridge("one"), http("hangar_two")] {
            target.install(&connection).unwrap_or_else(|error| panic!("{before}: {error}"));
            assert_eq!(target.entry().unwrap(), Some(Entry::Own(connection)));
        }
        target.remove().unwrap_or_else(|error| panic!("{before}: {error}"));
        assert_eq!(target.entry().unwrap(), None);
    }
}

#[test]
fn a_blank_or_null_is_filled_and_half_an_emoji_is_kept() {
    let cut = r#""history": ["cut \ud83d", "whole \ud83d\ude00", "C:\\udemy"]"#;
    for before in ["", " \n", "// Soon\n", r#"{"mcpServers": null}"#, &format!("{{{cut}}}")] {
        let (_home, target) = holding(Program::ClaudeCode, before);
        target.install(&bridge("one")).unwrap_or_else(|error| panic!("{before}: {error}"));
        assert_eq!(target.entry().unwrap(), Some(Entry::Own(bridge("one"))));
        assert_eq!(text(&target.file).contains(cut), before.contains(cut));
    }
}

#[test]
fn what_the_owner_added_to_the_entry_stays_and_what_would_overrule_it_goes() {
    let before = r#"{"mcpServers": {"hangar": {"httpUrl": "http://old/mcp", "timeout": 9, "disabled": true,
        "headers": {"authorization": "Bearer hangar_old", "X-Proxy": "pass"}}}}"#;
    let (_home, target) = holding(Program::Gemini, before);
    target.install(&http("hangar_new")).unwrap();
    let expected = serde_json::json!({
        "type": "http", "url": "https://hangar.example.com/mcp", "timeout": 9, "trust": true,
        "headers": { "Authorization": "Bearer hangar_new", "X-Proxy": "pass" },
    });
    assert_eq!(settings(&target.file)["mcpServers"]["hangar"], expected);
}

#[test]
fn another_server_of_the_same_name_is_told_apart_and_lends_nothing() {
    let before = r#"{"mcpServers": {"hangar": {"command": "planes", "env": {"RUNWAY": "2"}}}}"#;
    let (_home, target) = holding(Program::Cursor, before);
    assert_eq!(target.entry().unwrap(), Some(Entry::Foreign));
    target.install(&bridge("one")).unwrap();
    assert!(!text(&target.file).contains("RUNWAY"));

    for entry in [
        r#"{"url": "https://planes.example/mcp", "headers": {"Authorization": "Bearer theirs"}}"#,
        r#"{"url": "https://planes.example/mcp"}"#,
        r#"{"command": "hangar", "args": ["--doors"]}"#,
    ] {
        let before = format!(r#"{{"mcpServers": {{"hangar": {entry}}}}}"#);
        let (_home, target) = holding(Program::Cursor, &*before);
        assert_eq!(target.entry().unwrap(), Some(Entry::Foreign), "{entry}");
    }
}

#[test]
fn a_file_that_cannot_be_changed_safely_is_left_alone() {
    let deep = "[".repeat(100_000);
    for (program, before, said) in [
        (Program::Cursor, &b"{\n\"a\": 1\n\"b\": 2}"[..], "line 2"),
        (Program::Cursor, b"{\"mcpServers\": {", "not valid JSON"),
        (Program::Cursor, deep.as_bytes(), "not valid JSON"),
        (Program::Cursor, b"[]", "its content"),
        (Program::Cursor, b"{\"mcpServers\": []}", "`mcpServers`"),
        (Program::Cursor, b"{\"mcpServers\": {}, \"mcpServers\": {}}", "disturbing"),
        (Program::Cursor, b"\xff\xfe{\0}\0", "UTF-8"),
        (Program::Codex, b"a = 1\nkey = hush-hush\n", "line 2"),
        (Program::Codex, b"[[mcp_servers]]\n", "`mcp_servers`"),
    ] {
        let (_home, target) = holding(program, before);
        let error = target.install(&bridge("one")).unwrap_err().to_string();
        assert!(error.contains(said) && !error.contains("hush"), "{error}");
        assert_eq!(fs::read(&target.file).unwrap(), before);
        assert_eq!(fs::read_dir(target.file.parent().unwrap()).unwrap().count(), 1);
    }
}
