use serde_json::json;

use super::super::DenyRules;
use super::*;

const TOKEN: &str = "/home/dev [2]/.hangar/operator-token";

/// The file's text once the rules have been added to `before`.
fn protected(program: Program, before: &str) -> Result<(String, Json), Error> {
    let (_home, places) = account();
    let rules = DenyRules::new(&places, program, Path::new(TOKEN))?;
    write(&rules.file, before);
    assert!(rules.are_missing()? && !rules.are_present());
    rules.add()?;
    assert!(!rules.are_missing()? && rules.are_present());
    Ok((text(&rules.file), settings(&rules.file)))
}

#[test]
fn rules_follow_the_owners_own() {
    let before = r#"{"permissions": {"deny": ["Read(.env)"]}}"#;
    let deny = |program| protected(program, before).unwrap().1["permissions"]["deny"].clone();
    let claude = deny(Program::ClaudeCode);
    assert_eq!(claude[0], "Read(.env)");
    assert_eq!(claude[1], r"Read(//home/dev \[2\]/.hangar/operator-token)");
    assert_eq!(claude[3], r"Edit(//home/dev \[2\]/.hangar/TASTE.md)");
    assert_eq!(deny(Program::Cursor)[2], r"Write(/home/dev \[2\]/.hangar/operator-token)");
    let (_, gemini) = protected(Program::Gemini, "").unwrap();
    assert_eq!(gemini["rule"][0]["argsPattern"], r"\.hangar[/\\]+operator-token");
    assert!(matches!(protected(Program::ClaudeDesktop, ""), Err(Error::NoDenyRules(_))));
}

#[test]
fn opencodes_one_word_still_holds_for_everything_else() {
    let (_, all) = protected(Program::OpenCode, r#"{"permission": "ask"}"#).unwrap();
    assert_eq!(all["permission"]["*"], "ask");
    let (text, one) = protected(Program::OpenCode, r#"{"permission": {"edit": "ask"}}"#).unwrap();
    assert_eq!(
        one["permission"]["edit"],
        json!({ "*": "ask", "*.hangar/operator-token": "deny", "*.hangar/TASTE.md": "deny" })
    );
    assert!(text.find("\"ask\"") < text.find("\"deny\""));
}

#[test]
fn codex_is_never_allowed_more_than_before() {
    let (_, built_in) = protected(Program::Codex, "default_permissions = ':read-only'\n").unwrap();
    let profile = json!({ "extends": ":read-only", "filesystem": { TOKEN: "deny", TOKEN.replace("operator-token", "TASTE.md"): "deny" } });
    let expected = json!({ "default_permissions": "hangar", "permissions": { "hangar": profile } });
    assert_eq!(built_in, expected);

    let own = "default_permissions = 'mine'\n[permissions.mine]\nextends = ':workspace'\n";
    let (text, settings) = protected(Program::Codex, own).unwrap();
    assert!(text.starts_with(own));
    assert_eq!(settings["permissions"]["mine"]["filesystem"][TOKEN], "deny");

    for before in ["", "default_permissions = ':workspace'\nsandbox_mode = 'read-only'"] {
        assert!(matches!(protected(Program::Codex, before), Err(Error::NoProfile(_))));
    }
}
