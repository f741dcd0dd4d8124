//! Each program's own rules that keep it from the operator's token, and from editing TASTE.md.
//!
//! They stop an agent that wanders, and not one that means to get past them.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::change::{Action, Change};
use super::disk::Mode;
use super::file::{Draft, SettingsFile, save_all};
use super::{Error, Places};
use crate::value::Value;
use crate::{ENTRY, Program};

/// The commands that read the token themselves, to approve a note or to make another credential.
const OWNER_COMMANDS: [&str; 5] =
    ["hangar approvals", "hangar notes", "hangar signin", "hangar tokens", "hangar twin"];

/// Beside the token. An edit of it is the owner's word.
const TASTE: &str = "TASTE.md";

#[derive(Debug, Clone)]
pub struct DenyRules {
    program: Program,
    /// The settings file that takes them. It is the user's, since the token is in no project.
    pub file: PathBuf,
    token: PathBuf,
    taste: PathBuf,
}

impl DenyRules {
    pub fn new(places: &Places, program: Program, token: &Path) -> Result<Self, Error> {
        let file = places.deny_rules_file(program)?;
        Ok(Self { program, file, token: token.into(), taste: token.with_file_name(TASTE) })
    }

    /// Fails as [`Self::add`] would, and writes nothing.
    pub fn are_missing(&self) -> Result<bool, Error> {
        let draft = self.draft()?;
        draft.rehearse().map(|()| draft.is_change())
    }

    /// The same without a trial write, and false where they cannot be had.
    pub fn are_present(&self) -> bool {
        self.draft().is_ok_and(|draft| !draft.is_change())
    }

    pub fn add(&self) -> Result<(), Error> {
        save_all(|| Ok(vec![self.draft()?]))
    }

    fn draft(&self) -> Result<Draft, Error> {
        if self.program == Program::Gemini {
            return Draft::whole(&self.file, self.gemini_policy());
        }
        let file = SettingsFile::open(&self.file)?;
        let changes = match self.program {
            Program::Codex => self.codex(&file.settings)?,
            Program::OpenCode => self.opencode(&file.settings),
            Program::Cursor => self.cursor(),
            _ => self.claude_code(),
        };
        file.draft(&changes, Mode::Kept)
    }

    fn claude_code(&self) -> Vec<Change> {
        let (token, taste) = (rooted_glob(&self.token), rooted_glob(&self.taste));
        let files = [format!("Read({token})"), format!("Edit({token})"), format!("Edit({taste})")];
        denied(files.into_iter().chain(OWNER_COMMANDS.map(|it| format!("Bash({it}:*)"))))
    }

    fn cursor(&self) -> Vec<Change> {
        let (token, taste) = (glob(&self.token), glob(&self.taste));
        denied([format!("Read({token})"), format!("Write({token})"), format!("Write({taste})")])
    }

    /// Its sandbox enforces the rule, so that `hangar` itself cannot read the token there.
    fn codex(&self, settings: &Json) -> Result<Vec<Change>, Error> {
        // Choosing a profile for the owner could allow more than Codex does now.
        let profile = (settings["default_permissions"].as_str())
            .filter(|it| *it != ":danger-full-access" && settings["sandbox_mode"].is_null())
            .ok_or_else(|| Error::NoProfile(self.file.clone()))?;
        let deny = |profile| {
            [&self.token, &self.taste].map(|file| {
                let action = Action::Set("deny".into());
                Change::new(
                    &["permissions", profile, "filesystem"],
                    &file.to_string_lossy(),
                    action,
                )
            })
        };
        if !profile.starts_with(':') {
            return Ok(deny(profile).into());
        }
        // A built-in profile cannot be added to, only extended.
        let [token, taste] = deny(ENTRY);
        Ok(vec![
            Change::new(&[], "default_permissions", Action::Set(ENTRY.into())),
            Change::new(&["permissions", ENTRY], "extends", Action::Set(profile.into())),
            token,
            taste,
        ])
    }

    fn opencode(&self, settings: &Json) -> Vec<Change> {
        // One word for everything is short for the pattern `*`, and the last match wins.
        let spelled_out = |tables: &[&str], name: &str, present: &Json| {
            let word = present.as_str()?;
            Some(Change::new(tables, name, Action::Set(Value::table([("*", word.into())]))))
        };
        let permission = &settings["permission"];
        let mut changes = Vec::from_iter(spelled_out(&[], "permission", permission));
        let file = format!("*{}", last_names(&self.token).join("/"));
        let commands = OWNER_COMMANDS.map(|command| format!("{command}*"));
        let taste = format!("*{}", last_names(&self.taste).join("/"));
        let shell = [format!("{file}*"), format!("{taste}*")].into_iter().chain(commands).collect();
        for (tool, patterns) in
            [("read", vec![file.clone()]), ("edit", vec![file, taste]), ("bash", shell)]
        {
            changes.extend(spelled_out(&["permission"], tool, &permission[tool]));
            let deny =
                |it: &String| Change::new(&["permission", tool], it, Action::Set("deny".into()));
            changes.extend(patterns.iter().map(deny));
        }
        changes
    }

    fn gemini_policy(&self) -> String {
        let [file, taste] = [last_names(&self.token), last_names(&self.taste)].map(|names| {
            Value::Text(names.map(|name| escaped(&name, r"\.+*?()|[]{}^$")).join(r"[/\\]+"))
                .to_toml()
        });
        let commands = Value::List(OWNER_COMMANDS.map(Value::from).into()).to_toml();
        let rules = [
            format!("toolName = \"*\"\nargsPattern = {file}"),
            format!("toolName = \"run_shell_command\"\ncommandPrefix = {commands}"),
            format!("toolName = \"*\"\nargsPattern = {taste}"),
        ];
        let verdict = "decision = \"deny\"\npriority = 900\n\
             denyMessage = \"Only the owner uses Hangar's operator token.\"";
        let rules = rules.map(|rule| format!("\n[[rule]]\n{rule}\n{verdict}\n"));
        format!(
            "# Written by `hangar connect --protect gemini`, which replaces this file.\n{}",
            rules.concat()
        )
    }
}

fn denied(rules: impl IntoIterator<Item = String>) -> Vec<Change> {
    let deny = |rule| Change::new(&["permissions"], "deny", Action::Include(rule));
    rules.into_iter().map(deny).collect()
}

/// A pattern that matches only `file`.
fn glob(file: &Path) -> String {
    escaped(&file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), "*?[]")
}

/// For Claude Code, to which `//` is the root, and a drive its first folder: `//c/Users`.
fn rooted_glob(file: &Path) -> String {
    let glob = glob(file);
    match glob.split_once(":/").filter(|(drive, _)| drive.len() == 1) {
        Some((drive, rest)) => format!("//{}/{rest}", drive.to_lowercase()),
        None => format!("/{glob}"),
    }
}

/// Its folder's name and its own, which every way of writing the path ends in.
fn last_names(file: &Path) -> [String; 2] {
    [file.parent().and_then(Path::file_name), file.file_name()]
        .map(|name| name.unwrap_or_default().to_string_lossy().into_owned())
}

fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
