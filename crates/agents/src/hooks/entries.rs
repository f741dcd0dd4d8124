//! Hooks as Claude Code, Codex and Gemini CLI list them: by event, in groups that share a matcher.

use hangar_api::hooks::HookState;
use hangar_api::programs::AgentProgram;
use hangar_api::scan::Os;
use hangar_catalog::shell::Shell;
use serde_json::Value as Json;

use super::protocol::{BEFORE_COMPACTION, BEFORE_MODEL, BEFORE_PROMPT, SESSION_START};
use super::runner::marked_verb;
use super::{AgentHooks, Error, Finding, Runner, Trouble, Verb, codex};
use crate::settings::change::{Action, Change, Element};
use crate::settings::disk::Mode;
use crate::settings::file::{SettingsFile, save_all};
use crate::value::Value;

const HOOKS: &str = "hooks";

/// A hook that an agent is given.
struct Wanted {
    event: &'static str,
    matcher: Option<&'static str>,
    verb: Verb,
}

/// A hook in the settings that has Hangar's marker.
pub(super) struct Marked<'a> {
    pub event: &'a str,
    /// Its group's index, and its own in that group.
    pub place: (usize, usize),
    pub matcher: Option<&'a str>,
    pub handler: &'a Json,
    command: &'a str,
    is_alone: bool,
}

fn wanted(agent: AgentProgram) -> Vec<Wanted> {
    let hook = |event, matcher, verb| Wanted { event, matcher, verb };
    let end = hook("SessionEnd", None, Verb::SessionEnd);
    if agent == AgentProgram::Gemini {
        return vec![
            hook(SESSION_START, None, Verb::SessionStart),
            // The automatic one fires on every turn, whether or not anything is compacted.
            hook(BEFORE_COMPACTION, Some("manual"), Verb::SessionStart),
            hook(BEFORE_PROMPT, None, Verb::SessionStart),
            hook(BEFORE_MODEL, None, Verb::SessionStart),
            // `BeforeTool` passes no text on.
            hook("AfterTool", Some("^(write_file|replace)$"), Verb::Edit),
            hook("AfterAgent", None, Verb::Stop),
            end,
        ];
    }
    let is_codex = agent == AgentProgram::Codex;
    let edits = if is_codex { "Edit|Write" } else { "Edit|Write|MultiEdit|NotebookEdit" };
    vec![
        hook(SESSION_START, None, Verb::SessionStart),
        hook("PreToolUse", Some(edits), Verb::Edit),
        hook("Stop", None, Verb::Stop),
        end,
    ]
}

fn shell() -> Shell {
    Os::current().into()
}

impl Wanted {
    fn group(&self, agent: AgentProgram, command: &str) -> Value {
        // Only a backstop, with time for a shell to start. Codex allows the last hook no more.
        let seconds = if self.verb == Verb::SessionEnd { 3 } else { 10 };
        let mut handler = vec![("type", "command".into()), ("command", command.into())];
        if agent == AgentProgram::Gemini {
            handler.push(("name", Value::Text(format!("hangar-{}", self.verb))));
            handler.push(("timeout", Value::Number(seconds * 1000)));
        } else {
            handler.push(("timeout", Value::Number(seconds)));
        }
        // The other two use it unasked. Claude Code would use Git Bash, where that is installed.
        if agent == AgentProgram::ClaudeCode && shell() == Shell::PowerShell {
            handler.push(("shell", "powershell".into()));
        }
        let matcher = self.matcher.map(|matcher| ("matcher", matcher.into()));
        let handlers = (HOOKS, Value::List(vec![Value::table(handler)]));
        Value::table(matcher.into_iter().chain([handlers]))
    }

    fn is_for(&self, marked: &Marked) -> bool {
        marked.event == self.event && marked_verb(marked.command) == Some(&self.verb.to_string())
    }
}

fn listed(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn marked(settings: &Json) -> Vec<Marked<'_>> {
    let mut found = Vec::new();
    for (event, groups) in settings[HOOKS].as_object().into_iter().flatten() {
        for (outer, group) in listed(groups).iter().enumerate() {
            let (handlers, matcher) = (listed(&group[HOOKS]), group["matcher"].as_str());
            for (inner, handler) in handlers.iter().enumerate() {
                let command = handler["command"].as_str().unwrap_or_default();
                if marked_verb(command).is_some() {
                    let (place, is_alone) = ((outer, inner), handlers.len() == 1);
                    found.push(Marked { event, place, matcher, handler, command, is_alone });
                }
            }
        }
    }
    found
}

pub(super) fn install(hooks: &AgentHooks, runner: &Runner) -> Result<(), Error> {
    let mut commands = Vec::new();
    for wanted in wanted(hooks.agent) {
        let command = runner.command(shell(), wanted.verb, Some(hooks.agent))?;
        commands.push((wanted, command));
    }
    rewrite(hooks, &commands)
}

