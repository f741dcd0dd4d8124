//! The items in which Codex reports a message or a tool's run.

use std::collections::BTreeMap;

use hangar_api::facts::{EditChange, ToolKind};
use serde::Deserialize;
use url::Url;

use crate::json::{Object, Raw};
use crate::{Call, Ending, EventKind, RecordId, ToolUse};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Item<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    id: Raw<'a>,
    status: Raw<'a>,
    content: Raw<'a>,
    command: Raw<'a>,
    cwd: Raw<'a>,
    parsed_cmd: Raw<'a>,
    aggregated_output: Raw<'a>,
    exit_code: Raw<'a>,
    changes: Raw<'a>,
}

/// A file's change, or what Codex took a part of a command for.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Typed<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    path: Raw<'a>,
}

impl<'a> Item<'a> {
    pub fn event(&self) -> Option<(RecordId, EventKind<'a>)> {
        let tool = |call, ending| {
            EventKind::Tool(ToolUse { call, ending, output: self.aggregated_output.into() })
        };
        let ending = match self.status.word() {
            "completed" => Ending::Succeeded,
            "failed" | "declined" => Ending::Failed,
            _ => Ending::Unknown,
        };
        let kind = match self.r#type.word() {
            "UserMessage" => EventKind::Prompt(self.content.into()),
            "AgentMessage" => EventKind::Reply(self.content.into()),
            "FileChange" => tool(patch_of(self.changes), ending),
            "McpToolCall" => tool(Call::new(ToolKind::Mcp), ending),
            "CommandExecution" => {
                let code = self.exit_code.parse().filter(|_| self.status.word() != "declined");
                tool(self.command(), code.map_or(ending, |code| Ending::of_exit(Some(code))))
            }
            _ => return None,
        };
        Some((RecordId::of(self.id.word()), kind))
    }

    /// Codex reads files through the shell, and says which.
    fn command(&self) -> Call {
        let parts: Vec<Object<Typed>> = self.parsed_cmd.parse().unwrap_or_default();
        let reads = parts.iter().filter(|part| part.0.r#type.word() == "read");
        let paths: Vec<_> = reads.filter_map(|part| part.0.path.owned()).collect();
        let folder = self.cwd.owned().map(|cwd| {
            let address = Url::parse(&cwd).ok().filter(|address| address.scheme() == "file");
            let path = address.and_then(|address| address.to_file_path().ok());
            path.map_or(cwd, |path| path.to_string_lossy().into_owned())
        });
        Call { paths, folder, ..Call::shell(command_line(self.command)) }
    }
}

/// From a string, or from the arguments of a program, which is mostly a shell.
pub fn command_line(command: Raw) -> Option<String> {
    let Some(words) = command.parse::<Vec<String>>() else { return command.owned() };
    match words.as_slice() {
        [.., flag, line] if ["-c", "-lc", "-Command", "/c"].contains(&flag.as_str()) => {
            Some(line.clone())
        }
        _ => Some(words.join(" ")),
    }
}

pub fn patch_of(changes: Raw) -> Call {
    let changes: BTreeMap<String, Object<Typed>> = changes.parse().unwrap_or_default();
    Call::patch(changes.into_iter().map(|(path, Object(change))| match change.r#type.word() {
        "add" => (path, EditChange::Create),
        "update" => (path, EditChange::Modify),
        _ => (path, EditChange::Unknown),
    }))
}
