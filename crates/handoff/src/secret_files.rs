//! In a file such as `.env`, any value may be a secret, whatever its shape.

use std::sync::LazyLock;

use hangar_history::Tool;
use hangar_secrets::file_rule;
use regex::Regex;
use serde_json::Value;

use crate::deeds::{self, pattern};

/// A name and its `=`, after any mark of a diff or a comment.
const NAME: &str = r"[-+#]? ?(?:export )?[A-Za-z_][\w.]*[ \t]*=[ \t]*";

pub fn are_named_by(tool: &Tool) -> bool {
    let listed = ["include", "paths", "glob"].iter().filter_map(|name| tool.input.get(*name));
    let mut named = deeds::commands(tool);
    named.extend(listed.map(Value::to_string));
    named.extend(
        deeds::changed_files(tool).into_iter().chain(deeds::named_file(tool)).map(str::to_owned),
    );
    let mut words = named
        .iter()
        .flat_map(|it| it.split(|c: char| c.is_whitespace() || "'\"<>;|&()*:,\\".contains(c)));
    words.any(|word| file_rule(word).is_some())
}

/// Returns how many were hidden.
pub fn hide_values(text: &mut String) -> u32 {
    /// In a line of the file, which may be numbered. A quoted value may take several.
    static IN_LINE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r#"(?m)(^(?:Output: )?(?:[ \t]*\d+[\t:|→-] ?|\S+:\d+:)?{NAME})(?:"[^"]+"|'[^']+'|[^\r\n…\s][^\r\n]*)"#
        ))
    });
    /// In a string of JSON or of a script, whose lines end in an escape.
    static IN_STRING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r#"((?:\\n|["'])(?:\d+[:-])?{NAME})(?:[^\r\n\\"…\s]|\\[^n\r\n])(?:[^\r\n\\"]|\\[^n\r\n])*"#
        ))
    });
    static IN_COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\s[A-Z][A-Z0-9_]*=)[^\s…]+"));
    let hidden = [&IN_LINE, &IN_STRING, &IN_COMMAND].map(|setting| hide(text, setting));
    hidden.iter().sum::<u32>() + hide_hits(text)
}

/// The lines of such a file that a search of many printed.
pub fn hide_hits(text: &mut String) -> u32 {
    static HIT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"(\.env(?:\.\w+)?[:-](?:\d+[:-])?{NAME})(?:[^\\…\s]|\\[^n\r\n])(?:[^\r\n\\…]|\\[^n\r\n])*"
        ))
    });
    hide(text, &HIT)
}

fn hide(text: &mut String, setting: &Regex) -> u32 {
    let hidden = setting.find_iter(text).count();
    if hidden > 0 {
        *text = setting.replace_all(text, "${1}…").into_owned();
    }
    hidden as u32
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_hidden_however_a_tool_shows_it() {
        for (shown, left) in [
            (
                "     1\tdb_pass=hun\\nter\n     2\tA = \"b\nc\"\nD=",
                "     1\tdb_pass=…\n     2\tA = …\nD=",
            ),
            ("-OLD=a\n+NEW=b\n#Was__It=c", "-OLD=…\n+NEW=…\n#Was__It=…"),
            (r#"{"output":"A=b\nC=d \"e\"\n"}"#, r#"{"output":"A=…\nC=…\n"}"#),
            (
                r#"patch("*** Add File: .env\n+A=b\n*** End")"#,
                r#"patch("*** Add File: .env\n+A=…\n*** End")"#,
            ),
            (".env:a=b\n.env.local-c=d\n.env:3:E = f", ".env:a=…\n.env.local-c=…\n.env:3:E = …"),
            ("Output: 1-a=b\n2:c=d\n3-e=f", "Output: 1-a=…\n2:c=…\n3-e=…"),
            (r#"{"output":"1-a=b\n2:c=d\n"}"#, r#"{"output":"1-a=…\n2:c=…\n"}"#),
            ("source .env && NODE_ENV=test npm start", "source .env && NODE_ENV=… npm start"),
        ] {
            let mut text = shown.to_owned();
            assert_eq!(
                (hide_values(&mut text) as usize, &*text),
                (left.matches('…').count(), left)
            );
        }
        let mut hits = "/p/.env.local:1:A=b\n/p/a.js:2:A=b".to_owned();
        assert_eq!((hide_hits(&mut hits), &*hits), (1, "/p/.env.local:1:A=…\n/p/a.js:2:A=b"));
    }

    #[test]
    fn a_call_names_the_file_in_a_command_a_list_or_a_patch() {
        let names = |input| {
            are_named_by(
                &serde_json::from_value(json!({ "name": "x", "input": input, "failed": false }))
                    .unwrap(),
            )
        };
        assert!(
            names(json!({ "command": "cat api/.env*" })) && names(json!({ "include": [".env"] }))
        );
        assert!(names(json!({ "input": r"*** Add File: .env\n+A=b" })));
        assert!(!names(json!({ "file_path": "a.js", "content": "load('.env')" })));
    }
}