pub(super) fn remove(hooks: &AgentHooks) -> Result<(), Error> {
    rewrite(hooks, &[])
}

fn rewrite(hooks: &AgentHooks, wanted: &[(Wanted, String)]) -> Result<(), Error> {
    Ok(save_all(|| {
        let file = SettingsFile::open(&hooks.file)?;
        let changes = changes(hooks.agent, &file, wanted);
        Ok(vec![file.draft(&changes, Mode::Kept)?])
    })?)
}

/// What leaves the `wanted` hooks as Hangar's only ones, and moves as little as it can.
fn changes(agent: AgentProgram, file: &SettingsFile, wanted: &[(Wanted, String)]) -> Vec<Change> {
    let settings = &file.settings;
    let at = |event, index, element| Change::new(&[HOOKS], event, Action::At(index, element));
    let (mut surplus, mut changes) = (marked(settings), Vec::new());
    for (wanted, command) in wanted {
        let is_right = |it: &Marked| {
            wanted.is_for(it) && it.matcher == wanted.matcher && it.command == command
        };
        let group = wanted.group(agent, command);
        if let Some(index) = surplus.iter().position(is_right) {
            surplus.remove(index);
        } else if let Some(index) = surplus.iter().position(|it| wanted.is_for(it) && it.is_alone) {
            changes.push(at(wanted.event, surplus.remove(index).place.0, Element::Replace(group)));
        } else {
            changes.push(Change::new(&[HOOKS], wanted.event, Action::Append(group)));
        }
    }
    // From the end, so that the indexes hold.
    for Marked { event, place: (outer, inner), is_alone, .. } in surplus.iter().rev() {
        // Codex trusts a hook by its index, which the groups after this one must keep.
        let holds_a_place =
            agent == AgentProgram::Codex && outer + 1 < listed(&settings[HOOKS][event]).len();
        let is_spent = *is_alone && !holds_a_place;
        let element = if is_spent { Element::Remove } else { Element::RemoveFrom(HOOKS, *inner) };
        changes.push(at(event, *outer, element));
    }
    if wanted.is_empty() && !surplus.is_empty() {
        changes.extend(tidying(file, &changes, &surplus));
    }
    changes
}

/// Takes out the lists and the table that `changes` leave empty, unless they hold a comment.
fn tidying(file: &SettingsFile, changes: &[Change], removed: &[Marked]) -> Vec<Change> {
    let mut after = file.settings.clone();
    changes.iter().for_each(|change| drop(change.apply(&mut after)));
    let events = || after[HOOKS].as_object().into_iter().flatten();
    let is_emptied = |(event, groups): &(&String, &Json)| {
        listed(groups).is_empty()
            && !file.holds_comment(&[HOOKS, event])
            && removed.iter().any(|it| it.event == *event)
    };
    if events().all(|it| is_emptied(&it)) && !file.holds_comment(&[HOOKS]) {
        return vec![Change::new(&[], HOOKS, Action::Remove)];
    }
    let emptied = events().filter(is_emptied);
    emptied.map(|(event, _)| Change::new(&[HOOKS], event, Action::Remove)).collect()
}

pub(super) fn examine(hooks: &AgentHooks, runner: &Runner) -> Finding {
    let (agent, settings) = (hooks.agent, SettingsFile::open(&hooks.file)?.settings);
    let marked = marked(&settings);
    if marked.is_empty() {
        return Ok(false);
    }
    let broken = |cause: &str| Trouble::broken(cause, &format!("--agent {agent}"));
    for wanted in wanted(agent) {
        let found = marked.iter().find(|it| wanted.is_for(it) && it.matcher == wanted.matcher);
        let found =
            found.ok_or_else(|| broken(&format!("The hook for `{}` is missing", wanted.event)))?;
        let theirs = runner.as_in(found.command, shell());
        if let Some(absence) = theirs.absence() {
            return Err(broken(&absence));
        }
        if theirs.command(shell(), wanted.verb, Some(agent))? != found.command {
            return Err(broken("They are for another Hangar home, or have been edited"));
        }
    }
    let switch = match agent {
        AgentProgram::Codex => return codex::examine(hooks, &marked),
        AgentProgram::Gemini => gemini_switch(&settings["hooksConfig"], &marked),
        _ => (settings["disableAllHooks"] == true).then_some("disableAllHooks"),
    };
    let Some(switch) = switch else { return Ok(true) };
    let problem =
        format!("`{switch}` in `{}` switches them off. Take it out", hooks.file.display());
    Err(Trouble::new(HookState::Disabled, problem))
}

fn gemini_switch(config: &Json, marked: &[Marked]) -> Option<&'static str> {
    let is_ours =
        |name: &Json| marked.iter().any(|it| it.handler["name"] == *name || *name == it.command);
    if config["enabled"] == false {
        Some("hooksConfig.enabled")
    } else {
        listed(&config["disabled"]).iter().any(is_ours).then_some("hooksConfig.disabled")
    }
}
