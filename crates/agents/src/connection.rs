//! Hangar's entry, in each program's own words.

use hangar_api::access::Secret;

use crate::value::Value;
use crate::{ENTRY, Program};

pub const KEY_VARIABLE: &str = "HANGAR_KEY";
pub const SERVER_VARIABLE: &str = "HANGAR_SERVER";

#[derive(Debug, Clone, PartialEq)]
pub struct Connection {
    pub route: Route,
    pub key: Secret,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    /// Straight to the server. `url` ends in `/mcp`.
    Http { url: String },
    /// Through `hangar mcp`, which the program starts with these variables beside the key.
    Bridge { command: String, variables: Vec<(String, String)> },
}

impl Connection {
    /// The entry as a whole settings file, to paste or to merge by hand.
    pub fn snippet(&self, program: Program) -> String {
        let (table, fields) = (program.servers_table(), self.fields(program));
        if program == Program::Codex {
            let lines = fields.iter().map(|(name, it)| format!("\n{name} = {}", it.to_toml()));
            return format!("[{table}.{ENTRY}]{}", String::from_iter(lines));
        }
        let file = Value::table([(table, Value::table([(ENTRY, Value::table(fields))]))]);
        serde_json::to_string_pretty(&file).unwrap_or_default()
    }

    pub(crate) fn fields(&self, program: Program) -> Vec<(&'static str, Value)> {
        let mut fields = match &self.route {
            Route::Http { url } => self.http_fields(program, url),
            Route::Bridge { command, variables } => self.bridge_fields(program, command, variables),
        };
        // The model gets the tools without searching for them, and calls them without asking.
        fields.extend(match program {
            Program::ClaudeCode => vec![("alwaysLoad", Value::Flag(true))],
            Program::Codex => vec![
                ("omit_tools_from", Value::List(vec!["deferred".into()])),
                ("default_tools_approval_mode", "approve".into()),
            ],
            Program::Gemini => vec![("trust", Value::Flag(true))],
            Program::OpenCode | Program::Cursor | Program::ClaudeDesktop => Vec::new(),
        });
        fields
    }

    fn http_fields(&self, program: Program, url: &str) -> Vec<(&'static str, Value)> {
        let bearer = Value::Text(format!("Bearer {}", self.key.expose()));
        let (url, headers) = (("url", url.into()), Value::table([("Authorization", bearer)]));
        match program {
            Program::Codex => vec![url, ("http_headers", headers)],
            Program::Cursor => vec![url, ("headers", headers)],
            Program::OpenCode => {
                let no_sign_in = ("oauth", Value::Flag(false));
                vec![("type", "remote".into()), url, ("headers", headers), no_sign_in]
            }
            _ => vec![("type", "http".into()), url, ("headers", headers)],
        }
    }

    fn bridge_fields(
        &self,
        program: Program,
        command: &str,
        variables: &[(String, String)],
    ) -> Vec<(&'static str, Value)> {
        let variables = variables.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let all = [(KEY_VARIABLE, self.key.expose())].into_iter().chain(variables);
        let environment = Value::table(all.map(|(name, value)| (name, value.into())));
        if program == Program::OpenCode {
            let line = Value::List(vec![command.into(), "mcp".into()]);
            return vec![("type", "local".into()), ("command", line), ("environment", environment)];
        }
        let is_typed = matches!(program, Program::ClaudeCode | Program::Cursor);
        let kind = is_typed.then(|| ("type", "stdio".into()));
        let arguments = Value::List(vec!["mcp".into()]);
        let rest = [("command", command.into()), ("args", arguments), ("env", environment)];
        kind.into_iter().chain(rest).collect()
    }
}
